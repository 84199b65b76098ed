"""A sentence's picture with the words across the page: one tree above them, and one below.

The layout is made once for all the layers, so the words stay where they are as the layer changes,
and what the layers have in common is drawn once.
"""

from collections.abc import Sequence
from functools import cached_property

from probing.corpus.contractions import Contraction
from probing.corpus.language import runs_right_to_left
from probing.figures import arc_layout
from probing.figures.arc_side import Side
from probing.figures.arcs import STYLE, ArcLook, Tree
from probing.figures.depth_plot import DepthPlot
from probing.figures.keys import KEY_LINE, keys_of
from probing.figures.palette import SKY
from probing.figures.phrase_side import PhraseSide, widened_for_labels
from probing.figures.phrase_trees import PhraseDiagram, PhraseTree
from probing.figures.plate import AnyTree, Picture, Plate, plate_of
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
from probing.figures.word_marks import (
    TAG_SIZE,
    TYPED_SIZE,
    WordPlace,
    Words,
    word_direction,
    word_widths,
)

_MARGIN, _KEY_HEIGHT, _GUESS_KEY_HEIGHT = 8, 28, 22
_TYPED_HEIGHT, _TYPED_PADDING, _GUESS_HEIGHT, _ROW_NAME_GAP = 18, 4, 16, 14
_PLOT_HEIGHT, _PLOT_GAP, _SCALE_WIDTH, _TICK_SIZE, _TICK_HEIGHT = 78, 12, 24, 13, 22
# On the stage, the trees close up to stay within these heights, so that all fits a laptop's screen.
_MOST_ABOVE, _MOST_BELOW = 176, 126


def picture_svg(picture: Picture) -> Markup:
    """Draw a picture by itself, as for a file or a slide."""
    if isinstance(picture, PhraseDiagram):
        return picture.svg()
    return joined(Across([plate_of(picture)]).pieces(0))


class Across:
    """The layout of `plates`, which show one sentence at several layers.

    The keys stand over and under the picture. If it `is_low`, they stand at its left instead.
    """

    def __init__(self, plates: Sequence[Plate], is_low: bool = False) -> None:
        self._plates, self._is_low = plates, is_low
        self._diagram = diagram = plates[0].diagram
        self._has_plot = any(plate.depths for plate in plates)
        widths = diagram.widened(word_widths(diagram), TYPED_SIZE)
        if isinstance(plates[0].first, PhraseTree):
            widths = widened_for_labels(widths, plates[0].first.top)
        self._widths = widths
        self._uppers = [self._side(plate.first, -1) for plate in plates]
        self._lowers = [self._side(plate.second, 1) for plate in plates]
        self._keys = [keys_of(plate) for plate in plates]
        self._spread_words()
        self._stack_rows()

    def pieces(self, index: int) -> list[Markup]:
        """Draw the plate with this index."""
        plate, upper, lower = self._plates[index], self._uppers[index], self._lowers[index]
        keys = {
            name: key.drawn(_MARGIN, self._key_ys[name], self._key_width)
            for name, key in self._keys[index].items()
        }
        pieces = [STYLE]
        if upper:
            pieces += [keys["first"], *self._tree(upper, self._top)]
        if lower:
            pieces += [*self._tree(lower, self._bottom), keys["second"]]
        if plate.diagram.guesses:
            pieces.append(keys["guesses"])
        pieces += [*self._words.pieces(plate.diagram), self._beside_words]
        if plate.depths:
            pieces += [keys["depths"], self._ticks, *self._plot.pieces(plate.depths)]
        attributes = root_attributes(self.width, self.height, plate_told(plate))
        return in_pieces("svg", pieces, **attributes, class_=plate.classes)

    def _side(self, tree: AnyTree | None, sign: int) -> Side | PhraseSide | None:
        if tree is None:
            return None
        most = float("inf")
        if self._is_low:
            most = _MOST_ABOVE if sign < 0 else _MOST_BELOW
        if isinstance(tree, Tree):
            return Side(tree, self._widths, sign, most)
        return PhraseSide(tree, self._diagram.idle, sign, most)

    def _spread_words(self) -> None:
        """Place the words, with room for the labels of every layer's arcs, and find the width."""
        sides = [self._uppers[0], *self._lowers]
        labelled = [side for side in sides if isinstance(side, Side) and side.tree.is_labelled]
        spans = [span for side in labelled for span in side.spans]
        room = [needed for side in labelled for needed in side.room()]
        xs = arc_layout.centres(self._widths, spans, room)
        self._names_width = max(text_width(name, TAG_SIZE) for name in self._diagram.row_names)
        indent = self._names_width + _ROW_NAME_GAP if self._diagram.guesses else 0
        sentence_width = indent + xs[-1] + self._widths[-1] / 2
        keys = [key for of_plate in self._keys for key in of_plate.values()]
        if self._is_low:
            self._key_width = 0.0
            self._left = max(key.column_width for key in keys) + (
                _SCALE_WIDTH if self._has_plot else 0
            )
            self.width = self._left + sentence_width + 16 + 2 * _MARGIN
        else:
            self._key_width, self._left = float("inf"), 0
            self.width = max([sentence_width + 16, *(key.row_width for key in keys)]) + 2 * _MARGIN
        self._start = (self._left + self.width - sentence_width) / 2
        self._xs = [self._start + indent + x for x in xs]
        self._is_mirrored = runs_right_to_left(self._diagram.words)

    def _stack_rows(self) -> None:
        """Find where each row of the picture starts, where the keys stand, and the height."""
        diagram = self._diagram
        key_row = 0 if self._is_low else _KEY_HEIGHT
        above = max((side.height for side in self._uppers if side), default=0)
        below = max((side.height for side in self._lowers if side), default=0)
        self._top = key_row + above if above else _MARGIN
        self._under_words = self._top + (44 if any(diagram.tags) else 30)
        if diagram.guesses:
            self._under_words += _GUESS_HEIGHT
        self._bottom = self._under_words + (_TYPED_HEIGHT if diagram.shown_contractions else 0)
        foot = self._bottom + (below + key_row if below else _MARGIN)
        self._key_ys = {"first": _KEY_HEIGHT / 2, "second": foot - _KEY_HEIGHT / 2}
        if diagram.guesses and not self._is_low:
            foot += _GUESS_KEY_HEIGHT
            self._key_ys["guesses"] = foot - _KEY_HEIGHT / 2
        if self._has_plot and not self._is_low:
            self._key_ys["depths"] = foot + _KEY_HEIGHT / 2
            foot += _KEY_HEIGHT
        self._plot_top = foot + _PLOT_GAP
        self.height = self._plot_top + _PLOT_HEIGHT + _TICK_HEIGHT + 4 if self._has_plot else foot
        if self._is_low:
            self._stack_keys()

    def _stack_keys(self) -> None:
        """Put each key beside what it explains, or else under the key before it."""
        wanted = {
            "first": max(KEY_LINE / 2 + 2, self._top - 4 * KEY_LINE),
            "guesses": self._top + 15,
            "second": self._bottom + KEY_LINE,
            "depths": self._plot_top,
        }
        free = 0.0
        for name, y in wanted.items():
            heights = [keys[name].height(self._key_width) for keys in self._keys if name in keys]
            if heights:
                self._key_ys[name] = max(y, free)
                free = self._key_ys[name] + max(heights) + 6
        self.height = max(self.height, free - KEY_LINE / 2)

    def _at(self, x: float) -> float:
        """Return where an x is drawn. A sentence that runs from right to left is mirrored."""
        return self._left + self.width - x if self._is_mirrored else x

    @cached_property
    def _places(self) -> list[float]:
        return [self._at(x) for x in self._xs]

    def _tree(self, side: Side | PhraseSide, y: float) -> list[Markup]:
        if isinstance(side, Side):
            return side.pieces(self._diagram.words, self._xs, y, self._at)
        return side.pieces(self._places, y, is_down=False)

    @cached_property
    def _words(self) -> Words:
        top, foot = self._top, self._under_words
        places = [
            WordPlace(x, width, top + 2, foot - 2, top + 15, top + 33, foot - 11)
            for x, width in zip(self._places, self._widths, strict=True)
        ]
        return Words(self._diagram, places)

    @cached_property
    def _beside_words(self) -> Markup:
        """Draw the names of the rows of labels, and the contractions as they were typed."""
        parts = [self._typed(each) for each in self._diagram.shown_contractions]
        if self._diagram.guesses:
            x = self._at(self._start + self._names_width / 2)
            ys = self._top + 33, self._under_words - 11
            parts += [
                centred_text(name, x, y, font_size=TAG_SIZE, font_style="italic", opacity=0.75)
                for name, y in zip(self._diagram.row_names, ys, strict=True)
            ]
        return joined(parts)

    def _typed(self, contraction: Contraction) -> Markup:
        """Draw a contraction as it was typed, in a bracket under the words that it became."""
        xs, widths, y = self._places, self._widths, self._under_words + 6
        left = min(xs[place] - widths[place] / 2 for place in contraction.places) - _TYPED_PADDING
        right = max(xs[place] + widths[place] / 2 for place in contraction.places) + _TYPED_PADDING
        middle, half = (left + right) / 2, text_width(contraction.typed, TYPED_SIZE) / 2
        left_arm = ("M", left, y - 5, "V", y, "H", middle - half - _TYPED_PADDING)
        right_arm = ("M", right, y - 5, "V", y, "H", middle + half + _TYPED_PADDING)
        return element(
            "g",
            element("title", contraction_told(contraction, self._diagram.words)),
            ArcLook(width=1, line_opacity=0.6).line(*left_arm, *right_arm),
            centred_text(contraction.typed, x=middle, y=y, font_size=TYPED_SIZE),
            class_="typed",
        )

    @cached_property
    def _plot(self) -> DepthPlot:
        layers = [plate.depths for plate in self._plates if plate.depths]
        top = self._plot_top
        return DepthPlot(layers, self._places, top, top + _PLOT_HEIGHT, is_down=False)

    @cached_property
    def _ticks(self) -> Markup:
        """Draw the words again under the plot, since the lower tree stands between the two."""
        top, height = self._plot_top - 9, _PLOT_HEIGHT + _TICK_HEIGHT + 11
        y = self._plot_top + _PLOT_HEIGHT + _TICK_HEIGHT - 7
        direction = "rtl" if self._is_mirrored else None
        ticks = []
        for index, word in enumerate(self._diagram.words):
            x, width = self._places[index], self._widths[index] + 12
            look: dict[str, str | float] = {"rx": 6, "fill": SKY, "fill_opacity": 0}
            box = element("rect", x=x - width / 2, y=top, width=width, height=height, **look)
            way = word_direction(word, direction)
            text = centred_text(word, x, y, font_size=_TICK_SIZE, opacity=0.75, direction=way)
            ticks.append(element("g", box, text, class_="tick", data_words=index))
        return joined(ticks)
