"""What a result page shows, as plain data. All text here is plain text, never markup."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import pandas as pd

from probing.birdseye.doubts import UNDEFINED, explain_doubts, join_doubts
from probing.study.intervals import Scores
from probing.study.wrong_values import faults_in

Role = Literal["measured", "baseline", "control", "reference", "published"]
# A band shows a value's 95% interval ("interval"), its interval over seeds ("seeds"), the interval
# of its gap to the controls ("paired"), the range of its repeats ("range"), the paired interval
# of a difference between two studies ("difference"), or Wilson's interval of a share ("wilson").
# Over an experiment's items, a mean has the band "items", and a share has "wilson-items".
# On minimal pairs, an accuracy has the band "pairs", and a difference of two has "paired pairs".
Band = Literal[
    "interval",
    "seeds",
    "paired",
    "range",
    "difference",
    "wilson",
    "items",
    "wilson-items",
    "pairs",
    "paired pairs",
]


class Repeat(NamedTuple):
    repeat: int
    value: float
    flag: str = ""


@dataclass(frozen=True)
class BySentence:
    """The scores of each test sentence behind a point, with which seeds can be pooled."""

    measure: str
    fits: Sequence[Scores] = field(compare=False, repr=False)


class Point(NamedTuple):
    """A mean over fits, with its 95% interval. One undefined fit leaves the mean undefined."""

    x: float | str
    value: float
    low: float = math.nan
    high: float = math.nan
    fits: tuple[Repeat, ...] = ()
    faults: str = ""  # the flags of fits that are known to be wrong, which count in no mean
    by_sentence: BySentence | None = None

    @property
    def defined(self) -> bool:
        return math.isfinite(self.value)

    @property
    def flag(self) -> str:
        return join_doubts(self.faults, *(fit.flag for fit in self.fits))

    @property
    def spread(self) -> tuple[float, float]:
        """Return the lowest and highest repeat, or the interval if there is no such range."""
        if len(self.fits) < 2 or not self.defined:
            return self.low, self.high
        values = [fit.value for fit in self.fits]
        return min(values), max(values)


@dataclass(frozen=True)
class Series:
    name: str
    subject: str  # the model, control or recipe, which decides the colour
    points: Sequence[Point]
    role: Role = "measured"
    flat: bool = False  # one value that holds for every x
    variation: int = 0  # tells apart several series of one subject
    step: float = math.inf  # between measured neighbours; no line crosses a far wider gap
    band: Band = "interval"
    look: tuple[str, str, str] | None = None  # colour, dash and marker, in place of the subject's
    whiskers: bool = False  # no line joins the points; each has a whisker, and zero is marked
    short_name: str = ""  # stands for a long name on a page, where the text beside it says the rest

    def band_at(self, point: Point) -> tuple[float, float]:
        """Return the two ends of the band that is drawn around a point, and saved beside it."""
        return point.spread if self.band == "range" else (point.low, point.high)


@dataclass(frozen=True)
class Chart:
    """Under `lines`, x is a number. Under the other kinds it names a category."""

    kind: Literal["lines", "dots", "bars", "boxes", "grid"]
    series: Sequence[Series]
    x_title: str
    y_title: str
    ticks: Sequence[tuple[float, str]] = ()
    percent: bool = False
    from_zero: bool = False
    # A page opens on a few lines. These, by name, are never hidden: its answer rests on them.
    kept: tuple[str, ...] = ()
    measure: str = ""  # the measure that is drawn, if the exhibit's rows also hold others
    framed: tuple[int, int] | None = None  # the row and column, from 0, of a grid's marked cell
    # A grid's rows may stand in sections. Each heading goes by the number of its first row.
    headings: Mapping[int, str] = field(default_factory=dict, hash=False)


class Finding(NamedTuple):
    text: str
    tone: Literal["plain", "passed", "warning"] = "plain"


class Answer(NamedTuple):
    """The answer to a page's question, in one plain sentence, with its main limit."""

    text: str
    limit: Finding


@dataclass(frozen=True, eq=False)
class Exhibit:
    chart: Chart
    findings: Sequence[Finding] = ()
    sample: str = ""  # what was measured on how much
    # These are the rows of the results table behind it.
    rows: pd.DataFrame = field(default_factory=lambda: pd.DataFrame({"flag": []}))
    answer: Answer | None = None
    table: pd.DataFrame | None = None  # its cells are text, or `wording.Estimate`
    title: str = ""  # the catalogue fills it in
    panels: Mapping[str, "Exhibit"] = field(default_factory=dict)  # by title; see `in_panels`

    @property
    def doubts(self) -> str:
        """Say which of the rows are flagged and what became of them, or nothing if none is."""
        flags = [flag for flag in self.rows["flag"] if flag]
        if not flags:
            return ""
        counts = Counter(doubt for flag in flags for doubt in flag.split("; "))
        kinds = ", ".join(f"{count:,} {doubt}" for doubt, count in counts.most_common())
        text = f"Flags stand on {len(flags):,} of {len(self.rows):,} values ({kinds})."
        faults = faults_in(*counts)
        if faults:
            text += f" Those flagged {' or '.join(faults)} are undefined."
        if self.rows["value"][self.rows["flag"] != ""].notna().any():
            text += " Those that have a value count in the means, and are marked († or hollow)."
        if faults or UNDEFINED in counts:
            text += " One undefined repeat leaves its mean undefined."
        return " ".join([text, *explain_doubts(counts)])


def in_panels(
    panels: Mapping[str, Exhibit], answer: Answer | None = None, short_titles: Sequence[str] = ()
) -> Exhibit:
    """Join exhibits of one kind into one figure, with a titled panel for each, on one scale.

    The figure's own chart holds the points of all panels, named so that one table can list them.
    There, and in the captions, `short_titles` stand for the titles.
    """
    all_series = []
    findings = []
    named = dict(zip(short_titles or panels, panels.values(), strict=True))
    for title, panel in named.items():
        for series in panel.chart.series:
            points = series.points
            if panel.chart.kind in ("bars", "boxes"):
                points = [point._replace(x=f"{title}, {point.x}") for point in points]
            all_series.append(replace(series, name=f"{title}, {series.name}", points=points))
        findings += [each._replace(text=f"{title}. {each.text}") for each in panel.findings]
    samples = {panel.sample for panel in panels.values()}
    if len(samples) == 1:
        sample = samples.pop()
    else:
        sample = " ".join(f"{title}. {panel.sample}" for title, panel in named.items())
    chart = replace(next(iter(panels.values())).chart, series=all_series)
    rows = pd.concat(panel.rows for panel in panels.values())
    return Exhibit(chart, findings, sample, rows, answer, panels=panels)
