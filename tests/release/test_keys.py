"""The names that content is stored under. Changing one redoes, or refuses, users' studies."""

# ruff: noqa: F811
import json
import shutil
from functools import partial

import numpy as np
import pytest
from safetensors import safe_open

import probing
from tests.release.support import (
    MODEL,
    REVISION,
    cells,
    home,  # noqa: F401
    is_newer_check,
    rerun_study,
    store_rows,
    stored_rows,
)

COLUMNS = ("sentences", "measure", "variant", "setting", "control", "group", "layer", "baseline")
# A task of each stored name, by one of its rows. A key digests that name, the task's version and
# fields, and the keys of its samples.
KEYS = {
    "5f42b5e8169f": "32,uuas,paper,,,,,linear",  # ScoreLinear
    "268ca7199a52": "32,nspr,paper,,,,0,",  # FitProbe
    "a154a516b7b6": "32,uuas,paper,,arbitrary-trees,,,linear",  # DiagnoseLinear
    "f7fb3bb58823": "32,recall,near,,,arc_length=1,1,",  # FindFailures
    "acfb3c5307e0": "32,uuas,paper,rank=16,,,1,",  # VaryRank
    "1c46b4e410b7": "32,uuas,paper,,arbitrary-trees,,0,",  # FitArbitraryTrees
    "ad354b3e54bd": "39,mi,relative,,,,0,",  # EstimateInformation
    "295f10a4fe9e": "39,budget,relative,,,relations,,",  # Note
    "a928fec0a88a": "39,auc,,hidden_layers=5;corrupted=det,,,1,",  # PredictLinks
    "65b32a9d962b": "39,auc,relative,decoder=square_root,,,,",  # InvertOffsets
    "08888a307fbe": "1000,gaussian_mi,relative,true_mi=1,,,,",  # RecoverGaussians
}
# Too slow to do again. Under another key it would be, and the test would see that key.
SLOW = "08888a307fbe"


def test_tasks_that_are_done_again_get_the_released_keys(home):
    released = stored_rows(home / "trees")
    store_rows(home / "trees", [row for row in released if row["task"] not in KEYS.keys() - {SLOW}])
    rerun_study(home, "trees")
    measures = {row["measure"] for row in released}  # a task may have come to give others too
    rows = [row for row in stored_rows(home / "trees") if row["measure"] in measures]
    rows = [row for row in rows if not is_newer_check(row)]
    keys = {",".join(row[name] for name in COLUMNS): row["task"] for row in rows}
    assert {keys[row]: row for row in KEYS.values()} == KEYS
    assert cells(rows, (*COLUMNS, "task")) == cells(released, (*COLUMNS, "task"))


@pytest.mark.parametrize(
    ("corpus", "fingerprint"),
    [
        ("trees.conllu", "821d9100e2747ffa0cdc"),
        ("graphs.amr", "952037b390d146f4814a"),
        ("splits", "332a3bfa8a9741a6cab8"),
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_corpus_keeps_its_fingerprint(home, corpus, fingerprint):
    (home / "splits").mkdir()
    trees = (home / "trees.conllu").read_text(encoding="utf-8").split("\n\n")
    for split, part in {"train": trees[:30], "dev": trees[30:35], "test": trees[35:]}.items():
        (home / "splits" / f"{split}.conllu").write_text("\n\n".join(part), encoding="utf-8")
    probing.run_study(home / corpus, home / "new", model="linear", probes="paper", workers=1)
    manifest = json.loads((home / "new" / "manifest.json").read_bytes())
    assert manifest["corpus"]["fingerprint"] == fingerprint


def test_a_new_study_has_the_released_samples_and_cache_keys(home):
    def sentence_keys():
        (shard,) = (home / "cache" / "c487a5d5702bd47f22b3").glob("fb61d1ef421a71505763.*")
        with safe_open(shard, framework="np") as file:
            return file.metadata()["sentences"], sorted(file.keys())

    released = sentence_keys()
    shutil.rmtree(home / "cache")
    run = partial(probing.run_study, model=MODEL, revision=REVISION, probes="depth", workers=1)
    run(home / "trees.conllu", home / "all")  # only a shard of every layer has the released name
    study = run(home / "trees.conllu", home / "new", layers=0)
    assert sentence_keys() == released
    assert study.splits() == json.loads((home / "trees" / "splits.json").read_bytes())
    assert {row["task"] for row in stored_rows(study.folder)} == {"5f42b5e8169f", "268ca7199a52"}


def test_own_vectors_keep_their_revision(home):
    graphs = probing.read_corpus(home / "trees.conllu")
    vectors = [np.eye(len(graph.words), 16) for graph in graphs]
    study = probing.run_study(graphs, home / "mine", vectors=vectors, probes="depth", workers=1)
    assert (study.model.name, study.model.revision) == ("vectors:mine", "69248926ff5e0504addf")
    assert study.corpus.fingerprint == "821d9100e2747ffa0cdc"
