"""Worm's Eye: how much of its place in the graph each kind of word holds, layer by layer."""

from collections.abc import Sequence

import pandas as pd

from probing.birdseye.recipes import RECIPES, recipe_in_prose
from probing.birdseye.shares import ARC_LENGTHS
from probing.findings.exhibit import Chart, Exhibit, Finding, Point, Series
from probing.findings.peers import LAYER_AXIS
from probing.findings.points import by_layer, highest, paired, point_of
from probing.findings.wording import counted, decimal, listed, repeats_in, sentences_in
from probing.study.store import Study
from probing.study.table import TAG_WINDOW, control_title

ALL_WORDS = "all words"
_ARCS = {name: f"head {name.partition('=')[2]} away" for name in ARC_LENGTHS}


def shares_by_group(study: Study) -> Exhibit | None:
    """Show the shares under the first recipe that has them, on its largest sample."""
    each = (study.select("mig_share", variant=name, control=None, group=None) for name in RECIPES)
    rows = next((rows for rows in each if (rows["control"] == "").any()), None)
    if rows is None:
        return None
    parts = {str(group): part for group, part in rows.groupby("group")}
    order = [*sorted(set(parts) - set(_ARCS)), *(name for name in _ARCS if name in parts)]
    named = {_ARCS.get(group, group or ALL_WORDS): parts[group] for group in order}
    model = {name: by_layer(part[part["control"] == ""]) for name, part in named.items()}
    tags = {name: _tag_point(part) for name, part in named.items()}
    series = [Series(name, study.model.name, [*model[name], *tags[name]]) for name in named]
    recipe = recipe_in_prose(rows["variant"].iloc[0])
    sample = (
        f"Recipe {recipe}, {sentences_in(rows)} (a quarter held out for the "
        f"score), {repeats_in(model[ALL_WORDS])}."
    )
    chart = Chart("grid", series, LAYER_AXIS, "Kind of word", from_zero=True)
    return Exhibit(chart, _findings(model, tags), sample, rows)


def _tag_point(rows: pd.DataFrame) -> list[Point]:
    rows = rows[rows["control"] == TAG_WINDOW]
    return [] if rows.empty else [point_of(rows, control_title(TAG_WINDOW))]


def _findings(model: dict[str, list[Point]], tags: dict[str, list[Point]]) -> list[Finding]:
    overall = highest(model[ALL_WORDS])
    if overall is None:
        return [Finding("No layer has a defined share.", "warning")]
    groups = {
        name: point
        for name, points in model.items()
        for point in points
        if name != ALL_WORDS and point.x == overall.x and point.defined
    }
    text = f"Words at large hold most at layer {overall.x}: {decimal(overall.value)}."
    if len(groups) < 2:
        return [Finding(text)]
    least, *_, most = sorted(groups, key=lambda name: groups[name].value)
    text += (
        f" There the means run from {decimal(groups[least].value)} ({least}) to "
        f"{decimal(groups[most].value)} ({most})."
    )
    if len(overall.fits) < 2:
        return [Finding(f"{text} One repeat gives no interval, so no difference is tested.")]
    findings = [Finding(text), _sides(ALL_WORDS, groups, dict.fromkeys(groups, overall))]
    windows = {name: tags[name][0] for name in groups if tags[name]}
    if windows:
        what = f"what nearby tags alone give ({control_title(TAG_WINDOW)})"
        findings.append(_sides(what, groups, windows))
    return findings


def _sides(what: str, groups: dict[str, Point], others: dict[str, Point]) -> Finding:
    gaps = {name: paired(groups[name], other, len(others)) for name, other in others.items()}

    def named(names: Sequence[str]) -> str:
        if len(names) == len(gaps):
            return f"all {counted(len(names), 'kind')}"
        return listed(names) if names else "none"

    above = named([name for name, gap in gaps.items() if gap.low > 0])
    below = named([name for name, gap in gaps.items() if gap.high < 0])
    return Finding(f"Above {what}, by paired intervals: {above}. Below: {below}.")
