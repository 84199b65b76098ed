"""What commit 4ce2290 wrote opens whole, and resumes with nothing done twice."""

# ruff: noqa: F811

import json
import shutil

import pytest

import probing
from tests.release.make_fixtures_4ce2290 import FIXTURES, STUDIES
from tests.release.support import (
    assert_whole,
    cells,
    finish,
    furnish,
    list_jobs,
    marked_rows,
    move_in,
    no_encoding,  # noqa: F401
    open_archive,
    rerun_study,
    stored_rows,
    tensor_files,
)


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = move_in(furnish(tmp_path / "home", FIXTURES), monkeypatch)
    monkeypatch.chdir(home)  # The studies' commands name their files from here.
    return home


def rerun(home, name, *changes):
    rerun_study(home, name, *changes, studies=STUDIES)


@pytest.mark.parametrize(("name", "files", "step"), [("newer", 8, 500), ("phrases", 7, None)])
def test_a_study_opens_whole(home, name, files, step):
    study = probing.open_study(home / name)
    assert len(tensor_files(home / name)) == files
    assert_whole(study, home, name)
    assert (study.manifest["rank"], study.manifest.get("step")) == (16, step)


def test_an_archive_opens_whole(home):
    study = open_archive((home / "phrases.zip").read_bytes())
    assert study.folder == home / "studies" / "phrases"
    assert_whole(study, home, "phrases")


def test_a_linked_studys_labelled_probe_reads_a_sentence(home):
    assert probing.open_study("newer").folder == home / "newer"
    graph = probing.read_corpus(home / "trees.conllu")[0]
    read = probing.probe_sentence(graph, study="newer", variant="labelled").to_dict()
    released = ["nsubj", "root", "obj", "case", "det", "amod", "obj", None]
    assert read["probe_labels"] == released


@pytest.mark.parametrize("name", ["newer", "phrases"])
def test_a_study_resumes_with_nothing_redone(home, no_encoding, name):
    shutil.rmtree(home / "cache")
    rows, files = marked_rows(home / name), tensor_files(home / name)
    rerun(home, name)
    assert cells(stored_rows(home / name), rows[0]) == cells(rows, rows[0])
    assert tensor_files(home / name).items() >= files.items()
    assert not tensor_files(home / "cache")


def test_a_study_of_first_pieces_grows_from_the_cache(home, no_encoding):
    rows, shards = marked_rows(home / "phrases"), tensor_files(home / "cache")
    rerun(home, "phrases", "--probes", "paper")
    assert list(probing.open_study(home / "phrases").probes("paper")) == [1]
    assert set(cells(stored_rows(home / "phrases"), rows[0])) > set(cells(rows, rows[0]))
    assert tensor_files(home / "cache") == shards


def test_a_study_with_copies_and_documents_keeps_its_split_and_probes(
    home, no_encoding, monkeypatch
):
    """Its split parts copies and documents, as a new study's would not. Its scores may change."""
    folder = home / "copies"
    splits = json.loads((folder / "splits.json").read_bytes())
    probes = tensor_files(folder / "probes")
    assert 2 in splits["test"] and 42 in splits["train"]  # 42 is a copy of 2.
    assert probing.open_study(folder).splits() == splits

    before = probing.open_study(folder).select("uuas", variant="paper")
    assert before["value"].isna().all() and before["flag"].str.contains("seen in training").all()

    with monkeypatch.context() as patch:
        patch.setattr("probing.structural.fit.TrainingSet.__init__", lambda *_: 1 / 0)
        rerun(home, "copies")
    rerun(home, "copies", "--probes", "near")
    study = probing.open_study(folder)
    assert study.finished and study.select("uuas")["value"].notna().all()
    assert 2 not in study.sentence_scores("paper", 1, 48)["sentence"]
    assert json.loads((folder / "splits.json").read_bytes()) == study.splits() == splits
    assert tensor_files(folder / "probes").items() > probes.items()
    assert (folder / "probes" / "48" / "near-1.safetensors").is_file()


def test_a_stopped_job_goes_on_from_where_it_was(home):
    folder, shards = home / "studies" / "stopped", tensor_files(home / "cache")
    rows, files = marked_rows(folder), tensor_files(folder)
    (job,) = list_jobs()
    assert (job.name, job.status().state) == ("stopped", "stopped")
    finish(job)
    study = probing.open_study("stopped")
    assert set(cells(stored_rows(folder), rows[0])) > set(cells(rows, rows[0]))
    assert (study.manifest["rank"], list(study.select("mig")["layer"])) == (16, [1])
    assert tensor_files(folder).items() >= files.items()
    assert tensor_files(home / "cache") == shards
