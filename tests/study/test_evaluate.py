"""A study's stored probes on other sentences."""

import csv
import io
import shutil

import numpy as np
import pandas as pd
import pytest

import probing
from probing.corpus.conll import write_conllu
from probing.corpus.graph import Graph
from probing.errors import ProbingError
from probing.structural.decode import reference_edges, spanning_tree
from probing.structural.probe import squared_distances
from probing.study.evaluation import Evaluation
from probing.study.intervals import with_intervals
from probing.study.settings import Settings
from probing.study.table import COLUMNS, select
from tests.study.support import Recorder, copy_of, run
from tests.support import TINY_BERT, toy_conllu, toy_graphs

KEY = ["sentences", "model", "measure", "variant", "layer"]


def evaluated(study, corpus, **options):
    reporter = Recorder()
    return Evaluation(study, corpus, device="cpu", **options).run(reporter), reporter.notices


def value(table, measure, **columns):
    return select(table, measure, **columns)["value"].item()


def split_of(lab, name):
    graphs = probing.read_corpus(lab.corpus)
    return [graphs[place] for place in lab.base.splits()[name]]


def assert_as_stored(table, study):
    ours = table[table["measure"] != "trained_sentences"].set_index(KEY).sort_index()
    stored = with_intervals(study.results, study.sentence_scores)
    stored = stored[(stored["setting"] == "") & stored["measure"].isin(table["measure"])]
    stored = stored.set_index(KEY).sort_index()
    for column in ("value", "low", "high"):
        pd.testing.assert_series_equal(ours[column], stored[column], atol=1e-4, rtol=0)


def test_its_own_test_split_gives_a_study_its_stored_scores(lab):
    table, _ = evaluated(lab.base, split_of(lab, "test"))
    assert set(table["variant"]) >= {"paper", "near", "labelled"}
    assert_as_stored(table, lab.base)


def test_a_corpus_with_splits_is_scored_on_the_test_sample_of_the_study(tmp_path):
    (folder := tmp_path / "bank").mkdir()
    for seed, name in enumerate(("train", "dev", "test")):
        (folder / f"{name}.conllu").write_text(toy_conllu(30, seed))
    study = run(folder, tmp_path / "study", Settings(probes=("near",), layers=(1,), sentences=20))
    table, notices = evaluated(study, folder)
    assert_as_stored(table, study)
    assert "its 20 test sentences" in notices[0]
    shutil.rmtree(study.folder / "training")
    with pytest.raises(ProbingError, match=r"trained on train\.conllu"):
        evaluated(study, folder / "train.conllu")
    (folder / "test.conllu").write_text(toy_conllu(25, 9))
    assert value(evaluated(study, folder)[0], "test_sentences") == 25


def test_phrase_trees_score_as_stored_too(lab, tmp_path):
    (folder := tmp_path / "bank").mkdir()
    for seed, name in enumerate(("train", "dev", "test")):
        words = [[f"(X {word})" for word in graph.words] for graph in toy_graphs(12, seed)]
        trees = (f"(S (NP {' '.join(w[:2])}) (VP {' '.join(w[2:])}))\n" for w in words)
        (folder / f"{name}.mrg").write_text("".join(trees))
    study = run(folder, tmp_path / "study", Settings(probes=("near",), layers=(1,)))
    table, _ = evaluated(study, folder)
    assert len(select(table, "bracket_f1").dropna(subset="low")) == 3  # with two baselines
    assert_as_stored(table, study)
    with pytest.raises(ProbingError, match="cannot read"):
        evaluated(lab.base, folder)


def test_new_sentences_score_as_a_plain_loop_scores_them(lab, tiny_encoder):
    graphs, before = toy_graphs(30, seed=5), (lab.base.folder / "results.csv").read_bytes()
    table, _ = evaluated(lab.base, graphs, probes="near", layers=2)
    probe, found, wanted = lab.base.probes("near")[2], 0, 0
    for graph, vectors in zip(graphs, tiny_encoder.encode([g.words for g in graphs]), strict=True):
        distances = squared_distances(probe.project(vectors[2].astype(np.float16)))
        gold = set(reference_edges(graph))
        found += len(gold.intersection(spanning_tree(distances, ~graph.punctuation())))
        wanted += len(gold)
    row = select(table, "uuas", variant="near").iloc[0]
    assert row["low"] < row["value"] == pytest.approx(found / wanted, abs=1e-5)
    assert set(table["layer"].dropna()) == {2}
    assert (lab.base.folder / "results.csv").read_bytes() == before


def test_training_sentences_are_left_out_and_counted(lab, tmp_path):
    new = [Graph.from_heads(["Zebras", "sing", str(n)], [2, 0, 2]) for n in range(5)]
    mixed, few = [*split_of(lab, "train")[:7], *new], {"probes": ["paper"], "layers": [1]}
    table, notices = evaluated(lab.base, mixed, **few)
    alone, _ = evaluated(lab.base, new, **few)
    assert (value(table, "trained_sentences"), value(table, "test_sentences")) == (7, 5)
    assert "Left out 7 of these 12" in notices[0]
    assert value(alone, "trained_sentences") == 0
    assert select(table, "uuas")["value"].tolist() == select(alone, "uuas")["value"].tolist()
    with pytest.raises(ProbingError, match="trained on every sentence"):
        evaluated(lab.base, mixed[:7], **few)

    older = copy_of(lab.base, tmp_path / "older")
    shutil.rmtree(older.folder / "training")
    table, notices = evaluated(older, new, **few)
    assert np.isnan(value(table, "trained_sentences"))
    assert "no record" in notices[0]


@pytest.mark.parametrize("has_record", [True, False])
def test_its_own_file_gives_a_study_its_stored_scores(lab, tmp_path, has_record):
    study = copy_of(lab.base, tmp_path / "copy")
    if not has_record:
        shutil.rmtree(study.folder / "training")
    table, _ = evaluated(study, lab.corpus)
    assert_as_stored(table, study)
    assert value(table, "trained_sentences") == len(split_of(lab, "train"))


def test_another_checkpoint_is_read_on_request_and_marked(lab):
    graphs, model = split_of(lab, "test"), str(lab.tuned_model)
    own = evaluated(lab.base, graphs, probes=["near"])[0]
    other, notices = evaluated(lab.base, graphs, probes=["near"], model=model)
    at = {"variant": "near", "layer": 1}
    assert value(other, "uuas", **at) == value(own, "uuas", **at)
    at["layer"] = 2  # which was wrecked
    assert value(other, "uuas", **at) < value(own, "uuas", **at) - 0.2
    probed = other.dropna(subset="layer")
    assert set(probed["model"]) == {model}
    assert all("other checkpoint" in flag for flag in probed["flag"])
    assert not any("other checkpoint" in flag for flag in own["flag"])
    assert "another checkpoint" in notices[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layers": [0]}, "no such probe at layer 0. Choose from: 1, 2"),
        ({"probes": ["mig"]}, "There is no probe 'mig'"),
        ({"model": f"embeddings:{TINY_BERT}"}, "is not a checkpoint of the architecture"),
    ],
)
def test_what_the_study_cannot_do_is_refused(lab, options, message):
    with pytest.raises(ProbingError, match=message):
        evaluated(lab.base, toy_graphs(3), **options)


def test_a_sentence_that_cannot_be_scored_is_named(lab):
    long = Graph.from_heads(["owl"] * 600, range(600), line=41)
    table, notices = evaluated(lab.base, [long, *toy_graphs(1, 8)], probes=["paper"])
    assert value(table, "test_sentences") == 1
    assert table["low"].isna().all()
    assert "line 41" in notices[0]
    with pytest.raises(ProbingError, match="600 words"):
        evaluated(lab.base, [long])


def test_the_command_and_python_give_one_table(command, lab, tmp_path):
    (file := tmp_path / "new.conllu").write_text("".join(map(write_conllu, split_of(lab, "test"))))
    rows = list(
        csv.DictReader(io.StringIO(command("evaluate", lab.base.folder, file, "--csv").out))
    )
    table = probing.evaluate(lab.base.folder, file, progress=False)
    assert tuple(rows[0]) == tuple(table) == (*COLUMNS, "low", "high")
    assert [float(row["value"]) for row in rows] == table["value"].tolist()
    printed = command("evaluate", lab.base.folder, file, "--probes", "near").out
    assert f"{100 * value(table, 'uuas', variant='near', layer=1):.1f} [" in printed
    assert f"{100 * value(table, 'uuas', model='linear'):.1f} [" in printed
    assert "There is no corpus" in command("evaluate", lab.base.folder, "nothing").refusal()


def test_results_gain_intervals_on_request(command, lab):
    plain, wide = (
        pd.read_csv(io.StringIO(command("results", lab.base.folder, "--csv", *more).out))
        for more in ((), ("--intervals",))
    )
    pd.testing.assert_frame_equal(wide.drop(columns=["low", "high"]), plain)
    tested = (wide["measure"] == "uuas") & wide["setting"].isna()
    assert wide[tested].eval("low <= value <= high").all()
    assert wide[wide["setting"] == "split=dev"]["low"].isna().all()
    assert "--csv" in command("results", lab.base.folder, "--intervals").refusal()
