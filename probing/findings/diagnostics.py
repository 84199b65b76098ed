"""A closer look at a probe's tree: the two losses, the rank, and the controls.

Each is of exactly the probe and sample that are asked for, and is None if the study lacks it.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from probing.encoders.names import describe
from probing.findings.exhibit import Chart, Exhibit, Finding, Point, Series
from probing.findings.names import baseline_in_prose, probe_in_prose, probe_title
from probing.findings.peers import control_series, layer_series, sample_sizes
from probing.findings.points import (
    by_layer,
    by_setting,
    highest,
    point_of,
    with_setting,
)
from probing.findings.structural import (
    Probes,
    best_score,
    linear_score,
    linear_series,
    score_chart,
    score_gap,
    score_text,
    stored_scores,
    structural_sample,
    title_of,
)
from probing.structural.readers import NEAR, PAPER, baselines_of, tree_measure, tree_readers
from probing.study.store import Study
from probing.study.table import ARBITRARY_TREES, NONSENSE_WORDS

_MOST_CONFUSIONS = 12
_CLOSE = 0.01
_LENGTH_STEP = 5  # words
_LONGEST = 40  # words; all longer sentences share one band

Diagnostic = Callable[[Study, Probes], Exhibit | None]


def elsewhere(study: Study, probes: Probes, make: Diagnostic) -> Iterator[Probes]:
    """Yield the study's other probes that have this diagnostic, the nearest to `probes` first."""
    sizes = sample_sizes(study.select("test_sentences", sentences=None))
    others = [
        probes._replace(sentences=size, variant=variant)
        for variant in tree_readers()
        for size in sizes
        if study.probe_layers(variant, size)
    ]
    others.sort(
        key=lambda each: (each.variant != probes.variant, each.sentences != probes.sentences)
    )
    return (each for each in others if each != probes and make(study, each))


def on_largest_sample(study: Study, probes: Probes, make: Diagnostic) -> Exhibit | None:
    """Return the diagnostic on the largest sample that has it, which its caption names."""
    for size in sample_sizes(study.select("test_sentences", sentences=None)):
        exhibit = make(study, probes._replace(sentences=size))
        if exhibit:
            return exhibit
    return None


def paper_against_near(study: Study, probes: Probes, measure: str) -> Exhibit | None:
    """Compare the two distance probes on the sample of `probes`, whichever probe is chosen."""
    size = probes.sentences
    pair = (PAPER.name, NEAR.name)
    rows = study.select(measure, sentences=size)
    rows = rows[rows["variant"].isin(pair)]
    if rows["variant"].nunique() < len(pair):
        return None
    series: list[Series] = []
    for variant in pair:
        series.append(
            layer_series(
                study, probe_title(variant), by_layer(rows[rows["variant"] == variant]), series
            )
        )
    paper, near = (
        best_score(study, Probes(size, variant, study.corpus.formalism), measure)
        for variant in pair
    )
    findings = []
    if paper and near and paper.can_be_ranked and near.can_be_ranked:
        text = (
            f"{title_of(measure)} is {score_text(measure, near.point.value)} for the "
            f"{probe_in_prose(NEAR.name)} (layer {near.point.x}) and "
            f"{score_text(measure, paper.point.value)} for the {probe_in_prose(PAPER.name)} "
            f"(layer {paper.point.x})."
        )
        gap = score_gap(measure, near, paper)
        if not math.isnan(gap.low):
            side = "higher" if gap.low > 0 else "lower"
            text += (
                f" By a paired interval, the {probe_in_prose(NEAR.name)} is {side}."
                if gap.excludes_zero
                else " A paired interval cannot tell them apart."
            )
        findings.append(Finding(text))
    else:
        findings.append(Finding("The two are not ranked: that takes a best layer for each."))
    chain = baselines_of(measure)[0]
    series += linear_series(linear_score(study, size, measure, chain), chain)
    return Exhibit(score_chart(measure, series), findings, structural_sample(study, size), rows)


def by_rank(study: Study, probes: Probes, measure: str) -> Exhibit | None:
    """Show how the score at the chosen layer depends on the probe's rank."""
    size, variant, _ = probes
    rows = study.select(measure, variant=variant, setting=None, sentences=size)
    rows = at_shown_layer(with_setting(rows, "rank"), study, probes)
    if rows.empty:
        return None
    layer = rows["layer"].iloc[0]
    points = by_setting(rows, "rank")
    findings = []
    best = highest(points)
    if best:
        enough = next(point for point in points if point.value >= best.value - _CLOSE)
        text = (
            f"At layer {layer}, the best score is {score_text(measure, best.value)}, at rank "
            f"{best.x:g}. The lowest rank within {score_text(measure, _CLOSE)} of it is "
            f"{enough.x:g}, of the vectors' {study.model.width:,} dimensions."
        )
        findings.append(Finding(text))
    spaced = [point._replace(x=math.log2(float(point.x))) for point in points]
    series = [Series(f"{probe_title(variant)}, layer {layer}", study.model.name, spaced)]
    series += linear_series(linear_score(study, size, measure))
    ticks = [(math.log2(float(point.x)), f"{point.x:g}") for point in points]
    chart = replace(score_chart(measure, series, "Rank of the probe"), ticks=ticks)
    return Exhibit(chart, findings, structural_sample(study, size), rows)


def control_task(study: Study, probes: Probes, measure: str) -> Exhibit | None:
    """Compare the probe's scores on real graphs with those on arbitrary trees."""
    series, rows = _beside_control(study, probes, measure, "Real graphs", ARBITRARY_TREES)
    if not series:
        return None
    true, arbitrary = map(_defined_values, series)
    gaps = {layer: true[layer] - arbitrary[layer] for layer in true if layer in arbitrary}
    findings = []
    choice = probes.choice(study, measure)
    if choice and choice.layer in gaps:
        layer = choice.layer
        text = (
            f"At layer {layer} the probe scores {score_text(measure, true[layer])} on real graphs "
            f"and {score_text(measure, arbitrary[layer])} on arbitrary trees: a selectivity of "
            f"{score_text(measure, gaps[layer], signed=True)}."
        )
        findings.append(Finding(text, "plain" if gaps[layer] > 0 else "warning"))
    elif choice:
        text = f"The control task has no score at layer {choice.layer}, so it has no selectivity."
        findings.append(Finding(text, "warning"))
    if len(gaps) > 1:
        low, high = (score_text(measure, pick(gaps.values()), True) for pick in (min, max))
        findings.append(Finding(f"Over the layers, selectivity runs from {low} to {high}."))
    baseline = baselines_of(measure)[0]
    chain = study.select(
        measure, model=baseline, control=ARBITRARY_TREES, sentences=probes.sentences
    )
    if not chain.empty:
        series.append(
            Series(
                f"{describe(baseline)} on arbitrary trees",
                baseline,
                [point_of(chain)],
                "baseline",
                True,
            )
        )
        score = score_text(measure, point_of(chain).value)
        name = baseline_in_prose(baseline)
        text = f"The {name}, which learns nothing, scores {score} on the arbitrary trees."
        findings.append(Finding(text))
    sample = structural_sample(study, probes.sentences)
    return Exhibit(score_chart(measure, series), findings, sample, pd.concat([rows, chain]))


def nonsense_words(study: Study, probes: Probes, measure: str) -> Exhibit | None:
    """Compare the probe's scores on the test sentences with those on their nonsense twins."""
    series, rows = _beside_control(study, probes, measure, "Real words", NONSENSE_WORDS)
    if not series:
        return None
    with_real, with_twins = map(_defined_values, series)
    baseline = baselines_of(measure)[0]
    chain = linear_score(study, probes.sentences, measure, baseline)
    findings = []
    choice = probes.choice(study, measure)
    if choice and choice.layer in with_real.keys() & with_twins.keys():
        before, after = with_real[choice.layer], with_twins[choice.layer]
        text = (
            f"At layer {choice.layer} the probe scores {score_text(measure, before)} on real words "
            f"and {score_text(measure, after)} on nonsense: a change of "
            f"{score_text(measure, after - before, signed=True)}."
        )
        findings.append(Finding(text))
        if chain and before > after > chain.point.value:
            kept = (after - chain.point.value) / (before - chain.point.value)
            text = (
                f"Of its lead over the {baseline_in_prose(baseline)}, {kept:.0%} needs only "
                "function words, endings and word order."
            )
            findings.append(Finding(text))
    text = (
        "The loss is not all vocabulary: the model and the probe never learned on such sentences, "
        "and some twins have more than one right tree."
    )
    findings.append(Finding(text))
    chart = score_chart(measure, [*series, *linear_series(chain, baseline)])
    sample = structural_sample(study, probes.sentences)
    return Exhibit(chart, findings, sample, rows)


def _beside_control(
    study: Study, probes: Probes, measure: str, real_title: str, control: str
) -> tuple[list[Series], pd.DataFrame]:
    """Return the probe's curve and a control's, with their rows. Without the control, no curves."""
    control_rows = study.select(
        measure, variant=probes.variant, control=control, sentences=probes.sentences
    )
    if control_rows.empty:
        return [], control_rows
    real = probes.rows(study, measure)
    series = [
        layer_series(study, f"{real_title} ({probe_title(probes.variant)})", by_layer(real), ()),
        control_series(study, control, control_rows),
    ]
    return series, pd.concat([real, control_rows])


def _defined_values(series: Series) -> dict[float | str, float]:
    return {point.x: point.value for point in series.points if point.defined}


def score_by_length(study: Study, variant: str, layer: int, sentences: int) -> Exhibit | None:
    """Show the test sentences' score in bands of length, for a probe and for its baseline."""
    formalism = study.corpus.formalism
    measure = tree_measure(formalism)
    baseline = baselines_of(measure.name)[0]
    own = stored_scores(study, variant, layer, sentences)
    chain = stored_scores(study, baseline, 0, sentences)
    if own is None or chain is None:
        return None
    series = [
        Series(probe_title(variant), study.model.name, _length_points(own)),
        Series(describe(baseline), baseline, _length_points(chain), "baseline"),
    ]
    words = "Aligned words" if formalism.aligner else "Words"
    x_title = f"{words} (sentences)"
    chart = Chart("dots", series, x_title, f"{measure.title} (%)", percent=True, from_zero=True)
    stored_variant = study.readers[variant].variant
    rows = study.select(measure.name, variant=stored_variant, layer=layer, sentences=sentences)
    sample = f"The probe reads layer {layer}. {structural_sample(study, sentences)}"
    return Exhibit(chart, [], sample, rows)


def _length_points(scores: dict[str, np.ndarray]) -> list[Point]:
    bands = (np.clip(scores["length"], 1, _LONGEST + 1).astype(int) - 1) // _LENGTH_STEP
    found = np.bincount(bands, scores["found"])
    edges = np.bincount(bands, scores["edges"])
    points = []
    for band in np.flatnonzero(edges).tolist():
        start = band * _LENGTH_STEP + 1
        lengths = f"{start}+" if start > _LONGEST else f"{start}–{start + _LENGTH_STEP - 1}"
        count = int((bands == band).sum())
        points.append(Point(f"{lengths} ({count:,})", float(found[band] / edges[band])))
    return points


def confusions(study: Study, probes: Probes) -> Exhibit | None:
    """Return an exhibit whose table has the commonest mistakes of a probe that names relations."""
    rows = study.select(
        "confusion", variant=probes.variant, setting=None, group=None, sentences=probes.sentences
    )
    rows = at_shown_layer(rows, study, probes)
    if rows.empty:
        return None
    counts = rows.assign(
        read=rows["setting"].str.removeprefix("read_as="),
        share=rows["value"] / rows.groupby("group")["value"].transform("sum"),
    )
    wrong = counts[counts["group"] != counts["read"]]
    text = (
        f"Of the {counts['value'].sum():,.0f} words that get the right head, "
        f"{wrong['value'].sum() / counts['value'].sum():.1%} get the wrong relation."
    )
    worst = wrong.nlargest(_MOST_CONFUSIONS, "value")[["group", "read", "value", "share"]]
    cells = [
        (gold, read_as, f"{count:,.0f}", f"{share:.0%}")
        for gold, read_as, count, share in worst.to_numpy()
    ]
    table = pd.DataFrame(cells, columns=["Gold relation", "Read as", "Words", "Of that relation"])
    layer = rows["layer"].iloc[0]
    sample = f"The probe reads layer {layer}. {structural_sample(study, probes.sentences)}"
    return Exhibit(Chart("bars", [], "", ""), [Finding(text)], sample, rows, table=table)


def at_shown_layer(rows: pd.DataFrame, study: Study, probes: Probes) -> pd.DataFrame:
    """Return the rows of the layer whose score the page gives, unless they are all undefined.

    A study that grew may also hold rows for a layer that was once the best.
    """
    choice = probes.choice(study, study.readers[probes.variant].chooser.name)
    if choice is None:
        return rows.iloc[:0]
    rows = rows[rows["layer"] == choice.layer]
    return rows if rows["value"].notna().any() else rows.iloc[:0]
