"""One sentence word by word, with its words down the page, for a narrow screen or a long sentence.

The first sentence of a pair has its tree at the left and the second at the right, so that the two
stand side by side with their words in the middle.
"""

from collections.abc import Sequence
from functools import cache

from probing.figures.arcs import STYLE, Tree
from probing.figures.down_side import DownSide, labels_width
from probing.figures.palette import ORANGE
from probing.figures.step_marks import Box, StepMark
from probing.figures.svg import Markup, element, in_pieces, root_attributes
from probing.figures.word_marks import word_width
from probing.sentence.word_by_word import WordByWord

_WIDTH, _MARGIN, _PADDING, _ROW = 172, 2, 4, 38  # Two of this width fit a phone.
_LONGEST_BAR, _BAR_HEIGHT, _BITS_SIZE, _BITS_WIDTH = 36, 8, 12, 28


class SteppedDown:
    """`trees` has a tree for each step, or none. `sign` is -1 to put them at the left.

    `slots` says in which of the `rows` each word stands, and `columns` what a click on each step
    leads to. The longest bar stands for `most_bits`.
    """

    def __init__(
        self,
        result: WordByWord,
        trees: Sequence[Tree],
        sign: int,
        *,
        slots: Sequence[int],
        rows: int,
        columns: Sequence[int],
        most_bits: float,
    ) -> None:
        self._result, self._columns, self._most_bits = result, columns, most_bits
        widest = max(_LONGEST_BAR + _BITS_WIDTH, *map(word_width, result.words))
        self._box_width = widest + 2 * _PADDING
        labels = max(map(labels_width, trees), default=0)
        most = _WIDTH - self._box_width - 2 * _MARGIN
        self._sides = [DownSide(tree, sign, labels, most, is_second=False) for tree in trees]
        tree_width = max((side.height for side in self._sides), default=0)
        self._width = tree_width + self._box_width + 2 * _MARGIN
        self._height = rows * _ROW + 2 * _MARGIN
        self._left = _MARGIN + (tree_width if sign < 0 else 0)
        self._edge = self._left + (0 if sign < 0 else self._box_width)
        self._ys = [_MARGIN + _ROW * (slot + 0.5) for slot in slots]
        self._word_once = cache(self._word)

    def pieces(self, step: int, current: int | None, description: str) -> list[Markup]:
        """Draw the sentence as read up to `step`, which is -1 before its first word."""
        pieces = [STYLE]
        if self._sides and step >= 0:
            heights = [_ROW] * len(self._ys)
            pieces += self._sides[step].pieces(self._result.words, self._ys, heights, self._edge)
        places = range(len(self._result.steps))
        pieces += [self._word_once(place, place <= step, place == current) for place in places]
        attributes = root_attributes(self._width, self._height, description)
        return in_pieces("svg", pieces, **attributes, class_="arcs down")

    def _word(self, place: int, is_read: bool, is_current: bool) -> Markup:
        """Draw one word of the surprisal: its words in the tree, and one bar under the last."""
        mark = StepMark(self._result, place, is_read, is_current)
        step, bits = self._result.steps[place], self._result.surprisal.bits[place]
        ys = self._ys[step.start : step.stop]
        box = Box(self._left, ys[0] - _ROW / 2, self._box_width, ys[-1] - ys[0] + _ROW)
        middles = [(box.x + box.width / 2, y - 7) for y in ys]
        x, y = box.x + _PADDING, box.y + box.height - 8
        length = max(_LONGEST_BAR * bits / self._most_bits, 1)
        bar = [
            element("rect", x=x, y=y - 4, width=length, height=_BAR_HEIGHT, rx=2, fill=ORANGE),
            mark.bits_text(x + length + 4, y, _BITS_SIZE, "start"),
        ]
        return mark.drawn(box, middles, bar, self._columns[place])
