"""What the release wrote opens whole, and resumes with nothing done twice."""

# ruff: noqa: F811

import hashlib
import json
import shutil
import time

import numpy as np
import pytest
from safetensors.numpy import load_file

import probing
from tests.release.support import (
    FOLDERS,
    MODEL,
    cells,
    command,
    home,  # noqa: F401
    list_jobs,
    open_archive,
    read_rows,
    rerun_study,
    store_rows,
    stored_rows,
    tensor_files,
)


class ModelRanError(Exception):
    pass


@pytest.fixture
def no_encoding(monkeypatch):
    def forward(*arguments, **options):
        raise ModelRanError

    monkeypatch.setattr("transformers.BertModel.forward", forward)


def marked_rows(folder):
    """Flag every stored row, so that a redone task shows even if it comes to the same value."""
    rows = [row | {"flag": "too rare"} for row in stored_rows(folder)]
    store_rows(folder, rows)
    return rows


def assert_whole(study, home, name):
    """`study` gives what the release printed, and every probe and score in the release's files."""
    folder = home / FOLDERS[name]
    released = read_rows((home / "printed" / f"{name}.csv").read_text(encoding="utf-8"))
    measures = {row["measure"] for row in released}
    printed = read_rows(command("results", study.folder, "--csv"))
    printed = [row for row in printed if row["measure"] in measures]
    columns = [column for column in released[0] if column != "flag"]
    now, then = (cells(rows, [*columns, "flag"]) for rows in (printed, released))
    assert [row[:-1] for row in now] == [row[:-1] for row in then]
    for (*_, flag), (*row, released_flag) in zip(now, then, strict=True):
        # Rows of the other recipes may have gained a doubt, since their methods were corrected.
        assert flag == released_flag or "recipes" in name, row
        assert set(flag.split("; ")) >= set(released_flag.split("; ")) - {""}, row
    assert study.results["measure"].isin(measures).sum() == len(released)

    manifest = json.loads((folder / "manifest.json").read_bytes())
    for part in ("model", "corpus"):
        assert {key: getattr(getattr(study, part), key) for key in manifest[part]} == manifest[part]
    assert (study.seed, study.finished) == (manifest["seed"], True)
    assert study.splits() == json.loads((folder / "splits.json").read_bytes())

    for path in tensor_files(folder):
        (kind, layer), size = path.stem.split("-"), int(path.parent.name)
        for key, stored in load_file(folder / path).items():
            if path.parts[0] == "probes":
                read = getattr(study.probes(kind)[int(layer)], key)
            else:
                read = study.sentence_scores(kind, int(layer), size)[key]
            np.testing.assert_array_equal(read, stored, err_msg=f"{path}: {key}")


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


@pytest.mark.parametrize("name", ["trees", "graphs"])
def test_a_study_resumes_with_nothing_redone(home, no_encoding, name):
    shutil.rmtree(home / "cache")
    rows, files = marked_rows(home / name), tensor_files(home / name)
    rerun_study(home, name)
    assert cells(stored_rows(home / name), rows[0]) == cells(rows, rows[0])
    assert tensor_files(home / name) == files
    assert not tensor_files(home / "cache")


@pytest.mark.parametrize(("name", "layers"), [("trees", [0, 1, 2]), ("graphs", [1, 2])])
def test_a_study_grows_from_the_cache(home, no_encoding, name, layers):
    rows, shards = marked_rows(home / name), tensor_files(home / "cache")
    rerun_study(home, name, "--probes", "paper", "--layers", "1,2")
    assert list(probing.open_study(home / name).probes("paper")) == layers
    kept = [row for row in stored_rows(home / name) if row["layer"] != "2"]
    assert cells(kept, rows[0]) == cells(rows, rows[0])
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
    job.resume()
    try:
        deadline = time.monotonic() + 600
        while job.status().state == "running" and time.monotonic() < deadline:
            time.sleep(0.05)
    finally:
        job.cancel()
    assert job.status().state == "finished", job.status()
    assert set(cells(stored_rows(folder), rows[0])) > set(cells(rows, rows[0]))
    assert list(probing.open_study("stopped").select("mig")["layer"]) == [2]
    assert tensor_files(folder).items() >= files.items()
    assert tensor_files(home / "cache") == shards
