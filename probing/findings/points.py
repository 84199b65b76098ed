"""From rows to points, and comparisons between points."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from probing.birdseye.doubts import join_doubts
from probing.findings.exhibit import Point, Repeat
from probing.study.intervals import Interval, mean_interval
from probing.study.wrong_values import faults_in


def point_of(rows: pd.DataFrame, x: float | str = 0) -> Point:
    fits = map(Repeat, rows["repeat"].tolist(), rows["value"].tolist(), rows["flag"].tolist())
    return mean_of(fits, x)


def mean_of(fits: Iterable[Repeat], x: float | str) -> Point:
    # The table may hold one fit twice, under two settings.
    each = tuple({fit.repeat: fit for fit in fits}.values())
    sound = tuple(fit for fit in each if not faults_in(fit.flag)) or each
    faults = join_doubts(*faults_in(*(fit.flag for fit in each)))
    return Point(x, *mean_interval(np.array([fit.value for fit in sound])), sound, faults)


def points_by(rows: pd.DataFrame, xs: pd.Series) -> list[Point]:
    """Return one point for each value of `xs`, in ascending order."""
    fits: dict[float | str, list[Repeat]] = {}
    columns = (column.tolist() for column in (xs, rows["repeat"], rows["value"], rows["flag"]))
    for x, *fit in zip(*columns, strict=True):
        fits.setdefault(x, []).append(Repeat(*fit))
    return [mean_of(fits[x], x) for x in sorted(fits)]


def by_layer(rows: pd.DataFrame) -> list[Point]:
    return points_by(rows, rows["layer"])


def by_setting(rows: pd.DataFrame, name: str) -> list[Point]:
    """Return a point for each number in settings such as `name=16`. Other rows are left out."""
    rows = with_setting(rows, name)
    return points_by(rows, rows["setting"].str.removeprefix(f"{name}=").astype(float))


def with_setting(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    return rows[rows["setting"].str.fullmatch(rf"{name}=[\d.]+")]


def largest_sample(rows: pd.DataFrame, preferred: int | None = None) -> pd.DataFrame:
    sizes = rows["sentences"]
    return rows[sizes == (preferred if (sizes == preferred).any() else sizes.max())]


def highest(points: Iterable[Point]) -> Point | None:
    return max((point for point in points if point.defined), key=lambda p: p.value, default=None)


def paired(first: Point, second: Point, comparisons: int = 1) -> Interval:
    """Return first minus second, over the repeats that both have. A repeat fixes seed and split."""
    other = {fit.repeat: fit.value for fit in second.fits}
    differences = [fit.value - other[fit.repeat] for fit in first.fits if fit.repeat in other]
    return mean_interval(np.array(differences), max(comparisons, 1))


def pairs_among(count: int) -> int:
    return count * (count - 1) // 2
