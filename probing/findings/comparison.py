"""Two studies by layer: their scores side by side, and the difference with its interval.

Both charts take the rows of one measure and variant from `probing.study.compare.compare_studies`.
"""

import math
from collections.abc import Iterator, Sequence

import pandas as pd

from probing.birdseye.recipes import recipe_title
from probing.errors import ProbingError
from probing.findings.exhibit import Chart, Exhibit, Finding, Point, Repeat, Series
from probing.findings.names import method_title, probe_title
from probing.findings.peers import LAYER_AXIS
from probing.findings.verdict import why_not_the_models
from probing.structural.readers import PAPER, all_measures, baselines_of
from probing.study.compare import (
    SizePair,
    baseline_of,
    compare_studies,
    same_depth,
    shared_size,
    whole_curves,
    why_not_comparable,
)
from probing.study.store import Study
from probing.study.table import POSITION

# A difference is drawn by where its interval lies against zero.
LOWER = "lower"
HIGHER = "higher"
UNCLEAR = "interval holds 0"
NO_INTERVAL = "no interval"


def measure_title(measure: str, variant: str) -> str:
    structural = all_measures().get(measure)
    if not structural:
        return f"MIG ({recipe_title(variant)})"
    if variant == PAPER.variant:
        return structural.title
    return f"{structural.title} ({probe_title(variant)})"


def measure_in_address(rows: pd.DataFrame) -> str:
    """Return how a page's address spells the measure of one chart's rows, such as `UUAS near`."""
    measure, variant = rows[["measure", "variant"]].iloc[0]
    structural = all_measures().get(measure)
    if not structural:
        return f"MIG {variant}"
    return structural.title if variant == PAPER.variant else f"{structural.title} {variant}"


def with_titles(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table of `compare_studies` for reading, with a title in place of each variant."""
    return table.assign(variant=list(map(method_title, table["measure"], table["variant"])))


def by_measure(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Split the table of `compare_studies` into the rows of each chart, by the measure's title."""
    parts = table.dropna(subset="layer").groupby(["measure", "variant"], sort=False)
    return {measure_title(str(measure), str(variant)): rows for (measure, variant), rows in parts}


def against_the_first(studies: Sequence[Study]) -> Iterator[tuple[Study, Study, pd.DataFrame]]:
    """Compare each study with the earliest one that has its sentences and its number of layers."""
    for place, second in enumerate(studies):
        for first in studies[:place]:
            if why_not_comparable(first, second) or not same_depth(first, second):
                continue
            try:
                table = compare_studies(first, second)
            except ProbingError:
                continue  # They have no scores in common that could be paired.
            if table["layer"].isna().all():
                continue  # They share only minimal pairs, which have a chart of their own.
            yield first, second, table
            break


def both_by_layer(first: Study, second: Study, rows: pd.DataFrame) -> Exhibit:
    """Show both studies' scores at all of their layers, above the baseline that needs no model."""
    measure, variant, sizes = _measured(first, second, rows)
    curves = whole_curves(first, second, measure, variant)
    series = []
    for study, curve, variation in zip((first, second), curves, (1, 0), strict=True):
        points = list(map(Point, curve.index.tolist(), curve.tolist()))
        series.append(Series(study.name, study.model.name, points, variation=variation))
    sample = f"Fitted on {min(sizes):,} sentences."
    baseline = baseline_of(first, measure, variant, sizes[0])
    if baseline:
        name, value = baseline
        subject = baselines_of(measure)[0] if measure in all_measures() else POSITION
        series.append(Series(name, subject, [Point(0, value)], "baseline", flat=True))
        sample += " The level baseline needs no model."
    if not same_depth(first, second):
        sample += " The models differ in depth, so compare their peaks."
    chart = _chart(series, measure, measure_title(measure, variant))
    return Exhibit(chart, [], sample, _stored_rows(first, second, measure, variant, sizes))


def difference_by_layer(first: Study, second: Study, rows: pd.DataFrame) -> Exhibit:
    """Show the second study minus the first at each layer, with the paired interval."""
    measure, variant, sizes = _measured(first, second, rows)
    sides: dict[str, list[Point]] = {LOWER: [], HIGHER: [], UNCLEAR: [], NO_INTERVAL: []}
    for row in rows.to_dict("records"):
        fit = Repeat(0, row["difference"], row["flag"])
        point = Point(row["layer"], fit.value, row["low"], row["high"], (fit,))
        sides[_side_of(point)].append(point)
    series = [
        Series(side, side, points, band="difference", whiskers=True)
        for side, points in sides.items()
        if points
    ]
    if measure in all_measures():
        pairing = "paired by test sentence; they leave out the chance in fitting a probe"
    else:
        pairing = "paired by repeat; one repeat gives none"
    unfair = why_not_the_models(first, second, measure, sizes)
    if unfair:
        findings = [Finding(unfair, "warning")]
        reading = "Below zero, the second study scores lower, which says nothing about the models."
    else:
        findings = []
        reading = "Below zero, the second model holds less."
    sample = (
        f"{second.name} minus {first.name}, fitted on {min(sizes):,} sentences. {reading} The "
        f"intervals are {pairing}."
    )
    chart = _chart(series, measure, f"{measure_title(measure, variant)}, second − first")
    return Exhibit(chart, findings, sample, _stored_rows(first, second, measure, variant, sizes))


def _side_of(point: Point) -> str:
    if math.isnan(point.low):
        return NO_INTERVAL
    if point.high < 0:
        return LOWER
    return HIGHER if point.low > 0 else UNCLEAR


def _measured(first: Study, second: Study, rows: pd.DataFrame) -> tuple[str, str, SizePair]:
    measure, variant = rows[["measure", "variant"]].iloc[0]
    sizes = shared_size(first, second, measure, variant)
    assert sizes
    return measure, variant, sizes


def _stored_rows(
    first: Study, second: Study, measure: str, variant: str, sizes: SizePair
) -> pd.DataFrame:
    return pd.concat(
        study.select(measure, variant=variant, sentences=size)
        for study, size in zip((first, second), sizes, strict=True)
    )


def _chart(series: Sequence[Series], measure: str, title: str) -> Chart:
    is_share = measure in all_measures() and all_measures()[measure].is_share
    y_title = f"{title} (%)" if is_share else title
    return Chart("lines", series, LAYER_AXIS, y_title, percent=is_share, measure=measure)
