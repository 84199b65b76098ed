"""Numbers and lists as they stand in a sentence."""

import math
from collections.abc import Iterable, Mapping
from itertools import groupby

import pandas as pd

from probing.findings.exhibit import Point
from probing.study.intervals import Interval

DAGGER = "†"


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
