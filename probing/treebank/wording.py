"""A search's result in words: its rows, its scores, and what to know before trusting them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from probing.corpus.language import Language
from probing.corpus.scheme import scheme_title
from probing.encoders.names import describe
from probing.errors import shorten
from probing.findings.exhibit import Answer, Finding
from probing.findings.wording import counted
from probing.structural.readers import baselines_of, tree_measure
from probing.study.store import CorpusCard
from probing.study.trained_on import Part
from probing.treebank.bank import Bank
from probing.treebank.scores import UNSCORED, Scorebook, Scores
from probing.treebank.search import Query, matched_words
from probing.treebank.usage import PART_NAMES, Usage

_MOST_LISTED_WORDS = 200
_LONGEST_LISTED_WORD = 80
_FAIREST_FIRST = Part.TEST, Part.DEV, Part.UNUSED, Part.OUTSIDE, Part.UNKNOWN, Part.TRAINING
_LEAST_IN_A_HALF = 10
_MEANINGS = {
    Part.TRAINING: "The probe was fitted on this sentence, so its score is flattering.",
    Part.DEV: "The probe was not fitted on this sentence, though dev chose the best layer.",
    Part.TEST: "The probe was not fitted on this sentence.",
    Part.UNUSED: "It is in the train split, but not in the sample that the probe was fitted on.",
    Part.OUTSIDE: "It is not among the sentences that the probe was fitted on.",
    Part.UNKNOWN: "Whether the probe was fitted on this sentence is not known.",
}


class ListedSentence(NamedTuple):
    number: int  # its place in the bank, from 1
    words: list[str]
    matched: list[int]
    length: int
    split: str
    seen: bool
    uuas: float | None
    detail: str  # the score as a count, or why there is none


def rows_of(
    bank: Bank, places: np.ndarray, query: Query, book: Scorebook, usage: Usage, scores: Scores
) -> list[ListedSentence]:
    query = query.as_spelt_in(bank)
    rows = []
    for place in places.tolist():
        graph = bank.graph(place)
        found, edges = int(scores.found[place]), int(scores.edges[place])
        words = [_cut(word) for word in graph.words[:_MOST_LISTED_WORDS]]
        if len(graph.words) > _MOST_LISTED_WORDS:
            words.append("…")
        if edges != UNSCORED:
            detail = f"{found} of {edges}" if edges else "no edge"
            detail = f"{found // 2} shared" if bank.formalism.has_phrases else detail
        else:
            detail = "cannot be scored" if place in book.refused else "not scored"
        rows.append(
            ListedSentence(
                place + 1,
                words or ["(a graph with no sentence)"],
                sorted(matched_words(graph, query)),
                len(graph.words),
                split_name(usage, place),
                bool(usage.seen[place]),
                found / edges if edges > 0 else None,
                detail,
            )
        )
    return rows


def why_no_match(bank: Bank, query: Query) -> str:
    for label in query.as_spelt_in(bank).labels:
        if label not in bank.label_counts:
            return (
                f"No sentence matches, since none has the label {shorten(label)}. Choose one "
                "from the list under Filters."
            )
    return "No sentence matches. Try fewer words or filters."


def split_name(usage: Usage, place: int) -> str:
    name = PART_NAMES[Part(usage.parts[place])]
    return f"{name}, seen" if _is_copy(usage, place) else name


def split_meaning(usage: Usage, place: int) -> str:
    if _is_copy(usage, place):
        return "A training sentence has the same words, so its score is flattering."
    return _MEANINGS[Part(usage.parts[place])]


def bank_answer(bank: Bank, places: np.ndarray, usage: Usage, scores: Scores) -> Answer:
    """Compare the shorter half of the matches with the longer, in the fairest scored split."""
    scored = places[scores.edges[places] > 0]
    parts = usage.parts_for_scores()
    of_parts = (scored[parts[scored] == part] for part in _FAIREST_FIRST)
    fair = next((each for each in of_parts if len(each)), scored)
    lengths = bank.lengths[fair]
    middle = int(np.median(lengths)) if len(fair) else 0
    halves = fair[lengths <= middle], fair[lengths > middle]
    if min(map(len, halves)) < _LEAST_IN_A_HALF:
        return Answer(_tally(bank, places, usage, scores), Finding(""))
    short, long = (scores.found[half].sum() / scores.edges[half].sum() for half in halves)
    subject = "Agreement with the parser is" if _is_parsed(bank, fair) else "The probe scores"
    return Answer(
        f"{subject} {short:.0%} on sentences of up to {middle} words, and "
        f"{long:.0%} on longer ones.",
        Finding(_tally(bank, places, usage, scores)),
    )


def _tally(bank: Bank, places: np.ndarray, usage: Usage, scores: Scores) -> str:
    """Say how many sentences match, and how they score.

    Each split has its own score, so that the training sentences flatter no other.
    """
    measure = tree_measure(bank.formalism)
    baseline = describe(baselines_of(measure.name)[0])
    total = counted(len(bank), "sentence")
    said = [f"{total}." if len(places) == len(bank) else f"{len(places):,} of {total} match."]
    parts = usage.parts_for_scores()
    for part in _FAIREST_FIRST:
        scored = places[(parts[places] == part) & (scores.edges[places] != UNSCORED)]
        edges = int(scores.edges[scored].sum())
        if edges:
            found = scores.found[scored].sum() / edges
            linear = scores.linear[scored].sum() / max(scores.linear_edges[scored].sum(), 1)
            name = "" if part == Part.UNKNOWN else f"{PART_NAMES[part].lower()} "
            size = counted(len(scored), f"{name}sentence")
            said.append(f"{measure.title} {found:.1%} on {size} ({baseline} {linear:.1%}).")
    if _is_parsed(bank, places):
        said.append("A parser drew these trees, so a score shows only that the two agree.")
    return " ".join(said)


def _is_parsed(bank: Bank, places: np.ndarray) -> bool:
    return not bank.predicted.isdisjoint(places.tolist())


def cautions(bank: Bank, corpus: CorpusCard, usage: Usage) -> Iterator[str]:
    """Yield what to know before trusting the scores. The probes learned `corpus`."""
    if (usage.parts == Part.UNKNOWN).any():
        yield (
            f"Training sentences cannot be marked here: a study keeps no text, and {bank.name} is "
            f"not one of the files of {corpus.name} as the study read them."
        )
    found, learned = Language.of(bank.language), Language.of(corpus.language)
    if found.differs_from(learned):
        yield (
            f"{bank.name} seems to be in {found.name}, and these probes are for {learned.name}, so "
            "their scores mean little. Run a study of this bank to have probes for it."
        )
    if bank.scheme != corpus.scheme and "other" not in (bank.scheme, corpus.scheme):
        yield (
            f"The relations of {bank.name} are those of {scheme_title(bank.scheme)}, and the "
            f"probes learned {scheme_title(corpus.scheme)}. Schemes choose different heads, so "
            "some misses are not the model's fault."
        )


def _is_copy(usage: Usage, place: int) -> bool:
    return bool(usage.seen[place] and usage.parts[place] != Part.TRAINING)


def _cut(word: str) -> str:
    return word if len(word) <= _LONGEST_LISTED_WORD else word[: _LONGEST_LISTED_WORD - 1] + "…"
