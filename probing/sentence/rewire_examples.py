"""The Rewire page's examples, and their results at every layer: the page opens with no model.

The sentences and trees are model-labelled. They were chosen by running them, to show each outcome.
"""

from dataclasses import astuple
from typing import NamedTuple

from probing.sentence.blanks import Edit
from probing.sentence.example_store import FOLDER, ExampleStore, StoredExample, example_key
from probing.sentence.probes import ProbeSet
from probing.sentence.rewired import Rewired

REWIRINGS = ExampleStore(FOLDER / "rewirings.safetensors", version=1)
_CHANCES = ("before", "after", "controls", "top_before", "top_after")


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
    found = REWIRINGS.find(_key(edit, probes))
    if not found:
        return None
    chances = {name: found.fields[name] for name in _CHANCES}
    edges = [(left, right) for left, right in found.fields["probe_edges"]]
    return Rewired(edit, probe_edges=edges, **chances)


def rewiring_to_store(result: Rewired, probes: ProbeSet) -> StoredExample:
    fields = {name: getattr(result, name) for name in (*_CHANCES, "probe_edges")}
    return StoredExample(_key(result.edit, probes), fields)


def _key(edit: Edit, probes: ProbeSet) -> str:
    return example_key(probes.key, astuple(edit))
