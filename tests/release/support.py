"""What the tests of the releases share."""

import csv
import io
import json
import shutil
import sys
import time
import zipfile
from contextlib import redirect_stdout
from itertools import chain
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from safetensors.numpy import load, load_file

from probing import cli
from probing.encoders.loading import load_encoder
from probing.encoders.quirks import Quirks
from tests.release.make_fixtures import FIXTURES, MODEL, STUDIES

REVISION = "30b0a37ccaaa32f332884b96992754e246e48c5f"
# The Sentence page calls this to fetch BERT-base ahead of need.
BACKGROUND_LOAD = "pages.widgets.sentence.waiting.load_default_model"
FOLDERS = {
    "trees": "trees",
    "graphs": "graphs",
    "trees-recipes": "recipes/trees-recipes",
    "graphs-recipes": "recipes/graphs-recipes",
}


def open_archive(data):
    from probing.server.archive import unpack

    return unpack(data)


def list_jobs():
    from probing.server.jobs import list_jobs

    return list_jobs()


def command_group():
    from typer.main import get_command

    return get_command(cli.commands)


def command(*words):
    """What `probing WORDS` prints. It must succeed."""
    with (
        patch.object(sys, "argv", ["probing", *map(str, words)]),
        redirect_stdout(io.StringIO()) as output,
        pytest.raises(SystemExit) as stop,
    ):
        cli.main()
    assert stop.value.code == 0
    return output.getvalue()


def rerun_study(home, name, *changes, studies=STUDIES):
    """Run the command that made a stored study, with `changes` in place of its own options."""
    corpus, *asked = studies[name].split()
    words = (
        *asked,
        "--model",
        MODEL,
        "--workers",
        1,
        "--out",
        home / FOLDERS.get(name, name),
        *changes,
    )
    options = dict(zip(words[::2], words[1::2], strict=True))
    return command("study", home / corpus, *chain.from_iterable(options.items()))


def fetch_model():
    """A page would ask before downloading it."""
    load_encoder(MODEL, REVISION).fetch()


def furnish(folder, fixtures=FIXTURES):
    """A user's disk as a release left it, with the archive also unzipped."""
    home = Path(shutil.copytree(fixtures, folder)).resolve()
    (zipped,) = home.glob("*.zip")
    with zipfile.ZipFile(zipped) as archive:
        archive.extractall(home)
    link = json.loads((home / "link.json").read_bytes())
    name = link["folder"].removeprefix("ROOT/")
    link["folder"] = str(home / name)
    (home / "studies" / ".links").mkdir()
    (home / "studies" / ".links" / f"{name}.json").write_text(json.dumps(link))
    return home


def move_in(home, monkeypatch):
    """Make the cache and the studies in `home` the user's own, and return it."""
    monkeypatch.setenv("PROBING_CACHE", str(home / "cache"))
    monkeypatch.setenv("PROBING_STUDIES", str(home / "studies"))
    return home


@pytest.fixture
def home(tmp_path, monkeypatch):
    return move_in(furnish(tmp_path / "home"), monkeypatch)


def read_rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def stored_rows(folder):
    return read_rows((folder / "results.csv").read_text(encoding="utf-8"))


def store_rows(folder, rows):
    with (folder / "results.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def cells(rows, columns):
    """In any order of rows, and whatever columns have been added."""
    return sorted(tuple(row[name] for name in columns) for row in rows)


def tensor_files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.safetensors")}


class ModelRanError(Exception):
    pass


@pytest.fixture
def no_encoding(monkeypatch):
    def forward(*arguments, **options):
        raise ModelRanError

    monkeypatch.setattr("transformers.BertModel.forward", forward)
    # The trial of three words as a model loads is no work of a study's.
    monkeypatch.setattr("probing.encoders.transformer.try_model", lambda *_: Quirks())


def is_newer_check(row):
    """Say whether the row is of a check that `diagnostics` has gained since the releases."""
    is_control_of_near = (row["variant"], row["control"]) == ("near", "arbitrary-trees")
    is_nonsense = row["control"] == "nonsense-words"
    return is_control_of_near or is_nonsense or row["measure"] == "expected_recall"


def marked_rows(folder):
    """Flag every stored row, so that a redone task shows even if it comes to the same value."""
    rows = [row | {"flag": "too rare"} for row in stored_rows(folder)]
    store_rows(folder, rows)
    return rows


def assert_whole(study, home, name):
    """`study` gives what the release printed, and every probe and score in the release's files."""
    folder = home / FOLDERS.get(name, name)
    released = read_rows((home / "printed" / f"{name}.csv").read_text(encoding="utf-8"))
    measures = {row["measure"] for row in released}
    printed = read_rows(command("results", study.folder, "--csv"))
    printed = [row for row in printed if row["measure"] in measures]
    columns = [column for column in released[0] if column != "flag"]
    now, then = (cells(rows, [*columns, "flag"]) for rows in (printed, released))
    for (*row, value, flag), (*released_row, released_value, released_flag) in zip(
        now, then, strict=True
    ):
        assert row == released_row
        is_wrong = any(fault in flag for fault in ("diverged", "faulty embedding"))
        assert value == ("" if is_wrong else released_value), row
        # Rows of the other recipes may have gained a doubt, since their methods were corrected.
        assert flag == released_flag or "recipes" in name, row
        assert set(flag.split("; ")) >= set(released_flag.split("; ")) - {""}, row
    assert study.results["measure"].isin(measures).sum() == len(released)

    manifest = json.loads((folder / "manifest.json").read_bytes())
    for part in ("model", "corpus"):
        assert {key: getattr(getattr(study, part), key) for key in manifest[part]} == manifest[part]
    assert (study.seed, study.finished) == (manifest["seed"], True)
    assert study.splits() == json.loads((folder / "splits.json").read_bytes())

    for path in (*folder.glob("probes/*/*.safetensors"), *folder.glob("scores/*/*.safetensors")):
        (kind, layer), size = path.stem.rsplit("-", 1), int(path.parent.name)
        if path.is_relative_to(folder / "probes"):
            read = load(study.probes(kind)[int(layer)].to_bytes(study.model))
        else:
            read = study.sentence_scores(kind, int(layer), size)
        for key, stored in load_file(path).items():
            np.testing.assert_array_equal(read[key], stored, err_msg=f"{path}: {key}")


def finish(job):
    """Resume a job, and wait for it to succeed."""
    job.resume()
    try:
        deadline = time.monotonic() + 600
        while job.status().state == "running" and time.monotonic() < deadline:
            time.sleep(0.05)
    finally:
        job.cancel()
    assert job.status().state == "finished", job.status()
