"""Finding a bank's sentences, and putting them in order."""

import re
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Literal

import numpy as np

from probing.corpus.amr.sentence import split_words
from probing.corpus.copies import fold
from probing.corpus.graph import Graph
from probing.study.trained_on import Part
from probing.treebank.bank import Bank, labelled_words
from probing.treebank.scores import Scores
from probing.treebank.usage import Usage

Order = Literal["highest", "lowest", "corpus", "shortest", "longest"]

# With fewer edges, 0% and 100% are common by chance, and would fill both ends of a ranking.
FEWEST_RANKED_EDGES = 5
_TERM = re.compile(r'"([^"\s][^"]*)"|(\S+)')


@dataclass(frozen=True)
class Query:
    """A sentence must match every field that is given."""

    words: str = ""  # whole words in any case; "a phrase"; begin* and *end
    labels: tuple[str, ...] = ()  # relations, tags and concepts
    id: str = ""  # a part of it
    shortest: int | None = None
    longest: int | None = None
    part: Part | None = None

    def as_spelt_in(self, bank: Bank) -> "Query":
        return replace(self, labels=tuple(map(bank.spelling_of, self.labels)))


def find(bank: Bank, query: Query, usage: Usage) -> np.ndarray:
    """Return the places of the sentences that match, in corpus order."""
    kept = bank.lengths >= (query.shortest or 0)
    if query.longest is not None:
        kept &= bank.lengths <= query.longest
    if query.part is not None:
        kept &= usage.parts == query.part
    places = np.flatnonzero(kept).tolist()
    for one, other in _needles(query.words):
        places = [
            place for place in places if one in bank.texts[place] or other in bank.texts[place]
        ]
    for label in query.as_spelt_in(bank).labels:
        places = [place for place in places if f" {label} " in bank.labels[place]]
    wanted = query.id.strip().casefold()
    if wanted:
        places = [place for place in places if wanted in bank.ids[place].casefold()]
    return np.array(places, dtype=int)


def in_order(bank: Bank, places: np.ndarray, order: Order, scores: Scores) -> np.ndarray:
    """By score, the sentences with few edges follow the others, and those with no score come last.

    Of equal scores, the one over more edges goes first.
    """
    if order == "corpus":
        return places
    if order in ("shortest", "longest"):
        lengths = bank.lengths[places]
        return places[np.argsort(lengths if order == "shortest" else -lengths, kind="stable")]
    uuas, edges = scores.shares()[places], scores.edges[places]
    by_score = np.nan_to_num(uuas if order == "lowest" else -uuas)
    return places[np.lexsort((-edges, by_score, edges < FEWEST_RANKED_EDGES, np.isnan(uuas)))]


def matched_words(graph: Graph, query: Query) -> set[int]:
    """Return the places of the words that the query's words and labels fall on."""
    matched: set[int] = set()
    for label, words in labelled_words(graph):
        if label in query.labels:
            matched.update(words)
    folded = [fold(word) for word in graph.words]
    text = f" {' '.join(folded)} "
    starts = list(accumulate((len(word) + 1 for word in folded), initial=1))
    for needle in {needle for pair in _needles(query.words) for needle in pair}:
        for hit in re.finditer(f"(?={re.escape(needle)})", text):
            first = hit.start() + 1 if needle.startswith(" ") else hit.start()
            end = first + len(needle.strip())
            matched |= {w for w in range(len(folded)) if starts[w] < end and first < starts[w + 1]}
    return matched


def _needles(words: str) -> list[tuple[str, str]]:
    """Return each term as typed, and as a treebank would split it: `don't` is also `do n't`."""
    needles = []
    for phrase, word in _TERM.findall(fold(words)):
        term = " ".join((phrase or word).split())
        core = term.strip("*").strip() or term
        has_wildcard = core != term
        before = "" if has_wildcard and term.startswith("*") else " "
        after = "" if has_wildcard and term.endswith("*") else " "
        needles.append((before + core + after, before + " ".join(split_words(core)) + after))
    return needles
