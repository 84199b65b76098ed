"""A result's chart as a page shows it: in large type, with a few lines named at their ends."""

import math
from collections.abc import Sequence
from dataclasses import replace

import plotly.graph_objects as go

from probing.figures.end_labels import label_ends
from probing.figures.plotly_base import LARGE_TYPE
from probing.figures.results import result_figure
from probing.figures.series_style import scale_of
from probing.findings.exhibit import Chart

_MOST_LABELLED = 7  # lines; more of them are easier to find in a legend
_MOST_TICKS = 7  # which a phone has room for
_THICKER = 1.3
_TALLER = 1.25  # so that a row has room for a name on two lines


def projector_figure(chart: Chart, beside: Sequence[Chart] = ()) -> go.Figure:
    """Draw a chart for a projector. Bars and lines share their scale with the charts `beside`."""
    renamed = [replace(series, name=series.short_name or series.name) for series in chart.series]
    figure = in_large_type(result_figure(replace(chart, series=renamed), beside))
    if chart.kind == "dots" and any("<br>" in name for name in figure.layout.yaxis.ticktext or ()):
        figure.layout.height = round(figure.layout.height * _TALLER)
    if chart.kind != "lines" or any(series.whiskers for series in chart.series):
        return figure
    lines = [trace for trace in figure.data if trace.name]
    for trace in lines:
        if trace.line.width:
            trace.line.width *= _THICKER
    _thin_out_ticks(figure, chart)
    scale = _scale([chart, *beside])
    if scale is None:
        return figure
    # Only a legend can name what is undefined, and the single repeats that stand in for it.
    has_ends = all(any(point.defined for point in series.points) for series in chart.series)
    if has_ends and len(lines) == len(chart.series) <= _MOST_LABELLED:
        label_ends(figure, *scale)
    elif beside:
        figure.update_yaxes(range=scale)
    return figure


def in_large_type(figure: go.Figure) -> go.Figure:
    """Enlarge the figure's type in place, and return the figure."""
    axis = {"tickfont_size": LARGE_TYPE, "title_font_size": LARGE_TYPE}
    figure.update_layout(font_size=LARGE_TYPE, legend_font_size=LARGE_TYPE)
    return figure.update_xaxes(**axis).update_yaxes(**axis, title_standoff=14)


def _thin_out_ticks(figure: go.Figure, chart: Chart) -> None:
    if chart.ticks:
        figure.update_xaxes(tickangle=None, autotickangles=[0, 45, 90])
    elif figure.layout.xaxis.dtick:
        xs = [x for trace in figure.data for x in trace.x]
        figure.update_xaxes(dtick=math.ceil((max(xs) - min(xs) + 1) / _MOST_TICKS))


def _scale(charts: Sequence[Chart]) -> tuple[float, float] | None:
    """Return a range that holds every value and band of the charts, or None if there is none."""
    values: list[float] = []
    for chart in charts:
        for series in chart.series:
            has_band = series.role in ("measured", "baseline") and not series.flat
            for point in series.points:
                values.append(point.value)
                if has_band:
                    values += series.band_at(point)
                if not point.defined:
                    values += [fit.value for fit in point.fits]
    values = [value * scale_of(charts[0]) for value in values if math.isfinite(value)]
    if not values:
        return None
    if charts[0].from_zero:
        values.append(0)
    margin = 0.05 * (max(values) - min(values) or 1)
    return min(values) - margin, max(values) + margin
