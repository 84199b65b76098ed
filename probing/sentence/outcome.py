"""What the Sentence page asks for, and what it gets: a view, with a baseline or a second view."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from probing.command_hints import without_hints
from probing.findings.exhibit import Answer
from probing.sentence.answer import comparison_answer, sentence_answer
from probing.sentence.baselines import BaselineTree
from probing.sentence.contrast import Side, sides
from probing.sentence.heads import HeadView
from probing.sentence.probes import ProbeSet
from probing.sentence.result import Analysis, LayerView
from probing.sentence.sentences import Sentence


class ViewRequest(NamedTuple):
    """A sentence, and the probe that is to read it."""

    sentence: Sentence
    probes: ProbeSet
    layer: int
    variant: str

    def labelling(self, name: str | None) -> "ViewRequest":
        """Return the request with this property's labels added, if its study can give them."""
        return self._replace(probes=self.probes.asking_if_able(name, self.layer, self.variant))

    def view_of(self, analysis: Analysis) -> LayerView:
        return analysis.view(self.layer, self.variant)


@dataclass(frozen=True)
class SentenceOutcome:
    view: LayerView
    baseline: BaselineTree | None = None  # drawn in place of the probe's tree
    second: LayerView | None = None  # drawn beside it
    head: HeadView | None = None  # one attention head, if the probe reads attention

    @property
    def answer(self) -> Answer:
        if self.compared:
            return comparison_answer(*self.compared)
        return sentence_answer(self.view, self.baseline)

    @property
    def notes(self) -> list[str]:
        """What to know before trusting either view, each note once and as a page shows it."""
        second_notes = self.second.notes if self.second else ()
        return list(dict.fromkeys(map(without_hints, self.view.notes + second_notes)))

    @property
    def drawn(self) -> list[LayerView]:
        """The views that the pictures show."""
        if self.second:
            return [self.view, self.second]
        return [self.baseline.view if self.baseline else self.view]

    @cached_property
    def compared(self) -> tuple[Side, Side] | None:
        return sides(self.view, self.second) if self.second else None
