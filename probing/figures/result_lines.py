"""Results along a numeric axis: layers, depths, ranks or noise."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import plotly.graph_objects as go

from probing.figures.palette import GREY, faint
from probing.figures.plotly_base import new_figure, plain
from probing.figures.series_style import hover, shown, style_of
from probing.findings.exhibit import Chart, Point, Series
from probing.findings.wording import marked

_MOST_TICKS = 13
_LEAST_REACH = 0.01  # on each side of zero, so that a difference of a hair does not fill a figure


def line_figure(chart: Chart, height: int) -> go.Figure:
    xs = sorted({float(p.x) for series in chart.series if not series.flat for p in series.points})
    figure = new_figure(
        height,
        xaxis={"title_text": plain(chart.x_title), "visible": bool(xs), "tickangle": 0},
        yaxis={
            "title_text": plain(chart.y_title),
            "autorangeoptions": {"include": 0} if chart.from_zero else {},
        },
        legend_traceorder="normal",
    )
    if chart.ticks:
        places, names = zip(*chart.ticks, strict=True)
        figure.update_xaxes(tickvals=places, ticktext=list(map(plain, names)))
    elif xs and all(x.is_integer() for x in xs):
        figure.update_xaxes(tick0=0, dtick=math.ceil((xs[-1] - xs[0] + 1) / _MOST_TICKS))
    if len(xs) > 1:
        across = xs
    else:
        middle = xs[0] if xs else 0
        across = [middle - 0.5, middle + 0.5]
    # The first series is drawn last, on top, and still heads the legend.
    traces = [
        trace.update(legendgroup=str(rank), legendrank=rank)
        for rank, series in reversed(list(enumerate(chart.series)))
        for trace in (_flat(series, chart, across) if series.flat else _curve(series, chart))
    ]
    if any(series.whiskers for series in chart.series):
        reach = shown(_LEAST_REACH, chart)
        assert reach is not None
        figure.add_hline(0, line={"color": GREY, "width": 1.5}, layer="below")
        figure.update_layout(showlegend=True, yaxis_autorangeoptions_include=[-reach, reach])
    return figure.add_traces(traces)


def _flat(series: Series, chart: Chart, xs: Sequence[float]) -> Iterator[go.Scatter]:
    style = style_of(series)
    for point in series.points:
        name = marked(series.name, point) if point.defined else f"{series.name} (undefined)"
        yield go.Scatter(
            x=xs,
            y=[shown(point.value, chart)] * len(xs),
            name=plain(name),
            mode="lines",
            line={"color": style.colour, "dash": style.dash, "width": style.width},
            hovertext=hover(series.name, point, chart),
            hoverinfo="text",
        )


def _curve(series: Series, chart: Chart) -> Iterator[go.Scatter]:
    undefined = [point for point in series.points if not point.defined]
    name = f"{series.name} (undefined)" if len(undefined) == len(series.points) else series.name
    style = style_of(series)
    if series.whiskers:
        yield _with_whiskers(series, chart)
        return
    points = list(with_gaps(series))
    if series.role in ("measured", "baseline"):
        yield from _band(series, points, chart)
    yield go.Scatter(
        x=[point.x for point in points],
        y=[shown(point.value, chart) for point in points],
        name=plain(name),
        cliponaxis=False,
        mode="lines" if series.role == "reference" else "lines+markers",
        line={"color": style.colour, "dash": style.dash, "width": style.width},
        marker=style.marker(
            [point.flag for point in points],
            9 if series.role == "measured" and len(points) <= _MOST_TICKS else 6,
        ),
        hovertext=[hover(series.name, point, chart) for point in points],
        hoverinfo="x+text",
    )
    # Where the mean is undefined, the repeats that do have a value stand alone.
    alone = [
        (point.x, fit.value)
        for point in undefined
        for fit in point.fits
        if math.isfinite(fit.value)
    ]
    if alone:
        yield go.Scatter(
            x=[x for x, _ in alone],
            y=[shown(value, chart) for _, value in alone],
            name=plain(f"{series.name}, single repeats"),
            mode="markers",
            marker={"color": style.colour, "symbol": "x-thin-open", "size": 8, "line_width": 1.5},
            hovertext="one repeat; the mean is undefined",
            hoverinfo="x+y+text",
        )


def _with_whiskers(series: Series, chart: Chart) -> go.Scatter:
    style = style_of(series)
    points = series.points
    return go.Scatter(
        x=[point.x for point in points],
        y=[shown(point.value, chart) for point in points],
        name=plain(series.name),
        mode="markers",
        marker=style.marker([point.flag for point in points], 12),
        error_y={
            "array": [shown(point.high - point.value, chart) for point in points],
            "arrayminus": [shown(point.value - point.low, chart) for point in points],
            "color": style.colour,
            "thickness": 2,
            "width": 5,
        },
        hovertext=[hover(series.name, point, chart) for point in points],
        hoverinfo="x+text",
    )


def with_gaps(series: Series) -> Iterator[Point]:
    """Yield the series' points, with an undefined one to break the line at each wide gap."""
    yield from series.points[:1]
    for before, point in pairwise(series.points):
        if float(point.x) - float(before.x) > 2.5 * series.step:
            yield Point(before.x, math.nan)
        yield point


def _band(series: Series, points: Sequence[Point], chart: Chart) -> Iterator[go.Scatter]:
    """Yield the band around a series, as one closed shape for each unbroken run of points."""
    colour = style_of(series).colour
    runs: list[list[tuple[float | str, float, float]]] = [[]]
    for point in points:
        low, high = series.band_at(point)
        if math.isfinite(low):
            runs[-1].append((point.x, low, high))
        else:
            runs.append([])
    for run in filter(None, runs):
        outline = [(x, low) for x, low, _ in run] + [(x, high) for x, _, high in reversed(run)]
        yield go.Scatter(
            x=[x for x, _ in outline],
            y=[shown(y, chart) for _, y in outline],
            mode="lines",
            line={"width": 3 if len(run) == 1 else 0, "color": faint(colour, 0.4)},
            fill="toself",
            fillcolor=faint(colour),
            showlegend=False,
            hoverinfo="skip",
        )
