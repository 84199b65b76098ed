"""A paper's usual result: each model minus the first, by layer and at their best layers."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from probing.exports.runs import Pool
from probing.figures.series_style import style_of
from probing.findings.comparison import pairing_note
from probing.findings.exhibit import Chart, Exhibit, Finding, Point, Repeat, Series
from probing.findings.peers import LAYER_AXIS
from probing.findings.verdict import best_layers, tree_scores, why_not_the_models
from probing.findings.wording import listed
from probing.structural.readers import all_measures
from probing.study.compare import Matched, same_depth, why_sides_differ

DIFFERENCE = "difference"
_BEST = "Best"
_MOST_TICKS = 13


class _Compared(NamedTuple):
    pool: Pool
    matched: Matched
    layers: list[int]  # none if the models differ in depth
    best: tuple[int, int] | None  # the first model's best layer, and this one's

    def point(self, x: float, in_first: int, in_second: int) -> Point:
        gap = self.matched.difference(self.matched.variant, in_first, in_second)
        return Point(x, *gap, (Repeat(0, gap.value, self.matched.flag(in_first, in_second)),))


def paired_difference(pools: Sequence[Pool]) -> Exhibit | None:
    """Chart the tree's score of each pool minus that of the first, if any can be paired with it.

    Of a run's checkpoints, the last stands for all.
    """
    if len(pools) < 2:
        return None
    first = pools[0]
    others = list({pool.run: pool for pool in pools[1:]}.values())
    found = [each for each in (_compared(first, pool) for pool in others) if each]
    # One axis holds one probe's scores.
    compared = [each for each in found if each.matched.variant == found[0].matched.variant]
    if not compared:
        return None
    layers = sorted({layer for each in compared for layer in each.layers})
    ticks: list[tuple[float, str]] = [(layer, str(layer)) for layer in layers]
    place_of_best = max(layers, default=0) + 1 + len(layers) // _MOST_TICKS
    if any(each.best for each in compared):
        ticks.append((place_of_best, _BEST))
    measure = all_measures()[compared[0].matched.measure]
    chart = Chart(
        "lines",
        [_series(first, each, place_of_best) for each in compared],
        LAYER_AXIS,
        f"Difference in {measure.title} (points)",
        ticks,
        percent=True,
        measure=measure.name,
    )
    unfair = {each.pool.label: why_not_the_models(each.matched) for each in compared}
    warnings = [Finding(f"{name}: {text}", "warning") for name, text in unfair.items() if text]
    rows = pd.concat(each.matched.all_rows for each in compared).drop_duplicates()
    said = _sample(first, compared)
    absent = [pool.label for pool in others if pool not in [each.pool for each in compared]]
    if absent:
        said.append(f"Nothing could be paired for {listed(absent)}.")
    return Exhibit(chart, warnings, " ".join(said), rows)


def _compared(first: Pool, second: Pool) -> _Compared | None:
    sides = first.side, second.side
    matched = None if why_sides_differ(*sides) else tree_scores(*sides)
    if not matched:
        return None
    layers = matched.layers if same_depth(first.side.lead, second.side.lead) else []
    ours, theirs = best_layers(*sides, matched)
    best = (ours.layer, theirs.layer) if ours.is_best and theirs.is_best else None
    return _Compared(second, matched, layers, best) if layers or best else None


def _series(first: Pool, own: _Compared, place_of_best: int) -> Series:
    points = [own.point(layer, layer, layer) for layer in own.layers]
    if own.best:
        points.append(own.point(place_of_best, *own.best))
    model = own.pool.side.lead.model.name
    look = style_of(Series(own.pool.label, model, []))[:3]
    name = f"{own.pool.label} − {first.label}"
    return Series(name, model, points, band="difference", look=look, whiskers=True)


def _sample(first: Pool, compared: Sequence[_Compared]) -> list[str]:
    sizes = sorted({each.matched.sentences for each in compared})
    title = all_measures()[compared[0].matched.measure].title
    said = [
        f"Each value is a difference in {title}, in points.",
        f"The probes were fitted on {listed(f'{size:,}' for size in sizes)} sentences.",
        f"Below zero, the probe reads less than from {first.label}.",
    ]
    chosen = [
        f"{each.best[1]} of {each.pool.label} against {each.best[0]} of {first.label}"
        for each in compared
        if each.best
    ]
    if chosen:
        said.append(f"{_BEST} compares the layers that were best on dev: {listed(chosen)}.")
    lacking = [each.pool.label for each in compared if not each.best]
    if lacking:
        said.append(f"No best layers could be chosen on dev for {listed(lacking)}.")
    seeds = {first.label: _seeds(compared[0].matched, 0)}
    seeds |= {each.pool.label: _seeds(each.matched, 1) for each in compared}
    if len(set(seeds.values())) > 1:
        counts = listed(f"{count} for {name}" for name, count in seeds.items())
        said.append(f"The scores are means over seeds: {counts}.")
    elif seeds[first.label] > 1:
        said.append(f"Each score is the mean of {seeds[first.label]} seeds.")
    return [*said, *dict.fromkeys(pairing_note(each.matched) for each in compared)]


def _seeds(matched: Matched, side: int) -> int:
    """Count a side's studies, or the fits of its only study."""
    by_study = list(matched.rows[side].values())
    return len(by_study) if len(by_study) > 1 else by_study[0]["repeat"].nunique()
