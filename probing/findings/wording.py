"""Numbers and lists as they stand in a sentence."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby

import pandas as pd

from probing.findings.exhibit import Point
from probing.study.intervals import Interval

DAGGER = "†"
_LONGEST_SLUG = 48


@dataclass(frozen=True)
class Estimate:
    """A table's cell that holds a number and its interval. Each output prints it in its own way.

    >>> print(Estimate(0.5, 0.25, 0.75, digits=1, percent=True, flagged=True))
    50.0† [25.0, 75.0]
    """

    value: float
    low: float = math.nan
    high: float = math.nan
    digits: int = 2
    percent: bool = False
    signed: bool = False
    flagged: bool = False

    @property
    def value_text(self) -> str:
        text = self._written(self.value, self.signed)
        return text + DAGGER if self.flagged else text

    @property
    def interval_text(self) -> str:
        """Return the two ends with no brackets, or nothing if there is no interval."""
        if not math.isfinite(self.low):
            return ""
        return f"{self._written(self.low)}, {self._written(self.high)}"

    def __str__(self) -> str:
        if not self.interval_text:
            return self.value_text
        return f"{self.value_text} [{self.interval_text}]"

    def _written(self, number: float, signed: bool = False) -> str:
        return decimal(100 * number if self.percent else number, self.digits, signed)


def score_estimate(value: float, low: float, high: float, is_share: bool, flag: str) -> Estimate:
    """Return a probe's score as a cell: a share in percent, or else with two decimals."""
    flagged = bool(flag) and math.isfinite(value)
    return Estimate(value, low, high, 1 if is_share else 2, is_share, flagged=flagged)


def slug(text: str) -> str:
    """Reduce `text` to what is safe in a file's name on any system, and in LaTeX's commands."""
    return "-".join(re.findall(r"[^\W_]+", text.lower()))[:_LONGEST_SLUG].rstrip("-")


def decimal(value: float, digits: int = 2, signed: bool = False) -> str:
    if not math.isfinite(value):
        return "undefined"
    sign = "+" if signed else ""
    return f"{value:{sign}z.{digits}f}".replace("-", "−")


def percent(value: float, signed: bool = False) -> str:
    """Write a share as points out of 100, as the structural-probe paper prints them."""
    return decimal(100 * value, 1, signed)


def marked(text: str, point: Point) -> str:
    """Add a dagger to the text if the point is flagged and has a value."""
    return text + DAGGER if point.flag and point.defined else text


def counted(count: int, noun: str) -> str:
    ending = "" if count == 1 else "s"
    return f"{count:,} {noun}{ending}"


def listed(items: Iterable[object]) -> str:
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last


def named_layers(layers: Iterable[int]) -> str:
    """
    >>> named_layers([0, 4, 5, 6])
    'layers 0 and 4–6'
    """
    ordered = sorted(layers)
    parts = []
    # Consecutive layers share the difference between their number and their place in the list.
    for _, run in groupby(enumerate(ordered), lambda each: each[1] - each[0]):
        members = [str(layer) for _, layer in run]
        parts += [f"{members[0]}–{members[-1]}"] if len(members) > 2 else members
    noun = "layers" if len(ordered) > 1 else "layer"
    return f"{noun} {listed(parts)}"


def repeats_in(points: Iterable[Point]) -> str:
    counts = [len(point.fits) for point in points]
    most = counted(max(counts, default=0), "repeat")
    return most if len(set(counts)) < 2 else f"{min(counts)} to {most}"


def sentences_in(rows: pd.DataFrame) -> str:
    return counted(int(rows["sentences"].max()), "sentence")


def standing(differences: Mapping[str, Interval]) -> str:
    """Say how one thing stands to others, as a predicate. Each interval is it minus the other."""
    sides: dict[str, list[str]] = {
        "is above": [],
        "is below": [],
        "cannot be told apart from": [],
        "has no interval to test it against": [],
    }
    above, below, level, untested = sides.values()
    for name, (_, low, high) in differences.items():
        if math.isnan(low):
            untested.append(name)
        elif low > 0:
            above.append(name)
        elif high < 0:
            below.append(name)
        else:
            level.append(name)
    return "; it ".join(f"{verb} {listed(names)}" for verb, names in sides.items() if names)
