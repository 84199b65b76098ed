"""The Rewire page's examples, and their results at every layer: the page opens with no model.

`python -m tools.examples` rebuilds assets/examples/rewired.json. A result is
stored under its edit and a digest of the probes, so a stale one is never shown.

The sentences and trees are model-labelled. They were chosen by running them, to show each outcome.
"""

import json
from dataclasses import astuple
from functools import cache
from typing import Any, NamedTuple

from probing.folders import ASSETS
from probing.formalisms import DEPENDENCY
from probing.sentence.blanks import Edit
from probing.sentence.probes import ProbeSet, choose_probes
from probing.sentence.rewired import Rewired, edited_kind, rewire
from probing.storage import digest, write_whole
from probing.validation import read_json

STORED = ASSETS / "examples" / "rewired.json"


class RewireExample(NamedTuple):
    title: str
    text: str
    readings: dict[str, tuple[int, ...]]  # the heads, by what they mean
    candidates: tuple[str, ...] = ("was", "were")

    @property
    def words(self) -> tuple[str, ...]:
        return (*self.text.removesuffix(".").split(), ".")

    def edits(self, layer: int) -> list[Edit]:
        return [Edit(self.words, heads, self.candidates, layer) for heads in self.readings.values()]


EXAMPLES = (
    RewireExample(
        "One subject, or two",
        "The man saw the boy and the dog ___ tall.",
        {
            "only the dog is tall": (2, 3, 0, 5, 3, 10, 8, 10, 10, 3, 3),
            "boy and dog are tall": (2, 3, 0, 5, 10, 8, 8, 5, 10, 3, 3),
        },
    ),
    RewireExample(
        "Who was sick?",
        "We met the friend of the students who ___ sick.",
        {
            "the friend is sick": (2, 0, 4, 2, 7, 7, 4, 10, 10, 4, 2),
            "the students are sick": (2, 0, 4, 2, 7, 7, 4, 10, 10, 7, 2),
        },
    ),
    RewireExample(
        "No more than chance",
        "We met the son of the actress who hurt ___.",
        {
            "the son is hurt": (2, 0, 4, 2, 7, 7, 4, 9, 4, 9, 2),
            "the actress is hurt": (2, 0, 4, 2, 7, 7, 4, 9, 7, 9, 2),
        },
        ("himself", "herself"),
    ),
    RewireExample(
        "Nothing happens",
        "Visiting relatives ___ boring.",
        {"the visit is boring": (4, 1, 4, 0, 4), "the relatives are boring": (2, 4, 4, 0, 4)},
        ("is", "are"),
    ),
    RewireExample(
        "A tree that nobody means",
        "The key to the cabinets ___ missing.",
        {
            "the key is the subject": (2, 7, 5, 5, 2, 7, 0, 7),
            "the cabinets are the subject": (2, 5, 5, 5, 7, 7, 0, 7),
        },
    ),
)


def meaning_of(edit: Edit) -> str:
    """Return what the edit's tree means if it is a reading of an example, and else ""."""
    for example in EXAMPLES:
        if example.words == edit.words:
            for meaning, heads in example.readings.items():
                if heads == edit.heads:
                    return meaning
    return ""


def stored_rewiring(edit: Edit, probes: ProbeSet) -> Rewired | None:
    found = _store().get(_key(edit, probes))
    if not found:
        return None
    before, after, *controls = (dict(zip(edit.candidates, row, strict=True)) for row in found[0])
    edges = [(left, right) for left, right in found[3]]
    return Rewired(edit, before, after, controls, found[1], found[2], edges)


def write_store() -> None:
    probes = choose_probes(DEPENDENCY.name, None, None)
    store = {}
    for layer in probes.stacks[edited_kind(probes)].layers:
        for edit in (edit for example in EXAMPLES for edit in example.edits(layer)):
            result = rewire(edit, probes)
            chances = [list(c.values()) for c in (result.before, result.after, *result.controls)]
            found = chances, result.top_before, result.top_after, result.probe_edges
            store[_key(edit, probes)] = found
    write_whole(STORED, json.dumps(store, separators=(",", ":")) + "\n")
    _store.cache_clear()


@cache
def _store() -> dict[str, Any]:
    """Read the store. A missing or damaged file gives an empty one, and the examples run live."""
    return read_json(STORED, dict) or {}


def _key(edit: Edit, probes: ProbeSet) -> str:
    return digest([probes.key, astuple(edit)])
