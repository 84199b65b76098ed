"""What a study makes of the corpus that it is given."""

import csv
import io
import os
import random
import sys
from dataclasses import replace

import pytest

from probing.corpus.conll import write_conllu
from probing.errors import ProbingError
from probing.findings.summary import headlines, summarise
from probing.study.settings import Settings
from probing.study.source import load_corpus
from probing.study.table import COLUMNS, to_csv
from tests.study.support import ONE_PROBE, Recorder, run
from tests.support import random_tree, toy_conllu, toy_graphs

pytestmark = pytest.mark.slow

CYCLE = "1\ta\t_\tX\t_\t_\t2\tdep\t_\t_\n2\tb\t_\tX\t_\t_\t1\tdep\t_\t_\n\n"


def write(folder, **sizes):
    """Keywords are file names, with `__` for a slash and `_` for a dot."""
    for seed, (name, size) in enumerate(sizes.items()):
        path = folder / name.replace("__", "/").replace("_", ".")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(toy_conllu(size, seed))
    return folder


def sizes_of(corpus):
    return {name: len(members) for name, members in corpus.split(0).order.items()}


def test_one_file_is_split_by_seed_and_the_split_is_recorded(lab):
    corpus, recorded = load_corpus(lab.corpus), lab.base.splits()
    assert recorded == corpus.split(0).order != corpus.split(1).order
    assert lab.base.manifest["splits"] == {"train": 176, "dev": 22, "test": 22}
    assert sorted(index for members in recorded.values() for index in members) == list(range(220))
    assert lab.base.sentence_scores("paper", 1, 176)["sentence"].tolist() == recorded["test"]


def test_a_folder_of_splits_is_studied_as_it_is_split(tmp_path):
    folder = write(tmp_path / "bank", train_conllu=30, dev_conllu=5, test_conllu=7)
    (folder / "train.txt").write_text("The plain text that a UD release keeps beside it.")
    (folder / "README.md").write_text("About the treebank.")
    study = run(folder, tmp_path / "study", ONE_PROBE)
    corpus = load_corpus(folder)
    for split, members in study.splits().items():
        assert {corpus.files[index] for index in members} == {f"{split}.conllu"}
    assert study.manifest["splits"] == {"train": 30, "dev": 5, "test": 7}
    assert sorted(study.corpus.checksums) == ["dev.conllu", "test.conllu", "train.conllu"]


def test_a_missing_split_comes_from_the_training_sentences(tmp_path):
    corpus = load_corpus(write(tmp_path / "bank", train_conllu=30, test_conllu=7))
    assert sizes_of(corpus) == {"train": 27, "dev": 3, "test": 7}


def test_files_of_one_name_in_split_folders_are_told_apart(tmp_path):
    folder = write(tmp_path / "bank", train__all_conllu=30, dev__all_conllu=5, test__all_conllu=7)
    corpus = load_corpus(folder)
    assert sizes_of(corpus) == {"train": 30, "dev": 5, "test": 7}
    assert sorted(corpus.checksums) == ["dev/all.conllu", "test/all.conllu", "train/all.conllu"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"dev_conllu": 5, "test_conllu": 5}, "has no training file"),
        ({"train_conllu": 5, "extra_conllu": 5}, "which split extra.conllu is"),
        ({"train_conllu": 5, "test_conllu": 0}, "Nothing could be read from .*test.conllu"),
        ({}, "There is no corpus .*ud-ewt"),
    ],
)
def test_an_unclear_folder_is_refused(tmp_path, files, message):
    with pytest.raises(ProbingError, match=message):
        load_corpus(write(tmp_path / "bank", **files))


def test_no_sentences_at_all_are_refused():
    with pytest.raises(ProbingError, match="no sentences"):
        load_corpus([])


def test_unreadable_and_over_long_sentences_are_skipped_and_counted(tmp_path):
    rng = random.Random(0)
    many_words = write_conllu(random_tree(rng, 201))
    many_pieces = write_conllu(replace(random_tree(rng, 150), words=("a-b-c",) * 150))
    (path := tmp_path / "odd.conllu").write_text(CYCLE + many_words + many_pieces + toy_conllu(30))
    settings = replace(ONE_PROBE, sentences=None)
    study = run(path, tmp_path / "study", settings, reporter=(recorder := Recorder()))
    cycle, words, pieces = study.manifest["skipped"]
    assert cycle["line"] < words["line"] < pieces["line"]
    assert "201 words" in words["reason"]
    assert "752 word pieces" in pieces["reason"]
    assert any(notice.startswith("Sentences skipped: 3.") for notice in recorder.notices)


@pytest.mark.parametrize("size", [1, 2, 9])
def test_too_few_sentences_are_refused(tmp_path, size):
    with pytest.raises(ProbingError, match=r"too few usable sentences.*at least 10"):
        run(toy_graphs(size), tmp_path / "study", Settings())
    assert not (tmp_path / "study").exists()


def test_ten_sentences_give_flagged_probes_and_no_mutual_information(tmp_path):
    recorder = Recorder()
    study = run(toy_graphs(10), tmp_path / "study", Settings(layers=(1,)), reporter=recorder)
    assert study.select("uuas")["flag"].tolist() == ["too little data"] * 3
    assert study.select("mig").empty
    assert "Mutual information is left out" in recorder.notices[-1]
    assert any("too little data" in note for note in summarise(study).notes)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_file_name_that_is_not_unicode(tmp_path):
    (path := tmp_path / os.fsdecode(b"caf\xe9.conllu")).write_text(toy_conllu(30))
    assert run(path, tmp_path / "study", ONE_PROBE).corpus.name == path.stem


def test_an_amr_study(tmp_path):
    rng, graphs = random.Random(0), []
    for _ in range(40):
        who, what, where = rng.sample(["boy", "girl", "owl", "lamp", "river", "garden"], 3)
        graphs.append(
            f"# ::snt The {who} wants to see the {what} near the {where} .\n"
            f"(w / want-01 :ARG0 (a / {who}) :ARG1 (s / see-01 :ARG0 a :ARG1 (b / {what})\n"
            f"  :location (c / {where})))\n\n"
        )
    (path := tmp_path / "bank.amr").write_text("".join(graphs) + "(x / lonely)\n")
    recorder = Recorder()
    study = run(path, tmp_path / "study", Settings(layers=(1,)), reporter=recorder)
    assert (study.corpus.graph, study.corpus.aligned_here) == ("amr", 40)
    assert set(study.results["graph"]) == {"amr"}
    # Five edges among five nodes, of which a tree can hold four.
    assert study.select("uuas_ceiling")["value"].tolist() == [0.8]
    assert study.select("uuas")["value"].between(0.2, 0.8).all()
    assert len(study.select("mig")) == 1
    assert "arg" in set(study.select("mil", group=None)["group"])
    assert any("Parsescope aligned 40 of the 4" in notice for notice in recorder.notices)


def test_the_full_preset_identifies_its_rows_and_is_then_complete(tmp_path):
    """A task whose rows another task replaced would be run again, and so shows in the plan."""
    settings = Settings("full", layers=(2,), repeats=1, mi_sentences=24)
    graphs = toy_graphs(30)
    study = run(graphs, tmp_path / "study", settings)
    table = study.results
    assert tuple(table.columns) == COLUMNS
    assert {"uuas", "dspr", "root", "nspr", "mig", "mil", "auc"} <= set(table["measure"])
    assert not table.duplicated([c for c in COLUMNS if c not in ("value", "flag")]).any()
    assert (table["flag"][table["value"].isna()] != "").all()
    run(graphs, study.folder, settings, reporter=(again := Recorder()))
    assert again.planned.tasks_left == 0
    assert [table.index.name for table in summarise(study).tables] == ["layer", "group"]


def test_words_like_formulas_stay_text_in_csv(tmp_path):
    tags = {"DT": "=SUM(A1)", "JJ": "-LRB-", "NN": "NA"}
    graphs = [replace(g, xpos=tuple(tags.get(t, t) for t in g.xpos)) for g in toy_graphs(40)]
    settings = Settings(probes=("mil",), layers=(1,), tags=tuple(tags.values()))
    study = run(graphs, tmp_path / "@study", settings)
    rows = list(csv.DictReader(io.StringIO(to_csv(study.results))))
    assert {row["group"] for row in rows} >= {"'=SUM(A1)", "'-LRB-", "NA"}
    assert {row["study"] for row in rows} == {"'@study"}
    assert to_csv(study.results[:1].assign(value=-0.5)).splitlines()[1].count(",-0.5,") == 1
    assert set(study.results["group"]) >= set(tags.values())


def test_headlines_are_test_scores_at_the_layer_chosen_on_dev(lab):
    found = {each.title: each for each in headlines(lab.tuned)}
    assert list(found) == [
        "UUAS",
        "UUAS (Near-pairs probe)",
        "LAS (Labelled probe)",
        "Root",
        "MIG (Like for like)",
    ]
    by_layer = summarise(lab.tuned).tables[0]
    assert found["UUAS"].layer == 1  # layer 2 is wrecked
    assert found["UUAS"].value == by_layer.loc["1", "UUAS"] > by_layer.loc["2", "UUAS"]
    assert found["UUAS"].baseline_value == by_layer.loc["Next-word chain", "UUAS"]
