"""The depth plot and the heatmaps as SVG, from the same data as the page's figures.

Plotly draws only in a browser, which a command cannot count on.
"""

from collections.abc import Iterator
from math import ceil, cos, pi, sin

import numpy as np
from plotly.colors import sample_colorscale

from probing.corpus.language import runs_right_to_left
from probing.figures.palette import GREY
from probing.figures.sentence_charts import (
    COLOUR_SCALE,
    DepthSeries,
    depth_range,
    depth_series,
    distance_maps,
    tick_words,
)
from probing.figures.series_style import Style
from probing.figures.svg import INK, Markup, document, element, number, text_width
from probing.sentence.result import LayerView

_SIZE = 13
_MARGIN = 12
_LINE = 26
_PLOT_HEIGHT = 240
_LEAST_WIDTH = 520
_AXIS = 52
_WIDEST_STEP = 64
_CELL = 24
_SHADES = 128
_BAR = 10
_MOST_TICKS = 6


def depth_svg(view: LayerView, title: str) -> Markup:
    words = tick_words(view.analysis.labels)
    series = depth_series(view)
    needed = max(text_width(word, _SIZE) for word in words) + 8
    upright = needed <= _WIDEST_STEP or needed * len(words) <= _LEAST_WIDTH
    step = max(needed if upright else 28, _LEAST_WIDTH / len(words))
    left = _AXIS if upright else max(_AXIS, needed * 0.72)
    top = _MARGIN + 2 * _LINE
    right = left + step * len(words)
    foot = top + _PLOT_HEIGHT
    deepest, shallowest = depth_range(series)

    xs = [left + step * (column + 0.5) for column in _columns(words)]

    def y_of(depth: float) -> float:
        return top + _PLOT_HEIGHT * (depth - shallowest) / (deepest - shallowest)

    parts = [_title(title), _text("Depth", left - 32, (top + foot) / 2, "middle", angle=-90)]
    for depth in _ticks(deepest):
        y = y_of(depth)
        parts.append(element("line", x1=left, x2=right, y1=y, y2=y, stroke=GREY, opacity=0.25))
        parts.append(_text(str(depth), left - 6, y, "end"))
    anchor, angle = ("middle", 0) if upright else ("end", -45)
    for x, word in zip(xs, words, strict=True):
        parts.append(_text(word, x, foot + 12, anchor, angle))
    x, y = left, _MARGIN + 1.4 * _LINE
    for each in series:
        points = [(xs[place], y_of(depth)) for place, depth in each.depths.items()]
        parts += [*_line(each.style, points), *(_marker(each, *point) for point in points)]
        parts += [*_line(each.style, [(x, y), (x + 28, y)]), _marker(each, x + 14, y)]
        parts.append(_text(each.name, x + 34, y))
        x += 46 + text_width(each.name, _SIZE)
    return _picture(
        parts,
        width=max(right, x, text_width(title, _SIZE) + _MARGIN) + _MARGIN,
        height=foot + (_LINE if upright else needed * 0.72 + _MARGIN) + _MARGIN / 2,
        description=f"{title}, for each word of “{' '.join(words)}”.",
    )


def heatmap_svg(view: LayerView, name: str, title: str) -> Markup:
    words = tick_words(view.analysis.labels)
    maps, farthest = distance_maps(view)
    labels = max(text_width(word, _SIZE) for word in words) + 6
    cell = min(2 * _CELL, max(_CELL * 12 / len(words), _CELL * 2 / 3))
    left = _MARGIN + labels
    top = _MARGIN + _LINE
    side = cell * len(words)
    colours = sample_colorscale(COLOUR_SCALE, _SHADES)[::-1]
    shades = (np.clip(maps[name] / farthest, 0, 1) * (_SHADES - 1)).round().astype(int)
    parts = [_title(title)]
    columns = _columns(words)
    for shade in np.unique(shades):  # one path a colour, since 200 words make 40,000 cells
        square = f"h{number(cell - 1)}v{number(cell - 1)}h-{number(cell - 1)}z"
        steps = "".join(
            f"M{number(left + columns[column] * cell)} {number(top + row * cell)}{square}"
            for row, column in np.argwhere(shades == shade)
        )
        parts.append(element("path", d=steps, fill=colours[shade], class_="cells"))
    for place, word in enumerate(words):
        parts.append(_text(word, left - 6, top + (place + 0.5) * cell, "end"))
        parts.append(
            _text(word, left + (columns[place] + 0.5) * cell, top + side + 6, "end", angle=-90)
        )
    x = left + side + _MARGIN
    length = min(max(side - 1, 100), 400)
    for shade, colour in enumerate(reversed(colours)):  # each covers the rest, to leave no seams
        y = length * shade / _SHADES
        parts.append(element("rect", x=x, y=top + y, width=_BAR, height=length - y, fill=colour))
    for value in _ticks(farthest):
        parts.append(_text(str(value), x + _BAR + 5, top + length * (1 - value / farthest)))
    return _picture(
        parts,
        width=max(x + _BAR + 30, text_width(title, _SIZE) + _MARGIN) + _MARGIN,
        height=top + max(side + labels, length) + _MARGIN,
        description=f"{title}, for each pair of words of “{' '.join(words)}”.",
    )


def _columns(words: list[str]) -> range:
    columns = range(len(words))
    return columns[::-1] if runs_right_to_left(words) else columns


def _picture(parts: list[Markup], width: float, height: float, description: str) -> Markup:
    ground = element("rect", width=width, height=height, fill="white")
    return document(
        ground, *parts, width=width, height=height, description=description, font_size=_SIZE
    )


def _ticks(most: float) -> range:
    return range(0, int(most) + 1, ceil(most / _MOST_TICKS))


def _title(title: str) -> Markup:
    return element("text", title, x=_MARGIN, y=_MARGIN + _SIZE, fill=INK, font_weight=600)


def _text(text: str, x: float, y: float, anchor: str = "start", angle: int = 0) -> Markup:
    place = f"translate({number(x)} {number(y)})"
    if angle:
        place += f" rotate({angle})"
    return element("text", text, y=0.35 * _SIZE, transform=place, text_anchor=anchor, fill=INK)


def _line(style: Style, points: list[tuple[float, float]]) -> Iterator[Markup]:
    if style.width:
        yield element(
            "polyline",
            points=_joined(points),
            fill="none",
            stroke=style.colour,
            stroke_width=style.width,
            stroke_dasharray=None if style.dash == "solid" else "3 3",
        )


def _marker(series: DepthSeries, x: float, y: float) -> Markup:
    colour = series.style.colour
    size = series.size
    if series.style.symbol == "square-open":
        return element(
            "rect",
            x=x - size / 2,
            y=y - size / 2,
            width=size,
            height=size,
            fill="none",
            stroke=colour,
            stroke_width=2,
        )
    if series.style.symbol == "star":
        reaches = enumerate([0.62 * size, 0.25 * size] * 5)
        tips = [(x + far * sin(tip * pi / 5), y - far * cos(tip * pi / 5)) for tip, far in reaches]
        return element("polygon", points=_joined(tips), fill=colour)
    return element("circle", cx=x, cy=y, r=size / 2, fill=colour)


def _joined(points: list[tuple[float, float]]) -> str:
    return " ".join(f"{number(x)},{number(y)}" for x, y in points)
