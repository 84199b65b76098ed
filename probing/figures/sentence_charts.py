"""A sentence's depths and distances. Axes count positions, so a repeated word keeps its places."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from probing.corpus.language import runs_right_to_left
from probing.errors import ProbingError
from probing.figures.palette import ORANGE, REFERENCE, model_colour
from probing.figures.plotly_base import new_figure, plain
from probing.figures.series_style import Style, style_of
from probing.findings.exhibit import Series
from probing.sentence.baselines import DepthCurve, depth_curve
from probing.sentence.result import LayerView

HEATMAP_TITLES = {
    "reference": "Edges apart in the reference",
    "probe": "The probe's squared distance",
}
COLOUR_SCALE = "Viridis"  # reversed, so that near words are bright
_LONGEST_TICK = 18
_FEW_WORDS = 16


class DepthSeries(NamedTuple):
    name: str
    depths: dict[int, float]  # by the word's place
    style: Style  # of width 0, it marks a point of another series
    size: int = 8
    digits: int = 2


def depth_series(view: LayerView, overlays: Sequence[DepthCurve] = ()) -> list[DepthSeries]:
    """Return the reference's depths and the probe's squared norms, for a figure or a table."""
    analysis = view.analysis
    series = []
    if view.depths is None:
        raise ProbingError(view.notes[-1])
    if analysis.reference:
        depths = dict(enumerate(analysis.reference.depths().tolist()))
        style = Style(REFERENCE, "dot", "square-open", 1.5)
        series.append(DepthSeries("Reference depth", depths, style, size=11, digits=0))
    curves = [depth_curve(analysis, view.layer), *overlays]
    name = curves[0].name if overlays else "Probe's squared norm"
    style = Style(model_colour(curves[0].model), "solid", "circle", 2.5)
    series.append(DepthSeries(name, dict(enumerate(view.depths.tolist())), style))
    for place, curve in enumerate(overlays, start=1):
        before = sum(other.model == curve.model for other in curves[:place])
        style = style_of(Series(curve.name, curve.model, (), "baseline", variation=before))
        series.append(DepthSeries(curve.name, dict(enumerate(curve.depths.tolist())), style))
    if view.shallowest is not None:
        root = {view.shallowest: float(view.depths[view.shallowest])}
        series.append(DepthSeries("Predicted root", root, Style(ORANGE, "solid", "star", 0), 18))
    return series


def depth_range(series: Sequence[DepthSeries]) -> tuple[float, float]:
    """Return the depths at the foot of the plot and at its top, where the root is."""
    deepest = max(1.0, *(max(each.depths.values()) for each in series))
    return deepest * 1.08, -deepest * 0.08


def depth_figure(view: LayerView, overlays: Sequence[DepthCurve] = ()) -> go.Figure:
    labels = view.analysis.labels
    series = depth_series(view, overlays)
    ends = [-0.5, len(labels) - 0.5]
    figure = new_figure(
        380 if overlays else 300,
        xaxis=_word_axis(labels) | {"range": ends[::-1] if runs_right_to_left(labels) else ends},
        yaxis={"title_text": "Depth", "range": depth_range(series)},
        hovermode="x",
    )
    for name, depths, (colour, dash, symbol, width), size, digits in series:
        hover = f"%{{customdata}}: %{{y:.{digits}f}}<extra></extra>"
        outline = 2 if symbol.endswith("-open") else 0
        figure.add_scatter(
            x=list(depths),
            y=list(depths.values()),
            name=plain(name),
            mode="lines+markers" if width else "markers",
            line={"color": colour, "dash": dash, "width": width},
            marker={"color": colour, "symbol": symbol, "size": size, "line_width": outline},
            customdata=[plain(labels[place]) for place in depths],
            **{"hovertemplate": hover} if width else {"hoverinfo": "skip"},
        )
    return figure


def distance_maps(view: LayerView) -> tuple[dict[str, np.ndarray], float]:
    """Return the distance matrices by name, and the upper end of the scale that they share.

    The names are `reference`, if the sentence has one, and `probe`.
    """
    reference = view.analysis.reference
    maps = ({"reference": reference.distances()} if reference else {}) | {"probe": view.distances}
    farthest = max(1.0, *(float(matrix.max()) for matrix in maps.values()))
    return {name: matrix.astype(float).round(2) for name, matrix in maps.items()}, farthest


def distance_figures(view: LayerView) -> dict[str, go.Figure]:
    maps, farthest = distance_maps(view)
    return {name: _heatmap(view.analysis.labels, matrix, farthest) for name, matrix in maps.items()}


def tick_words(labels: list[str]) -> list[str]:
    """Return the words, with those that are too long for an axis cut short."""
    return [
        word if len(word) <= _LONGEST_TICK else word[: _LONGEST_TICK - 1] + "…" for word in labels
    ]


def _heatmap(labels: list[str], distances: np.ndarray, farthest: float) -> go.Figure:
    words = [plain(word) for word in labels]
    axis = _word_axis(labels) | {"showgrid": False, "zeroline": False}
    across = {"autorange": "reversed"} if runs_right_to_left(labels) else {}
    figure = new_figure(
        min(220 + 15 * len(words), 700),
        xaxis=axis | across | {"tickangle": -90 if len(words) > _FEW_WORDS else -45},
        yaxis=axis | {"autorange": "reversed"},
    )
    gap = 1 if len(words) < 60 else 0
    return figure.add_heatmap(
        z=distances,
        customdata=[[f"{row} – {column}" for column in words] for row in words],
        hovertemplate="%{customdata}: %{z}<extra></extra>",
        colorscale=COLOUR_SCALE,
        reversescale=True,
        zmin=0,
        zmax=farthest,
        xgap=gap,
        ygap=gap,
        colorbar={"thickness": 10, "outlinewidth": 0},
    )


def _word_axis(labels: list[str]) -> dict[str, Any]:
    ticks = tick_words(labels)
    return {
        "tickmode": "array",
        "tickvals": list(range(len(ticks))),
        "ticktext": [plain(tick) for tick in ticks],
        "tickfont": {"size": 13 if len(ticks) <= 2 * _FEW_WORDS else 10},
    }
