"""Whether the model uses what the probe reads, over many sentences: rewiring and erasing."""

from typing import NamedTuple

import pandas as pd

from probing.findings.exhibit import Chart, Exhibit, Finding, Point, Series
from probing.findings.names import model_title, probe_in_prose
from probing.findings.peers import LAYER_AXIS
from probing.findings.points import by_layer, point_of
from probing.findings.wording import Estimate, counted, decimal, named_layers, percent
from probing.interventions.blimp import SUITES
from probing.interventions.templates import CONSTRUCTIONS, SENTENCES
from probing.structural.distance import NEAR
from probing.study.intervals import Interval
from probing.study.store import Study
from probing.study.tasks.use import ERASED, RANDOM_SUBSPACE, STRENGTH
from probing.study.wrong_values import is_known_wrong

_TITLES = {each.name: each.title for each in CONSTRUCTIONS} | {
    name: suite.title if suite.needs_tree else f"{suite.title} (needs no tree)"
    for name, suite in SUITES.items()
}
LIMIT = (
    "An effect shows that the model is sensitive to the probe's directions, not that it parses. "
    "With so few controls, a lone layer may be beyond them by luck."
)


class Experiment(NamedTuple):
    measure: str
    setting: str
    gap: str  # the measure of its paired difference from the controls' mean
    sign: int  # the way in which use of the tree would move it
    is_share: bool


REWIRING = Experiment("rewire_effect", "", "rewire_gap", 1, is_share=False)
ERASING = Experiment("pair_accuracy", ERASED, "pair_gap", -1, is_share=True)


class EditAtLayer(NamedTuple):
    own: Point  # its interval is the gap's, moved to its value
    controls: Point
    gap: Interval
    side: int  # 1 beyond the controls as use would have it, -1 beyond them the other way, else 0

    @property
    def layer(self) -> int:
        return int(self.own.x)


def title_of(group: str) -> str:
    return _TITLES.get(group, group)


def groups_in(study: Study, experiment: Experiment) -> list[str]:
    found = set(study.select(experiment.gap, group=None).dropna(subset="value")["group"])
    return [*(name for name in _TITLES if name in found), *sorted(found - set(_TITLES))]


def has_use(study: Study) -> bool:
    return bool(study.results["measure"].isin([ERASING.gap, REWIRING.gap]).any())


def layers_of(study: Study, experiment: Experiment, group: str) -> list[EditAtLayer]:
    """Return how the edit compares with its controls at each layer.

    An edit is beyond the controls if its value is outside their range, and its paired interval,
    widened for the number of layers, excludes zero.
    """
    from scipy.special import stdtrit

    rows = _rows(study, experiment, group)
    values = rows[(rows["measure"] == experiment.measure) & (rows["setting"] == experiment.setting)]
    own, controls = (by_layer(values[values["control"] == name]) for name in ("", RANDOM_SUBSPACE))
    gaps, errors = (_values(rows, experiment.gap + suffix) for suffix in ("", "_error"))
    freedom = _count(study, experiment, group) - 1
    usual, widened = (float(stdtrit(freedom, 1 - 0.025 / n)) for n in (1, len(own)))
    found = []
    for point, random in zip(own, controls, strict=True):
        gap, error = gaps[point.x], errors[point.x]
        low, high = random.spread
        is_significant = abs(gap) > widened * error
        if is_significant and point.value > high:
            side = 1
        elif is_significant and point.value < low:
            side = -1
        else:
            side = 0
        reach = usual * error
        point = point._replace(low=point.value - reach, high=point.value + reach)
        found.append(
            EditAtLayer(
                point, random, Interval(gap, gap - reach, gap + reach), side * experiment.sign
            )
        )
    return found


def strongest(layers: list[EditAtLayer], experiment: Experiment) -> EditAtLayer:
    return max(layers, key=lambda each: (each.side > 0, experiment.sign * each.gap.value))


def rewiring(study: Study, group: str) -> Exhibit:
    rows = _rows(study, REWIRING, group)
    layers = layers_of(study, REWIRING, group)
    top = strongest(layers, REWIRING)
    count = len(layers[0].controls.fits)
    text = f"At no layer does the tree move the verb beyond the {count} random edits."
    if not any(each.own.value or any(each.controls.spread) for each in layers):
        text = "This tests nothing here: the two trees are alike in the words before the blank."
    beyond = _on_side(layers, 1)
    if beyond:
        singular, plural = (
            _values(rows, "plural_chance", f"tree={tree}")[top.layer]
            for tree in ("singular", "plural")
        )
        text = (
            f"The tree moves the verb beyond all {count} random edits at {beyond}. At layer "
            f"{top.layer}, “were” gets {singular:.0%} under one tree and {plural:.0%} under the "
            "other."
        )
    findings = [Finding(text)]
    reverse = _on_side(layers, -1)
    if reverse:
        findings.append(Finding(f"At {reverse} it moves the verb less than any random edit."))
    took = pd.Series(_values(rows, "edits_read")).mean()
    sample = (
        f"{model_title(study.model.name)} was edited along the {_probe_of(rows)} at strength "
        f"{STRENGTH:g}, on {SENTENCES} model-labelled sentences. The probe then reads the intended "
        f"tree after {took:.0%} of the edits."
    )
    series = _series(study, layers, "along the probe", f"{count} random edits")
    chart = Chart("lines", series, LAYER_AXIS, "Shift towards “were” (log-odds)", from_zero=True)
    return Exhibit(chart, findings, sample, rows, table=_overview(study, REWIRING))


def erasing(study: Study, group: str) -> Exhibit:
    rows = _rows(study, ERASING, group)
    layers = layers_of(study, ERASING, group)
    top = strongest(layers, ERASING)
    count = len(layers[0].controls.fits)
    untouched = _untouched(study, ERASING.measure, group)
    start = point_of(untouched)
    text = "At no layer does erasing the probe's directions cost more than erasing random ones."
    beyond = _on_side(layers, 1)
    if beyond:
        text = (
            f"Erasing the probe's directions costs more than erasing random ones at {beyond}. At "
            f"layer {top.layer}, accuracy falls from {start.value:.0%} to {top.own.value:.0%}, "
            f"where random ones leave {top.controls.value:.0%}."
        )
    findings = [Finding(text)]
    reverse = _on_side(layers, -1)
    if reverse:
        findings.append(Finding(f"At {reverse} the random ones cost more."))
    removed = _values(rows, "variance_removed").values()
    sample = (
        f"{model_title(study.model.name)} was edited along the {_probe_of(rows)}, on "
        f"{counted(_count(study, ERASING, group), 'pair')}. Erasing removes {min(removed):.0%} to "
        f"{max(removed):.0%} of a layer's variance, and each control at least as much."
    )
    series = _series(study, layers, "the probe's directions erased", f"{count} random sets erased")
    series.append(Series("untouched", "published", [start], "reference", flat=True))
    chart = Chart("lines", series, LAYER_AXIS, "Pairs judged rightly (%)", percent=True)
    rows = pd.concat([untouched, rows])
    return Exhibit(chart, findings, sample, rows, table=_overview(study, ERASING))


def use_notes(study: Study) -> list[str]:
    """Return a line of findings for each construction and each suite."""
    notes = []
    for title, make, experiment in (
        ("Rewiring", rewiring, REWIRING),
        ("Erasing", erasing, ERASING),
    ):
        for group in groups_in(study, experiment):
            text = " ".join(finding.text for finding in make(study, group).findings)
            notes.append(f"{title}, {group}: {text}")
    return notes


def _overview(study: Study, experiment: Experiment) -> pd.DataFrame:
    """Return a table of each group at the layer where it stands furthest from its controls."""
    lines = []
    shown = percent if experiment.is_share else decimal
    digits = 1 if experiment.is_share else 2
    for group in groups_in(study, experiment):
        layers = layers_of(study, experiment, group)
        top = strongest(layers, experiment)
        line: dict[str, object] = {
            "Sentences": title_of(group),
            "Beyond the controls": _on_side(layers, 1) or "nowhere",
        }
        if experiment is ERASING:
            line["Untouched"] = shown(point_of(_untouched(study, ERASING.measure, group)).value)
        difference = Estimate(*top.gap, digits, experiment.is_share, signed=True)
        line |= {
            "Strongest layer": str(top.layer),
            "Probe": shown(top.own.value),
            "Controls": " to ".join(map(shown, top.controls.spread)),
            "Difference (95% interval)": difference,
        }
        lines.append(line)
    return pd.DataFrame(lines)


def _rows(study: Study, experiment: Experiment, group: str) -> pd.DataFrame:
    """Return the group's rows from the largest sample, of `near` if both probes were run.

    A layer whose values are known to be wrong is left out.
    """
    gaps = study.select(experiment.gap, group=group).dropna(subset="value")
    rows = study.results[~is_known_wrong(study.results)]
    variant = NEAR.variant if NEAR.variant in set(gaps["variant"]) else gaps["variant"].iloc[0]
    sample = rows["sentences"] == gaps["sentences"].iloc[0]
    return rows[sample & (rows["group"] == group) & (rows["variant"] == variant)]


def _untouched(study: Study, measure: str, group: str) -> pd.DataFrame:
    """The probe `pairs` judges the same suites by another method, and its rows have a variant."""
    return study.select(measure, group=group, variant="")


def _values(rows: pd.DataFrame, measure: str, setting: str = "") -> dict[float | str, float]:
    rows = rows[
        (rows["measure"] == measure) & (rows["setting"] == setting) & (rows["control"] == "")
    ]
    return dict(zip(rows["layer"].tolist(), rows["value"].tolist(), strict=True))


def _count(study: Study, experiment: Experiment, group: str) -> int:
    if experiment is REWIRING:
        return SENTENCES
    return int(_untouched(study, "pairs", group)["value"].iloc[0])


def _probe_of(rows: pd.DataFrame) -> str:
    return probe_in_prose(rows["variant"].iloc[0])


def _on_side(layers: list[EditAtLayer], side: int) -> str:
    found = [each.layer for each in layers if each.side == side]
    return named_layers(found) if found else ""


def _series(study: Study, layers: list[EditAtLayer], own: str, random: str) -> list[Series]:
    return [
        Series(own, study.model.name, [each.own for each in layers], band="paired"),
        Series(random, RANDOM_SUBSPACE, [at.controls for at in layers], "baseline", band="range"),
    ]
