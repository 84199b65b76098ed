"""Two views side by side: which words answer to each other, and which edges changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from probing.findings.names import model_title
from probing.findings.wording import counted
from probing.sentence.baselines import unequal_samples
from probing.sentence.result import Analysis, LayerView
from probing.structural.decode import Pair
from probing.structural.labelled import LAS
from probing.structural.readers import READERS


class NamedScore(NamedTuple):
    title: str  # of the measure
    value: float


def matched_words(first: Sequence[str], second: Sequence[str]) -> dict[int, int]:
    """Match words by least edits. A replaced word matches its replacement, and an added one none.

    >>> matched_words(["Owls", "hunt"], ["Wugs", "often", "hunt"])
    {0: 0, 1: 2}
    """
    differ = np.array([[a.casefold() != b.casefold() for b in second] for a in first], dtype=int)
    # The edits that turn first[i:] into second[j:].
    cost = np.add.outer(np.arange(len(first), -1, -1), np.arange(len(second), -1, -1))
    for i in reversed(range(len(first))):
        for j in reversed(range(len(second))):
            cost[i, j] = min(
                cost[i + 1, j + 1] + differ[i, j], cost[i + 1, j] + 1, cost[i, j + 1] + 1
            )
    matched = {}
    i = j = 0
    while i < len(first) and j < len(second):
        if cost[i, j] == cost[i + 1, j + 1] + differ[i, j]:
            matched[i] = j
            i, j = i + 1, j + 1
        elif cost[i, j] == cost[i + 1, j] + 1:
            i += 1
        else:
            j += 1
    return matched


@dataclass(frozen=True, eq=False)
class Side:
    """One view, and what the other lacks. Everything counts words, not anchors."""

    view: LayerView
    other: LayerView
    counterpart: dict[int, int]

    @cached_property
    def changed_words(self) -> frozenset[int]:
        theirs = self.other.analysis.words
        return frozenset(
            place
            for place, word in enumerate(self.view.analysis.words)
            if place not in self.counterpart
            or word.casefold() != theirs[self.counterpart[place]].casefold()
        )

    @cached_property
    def changed_edges(self) -> set[tuple[int, ...]]:
        """The probe's edges or phrases that the other view lacks, whatever their direction."""
        theirs = {frozenset(edge) for edge in _probe_edges(self.other)}
        return {
            edge
            for edge in _probe_edges(self.view)
            if frozenset(map(self.counterpart.get, edge)) not in theirs
        }

    @cached_property
    def changed_reference(self) -> set[Pair]:
        """The (head, dependent) pairs for which the other reference has another head or label."""
        theirs = _reference_arcs(self.other.analysis)
        there = self.counterpart.get
        return {
            (head, dependent)
            for head, dependent, label in _reference_arcs(self.view.analysis)
            if theirs and (there(head), there(dependent), label) not in theirs
        }

    @property
    def name(self) -> str | None:
        """What tells this side's study from the other's, or None if they are one study."""
        probes, others = self.view.analysis.probes, self.other.analysis.probes
        if probes.study == others.study:
            return None
        same_model = probes.model.name == others.model.name
        return probes.study if same_model else model_title(probes.model.name)

    @property
    def title(self) -> str:
        if not self.name:
            return self.view.title
        has_layers = self.view.analysis.probes.model.layers > 1
        return f"{self.name}, {self.view.place}" if has_layers else self.name

    @property
    def caption(self) -> str:
        """The title of the probe's tree, with the score that its colours show."""
        score = shown_score(self.view)
        return f"{self.title}: {score.title} {score.value:.0%}" if score else self.title


def shown_score(view: LayerView) -> NamedScore | None:
    """Return the score by which a view's tree is coloured, which for a parse is LAS."""
    if view.attachment:
        return NamedScore(LAS.title, view.attachment[1])
    return _unlabelled_score(view)


def shared_scores(first: LayerView, second: LayerView) -> tuple[NamedScore, NamedScore] | None:
    """Return both views' scores by one measure. Only two parses are compared by LAS."""
    score_of = shown_score if first.attachment and second.attachment else _unlabelled_score
    before, after = score_of(first), score_of(second)
    return (before, after) if before and after else None


def _unlabelled_score(view: LayerView) -> NamedScore | None:
    return None if view.score is None else NamedScore(view.analysis.measure.title, view.score)


def sides(first: LayerView, second: LayerView) -> tuple[Side, Side]:
    matched = matched_words(first.analysis.words, second.analysis.words)
    return Side(first, second, matched), Side(second, first, {j: i for i, j in matched.items()})


def describe_differences(first: Side, second: Side) -> str:
    """Say in plain text how far the two trees differ, and what makes the comparison uneven."""
    gone, new = len(first.changed_edges), len(second.changed_edges)
    unit = first.view.analysis.UNIT
    if gone or new:
        kept = len(first.view.parts) - gone
        parts = [
            f"The probe's trees share {counted(kept, unit)}: {gone} "
            f"{'is' if gone == 1 else 'are'} only in the first, and {new} only in the second."
        ]
    else:
        parts = [f"The probe's trees have the same {unit}s."]
    if first.view.parse and second.view.parse:
        parts.append("An edge is shared whatever its direction and relation.")
    scores = shared_scores(first.view, second.view)
    if scores:
        before, after = (f"{score.value:.0%}" for score in scores)
        change = f"stays at {after}" if before == after else f"goes from {before} to {after}"
        parts.append(f"{scores[0].title} {change}.")
    if first.changed_reference or second.changed_reference:
        parts.append("The references differ too.")
        if first.view.analysis.origin != second.view.analysis.origin:
            parts.append("They have different sources, so that need not be the words' doing.")
    if first.view.variant != second.view.variant:
        title = READERS[second.view.variant].title
        parts.append(f"The second study lacks the chosen probe, so “{title}” stands in.")
    views = (first.view, second.view)
    parts.append(unequal_samples([(view.analysis, view.variant) for view in views]))
    return " ".join(parts).strip()


def _probe_edges(view: LayerView) -> list[tuple[int, ...]]:
    return [tuple(view.analysis.places[anchor] for anchor in part) for part in view.parts]


def _reference_arcs(analysis: Analysis) -> set[tuple[int, int, str]]:
    edges = analysis.reference.anchor_edges() if analysis.reference else []
    return {(analysis.places[a], analysis.places[b], label) for a, b, label in edges}
