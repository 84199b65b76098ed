import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from probing import hosting
from probing.encoders import downloads, pool
from probing.encoders.pool import DEFAULT_CARD, Models
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.hosting import Permissions

SMALL = pool.Loading(ModelCard("a/b", "0", 2, 8)).size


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

    monkeypatch.setattr(pool, "load_encoder", load)
    monkeypatch.setattr("probing.private_models.is_public_on_hub", lambda name: True)
    for module in (pool, downloads):
        monkeypatch.setattr(module, "needs_download", lambda *model: False)
    return seen


@pytest.fixture
def visitor(monkeypatch):
    """`visitor("a")` makes the calls that follow those of a visitor to a shared server."""

    def become(name, *allowed):
        asker = Permissions(True, frozenset(allowed), dashboard=True, visitor=name)
        monkeypatch.setattr(hosting, "_ask", lambda: asker)

    return become


def test_the_least_recently_used_model_goes_even_if_a_page_still_watches_it(loads):
    held = Models(room=2 * SMALL)
    first, second = (held.start(card(name), background=False) for name in ("a/1", "a/2"))
    weights = weakref.ref(second.encoder())
    assert held.start(card("a/1")) is first
    held.start(card("a/3")).encoder()
    assert (loads, weights(), held.held(card("a/2"))) == (["a/1", "a/2", "a/3"], None, None)
    assert first.encoder()


def test_a_model_larger_than_the_room_stays_alone(loads):
    held = Models(room=SMALL // 2)
    for name in ("a/1", "a/2"):
        held.start(card(name)).encoder()
    assert (held.held(card("a/1")), bool(held.held(card("a/2")))) == (None, True)


def test_one_user_holds_one_other_model_and_a_class_several(loads, visitor):
    alone, shared = Models(), Models()
    for name in ("a/1", "a/2"):
        alone.start(card(name)).encoder()
    visitor("student")
    for name in ("a/1", "a/2"):
        shared.start(card(name)).encoder()
    assert [bool(held.held(card("a/1"))) for held in (alone, shared)] == [False, True]


def test_a_running_model_is_waited_for_and_never_joined_by_its_replacement(loads):
    held = Models(room=SMALL)
    waiting, wait = threading.Event(), held._changed.wait
    held._changed.wait = lambda: (waiting.set(), wait())
    with ThreadPoolExecutor(1) as threads:
        with held.using(card("a/1")) as first:
            second = threads.submit(held.start, card("a/2"), background=False)
            assert waiting.wait(60)
            assert (first.encoder().card, loads) == (card("a/1"), ["a/1"])
        assert second.result(60).encoder().card == card("a/2")
    assert held.held(card("a/1")) is None


def test_a_class_cannot_make_models_load_in_turn(loads, visitor, monkeypatch):
    held, refusals = Models(room=2 * SMALL), []
    for turn in range(90):
        visitor(f"student {turn % 30}")
        try:
            with held.using(card(f"a/{turn % 4}")) as model:
                model.encoder()
        except ProbingError as error:
            refusals.append(str(error))
    assert (loads, len(refusals)) == (["a/0", "a/1"], 44)
    assert "no room for 2 while others are using 0, 1" in refusals[0]
    monkeypatch.setattr(pool, "_IN_USE_SECONDS", -1)
    assert held.start(card("a/2")).encoder()


def test_a_visitor_alone_may_switch_but_not_push_out_what_the_host_keeps(loads, visitor):
    held = Models(room=SMALL)
    kept = held.keep(card("a/kept"))
    visitor("alone")
    for name in ("a/1", "a/kept", "a/2"):
        held.start(card(name)).encoder()
    assert (loads, kept.encoder().card) == (["a/kept", "a/1", "a/2"], card("a/kept"))


def test_on_a_dashboard_a_download_needs_both_the_right_and_consent(loads, visitor, monkeypatch):
    monkeypatch.setattr(downloads, "needs_download", lambda *model: True)
    held = Models()
    visitor("student")
    with pytest.raises(ProbingError, match="--allow downloads"):
        held.start(card("a/1"), agreed=True)
    visitor("student", "downloads")
    with pytest.raises(ProbingError, match="has to be downloaded first"), held.using(card("a/1")):
        pass
    assert loads == []
    held.start(card("a/1"), agreed=True).encoder()
    visitor("nobody")
    held.keep(card("a/2"))
    assert loads == ["a/1", "a/2"]


def test_another_model_leaves_the_default_in_place(loads, monkeypatch):
    monkeypatch.setattr(pool.Loading, "_load", lambda self, warm_up: None)
    held = Models(room=1)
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


def test_the_warm_up_comes_before_each_load(loads):
    held = Models(warm_up=lambda card: loads.append(f"before {card.name}"))
    for _ in range(2):
        held.start(card("a/1")).encoder()
    assert loads == ["before a/1", "a/1"]


def test_another_revision_is_refused(loads):
    with pytest.raises(ProbingError, match="revision 11111111, and this machine has revision 0000"):
        Models().start(replace(card("a/model"), revision="1" * 40)).encoder()
