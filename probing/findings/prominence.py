"""What a page puts first: the few lines that a chart opens on, and the best rows of a table."""

import math
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from probing.findings.exhibit import Chart, Series
from probing.findings.points import highest
from probing.findings.wording import Estimate

MOST_LINES = 5


def opening_lines(chart: Chart) -> Chart:
    """Return the chart with the lines that a page opens on, in their own order.

    The first line, which is the study's own, stays, and so do those that the chart names as `kept`.
    Up to five, these follow: the controls, the best other model, the reference values, the best
    baseline, and then the rest. Within each of those groups, the higher line goes first.
    """
    if chart.kind != "lines" or len(chart.series) <= MOST_LINES:
        return chart
    own, *others = chart.series
    others.sort(key=peak_of, reverse=True)
    chosen = [own, *(series for series in others if series.name in chart.kept)]
    candidates = [
        *_with_role(others, "control"),
        *_with_role(others, "measured")[:1],
        *_with_role(others, "reference"),
        *_with_role(others, "baseline")[:1],
        *others,
    ]
    names = {series.name for series in chosen}
    for series in candidates:
        if len(names) < MOST_LINES:
            names.add(series.name)
    return replace(chart, series=[series for series in chart.series if series.name in names])


def by_score(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """Sort a table by a column of estimates, the highest first. Rows with no score come last."""
    return table.sort_values(
        column, key=lambda cells: -cells.map(_value), kind="stable", ignore_index=True
    )


def peak_of(series: Series) -> float:
    """Return the series' highest value. With none, it sorts below every other."""
    best = highest(series.points)
    return best.value if best else -math.inf


def _with_role(lines: Sequence[Series], role: str) -> list[Series]:
    return [series for series in lines if series.role == role]


def _value(cell: object) -> float:
    return cell.value if isinstance(cell, Estimate) else math.nan
