"""Series that a reader can tell apart in black and white."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from probing.figures.palette import CATEGORIES, GREY
from probing.figures.series_style import style_of
from probing.findings.exhibit import Chart

# These map Plotly's names of dashes and markers to what matplotlib takes.
DASHES = {
    "solid": (),
    "dash": (3.5, 2),
    "dot": (1, 1.5),
    "dashdot": (3.5, 1.5, 1, 1.5),
    "longdash": (8, 2.5),
    "longdashdot": (8, 2, 1, 2),
}
MARKERS = {
    "circle": "o",
    "square": "s",
    "triangle-up": "^",
    "diamond": "D",
    "triangle-down": "v",
    "star": "*",
    "cross": "P",
    "x": "X",
    "triangle-left": "<",
    "triangle-right": ">",
    "pentagon": "p",
}


def in_print(chart: Chart) -> Chart:
    """Restyle a chart of lines or dots so that its series differ in black and white.

    A series keeps its look unless an earlier one has it. Level lines have no markers.
    """
    if chart.kind not in ("lines", "dots"):
        return chart
    colours: list[str] = []
    dashes: dict[bool, list[str]] = {True: [], False: []}
    markers: list[str] = []
    styled = []
    for series in chart.series:
        colour, dash, marker, _ = style_of(series)
        is_bare = series.flat or series.role == "reference"
        if colour != GREY:
            colour = _least_used(colour, CATEGORIES, colours)
        dash = _least_used(dash, list(DASHES), dashes[is_bare])
        if not is_bare:
            marker = _least_used(marker, list(MARKERS), markers)
        styled.append(replace(series, look=(colour, dash, marker)))
    return replace(chart, series=styled)


def panels_in_print(panels: Mapping[str, Chart]) -> dict[str, Chart]:
    """Restyle a figure's panels together, so that series of one name look alike in all of them."""
    if not panels:
        return {}
    by_name = {series.name: series for chart in panels.values() for series in chart.series}
    together = in_print(replace(next(iter(panels.values())), series=list(by_name.values())))
    looks = {series.name: series.look for series in together.series}
    restyled = {}
    for title, chart in panels.items():
        styled = [replace(series, look=looks[series.name]) for series in chart.series]
        restyled[title] = replace(chart, series=styled)
    return restyled


def _least_used(own: str, others: Sequence[str], used: list[str]) -> str:
    chosen = min((own, *others), key=used.count)
    used.append(chosen)
    return chosen
