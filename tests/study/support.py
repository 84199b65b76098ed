"""Small studies of the tiny BERT, each run once for all the tests that read it."""

import shutil
import sys
import time
from functools import cache, cached_property
from typing import NamedTuple

import pytest

from probing import cli
from probing.study import catalog
from probing.study.progress import Reporter
from probing.study.request import StudyRequest
from probing.study.run import Hardware
from probing.study.settings import Settings
from probing.study.store import Study
from tests.support import TINY_BERT, toy_conllu

SETTINGS = Settings(layers=(1, 2), mi_sentences=40, repeats=2, tags=("NOUN",))
ONE_PROBE = Settings(probes=("paper",), layers=(1,), sentences=20)


class Recorder(Reporter):
    def __init__(self, on_progress=lambda stage: None):
        self.notices, self.shares, self.planned = [], [], None
        self._on_progress = on_progress

    def notice(self, text):
        self.notices.append(text)

    def plan(self, plan):
        self.planned = plan

    def progress(self, stage, share, seconds_left):
        self.shares.append(share)
        self._on_progress(stage)


def run(corpus, folder, settings=SETTINGS, model=TINY_BERT, reporter=None, **hardware):
    hardware = Hardware(**{"device": "cpu", "workers": 1} | hardware)
    return StudyRequest(corpus, str(model), folder, settings, hardware).run(reporter or Reporter())


def contents(study):
    """Every stored number, to the last bit."""
    files = [study.folder / "results.csv", study.folder / "splits.json"]
    files += study.folder.glob("*/*/*.safetensors")  # the probes and their scores
    return {file.relative_to(study.folder).as_posix(): file.read_bytes() for file in files}


def copy_of(study, folder):
    return Study(shutil.copytree(study.folder, folder))


def ruin(study, file):
    """Damage a file beyond repair. The manifest has a spare, which must go too."""
    (study.folder / file).write_text("{")
    if file == "manifest.json":
        (study.folder / "manifest.copy.json").unlink()


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


class Lab:
    """Tests read these studies. To change one, they take a `copy_of` it."""

    def __init__(self, folder):
        self.folder = folder
        self.cache = folder / "cache"
        self.corpus = folder / "toy.conllu"
        self.corpus.write_text(toy_conllu(220))

    @cached_property
    def base(self):
        return self._study("base", TINY_BERT)

    @cached_property
    def tuned(self):
        return self._study("tuned", self.tuned_model)

    @cached_property
    def tuned_model(self):
        """The tiny BERT with its last layer wrecked, and the others as they were."""
        import torch
        from transformers import AutoModel, AutoTokenizer

        model, folder = AutoModel.from_pretrained(TINY_BERT), self.folder / "tuned-model"
        noise = torch.Generator().manual_seed(0)
        with torch.no_grad():
            for weights in model.encoder.layer[-1].parameters():
                weights += torch.randn(weights.shape, generator=noise) * (weights.ndim == 2)
        model.save_pretrained(folder)
        AutoTokenizer.from_pretrained(TINY_BERT).save_pretrained(folder)
        return folder

    def _study(self, name, model):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PROBING_CACHE", str(self.cache))
            patch.setenv("PROBING_STUDIES", str(self.folder))
            return run(self.corpus, self.folder / name, model=model)


@cache
def _the_lab(session_folder):
    (folder := session_folder / "lab").mkdir()
    return Lab(folder)


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    # Each module that imports a fixture gets one of its own, so the sharing is done here.
    return _the_lab(tmp_path_factory.getbasetemp())


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The studies folder of a new user, who has a cold cache and no shipped study."""
    monkeypatch.setenv("PROBING_STUDIES", str(tmp_path / "home"))
    monkeypatch.setenv("PROBING_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(catalog, "SHIPPED", tmp_path / "shipped")
    return tmp_path / "home"


class Output(NamedTuple):
    status: int
    out: str
    err: str

    def refusal(self):
        """The one message of a command that failed cleanly."""
        assert self.status == 1
        assert self.err.startswith("Error: ")
        assert self.err.count("\n") == 1
        return self.err


@pytest.fixture
def command(capfd, monkeypatch):
    """`command("check", file)` runs `probing check FILE` here. A traceback fails the test."""

    def command(*words):
        capfd.readouterr()
        monkeypatch.setattr(sys, "argv", ["probing", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return Output(stop.value.code, *capfd.readouterr())

    return command


@pytest.fixture
def idle_jobs(monkeypatch):
    """A job's process only sleeps, which spares a test ten seconds of imports."""
    import subprocess

    from probing.server.jobs import Job

    children = []

    def launch(job):
        sleep = "import time; time.sleep(600)"
        children.append(subprocess.Popen([sys.executable, "-c", sleep, str(job.folder)]))
        return children[-1]

    monkeypatch.setattr(Job, "_launch", launch)
    yield children
    for child in children:
        child.kill()
