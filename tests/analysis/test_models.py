import gc
import threading
import weakref
from dataclasses import replace

import pytest

from probing.analysis import models
from probing.analysis.models import DEFAULT_CARD, Models
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError


class FakeEncoder:
    def __init__(self, name, revision):
        self.card = card(name)

    def fetch(self):
        pass

    def encode(self, sentences):
        return [None]


def card(name):
    return ModelCard(name, "0" * 40, 2, 8)


@pytest.fixture
def loads(monkeypatch):
    seen = []

    def load(name, revision):
        seen.append(name)
        return FakeEncoder(name, revision)

    monkeypatch.setattr(models, "load_encoder", load)
    monkeypatch.setattr(models, "needs_download", lambda card: False)
    return seen


def test_a_model_loads_once_and_a_second_one_replaces_it(loads):
    held = Models()
    first = weakref.ref(held.start(card("a/first"), background=False).encoder())
    assert held.start(card("a/first")).encoder() is first()
    held.start(card("a/second")).encoder()
    gc.collect()
    assert (loads, first(), held.held(card("a/first"))) == (["a/first", "a/second"], None, None)


def test_another_model_leaves_the_default_in_place(loads, monkeypatch):
    monkeypatch.setattr(models.Loading, "_load", lambda self: None)
    held = Models()
    default = held.start(DEFAULT_CARD, background=False)
    held.start(card("a/other"), background=False)
    assert held.held(DEFAULT_CARD) is default


@pytest.mark.parametrize("error", [ProbingError("No network."), MemoryError("No network.")])
def test_a_failed_load_says_why_and_is_tried_again(loads, monkeypatch, error):
    def fail(self):
        raise error

    held = Models()
    with monkeypatch.context() as patch:
        patch.setattr(FakeEncoder, "fetch", fail)
        with pytest.raises(ProbingError, match="No network"):
            held.start(card("a/model")).encoder()
    assert held.start(card("a/model")).encoder().card == card("a/model")


def test_another_revision_is_refused(loads):
    with pytest.raises(ProbingError, match="revision 11111111, and this machine has revision 0000"):
        Models().start(replace(card("a/model"), revision="1" * 40)).encoder()


def test_a_download_can_be_watched(loads, monkeypatch):
    halfway, go_on = threading.Event(), threading.Event()

    def download(name, file, revision, tqdm_class):
        with tqdm_class(total=100, disable=True) as bar:
            bar.update(40)
            halfway.set()
            go_on.wait()

    monkeypatch.setattr(models, "needs_download", lambda card: True)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    loading = Models().start(card("a/model"))
    halfway.wait(60)
    watched = loading.downloaded, loading.ended.is_set()
    go_on.set()
    loading.encoder()
    assert (watched, loading.downloaded) == (((40, 100), False), None)
