"""One step of a sentence that is read word by word, whether its words run across or down."""

from collections.abc import Sequence
from typing import NamedTuple

from probing.corpus.language import runs_right_to_left
from probing.figures.palette import SKY
from probing.figures.svg import Markup, centred_text, element
from probing.figures.word_marks import WORD_SIZE, word_direction
from probing.sentence.word_by_word import WordByWord

_UNREAD = 0.45  # the opacity of the words that are still to come


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class StepMark(NamedTuple):
    """One word of the surprisal, which may be several words of the tree."""

    result: WordByWord
    place: int  # among the result's steps
    is_read: bool
    is_current: bool

    def bits_text(self, x: float, y: float, size: float, anchor: str = "middle") -> Markup:
        bits = f"{self.result.surprisal.bits[self.place]:.1f}"
        return centred_text(
            bits, x, y, text_anchor=anchor, font_size=size, font_weight=self._weight, class_="bits"
        )

    def drawn(
        self, box: Box, middles: Sequence[tuple[float, float]], bar: Sequence[Markup], column: int
    ) -> Markup:
        """Draw the step's words at their `middles`, with its `bar`. A click leads to `column`."""
        surprisal, words = self.result.surprisal, self.result.words
        direction = "rtl" if runs_right_to_left(words) else None
        shade = 0.22 if self.is_current else 0
        told = f"{surprisal.words[self.place]}: {surprisal.bits[self.place]:.2f} bits"
        parts = [
            element("title", told),
            element("rect", **box._asdict(), rx=6, fill=SKY, fill_opacity=shade),
        ]
        for word, (x, y) in enumerate(middles, self.result.steps[self.place].start):
            text = centred_text(
                words[word],
                x,
                y,
                font_size=WORD_SIZE,
                font_weight=self._weight,
                direction=word_direction(words[word], direction),
                class_="form",
            )
            parts.append(element("g", text, class_="word", data_words=word))
        return element(
            "g",
            *parts,
            *bar,
            class_="step current" if self.is_current else "step",
            data_column=column,
            opacity=None if self.is_read else _UNREAD,
        )

    @property
    def _weight(self) -> int | None:
        return 600 if self.is_current else None
