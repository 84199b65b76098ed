"""One tree's arcs, above or below a row of words."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from probing.figures import arc_layout
from probing.figures.arcs import (
    ARROW,
    CROSS,
    LABEL_SIZE,
    LOOKS,
    Arc,
    ArcLook,
    Status,
    Tree,
    cross,
    halo,
)
from probing.figures.plate_told import arc_told
from probing.figures.svg import Markup, element, in_pieces, joined, spaced, text_width
from probing.glossary import glosses

_STEP_ABOVE, _STEP_BELOW, _FIRST_STEP, _SHOULDER = 20, 15, 8, 13
_LEAST_LABELLED_STEP, _LEAST_STEP, _ROOT_AND_MARGIN = 15, 7, 28


class Side:
    """One tree's place in the picture. `sign` is -1 above the words and 1 below.

    A tree that would be higher than `most` has its arcs closer together, as far as they stay clear.
    """

    def __init__(
        self, tree: Tree, widths: Sequence[float], sign: int, most: float = float("inf")
    ) -> None:
        self.tree, self.sign = tree, sign
        self.spans = [arc.span for arc in tree.arcs]
        levels, self.ports, self.root_port = _shape(tuple(self.spans), tuple(widths), tree.root)
        usual = _STEP_ABOVE if sign < 0 or tree.is_labelled else _STEP_BELOW
        least = _LEAST_LABELLED_STEP if tree.is_labelled else _LEAST_STEP
        fitting = (most - _FIRST_STEP - _ROOT_AND_MARGIN) / max(levels, default=1)
        step = max(least, min(usual, fitting))
        self.rises = [_FIRST_STEP + step * level for level in levels]
        # The root's label must clear the arcs that end at its word or pass over it.
        near = (
            rise
            for (left, right), rise in zip(self.spans, self.rises, strict=True)
            if left <= (tree.root or 0) <= right
        )
        self.root_rise = max(near, default=_FIRST_STEP + step) + 8
        root_height = 0 if tree.root is None else self.root_rise + 10
        self.height = max([8, *self.rises, root_height]) + 10

    def room(self) -> list[float]:
        """Return how far apart the middles of each arc's words must be for it to hold its label."""
        return [
            _gap(arc) + 2 * ARROW + 4 + left - right
            for arc, (left, right) in zip(self.tree.arcs, self.ports, strict=True)
        ]

    def draw(
        self, words: Sequence[str], xs: list[float], y: float, at: Callable[[float], float]
    ) -> Markup:
        return joined(self.pieces(words, xs, y, at))

    def pieces(
        self, words: Sequence[str], xs: list[float], y: float, at: Callable[[float], float]
    ) -> list[Markup]:
        """Draw the arcs from the line `y`. `at` says where an x is drawn, and may mirror it."""
        root = self.tree.root
        ends = [
            (xs[a] + left, xs[b] + right)
            for (a, b), (left, right) in zip(self.spans, self.ports, strict=True)
        ]
        uprights = [(x, rise) for pair, rise in zip(ends, self.rises, strict=True) for x in pair]
        if root is not None:
            uprights.append((xs[root] + self.root_port, self.root_rise))
        arcs = []
        for arc, (left, right), rise in zip(self.tree.arcs, ends, self.rises, strict=True):
            crossing = [x for x, height in uprights if left < x < right and height > rise]
            middle = arc_layout.label_place(left, right, _gap(arc) + ARROW, crossing)
            told = arc_told(arc, self.tree, words)
            places = at(left), at(middle), at(right)
            arcs.append(_arc(arc, told, places, y, self.sign * rise))
        if root is not None:
            x = at(xs[root] + self.root_port)
            arcs.append(_root(root, self.tree.root_status, x, y, self.sign * self.root_rise))
        return in_pieces("g", arcs, class_=side_name(self.sign > 0))


def side_name(is_second: bool) -> str:
    """Return a tree's class, which it keeps when the words run down the page."""
    return "below" if is_second else "above"


def look_of(status: Status, is_second: bool) -> ArcLook:
    """Return an arc's look. In the second tree, even an arc that is not scored is the probe's."""
    return LOOKS["right" if status == "plain" and is_second else status]


def arc_group(
    arc: Arc,
    look: ArcLook,
    told: str,
    steps: Sequence[str | float],
    arrowhead: Markup,
    mark: Markup | None,
) -> Markup:
    """Draw an arc along `steps`, with what a page needs to link and explain it.

    The `mark` is its label or its cross. An arc that has no direction goes without the arrowhead.
    """
    meaning = glosses([arc.label]) if arc.label else ""
    classes = f"arc {arc.status}"
    parts = [element("title", "\n".join(filter(None, (told, meaning))))]
    if arc.changed:
        classes += " changed"
        parts.append(halo(*steps))
    parts.append(look.line(*steps))
    if arc.directed:
        parts.append(arrowhead)
    if mark:
        parts.append(mark)
    return look.group(
        *parts,
        class_=classes,
        data_words=f"{arc.head} {arc.dependent}",
        data_meaning=meaning or None,
    )


def root_group(word: int, status: Status, look: ArcLook, parts: list[Markup]) -> Markup:
    meaning = glosses(["root"])
    title = element("title", meaning)
    return look.group(
        title, *parts, class_=f"arc root {status}", data_words=word, data_meaning=meaning
    )


def root_text(status: Status) -> str:
    return "root ×" if status == "wrong" else "root"


@lru_cache(maxsize=128)  # The reference has the same shape at every layer.
def _shape(
    spans: tuple[arc_layout.Span, ...], widths: tuple[float, ...], root: int | None
) -> tuple[list[int], list[tuple[float, float]], float]:
    levels = arc_layout.levels(spans)
    return levels, *arc_layout.ports(spans, levels, widths, root)


def _gap(arc: Arc) -> float:
    """Return the width of the break in an arc's line that holds its label or its cross."""
    if arc.label:
        return text_width(arc.text, LABEL_SIZE) + 6
    return 2 * CROSS + 9 if arc.status == "wrong" else 0


@lru_cache(maxsize=1024)  # Most arcs are the same at many layers, and are drawn once.
def _arc(arc: Arc, told: str, xs: tuple[float, float, float], y: float, rise: float) -> Markup:
    """Draw one arc. `xs` places its end at the earlier word, its label and its other end."""
    left, middle, right = xs
    sign = 1 if rise > 0 else -1
    look = look_of(arc.status, sign > 0)
    crest = y + rise
    gap = min(_gap(arc), abs(right - left))
    tip = right if arc.dependent > arc.head else left
    steps: list[str | float] = []
    way = 1 if left < right else -1
    for end, inward in ((left, way), (right, -way)):
        bend = min(_SHOULDER, abs(middle - end) - gap / 2)
        has_arrowhead = arc.directed and end == tip
        steps += ["M", end, y + sign * ARROW if has_arrowhead else y]
        steps += ["V", crest - sign * _SHOULDER, "Q", end, crest, end + inward * bend, crest]
        steps += ["H", middle - inward * gap / 2]
    mark = None
    if arc.label:
        mark = look.label(arc.text, middle, crest)
    elif arc.status == "wrong":
        mark = cross(middle, crest)
    return arc_group(arc, look, told, steps, _arrowhead(tip, y, sign), mark)


@lru_cache(maxsize=128)
def _root(word: int, status: Status, x: float, y: float, rise: float) -> Markup:
    sign = 1 if rise > 0 else -1
    look = look_of(status, sign > 0)
    parts = [
        look.line("M", x, y + sign * ARROW, "V", y + rise),
        _arrowhead(x, y, sign),
        look.label(root_text(status), x, y + rise + sign * 9),
    ]
    return root_group(word, status, look, parts)


def _arrowhead(x: float, y: float, sign: int) -> Markup:
    base = y + sign * ARROW
    return element(
        "polygon", points=spaced([x, y, x - 3.4, base, x + 3.4, base]), fill="currentColor"
    )
