"""Sentences word by word: a bar of bits under each word, and over them the tree so far.

All the steps of a sentence share one layout, and so do the two sentences of a pair. A word
therefore keeps its place from step to step, and stands over its counterpart.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import Any
from xml.etree.ElementTree import fromstring, tostring

from probing.behaviour.alignment import Column
from probing.corpus.language import runs_right_to_left
from probing.figures import arc_layout
from probing.figures.arc_side import Side
from probing.figures.arcs import STYLE, Arc, Status, Tree
from probing.figures.palette import ORANGE, SKY
from probing.figures.plate_told import tree_told
from probing.figures.step_marks import Box, StepMark
from probing.figures.svg import (
    Markup,
    centred_text,
    document,
    element,
    line_path,
    number,
    text_width,
)
from probing.figures.word_by_word_down import SteppedDown
from probing.figures.word_marks import word_width
from probing.findings.names import model_title
from probing.sentence.surprise_wording import (
    NAMES,
    columns_of,
    opening_column,
    reattachment,
    steps_reached,
)
from probing.sentence.word_by_word import WordByWord

_MARGIN, _LEAST_WIDTH, _WORD_HEIGHT = 10, 26, 28
_BAR_WIDTH, _TALLEST_BAR, _BITS_SIZE, _BITS_HEIGHT = 24, 34, 13, 18
_STEP_HEIGHT = _WORD_HEIGHT + _TALLEST_BAR + _BITS_HEIGHT
_TYPED_LOOK: dict[str, str | float] = {
    "font_size": _BITS_SIZE,
    "text_anchor": "end",
    "font_style": "italic",
}
_LEAST_SCALE = 10.0  # bits; without it, a sentence with no surprise in it would have tall bars
_EXPECTED_SIZE, _EXPECTED_ROW, _EXPECTED_WIDTH, _CHANCE_BAR = 14, 20, 160, 36


class SteppedFigure:
    """The pictures of one sentence or a pair. `side` is 0 for the first sentence."""

    def __init__(self, results: Sequence[WordByWord], most_bits: float = 0) -> None:
        """The bars' scale reaches at least `most_bits`."""
        self.results = results
        self.columns = columns_of(results)
        self._slots = _slots(results, self.columns)
        self._widths = [[max(word_width(w), _LEAST_WIDTH) for w in each.words] for each in results]
        self._trees = [
            [Side(_tree(result, step), widths, -1) for step in range(len(result.steps))]
            for result, widths in zip(results, self._widths, strict=True)
        ]
        self._most_bits = max(
            _LEAST_SCALE, most_bits, *(max(each.surprisal.bits) for each in results)
        )
        self._xs, self.width = self._spread()
        self._word_once = cache(self._word)  # A word looks the same at most steps.

    def step_svg(self, side: int, column: int) -> Markup:
        """Draw a sentence as far as this column: its tree so far, and all its words and bars."""
        result = self.results[side]
        step = steps_reached(self.columns, column)[side]
        top = 0.0
        arcs = []
        if result.layer is not None:
            top = max(tree.height for tree in self._trees[side]) - 4
            if step >= 0:
                tree = self._trees[side][step]
                arcs.append(
                    tree.draw(result.words, self._xs[side], top, lambda x: self._at(side, x))
                )
        current = self.columns[column][side]
        words = [
            self._word_once(side, place, top, is_read=place <= step, is_current=place == current)
            for place in range(len(result.steps))
        ]
        return self._document([*arcs, *words], top, self._told(side, step))

    def bits_svg(self, side: int, marked_column: int | None = None) -> Markup:
        """Draw a sentence's words with their bars, and no tree. One column may be marked."""
        result = self.results[side]
        marked = None if marked_column is None else self.columns[marked_column][side]
        words = [
            self._word(side, place, 0, is_read=True, is_current=place == marked)
            for place in range(len(result.steps))
        ]
        return self._document(words, 0, _bits_told(result))

    def expected_svg(self, side: int, column: int) -> Markup:
        """Draw the words that the model expected after this column, each with its chance."""
        result = self.results[side]
        step = steps_reached(self.columns, column)[side]
        expected = result.steps[step].expected if step >= 0 else ()
        coming = result.surprisal.words[step + 1 : step + 2]
        title = "Expected next"
        rows = [centred_text(title, 0, 10, text_anchor="start", font_weight=600)]
        for row, (word, chance) in enumerate(expected, start=1):
            y = 10 + row * _EXPECTED_ROW
            came = bool(coming) and word.casefold() == coming[0].casefold()
            bar: dict[str, str | float] = {"x": 0, "y": y - 5, "height": 10, "rx": 2, "fill": SKY}
            rows += [
                element("rect", width=_CHANCE_BAR, opacity=0.18, **bar),
                element("rect", width=max(_CHANCE_BAR * chance, 1), **bar),
                centred_text(
                    _percent(chance), _CHANCE_BAR + 38, y, text_anchor="end", opacity=0.75
                ),
                centred_text(
                    f"{word} ✓" if came else word,
                    _CHANCE_BAR + 46,
                    y,
                    text_anchor="start",
                    font_weight=600 if came else None,
                    class_="expected",
                ),
            ]
        all_words = [word for each in self.results for s in each.steps for word, _ in s.expected]
        longest = max(text_width(f"{word} ✓", _EXPECTED_SIZE) for word in all_words)
        told = ", ".join(f"{word} {_percent(chance)}" for word, chance in expected)
        return document(
            *rows,
            width=max(_EXPECTED_WIDTH, _CHANCE_BAR + 46 + longest),
            height=(len(result.steps[0].expected) + 1) * _EXPECTED_ROW,
            description=f"{title}: {told or 'nothing has been read yet'}.",
            font_size=_EXPECTED_SIZE,
        )

    def as_data(self) -> dict[str, Any]:
        """Return every step's pictures and words, for a player that needs no server.

        Each picture also comes with its words `down` the page, as the numbers of its `pieces`.
        """
        downwards = [self._downwards(side) for side in range(len(self.results))]
        numbers: dict[Markup, int] = {}
        frames = []
        for column in range(len(self.columns)):
            reached = steps_reached(self.columns, column)
            rows, words = [], []
            for side, result in enumerate(self.results):
                place = self.columns[column][side]
                if place is not None:
                    words.append(result.surprisal.words[place])
                down = downwards[side].pieces(reached[side], place, self._told(side, reached[side]))
                rows.append(
                    {
                        "picture": self.step_svg(side, column),
                        "down": [numbers.setdefault(piece, len(numbers)) for piece in down],
                        "expected": self.expected_svg(side, column),
                        "change": reattachment(result, reached[side]),
                    }
                )
            frames.append({"label": " / ".join(dict.fromkeys(words)), "rows": rows})
        names = NAMES if len(self.results) > 1 else ("",)
        start = opening_column(self.results)
        return {
            "frames": frames,
            "names": names,
            "start": start,
            "pieces": list(numbers),
            "width": self.width,
        }

    def whole_svg(self, column: int) -> Markup:
        """Draw all that the player shows at this column as one picture, with what its bars are."""
        first = self.results[0]
        title = f"{first.surprisal.title} in bits under {model_title(first.model)}"
        if first.layer is not None:
            title += f", and the labelled probe's tree so far at layer {first.layer}"
        parts = [centred_text(title, _MARGIN, 12, text_anchor="start", font_size=_BITS_SIZE)]
        top, width = 30.0, text_width(title, _BITS_SIZE) + _MARGIN
        told = [f"{title}."]
        for side in range(len(self.results)):
            left, height = 0.0, 0.0
            for picture in (self.step_svg(side, column), self.expected_svg(side, column)):
                group = fromstring(picture)
                told.append(group.attrib["aria-label"])
                content = [Markup(tostring(part, encoding="unicode")) for part in group]
                shift = f"translate({number(left)} {number(top)})"
                parts.append(element("g", *content, transform=shift, font_size=_EXPECTED_SIZE))
                left += float(group.attrib["width"]) + 2 * _MARGIN
                height = max(height, float(group.attrib["height"]))
            top, width = top + height + _MARGIN, max(width, left)
        return document(*parts, width=width, height=top, description=" ".join(told))

    def _told(self, side: int, step: int) -> str:
        result = self.results[side]
        if result.layer is None or step < 0:
            return _bits_told(result)
        return f"{_bits_told(result)} {tree_told(self._trees[side][step].tree, result.words)}"

    def _downwards(self, side: int) -> SteppedDown:
        result = self.results[side]
        trees = [] if result.layer is None else [each.tree for each in self._trees[side]]
        places = [column[side] for column in self.columns]
        return SteppedDown(
            result,
            trees,
            1 if side else -1,
            slots=self._slots[side],
            rows=max(slots[-1] for slots in self._slots) + 1,
            columns=[places.index(place) for place in range(len(result.steps))],
            most_bits=self._most_bits,
        )

    def _spread(self) -> tuple[list[list[float]], float]:
        """Return where each sentence's words stand, with room for every step's labels."""
        widths = [0.0] * (max(slots[-1] for slots in self._slots) + 1)
        spans, room = [], []
        for slots, own_widths, trees in zip(self._slots, self._widths, self._trees, strict=True):
            for slot, width in zip(slots, own_widths, strict=True):
                widths[slot] = max(widths[slot], width)
            for tree in trees:
                spans += [(slots[left], slots[right]) for left, right in tree.spans]
                room += tree.room()
        centres = arc_layout.centres(widths, spans, room)
        xs = [[_MARGIN + centres[slot] for slot in slots] for slots in self._slots]
        return xs, centres[-1] + widths[-1] / 2 + 2 * _MARGIN

    def _at(self, side: int, x: float) -> float:
        return self.width - x if runs_right_to_left(self.results[side].words) else x

    def _word(self, side: int, place: int, top: float, is_read: bool, is_current: bool) -> Markup:
        """Draw one word of the surprisal: its words in the tree, and one bar under them all."""
        result = self.results[side]
        mark = StepMark(result, place, is_read, is_current)
        step, bits = result.steps[place], result.surprisal.bits[place]
        xs, widths = self._xs[side], self._widths[side]
        left = xs[step.start] - widths[step.start] / 2 - 6
        right = xs[step.stop - 1] + widths[step.stop - 1] / 2 + 6
        middle, width = self._at(side, (left + right) / 2), right - left
        box = Box(middle - width / 2, top + 2, width, _STEP_HEIGHT - 2)
        middles = [(self._at(side, x), top + 15) for x in xs[step.start : step.stop]]
        x, y = middle - _BAR_WIDTH / 2, top + _WORD_HEIGHT
        bar = []
        if step.stop - step.start > 1:
            bar.append(line_path(["M", box.x + 6, y, "h", width - 12]))
            typed = result.surprisal.words[place]
            if typed != "".join(result.words[step.start : step.stop]):
                bar.append(centred_text(typed, x - 4, y + _BITS_HEIGHT / 2, **_TYPED_LOOK))
        height = max(_TALLEST_BAR * bits / self._most_bits, 1)
        bar += [
            element("rect", x=x, y=y, width=_BAR_WIDTH, height=height, rx=2, fill=ORANGE),
            mark.bits_text(middle, y + height + _BITS_HEIGHT / 2, _BITS_SIZE),
        ]
        return mark.drawn(box, middles, bar, [column[side] for column in self.columns].index(place))

    def _document(self, parts: Sequence[Markup], top: float, description: str) -> Markup:
        return document(
            STYLE,
            *parts,
            width=self.width,
            height=top + _STEP_HEIGHT + 2,
            description=description,
            class_="arcs",
        )


def _slots(results: Sequence[WordByWord], columns: Sequence[Column]) -> list[list[int]]:
    """Give each word of each tree a slot in one row. A column has as many slots as it needs."""
    sizes = []
    for column in columns:
        sides = zip(results, column, strict=True)
        steps = [result.steps[place] for result, place in sides if place is not None]
        sizes.append(max(step.stop - step.start for step in steps))
    slots: list[list[int]] = [[] for _ in results]
    for first, column in zip(accumulate(sizes, initial=0), columns, strict=False):
        for own, result, place in zip(slots, results, column, strict=True):
            if place is not None:
                step = result.steps[place]
                own += range(first, first + step.stop - step.start)
    return slots


def _tree(result: WordByWord, step: int) -> Tree:
    moved = result.reattached(step)
    arcs = []
    root: int | None = None
    root_status: Status = "plain"
    for word, (head, label) in enumerate(result.steps[step].tree):
        status: Status = "marked" if word in moved else "plain"
        if head >= 0:
            arcs.append(Arc(head, word, status, label))
        elif label:  # Punctuation has no head either, and no label.
            root, root_status = word, status
    main = result.main_reattached(step)
    if main is not None:
        head, label = result.steps[step - 1].tree[main]
        if head >= 0 and head != result.steps[step].tree[main].head:
            arcs.append(Arc(head, main, "former", label))
    return Tree("The probe's tree so far", arcs, root, root_status)


def _bits_told(result: WordByWord) -> str:
    surprisal = result.surprisal
    pairs = zip(surprisal.words, surprisal.bits, strict=True)
    return f"{surprisal.title} in bits: {'; '.join(f'{word} {bits:.1f}' for word, bits in pairs)}."


def _percent(chance: float) -> str:
    return f"{chance:.0%}" if chance >= 0.005 else "<1%"
