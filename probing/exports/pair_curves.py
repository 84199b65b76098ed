"""The accuracy on minimal pairs over the checkpoints of a training run."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from probing.exports.runs import Pool
from probing.exports.seeds import pooled_point
from probing.exports.side_by_side import step_axis
from probing.findings import pairs
from probing.findings.exhibit import Chart, Exhibit, Finding, Point, Series
from probing.findings.wording import listed


def pairs_by_step(pools: Sequence[Pool]) -> Exhibit | None:
    """Chart each run's accuracy by step, if one has several. A model with no step is level."""
    judged = [pool._replace(studies=tuple(filter(pairs.has_pairs, pool.studies))) for pool in pools]
    runs: dict[str, list[Pool]] = {}
    for pool in judged:
        if pool.studies:
            runs.setdefault(pool.run, []).append(pool)
    if all(len(run) == 1 for run in runs.values()):
        return None
    measured = [pool for run in runs.values() for pool in run]
    axis = step_axis([pool.step for pool in measured if pool.step is not None])
    series = [_curve(name, run, axis.places) for name, run in runs.items()]
    series.append(Series("Guessing", "chance", [Point(0, pairs.CHANCE)], "reference", flat=True))

    studies = [study for pool in measured for study in pool.studies]
    sample = f"Each model judged {listed(dict.fromkeys(map(pairs.describe_pairs, studies)))}."
    findings = []
    if len(set(map(pairs.pairs_key, studies))) > 1:
        text = "The studies judged different pairs, which moves the accuracy too."
        findings.append(Finding(text, "warning"))
        sample += f" {text}"
    absent = [pool.label for pool in judged if not pool.studies]
    if absent:
        sample += f" Not measured for {listed(absent)}."
    chart = Chart("lines", series, axis.title, pairs.ACCURACY_AXIS, axis.ticks, percent=True)
    rows = pd.concat(pairs.shown_rows(study)[:1] for study in studies)
    return Exhibit(chart, findings, sample, rows)


def _curve(name: str, run: Sequence[Pool], places: dict[int, float]) -> Series:
    """Only other weights are another seed here, since a study's own seed moves no pair."""
    by_weights = [{study.model.revision: study for study in pool.studies} for pool in run]
    has_seeds = any(len(studies) > 1 for studies in by_weights)
    points = []
    for pool, studies in zip(run, by_weights, strict=True):
        x = places.get(pool.step or 0, 0)
        own = [pairs.overall(study).point._replace(x=x) for study in studies.values()]
        points.append(pooled_point(dict(enumerate(own)), x) if has_seeds else own[0])
    curve = Series(name, run[0].studies[0].model.name, points, flat=run[0].step is None)
    return replace(curve, band="seeds" if has_seeds else "pairs")
