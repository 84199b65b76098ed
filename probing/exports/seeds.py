"""One exhibit from those of several seeds: their mean, with its interval."""

import math
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from probing.findings.exhibit import BySentence, Exhibit, Finding, Point, Repeat, Series
from probing.findings.points import mean_of
from probing.study.intervals import pooled_interval
from probing.study.seeds import seeds_among


def pooled_point(by_seed: Mapping[int, Point], x: float | str) -> Point:
    """Average the seeds' points.

    A seed counts once, however many repeats it has, because they share its sentences. A probe's
    score gets the interval over test sentences and seeds, and any other value Student's interval.
    """
    mean = mean_of((Repeat(seed, point.value, point.flag) for seed, point in by_seed.items()), x)
    counted = [by_seed[fit.repeat] for fit in mean.fits]
    tested = [point.by_sentence for point in counted if point.by_sentence]
    if len(tested) == len(counted):
        measure = tested[0].measure
        _, low, high = pooled_interval(measure, seeds_among([each.fits for each in tested]))
        fits = [fit for each in tested for fit in each.fits]
        return mean._replace(low=low, high=high, by_sentence=BySentence(measure, fits))
    if mean.low == mean.high:  # Seeds that change nothing do not make a value certain.
        return mean._replace(low=math.nan, high=math.nan)
    return mean


def pooled(by_seed: Mapping[int, Exhibit]) -> Exhibit:
    """Average the seeds' exhibits, matching series by name and points by x.

    Of the seeds' findings, only the warnings still hold for their mean.
    """
    first = next(iter(by_seed.values()))
    if len(by_seed) == 1:
        return first
    found: dict[str, tuple[Series, dict[float | str, dict[int, Point]]]] = {}
    for seed, exhibit in by_seed.items():
        for series in exhibit.chart.series:
            points = found.setdefault(series.name, (series, {}))[1]
            for point in series.points:
                points.setdefault(point.x, {})[seed] = point
    is_ordered = first.chart.kind == "lines"
    merged = [
        replace(
            series,
            points=[pooled_point(at[x], x) for x in (sorted(at) if is_ordered else at)],
            band="seeds",
        )
        for series, at in found.values()
    ]
    fewest = min(
        (len(point.fits) for series in merged for point in series.points), default=len(by_seed)
    )
    said = [f"Each value is the mean of {len(by_seed)} studies that differ only by a seed."]
    if fewest < len(by_seed):
        said.append(f"Some values rest on only {fewest} of them.")
    if len({exhibit.sample for exhibit in by_seed.values()}) > 1:
        said.append("Their samples differ, and what follows describes the first.")
    return Exhibit(
        replace(first.chart, series=merged),
        [
            Finding(f"Seed {seed}: {finding.text}", "warning")
            for seed, exhibit in by_seed.items()
            for finding in exhibit.findings
            if finding.tone == "warning"
        ],
        " ".join([*said, first.sample]).strip(),
        pd.concat(exhibit.rows for exhibit in by_seed.values()),
        title=first.title,
    )


def are_alike(exhibits: list[Exhibit]) -> bool:
    """Say whether the exhibits show the same things. A seed may pick another layer or groups."""
    shapes = {
        frozenset((series.name, point.x) for series in each.chart.series for point in series.points)
        for each in exhibits
    }
    sizes = [each.rows["sentences"].max() for each in exhibits]
    if any(each.panels for each in exhibits):
        return False  # The mean of the panels' points would have no panels.
    return len(shapes) == 1 and all(shapes) and is_one_size(sizes)


def is_one_size(sizes: list[int]) -> bool:
    """Say whether these numbers of sentences are within 5% of the largest.

    A model may have had to skip a few sentences that are too long for it.
    """
    return max(sizes) - min(sizes) <= max(sizes) / 20
