"""A result as a figure or a table, ready for a paper."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd
from markupsafe import escape

from probing.errors import ProbingError, shorten
from probing.exports.booktabs import booktabs
from probing.exports.print_styles import in_print, panels_in_print
from probing.exports.provenance import Provenance, band_of, bands_of, brackets_of
from probing.exports.side_by_side import SideBySide
from probing.exports.tables import chart_table
from probing.figures.plotly_base import CONFIG, plain
from probing.figures.results import panel_figure, result_figure
from probing.findings.exhibit import Chart, Exhibit, Finding, Point, Series
from probing.findings.wording import DAGGER, Estimate, decimal, listed
from probing.public_names import public_name
from probing.storage import absolute, write_whole
from probing.study.table import to_csv

if TYPE_CHECKING:
    import plotly.graph_objects as go
    from matplotlib.figure import Figure

PICTURES = ("svg", "png", "pdf", "html")
TABLES = ("csv", "tex")
WIDTH = 5.5  # inches
_WIDTHS = (2.5, 20)  # the least and the most, in inches
_LETTERS_ACROSS = 100  # of a Plotly figure's caption
_CAPTION_LINE = 15  # pixels
_MOST_DECIMALS = 8


@dataclass(frozen=True, eq=False, repr=False)
class ResultTable:
    name: str
    title: str
    entries: pd.DataFrame  # laid out as printed; a cell is text, or an `Estimate`
    data: pd.DataFrame  # as numbers
    source: Provenance
    notes: str
    findings: Sequence[Finding] = ()
    heading: str = ""  # stands over all columns but the first, and says what they hold

    @property
    def cells(self) -> pd.DataFrame:
        """Return the table as text."""
        return self._titled_entries.map(str)

    @property
    def _titled_entries(self) -> pd.DataFrame:
        entries = self.entries.set_axis(
            self.source.titled_apart(list(map(str, self.entries))), axis=1
        )
        names = entries.iloc[:, 0].tolist()
        if all(isinstance(name, str) for name in names):
            entries = entries.copy()
            entries.iloc[:, 0] = self.source.titled_apart(names)
        return entries

    @property
    def caption(self) -> str:
        """Give the title, then say what was measured on what, and what the marks mean."""
        notes = " ".join([self.notes, *_warnings(self.findings)]).strip()
        estimates = [cell for cell in self.entries.to_numpy().flat if isinstance(cell, Estimate)]
        source = self.source
        is_explained = source.band or "interval" in f"{self.title} {notes}"
        if any(each.interval_text for each in estimates) and not is_explained:
            source = source._replace(band="Brackets give 95% intervals")
        if any(each.flagged for each in estimates) and DAGGER not in notes:
            notes += f" A dagger ({DAGGER}) marks a value that is flagged as doubtful."
        return f"{_as_sentence(source.titled(self.title))} {_caption(source, notes)}".strip()

    def latex(self) -> str:
        """Return the table as LaTeX that needs only booktabs."""
        return booktabs(self._titled_entries, self.caption, self.name, self.heading)

    def html(self) -> str:
        """Return the table as HTML, without its caption. All of its text is escaped."""
        cells = self.cells
        if self.heading:
            above = ["", *[self.heading] * (len(cells.columns) - 1)]
            cells.columns = pd.MultiIndex.from_arrays([above, cells.columns])
        return cells.to_html(index=False, border=0, escape=True)

    def content(self, format: str) -> str:
        return self.latex() if format == "tex" else to_csv(self.data)

    def save(self, path: str | Path) -> Path:
        """Write the table as .tex or .csv, by the suffix of `path`, and return the full path."""
        target = absolute(path)
        write_whole(target, self.content(_format_of(path, TABLES)))
        return target

    def __repr__(self) -> str:
        return "\n".join(
            filter(None, (self.heading, self.cells.to_string(index=False), self.caption))
        )

    def _repr_html_(self) -> str:
        return f"{self.html()}<p>{plain(self.caption)}</p>"


class ResultFigure:
    """A chart with its provenance. A notebook shows it as a picture."""

    def __init__(self, name: str, title: str, exhibit: Exhibit, source: Provenance) -> None:
        self.name = name
        self.title = title
        self.exhibit = replace(exhibit, chart=in_print(exhibit.chart))
        self.source = source._replace(band=bands_of(exhibit.chart))
        panels = {name: _titled(each.chart, source) for name, each in exhibit.panels.items()}
        self._panels = panels_in_print(panels)
        self._chart = _titled(self.exhibit.chart, source)

    @property
    def caption(self) -> str:
        """Say what was measured on what, and what the bands are."""
        points = [point for series in self.exhibit.chart.series for point in series.points]
        notes = self.exhibit.sample
        if any(point.flag for point in points):
            notes += (
                f" A hollow mark or a dagger ({DAGGER}) shows a value that is flagged as doubtful."
            )
        return _caption(self.source, notes)

    @property
    def table(self) -> ResultTable:
        """Return the figure's points and their intervals as a table."""
        chart = self.exhibit.chart
        level = [
            f"“{series.name}” is at {_cell(chart, series, series.points[0])}"
            for series in chart.series
            if series.flat and not all(each.flat for each in chart.series)
        ]
        compared = f"For comparison, {listed(level)}." if level else ""
        cells = _cells(chart, self.source.models)
        heading = chart.x_title if chart.kind == "grid" else chart.y_title
        return ResultTable(
            self.name,
            self.title,
            cells,
            self.source.stamped(chart_table(chart).infer_objects()),
            self.source._replace(band=brackets_of(chart.series)),
            " ".join(filter(None, (self.exhibit.sample, compared, self.exhibit.doubts))),
            self.exhibit.findings,
            "" if heading in cells else heading,
        )

    def plotly(self) -> "go.Figure":
        import textwrap

        lines = textwrap.wrap(self.caption, _LETTERS_ACROSS)
        figure = panel_figure(self._panels) if self._panels else result_figure(self._chart)
        title = {
            "text": "<br>".join(map(plain, lines)),
            "font_size": 11,
            "x": 0.01,
            "y": 1,
            "yref": "container",
            "yanchor": "top",
            "pad_t": 20,
            "automargin": True,
        }
        room = _CAPTION_LINE * len(lines) + 20
        if self._panels:  # Their titles stand in the margin too, where Plotly does not count them.
            title["automargin"] = False
            figure.layout.margin.t += room
        else:  # When Plotly makes room for a title, it lifts it by all of its lines but one.
            lift = _CAPTION_LINE * (len(lines) - 1)
            title["pad_t"] = 20 + lift
            room += lift
        return figure.update_layout(title=title, height=figure.layout.height + room)

    def matplotlib(self, width: float = WIDTH, caption: bool = True) -> "Figure":
        """Draw the figure `width` inches wide. Without `caption`, its foot has no small print."""
        from probing.exports.printed import printed_figure

        if not (isinstance(width, int | float) and _WIDTHS[0] <= width <= _WIDTHS[1]):
            raise ProbingError("Give a width of {:g} to {:g} inches.".format(*_WIDTHS))
        panels = self._panels or {"": self._chart}
        return printed_figure(panels, self.caption if caption else "", width)

    def picture(self, format: str, width: float = WIDTH, caption: bool = True) -> bytes:
        from probing.exports.printed import figure_bytes

        title = f"{_as_sentence(self.title)} {self.caption}"
        return figure_bytes(self.matplotlib(width, caption), format, title)

    def content(self, format: str, width: float = WIDTH, caption: bool = True) -> str | bytes:
        if format in TABLES:
            return self.table.content(format)
        if format == "html":
            return self.plotly().to_html(CONFIG, div_id="chart")
        return self.picture(format, width, caption)

    def save(self, path: str | Path, *, width: float = WIDTH, caption: bool = True) -> Path:
        """Write the figure as .pdf, .svg, .png or Plotly's .html, or its points as .csv or .tex."""
        content = self.content(_format_of(path, PICTURES + TABLES), width, caption)
        target = absolute(path)
        write_whole(target, content)
        return target

    def __repr__(self) -> str:
        return f"<Figure {self.name}: {self.source.line}>"

    def as_html(self, caption: bool = True) -> str:
        """Return the picture as an element that holds its own data."""
        picture = base64.b64encode(self.picture("png", caption=caption)).decode()
        alt = escape(self.title)
        return f'<img src="data:image/png;base64,{picture}" width="660" alt="{alt}">'

    def _repr_png_(self) -> tuple[str | bytes, dict[str, int]]:
        return self.content("png"), {"width": 660}


Result = ResultFigure | ResultTable


def scores_table(
    name: str, title: str, measures: Sequence[SideBySide], source: Provenance
) -> ResultTable:
    """Return a line for each model, checkpoint and baseline, and a column for each measure."""
    lines: dict[str, dict[str, object]] = {}
    rows = []
    drawn: list[Series] = []
    exhibits = []
    for measure in measures:
        bests, exhibit = measure.bests()
        chart = exhibit.chart
        for pool, series, layers in bests:
            line = lines.setdefault(series.name, {"Model": series.name, "Layer": layers or "–"})
            point = series.points[0]
            line[chart.y_title] = _cell(chart, series, point)
            low, high = series.band_at(point)
            models = {public_name(study.model.name) for study in pool.studies} if pool else set()
            rows.append(
                {
                    "series": pool.run if pool else series.name,
                    "step": pool and pool.step,
                    "layer": layers,
                    "measure": measure.quantity.measure,
                    "value": point.value,
                    "low": low,
                    "high": high,
                    "band": band_of(series, point),
                    "flag": point.flag,
                    "model": "; ".join(sorted(models)),
                }
            )
        drawn += chart.series
        exhibits.append(exhibit)
    source = source._replace(band=brackets_of(drawn))
    data = source.stamped(pd.DataFrame(rows).astype({"step": "Int64"}).round(5))
    notes = dict.fromkeys(text for each in exhibits for text in (each.sample, each.doubts) if text)
    findings = list(dict.fromkeys(finding for each in exhibits for finding in each.findings))
    cells = pd.DataFrame(lines.values()).fillna("–")
    return ResultTable(name, title, cells, data, source, " ".join(notes), findings)


def _caption(source: Provenance, notes: str) -> str:
    band = _as_sentence(source.band) if source.band else ""
    return " ".join(filter(None, (source.opening(notes), band, source.titled(notes.strip()))))


def _as_sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _warnings(findings: Sequence[Finding]) -> list[str]:
    """Return the warnings' texts. One that follows the names of several models is given once."""
    subjects: dict[str, list[str]] = {}
    for text in dict.fromkeys(each.text for each in findings if each.tone == "warning"):
        subject, colon, said = text.partition(": ")
        if colon:
            subjects.setdefault(said, []).append(subject)
        else:
            subjects.setdefault(text, [])
    return [f"{listed(names)}: {said}" if names else said for said, names in subjects.items()]


def _titled(chart: Chart, source: Provenance) -> Chart:
    """Give the legend the titles that the caption uses."""
    names = source.titled_apart([series.name for series in chart.series])
    series = [replace(each, name=name) for each, name in zip(chart.series, names, strict=True)]
    return replace(chart, series=series)


def _place_names(chart: Chart) -> dict[float | str, str]:
    """Name each x by its tick if all have one, or else with the fewest decimals that serve."""
    places = {point.x for series in chart.series if not series.flat for point in series.points}
    numbers = [x for x in places if not isinstance(x, str)]
    ticks: dict[float | str, str] = dict(chart.ticks)
    if all(x in ticks for x in numbers):
        return ticks
    for digits in range(_MOST_DECIMALS + 1):
        rounded = [round(x, digits) for x in numbers]
        is_enough = digits >= 2 and len(set(rounded)) == len(numbers)
        if rounded == numbers or is_enough:
            break
    return {x: decimal(x, digits) for x in numbers}


def _series_headings(chart: Chart, models: Sequence[str]) -> dict[str, str]:
    """Start a legend's phrase, such as "true value", with a capital. A name keeps its spelling."""
    names = [series.name for series in chart.series]
    headings = {}
    for name in names:
        capital = name[:1].upper() + name[1:]
        is_phrase = re.match("[a-z]+ ", name) and not name.startswith(tuple(models))
        headings[name] = capital if is_phrase and capital not in names else name
    return headings


def _cells(chart: Chart, models: Sequence[str]) -> pd.DataFrame:
    place_names = _place_names(chart)
    headings = _series_headings(chart, models)
    is_level = all(series.flat for series in chart.series)
    places = [point.x for series in chart.series for point in series.points]
    share_places = len(set(places)) < len(places)
    lines: dict[float | str, dict[str, object]] = {}
    for series in (each for each in chart.series if is_level or not each.flat):
        for point in series.points:
            x = place_names.get(point.x, str(point.x))
            place: float | str
            if is_level or chart.kind == "grid":
                place = series.name
                row = series.name
                column = chart.y_title if is_level else x
            else:
                is_single = chart.kind in ("bars", "boxes") or (
                    series.whiskers and not share_places
                )
                place = point.x
                row = x
                column = chart.y_title if is_single else headings[series.name]
            lines.setdefault(place, {"": row})[column] = _cell(chart, series, point)
    order = sorted(lines) if chart.kind == "lines" and not is_level else lines
    if is_level:
        first = ""
    elif chart.kind == "grid":
        first = chart.y_title
    else:
        first = chart.x_title
    cells = pd.DataFrame([lines[place] for place in order]).fillna("–")
    return cells.rename(columns={"": first.partition(" (")[0]})


def _cell(chart: Chart, series: Series, point: Point) -> Estimate:
    low, high = series.band_at(point)
    digits = 1 if chart.percent else 3
    flagged = bool(point.flag) and point.defined
    return Estimate(point.value, low, high, digits, chart.percent, flagged=flagged)


def _format_of(path: str | Path, formats: Sequence[str]) -> str:
    format = Path(path).suffix[1:].lower()
    if format not in formats:
        raise ProbingError(
            f"Cannot tell a format from {shorten(Path(path).name, 100)}. End the name with one of: "
            f"{', '.join(f'.{each}' for each in formats)}."
        )
    return format
