"""A sentence's depths and distances. Axes count positions, so a repeated word keeps its places."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from probing.analysis.baselines import DepthCurve, depth_curve
from probing.analysis.result import LayerView
from probing.errors import ProbingError
from probing.figures.palette import ORANGE, REFERENCE, model_colour
from probing.figures.plotly_base import new_figure, plain
from probing.figures.series_style import style_of
from probing.findings.exhibit import Series

HEATMAP_TITLES = {
    "reference": "Edges apart in the reference",
    "probe": "The probe's squared distance",
}
_LONGEST_TICK = 18
_FEW_WORDS = 16


def depth_figure(view: LayerView, overlays: Sequence[DepthCurve] = ()) -> go.Figure:
    """The reference's depths against the probe's squared norms, with the root at the top."""
    analysis = view.analysis
    if view.depths is None:
        raise ProbingError(view.notes[-1])
    words = [plain(word) for word in analysis.labels]
    reference = analysis.reference.depths() if analysis.reference else np.zeros(1)
    curves = [depth_curve(analysis, view.layer), *overlays]
    deepest = max(1.0, float(reference.max()), *(float(curve.depths.max()) for curve in curves))
    figure = new_figure(
        380 if overlays else 300,
        xaxis=_word_axis(analysis.labels) | {"range": [-0.5, len(words) - 0.5]},
        yaxis={"title_text": "Depth", "range": [deepest * 1.08, -deepest * 0.08]},
        hovermode="x",
    )

    def add(name: str, depths: np.ndarray, digits: int, **look: Any) -> None:
        figure.add_scatter(
            x=list(range(len(words))),
            y=depths.tolist(),
            name=plain(name),
            mode="lines+markers",
            customdata=words,
            hovertemplate=f"%{{customdata}}: %{{y:.{digits}f}}<extra></extra>",
            **look,
        )

    if analysis.reference:
        line = {"color": REFERENCE, "dash": "dot", "width": 1.5}
        marker = {"symbol": "square-open", "size": 11, "line_width": 2}
        add("Reference depth", reference, 0, line=line, marker=marker)
    colour = model_colour(analysis.probes.model.name)
    name = curves[0].name if overlays else "Probe's squared norm"
    add(name, view.depths, 2, line={"color": colour, "width": 2.5}, marker_size=8)
    for place, curve in enumerate(overlays, start=1):
        before = sum(other.model == curve.model for other in curves[:place])
        style = style_of(Series(curve.name, curve.model, (), "baseline", variation=before))
        line = {"color": style.colour, "dash": style.dash, "width": style.width}
        add(curve.name, curve.depths, 2, line=line, marker={"symbol": style.symbol, "size": 8})
    if view.shallowest is not None:
        figure.add_scatter(
            x=[view.shallowest],
            y=[float(view.depths[view.shallowest])],
            name="Predicted root",
            mode="markers",
            marker={"symbol": "star", "size": 18, "color": ORANGE},
            hoverinfo="skip",
        )
    return figure


def distance_figures(view: LayerView) -> dict[str, go.Figure]:
    """The heatmaps `reference`, if there is one, and `probe`, on one colour scale."""
    reference = view.analysis.reference
    matrices = ({"reference": reference.distances()} if reference else {}) | {
        "probe": view.distances
    }
    farthest = max(1.0, *(float(matrix.max()) for matrix in matrices.values()))
    return {name: _heatmap(view.analysis.labels, m, farthest) for name, m in matrices.items()}


def _heatmap(labels: list[str], distances: np.ndarray, farthest: float) -> go.Figure:
    words = [plain(word) for word in labels]
    axis = _word_axis(labels) | {"showgrid": False, "zeroline": False}
    figure = new_figure(
        min(220 + 15 * len(words), 700),
        xaxis=axis | {"tickangle": -90 if len(words) > _FEW_WORDS else -45},
        yaxis=axis | {"autorange": "reversed"},
    )
    gap = 1 if len(words) < 60 else 0
    return figure.add_heatmap(
        z=distances.astype(float).round(2),
        customdata=[[f"{row} – {column}" for column in words] for row in words],
        hovertemplate="%{customdata}: %{z}<extra></extra>",
        colorscale="Viridis",
        reversescale=True,
        zmin=0,
        zmax=farthest,
        xgap=gap,
        ygap=gap,
        colorbar={"thickness": 10, "outlinewidth": 0},
    )


def _word_axis(labels: list[str]) -> dict[str, Any]:
    ticks = [w if len(w) <= _LONGEST_TICK else w[: _LONGEST_TICK - 1] + "…" for w in labels]
    return {
        "tickmode": "array",
        "tickvals": list(range(len(ticks))),
        "ticktext": [plain(tick) for tick in ticks],
        "tickfont": {"size": 13 if len(ticks) <= 2 * _FEW_WORDS else 10},
    }
