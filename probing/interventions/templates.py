"""Sentences whose verb is singular under one tree and plural under another.

The frames, words and trees are model-labelled, and were fixed before the shipped run.
"""

import random
from typing import NamedTuple

from probing.corpus.graph import Graph

BLANK = "___"
SINGULAR, PLURAL = "was", "were"
SENTENCES = 50  # of each construction


class Construction(NamedTuple):
    name: str
    title: str
    frames: tuple[str, ...]  # taken in turn, so that each number comes first equally often
    singular: tuple[int, ...]  # heads under the first frame, as in CoNLL-U
    plural: tuple[int, ...]


class Item(NamedTuple):
    singular: Graph
    plural: Graph


CONSTRUCTIONS = (
    Construction(
        "coordination",
        "Two clauses, or two subjects",
        ("The {a} {saw} the {b} and the {c} ___ {tall} .",),
        (2, 3, 0, 5, 3, 10, 8, 10, 10, 3, 3),
        (2, 3, 0, 5, 10, 8, 8, 5, 10, 3, 3),
    ),
    Construction(
        "relative-clause",
        "Whom “who” means",
        (
            "We {saw} the {a} of the {b}s who ___ {tall} .",
            "We {saw} the {a}s of the {b} who ___ {tall} .",
        ),
        (2, 0, 4, 2, 7, 7, 4, 10, 10, 4, 2),
        (2, 0, 4, 2, 7, 7, 4, 10, 10, 7, 2),
    ),
    Construction(
        "participle",
        "An action, or those who act",
        ("{Visiting} {a}s ___ {boring} .",),
        (4, 1, 4, 0, 4),
        (2, 4, 4, 0, 4),
    ),
    # No speaker has the second reading: it asks whether an edit can overrule the words' order.
    Construction(
        "swapped-subject",
        "The wrong noun as subject",
        ("The {a} {near} the {b}s ___ {tall} .", "The {a}s {near} the {b} ___ {tall} ."),
        (2, 7, 5, 5, 2, 7, 0, 7),
        (2, 5, 5, 5, 7, 7, 0, 7),
    ),
)

_NOUNS = """boy girl doctor teacher farmer driver lawyer singer student soldier writer pilot nurse
    painter friend neighbor officer player worker dancer"""
_FILLERS = {
    "saw": "saw heard knew noticed remembered believed found forgot",
    "tall": "tall happy tired angry young hungry busy late sick rich",
    "near": "near behind beside with",
    "Visiting": "Visiting Fighting Calling Helping Teaching Watching Training Cheating",
    "boring": "boring dangerous annoying common difficult important",
}


def items(construction: Construction) -> list[Item]:
    """Return `SENTENCES` different sentences with their two trees, the same ones at every call."""
    draw = random.Random(construction.name)
    found: dict[str, Item] = {}
    while len(found) < SENTENCES:
        turn = len(found) % len(construction.frames)
        fillers = {slot: draw.choice(words.split()) for slot, words in _FILLERS.items()}
        fillers |= dict(zip("abc", draw.sample(_NOUNS.split(), 3), strict=True))
        text = construction.frames[turn].format(**fillers)
        trees = [
            Graph.from_heads(text.split(), heads)
            for heads in (construction.singular, construction.plural)
        ]
        # The second frame swaps the nouns' numbers, and with them the trees' meanings.
        found[text] = Item(*(reversed(trees) if turn else trees))
    return list(found.values())
