"""Each line's name at its end, in place of a legend.

A figure does not know how wide it will be drawn, but it does know its height. So names are kept
apart by height alone. Those at the right edge are the ticks of a second axis, for which Plotly
makes as much room as the type needs.
"""

import html
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from probing.figures.plotly_base import plain

# Lengths are in pixels.
_TYPE = 18
_TEXT_LINE = 1.3 * _TYPE  # as Plotly spaces the lines of a text
_GAP = 4  # between two names, and between a name and a line
_LEADER = 16  # across the stroke from a line's end to its name
_FURTHEST = 48  # up or down from a line's end to the middle of a name inside the plot
_ABOVE, _BELOW = 8, 64  # the margins around the plot
_PHONE_PLOT, _PHONE_LETTER = 185, 6  # the widths of the plot and of a letter on a phone
_LETTERS, _MOST_ROWS = 15, 5  # of a name; pointing at the line gives all of a longer one


class _Line(NamedTuple):
    rows: list[str]  # of its name
    colour: str
    xs: np.ndarray
    ys: np.ndarray  # in pixels above the foot of the plot

    @property
    def room(self) -> float:
        """Return the height that the name needs."""
        return len(self.rows) * _TEXT_LINE + _GAP

    @property
    def text(self) -> str:
        # A share of the page's own ink makes a pale colour legible, in either theme.
        colour = f"color-mix(in srgb, {self.colour} 70%, currentColor)"
        return f'<span style="color:{colour}">{"<br>".join(map(plain, self.rows))}</span>'


def label_ends(figure: go.Figure, low: float, high: float) -> None:
    """Name the lines of a figure at their ends, and fix its scale from `low` to `high`.

    Every named trace must have a value somewhere.
    """
    traces = [trace for trace in figure.data if trace.name]
    names = [_rows(trace.name) for trace in traces]
    needed = sum(len(rows) * _TEXT_LINE + _GAP for rows in names)
    height = max(figure.layout.height - _ABOVE - _BELOW, round(needed) + 1)
    per_pixel = (high - low) / height
    lines = []
    for trace, rows in zip(traces, names, strict=True):
        points = [(x, y) for x, y in zip(trace.x, trace.y, strict=True) if y is not None]
        xs, ys = np.array(points, dtype=float).T
        lines.append(_Line(rows, trace.line.color, xs, (ys - low) / per_pixel))
    left = min(min(trace.x) for trace in traces)
    right = max(max(trace.x) for trace in traces)
    across = right - left or 1

    at_edge = []
    taken: list[tuple[float, float]] = []
    for line in lines:
        middle = _place_inside(line, lines, taken, right, across, height)
        if middle is None:
            at_edge.append(line)
        else:
            taken.append((middle - line.room / 2, middle + line.room / 2))
            _label_inside(figure, line, low + line.ys[-1] * per_pixel, middle - line.ys[-1])

    at_edge.sort(key=lambda line: line.ys[-1])
    middles = spread([line.ys[-1] for line in at_edge], [line.room for line in at_edge], height)
    places = [low + middle * per_pixel for middle in middles]
    for line, place in zip(at_edge, places, strict=True):
        _lead_to_edge(figure, line, low + line.ys[-1] * per_pixel, place, right)
    figure.update_layout(
        showlegend=False,
        height=height + _ABOVE + _BELOW,
        margin={"t": _ABOVE, "b": _BELOW},
        xaxis_range=[right - 1.03 * across, right],
        yaxis_range=[low, high],
        yaxis2={
            "overlaying": "y",
            "matches": "y",
            "range": [low, high],
            "side": "right",
            "tickvals": places,
            "ticktext": [line.text for line in at_edge],
            "tickfont": {"size": _TYPE, "weight": 600},
            "ticklabeloverflow": "allow",
            # Unseen tick marks leave room for the strokes that lead to the names.
            "ticks": "outside",
            "ticklen": _LEADER,
            "tickcolor": "rgba(0,0,0,0)",
            "showgrid": False,
            "zeroline": False,
            "automargin": True,
        },
    )


def spread(wanted: Sequence[float], sizes: Sequence[float], room: float) -> list[float]:
    """Return the middles of labels that do not overlap, each near the middle that is `wanted`.

    `wanted` must ascend. The labels keep their order, and stay between 0 and `room`.

    >>> spread([2, 50, 50, 80], [10, 10, 10, 10], 100)
    [5.0, 45.0, 55.0, 80.0]
    """
    # Without the room of the labels below each one, the places need only not descend. So
    # neighbours that do descend are pooled, and share their mean.
    packed = np.cumsum(sizes) - np.array(sizes) / 2
    pools: list[list[float]] = []
    for shift in np.array(wanted) - packed:
        pools.append([shift])
        while len(pools) > 1 and np.mean(pools[-2]) > np.mean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    shifts = [np.mean(pool) for pool in pools for _ in pool]
    return (packed + np.clip(shifts, 0, room - sum(sizes))).tolist()


def _rows(name: str) -> list[str]:
    text = html.unescape(name)
    return textwrap.wrap(
        text, _LETTERS, break_on_hyphens=False, max_lines=_MOST_ROWS, placeholder="…"
    ) or [""]


def _place_inside(
    line: _Line,
    lines: Sequence[_Line],
    taken: Sequence[tuple[float, float]],
    right: float,
    across: float,
    height: float,
) -> float | None:
    """Return the height of a clear place for the name of a line that ends early, if there is one.

    The name must end before those at the edge even on a phone, and cover no line and no name.
    """
    width = _LEADER + _PHONE_LETTER * max(map(len, line.rows))
    start = line.xs[-1]
    stop = start + across * width / _PHONE_PLOT
    if stop > right + across * _LEADER / _PHONE_PLOT:
        return None
    blocked = list(taken)
    for other in lines:
        if other.xs[-1] > start and other.xs[0] < stop:
            beside = other.ys[(other.xs > start) & (other.xs < stop)]
            passing = [*beside, *np.interp([start, stop], other.xs, other.ys)]
            blocked.append((min(passing) - _GAP, max(passing) + _GAP))
    for shift in sorted(range(-_FURTHEST, _FURTHEST + 1, 2), key=abs):
        middle = float(line.ys[-1] + shift)
        foot, top = middle - line.room / 2, middle + line.room / 2
        is_clear = all(top <= lowest or foot >= highest for lowest, highest in blocked)
        if is_clear and foot >= 0 and top <= height:
            return middle
    return None


def _label_inside(figure: go.Figure, line: _Line, end: float, lift: float) -> None:
    figure.add_annotation(
        x=line.xs[-1],
        y=end,
        ax=_LEADER,
        ay=-lift,
        xanchor="left",
        align="left",
        text=line.text,
        font={"size": _TYPE, "weight": 600},
        borderpad=0,
        arrowhead=0,
        arrowwidth=1.5,
        arrowcolor=line.colour,
    )


def _lead_to_edge(figure: go.Figure, line: _Line, end: float, place: float, right: float) -> None:
    """Draw the stroke from a line's end to its name, which stands at `place` on the right edge."""
    if line.xs[-1] < right:
        hairline = {"color": line.colour, "width": 1, "dash": "1px,4px"}
        figure.add_shape(type="line", x0=line.xs[-1], x1=right, y0=end, y1=end, line=hairline)
    figure.add_shape(
        type="line",
        xref="paper",
        xsizemode="pixel",
        xanchor=1,
        x0=2,
        x1=_LEADER,
        yref="y2",
        y0=end,
        y1=place,
        line={"color": line.colour, "width": 1.5},
    )
