"""Bird's Eye: MIG, or the nats behind it, by layer."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from probing.birdseye.recipes import RECIPES, recipe_in_prose
from probing.encoders.names import is_baseline
from probing.errors import ProbingError
from probing.findings.controls import against_tags, judge_controls
from probing.findings.exhibit import Answer, Chart, Exhibit, Finding, Point, Series
from probing.findings.names import study_title
from probing.findings.peers import (
    DEPTH_AXIS,
    LAYER_AXIS,
    by_depth,
    control_series,
    coverage_of,
    labels_for,
    layer_series,
    peers_of,
    sample_sizes,
    share_sentences,
)
from probing.findings.points import by_layer, highest, largest_sample, paired, point_of
from probing.findings.rivals import Rival, against_rivals
from probing.findings.wording import (
    counted,
    decimal,
    listed,
    marked,
    named_layers,
    repeats_in,
)
from probing.study.differences import reading_differences
from probing.study.store import Study
from probing.study.table import (
    LOWER_BOUND,
    POSITION,
    TAG_WINDOW,
    UPPER_BOUND,
    WRONG_GRAPH,
    control_title,
)
from probing.study.wrong_values import faults_in


class View(NamedTuple):
    recipe: str
    sentences: int
    nats: bool = False
    by_depth: bool = False
    overlay: tuple[str, ...] = ()  # the studies that a visitor added, whose curves are never hidden


def mig_rows(study: Study, recipe: str, measure: str = "mig") -> pd.DataFrame:
    """Return the recipe's rows of every sample size, including those of the controls."""
    return study.select(measure, variant=recipe, control=None, sentences=None)


def mig_recipes(study: Study) -> list[str]:
    return [recipe for recipe in RECIPES if mig_samples(study, recipe)]


def mig_samples(study: Study, recipe: str) -> list[int]:
    """Return the sizes of the samples: first those with most layers, and of those the largest."""
    rows = study.select("mig", variant=recipe, sentences=None)
    layers = rows.groupby("sentences")["layer"].nunique()
    return sorted(sample_sizes(rows), key=lambda size: -layers[size])


def main_rows(study: Study, recipe: str) -> pd.DataFrame:
    """Return the recipe's MIG and its controls on the first of its `mig_samples`."""
    rows = mig_rows(study, recipe)
    return rows[rows["sentences"].isin(mig_samples(study, recipe)[:1])]


def mig_baselines(study: Study, studies: Sequence[Study], view: View) -> list[Study]:
    return [
        peer
        for peer in peers_of(study, studies)
        if is_baseline(peer.model.name)
        and view.sentences in mig_samples(peer, view.recipe)
        and not reading_differences(study, peer)
    ]


def mig_by_layer(study: Study, others: Sequence[Study], view: View) -> Exhibit:
    """Any study can be drawn beside `study`; only those measured alike are compared with it."""
    recipe = recipe_in_prose(view.recipe)
    sizes = mig_samples(study, view.recipe)
    if view.sentences not in sizes:
        way = f"Choose from: {', '.join(map(str, sizes))}." if sizes else study.way_to("mig")
        raise ProbingError(
            f"The study {study.name} has no MIG under recipe {recipe} on {view.sentences:,} "
            f"sentences. {way}"
        )
    measure = "mi" if view.nats else "mig"
    drawn = [study, *(other for other in others if mig_samples(other, view.recipe))]
    own = largest_sample(mig_rows(study, view.recipe, measure), view.sentences)
    curves: list[Series] = []
    used = [own]
    equal = []  # The curves that may be compared with the study's own.
    unequal = []  # The labels of the studies that have another sample.
    unlike = []  # The labels of the studies in which more than the model differs.
    for each, label in zip(drawn, labels_for(drawn), strict=True):
        rows = each.select(measure, variant=view.recipe, sentences=None)
        sizes = mig_samples(each, view.recipe)
        size = view.sentences if view.sentences in sizes else sizes[0]
        rows = rows[rows["sentences"] == size]
        curves.append(layer_series(each, label, by_layer(rows), curves))
        if each is study:
            continue
        used.append(rows)
        differences = [difference.flag for difference in reading_differences(study, each)]
        if size != view.sentences or not share_sentences(study, each):
            facts = filter(None, (counted(size, "sentence"), coverage_of(each)))
            unequal.append(f"{label} ({'; '.join(facts)})")
        elif differences:
            unlike.append(f"{label} ({', '.join(differences)})")
        else:
            equal.append(curves[-1])
    controls = _controls(study, own)
    model = curves[0].points
    position, wrong, tags = _control_points(controls)
    verdict = judge_controls(model, position, wrong)
    unit = "nats" if view.nats else "MIG"
    checks = [verdict.finding, *against_tags(model, tags)]
    findings = [peak_finding(curves[0], unit), *checks, *_against_peers(curves[0], equal)]
    if unequal:
        text = f"Not comparable, since MIG depends on the sample: {listed(unequal)}."
        findings.append(Finding(text, "warning"))
    if unlike:
        text = f"Not comparable, since more than the model differs: {listed(unlike)}."
        findings.append(Finding(text, "warning"))
    absent = [study_title(other) for other in others if other not in drawn]
    if absent:
        text = f"Not drawn, for lack of MIG under recipe {recipe}: {listed(absent)}."
        findings.append(Finding(text, "warning"))
    series = [*curves, *controls.values()]
    if view.by_depth:
        owners = [*drawn, *[study] * len(controls)]
        series = [by_depth(each, owner) for each, owner in zip(series, owners, strict=True)]
    kept = [series.name for series in controls.values() if series.role == "control"]
    kept += [
        curve.name for curve, each in zip(curves, drawn, strict=True) if each.name in view.overlay
    ]
    chart = Chart(
        "lines",
        series,
        DEPTH_AXIS if view.by_depth else LAYER_AXIS,
        "Mutual information (nats)" if view.nats else "MIG",
        from_zero=True,
        kept=tuple(kept),
    )
    sample = _sample(study, view, model, equal)
    return Exhibit(chart, findings, sample, pd.concat(used), _answer(curves[0], view, checks))


def failed_controls(study: Study) -> list[str]:
    """Return a warning for each recipe whose numbers must not be read as structure."""
    warnings = []
    for recipe in mig_recipes(study):
        rows = main_rows(study, recipe)
        position, wrong, _ = _control_points(_controls(study, rows))
        verdict = judge_controls(by_layer(rows[rows["control"] == ""]), position, wrong)
        if verdict.word in ("fail", "outdated"):
            warnings.append(
                f"MIG and MIL, recipe {recipe_in_prose(recipe)}. {verdict.finding.text}"
            )
    return warnings


def peak_finding(series: Series, unit: str = "MIG") -> Finding:
    """Say at which layer the curve is highest, and where else its true peak could be."""
    points = [point for point in series.points if point.defined]
    best = highest(points)
    if best is None:
        faults = faults_in(*(point.flag for point in series.points))
        if faults:
            return Finding(f"No layer has a defined mean ({listed(faults)}).", "warning")
        return Finding(
            "No layer has a defined mean. A ratio is undefined where the upper bound is within "
            "noise of the lower one; the nats can still be read.",
            "warning",
        )
    score = f"{decimal(best.value)} nats" if unit == "nats" else f"MIG {decimal(best.value)}"
    if len(points) == 1:
        where = "" if series.flat else f" at layer {best.x}"
        return Finding(f"{series.name} scores {score}{where}.")
    text = f"{series.name} is highest at layer {best.x}, with {score}."
    if len(best.fits) < 2:
        return Finding(f"{text} One repeat gives no interval, so the order of layers is untested.")
    # Wrongly ruling out the true peak takes an error in one of its comparisons with the others.
    possible = [
        int(point.x) for point in points if not paired(best, point, len(points) - 1).low > 0
    ]
    scope = " that has a mean" if len(points) < len(series.points) else ""
    if len(possible) == 1:
        return Finding(f"{text} Paired intervals rule out a peak at any other layer{scope}.")
    where = (
        f"any layer{scope}" if len(possible) == len(points) else f"any of {named_layers(possible)}"
    )
    return Finding(f"{text} On {repeats_in(points)}, the true peak could be at {where}.")


def _controls(study: Study, rows: pd.DataFrame) -> dict[str, Series]:
    found = {}
    for name in (TAG_WINDOW, POSITION, WRONG_GRAPH, UPPER_BOUND, LOWER_BOUND):
        part = rows[rows["control"] == name]
        if part.empty:
            continue
        if name == WRONG_GRAPH:
            found[name] = control_series(study, name, part)
        else:
            bound = name in (UPPER_BOUND, LOWER_BOUND)
            found[name] = Series(
                control_title(name),
                name,
                [point_of(part)],
                "reference" if bound else "control",
                True,
            )
    return found


def _control_points(controls: dict[str, Series]) -> list[Sequence[Point]]:
    names = POSITION, WRONG_GRAPH, TAG_WINDOW
    return [controls[name].points if name in controls else () for name in names]


def _against_peers(own: Series, peers: Sequence[Series]) -> list[Finding]:
    best = highest(own.points)
    if best is None:
        return []
    # A rival's peak was picked after looking, so each of its layers counts as a comparison.
    comparisons = sum(len(peer.points) for peer in peers)
    rivals = []
    for peer in peers:
        top = highest(peer.points)
        if top:
            gap = paired(best, top, comparisons)
            rivals.append(Rival(peer.name, decimal(top.value), gap, peer.role == "baseline"))
    return against_rivals(own.name, rivals)


def _answer(curve: Series, view: View, checks: Sequence[Finding]) -> Answer:
    """Return the curve's best score as an answer, limited by the first of `checks` that warns."""
    usual = Finding("That much can be read from the vectors; the model need not use it.")
    limit = next((check for check in checks if check.tone == "warning"), usual)
    best = highest(curve.points)
    if best is None:
        return Answer("This study cannot say: no layer has a defined score.", limit)
    value = marked(decimal(best.value), best)
    score = f"MIG {value}, where noise is 0 and the graph itself is 1"
    if view.nats:
        score = f"{value} nats"
    subject = f"On {counted(view.sentences, 'sentence')}, {curve.name}"
    if len(curve.points) > 1:
        return Answer(f"{subject} scores highest at layer {best.x}: {score}.", limit)
    where = "" if curve.flat else f" at layer {best.x}"
    return Answer(f"{subject}{where} scores {score}.", limit)


def _sample(study: Study, view: View, model: Sequence[Point], peers: Sequence[Series]) -> str:
    scored = "held-out" if RECIPES[view.recipe].holds_out else "its training"
    recipe = recipe_in_prose(view.recipe)
    text = f"Recipe {recipe} ran on {counted(view.sentences, 'sentence')} with {repeats_in(model)}"
    if peers:
        text += f" ({repeats_in(p for peer in peers for p in peer.points)} for the other studies)"
    text += f"; the critic is scored on {scored} sentences."
    alone = study.select("no_peer", variant=view.recipe, sentences=view.sentences)["value"].max()
    if alone > 0:
        text += (
            f" A repeat leaves out up to {alone:,.0f} that are too short or alone in their length."
        )
    return text
