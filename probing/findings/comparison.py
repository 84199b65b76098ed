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
from probing.structural.words import WORDS
from probing.study.compare import (
    Matched,
    baseline_of,
    compare_studies,
    same_depth,
    whole_curves,
    why_sides_differ,
)
from probing.study.seeds import Side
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
    charted = table[table["variant"] != WORDS.variant]  # Word labels have a chart of their own.
    parts = charted.dropna(subset="layer").groupby(["measure", "variant"], sort=False)
    return {measure_title(str(measure), str(variant)): rows for (measure, variant), rows in parts}


def against_the_first(
    studies: Sequence[Study | Side],
) -> Iterator[tuple[Side, Side, pd.DataFrame]]:
    """Compare each study with the earliest one that has its sentences and its number of layers."""
    sides = list(map(Side.of, studies))
    for place, second in enumerate(sides):
        for first in sides[:place]:
            if why_sides_differ(first, second) or not same_depth(first.lead, second.lead):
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
    matched = _matched(Side.of(first), Side.of(second), rows)
    measure, variant = matched.measure, matched.variant
    curves = whole_curves(first, second, measure, variant)
    series = []
    for study, curve, variation in zip((first, second), curves, (1, 0), strict=True):
        points = list(map(Point, curve.index.tolist(), curve.tolist()))
        series.append(Series(study.name, study.model.name, points, variation=variation))
    sample = f"Fitted on {matched.sentences:,} sentences."
    baseline = baseline_of(first, measure, variant, matched.sizes[0][first])
    if baseline:
        name, value = baseline
        subject = baselines_of(measure)[0] if measure in all_measures() else POSITION
        series.append(Series(name, subject, [Point(0, value)], "baseline", flat=True))
        sample += " The level baseline needs no model."
    if not same_depth(first, second):
        sample += " The models differ in depth, so compare their peaks."
    chart = _chart(series, measure, measure_title(measure, variant))
    return Exhibit(chart, [], sample, matched.all_rows)


def difference_by_layer(first: Study | Side, second: Study | Side, rows: pd.DataFrame) -> Exhibit:
    """Show the second study minus the first at each layer, with the paired interval."""
    matched = _matched(Side.of(first), Side.of(second), rows)
    measure, variant = matched.measure, matched.variant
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
    unfair = why_not_the_models(matched)
    if unfair:
        findings = [Finding(unfair, "warning")]
        reading = "Below zero, the second study scores lower, which says nothing about the models."
    else:
        findings = []
        reading = "Below zero, the second model holds less."
    sample = (
        f"{second.name} minus {first.name}, fitted on {matched.sentences:,} sentences. {reading} "
        f"{pairing_note(matched)}"
    )
    chart = _chart(series, measure, f"{measure_title(measure, variant)}, second − first")
    return Exhibit(chart, findings, sample, matched.all_rows)


def pairing_note(matched: Matched) -> str:
    """Say what the intervals of a difference cover."""
    if matched.measure not in all_measures():
        if len(matched.pairs) > 1:
            return "The intervals are Student's, and cover the seeds."
        return "The intervals are paired by repeat; one repeat gives none."
    if matched.has_seeds:
        return "The intervals are paired by test sentence, and also cover the seeds."
    return (
        "The intervals are paired by test sentence; they leave out the chance in fitting a probe."
    )


def _side_of(point: Point) -> str:
    if math.isnan(point.low):
        return NO_INTERVAL
    if point.high < 0:
        return LOWER
    return HIGHER if point.low > 0 else UNCLEAR


def _matched(first: Side, second: Side, rows: pd.DataFrame) -> Matched:
    measure, variant = rows[["measure", "variant"]].iloc[0]
    matched = Matched.find(first, second, measure, variant)
    assert matched
    return matched


def _chart(series: Sequence[Series], measure: str, title: str) -> Chart:
    is_share = measure in all_measures() and all_measures()[measure].is_share
    y_title = f"{title} (%)" if is_share else title
    return Chart("lines", series, LAYER_AXIS, y_title, percent=is_share, measure=measure)
