"""A sentence's picture with the words down the page: one tree at their left, one at their right.

This is for a narrow screen or a long sentence. As in `across.py`, all layers share one layout.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from probing.figures.arcs import STYLE, Tree
from probing.figures.depth_plot import DepthPlot
from probing.figures.down_side import LABEL_LINE, DownSide, labels_width
from probing.figures.keys import KEY_LINE, Key, keys_of
from probing.figures.phrase_side import PhraseSide
from probing.figures.plate import AnyTree, Plate
from probing.figures.plate_told import contraction_told, plate_told
from probing.figures.svg import (
    Markup,
    centred_text,
    element,
    in_pieces,
    joined,
    root_attributes,
    text_width,
)
from probing.figures.word_marks import TYPED_SIZE, WordPlace, Words, word_widths

_MARGIN, _WORD_PADDING = 4, 6
_WORD_LINE, _TAG_LINE, _TYPED_LINE, _SCALE_LINE = 26, 12, 16, 16
_PLOT_GAP, _PLOT_SHARE, _WIDEST_PLOT, _NARROWEST_PLOT = 12, 0.17, 200, 50
_WHERE = {"first": "left", "second": "right"}


class Down:
    """The layout of `plates`, which show one sentence at several layers.

    It keeps within the width `room`, unless even the closest arcs need more.
    """

    def __init__(self, plates: Sequence[Plate], room: float) -> None:
        self._plates = plates
        self._diagram = diagram = plates[0].diagram
        self._has_plot = any(plate.depths for plate in plates)
        typed = [text_width(f"({each.typed})", TYPED_SIZE) for each in diagram.shown_contractions]
        self._word_width = max([*word_widths(diagram), *typed])
        self._keys = [self._keys_of(plate) for plate in plates]
        self._share_width(room)
        self._stack_rows()

    def pieces(self, index: int) -> list[Markup]:
        """Draw the plate with this index."""
        plate = self._plates[index]
        pieces = [STYLE, self._stripes]
        for name, key in self._keys[index].items():
            pieces.append(key.drawn(_MARGIN, self._key_ys[name], self.width - 2 * _MARGIN))
        reach = self._word_width / 2 + _WORD_PADDING
        pieces += self._tree(self._lefts[index], self._middle - reach)
        pieces += self._tree(self._rights[index], self._middle + reach)
        pieces += [*self._words.pieces(plate.diagram), self._typed]
        if plate.depths:
            pieces += self._plot.pieces(plate.depths)
        attributes = root_attributes(self.width, self.height, plate_told(plate))
        return in_pieces("svg", pieces, **attributes, class_=f"{plate.classes} down")

    @staticmethod
    def _keys_of(plate: Plate) -> dict[str, Key]:
        keys = keys_of(plate)
        if plate.first and plate.second:
            for name, where in _WHERE.items():
                keys[name] = keys[name]._replace(title=f"{keys[name].title} ({where})")
        return keys

    def _share_width(self, room: float) -> None:
        """Give the words and the plot their widths, and the two trees the rest."""
        plot = min(max(room * _PLOT_SHARE, _NARROWEST_PLOT), _WIDEST_PLOT)
        beside_plot = plot + _PLOT_GAP + 2 * _MARGIN if self._has_plot else 0
        words = self._word_width + 2 * _WORD_PADDING
        free = room - words - beside_plot - 2 * _MARGIN
        firsts = [plate.first for plate in self._plates]
        seconds = [plate.second for plate in self._plates]
        # Each tree gets the least that it needs, and half of what is then left.
        least_left = _widest(self._sides(firsts[:1], -1, 0))
        least_right = _widest(self._sides(seconds, 1, 0))
        spare = max(free - least_left - least_right, 0)
        self._lefts = self._sides(firsts, -1, least_left + (spare / 2 if seconds[0] else spare))
        left = _widest(self._lefts)
        self._rights = self._sides(seconds, 1, max(free - left, least_right))
        drawn = left + words + _widest(self._rights) + beside_plot
        keys = [key for of_plate in self._keys for key in of_plate.values()]
        on_one_line = min(max([0, *(key.row_width for key in keys)]), room - 2 * _MARGIN)
        self.width = max([drawn, on_one_line, *(key.column_width for key in keys)]) + 2 * _MARGIN
        start = (self.width - drawn) / 2
        self._middle = start + left + words / 2
        self._plot_right = start + drawn - 2 * _MARGIN
        self._plot_left = self._plot_right - plot

    def _sides(
        self, trees: Sequence[AnyTree | None], sign: int, most: float
    ) -> list[DownSide | PhraseSide | None]:
        labels = max([0, *(labels_width(tree) for tree in trees if isinstance(tree, Tree))])
        sides: list[DownSide | PhraseSide | None] = []
        for tree in trees:
            if isinstance(tree, Tree):
                sides.append(DownSide(tree, sign, labels, most, is_second=sign > 0))
            else:
                sides.append(PhraseSide(tree, self._diagram.idle, sign, most) if tree else None)
        return sides

    def _stack_rows(self) -> None:
        """Find where the keys and the words' rows stand, and the height."""
        y = 2.0
        self._key_ys = {}
        for name in dict.fromkeys(name for keys in self._keys for name in keys):
            self._key_ys[name] = y + KEY_LINE / 2
            width = self.width - 2 * _MARGIN
            y += max(keys[name].height(width) for keys in self._keys if name in keys)
        y += _SCALE_LINE if self._has_plot else 8
        diagram = self._diagram
        self._tag_line = _TAG_LINE if any(diagram.tags) else 0
        self._text_height = _WORD_LINE + self._tag_line + (_TAG_LINE if diagram.guesses else 0)
        last_parts = {max(each.places) for each in diagram.shown_contractions}
        self._ys, self._heights = [], []
        for word, lines in enumerate(self._label_lines()):
            height = max(self._text_height, lines * LABEL_LINE + 4)
            self._ys.append(y + height / 2)
            self._heights.append(height)
            y += height + (_TYPED_LINE if word in last_parts else 0)
        self.height = y + 8

    def _label_lines(self) -> list[int]:
        """Return how many lines of labels each word's row must hold. In a tree, that is one."""
        tree = self._plates[0].first
        if not isinstance(tree, Tree):
            return [1] * len(self._diagram.words)
        heads = Counter(arc.dependent for arc in tree.arcs if arc.label)
        if tree.root is not None:  # Its labels stand under the word "root", which is in the middle.
            heads[tree.root] = 2 * heads[tree.root] + 1
        return [heads[word] for word in range(len(self._diagram.words))]

    def _tree(self, side: DownSide | PhraseSide | None, edge: float) -> list[Markup]:
        if isinstance(side, DownSide):
            return side.pieces(self._diagram.words, self._ys, self._heights, edge)
        return side.pieces(self._ys, edge, is_down=True) if side else []

    @cached_property
    def _words(self) -> Words:
        places = []
        for y in self._ys:
            top, bottom = y - self._text_height / 2, y + self._text_height / 2
            word_y = top + _WORD_LINE / 2 - (1 if self._tag_line else 0)
            tag_y = top + _WORD_LINE + 3
            guess_y = tag_y + self._tag_line
            width = self._word_width - 4
            places.append(WordPlace(self._middle, width, top, bottom, word_y, tag_y, guess_y))
        return Words(self._diagram, places)

    @cached_property
    def _stripes(self) -> Markup:
        """Shade every other row, which leads the eye from a word to its labels and its depth."""
        stripes = [
            element("rect", y=y - height / 2, width=self.width, height=height, rx=4)
            for y, height in zip(self._ys[::2], self._heights[::2], strict=True)
        ]
        return element("g", *stripes, fill="currentColor", opacity=0.05, pointer_events="none")

    @cached_property
    def _typed(self) -> Markup:
        """Draw each contraction as it was typed, under the last of the words that it became."""
        parts = []
        for each in self._diagram.shown_contractions:
            last = max(each.places)
            y = self._ys[last] + (self._heights[last] + _TYPED_LINE) / 2
            title = element("title", contraction_told(each, self._diagram.words))
            text = centred_text(f"({each.typed})", self._middle, y, font_size=TYPED_SIZE)
            parts.append(element("g", title, text, class_="typed"))
        return joined(parts)

    @cached_property
    def _plot(self) -> DepthPlot:
        layers = [plate.depths for plate in self._plates if plate.depths]
        return DepthPlot(layers, self._ys, self._plot_left, self._plot_right, is_down=True)


def _widest(sides: Sequence[DownSide | PhraseSide | None]) -> float:
    return max((side.height for side in sides if side), default=0)
