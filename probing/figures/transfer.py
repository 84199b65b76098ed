"""The Languages page: the transfer matrix, and one sentence in two languages."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from probing.corpus.language import Language
from probing.figures.palette import BLUE, GREY, VERMILION, lighter
from probing.figures.plate import Picture
from probing.figures.plotly_base import plain
from probing.figures.relations import edge_points, relations_figure
from probing.figures.result_groups import grid_figure, grid_text
from probing.figures.sentence_tree import picture_of
from probing.figures.series_style import hover
from probing.figures.svg import INK
from probing.findings.exhibit import Chart
from probing.sentence.result import LayerView

_ROW = 26  # pixels


def transfer_figure(chart: Chart, chosen: tuple[int, int]) -> go.Figure:
    """Draw the transfer matrix, with a frame around the (row, column) that is `chosen`.

    A click gives a point whose y is the row and whose x is the column.
    """
    rows = len(chart.series)
    columns = len(chart.series[0].points)
    figure = grid_figure(chart).update_layout(
        height=100 + _ROW * rows, showlegend=False, margin_r=24
    )
    figure.update_xaxes(side="top", tickangle=-45, range=[-0.5, columns - 0.5], fixedrange=True)
    figure.update_yaxes(autorange=False, range=[rows - 0.5, -0.5], fixedrange=True)
    shades = [lighter(GREY, 0.95), lighter(BLUE, 0.75), lighter(BLUE, 0.25)]
    figure.update_traces(colorscale=shades, texttemplate=None, hoverinfo="skip")
    cells = [
        (row, column, each.name, point)
        for row, each in enumerate(chart.series)
        for column, point in enumerate(each.points)
    ]
    # A heatmap's cells cannot be selected, so unseen markers take the clicks.
    unchanged = {"marker_opacity": 0, "textfont_color": INK}
    figure.add_scatter(
        x=[column for _, column, _, _ in cells],
        y=[row for row, _, _, _ in cells],
        mode="markers+text",
        text=[grid_text(point, chart) for *_, point in cells],
        textfont_color=INK,
        hovertext=[hover(f"{name} → {point.x}", point, chart) for *_, name, point in cells],
        hoverinfo="text",
        marker={"symbol": "square", "size": _ROW, "opacity": 0},
        selected=unchanged,
        unselected=unchanged,
    )
    row, column = chosen
    figure.add_shape(
        type="rect",
        x0=column - 0.5,
        x1=column + 0.5,
        y0=row - 0.5,
        y1=row + 0.5,
        line={"color": VERMILION, "width": 3},
    )
    # Below the line, no row is one language.
    return figure.add_hline(columns - 0.5, line={"color": GREY, "width": 2})


def translation_picture(view: LayerView, language: Language) -> Picture:
    return picture_of(view, f"Probe on {language.name}")


def pair_edges(views: Mapping[Language, LayerView]) -> pd.DataFrame:
    """Join the `edge_points` of sentences under one probe, adding `word` and `language`.

    The training edges come first, and both of those columns are empty for them.
    """
    parts, training = [], pd.DataFrame()
    for language, view in views.items():
        points = edge_points(view)
        assert points is not None
        is_own = points["edge"] != ""
        training = points[~is_own].assign(word="", language="")
        words = [view.analysis.labels[word] for _, word in view.arcs]
        parts.append(points[is_own].assign(word=words, language=language.name))
    return pd.concat([training, *parts], ignore_index=True)


def pair_edges_figure(edges: pd.DataFrame) -> go.Figure:
    """Plot the edges, with the first language's points filled and the second's hollow."""
    figure = relations_figure(edges)
    own = edges[edges["edge"] != ""]
    names = own["language"].unique()
    points = figure.data[-1]
    is_first = (own["language"] == names[0]).tolist()
    colours = list(points.marker.color)
    points.update(
        mode="markers",  # like links lie too close for their words to be written
        marker_color=[
            colour if first else lighter(colour, 1)
            for colour, first in zip(colours, is_first, strict=True)
        ],
        marker_line={
            "color": [
                INK if first else colour for colour, first in zip(colours, is_first, strict=True)
            ],
            "width": [2 if first else 3.5 for first in is_first],
        },
    )
    for name, symbol in zip(names, ("circle", "circle-open"), strict=True):
        marker = {"symbol": symbol, "size": 14, "color": GREY, "line_width": 2}
        figure.add_scatter(x=[None], y=[None], name=plain(name), mode="markers", marker=marker)
    return figure
