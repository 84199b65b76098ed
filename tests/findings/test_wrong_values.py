"""Values that are known to be wrong are undefined, and a tiny dev split chooses no layer."""

import json
import math

import numpy as np
import pytest

import probing
from probing.corpus.conll import write_conllu
from probing.corpus.graph import Graph
from probing.errors import ProbingError
from probing.exports.report import Report
from probing.findings.mig import View, mig_by_layer
from probing.findings.points import point_of
from probing.findings.structural import Probes, scores_by_layer
from probing.findings.summary import headlines, summarise
from probing.formalisms import DEPENDENCY
from probing.study.best_layer import choose_layer, dev_size
from probing.study.intervals import with_intervals
from probing.study.manifest import DevSize
from probing.study.store import Study
from probing.study.table import Row
from probing.study.wrong_values import with_faults_of_probes, without_wrong_values
from tests.findings.made_studies import full_study, make_study, mig_rows, structural_rows
from tests.study.support import home  # noqa: F401
from tests.support import TINY_BERT, exact_embedding, toy_conllu, toy_graphs

FAULTS = ["diverged", "constant vectors", "faulty embedding"]


def chain(length):
    return Graph.from_heads([f"w{place}" for place in range(length)], list(range(length)))


def with_flag(rows, flag, layer):
    return [row._replace(flag=flag) if row.layer == layer else row for row in rows]


@pytest.mark.parametrize("fault", FAULTS)
def test_the_highest_layer_counts_nowhere_if_it_is_wrong(tmp_path, fault):
    rows = [*structural_rows(tmp_path, [0.5, 0.9, 0.7]), *mig_rows([0.2, 0.9, 0.4], repeats=1)]
    study = make_study(tmp_path, with_flag(rows, f"{fault}; too little data", 1), layers=3)
    table = with_intervals(study.results, study.sentence_scores)
    is_wrong = table["layer"].eq(1).fillna(False).astype(bool)
    assert table[is_wrong][["value", "low", "high"]].isna().all(axis=None)
    assert table[is_wrong]["flag"].str.contains(fault).all()
    assert table[~is_wrong]["value"].notna().all()
    assert study.stored_rows["value"].notna().all()
    assert [(each.layer, each.value) for each in headlines(study)] == [(2, 0.7), (2, 0.7), (2, 0.4)]
    point = scores_by_layer(study, (), Probes(1000), "uuas").chart.series[0].points[1]
    assert math.isnan(point.value) and math.isnan(point.low)


def test_a_mean_is_of_the_repeats_that_are_not_wrong(tmp_path):
    sound = make_study(tmp_path / "sound", mig_rows([0.2, 0.4], repeats=2))
    broken = [row for row in mig_rows([0.2, 0.9], repeats=3) if row.repeat == 2]
    rows = [*mig_rows([0.2, 0.4], repeats=2), *with_flag(broken, "diverged", 1)]
    study = make_study(tmp_path / "mixed", rows)
    expected = sound.select("mig", layer=1)["value"].mean()
    point = point_of(study.select("mig", layer=1))
    assert (point.value, len(point.fits)) == (pytest.approx(expected), 2)
    assert point.flag == "diverged"
    assert headlines(study)[0].value == pytest.approx(expected)
    compared = probing.compare_studies(sound, study).query("measure == 'mig' and layer == 1")
    assert compared["difference"].item() == 0


def test_a_wrong_bound_leaves_every_ratio_undefined(tmp_path):
    rows = [
        row._replace(flag="diverged") if row.control == "upper-bound" else row
        for row in mig_rows([0.2, 0.4])
    ]
    study = make_study(tmp_path, rows)
    assert study.select("mig", control=None)["value"].isna().all()
    assert study.select("mi")["value"].notna().all()


def test_a_probe_that_was_fitted_wrongly_has_no_score_on_another_corpus(tmp_path):
    rows = structural_rows(tmp_path, [0.5, 0.9])
    elsewhere = make_study(tmp_path / "elsewhere", rows).stored_rows
    fitted = make_study(tmp_path, with_flag(rows, "constant vectors", 0)).stored_rows
    table = without_wrong_values(with_faults_of_probes(elsewhere, fitted))
    assert table["value"].isna().tolist() == [row.layer == 0 for row in rows]


def test_a_study_with_no_sound_layer_still_gives_its_report(tmp_path):
    stored = full_study(tmp_path).stored_rows
    rows = [Row(*values) for values in stored[list(Row._fields)].to_numpy()]
    study = make_study(tmp_path, [row._replace(flag="diverged") for row in rows])
    assert "uuas-paper" in Report(study).figures
    assert scores_by_layer(study, (), Probes(1000), "uuas").answer is None
    assert "every layer are undefined (diverged)" in " ".join(summarise(study).notes)


def test_mig_is_never_taken_from_another_sample(tmp_path):
    with pytest.raises(ProbingError, match=r"on 500 sentences\. Choose from: 1000"):
        mig_by_layer(make_study(tmp_path, mig_rows([0.2])), (), View("relative", 500))


def test_dev_counts_only_what_a_probe_can_get_wrong():
    dev = [chain(length) for length in (1, 2, 2, 4, 5, 51)]
    assert dev_size(9, dev, DEPENDENCY) == DevSize(9, edges=3 + 4 + 50, words=5)


@pytest.mark.parametrize(
    ("manifest", "dev", "layer", "reason"),
    [
        ({"dev": [{"sample": 1000, "edges": 20, "words": 0}]}, [0.6, 0.5, 0.4], 0, ""),
        (
            {"dev": [{"sample": 1000, "edges": 19, "words": 99}]},
            [0.6, 0.5, 0.4],
            1,
            "too few edges",
        ),
        ({}, [math.nan] * 3, 1, "cannot be scored"),
        ({"dev": [], "splits": {"dev": 3}}, [0.6, 0.5, 0.4], 0, ""),
        ({"dev": [], "splits": {"dev": 2}}, [0.6, 0.5, 0.4], 1, "fewer than 3"),
        ({"dev": [], "splits": {"dev": 50}}, [1.0] * 3, 1, "scores the same"),
    ],
)
def test_when_dev_can_choose(tmp_path, manifest, dev, layer, reason):
    study = make_study(tmp_path, structural_rows(tmp_path, [0.7] * 3, dev), layers=3)
    (tmp_path / "manifest.json").write_text(json.dumps(study.manifest | manifest))
    choice = choose_layer(Study(tmp_path), "paper")
    assert (choice.layer, choice.is_best) == (layer, not reason)
    assert reason in choice.why_no_best


def test_a_real_study_with_a_trivial_dev_split_says_that_it_has_no_best_layer(tmp_path):
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    (corpus / "train.conllu").write_text(toy_conllu(20))
    (corpus / "test.conllu").write_text(toy_conllu(5, seed=1))
    (corpus / "dev.conllu").write_text("".join(write_conllu(chain(n)) for n in (1, 2, 3, 4)))
    study = probing.run_study(
        corpus, model=TINY_BERT, out=tmp_path / "study", probes=["paper", "depth"], workers=1
    )
    with pytest.raises(ProbingError, match="too few edges for UUAS to score: 5"):
        study.best_layer("paper")
    notes = " ".join(summarise(study).notes)
    assert "NSpr cannot be scored" in notes and "best on dev" not in notes
    answer = scores_by_layer(study, (), Probes(20), "uuas").answer
    assert "layer 1" in answer.text and answer.limit.text.startswith("No best layer is chosen")
    tree = toy_graphs(1, seed=2)[0]
    result = probing.probe_sentence(tree, study=study)
    assert result.layer == 1 and answer.limit.text in result.notes
    assert answer.limit.text not in probing.probe_sentence(tree, study=study, layer=2).notes


def test_no_sentence_is_read_at_a_layer_of_constant_vectors(tmp_path):
    graphs = toy_graphs(40)
    exact = [exact_embedding(graph, 20) for graph in graphs]
    vectors = [np.stack([np.ones_like(rows), rows]) for rows in exact]
    study = probing.run_study(
        graphs, vectors=vectors, out=tmp_path / "study", probes=["paper"], workers=1
    )
    assert study.select("uuas")["value"].isna().tolist() == [True, False]
    assert probing.probe_sentence(graphs[0], study=study, vectors=vectors[0]).layer == 1
    with pytest.raises(ProbingError, match=r"at layer 0\. Choose from: 1"):
        probing.probe_sentence(graphs[0], study=study, vectors=vectors[0], layer=0)
