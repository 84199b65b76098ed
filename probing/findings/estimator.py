"""Reliability of the estimate: its controls, its fall under noise, and known mutual information."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import pandas as pd

from probing.birdseye.recipes import RECIPES, recipe_in_prose, recipe_title
from probing.findings import published
from probing.findings.controls import NEAR_ZERO, against_tags, judge_controls
from probing.findings.exhibit import Answer, Chart, Exhibit, Finding, Point, Series
from probing.findings.points import by_layer, by_setting, highest, largest_sample, point_of
from probing.findings.wording import counted, decimal, repeats_in, sentences_in
from probing.study.best_layer import three_of
from probing.study.store import Study
from probing.study.table import (
    LOWER_BOUND,
    NAMED_BY_POSITION,
    NOISY_GRAPH,
    POSITION,
    TAG_WINDOW,
    WRONG_GRAPH,
    control_title,
)

NAMINGS = "Named by variable, as the authors do", "Named by word position"
_GAUSSIAN_GROUP = 16  # rows that a critic compares at once
_VERDICTS = {"pass": "pass", "fail": "fail", "noisy": "stray from zero"}
_USUAL_LIMIT = Finding("Controls rule out word position, and not every other shortcut.")


def controls_by_recipe(study: Study) -> dict[str, Exhibit]:
    """Show each recipe's controls on the sample that most recipes share, at up to three layers."""
    rows = as_named(study.select("mig", setting=None, control=None, sentences=None))
    checked = rows[rows["control"] == POSITION].groupby("sentences")["variant"].nunique()
    if checked.empty:
        return {}
    rows = rows[rows["sentences"] == checked[checked == checked.max()].index.max()]
    fitted = rows[rows["control"] == ""].groupby("variant")["layer"].agg(set)
    if fitted.empty:
        return {}
    layers = sorted(set.intersection(*fitted) or set.union(*fitted))
    layers = three_of(layers)
    rows = rows.drop_duplicates(["variant", "control", "layer", "repeat"])
    return {
        recipe: _controls(study, recipe, rows[rows["variant"] == recipe], layers)
        for recipe in RECIPES
        if recipe in fitted.index
    }


def can_be_trusted(by_recipe: Mapping[str, Exhibit]) -> Answer | None:
    """Join the answers of the exhibits of `controls_by_recipe` into one."""
    answers = [each.answer for each in by_recipe.values() if each.answer]
    if not answers:
        return None
    passed = [each.findings[0].tone == "passed" for each in by_recipe.values()]
    if all(passed):
        word = "By its controls, yes"
    elif any(passed):
        word = "In part"
    else:
        word = "Not here"
    limits: list[Finding] = [each.limit for each in answers]
    sample = sentences_in(next(iter(by_recipe.values())).rows)
    return Answer(
        f"{word}: on {sample}, {'; '.join(each.text for each in answers)}.",
        next((limit for limit in limits if limit.tone == "warning"), limits[0]),
    )


def controls_by_naming(study: Study) -> dict[str, Exhibit]:
    """Show the controls for the same graphs, with nodes named by variable and by position."""
    renamed = study.select("mig", setting=NAMED_BY_POSITION, control=None)
    layers = sorted(set(renamed["layer"].dropna()))
    if not layers:
        return {}
    recipe, size = renamed["variant"].iloc[0], renamed["sentences"].iloc[0]
    own = study.select("mig", variant=recipe, setting=None, control=None, sentences=size)
    own = as_named(own[own["layer"].isin(layers) | own["layer"].isna()])
    return {
        title: replace(_controls(study, recipe, rows, layers), answer=None)
        for title, rows in zip(NAMINGS, (own, renamed), strict=True)
    }


def naming_answer(by_naming: dict[str, Exhibit]) -> Finding:
    before, after = (
        decimal(point_of(each.rows[each.rows["control"] == POSITION]).value)
        for each in by_naming.values()
    )
    return Finding(
        f"Word position alone scores {before} when nodes are named by variable, and {after} when "
        "they are named by position. Nothing else differs."
    )


def as_named(rows: pd.DataFrame) -> pd.DataFrame:
    """Leave out the estimates for which the nodes were renamed."""
    return rows[rows["setting"] != NAMED_BY_POSITION]


def _controls(study: Study, recipe: str, rows: pd.DataFrame, drawn: list[int]) -> Exhibit:
    model, wrong = (by_layer(rows[rows["control"] == name]) for name in ("", WRONG_GRAPH))
    flat = {}
    for name in (TAG_WINDOW, POSITION):
        control_rows = rows[rows["control"] == name]
        if not control_rows.empty:
            flat[name] = [point_of(control_rows, control_title(name))]
    series = [
        Series(
            "model", study.model.name, [p._replace(x=f"layer {p.x}") for p in model if p.x in drawn]
        ),
        *(Series(control_title(name), name, points, "control") for name, points in flat.items()),
        Series(
            control_title(WRONG_GRAPH),
            WRONG_GRAPH,
            [p._replace(x=f"{control_title(WRONG_GRAPH)} {p.x}") for p in wrong if p.x in drawn],
            "control",
        ),
    ]
    verdict = judge_controls(model, flat.get(POSITION, ()), wrong)
    top = highest([*flat.get(POSITION, ()), *wrong])
    best = highest(model)
    outcome = _VERDICTS.get(verdict.word, "cannot be judged")
    said = f"the controls of recipe {recipe_in_prose(recipe)} {outcome}"
    if top and best:
        scores = f"{decimal(top.value)}, and the model's best layer {decimal(best.value)}"
        said += f" (they score up to {scores})"
    tags = against_tags(model, flat.get(TAG_WINDOW, ())) if verdict.word == "pass" else []
    beaten = [finding for finding in tags if finding.tone == "warning"]
    sample = f"The estimates use {sentences_in(rows)} and {repeats_in(model)}."
    if len(model) > len(series[0].points):
        sample += f" The verdict is from all {len(model)} layers, not only those drawn."
    return Exhibit(
        Chart("bars", series, "", "MIG", from_zero=True),
        [verdict.finding, *tags],
        sample,
        rows,
        Answer(said, beaten[0] if beaten else _USUAL_LIMIT),
    )


def under_noise(study: Study) -> Exhibit | None:
    """Show the paper's Table 3 for this study, and check that the random bound is near zero."""
    rows = study.select("mi_share", setting=None, control=NOISY_GRAPH)
    if rows.empty:
        return None
    size = int(rows["sentences"].iloc[0])
    bounds = as_named(study.select("mi", setting=None, control=LOWER_BOUND, sentences=size))
    series, findings = [], []
    for recipe in RECIPES:
        points = by_setting(rows[rows["variant"] == recipe], "noise")
        if not points:
            continue
        series.append(Series(recipe_title(recipe), recipe, [Point(0.0, 1.0), *points]))
        bound = point_of(bounds[bounds["variant"] == recipe])
        findings.append(_noise_finding(recipe, series[-1].points, bound))
    chart = Chart(
        "lines",
        [*series, *published.under_noise(study.corpus.graph)],
        "Share of noise mixed into the graph embedding",
        "Estimate left (%)",
        [(step / 5, f"{step * 20}%") for step in range(6)],
        percent=True,
        from_zero=True,
    )
    measured = [point for each in series for point in each.points[1:]]
    sample = f"The estimates use {sentences_in(rows)} and {repeats_in(measured)}."
    return Exhibit(chart, findings, sample, pd.concat([rows, bounds]))


def _noise_finding(recipe: str, points: Sequence[Point], bound: Point) -> Finding:
    under = f"Under recipe {recipe_in_prose(recipe)}"
    unit = " nats" if bound.defined else ""
    tail = f"Its random bound is {decimal(bound.value, 3)}{unit}."
    undefined = sum(not point.defined for point in points)
    if undefined:
        levels = counted(undefined, "noise level")
        return Finding(f"{under} the share is undefined at {levels}. {tail}", "warning")
    rises = [
        after.value - before.value
        for before, after in pairwise(points)
        if after.value > before.value
    ]
    course = "never rises"
    if rises:
        steps = f"{len(rises)} of {counted(len(points) - 1, 'step')}"
        course = f"rises at {steps} (by up to {decimal(100 * max(rises))} points)"
    last = points[-1]
    end = f"{decimal(100 * last.value, 0)}% at {float(last.x):.0%} noise"
    sound = all(abs(value) <= NEAR_ZERO for value in (*rises, last.value, bound.value))
    text = f"{under} the estimate {course} and ends on {end}. {tail}"
    return Finding(text, "passed" if sound else "warning")


def known_information(study: Study) -> Exhibit | None:
    """Compare the estimates for Gaussian vectors with their true mutual information."""
    rows = largest_sample(study.select("gaussian_mi", setting=None))
    series = []
    for recipe in RECIPES:
        points = by_setting(rows[rows["variant"] == recipe], "true_mi")
        if points:
            series.append(Series(recipe_title(recipe), recipe, points))
    if not series:
        return None
    truths = sorted({float(point.x) for each in series for point in each.points})
    ceiling = [Point(0, math.log(_GAUSSIAN_GROUP))]
    references = [
        Series("true value", "truth", [Point(x, x) for x in truths], "reference"),
        Series(f"ceiling, log {_GAUSSIAN_GROUP}", "ceiling", ceiling, "reference", flat=True),
    ]
    chart = Chart(
        "lines",
        [*series, *references],
        "True mutual information (nats)",
        "Estimate (nats)",
        [(x, f"{x:g}") for x in truths if x.is_integer()],
        from_zero=True,
    )
    sample = (
        f"The estimates use {sentences_in(rows)} of {_GAUSSIAN_GROUP} Gaussian vectors each, and "
        f"{repeats_in(point for each in series for point in each.points)}."
    )
    return Exhibit(chart, list(map(_gaussian_finding, series)), sample, rows)


def _gaussian_finding(series: Series) -> Finding:
    points = series.points
    one = min(points, key=lambda point: abs(float(point.x) - 1))
    shown = {point.x: point for point in (points[0], one, points[-1])}
    readings = ", ".join(f"{x:g} as {decimal(point.value)}" for x, point in shown.items())
    text = f"In nats, recipe {recipe_in_prose(series.subject)} reads a true {readings}."
    if any(point.value > float(point.x) + 5 * NEAR_ZERO for point in points):
        return Finding(
            f"{text} It overshoots the truth, which a lower bound should not.", "warning"
        )
    if one.value < float(one.x) / 2:
        return Finding(f"{text} It misses most of the information in a true {one.x:g}.", "warning")
    return Finding(text)
