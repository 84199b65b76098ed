"""The structural probe over a corpus: the table of scores, and each score by layer."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from probing.encoders.names import LINEAR, describe, is_baseline
from probing.errors import ProbingError
from probing.findings.exhibit import Answer, Chart, Exhibit, Finding, Point, Series
from probing.findings.margins import margins
from probing.findings.names import study_title
from probing.findings.peers import (
    DEPTH_AXIS,
    LAYER_AXIS,
    by_depth,
    labels_for,
    layer_series,
    peers_of,
    sample_sizes,
)
from probing.findings.points import by_layer, point_of
from probing.findings.rivals import Rival, against_rivals
from probing.findings.wording import decimal, listed, marked, percent
from probing.formalisms import DEPENDENCY, Formalism
from probing.structural.families import PAPER, all_measures, baselines_of, scorers, tree_families
from probing.study.intervals import Interval, score_difference, score_interval
from probing.study.store import Study

_UNKNOWN = Interval(math.nan, math.nan, math.nan)
_DOES = {
    "uuas": "finds {}% of the true edges",
    "uas": "gives {}% of words the right head",
    "las": "gives {}% of words the right head and relation",
    "root": "finds the root of {}% of sentences",
}


class Probes(NamedTuple):
    """Which fitted probes to read."""

    sentences: int
    variant: str = PAPER.name  # the family that draws the tree
    formalism: Formalism = DEPENDENCY

    @property
    def measures(self) -> list[str]:
        return list(scorers(self.variant, self.formalism))

    def kind(self, measure: str) -> str:
        return scorers(self.variant, self.formalism)[measure].name

    def rows(self, study: Study, measure: str, **columns: object) -> pd.DataFrame:
        variant = scorers(self.variant, self.formalism)[measure].variant
        return study.select(measure, variant=variant, sentences=self.sentences, **columns)

    def best_layer(self, study: Study, measure: str) -> int | None:
        """Chosen on dev, so that the test score is not the best of many."""
        fitted = study.probe_layers(kind := self.kind(measure), self.sentences)
        return study.best_layer(kind, self.sentences) if fitted else None


class Score(NamedTuple):
    point: Point  # at the layer that was best on dev
    by_sentence: dict[str, np.ndarray] | None
    rows: pd.DataFrame


def structural_samples(study: Study, studies: Sequence[Study]) -> list[int]:
    """First the size that most other studies share, since that is where it can be compared."""
    shared = [size for peer in peers_of(study, studies) for size in _sizes(peer)]
    return sorted(_sizes(study), key=lambda size: -shared.count(size))


def distance_variants(study: Study, sentences: int) -> list[str]:
    return [name for name in tree_families() if study.probe_layers(name, sentences)]


def measures_of(study: Study, probes: Probes) -> list[str]:
    return [measure for measure in probes.measures if probes.best_layer(study, measure) is not None]


def title_of(measure: str) -> str:
    return all_measures()[measure].title


def score_text(measure: str, value: float, signed: bool = False) -> str:
    return percent(value, signed) if all_measures()[measure].is_share else decimal(value, 2, signed)


def score_chart(measure: str, series: Sequence[Series], x_title: str = LAYER_AXIS) -> Chart:
    is_share = all_measures()[measure].is_share
    return Chart("lines", series, x_title, title_of(measure) + " (%)" * is_share, percent=is_share)


def best_score(study: Study, probes: Probes, measure: str) -> Score | None:
    if (layer := probes.best_layer(study, measure)) is None:
        return None
    return _score(study, probes.rows(study, measure, layer=layer), probes.kind(measure), layer)


def linear_score(study: Study, sentences: int, measure: str, name: str = LINEAR) -> Score | None:
    """Of the chain, or of another tree that needs no model."""
    return _score(study, study.select(measure, model=name, sentences=sentences), name, 0)


def linear_series(score: Score | None, name: str = LINEAR) -> list[Series]:
    return [Series(describe(name), name, [score.point], "baseline", True)] if score else []


def score_gap(measure: str, first: Score, second: Score, comparisons: int = 1) -> Interval:
    """First minus second, with the test sentences resampled together."""
    if first.by_sentence is None or second.by_sentence is None:
        return _UNKNOWN
    return score_difference(measure, second.by_sentence, first.by_sentence, comparisons)


def structural_sample(study: Study, sentences: int) -> str:
    tested = study.select("test_sentences", sentences=sentences)["value"]
    scored = "" if tested.empty else f", scored on {tested.iloc[0]:,.0f} test sentences"
    return f"Fitted on {sentences:,} sentences{scored}."


def scores_by_layer(
    study: Study, studies: Sequence[Study], probes: Probes, measure: str, in_depths: bool = False
) -> Exhibit:
    """With every study of the same sentences. Its table holds every score."""
    peers = peers_of(study, studies)
    shown = [study, *(peer for peer in peers if measures_of(peer, probes))]
    shown[1:] = sorted(shown[1:], key=lambda peer: is_baseline(peer.model.name))
    labels = labels_for(shown)
    scores = {
        label: {
            name: score for name in probes.measures if (score := best_score(each, probes, name))
        }
        for label, each in zip(labels, shown, strict=True)
    }
    chains: dict[str, dict[str, Score]] = {}
    for name in probes.measures:
        for chain in baselines_of(name):
            if score := linear_score(study, probes.sentences, name, chain):
                chains.setdefault(chain, {})[name] = score
    for chain, row in chains.items():
        scores[describe(chain) + " (chain)" * (describe(chain) in labels)] = row
    series: list[Series] = []
    used = [score.rows for row in scores.values() for score in row.values()]
    for label, each in zip(labels, shown, strict=True):
        if not (rows := probes.rows(each, measure)).empty:
            points = by_layer(rows)
            if each is study:
                points = [_with_interval(each, probes, measure, point) for point in points]
            curve = layer_series(each, label, points, series)
            series.append(by_depth(curve, each) if in_depths else curve)
            used.append(rows)
    series += [s for chain, row in chains.items() for s in linear_series(row.get(measure), chain)]
    baselines = {each.name for each in series if each.role == "baseline"}
    findings = _findings(measure, scores, baselines, study.model.layers > 1)
    if probes.kind(measure) == probes.variant and (
        said := margins(study, studies, probes.variant, probes.sentences)
    ):
        findings.insert(1, Finding(said))
    ceiling = study.select("uuas_ceiling", sentences=probes.sentences)
    if measure == "uuas" and not ceiling.empty:
        limit = point_of(ceiling)
        series.append(Series("best that any tree can do", "ceiling", [limit], "reference", True))
        graphs = study.corpus.formalism.title
        findings.append(
            Finding(f"No tree can score above {percent(limit.value)} on these {graphs}.")
        )
    if absent := [study_title(peer) for peer in peers if peer not in shown and _sizes(peer)]:
        text = f"Not shown, for lack of this probe on {probes.sentences:,} sentences"
        findings.append(Finding(f"{text}: {listed(absent)}."))
    return Exhibit(
        score_chart(measure, series, DEPTH_AXIS if in_depths else LAYER_AXIS),
        findings,
        structural_sample(study, probes.sentences),
        pd.concat(used).drop_duplicates(),
        _answer(measure, scores, baselines, study.model.layers > 1),
        _table(
            probes,
            scores,
            {label for label, s in zip(labels, shown, strict=True) if s.model.layers > 1},
        ),
    )


def _sizes(study: Study) -> list[int]:
    rows = study.results
    return sample_sizes(
        rows[rows["measure"].isin(all_measures()) & (rows["setting"] == "split=dev")]
    )


def _by_sentence(study: Study, kind: str, layer: int, size: int) -> dict[str, np.ndarray] | None:
    try:
        return study.sentence_scores(kind, layer, size)
    except ProbingError:
        return None  # the score still stands, and is shown without an interval


def _score(study: Study, rows: pd.DataFrame, kind: str, layer: int) -> Score | None:
    if rows.empty:
        return None
    by_sentence = _by_sentence(study, kind, layer, int(rows["sentences"].iloc[0]))
    interval = score_interval(rows["measure"].iloc[0], by_sentence) if by_sentence else _UNKNOWN
    return Score(
        point_of(rows, layer)._replace(low=interval.low, high=interval.high), by_sentence, rows
    )


def _with_interval(study: Study, probes: Probes, measure: str, point: Point) -> Point:
    by_sentence = _by_sentence(study, probes.kind(measure), int(point.x), probes.sentences)
    interval = score_interval(measure, by_sentence) if by_sentence else _UNKNOWN
    return point._replace(low=interval.low, high=interval.high)


def _findings(
    measure: str, scores: dict[str, dict[str, Score]], baselines: set[str], layered: bool
) -> list[Finding]:
    (name, own), *others = ((name, row[measure]) for name, row in scores.items() if measure in row)
    if not own.point.defined:
        return [Finding(f"{title_of(measure)} is undefined on these test sentences.", "warning")]
    where = f" at layer {own.point.x}, the best on the development sentences" * layered
    text = f"{name} scores {title_of(measure)} {score_text(measure, own.point.value)}{where}."
    rivals = [
        Rival(
            other,
            score_text(measure, score.point.value),
            score_gap(measure, own, score, len(others)),
            other in baselines,
        )
        for other, score in others
    ]
    return [Finding(text), *against_rivals(name, rivals)]


def _answer(
    measure: str, scores: dict[str, dict[str, Score]], baselines: set[str], layered: bool
) -> Answer | None:
    (name, own), *others = ((name, row[measure]) for name, row in scores.items() if measure in row)
    if not own.point.defined:
        return None
    value, title = marked(score_text(measure, own.point.value), own.point), title_of(measure)
    does = (
        f"{_DOES[measure].format(value)} ({title})"
        if measure in _DOES
        else f"scores {title} {value}"
    )
    text = f"From {f'layer {own.point.x} of ' * layered}{name}, the probe {does}."
    rivals = {other: score for other, score in others if other in baselines and score.point.defined}
    if not rivals:
        return Answer(
            text, Finding("No baseline was scored, so not all of it need be the model's.")
        )
    best = max(rivals, key=lambda other: rivals[other].point.value)
    score = score_text(measure, rivals[best].point.value) + "%" * (measure in _DOES)
    said = f"The best baseline, {best}, gets {score}"
    if rivals[best].point.value < own.point.value:
        return Answer(text, Finding(f"{said}: only the gap is to the model's credit."))
    return Answer(text, Finding(f"{said}, which is no less.", "warning"))


def _table(probes: Probes, scores: dict[str, dict[str, Score]], layered: set[str]) -> pd.DataFrame:
    def cell(measure: str, point: Point) -> str:
        text = marked(score_text(measure, point.value), point)
        if math.isnan(point.low):
            return text
        return f"{text} [{score_text(measure, point.low)}, {score_text(measure, point.high)}]"

    rows, measures = [], probes.measures
    choosers = dict.fromkeys(
        family.chooser.name for family in scorers(probes.variant, probes.formalism).values()
    )
    for name, row in scores.items():
        layers = "/".join(str(row[m].point.x) if m in row else "–" for m in choosers)
        cells = [
            cell(measure, row[measure].point) if measure in row else "–" for measure in measures
        ]
        rows.append((name, layers if name in layered else "–", *cells))
    return pd.DataFrame(rows, columns=["Model", "Layers", *map(title_of, measures)])
