"""What commit 67cdb6f wrote opens whole, and resumes with nothing done twice."""

# ruff: noqa: F811

import hashlib
import json
import shutil

import pytest

import probing
from tests.release.support import (
    FOLDERS,
    MODEL,
    ModelRanError,
    assert_whole,
    cells,
    command,
    finish,
    home,  # noqa: F401
    is_newer_check,
    list_jobs,
    marked_rows,
    no_encoding,  # noqa: F401
    open_archive,
    rerun_study,
    stored_rows,
    tensor_files,
)


@pytest.mark.parametrize(
    ("name", "files"), [("trees", 13), ("graphs", 5), ("trees-recipes", 0), ("graphs-recipes", 0)]
)
def test_a_study_opens_whole(home, name, files):
    assert len(tensor_files(home / FOLDERS[name])) == files
    assert_whole(probing.open_study(home / FOLDERS[name]), home, name)


def test_an_archive_opens_whole(home):
    study = open_archive((home / "graphs.zip").read_bytes())
    assert study.folder == probing.open_study("graphs").folder == home / "studies" / "graphs"
    assert_whole(study, home, "graphs")


def unchanging(rows, name):
    """A test sentence of `graphs` is also in train, so its test scores are pooled again."""
    is_pooled = [
        name == "graphs" and row["sentences"] == "20" and not row["setting"] for row in rows
    ]
    kept = [
        row | {"value": ""} if pooled else row for row, pooled in zip(rows, is_pooled, strict=True)
    ]
    return cells(kept, rows[0])


def test_diagnostics_add_only_the_checks_that_the_release_lacked(home):
    rows, files = marked_rows(home / "trees"), tensor_files(home / "trees")
    rerun_study(home, "trees")
    now = stored_rows(home / "trees")
    kept = [row for row in now if not is_newer_check(row)]
    assert unchanging(kept, "trees") == unchanging(rows, "trees")
    assert len(now) > len(kept)
    assert tensor_files(home / "trees").items() >= files.items()


@pytest.mark.parametrize(
    ("name", "tested", "changes"),
    [("trees", 4, ("--probes", "paper,near,depth,mig,mil,reliability")), ("graphs", 2, ())],
)
def test_a_study_resumes_with_nothing_redone(home, no_encoding, name, tested, changes):
    shutil.rmtree(home / "cache")
    same_files = home / name / "probes" if name == "graphs" else home / name
    rows, files = marked_rows(home / name), tensor_files(same_files)
    rerun_study(home, name, *changes)
    assert unchanging(stored_rows(home / name), name) == unchanging(rows, name)
    assert probing.open_study(home / name).select("test_sentences")["value"].item() == tested
    assert tensor_files(same_files) == files
    assert not tensor_files(home / "cache")


@pytest.mark.parametrize(("name", "layers"), [("trees", [0, 1, 2]), ("graphs", [1, 2])])
def test_a_study_grows_from_the_cache(home, no_encoding, name, layers):
    rows, shards = marked_rows(home / name), tensor_files(home / "cache")
    rerun_study(home, name, "--probes", "paper", "--layers", "1,2")
    assert list(probing.open_study(home / name).probes("paper")) == layers
    kept = [row for row in stored_rows(home / name) if row["layer"] != "2"]
    assert unchanging(kept, name) == unchanging(rows, name)
    assert tensor_files(home / "cache") == shards


def test_a_cache_is_listed_and_cleared_and_then_missed(home, no_encoding):
    assert MODEL in command("cache")
    command("cache", "--clear", "--model", MODEL)
    assert MODEL not in command("cache")
    with pytest.raises(ModelRanError):
        rerun_study(home, "trees", "--probes", "paper", "--layers", "2")


def test_a_stored_probe_reads_a_new_sentence(home):
    graph = probing.read_corpus(home / "trees.conllu")[0]
    result = probing.probe_sentence(graph, study="trees", variant="near")
    assert (result.words, list(result.uuas_by_layer)) == (graph.words, [0, 1])


def test_a_link_lists_its_study_and_keeps_its_name(home):
    links = home / "studies" / ".links"
    assert probing.open_study("trees").folder == home / "trees"
    released = json.loads((links / "trees.json").read_bytes())
    shutil.rmtree(links)
    with pytest.raises(probing.ProbingError):
        probing.open_study("trees")
    # Taking a study off the list deletes the link of this name.
    rerun_study(home, "trees", "--probes", "paper")
    name = hashlib.sha256(json.dumps(released["folder"]).encode()).hexdigest()[:20]
    assert json.loads((links / f"{name}.json").read_bytes()).items() >= released.items()


def test_a_stopped_job_goes_on_from_where_it_was(home):
    folder, shards = home / "studies" / "stopped", tensor_files(home / "cache")
    rows, files = marked_rows(folder), tensor_files(folder)
    (job,) = list_jobs()
    status = json.loads((home / "studies" / ".jobs" / "stopped" / "status.json").read_bytes())
    assert (job.name, job.status().state) == ("stopped", "stopped")
    assert (job.status().share, job.status().plan) == (status["share"], status["plan"])
    finish(job)
    assert set(cells(stored_rows(folder), rows[0])) > set(cells(rows, rows[0]))
    assert list(probing.open_study("stopped").select("mig")["layer"]) == [2]
    assert tensor_files(folder).items() >= files.items()
    assert tensor_files(home / "cache") == shards
