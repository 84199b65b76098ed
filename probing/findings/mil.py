"""Worm's Eye: MIL by group, and which groups differ."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import pandas as pd

from probing.birdseye.perturb import GROUP_FAMILIES
from probing.birdseye.recipes import RECIPES
from probing.findings.controls import judge_controls
from probing.findings.exhibit import Chart, Exhibit, Finding, Headline, Point, Series
from probing.findings.mig import mig_rows
from probing.findings.points import by_layer, highest, paired, pairs_among, point_of, points_by
from probing.findings.wording import (
    counted,
    decimal,
    interval_note,
    listed,
    marked,
    repeats_in,
    standing,
)
from probing.formalisms.formalism import GroupFamily
from probing.study.intervals import Interval
from probing.study.store import Study
from probing.study.table import POSITION, RANDOM_WORDS, WRONG_GRAPH


class Panel(NamedTuple):
    """Groups that were given one budget, and so may share a plot."""

    recipe: str
    family: GroupFamily
    sentences: int
    setting: str  # names the budget of groups that the user chose
    budget: int


def mil_recipes(study: Study) -> list[str]:
    return [recipe for recipe in RECIPES if mil_panels(study, recipe)]


def mil_panels(study: Study, recipe: str) -> dict[str, Panel]:
    """By a name that says what sets each apart. The largest sample comes first."""
    rows = study.select("budget", variant=recipe, setting=None, group=None, sentences=None)
    panels = [
        Panel(recipe, row["group"], row["sentences"], row["setting"], int(row["value"]))
        for row in rows.to_dict("records")
    ]
    panels.sort(key=lambda p: (-p.sentences, p.setting, GROUP_FAMILIES.index(p.family)))
    named = {}
    for panel in panels:
        is_phrase = study.corpus.formalism.has_phrases and panel.family == "relations"
        name = "phrases" if is_phrase else panel.family
        name = f"chosen {name}, {panel.setting}" if panel.setting else name
        if panel.sentences != panels[0].sentences:
            name += f", {panel.sentences} sentences"
        named[name] = panel
    return named


def mil_layers(study: Study, panel: Panel) -> list[int]:
    return sorted(map(int, _rows(study, panel)["layer"].unique()))


def left_out(study: Study, panel: Panel) -> list[Finding]:
    counts = _counts(study, panel)
    rare = counts[counts["flag"] != ""]
    names = [
        f"{group} ({counted(int(count), 'node')})"
        for group, count in zip(rare["group"], rare["value"], strict=True)
    ]
    return [Finding(f"Left out as too rare for a budget: {listed(names)}.")] if names else []


def mil_by_group(study: Study, panel: Panel, layer: int) -> Exhibit:
    rows = _rows(study, panel)
    rows = rows[rows["layer"] == layer]
    own, control = rows[rows["control"] == ""], rows[rows["control"] == RANDOM_WORDS]
    groups = points_by(own, own["group"])
    groups.sort(key=lambda point: -point.value if point.defined else math.inf)
    random = point_of(control, RANDOM_WORDS)
    defined = [point for point in (*groups, random) if point.defined]
    gaps = {
        (str(first.x), str(second.x)): paired(first, second, pairs_among(len(defined)))
        for first, second in combinations(defined, 2)
    }
    series = [Series("groups", study.model.name, groups)]
    series += [Series(RANDOM_WORDS, RANDOM_WORDS, [random], "control")] if random.fits else []
    findings = [*_findings(groups, gaps), *_control_warning(study, panel), *left_out(study, panel)]
    sample = (
        f"Recipe {panel.recipe}, layer {layer}, {counted(panel.sentences, 'sentence')}, "
        f"{repeats_in(groups)}; {counted(panel.budget, 'node')} perturbed in every group."
    )
    chart = Chart("boxes", series, "", "MIL (share of the information lost)", from_zero=True)
    return Exhibit(
        chart, findings, sample, rows, _headlines(groups, random, panel, gaps), _table(gaps)
    )


def _counts(study: Study, panel: Panel) -> pd.DataFrame:
    return study.select(
        f"nodes_in_{panel.family}", variant=panel.recipe, sentences=panel.sentences,
        setting=panel.setting, group=None,
    )  # fmt: skip


def _rows(study: Study, panel: Panel) -> pd.DataFrame:
    rows = study.select(
        "mil", variant=panel.recipe, sentences=panel.sentences, setting=panel.setting,
        control=None, group=None,
    )  # fmt: skip
    members = rows["group"].isin(_counts(study, panel)["group"]) & (rows["control"] == "")
    return rows[members | ((rows["control"] == RANDOM_WORDS) & (rows["group"] == panel.family))]


def _findings(groups: Sequence[Point], gaps: dict[tuple[str, str], Interval]) -> list[Finding]:
    findings = []
    if undefined := [point.x for point in groups if not point.defined]:
        text = (
            f"MIL is undefined for {listed(undefined)}: in at least one repeat a fit broke down, "
            "or the unperturbed estimate was within noise of zero."
        )
        findings.append(Finding(text, "warning"))
    if not gaps:
        return findings
    if all(math.isnan(gap.low) for gap in gaps.values()):
        text = "One repeat gives no interval, so no group can be said to differ from another."
        return [Finding(text), *findings]
    among = {pair: gap for pair, gap in gaps.items() if pair[1] != RANDOM_WORDS}
    above: dict[str, list[str]] = {}
    for (first, second), gap in among.items():
        if gap.excludes_zero:
            higher, lower = (first, second) if gap.low > 0 else (second, first)
            above.setdefault(higher, []).append(lower)
    claims = [f"{name} is above {listed(lower)}" for name, lower in above.items()]
    results = []
    if claims:
        rest = " No other pair differs." * (sum(map(len, above.values())) < len(among))
        results.append(Finding(f"By paired intervals, {'; '.join(claims)}.{rest}"))
    elif among:
        text = f"No group differs measurably from another: on {repeats_in(groups)}"
        results.append(Finding(f"{text}, every paired interval includes zero."))
    from_random = {
        name: Interval(-gap.value, -gap.high, -gap.low)
        for (name, other), gap in gaps.items()
        if other == RANDOM_WORDS
    }
    if from_random:
        results.append(Finding(f"The loss for random words {standing(from_random)}."))
    return [*results, *findings]


def _control_warning(study: Study, panel: Panel) -> list[Finding]:
    """MIL is a share of the estimate that MIG rests on, and is no sounder than it."""
    rows = mig_rows(study, panel.recipe)
    rows = rows[rows["sentences"] == panel.sentences]
    own, position, wrong = (rows[rows["control"] == c] for c in ("", POSITION, WRONG_GRAPH))
    verdict = judge_controls(by_layer(own), [point_of(position)], by_layer(wrong))
    if verdict.word != "fail":
        return [verdict.finding] * (verdict.word == "outdated")
    text = (
        f"Recipe {panel.recipe} fails its MIG controls on this sample, so what is lost here need "
        "not be structure."
    )
    return [Finding(text, "warning")]


def _headlines(
    groups: Sequence[Point], random: Point, panel: Panel, gaps: dict[tuple[str, str], Interval]
) -> list[Headline]:
    def of(label: str, point: Point) -> Headline:
        note = interval_note(point, 3) or "no interval"
        return Headline(label, marked(decimal(point.value, 3), point), note)

    best = highest(groups)
    among = [gap for pair, gap in gaps.items() if pair[1] != RANDOM_WORDS]
    tested = [gap for gap in among if not math.isnan(gap.low)]
    differing = f"{sum(gap.excludes_zero for gap in tested)} of {len(tested)}"
    return [
        of(f"Highest mean: {best.x}", best) if best else Headline("Highest mean", "undefined"),
        of(f"Control {RANDOM_WORDS}", random),
        Headline("Pairs that differ", differing if tested else "untested", "by paired intervals"),
        Headline("Budget", f"{panel.budget:,}", "nodes in each group"),
    ]


def _table(gaps: dict[tuple[str, str], Interval]) -> pd.DataFrame:
    rows = [
        (
            f"{first} − {second}",
            decimal(gap.value, 3, signed=True),
            "none" if math.isnan(gap.low) else f"{decimal(gap.low, 3)} to {decimal(gap.high, 3)}",
            "untested" if math.isnan(gap.low) else "yes" if gap.excludes_zero else "no",
        )
        for (first, second), gap in gaps.items()
    ]
    return pd.DataFrame(rows, columns=["Pair", "Difference", "Interval", "Differs"])
