"""One sentence under single attention heads: each head's score, and where one of them looks.

A head is scored as in a study, in the direction that the study chose for it on dev. Nothing is
chosen on the sentence itself.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from probing.bounded_cache import BoundedCache
from probing.corpus.graph import Edge, Graph
from probing.encoders.attention import ATTENTION, share_to_special_tokens
from probing.findings.heads import RelationHeads, head_findings
from probing.findings.wording import counted
from probing.sentence.result import Analysis
from probing.structural.heads import (
    ALL,
    DIRECTIONS,
    Direction,
    Head,
    arcs_found,
    guesses,
    scored_arcs,
)
from probing.structural.readers import READERS
from probing.study.store import RESULTS, Study

LEAST_SHOWN = 0.15  # Of a word's attention, a smaller share is drawn only if it is the largest.

_studied: BoundedCache[dict[str, RelationHeads]] = BoundedCache(room=16)


class Look(NamedTuple):
    """The share of one word's attention that goes to another word."""

    source: int
    target: int
    share: float
    verdict: Literal["right", "wrong", "unscored"]  # Only a word's strongest look is scored.


@dataclass(frozen=True, eq=False)
class HeadView:
    """One head of a model on one sentence, judged on one relation or on all."""

    words: tuple[str, ...]
    attention: np.ndarray  # (layer, head, word, word)
    reference: Graph | None
    studied: RelationHeads  # what the study found for the relation
    head: Head
    unverified_reference: str | None = None  # what to call the reference, if it is not gold

    @cached_property
    def arcs(self) -> list[Edge]:
        """The reference's arcs that are scored under this relation."""
        arcs = scored_arcs(self.reference) if self.reference else []
        return [arc for arc in arcs if self.studied.relation in (ALL, arc.label)]

    @cached_property
    def found(self) -> np.ndarray:
        """How many of the arcs each head finds, as (layer, head)."""
        by_direction = arcs_found(self.attention, self.arcs).sum(axis=0)
        found = np.zeros(self.attention.shape[:2], dtype=int)
        for direction, counts in zip(DIRECTIONS, by_direction, strict=True):
            is_chosen = self.studied.directions == direction
            found[is_chosen] = counts[is_chosen]
        return found

    @property
    def direction(self) -> Direction:
        return self.studied.directions[self.head.layer - 1, self.head.number - 1]

    @property
    def to_special_tokens(self) -> np.ndarray:
        """For each word, the share of its attention that reaches no word."""
        return share_to_special_tokens(self.head.of(self.attention))

    @property
    def to_itself(self) -> np.ndarray:
        """For each word, the share of its attention that it keeps."""
        return self.head.of(self.attention).diagonal()

    @property
    def looks_only_back(self) -> bool:
        """Whether no head lets a word attend to a later one, as in a decoder."""
        return len(self.words) > 1 and not np.triu(self.attention.max(axis=(0, 1)), 1).any()

    @cached_property
    def looks(self) -> list[Look]:
        """Each word's strongest look at another word, and its other looks that are large."""
        shares = self.head.of(self.attention)
        wanted: dict[int, set[int]] = {}
        for head, dependent, _ in self.arcs:
            if self.direction is Direction.TO_HEAD:
                wanted.setdefault(dependent, set()).add(head)
            else:
                wanted.setdefault(head, set()).add(dependent)
        looks = []
        for source, guess in enumerate(guesses(shares).tolist()):
            for target, share in enumerate(shares[source].tolist()):
                if target == guess and source in wanted:
                    is_right = target in wanted[source]
                    looks.append(Look(source, target, share, "right" if is_right else "wrong"))
                elif target == guess or (target != source and share >= LEAST_SHOWN):
                    looks.append(Look(source, target, share, "unscored"))
        return looks

    @property
    def outcome(self) -> str:
        """Say in plain text how the head does on this sentence."""
        if not self.reference:
            return f"There is no reference, so attention head {self.head} has no score here."
        if not self.arcs:
            return f"This sentence has no {self._unit} to score attention head {self.head} on."
        tally = f"{self.head.of(self.found)} of {counted(len(self.arcs), self._unit)}"
        if self.unverified_reference:
            return f"Attention head {self.head} agrees with {self.unverified_reference} on {tally}."
        return f"Attention head {self.head} finds {tally}."

    @property
    def record(self) -> str:
        """Say in plain text how the head does over many sentences, beside the fixed offset."""
        studied = self.studied
        return (
            f"On the study's test sentences it finds {self.head.of(studied.grid):.0%} of the "
            f"{self._unit}s, and guessing the word at a fixed distance finds "
            f"{studied.offset_accuracy:.0%}."
        )

    @property
    def _unit(self) -> str:
        return "edge" if self.studied.relation == ALL else f"{self.studied.relation} edge"


def studied_heads(study: Study, variant: str) -> Mapping[str, RelationHeads]:
    """Return the study's heads by relation. It is empty unless this variant reads attention."""
    if READERS[variant].needs is not ATTENTION:
        return {}
    written = (study.folder / RESULTS).stat().st_mtime_ns
    return _studied.get((study.folder, written), lambda: head_findings(study.results))


def heads_of(studied: RelationHeads) -> list[Head]:
    """Return every head of the model, layer by layer."""
    return [Head(layer + 1, number + 1) for layer, number in np.ndindex(studied.grid.shape)]


def head_view(analysis: Analysis, studied: RelationHeads, head: Head | None = None) -> HeadView:
    """Return a head's view, by default that of the relation's best. The model may have to run."""
    return HeadView(
        analysis.words,
        analysis.input(ATTENTION),
        analysis.reference,
        studied,
        head or studied.best,
        analysis.unverified_reference,
    )
