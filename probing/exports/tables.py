"""The numbers of one chart, as a table for `probing.study.table.to_csv`."""

import html
from collections.abc import Iterator
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from probing.figures.series_style import shown
from probing.findings.exhibit import Chart

Record = dict[str, object]


def chart_table(chart: Chart) -> pd.DataFrame:
    """A row for each point, in the chart's units, with its interval, its flag and its repeats."""
    ticks: dict[float | str, str] = dict(chart.ticks)
    x, y = _titles(chart.x_title, "value" if chart.kind == "grid" else chart.y_title)
    rows = []
    for series in chart.series:
        for point in series.points:
            row: Record = {
                "series": series.name,
                x: "" if series.flat else ticks.get(point.x, _whole(point.x)),
                y: shown(point.value, chart),
                "low": shown(point.low, chart),
                "high": shown(point.high, chart),
                "flag": point.flag,
            }
            if len(point.fits) > 1:
                row |= {f"repeat {fit.repeat}": shown(fit.value, chart) for fit in point.fits}
            rows.append(row)
    return pd.DataFrame(rows, dtype=object)


def figure_table(figure: go.Figure) -> pd.DataFrame:
    """A row for each cell of a heatmap, or for each point of a named trace."""
    rows: list[Record] = []
    for trace in figure.data:
        if trace.type == "heatmap":
            rows += _cells(trace, figure.layout)
        elif trace.name and trace.x is not None and trace.y is not None:
            rows += _points(trace, figure)
    return pd.DataFrame(rows, dtype=object)


def as_typed(text: str | None) -> str:
    """Undoes `probing.figures.plotly_base.plain`."""
    return html.unescape((text or "").replace("<br>", " "))


def _cells(trace: go.Heatmap, layout: go.Layout) -> Iterator[Record]:
    rows, columns = _tick_names(layout.yaxis), _tick_names(layout.xaxis)
    if trace.customdata is not None:
        # Ticks cut a long word short. On the diagonal, the hover text has it whole, twice.
        pairs = (as_typed(row[place]) for place, row in enumerate(trace.customdata))
        rows = columns = dict(enumerate(pair[: (len(pair) - len(" – ")) // 2] for pair in pairs))
    for row, values in enumerate(trace.z):
        for column, value in enumerate(values):
            yield {
                "row": row,
                "row label": rows.get(row, ""),
                "column": column,
                "column label": columns.get(column, ""),
                "value": value,
            }


def _points(trace: Any, figure: go.Figure) -> Iterator[Record]:
    across, up = figure.layout.xaxis, figure.layout.yaxis
    sideways = getattr(trace, "orientation", None) == "h" or (up.ticktext and not across.ticktext)
    places, values = (trace.y, trace.x) if sideways else (trace.x, trace.y)
    errors = getattr(trace, "error_x" if sideways else "error_y", None)
    across, up = (up, across) if sideways else (across, up)
    names = _tick_names(across)
    if names and not sideways:
        names |= _whole_words(figure)
    x, y = _titles(as_typed(across.title.text), as_typed(up.title.text))
    for index, (place, value) in enumerate(zip(places, values, strict=True)):
        row: Record = {"series": as_typed(trace.name), x: _whole(place)}
        row |= {"label": names.get(place, "")} if names else {}
        row[y] = value
        if errors and errors.array is not None and value is not None:
            below = errors.array if errors.arrayminus is None else errors.arrayminus
            if errors.array[index] is not None:
                row |= {"low": value - below[index], "high": value + errors.array[index]}
        yield row


def _whole_words(figure: go.Figure) -> dict[Any, str]:
    """Ticks cut a long word short. The hover text has it whole."""
    return {
        place: as_typed(word)
        for trace in figure.data
        if trace.customdata is not None
        for place, word in zip(trace.x, trace.customdata, strict=True)
        if isinstance(word, str)
    }


def _tick_names(axis: Any) -> dict[Any, str]:
    return dict(zip(axis.tickvals or (), map(as_typed, axis.ticktext or ()), strict=False))


def _titles(x: str, y: str) -> tuple[str, str]:
    return x or "x", y if y and y != x else "value"


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value
