"""Any chart of `probing.findings` as a matplotlib figure, which needs no browser."""

import io
import math
import textwrap
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib import style as styles
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from probing.exports.print_styles import DASHES, MARKERS
from probing.exports.provenance import has_band
from probing.figures.palette import GREY, VERMILION, lighter
from probing.figures.result_groups import grid_lines, grid_shades, grid_text
from probing.figures.result_lines import with_gaps
from probing.figures.series_style import scale_of, style_of
from probing.figures.svg import INK
from probing.findings.exhibit import Chart, Point, Series
from probing.findings.wording import decimal, marked

_SIZE = 8  # points
_SMALL = 6  # points
_LETTER = 0.56 / 72  # inches across, for each point of size
_LINE = 1.5 / 72
_ROW = 0.19  # inches
_PLOT = 2.0  # inches
_AXIS = 0.5  # inches
_SETTINGS = {
    "font.size": _SIZE,
    "text.parse_math": False,  # a name with two $ is no formula
    "pdf.fonttype": 42,  # conferences refuse Type 3 fonts
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "parsescope",  # the same chart gives the same bytes
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "grid.color": "#E4E6E9",
    "grid.linewidth": 0.5,
    "savefig.dpi": 300,
}
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
# Matplotlib's settings and fonts belong to the process, and each visitor's click is a thread.
_ONE_AT_A_TIME = threading.RLock()


def printed_figure(panels: Mapping[str, Chart], caption: str, width: float) -> Figure:
    """Draw charts of one kind side by side, on one scale, each under its title if it has one.

    The figure is `width` inches wide, with `caption` in small type at its foot.
    """
    draw = {"lines": _lines, "dots": _dots, "bars": _bars, "boxes": _boxes, "grid": _grid}
    first = next(iter(panels.values()))
    values_run_up = first.kind == "lines"
    panel_width = width / len(panels)
    with _settings():
        figure = Figure(layout="constrained")
        (row,) = figure.subplots(
            1, len(panels), squeeze=False, sharey=values_run_up, sharex=not values_run_up
        )
        height = 0.0
        for axes, (title, chart) in zip(row, panels.items(), strict=True):
            needed = draw[chart.kind](axes, chart, panel_width) + _AXIS
            if title:
                heading = _wrapped(title, panel_width - 2 * _AXIS)
                axes.set_title(heading, size=_SIZE, weight="bold")
                needed += (heading.count("\n") + 1) * _SIZE * _LINE
            if values_run_up:
                axes.label_outer()
            height = max(height, needed)
        if first.kind in ("lines", "dots"):
            height += _legend(figure, _with_all_series(list(panels.values())), width)
        if caption:
            text = _wrapped(caption, width - 0.15, _SMALL)
            figure.supxlabel(text, x=0.05 / width, ha="left", size=_SMALL, color="#555555")
            height += (text.count("\n") + 1) * _SMALL * _LINE
        figure.set_size_inches(width, height)
        return figure


def figure_bytes(figure: Figure, format: str, title: str) -> bytes:
    with _settings():
        metadata = {"Title": _clean(title)} | _NO_DATE[format]
        file = io.BytesIO()
        figure.savefig(file, format=format, metadata=metadata)
    return file.getvalue()


@contextmanager
def _settings() -> Iterator[None]:
    with _ONE_AT_A_TIME, styles.context(["default", _SETTINGS]):
        yield


def _with_all_series(charts: Sequence[Chart]) -> Chart:
    """Return the first chart, with the series of the others that its legend lacks."""
    entries = {_entry(series) for series in charts[0].series}
    every = list(charts[0].series)
    for chart in charts[1:]:
        every += [series for series in chart.series if _entry(series) not in entries]
        entries.update(map(_entry, chart.series))
    return replace(charts[0], series=every)


def _lines(axes: Axes, chart: Chart, width: float) -> float:
    scale = scale_of(chart)
    for series in reversed(chart.series):  # the first is drawn on top
        look = _look(series)
        if series.flat:
            for point in filter(lambda point: point.defined, series.points):
                axes.axhline(scale * point.value, **look, label=series.name)
            continue
        points = list(with_gaps(series))
        if series.whiskers:
            axes.axhline(0, color=GREY, linewidth=0.8, zorder=1)
            for point in points:
                ends = scale * point.low, scale * point.high
                axes.plot([point.x] * 2, ends, color=look["color"], linewidth=0.9, marker="_")
        elif has_band(series):
            _band(axes, series, points, scale)
        xs = [point.x for point in points]
        values = [scale * point.value for point in points]
        unflagged = [not point.flag for point in points]
        axes.plot(xs, values, **look, label=series.name, markevery=unflagged)
        doubted = [
            (point.x, scale * point.value) for point in points if point.flag and point.defined
        ]
        _marks(axes, doubted, **look | {"markerfacecolor": "white"})
        # Where the mean is undefined, the repeats that do have a value stand alone.
        alone = [
            (point.x, scale * fit.value)
            for point in points
            if not point.defined
            for fit in point.fits
        ]
        _marks(axes, alone, **look | {"marker": "x"})
    places = [
        float(point.x) for series in chart.series if not series.flat for point in series.points
    ]
    if chart.ticks:
        _ticks(axes, chart.ticks, width)
    elif not places:
        axes.xaxis.set_visible(False)
    elif all(x.is_integer() for x in places):
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    if chart.from_zero:
        axes.update_datalim([(0, 0)], updatex=False)
    axes.autoscale_view()
    axes.set(xlabel=_clean(chart.x_title), ylabel=_wrapped(chart.y_title, _PLOT + 0.2))
    axes.grid(axis="y")
    return _PLOT


def _band(axes: Axes, series: Series, points: Sequence[Point], scale: int) -> None:
    colour = style_of(series).colour
    ends = [(float(point.x), *(scale * end for end in series.band_at(point))) for point in points]
    for is_known, run in groupby(ends, lambda each: math.isfinite(each[1])):
        xs, lows, highs = zip(*run, strict=True)
        if is_known and len(xs) > 1:
            axes.fill_between(xs, lows, highs, color=colour, alpha=0.18, linewidth=0)
        elif is_known:
            axes.vlines(xs, lows, highs, color=colour, alpha=0.4, linewidth=2.5)


def _ticks(axes: Axes, ticks: Sequence[tuple[float, str]], width: float) -> None:
    """Put as many of the ticks on the x axis as fit."""
    share = (max(len(name) for _, name in ticks) + 1) * _SIZE * _LETTER / (width - _AXIS)
    kept = [ticks[0]]
    for tick in ticks[1:]:
        if tick[0] - kept[-1][0] >= 1.2 * share * (ticks[-1][0] - ticks[0][0]):
            kept.append(tick)
    axes.set_xticks(*zip(*kept, strict=True))


def _dots(axes: Axes, chart: Chart, width: float) -> float:
    places = _rows(axes, chart)
    for series in reversed(chart.series):
        for point in series.points:
            look = _look(series) | ({"markerfacecolor": "white"} if point.flag else {})
            _marks(axes, [(scale_of(chart) * point.value, places[point.x])], **look)
            if series.whiskers:
                ends = [scale_of(chart) * end for end in series.band_at(point)]
                axes.plot(ends, [places[point.x]] * 2, color=look["color"], linewidth=0.9)
    axes.grid(axis="y")
    return _ROW * 0.8 * max(len(places), 4)


def _bars(axes: Axes, chart: Chart, width: float) -> float:
    places = _rows(axes, chart)
    scale = scale_of(chart)
    for series in chart.series:
        colour = style_of(series).colour
        for point in series.points:
            place = places[point.x]
            ends = [scale * end for end in series.band_at(point)]
            value = scale * point.value if point.defined else 0
            fill = "white" if point.flag else lighter(colour, 0.25)
            axes.barh(place, value, 0.7, color=fill, edgecolor=colour)
            axes.plot(ends, [place] * 2, color=INK, linewidth=0.8, marker="|", markersize=4)
            axes.annotate(
                marked(decimal(scale * point.value), point),
                (np.nanmax([0, value, *ends]), place),
                (4, 0),
                textcoords="offset points",
                va="center",
            )
    axes.use_sticky_edges = False
    axes.margins(x=0.12)
    return _ROW * 1.2 * max(len(places), 4)


def _boxes(axes: Axes, chart: Chart, width: float) -> float:
    """Draw the boxes on their side, where a group's name has room, and return the height."""
    places = _rows(axes, chart)
    for series in chart.series:
        colour = style_of(series).colour
        for point in series.points:
            place = places[point.x]
            fits = [fit for fit in point.fits if math.isfinite(fit.value)]
            if point.defined and len(fits) > 1:
                line = {"color": colour, "linewidth": 0.8}
                axes.boxplot(
                    [fit.value for fit in fits],
                    positions=[place],
                    widths=0.65,
                    meanline=True,
                    orientation="horizontal",
                    manage_ticks=False,
                    showfliers=False,
                    showmeans=True,
                    boxprops=line,
                    whiskerprops=line,
                    capprops=line,
                    medianprops=line,
                    meanprops=line,
                )
            step = min(0.08, 0.44 / max(len(fits), 1))
            for index, fit in enumerate(fits):
                spot = fit.value, place + step * (index - (len(fits) - 1) / 2)
                fill = "white" if fit.flag else colour
                _marks(axes, [spot], color=colour, marker="o", markersize=2.5, markerfacecolor=fill)
            if not point.defined:
                axes.text(0, place, " (mean undefined)", va="center", size=_SMALL)
    return _ROW * 1.6 * max(len(places), 4)


def _grid(axes: Axes, chart: Chart, width: float) -> float:
    places = _places(chart)
    lines, headings = grid_lines(chart)
    cells = np.full((len(lines) + len(headings), len(places)), math.nan)
    room = (width - 1.4) / len(places)
    size = min(_SIZE - 1, room / (_LETTER * (5 if chart.from_zero else 7)))
    for line, heading in headings.items():
        axes.text(0, line + 0.6, _clean(heading), weight="bold", va="center")
    for row, series in zip(lines, chart.series, strict=True):
        for point in series.points:
            value = scale_of(chart) * point.value
            cells[row, places[point.x]] = value
            text = grid_text(point, chart)
            where = places[point.x] + 0.5, row + 0.5
            axes.text(*where, text if point.defined else "–", size=size, ha="center", va="center")
    values = cells[np.isfinite(cells)].tolist() or [0]
    reach = max(0.01, *map(abs, values))
    axes.pcolormesh(
        cells,
        cmap=LinearSegmentedColormap.from_list("", grid_shades(chart)),
        edgecolors="white",
        vmin=min(values) if chart.from_zero else -reach,
        vmax=reach,
        linewidth=0.5,
    )
    if chart.framed:
        row, column = lines[chart.framed[0]], chart.framed[1]
        frame = Rectangle((column, row), 1, 1, fill=False, color=VERMILION, linewidth=1.5)
        axes.add_patch(frame).set_clip_on(False)
    names = [_clean(name) for name in places]
    axes.set_xticks(np.arange(len(names)) + 0.5, names)
    labels = axes.get_xticklabels()
    crowded = [label for label in labels if len(label.get_text()) * _SIZE * _LETTER > room]
    slanted = labels if len(crowded) > 1 else crowded
    for label in slanted:
        label.set(rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(np.array(lines) + 0.5, [_clean(each.name) for each in chart.series])
    axes.set(xlabel=_clean(chart.x_title), ylabel=_clean(chart.y_title), ylim=(len(cells), 0))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    height = _ROW * max(len(cells), 5)
    return height + 0.4 if crowded else height


def _rows(axes: Axes, chart: Chart) -> dict[float | str, int]:
    """Put the categories down the side and zero on the value axis. Return each category's row."""
    places = _places(chart)
    axes.set_yticks(range(len(places)), list(map(_clean, places)))
    axes.set(xlabel=_clean(chart.y_title), ylabel=_clean(chart.x_title))
    axes.set_ylim(len(places) - 0.4, -0.6)
    axes.axvline(0, color=GREY, linewidth=0.6, zorder=0)
    axes.update_datalim([(0, 0)])
    return places


def _places(chart: Chart) -> dict[float | str, int]:
    names = dict.fromkeys(point.x for series in chart.series for point in series.points)
    return {name: place for place, name in enumerate(names)}


def _look(series: Series) -> dict[str, Any]:
    style = style_of(series)
    is_bare = series.flat or series.role == "reference"
    marker_size = 4.2 if series.role == "measured" else 3.2
    if style.symbol == "star":
        marker_size *= 1.5
    line: object = (0, DASHES[style.dash]) if DASHES[style.dash] else "-"
    return {
        "color": style.colour,
        "linewidth": style.width / 2,
        "linestyle": "" if series.whiskers else line,
        "marker": "" if is_bare else MARKERS[style.symbol],
        "markersize": marker_size,
        "markeredgewidth": 0.8,
    }


def _marks(axes: Axes, spots: Sequence[tuple[Any, float]], **look: Any) -> None:
    if spots:
        look["linestyle"] = ""
        axes.plot(*zip(*spots, strict=True), **look)


def _legend(figure: Figure, chart: Chart, width: float) -> float:
    """Draw the legend above the plot, in as many columns as fit, and return its height."""
    handle = 0.55
    names = [_wrapped(_entry(series), width - handle - 0.1) for series in chart.series]
    bare: dict[str, Any] = {"linestyle": ""} if chart.kind == "dots" else {}
    lines = [Line2D([], [], **_look(series) | bare) for series in chart.series]
    longest = max(len(line) for name in names for line in name.split("\n"))
    columns = min(len(names), max(1, int(width / (longest * _SIZE * _LETTER + handle))))
    figure.legend(
        lines,
        names,
        loc="outside upper center",
        ncols=columns,
        frameon=False,
        handlelength=3,
        columnspacing=1,
        handletextpad=0.5,
        labelspacing=0.3,
        borderpad=0,
    )
    return math.ceil(sum(name.count("\n") + 1 for name in names) / columns) * _SIZE * _LINE


def _entry(series: Series) -> str:
    if not any(point.defined for point in series.points):
        return f"{series.name} (undefined)"
    return marked(series.name, series.points[0]) if series.flat else series.name


def _wrapped(text: str, inches: float, size: float = _SIZE) -> str:
    return textwrap.fill(_clean(text), max(10, int(inches / (size * _LETTER))))


def _clean(text: object) -> str:
    """Replace what XML cannot hold: control characters, and a file's name that is not Unicode."""
    return "".join(map(_printable, str(text)))


def _printable(character: str) -> str:
    if character.isspace():
        return " "
    return character if character.isprintable() else "\ufffd"
