"""The structural probe over a corpus: the table of scores, and each score by layer."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from probing.encoders.names import LINEAR, describe, is_baseline
from probing.errors import ProbingError
from probing.findings.exhibit import Answer, BySentence, Chart, Exhibit, Finding, Point, Series
from probing.findings.names import study_title
from probing.findings.over_baselines import is_strong, missing_baselines, over_baselines
from probing.findings.peers import (
    DEPTH_AXIS,
    LAYER_AXIS,
    by_depth,
    labels_for,
    layer_series,
    probe_peers,
    sample_sizes,
    share_sentences,
)
from probing.findings.points import by_layer, pairs_among, point_of
from probing.findings.prominence import MOST_LINES, by_score
from probing.findings.rivals import Rival, against_rivals
from probing.findings.wording import (
    Estimate,
    counted,
    decimal,
    listed,
    marked,
    percent,
    score_estimate,
)
from probing.formalisms import DEPENDENCY, Formalism
from probing.structural.readers import PAPER, all_measures, baselines_of, scorers, tree_readers
from probing.study.best_layer import LayerChoice, choose_layer
from probing.study.differences import probe_differences
from probing.study.intervals import Interval, as_seeds, pooled_difference, pooled_interval
from probing.study.seeds import fit_rows, fit_scores
from probing.study.store import Study
from probing.study.wrong_values import faults_in

_UNKNOWN = Interval(math.nan, math.nan, math.nan)
_DOES = {
    "uuas": "finds {}% of the true edges",
    "uas": "gives {}% of words the right head",
    "las": "gives {}% of words the right head and relation",
    "root": "finds the root of {}% of sentences",
}
# A page asks for the same few choices of layer hundreds of times. A study reads its results once,
# so they hold for as long as it lives. They are kept by reader and sample size.
_choices: WeakKeyDictionary[Study, dict[tuple[str, int], LayerChoice | None]] = WeakKeyDictionary()


class Probes(NamedTuple):
    """Which fitted probes to read."""

    sentences: int
    variant: str = PAPER.name  # the reader that draws the tree
    formalism: Formalism = DEPENDENCY

    @property
    def measures(self) -> list[str]:
        return list(scorers(self.variant, self.formalism))

    def reader_name(self, measure: str) -> str:
        return scorers(self.variant, self.formalism)[measure].name

    def rows(self, study: Study, measure: str, **columns: object) -> pd.DataFrame:
        variant = scorers(self.variant, self.formalism)[measure].variant
        return study.select(measure, variant=variant, sentences=self.sentences, **columns)

    def rows_of_seeds(self, study: Study, measure: str, **columns: object) -> pd.DataFrame:
        variant = scorers(self.variant, self.formalism)[measure].variant
        return fit_rows(study, measure, variant=variant, sentences=self.sentences, **columns)

    def choice(self, study: Study, measure: str) -> LayerChoice | None:
        """Return the layer to show, or None if the study has not fitted this probe."""
        reader_name = self.reader_name(measure)
        known = _choices.setdefault(study, {})
        key = reader_name, self.sentences
        if key not in known:
            is_fitted = study.probe_layers(reader_name, self.sentences)
            known[key] = choose_layer(study, reader_name, self.sentences) if is_fitted else None
        return known[key]

    def best_layer(self, study: Study, measure: str) -> int | None:
        """Return the layer that is best on dev, or None if there is none.

        It is chosen on dev so that the test score is not the best of many.
        """
        choice = self.choice(study, measure)
        return choice.layer if choice and choice.is_best else None


class Score(NamedTuple):
    point: Point  # at the layer that was best on dev, or else at the one that stands in
    rows: pd.DataFrame
    no_best: str = ""  # what to tell the user if the layer only stands in

    @property
    def can_be_ranked(self) -> bool:
        return self.point.defined and not self.no_best


def structural_samples(study: Study, studies: Sequence[Study]) -> list[int]:
    """Return the study's sample sizes, first those that most peers share for comparison."""
    shared = [size for peer in probe_peers(study, studies) for size in _sizes(peer)]
    return sorted(_sizes(study), key=lambda size: -shared.count(size))


def distance_variants(study: Study, sentences: int) -> list[str]:
    names = [name for name in tree_readers() if study.readers[name].by_layer]
    return [name for name in names if study.probe_layers(name, sentences)]


def measures_of(study: Study, probes: Probes) -> list[str]:
    return [measure for measure in probes.measures if probes.choice(study, measure)]


def title_of(measure: str) -> str:
    return all_measures()[measure].title


def score_text(measure: str, value: float, signed: bool = False) -> str:
    return percent(value, signed) if all_measures()[measure].is_share else decimal(value, 2, signed)


def score_chart(measure: str, series: Sequence[Series], x_title: str = LAYER_AXIS) -> Chart:
    is_share = all_measures()[measure].is_share
    y_title = f"{title_of(measure)} (%)" if is_share else title_of(measure)
    return Chart("lines", series, x_title, y_title, percent=is_share, measure=measure)


def best_score(study: Study, probes: Probes, measure: str) -> Score | None:
    """Return the test score at the layer that dev chose, or at the one that stands in for it."""
    choice = probes.choice(study, measure)
    if choice is None:
        return None
    score = score_at(study, probes, measure, choice.layer)
    return score._replace(no_best=choice.note) if score else None


def score_at(study: Study, probes: Probes, measure: str, layer: int) -> Score | None:
    """Return the test score at a layer, as the mean of the study's seeds."""
    rows = probes.rows_of_seeds(study, measure, layer=layer)
    return _score(study, rows, probes.reader_name(measure), layer)


def linear_score(study: Study, sentences: int, measure: str, name: str = LINEAR) -> Score | None:
    """Return the score of the chain, or of another tree that needs no model."""
    return _score(study, study.select(measure, model=name, sentences=sentences), name, 0)


def linear_series(score: Score | None, name: str = LINEAR) -> list[Series]:
    return [Series(describe(name), name, [score.point], "baseline", True)] if score else []


def score_gap(measure: str, first: Score, second: Score, comparisons: int = 1) -> Interval:
    """Return first minus second, with the test sentences resampled together."""
    ours, theirs = first.point.by_sentence, second.point.by_sentence
    if not ours or not theirs:
        return _UNKNOWN
    by_seed = len(ours.fits) == len(theirs.fits)
    seeds = as_seeds(theirs.fits), as_seeds(ours.fits)
    return pooled_difference(measure, *seeds, by_seed, comparisons)


def structural_sample(study: Study, sentences: int) -> str:
    tested = study.select("test_sentences", sentences=sentences)["value"]
    scored = "" if tested.empty else f" and scored on {tested.iloc[0]:,.0f} test sentences"
    return f"Probes were fitted on {sentences:,} sentences{scored}."


def seeds_note(points: Sequence[Point]) -> str:
    """Say how many seeds of a probe these points are the means of. It is empty for one seed."""
    counts = {len(point.fits) for point in points}
    if max(counts, default=1) == 1:
        return ""
    seeds = f"{max(counts)}" if len(counts) == 1 else f"up to {max(counts)}"
    return f"Each probe's score is the mean of its fits from {seeds} seeds."


def seed_notes(study: Study) -> list[str]:
    """Say which probes' scores are means over several seeds."""
    notes = []
    for reader_name, reader in study.readers.items():
        size = study.probe_sentences(reader_name)
        if not size:
            continue
        layer = choose_layer(study, reader_name, size).layer
        at_best = {"variant": reader.variant, "sentences": size, "layer": layer}
        seeds = len(fit_rows(study, reader.measures[0].name, **at_best))
        if seeds > 1:
            notes.append(
                f"{reader.title}: the scores are means of {seeds} seeds, and the interval covers "
                "both test sentences and seeds."
            )
    return notes


def scores_by_layer(
    study: Study, studies: Sequence[Study], probes: Probes, measure: str, in_depths: bool = False
) -> Exhibit:
    """Show a measure by layer, beside every study of the same sentences and probe.

    The exhibit's table holds the scores of every measure, and is sorted by this one.
    """
    peers = probe_peers(study, studies)
    shown = [study, *(peer for peer in peers if measures_of(peer, probes))]
    shown[1:] = sorted(shown[1:], key=lambda peer: is_baseline(peer.model.name))
    labels = labels_for(shown)
    scores = {label: _best_scores(each, probes) for label, each in zip(labels, shown, strict=True)}
    chains: dict[str, dict[str, Score]] = {}
    for name in probes.measures:
        for chain in baselines_of(name):
            score = linear_score(study, probes.sentences, name, chain)
            if score:
                chains.setdefault(chain, {})[name] = score
    for chain, row in chains.items():
        chain_label = describe(chain)
        if chain_label in labels:
            chain_label += " (no probe)"
        scores[chain_label] = row
    series: list[Series] = []
    used = [score.rows for row in scores.values() for score in row.values()]
    for label, each in zip(labels, shown, strict=True):
        rows = probes.rows_of_seeds(each, measure)
        if not rows.empty:
            if each is study or rows["repeat"].any():
                points = _with_intervals(each, probes.reader_name(measure), rows)
            else:
                points = by_layer(rows)
            curve = layer_series(each, label, points, series)
            series.append(by_depth(curve, each) if in_depths else curve)
            used.append(rows)
    fitted = [point for each in series for point in each.points]
    for chain, row in chains.items():
        series += linear_series(row.get(measure), chain)
    baselines = {each.name for each in series if each.role == "baseline"}
    findings = _findings(measure, scores, baselines, study.model.layers > 1)
    if probes.reader_name(measure) == probes.variant:
        margins_text = over_baselines(study, studies, probes.variant, probes.sentences)
        if margins_text:
            findings.insert(1, Finding(margins_text))
    ceiling = study.select("uuas_ceiling", sentences=probes.sentences)
    if measure == "uuas" and not ceiling.empty:
        limit = point_of(ceiling)
        series.append(Series("best that any tree can do", "ceiling", [limit], "reference", True))
        graphs = study.corpus.formalism.title
        findings.append(
            Finding(f"No tree can score above {percent(limit.value)} on these {graphs}.")
        )
    absent = [study_title(peer) for peer in peers if peer not in shown and _sizes(peer)]
    if absent:
        text = f"Not shown, for lack of this probe on {probes.sentences:,} sentences"
        findings.append(Finding(f"{text}: {listed(absent)}."))
    findings += _unlike_peers(study, studies, probes)
    missing = missing_baselines(study, studies, probes.reader_name(measure), probes.sentences)
    layered = {label for label, each in zip(labels, shown, strict=True) if each.model.layers > 1}
    ranked = _ranked(measure, scores)
    models = {name: score for name, score in ranked.items() if name not in baselines}
    # The answer rests on the best model, the best baseline and the strong baselines.
    needed = [
        labels[0],
        *list(models)[:1],
        *[name for name in ranked if name in baselines and name != labels[0]][:1],
        *(label for label, each in zip(labels, shown, strict=True) if is_strong(each)),
        *(describe(chain) for chain, row in chains.items() if measure in row),
    ]
    chart = score_chart(measure, series, DEPTH_AXIS if in_depths else LAYER_AXIS)
    answer = _answer(study, measure, scores, baselines, missing)
    if answer and len(models) > 1:
        answer = answer._replace(text=f"{answer.text} {_best_model(measure, models)}")
    return Exhibit(
        replace(chart, kept=tuple(dict.fromkeys(needed))[:MOST_LINES]),
        findings,
        f"{structural_sample(study, probes.sentences)} {seeds_note(fitted)}".strip(),
        pd.concat(used).drop_duplicates(),
        answer,
        by_score(_table(probes, scores, layered), title_of(measure)),
    )


def _ranked(measure: str, scores: dict[str, dict[str, Score]]) -> dict[str, Score]:
    """Return the scores of a measure that can be ranked, by name, the highest first."""
    found = {name: row[measure] for name, row in scores.items() if measure in row}
    names = [name for name, score in found.items() if score.can_be_ranked]
    names.sort(key=lambda name: -found[name].point.value)
    return {name: found[name] for name in names}


def _best_model(measure: str, models: dict[str, Score]) -> str:
    """Name the first of the ranked models. It is "the best" only if it is clearly above all."""
    (name, best), *others = models.items()
    # The leader was picked after looking, so every pair of models counts as a comparison.
    comparisons = pairs_among(len(models))
    close = [
        other for other, score in others if not score_gap(measure, best, score, comparisons).low > 0
    ]
    unit = "%" if measure in _DOES else ""
    value = marked(score_text(measure, best.point.value) + unit, best.point)
    if not close:
        return f"Of {len(models)} models, the best is {name} ({value})."
    return (
        f"Of {len(models)} models, {name} scores highest ({value}), but its lead over "
        f"{listed(close)} may be chance."
    )


def _best_scores(study: Study, probes: Probes) -> dict[str, Score]:
    """Return the study's `best_score` for each measure that has one."""
    scores = {}
    for measure in probes.measures:
        score = best_score(study, probes, measure)
        if score:
            scores[measure] = score
    return scores


def _unlike_peers(study: Study, studies: Sequence[Study], probes: Probes) -> list[Finding]:
    """Name the studies of this corpus and seed in which more than the model differs."""
    unlike = []
    for other in studies:
        if (other.corpus.fingerprint, other.seed) != (study.corpus.fingerprint, study.seed):
            continue
        reasons = [difference.flag for difference in probe_differences(study, other)]
        if other.name != study.name and not share_sentences(study, other):
            reasons.append("other split")
        if reasons and measures_of(other, probes):
            unlike.append(f"{study_title(other)} ({', '.join(reasons)})")
    if not unlike:
        return []
    return [Finding(f"Not shown, since more than the model differs: {listed(unlike)}.")]


def _sizes(study: Study) -> list[int]:
    variants = [reader.variant for reader in study.readers.values() if reader.by_layer]
    rows = study.results[study.results["variant"].isin(variants)]
    return sample_sizes(
        rows[rows["measure"].isin(all_measures()) & (rows["setting"] == "split=dev")]
    )


def stored_scores(
    study: Study, reader_name: str, layer: int, size: int
) -> dict[str, np.ndarray] | None:
    """Return the scores of each test sentence, or None if their file cannot be read."""
    try:
        return study.sentence_scores(reader_name, layer, size)
    except ProbingError:
        return None  # the score still stands, and is shown without an interval


def _score(study: Study, rows: pd.DataFrame, reader_name: str, layer: int) -> Score | None:
    if rows.empty:
        return None
    point = point_of(rows, layer)._replace(low=math.nan, high=math.nan)
    if not point.defined:
        return Score(point, rows)
    try:
        fits = fit_scores(study, reader_name, layer, rows)
    except ProbingError:
        return Score(point, rows)  # The score still stands, and is shown without an interval.
    measure = rows["measure"].iloc[0]
    _, low, high = pooled_interval(measure, as_seeds(fits))
    return Score(point._replace(low=low, high=high, by_sentence=BySentence(measure, fits)), rows)


def _with_intervals(study: Study, reader_name: str, rows: pd.DataFrame) -> list[Point]:
    points = []
    for point in by_layer(rows):
        layer = int(point.x)
        score = _score(study, rows[rows["layer"] == layer], reader_name, layer)
        points.append(score.point if score else point)
    return points


def _findings(
    measure: str, scores: dict[str, dict[str, Score]], baselines: set[str], layered: bool
) -> list[Finding]:
    (name, own), *others = ((name, row[measure]) for name, row in scores.items() if measure in row)
    if not own.point.defined:
        return [Finding(_why_undefined(measure, own.point), "warning")]
    if own.no_best:
        return [Finding(own.no_best, "warning")]
    unranked = [other for other, score in others if not score.can_be_ranked]
    others = [(other, score) for other, score in others if score.can_be_ranked]
    where = f" at layer {own.point.x}, the best on the development sentences" if layered else ""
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
    findings = [Finding(text), *against_rivals(name, rivals)]
    if unranked:
        text = f"Not ranked, for lack of a best layer with a defined score: {listed(unranked)}."
        findings.append(Finding(text))
    return findings


def _why_undefined(measure: str, point: Point) -> str:
    faults = faults_in(point.flag)
    if faults:
        return f"{title_of(measure)} is undefined at every layer ({listed(faults)})."
    return f"{title_of(measure)} is undefined on these test sentences."


def _answer(
    study: Study,
    measure: str,
    scores: dict[str, dict[str, Score]],
    baselines: set[str],
    missing: str,
) -> Answer | None:
    """Return the study's score as an answer, or None if it is undefined.

    `missing` tells of the strong baselines that this sample lacks, if any.
    """
    (name, own), *others = ((name, row[measure]) for name, row in scores.items() if measure in row)
    if not own.point.defined:
        return None
    value = marked(score_text(measure, own.point.value), own.point)
    title = title_of(measure)
    does = (
        f"{_DOES[measure].format(value)} ({title})"
        if measure in _DOES
        else f"scores {title} {value}"
    )
    source = f"layer {own.point.x} of {name}" if study.model.layers > 1 else name
    size = own.rows["sentences"].iloc[0]
    text = f"From {source}, a probe fitted on {counted(size, 'sentence')} {does}."
    if own.no_best:
        return Answer(text, Finding(own.no_best, "warning"))
    rivals = {other: score for other, score in others if other in baselines and score.can_be_ranked}
    if not rivals:
        return Answer(
            text, Finding("No baseline was scored, so none of it is credited to the model.")
        )
    best = max(rivals, key=lambda other: rivals[other].point.value)
    score = score_text(measure, rivals[best].point.value) + ("%" if measure in _DOES else "")
    said = f"The best baseline, {best}, gets {score}"
    if rivals[best].point.value >= own.point.value:
        return Answer(text, Finding(f"{said}, which is no less.", "warning"))
    if is_baseline(study.model.name):
        return Answer(text, Finding("This is itself a baseline, to compare trained models with."))
    if missing:
        limit = f"{best} gets {score}, but without stronger baselines the model gets no credit."
        return Answer(text, Finding(f"{limit} {missing}", "warning"))
    if not score_gap(measure, own, rivals[best], len(rivals)).low > 0:
        return Answer(text, Finding(f"{said}, and the gap may be chance.", "warning"))
    return Answer(text, Finding(f"{said}: only the gap is to the model's credit."))


def _table(probes: Probes, scores: dict[str, dict[str, Score]], layered: set[str]) -> pd.DataFrame:
    def cell(measure: str, point: Point) -> Estimate:
        is_share = all_measures()[measure].is_share
        return score_estimate(point.value, point.low, point.high, is_share, point.flag)

    def layer(score: Score | None) -> str:
        if score is None or not score.point.defined:
            return "–"
        return f"{score.point.x} (no best)" if score.no_best else str(score.point.x)

    rows = []
    measures = probes.measures
    choosers = dict.fromkeys(
        reader.chooser.name for reader in scorers(probes.variant, probes.formalism).values()
    )
    for name, row in scores.items():
        layers = "/".join(layer(row.get(measure)) for measure in choosers)
        cells = [
            cell(measure, row[measure].point) if measure in row else "–" for measure in measures
        ]
        rows.append((name, layers if name in layered else "–", *cells))
    return pd.DataFrame(rows, columns=["Model", "Layers", *map(title_of, measures)])
