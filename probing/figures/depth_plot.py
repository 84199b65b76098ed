"""The depth plot that stands beside a sentence's trees, with each point in line with its word."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import ceil

from probing.figures.palette import ORANGE, PROBE, REFERENCE
from probing.figures.plate import Depths
from probing.figures.svg import Markup, centred_text, element, in_pieces, line_path

Point = tuple[float, float]
SCALE_SIZE = 12


class DepthPlot:
    """The plot at every layer, on one scale.

    `places` are where the words stand along the sentence, and `start` and `stop` where depth 0 and
    the greatest depth stand across it. `is_down` says that the words run down the page.
    """

    def __init__(
        self,
        layers: Sequence[Depths],
        places: Sequence[float],
        start: float,
        stop: float,
        is_down: bool,
    ) -> None:
        reference = layers[0].reference
        depths = [depth for layer in layers for depth in layer.read.values()]
        self._deepest = ceil(max(1, *depths, *reference.values()))
        self._places, self._start, self._stop, self._is_down = places, start, stop, is_down
        self._shared = [self._grid()]
        if reference:
            self._shared.append(reference_line(self._points(reference)))

    def pieces(self, depths: Depths) -> list[Markup]:
        pieces = [*self._shared, read_line(self._points(depths.read))]
        if depths.shallowest is not None:
            pieces.append(ring(self._point(depths.shallowest, depths.read[depths.shallowest])))
        return in_pieces("g", pieces, class_="depths")

    def _points(self, depths: Mapping[int, float]) -> list[Point]:
        return [self._point(word, depths[word]) for word in sorted(depths)]

    def _point(self, word: int, depth: float) -> Point:
        return self._turned(self._places[word], self._at_depth(depth))

    def _at_depth(self, depth: float) -> float:
        return self._start + (self._stop - self._start) * depth / self._deepest

    def _turned(self, along: float, across: float) -> Point:
        return (across, along) if self._is_down else (along, across)

    def _grid(self) -> Markup:
        first, last = min(self._places) - 16, max(self._places) + 16
        step = ceil(self._deepest * (SCALE_SIZE + 3) / (self._stop - self._start))
        lines: list[str | float] = []
        numbers = []
        for depth in range(0, self._deepest + 1, step):
            across = self._at_depth(depth)
            lines += ["M", *self._turned(first, across), "L", *self._turned(last, across)]
            x, y = self._turned(first - 8, across)
            numbers.append(centred_text(str(depth), x, y, font_size=SCALE_SIZE, opacity=0.75))
        return element("g", line_path(lines, opacity=0.14), *numbers, class_="scale")


def reference_line(points: Sequence[Point]) -> Markup:
    squares = _at_each(points, lambda x, y: ("M", x - 4.5, y - 4.5, "h 9 v 9 h -9 z"))
    parts = (
        line_path(_through(points), stroke_width=1.5, stroke_dasharray="2 3"),
        line_path(squares, stroke_width=1.8),
    )
    return element("g", *parts, color=REFERENCE, class_="reference")


def read_line(points: Sequence[Point]) -> Markup:
    dots = _at_each(points, lambda x, y: ("M", x, y, "h 0"))
    parts = (
        line_path(_through(points), stroke_width=2.2, stroke_linejoin="round"),
        line_path(dots, stroke_width=8, stroke_linecap="round"),
    )
    return element("g", *parts, color=PROBE, class_="read")


def ring(point: Point) -> Markup:
    x, y = point
    return element(
        "circle", cx=x, cy=y, r=7.5, fill="none", stroke=ORANGE, stroke_width=2.5, class_="ring"
    )


def _through(points: Sequence[Point]) -> list[str | float]:
    return ["M", *_at_each(points, lambda x, y: (x, y))]


def _at_each(
    points: Sequence[Point], steps: Callable[[float, float], Iterable[str | float]]
) -> list[str | float]:
    return [step for x, y in points for step in steps(x, y)]
