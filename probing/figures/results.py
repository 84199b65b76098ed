"""Any chart of `probing.findings` as a Plotly figure."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from probing.figures.plotly_base import new_figure, plain
from probing.figures.result_groups import bar_figure, bar_range, box_figure, dot_figure, grid_figure
from probing.figures.result_lines import line_figure
from probing.findings.exhibit import Chart, Exhibit

HEIGHT = 400


def result_figure(chart: Chart, beside: Sequence[Chart] = ()) -> go.Figure:
    """Draw a chart. Bars share their scale with the charts `beside` them."""
    match chart.kind:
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


def panel_figure(panels: Mapping[str, Chart]) -> go.Figure:
    """Draw charts of one kind side by side, on one scale, each under its title."""
    charts = list(panels.values())
    parts = [result_figure(chart, charts) for chart in charts]
    figure = new_figure(max(part.layout.height for part in parts) + 60, margin_t=40)
    figure.set_subplots(
        1,
        len(parts),
        shared_yaxes=charts[0].kind == "lines",
        subplot_titles=list(map(plain, panels)),
    )
    named = set()
    for column, part in enumerate(parts, 1):
        for trace in part.data:
            if trace.name:
                trace.update(legendgroup=trace.name, showlegend=trace.name not in named)
                named.add(trace.name)
            figure.add_trace(trace, 1, column)
        figure.update_xaxes(part.layout.xaxis.to_plotly_json(), col=column)
        figure.update_yaxes(part.layout.yaxis.to_plotly_json(), col=column)
    return figure.update_layout(legend={"y": -0.2, "yanchor": "top"})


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
