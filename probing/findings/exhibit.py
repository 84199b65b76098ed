"""What a result page shows, as plain data. All text here is plain text, never markup."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import pandas as pd

from probing.birdseye.doubts import UNDEFINED, explain_doubts, join_doubts
from probing.study.wrong_values import faults_in

Role = Literal["measured", "baseline", "control", "reference", "published"]
# A band shows a value's 95% interval ("interval"), its interval over seeds ("seeds"), the interval
# of its gap to the controls ("paired"), or the range of its repeats ("range").
Band = Literal["interval", "seeds", "paired", "range"]


class Repeat(NamedTuple):
    repeat: int
    value: float
    flag: str = ""


class Point(NamedTuple):
    """A mean over fits, with its 95% interval. One undefined fit leaves the mean undefined."""

    x: float | str
    value: float
    low: float = math.nan
    high: float = math.nan
    fits: tuple[Repeat, ...] = ()
    faults: str = ""  # the flags of fits that are known to be wrong, which count in no mean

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
    poster: bool = False  # for a projector: large type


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
    findings: Sequence[Finding]
    sample: str  # what was measured on how much
    rows: pd.DataFrame  # the rows of the results table behind it
    answer: Answer | None = None
    table: pd.DataFrame | None = None  # the same in words and figures, ready to print

    @property
    def doubts(self) -> str:
        """Say which of the rows are flagged and what became of them, or nothing if none is."""
        flags = [flag for flag in self.rows["flag"] if flag]
        if not flags:
            return ""
        counts = Counter(doubt for flag in flags for doubt in flag.split("; "))
        kinds = ", ".join(f"{count:,} {doubt}" for doubt, count in counts.most_common())
        text = f"Flagged: {len(flags):,} of {len(self.rows):,} values ({kinds})."
        faults = faults_in(*counts)
        if faults:
            text += f" Those flagged {' or '.join(faults)} are undefined."
        if self.rows["value"][self.rows["flag"] != ""].notna().any():
            text += " Those that have a value count in the means, and are marked († or hollow)."
        if faults or UNDEFINED in counts:
            text += " One undefined repeat leaves its mean undefined."
        return " ".join([text, *explain_doubts(counts)])
