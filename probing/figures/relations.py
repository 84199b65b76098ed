"""Edges as points in a labelled probe's space, with one sentence's edges among them."""

import pandas as pd
import plotly.graph_objects as go

from probing.figures.palette import CATEGORIES, GREY
from probing.figures.plotly_base import new_figure, plain
from probing.figures.svg import INK
from probing.sentence.result import LayerView

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "triangle-down", "star")
_MOST_NAMED = 25


def edge_points(view: LayerView) -> pd.DataFrame | None:
    """Return a row for each sampled training edge, and then for each edge of the sentence.

    A training edge has an empty `edge` column. The result is None if the probe names no relations
    or has no plane stored.
    """
    if not view.parse:
        return None
    stack = view.analysis.probes.stacks[view.variant]
    words = view.analysis.labels
    place = stack.layers.index(view.layer)
    probe = stack.fitted[place]
    plane = probe.arrays.get("plane")
    if plane is None:
        return None
    sample = zip(probe.arrays["sample_labels"], probe.arrays["sample_edges"].tolist(), strict=True)
    rows = [(probe.labels[kind], "", *at) for kind, at in sample]
    points = view.analysis.readings[view.variant][place][:, : len(plane)] @ plane
    rows += [
        (
            view.label(word),
            f"{words[head]} → {words[word]}",
            *(points[head] - points[word]).tolist(),
        )
        for head, word in view.arcs
    ]
    return pd.DataFrame(rows, columns=["relation", "edge", "x", "y"])


def relations_figure(points: pd.DataFrame) -> go.Figure:
    hidden = {"showticklabels": False, "showgrid": False, "zeroline": False}
    figure = new_figure(440, xaxis=hidden, yaxis=hidden)
    sample, own = points[points["edge"] == ""], points[points["edge"] != ""]
    looks = dict(
        zip(sample["relation"].unique(), zip(CATEGORIES, _SYMBOLS, strict=True), strict=False)
    )
    for name, (colour, symbol) in looks.items():
        part = sample[sample["relation"] == name]
        figure.add_scatter(
            x=part["x"],
            y=part["y"],
            name=plain(name),
            mode="markers",
            hoverinfo="name",
            marker={"color": colour, "symbol": symbol, "size": 7, "opacity": 0.55},
        )
    styles = [looks.get(name, (GREY, "circle")) for name in own["relation"]]
    return figure.add_scatter(
        x=own["x"],
        y=own["y"],
        mode="markers+text" if len(own) <= _MOST_NAMED else "markers",
        text=list(map(plain, own["edge"])),
        textposition=[("top center", "bottom center")[place % 2] for place in range(len(own))],
        hovertext=list(map(plain, own["edge"] + ": " + own["relation"])),
        hoverinfo="text",
        cliponaxis=False,
        showlegend=False,
        marker={
            "color": [colour for colour, _ in styles],
            "symbol": [symbol for _, symbol in styles],
            "size": 17,
            "line": {"width": 2, "color": INK},
        },
    )
