"""In what order tags, relations and trees arrive, as one goes up a model's layers.

Their scores have different scales, so each is drawn as a share of its own gain over layer 0.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from probing.findings.exhibit import Chart, Exhibit, Finding, Point, Series
from probing.findings.names import probe_in_prose
from probing.findings.peers import LAYER_AXIS
from probing.findings.points import by_layer
from probing.findings.structural import Probes, distance_variants
from probing.findings.word_curves import word_curves
from probing.findings.wording import counted, listed, percent
from probing.measures import share
from probing.structural.scores import UUAS
from probing.structural.words import WORD_ACCURACY
from probing.study.intervals import score_interval
from probing.study.store import Study

GAIN = share(
    "share_of_gain",
    "Share of the gain",
    "This is a layer's gain over layer 0, as a share of the best layer's gain.",
    "gained",
    "whole",
)
TAGS, RELATIONS, TREES = "Tags", "Relations", "Trees"
_PROPERTIES = {TAGS: "upos", RELATIONS: "deprel"}
_ARRIVED = 0.9  # of the gain
_LIMITS = (
    "This shows where a probe can read each one. It does not show that the model works in these "
    "steps, nor how much layer 0 already knows, and the order is not tested."
)


class _Climb(NamedTuple):
    """One score by layer. Its count is of the things that each test sentence has right."""

    title: str
    rows: pd.DataFrame
    counts: dict[int, np.ndarray]
    best_layer: int  # on dev
    sample: str

    def gain_over(self, layer: int, whole: np.ndarray) -> Point:
        """Return the layer's gain over layer 0 as a share of `whole`, with a paired interval."""
        scores = {"length": whole, "gained": self.counts[layer] - self.counts[0], "whole": whole}
        return Point(layer, *score_interval(GAIN.name, scores))

    @property
    def has_clear_gain(self) -> bool:
        return self.gain_over(self.best_layer, np.ones(len(self.counts[0]))).low > 0

    def points(self) -> list[Point]:
        whole = self.counts[self.best_layer] - self.counts[0]
        points = []
        for stored in by_layer(self.rows):
            if stored.defined:
                point = self.gain_over(int(stored.x), whole)
                fits = tuple(fit._replace(value=point.value) for fit in stored.fits[:1])
                points.append(point._replace(fits=fits))
            else:
                points.append(stored)
        return points

    def score_at(self, layer: int) -> str:
        return percent(self.rows["value"][self.rows["layer"] == layer].mean())


def arrival(study: Study) -> Exhibit | None:
    """Show how much of their gain over layer 0 tags, relations and trees have at each layer."""
    found = [_of_words(study, title, name) for title, name in _PROPERTIES.items()]
    climbs = [each for each in found if each]
    if climbs:
        found.append(_of_trees(study, int(climbs[0].rows["sentences"].iloc[0])))
    climbs = [each for each in found if each and 0 in each.counts and len(each.counts) > 2]
    if len(climbs) < 2:
        return None
    rising = [each for each in climbs if each.has_clear_gain]
    series = [Series(each.title, each.title, each.points()) for each in rising]
    findings = [_order(series)] if series else []
    for each in rising:
        text = (
            f"{each.title} go from {each.score_at(0)}% at layer 0 to "
            f"{each.score_at(each.best_layer)}% at layer {each.best_layer}."
        )
        findings.append(Finding(text))
    level = [each.title.lower() for each in climbs if not each.has_clear_gain]
    if level:
        findings.append(Finding(f"Not drawn, for lack of a clear gain: {listed(level)}."))
    if len({each.rows["sentences"].iloc[0] for each in rising}) > 1:
        findings.append(Finding("The probes were fitted on samples of different sizes.", "warning"))
    findings.append(Finding(_LIMITS, "warning"))
    sample = (
        f"{' '.join(each.sample for each in climbs)} The best layer is chosen on development "
        "sentences, so another can pass 100."
    )
    chart = Chart("lines", series, LAYER_AXIS, "Share of its own gain (%)", percent=True)
    return Exhibit(chart, findings, sample, pd.concat(each.rows for each in climbs))


def _order(series: list[Series]) -> Finding:
    """Say at which layer each series first has most of its gain. Its best layer has it all."""
    by_first: dict[float | str, list[str]] = {}
    for each in series:
        first = next(point.x for point in each.points if point.value >= _ARRIVED)
        by_first.setdefault(first, []).append(each.name.lower())
    parts = [f"{listed(by_first[layer])} at layer {layer}" for layer in sorted(by_first)]
    return Finding(f"{_ARRIVED:.0%} of the gain is first reached by {', then '.join(parts)}.")


def _of_words(study: Study, title: str, name: str) -> _Climb | None:
    curves = word_curves(study, name)
    if not curves:
        return None
    counts = {layer: curves.scores(layer)["right"] for layer in curves.layers}
    sample = f"{title} are scored by accuracy, after fitting on {curves.sentences:,} sentences."
    return _Climb(title, curves.rows(WORD_ACCURACY.name), counts, curves.best_layer, sample)


def _of_trees(study: Study, preferred: int) -> _Climb | None:
    """Return a distance probe's UUAS, on the sample of the `preferred` size if there is one."""
    if study.corpus.formalism.has_phrases:
        return None
    others = sorted(set(study.select(UUAS.name, sentences=None)["sentences"]), reverse=True)
    for size in (preferred, *map(int, others)):
        for reader_name in distance_variants(study, size):
            probes = Probes(size, reader_name, study.corpus.formalism)
            best = probes.best_layer(study, UUAS.name)
            if best is None:
                continue
            rows = probes.rows(study, UUAS.name)
            counts = {
                layer: study.sentence_scores(reader_name, layer, size)["found"]
                for layer in study.probe_layers(reader_name, size)
            }
            sample = (
                f"{TREES} are scored by the UUAS of the {probe_in_prose(reader_name)}, fitted on "
                f"{counted(size, 'sentence')}."
            )
            return _Climb(TREES, rows, counts, best, sample)
    return None
