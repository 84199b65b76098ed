"""Reliability: how MIG and its controls move as the sample grows."""

import math
from collections.abc import Sequence

import pandas as pd

from probing.birdseye.recipes import RECIPES
from probing.findings.controls import judge_controls
from probing.findings.estimator import as_named
from probing.findings.exhibit import Chart, Exhibit, Finding, Point, Series
from probing.findings.points import by_layer, point_of, points_by
from probing.findings.wording import counted, decimal, listed
from probing.study.best_layer import three_of
from probing.study.store import Study
from probing.study.table import POSITION, TAG_WINDOW, WRONG_GRAPH, control_title


def by_recipe(study: Study) -> dict[str, Exhibit]:
    """Return an exhibit for each recipe that the study has run on several samples."""
    rows = as_named(study.select("mig", setting=None, control=None, sentences=None))
    rows = rows.drop_duplicates(["variant", "sentences", "control", "layer", "repeat"])
    exhibits = {}
    for recipe in RECIPES:
        exhibit = _by_size(study, rows[rows["variant"] == recipe])
        if exhibit:
            exhibits[recipe] = exhibit
    return exhibits


def _by_size(study: Study, rows: pd.DataFrame) -> Exhibit | None:
    layers_at = rows[rows["control"] == ""].groupby("sentences")["layer"].agg(set)
    if len(layers_at) < 2 or not set.intersection(*layers_at):
        return None
    layers = three_of(sorted(set.intersection(*layers_at)))
    sizes = sorted(map(int, layers_at.index))
    verdict = _verdict(rows, sizes[-1])
    rows = rows[rows["sentences"].isin(sizes) & (rows["layer"].isin(layers) | rows["layer"].isna())]

    def over_sizes(control: str, layer: int | None = None) -> list[Point]:
        chosen = rows[rows["control"] == control]
        if layer is not None:
            chosen = chosen[chosen["layer"] == layer]
        return points_by(chosen, chosen["sentences"].map(math.log10))

    middle = layers[len(layers) // 2]
    series = [
        Series(f"Layer {layer}", study.model.name, over_sizes("", layer), variation=place)
        for place, layer in enumerate(sorted(layers, key=lambda layer: layer != middle))
    ]
    controls = (
        (control_title(TAG_WINDOW), TAG_WINDOW, None),
        (control_title(POSITION), POSITION, None),
        (f"{control_title(WRONG_GRAPH)}, layer {middle}", WRONG_GRAPH, middle),
    )
    for title, control, layer in controls:
        points = over_sizes(control, layer)
        if points:
            series.append(Series(title, control, points, "control"))
    ticks = [(math.log10(size), f"{size:,}") for size in sizes]
    chart = Chart("lines", series, "Sentences in the sample", "MIG", ticks, from_zero=True)
    findings = [_course(series, sizes), verdict]
    repeats = rows.groupby("sentences")["repeat"].nunique()
    efforts = listed(f"{counted(repeats[size], 'repeat')} on {size:,}" for size in sizes)
    return Exhibit(chart, findings, f"There are {efforts} sentences.", rows)


def _course(series: Sequence[Series], sizes: Sequence[int]) -> Finding:
    """Say where the middle layer and word position start, and where they end."""
    told = [series[0], *(each for each in series if each.subject == POSITION)]
    courses = [
        f"{each.name.lower()} goes from {decimal(each.points[0].value)} to "
        f"{decimal(each.points[-1].value)}"
        for each in told
        if len(each.points) == len(sizes)
    ]
    return Finding(f"From {sizes[0]:,} sentences to {sizes[-1]:,}, {listed(courses)}.")


def _verdict(rows: pd.DataFrame, size: int) -> Finding:
    of_size = rows[rows["sentences"] == size]
    model, position, wrong = (
        of_size[of_size["control"] == control] for control in ("", POSITION, WRONG_GRAPH)
    )
    positions = [] if position.empty else [point_of(position)]
    verdict = judge_controls(by_layer(model), positions, by_layer(wrong)).finding
    text = verdict.text[0].lower() + verdict.text[1:]
    return verdict._replace(text=f"On {size:,} sentences, {text}")
