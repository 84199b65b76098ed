"""Worm's Eye: MIL by group, and which groups differ."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import pandas as pd

from probing.birdseye.doubts import TOO_RARE
from probing.birdseye.perturb import GROUP_FAMILIES
from probing.birdseye.recipes import RECIPES, recipe_in_prose
from probing.findings.exhibit import Chart, Exhibit, Finding, Point, Series
from probing.findings.points import paired, pairs_among, point_of, points_by
from probing.findings.shares import shares_on
from probing.findings.wording import counted, decimal, listed, repeats_in, standing
from probing.findings.worms_answer import answer_with_mil, control_warning
from probing.formalisms.formalism import GroupFamily
from probing.study.intervals import Interval
from probing.study.store import Study
from probing.study.table import RANDOM_WORDS, control_title
from probing.study.wrong_values import faults_in

_RANDOM = control_title(RANDOM_WORDS)  # It stands among the groups' names.


class Panel(NamedTuple):
    """Groups that were given one budget, and so may share a plot."""

    recipe: str
    family: GroupFamily
    sentences: int
    setting: str  # names the budget of groups that the user chose
    budget: float  # in nodes; NaN where the panel's values are known to be wrong


def mil_recipes(study: Study) -> list[str]:
    return [recipe for recipe in RECIPES if mil_panels(study, recipe)]


def mil_panels(study: Study, recipe: str) -> dict[str, Panel]:
    """Return the panels by a name that says what sets each apart, the largest sample first."""
    rows = study.select("budget", variant=recipe, setting=None, group=None, sentences=None)
    panels = [
        Panel(recipe, row["group"], row["sentences"], row["setting"], row["value"])
        for row in rows.to_dict("records")
    ]
    panels.sort(
        key=lambda panel: (-panel.sentences, panel.setting, GROUP_FAMILIES.index(panel.family))
    )
    named = {}
    for panel in panels:
        is_phrase = study.corpus.formalism.has_phrases and panel.family == "relations"
        name: str = "phrases" if is_phrase else panel.family
        name = f"chosen {name}, {panel.setting}" if panel.setting else name
        if panel.sentences != panels[0].sentences:
            name += f", {panel.sentences} sentences"
        named[name] = panel
    return named


def mil_layers(study: Study, panel: Panel) -> list[int]:
    return sorted(map(int, _rows(study, panel)["layer"].unique()))


def left_out(study: Study, panel: Panel) -> list[Finding]:
    """Name the groups that were too rare to be given a budget, if there are any."""
    counts = _counts(study, panel)
    rare = counts[counts["flag"].str.contains(TOO_RARE) & counts["value"].notna()]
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
    random = point_of(control, _RANDOM)
    defined = [point for point in (*groups, random) if point.defined]
    gaps = {
        (str(first.x), str(second.x)): paired(first, second, pairs_among(len(defined)))
        for first, second in combinations(defined, 2)
    }
    series = [Series("groups", study.model.name, groups)]
    if random.fits:
        series.append(Series(_RANDOM, RANDOM_WORDS, [random], "control"))
    over_random = {name: gap for (name, other), gap in gaps.items() if other == _RANDOM}
    shares = shares_on(study, panel.recipe, panel.sentences)
    noun = study.corpus.formalism.noun
    answer = answer_with_mil(groups, over_random, shares, layer, panel.sentences, noun)
    findings = _findings(groups, gaps)
    warning = control_warning(study, panel.recipe, panel.sentences)
    if warning:
        findings.append(warning)
        answer = answer._replace(limit=warning)
    findings += left_out(study, panel)
    sample = (
        f"Recipe {recipe_in_prose(panel.recipe)} ran at layer {layer} on "
        f"{counted(panel.sentences, 'sentence')} with {repeats_in(groups)}"
    )
    if not math.isnan(panel.budget):
        sample += f", and perturbed {counted(int(panel.budget), 'node')} in every group"
    sample += "."
    chart = Chart("boxes", series, "", "MIL (share of the information lost)", from_zero=True)
    return Exhibit(chart, findings, sample, rows, answer, _table(gaps))


def _counts(study: Study, panel: Panel) -> pd.DataFrame:
    return study.select(
        f"nodes_in_{panel.family}",
        variant=panel.recipe,
        sentences=panel.sentences,
        setting=panel.setting,
        group=None,
    )


def _rows(study: Study, panel: Panel) -> pd.DataFrame:
    rows = study.select(
        "mil",
        variant=panel.recipe,
        sentences=panel.sentences,
        setting=panel.setting,
        control=None,
        group=None,
    )
    members = rows["group"].isin(_counts(study, panel)["group"]) & (rows["control"] == "")
    return rows[members | ((rows["control"] == RANDOM_WORDS) & (rows["group"] == panel.family))]


def _findings(groups: Sequence[Point], gaps: dict[tuple[str, str], Interval]) -> list[Finding]:
    findings = []
    undefined = [point.x for point in groups if not point.defined]
    if undefined:
        faults = faults_in(*(point.flag for point in groups))
        reason = "the unperturbed estimate was within noise of zero"
        if faults:
            reason = f"a value is flagged {' or '.join(faults)}"
        text = f"MIL is undefined for {listed(undefined)}: in at least one repeat, {reason}."
        findings.append(Finding(text, "warning"))
    if not gaps:
        return findings
    if all(math.isnan(gap.low) for gap in gaps.values()):
        text = "One repeat gives no interval, so no group can be said to differ from another."
        return [Finding(text), *findings]
    among = {pair: gap for pair, gap in gaps.items() if pair[1] != _RANDOM}
    above: dict[str, list[str]] = {}
    for (first, second), gap in among.items():
        if gap.excludes_zero:
            higher, lower = (first, second) if gap.low > 0 else (second, first)
            above.setdefault(higher, []).append(lower)
    claims = [f"{name} is above {listed(lower)}" for name, lower in above.items()]
    results = []
    if claims:
        differing_pairs = sum(map(len, above.values()))
        rest = " No other pair differs." if differing_pairs < len(among) else ""
        results.append(Finding(f"By paired intervals, {'; '.join(claims)}.{rest}"))
    elif among:
        text = f"No group differs measurably from another: on {repeats_in(groups)}"
        results.append(Finding(f"{text}, every paired interval includes zero."))
    from_random = {
        name: Interval(-gap.value, -gap.high, -gap.low)
        for (name, other), gap in gaps.items()
        if other == _RANDOM
    }
    if from_random:
        results.append(Finding(f"The loss for random words {standing(from_random)}."))
    return [*results, *findings]


def _table(gaps: dict[tuple[str, str], Interval]) -> pd.DataFrame:
    rows = []
    for (first, second), gap in gaps.items():
        if math.isnan(gap.low):
            interval = "none"
            differs = "untested"
        else:
            interval = f"{decimal(gap.low, 3)} to {decimal(gap.high, 3)}"
            differs = "yes" if gap.excludes_zero else "no"
        rows.append((f"{first} − {second}", decimal(gap.value, 3, signed=True), interval, differs))
    return pd.DataFrame(rows, columns=["Pair", "Difference", "Interval", "Differs"])
