"""Where a probe fails: the share of gold edges or phrases that it finds, by label and by length."""

import re
from collections.abc import Sequence

import pandas as pd

from probing.encoders.names import describe
from probing.findings.diagnostics import at_shown_layer
from probing.findings.exhibit import Chart, Exhibit, Finding, Point, Series
from probing.findings.names import baseline_in_prose, probe_title
from probing.findings.points import points_by
from probing.findings.structural import Probes, structural_sample
from probing.findings.wording import counted, listed, percent
from probing.glossary import label_meaning
from probing.structural.readers import baselines_of, tree_measure, tree_readers
from probing.structural.recall import Slicing, slicing_of
from probing.study.store import Study

EXPECTED = "What length alone predicts"
_LEAST_TARGETS = 30
_LEAST_LABELS = 20
_MOST_NAMED = 3

ByGroup = dict[str, Point]


def recall_by(study: Study, probes: Probes, name: str) -> Exhibit | None:
    """Show the share of the gold edges or phrases found, in the groups of the slice `name`."""
    slicing = slicing_of(study.corpus.formalism)
    table = study.results
    every = table[table["group"].str.startswith(f"{name}=") & (table["setting"] == "")]
    every = every[(every["sentences"] == probes.sentences) & (every["control"] == "")]
    by_probe = _rows_by_probe(study, probes, every[every["model"] == study.model.name])
    if probes.variant not in by_probe:
        return None
    own_rows = by_probe[probes.variant]
    own = _by_group(own_rows, "recall")
    counts = {group: int(point.value) for group, point in _by_group(own_rows, "edges").items()}
    present = [group for group in own if counts.get(group)]
    if name == slicing.label.name:
        groups = _commonest_by_recall(present, counts, own)
    else:
        groups = sorted(present, key=lambda group: list(map(int, re.findall(r"\d+", group))))

    def drawn(points: ByGroup) -> list[Point]:
        shown = [group for group in groups if group in points]
        return [points[group]._replace(x=f"{group} ({counts[group]:,})") for group in shown]

    expected = _by_group(own_rows, "expected_recall")
    if expected:
        # The prediction is of the chosen probe, and would be misread beside the others.
        by_probe = {probes.variant: own_rows}
    series = [
        Series(
            f"{probe_title(variant)}, layer {rows['layer'].iloc[0]}",
            study.model.name,
            drawn(_by_group(rows, "recall")),
            variation=tree_readers().index(variant),
        )
        for variant, rows in by_probe.items()
    ]
    if expected:
        series.append(Series(EXPECTED, "expected_recall", drawn(expected), "control"))
    baseline = baselines_of(tree_measure(study.corpus.formalism).name)[0]
    baseline_rows = every[every["model"] == baseline]
    of_baseline = _by_group(baseline_rows, "recall")
    if of_baseline:
        series.append(Series(describe(baseline), baseline, drawn(of_baseline), "baseline"))

    title = next(each.title for each in slicing.slices if each.name == name)
    common = [group for group in groups if counts[group] >= _LEAST_TARGETS and own[group].defined]
    if len(common) < 2:
        text = f"Fewer than two rows have {_LEAST_TARGETS} {slicing.targets}, so none is ranked."
        findings = [Finding(text)]
    else:
        findings = [
            _extremes(title.lower(), series[0].name, common, own, slicing),
            *_against_length(common, own, expected, slicing),
            *_against_baseline(title.lower(), common, own, of_baseline, baseline),
        ]
    sample = structural_sample(study, probes.sentences)
    if len(present) > len(groups):
        sample += (
            f" The data also hold {counted(len(present) - len(groups), f'rarer {title.lower()}')}."
        )
    x_title = f"{title} (gold {slicing.targets})"
    chart = Chart("dots", series, x_title, "Recall (%)", percent=True, from_zero=True)
    return Exhibit(chart, findings, sample, pd.concat([*by_probe.values(), baseline_rows]))


def _rows_by_probe(study: Study, probes: Probes, rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return the rows of each probe that has some at its shown layer, the chosen probe first."""
    found = {}
    for variant in sorted(tree_readers(), key=lambda each: each != probes.variant):
        own = rows[rows["variant"] == variant]
        own = at_shown_layer(own, study, probes._replace(variant=variant))
        if (own["measure"] == "recall").any():
            found[variant] = own
    return found


def _by_group(rows: pd.DataFrame, measure: str) -> ByGroup:
    rows = rows[rows["measure"] == measure]
    names = rows["group"].map(lambda group: group.partition("=")[2])
    return {str(point.x): point for point in points_by(rows, names)}


def _commonest_by_recall(groups: list[str], counts: dict[str, int], recall: ByGroup) -> list[str]:
    shown = max(_LEAST_LABELS, sum(counts[group] >= _LEAST_TARGETS for group in groups))
    commonest = sorted(groups, key=lambda group: -counts[group])[:shown]
    return sorted(commonest, key=lambda group: recall[group].value)


def _extremes(
    noun: str, probe: str, groups: Sequence[str], own: ByGroup, slicing: Slicing
) -> Finding:
    ranked = sorted(groups, key=lambda group: own[group].value)

    def named(group: str) -> str:
        facts = filter(None, (label_meaning(group), f"{percent(own[group].value)}%"))
        return f"{noun} {group} ({': '.join(facts)})"

    return Finding(
        f"Of the rows with {_LEAST_TARGETS} {slicing.targets} or more, recall ({probe}) is lowest "
        f"for {named(ranked[0])} and highest for {named(ranked[-1])}."
    )


def _against_length(
    groups: Sequence[str], own: ByGroup, expected: ByGroup, slicing: Slicing
) -> list[Finding]:
    """Say which labels are harder and easier than others of the same lengths."""
    gaps = {
        group: own[group].value - expected[group].value for group in groups if group in expected
    }
    if not gaps:
        return []
    ranked = sorted(gaps, key=gaps.__getitem__)
    below = [group for group in ranked if gaps[group] < 0][:_MOST_NAMED]
    above = [group for group in reversed(ranked) if gaps[group] > 0][:_MOST_NAMED]
    if not below or not above:
        return []

    def named(chosen: list[str]) -> str:
        return listed(f"{group} ({percent(gaps[group], signed=True)})" for group in chosen)

    text = (
        f"Beside all {slicing.targets} of the same lengths, recall falls furthest short for "
        f"{named(below)}, and stands highest for {named(above)}."
    )
    return [Finding(text)]


def _against_baseline(
    noun: str, groups: Sequence[str], own: ByGroup, of_baseline: ByGroup, baseline: str
) -> list[Finding]:
    compared = [group for group in groups if group in of_baseline]
    if not compared:
        return []
    name = baseline_in_prose(baseline)
    beaten = [group for group in compared if of_baseline[group].value >= own[group].value]
    if beaten:
        return [Finding(f"The {name} does at least as well for {noun} {listed(beaten)}.")]
    return [Finding(f"The probe is above the {name} in every such row.")]
