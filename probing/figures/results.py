"""Any chart of `probing.findings` as a Plotly figure."""

from collections.abc import Sequence

import plotly.graph_objects as go

from probing.figures.result_groups import bar_figure, bar_range, box_figure, dot_figure, grid_figure
from probing.figures.result_lines import line_figure, poster_figure
from probing.findings.exhibit import Chart, Exhibit

HEIGHT = 400


def result_figure(chart: Chart, beside: Sequence[Chart] = ()) -> go.Figure:
    """Draw a chart. Bars and posters share their scale with the charts `beside` them."""
    match chart.kind:
        case "lines" if chart.poster:
            return poster_figure(chart, beside)
        case "lines":
            return line_figure(chart, _height_for(len(chart.series)))
        case "boxes":
            return box_figure(chart, HEIGHT)
        case "bars":
            return bar_figure(chart, bar_range([chart, *beside]))
        case "dots":
            return dot_figure(chart)
        case "grid":
            return grid_figure(chart)


def alt_text(exhibit: Exhibit) -> str:
    chart = exhibit.chart
    against = f" against {chart.x_title}" if chart.x_title else ""
    names = ", ".join(series.name for series in chart.series)
    said = " ".join(finding.text for finding in exhibit.findings)
    if chart.kind == "grid":
        return f"Heatmap. Rows: {chart.y_title} ({names}). Columns: {chart.x_title}. {said}".strip()
    return f"Chart of {chart.y_title}{against}: {names}. {said}".strip()


def _height_for(lines: int) -> int:
    """Up to ten lines fit a laptop's first screen. Beyond that, the legend needs the room."""
    return HEIGHT + 4 * min(max(lines - 4, 0), 6) + 20 * max(lines - 10, 0)
