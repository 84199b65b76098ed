"""What the tests of the release share. No other file here names anything that is not public."""

import csv
import io
import json
import shutil
import sys
import zipfile
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest

from probing import cli
from probing.encoders.loading import load_encoder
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


def rerun_study(home, name, *options):
    """The command that made a stored study. Later options outrank its own."""
    corpus, *asked = STUDIES[name].split()
    where = ("--model", MODEL, "--workers", 1, "--out", home / FOLDERS[name])
    return command("study", home / corpus, *asked, *where, *options)


def fetch_model():
    """A page would ask before downloading it."""
    load_encoder(MODEL, REVISION).fetch()


def furnish(folder):
    """A user's disk as the release left it, with the archive also unzipped."""
    home = Path(shutil.copytree(FIXTURES, folder)).resolve()
    with zipfile.ZipFile(home / "graphs.zip") as archive:
        archive.extractall(home)
    link = json.loads((home / "link.json").read_bytes())
    link["folder"] = link["folder"].replace("ROOT", str(home))
    (home / "studies" / ".links").mkdir()
    (home / "studies" / ".links" / "trees.json").write_text(json.dumps(link))
    return home


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = furnish(tmp_path / "home")
    monkeypatch.setenv("PROBING_CACHE", str(home / "cache"))
    monkeypatch.setenv("PROBING_STUDIES", str(home / "studies"))
    return home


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
