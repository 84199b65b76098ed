"""Worm's Eye: how much of its place in the graph each kind of word holds, layer by layer."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from probing.birdseye.recipes import RECIPES, recipe_in_prose
from probing.birdseye.shares import ARC_LENGTHS
from probing.findings.exhibit import Chart, Exhibit, Finding, Point, Series
from probing.findings.peers import LAYER_AXIS
from probing.findings.points import by_layer, highest, paired, point_of
from probing.findings.wording import counted, decimal, listed, repeats_in
from probing.glossary import label_meaning, value_meaning
from probing.study.intervals import Interval
from probing.study.store import Study
from probing.study.table import TAG_WINDOW, control_title

ALL_WORDS = "all words"
TAGS = "By tag (part of speech)"
RELATIONS = "By relation to the head"
PHRASES = "By smallest phrase"
OTHERS = "Other groups"
DISTANCES = "By distance from the head"
_FAMILIES = (TAGS, RELATIONS, PHRASES, OTHERS, DISTANCES)
_ARCS = {name: f"head {name.partition('=')[2]} away" for name in ARC_LENGTHS}


@dataclass(frozen=True, eq=False)
class Shares:
    """The shares under one recipe on one sample. The mappings go by the name of a kind of word."""

    recipe: str
    sentences: int
    rows: pd.DataFrame
    curves: Mapping[str, Sequence[Point]]  # by layer; that of all words is among them
    tag_windows: Mapping[str, Point]
    families: Mapping[str, str]  # the heading that each kind stands under; all words have none

    @property
    def best_layer(self) -> int | None:
        best = highest(self.curves[ALL_WORDS])
        return None if best is None else int(best.x)

    def at(self, layer: int | None) -> dict[str, Point]:
        """Return the defined shares at this layer."""
        return {
            name: point
            for name, curve in self.curves.items()
            for point in curve
            if point.x == layer and point.defined
        }

    def over_all_words(self, layer: int) -> dict[str, Interval]:
        """Return each kind's share minus that of all words, with intervals that hold together."""
        kinds = self.at(layer)
        overall = kinds.pop(ALL_WORDS, None)
        if overall is None:
            return {}
        return {name: paired(point, overall, len(kinds)) for name, point in kinds.items()}

    def over_tag_window(self, layer: int) -> dict[str, Interval]:
        """Return each kind's share minus what nearby tags alone give it, likewise."""
        kinds = self.at(layer)
        names = [name for name in kinds if name != ALL_WORDS and name in self.tag_windows]
        return {name: paired(kinds[name], self.tag_windows[name], len(names)) for name in names}


def shares_on(study: Study, recipe: str, sentences: int) -> Shares | None:
    rows = study.select("mig_share", variant=recipe, sentences=sentences, control=None, group=None)
    if not ((rows["control"] == "") & (rows["group"] == "")).any():
        return None
    curves, tag_windows, families = {}, {}, {}
    for group, part in rows.groupby("group"):
        name = _ARCS.get(str(group), str(group) or ALL_WORDS)
        curves[name] = by_layer(part[part["control"] == ""])
        window = part[part["control"] == TAG_WINDOW]
        if not window.empty:
            tag_windows[name] = point_of(window, control_title(TAG_WINDOW))
        if group:
            families[name] = _family(study, str(group))
    return Shares(recipe, sentences, rows, curves, tag_windows, families)


def usual_shares(study: Study) -> Shares | None:
    """Return the shares under the first recipe that has them, on the sample that its MIL uses.

    Without MIL, the sample with the most layers is taken. The size only breaks ties, since a
    study may measure a few layers on a larger sample.
    """
    for recipe in RECIPES:
        rows = study.select("mig_share", variant=recipe, sentences=None)
        if rows.empty:
            continue
        losses = study.select("mil", variant=recipe, sentences=None, setting=None, group=None)
        layers = rows.groupby("sentences")["layer"].nunique().to_dict()
        with_mil = set(layers) & set(losses["sentences"])
        size = max(with_mil) if with_mil else max(layers, key=lambda size: (layers[size], size))
        return shares_on(study, recipe, int(size))
    return None


def shares_by_group(study: Study, recipe: str = "", sentences: int = 0) -> Exhibit | None:
    """Show the shares under this recipe on this sample, or the usual ones if there are none."""
    shares = shares_on(study, recipe, sentences) or usual_shares(study)
    if shares is None:
        return None
    undefined = [name for name in shares.families if highest(shares.curves[name]) is None]
    names = [ALL_WORDS]
    headings = {}
    for family in _FAMILIES:
        members = [name for name in _in_order(shares, family) if name not in undefined]
        if members:
            headings[len(names)] = family
            names += members
    series = []
    for name in names:
        window = [shares.tag_windows[name]] if name in shares.tag_windows else []
        series.append(Series(name, study.model.name, [*shares.curves[name], *window]))
    overall = shares.curves[ALL_WORDS]
    sample = (
        f"Recipe {recipe_in_prose(shares.recipe)}, {counted(shares.sentences, 'sentence')} "
        f"(a quarter held out for the score), {repeats_in(overall)}."
    )
    framed = None
    if shares.best_layer is not None:
        framed = 0, [point.x for point in overall].index(shares.best_layer)
        sample += (
            f" Rows are sorted by layer {shares.best_layer} (framed), and distances by length."
        )
    chart = Chart(
        "grid", series, LAYER_AXIS, "Kind of word", from_zero=True, framed=framed, headings=headings
    )
    findings = _findings(shares, names[1:])
    if undefined:
        findings.append(Finding(f"Left out as undefined at every layer: {listed(undefined)}."))
    return Exhibit(chart, findings, sample, shares.rows)


def _family(study: Study, group: str) -> str:
    """Return a group's heading. No share stores it, so MIL's counts or the glossary tell."""
    if group in _ARCS:
        return DISTANCES
    labelled = PHRASES if study.corpus.formalism.has_phrases else RELATIONS
    for measure, family in (("nodes_in_tags", TAGS), ("nodes_in_relations", labelled)):
        if not study.select(measure, group=group, setting=None).empty:
            return family
    label = group.partition("+")[0]
    if value_meaning("xpos", label):
        return TAGS
    return labelled if labelled == PHRASES or label_meaning(label) else OTHERS


def _in_order(shares: Shares, family: str) -> list[str]:
    """Return a family's kinds, the best known first. Distances run from near to far."""
    if family == DISTANCES:
        return [name for name in _ARCS.values() if name in shares.families]
    points = shares.at(shares.best_layer)
    members = [name for name, each in shares.families.items() if each == family]
    return sorted(members, key=lambda name: -points[name].value if name in points else math.inf)


def _findings(shares: Shares, names: Sequence[str]) -> list[Finding]:
    layer = shares.best_layer
    if layer is None:
        return [Finding("No layer has a defined share.", "warning")]
    kinds = shares.at(layer)
    overall = kinds.pop(ALL_WORDS)
    text = f"Words at large hold most at layer {layer}: {decimal(overall.value)}."
    if len(kinds) < 2:
        return [Finding(text)]
    least, *_, most = sorted(kinds, key=lambda name: kinds[name].value)
    text += (
        f" There the means run from {decimal(kinds[least].value)} ({least}) to "
        f"{decimal(kinds[most].value)} ({most})."
    )
    if len(overall.fits) < 2:
        return [Finding(f"{text} One repeat gives no interval, so no difference is tested.")]
    findings = [Finding(text), _sides(ALL_WORDS, shares.over_all_words(layer), names)]
    over_tags = shares.over_tag_window(layer)
    if over_tags:
        what = f"what nearby tags alone give ({control_title(TAG_WINDOW)})"
        findings.append(_sides(what, over_tags, names))
    return findings


def _sides(what: str, gaps: Mapping[str, Interval], order: Sequence[str]) -> Finding:
    def named(names: Sequence[str]) -> str:
        if len(names) == len(gaps):
            return f"all {counted(len(names), 'kind')}"
        return listed(names) if names else "none"

    tested = [name for name in order if name in gaps]
    above = named([name for name in tested if gaps[name].low > 0])
    below = named([name for name in tested if gaps[name].high < 0])
    return Finding(f"Above {what}, by paired intervals: {above}. Below: {below}.")
