"""Edges as points in a labelled probe's space, with one sentence's edges among them."""

import numpy as np
import plotly.graph_objects as go

from probing.analysis.result import LayerView
from probing.figures.palette import CATEGORIES, GREY
from probing.figures.plotly_base import new_figure, plain

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "triangle-down", "star")
_MOST_NAMED = 25


def relations_figure(view: LayerView) -> go.Figure | None:
    """None unless the probe names relations."""
    if not view.parse:
        return None
    stack, words = view.analysis.probes.stacks[view.variant], view.analysis.labels
    probe = stack.parsers[place := stack.layers.index(view.layer)]
    if (plane := probe.extras.get("plane")) is None:
        return None
    hidden = {"showticklabels": False, "showgrid": False, "zeroline": False}
    figure, looks = new_figure(440, xaxis=hidden, yaxis=hidden), {}
    kinds = probe.extras["sample_labels"]
    for kind, colour, symbol in zip(dict.fromkeys(kinds), CATEGORIES, _SYMBOLS, strict=False):
        x, y = probe.extras["sample_edges"][kinds == kind].astype(float).T
        looks[name := probe.labels[kind]] = colour, symbol
        marker = {"color": colour, "symbol": symbol, "size": 7, "opacity": 0.55}
        figure.add_scatter(
            x=x, y=y, name=plain(name), mode="markers", marker=marker, hoverinfo="name"
        )
    points = view.analysis.points[view.variant][place][:, : len(plane)] @ plane
    steps = np.array([points[head] - points[word] for head, word in view.arcs]).reshape(-1, 2)
    own = [looks.get(view.label(word), (GREY, "circle")) for _, word in view.arcs]
    return figure.add_scatter(
        x=steps[:, 0],
        y=steps[:, 1],
        name="this sentence",
        mode="markers+text" if len(steps) <= _MOST_NAMED else "markers",
        text=[plain(f"{words[head]} → {words[word]}") for head, word in view.arcs],
        textposition=["top center" if word % 2 else "bottom center" for _, word in view.arcs],
        hovertext=[plain(f"{words[a]} → {words[b]}: {view.label(b)}") for a, b in view.arcs],
        hoverinfo="text",
        cliponaxis=False,
        showlegend=False,
        marker={
            "color": [colour for colour, _ in own],
            "symbol": [symbol for _, symbol in own],
            "size": 17,
            "line": {"width": 2, "color": "#31333F"},
        },
    )
