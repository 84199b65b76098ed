"""Results by category: boxes, bars, dots and a grid. Categories stand at numbered places, so that
a name which looks like a number or a date stays a name."""

import math
import textwrap
from typing import Any

import numpy as np
import plotly.graph_objects as go

from probing.figures.palette import BLUE, GREY, VERMILION, faint, lighter
from probing.figures.plotly_base import new_figure, plain
from probing.figures.series_style import hover, shown, style_of
from probing.figures.svg import INK
from probing.findings.exhibit import Chart, Point, Series
from probing.findings.wording import decimal, marked
from probing.glossary import glosses
from probing.study.table import RANDOM_WORDS, TAG_WINDOW, control_title

_ROW = 24
_LARGE_TYPE = 17  # pixels, for a projector
_LONGEST_NAME = 24  # letters on one line, which leaves a phone room for the plot


def box_figure(chart: Chart, height: int) -> go.Figure:
    places = _places(chart)
    figure = new_figure(
        height,
        xaxis=_category_axis(places) | {"range": [-0.6, len(places) - 0.4]},
        yaxis={"title_text": plain(chart.y_title), "autorangeoptions_include": 0},
        showlegend=False,
    )
    figure.update_xaxes(
        ticktext=[
            _on_two_lines(point.x, RANDOM_WORDS) + ("" if point.defined else "<br>(undefined)")
            for series in chart.series
            for point in series.points
        ]
    )
    for series in chart.series:
        style = style_of(series)._replace(symbol="circle")
        for point in series.points:
            place = places[point.x]
            fits = [fit for fit in point.fits if math.isfinite(fit.value)]
            values = [fit.value for fit in fits]
            if point.defined and len(values) > 1:
                figure.add_box(
                    x0=place,
                    y=values,
                    width=0.6,
                    boxpoints=False,
                    boxmean=True,
                    hoverinfo="skip",
                    line={"color": style.colour, "width": 1.5},
                    fillcolor=faint(style.colour, 0.15),
                )
            step = min(0.08, 0.44 / max(len(fits), 1))
            figure.add_scatter(
                x=[place + step * (index - (len(fits) - 1) / 2) for index in range(len(fits))],
                y=values,
                name=plain(point.x),
                mode="markers",
                cliponaxis=False,
                marker=style.marker([fit.flag for fit in fits], 7 if len(fits) > 5 else 10),
                hovertext=[
                    f"{hover(f'{point.x}, mean', point, chart)}<br>repeat {fit.repeat}: "
                    f"{decimal(fit.value, 3)}"
                    for fit in fits
                ],
                hoverinfo="text",
            )
    return figure


def bar_figure(chart: Chart, value_range: tuple[float, float] | None = None) -> go.Figure:
    places = _places(chart)
    figure = _rows_figure(chart, places, 32).update_layout(showlegend=False, barmode="overlay")
    low, high = value_range or bar_range([chart])
    figure.update_xaxes(range=[low, high])
    for series in chart.series:
        colour, points = style_of(series).colour, series.points
        figure.add_bar(
            y=[places[point.x] for point in points],
            x=[shown(point.value, chart) for point in points],
            name=plain(series.name),
            orientation="h",
            width=0.7,
            marker={
                "color": [faint(colour, 0.12) if point.flag else colour for point in points],
                "line": {"color": colour, "width": 1.5},
            },
            error_x={
                "array": [_reach(point)[1] - _end(point) for point in points],
                "arrayminus": [_end(point) - _reach(point)[0] for point in points],
                "color": GREY,
                "thickness": 1.5,
            },
            hovertext=[hover(str(point.x), point, chart) for point in points],
            hoverinfo="text",
        )
        for point in points:
            figure.add_annotation(
                x=max(_reach(point)[1], 0),
                y=places[point.x],
                xanchor="left",
                xshift=6,
                text=marked(decimal(point.value), point),
                showarrow=False,
            )
    return figure


def bar_range(charts: list[Chart]) -> tuple[float, float]:
    """Return one scale for bar charts that stand side by side, with room for their labels."""
    ends = [0.0, 0.05]
    for chart in charts:
        for series in chart.series:
            for point in series.points:
                ends.extend(_reach(point))
    span = max(ends) - min(ends)
    return min(ends) - 0.02 * span, max(ends) + 0.25 * span


def dot_figure(chart: Chart) -> go.Figure:
    places = _places(chart)
    names = [textwrap.wrap(str(name), _LONGEST_NAME) for name in places]
    has_two_lines = any(len(lines) > 1 for lines in names)
    figure = _rows_figure(chart, places, _ROW + 12 if has_two_lines else _ROW)
    figure.update_yaxes(showgrid=True, ticktext=["<br>".join(map(plain, each)) for each in names])
    for series in chart.series:
        figure.add_scatter(
            y=[places[point.x] for point in series.points],
            x=[shown(point.value, chart) for point in series.points],
            name=plain(series.name),
            mode="markers",
            cliponaxis=False,
            marker=style_of(series).marker([point.flag for point in series.points], 11),
            error_x=_whiskers(series, chart) if series.whiskers else None,
            hovertext=[
                f"{hover(f'{series.name}, {point.x}', point, chart)}<br>"
                + plain(glosses(str(point.x).split()[:1]))
                for point in series.points
            ],
            hoverinfo="text",
        )
    return figure


def _whiskers(series: Series, chart: Chart) -> dict[str, Any]:
    return {
        "array": [shown(point.high - point.value, chart) for point in series.points],
        "arrayminus": [shown(point.value - point.low, chart) for point in series.points],
        "color": style_of(series).colour,
        "thickness": 1.5,
    }


def grid_figure(chart: Chart) -> go.Figure:
    """Draw a heatmap with a row for each series and a column for each category.

    The cells are coloured as shares if the chart is `from_zero`, and otherwise as signed changes.
    """
    places = _places(chart)
    lines, headings = grid_lines(chart)
    rows: dict[float | str, int] = {
        series.name: line for line, series in zip(lines, chart.series, strict=True)
    }
    count = len(lines) + len(headings)
    figure = new_figure(
        90 + min(48, max(_ROW + 4, 340 // count)) * count,
        xaxis=_category_axis(places) | {"title_text": plain(chart.x_title)},
        yaxis=_category_axis(rows) | {"title_text": plain(chart.y_title), "autorange": "reversed"},
    )
    cells, texts, hovers = (np.full((count, len(places)), None) for _ in range(3))
    if headings:
        texts.fill("")  # Plotly would write "null" across a heading's line.
    for line, series in zip(lines, chart.series, strict=True):
        for point in series.points:
            cell = line, places[point.x]
            cells[cell], texts[cell] = shown(point.value, chart), grid_text(point, chart)
            hovers[cell] = hover(_cell_name(series, point, chart), point, chart)
    values = [cell for cell in cells.flat if cell is not None] or [0]
    reach = max(0.01, *map(abs, values))
    figure.update_xaxes(ticktext=[_on_two_lines(x, TAG_WINDOW) for x in places])
    if chart.framed:
        row, column = lines[chart.framed[0]], chart.framed[1]
        figure.add_shape(
            type="rect",
            x0=column - 0.5,
            x1=column + 0.5,
            y0=row - 0.5,
            y1=row + 0.5,
            line={"color": VERMILION, "width": 3},
        )
    figure.add_heatmap(
        z=cells.tolist(),
        zmin=min(values) if chart.from_zero else -reach,
        zmax=reach,
        colorscale=grid_shades(chart),
        showscale=False,
        xgap=2,
        ygap=2,
        text=texts.tolist(),
        texttemplate="%{text}",
        textfont_color=INK,
        hovertext=hovers.tolist(),
        hoverinfo="text",
    )
    if headings:
        _add_headings(figure, headings)
    return figure


def grid_lines(chart: Chart) -> tuple[list[int], dict[int, str]]:
    """Return the line that each series of a grid stands on, and the headings by their lines."""
    lines: list[int] = []
    headings: dict[int, str] = {}
    for row in range(len(chart.series)):
        if row in chart.headings:
            headings[row + len(headings)] = chart.headings[row]
        lines.append(row + len(headings))
    return lines, headings


def grid_shades(chart: Chart) -> list[str]:
    """Return a grid's colours from low to high. Under dark text, they suit both themes."""
    pale = lighter(GREY, 0.9)
    if chart.headings:
        # Its rows are compared in their best layers, so most of the range goes to high values.
        return [pale, lighter(BLUE, 0.9), lighter(BLUE, 0.68), lighter(BLUE, 0.35)]
    return [pale, lighter(BLUE)] if chart.from_zero else [lighter(VERMILION), pale, lighter(BLUE)]


def _add_headings(figure: go.Figure, headings: dict[int, str]) -> None:
    """Write the headings on a grid's empty lines, and set the whole grid in large type."""
    for line, heading in headings.items():
        figure.add_annotation(
            x=-0.5,
            y=line + 0.05,
            xanchor="left",
            text=f"<b>{plain(heading)}</b>",
            showarrow=False,
        )
    # Plotly shrinks the cells' text from the layout's size until it fits.
    figure.update_layout(font_size=_LARGE_TYPE)
    figure.update_xaxes(
        tickfont_size=_LARGE_TYPE, title_font_size=_LARGE_TYPE, tickangle=0, side="top"
    )
    figure.update_yaxes(tickfont_size=_LARGE_TYPE, title={"text": "", "standoff": 0})
    figure.update_traces(hoverongaps=False)


def _cell_name(series: Series, point: Point, chart: Chart) -> str:
    if series.name.isdigit():  # Two bare numbers would not say which is which.
        return f"{chart.y_title} {series.name}, {chart.x_title.lower()} {point.x}"
    return f"{series.name}, {point.x}"


def grid_text(point: Point, chart: Chart) -> str:
    """Return what a grid's cell says: a whole percentage, a share, or a signed change."""
    if chart.headings and not point.defined:
        return "–"  # One long word would shrink the type of every cell.
    if chart.percent:
        text = decimal(100 * point.value, 0, signed=not chart.from_zero)
    elif chart.from_zero:
        text = decimal(point.value)
    else:
        text = decimal(point.value, 3, signed=True)
    return marked(text, point)


def _places(chart: Chart) -> dict[float | str, int]:
    names = dict.fromkeys(point.x for series in chart.series for point in series.points)
    return {name: place for place, name in enumerate(names)}


def _category_axis(places: dict[float | str, int]) -> dict[str, Any]:
    names = list(map(plain, places))
    return {
        "tickvals": list(places.values()),
        "ticktext": names,
        "zeroline": False,
        "showgrid": False,
        "ticklabeloverflow": "allow",
    }


def _rows_figure(chart: Chart, places: dict[float | str, int], row: int) -> go.Figure:
    return new_figure(
        90 + row * max(len(places), 4),
        xaxis={"title_text": plain(chart.y_title), "autorangeoptions_include": 0, "zeroline": True},
        yaxis=_category_axis(places)
        | {"title_text": plain(chart.x_title), "range": [len(places) - 0.4, -0.6]},
    )


def _end(point: Point) -> float:
    return point.value if point.defined else 0.0


def _reach(point: Point) -> tuple[float, float]:
    """Return the ends of a point's interval, or the end of its bar twice if it has none."""
    return (point.low, point.high) if math.isfinite(point.low) else (_end(point), _end(point))


def _on_two_lines(label: float | str, control: str) -> str:
    """Return a tick's text, with this control's long title broken between its words."""
    title = control_title(control)
    return plain(label).replace(title, title.replace(" ", "<br>"))
