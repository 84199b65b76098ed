"""95% intervals: bootstrap over test sentences, Student's t over repeats, and both over seeds."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, reduce
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd

from probing.interventions.templates import SENTENCES
from probing.measures import MEASURES, Uncertainty, names_with
from probing.structural.phrases import BRACKET_F1
from probing.structural.readers import READERS, corpus_score
from probing.study.refits import REFIT, fit_name
from probing.study.table import COLUMNS, RANDOM_SUBSPACE, WHOLE_SENTENCES
from probing.study.wrong_values import is_known_wrong

_RESAMPLES = 1000
Scores = Mapping[str, np.ndarray]  # one fit's arrays over its test sentences
# Each seed is an independent draw, and lists the fits that are averaged in it. A seed is one fit of
# a study, or one of several studies with all of its fits.
Seeds = Sequence[Sequence[Scores]]
# Like `Study.sentence_scores`, this takes a reader, a layer and a training sample's size.
ScoresOf = Callable[[str, int, int], Mapping[str, np.ndarray]]


class Interval(NamedTuple):
    value: float
    low: float  # NaN where there is too little to tell
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def score_interval(measure: str, scores: Mapping[str, np.ndarray]) -> Interval:
    """Return a measure's score with its bootstrap interval over the sentences."""
    resampled = corpus_score(measure, scores, _resamples(len(scores["length"])))
    interval = _percentiles(float(corpus_score(measure, scores)), resampled)
    return _never_certain(measure, interval, len(scores["length"]))


def _never_certain(measure: str, interval: Interval, sentences: int) -> Interval:
    """If every sentence is wholly right or wrong, all resamples agree. Give Wilson's interval."""
    value, low, high = interval
    if MEASURES[measure].is_share and value in (0, 1) and low == high:
        low, high = wilson(value, sentences)
        return Interval(value, max(min(low, value), 0), min(max(high, value), 1))
    return interval


def as_seeds(fits: Sequence[Scores]) -> Seeds:
    """Take each of one study's fits as a seed."""
    return [[fit] for fit in fits]


def pooled_interval(measure: str, seeds: Seeds) -> Interval:
    """Return the mean of the seeds, with an interval that covers test sentences and seeds.

    A sentence has the same weight in every fit that was tested on it, so the seeds' test sets may
    be equal, overlap or differ. One seed gives its `score_interval`.
    """
    fits = [fit for seed in seeds for fit in seed]
    if len(fits) == 1:
        return score_interval(measure, fits[0])
    places = pd.unique(np.concatenate([fit["sentence"] for fit in fits]))
    draws = _Draws.of(measure, seeds, places)
    interval = _widened(draws.over_sentences(), draws.seed_reach())
    return _never_certain(measure, interval, len(places))


def pooled_difference(
    measure: str, first: Seeds, second: Seeds, by_seed: bool, comparisons: int = 1
) -> Interval:
    """Return second minus first, on the sentences that both scored, over sentences and seeds.

    With `by_seed`, the two sides' seeds answer to each other in order. Otherwise each side's seeds
    vary on their own. With several `comparisons` it is widened, as in `mean_interval`.
    """
    if by_seed:
        shared = [_tested_by_all([*a, *b]) for a, b in zip(first, second, strict=True)]
        in_first = in_second = shared
    else:
        shared = [_tested_by_all([fit for seed in (*first, *second) for fit in seed])]
        in_first, in_second = shared * len(first), shared * len(second)
    places = np.unique(np.concatenate(shared))
    a = _Draws.of(measure, list(map(_only, first, in_first)), places)
    b = _Draws.of(measure, list(map(_only, second, in_second)), places)
    if by_seed:
        gaps = _Draws(b.values - a.values, b.resampled - a.resampled)
        reach = gaps.seed_reach(comparisons)
    else:
        gaps = _Draws(b.values - a.values.mean(), b.resampled - a.resampled.mean(axis=0))
        reach = math.hypot(a.seed_reach(comparisons), b.seed_reach(comparisons))
    return _widened(gaps.over_sentences(comparisons), reach)


class _Draws(NamedTuple):
    """Each seed's score on its test sentences, and on each resample of them."""

    values: np.ndarray  # (seed,)
    resampled: np.ndarray  # (seed, resample)

    @classmethod
    def of(cls, measure: str, seeds: Seeds, places: np.ndarray) -> "_Draws":
        weights = _resamples(len(places))
        columns = pd.Index(places)

        def resampled(fit: Scores) -> np.ndarray:
            if np.array_equal(fit["sentence"], places):  # This spares a copy of the weights.
                return corpus_score(measure, fit, weights)
            return corpus_score(measure, fit, weights[:, columns.get_indexer(fit["sentence"])])

        return cls(
            np.array([np.mean([corpus_score(measure, fit) for fit in seed]) for seed in seeds]),
            np.array([np.mean([resampled(fit) for fit in seed], axis=0) for seed in seeds]),
        )

    def over_sentences(self, comparisons: int = 1) -> Interval:
        value = float(self.values.mean())
        # The far tails of 1,000 resamples are noise, so the usual ones are stretched as a normal's.
        stretch = _normal_reach(comparisons) / _normal_reach(1)
        return _percentiles(value, value + stretch * (self.resampled.mean(axis=0) - value))

    def seed_reach(self, comparisons: int = 1) -> float:
        """Return the half-width of Student's interval over the seeds, less what is counted already.

        Seeds also disagree by luck on single sentences, and resampling the sentences covers that.
        """
        if len(self.values) < 2:
            return 0.0
        over_seeds = mean_interval(self.values, comparisons)
        luck = (self.resampled - self.values[:, None]).var(axis=0, ddof=1)
        luck = luck[np.isfinite(luck)]
        variance = luck.mean() / len(self.values) if len(luck) else 0.0
        counted = _normal_reach(comparisons) ** 2 * variance
        return math.sqrt(max((over_seeds.high - over_seeds.value) ** 2 - counted, 0))


def _normal_reach(comparisons: int) -> float:
    return -NormalDist().inv_cdf(0.025 / comparisons)


def _widened(interval: Interval, reach: float) -> Interval:
    """Add an independent source of error to each end, as variances add."""
    if not reach:
        return interval
    value, low, high = interval
    return Interval(
        value, value - math.hypot(value - low, reach), value + math.hypot(high - value, reach)
    )


def _tested_by_all(fits: Sequence[Scores]) -> np.ndarray:
    return reduce(np.intersect1d, [fit["sentence"] for fit in fits])


def _only(fits: Sequence[Scores], places: np.ndarray) -> list[Scores]:
    """Cut the fits down to the sentences at these places in the corpus, in ascending order."""
    cut: list[Scores] = []
    for fit in fits:
        kept = np.intersect1d(fit["sentence"], places, return_indices=True)[1]
        cut.append({name: values[kept] for name, values in fit.items()})
    return cut


def with_intervals(results: pd.DataFrame, scores_of: ScoresOf) -> pd.DataFrame:
    """Add `low` and `high` to each row: the band that a chart draws around its point.

    Each seed of a probe gets the interval of their mean.
    """
    reader_names = {
        (reader.variant, measure.name): reader_name
        for reader_name, reader in READERS.items()
        for measure in reader.measures
    }
    reader_names |= {
        (reader.variant, BRACKET_F1.name): reader_name
        for reader_name, reader in READERS.items()
        if reader.draws_tree
    }
    scores_of = cache(scores_of)
    ends = np.full((len(results), 2), math.nan)
    fits: dict[tuple[str, str, int, int], dict[int, int]] = {}
    for place, row in enumerate(results.to_dict("records")):
        reader_name = reader_names.get((row["variant"], row["measure"]))
        is_test_score = row["setting"] in ("", REFIT) and not (row["control"] or row["group"])
        if reader_name and is_test_score and not math.isnan(row["value"]):
            reader_name, layer = (
                (row["model"], 0) if pd.isna(row["layer"]) else (reader_name, row["layer"])
            )
            score = row["measure"], reader_name, layer, row["sentences"]
            fits.setdefault(score, {})[place] = row["repeat"]
    for (measure, reader_name, layer, size), refits in fits.items():
        scores = [scores_of(fit_name(reader_name, refit), layer, size) for refit in refits.values()]
        ends[list(refits)] = pooled_interval(measure, as_seeds(scores))[1:]
    for place, interval in (*_of_items(results), *_of_whole_pairs(results)):
        ends[place] = interval
    return with_repeat_intervals(results.assign(low=ends[:, 0], high=ends[:, 1]))


def with_repeat_intervals(table: pd.DataFrame) -> pd.DataFrame:
    """Each repeat of an estimate gets the interval of their mean; random controls, their range."""
    values = table["value"].to_numpy()
    ends = table[["low", "high"]].to_numpy(float, copy=True)
    measure = table["measure"]
    is_random = (table["control"] == RANDOM_SUBSPACE).to_numpy()
    is_repeat = measure.isin(names_with(Uncertainty.REPEATS)).to_numpy() | is_random
    places = np.flatnonzero(is_repeat & ~is_known_wrong(table).to_numpy())
    same = [column for column in COLUMNS if column not in ("repeat", "value", "flag")]
    for members in table.iloc[places].groupby(same, dropna=False).indices.values():
        own_places = places[members]
        repeats = values[own_places]
        if len(repeats) > 1:
            spread = repeats.min(), repeats.max()
            ends[own_places] = spread if is_random[own_places[0]] else mean_interval(repeats)[1:]
    return table.assign(low=ends[:, 0].round(5), high=ends[:, 1].round(5))


def _of_items(results: pd.DataFrame) -> Iterator[tuple[int, tuple[float, float]]]:
    """Yield the place in the table and the interval of each row that was measured on items.

    An edit's own value takes the reach of its gap to the controls.
    """
    from scipy.special import stdtrit

    named = {name: each for name, each in MEASURES.items() if each.count or each.paired_error}
    helping = [name for each in named.values() for name in (each.count, each.paired_error)]
    is_own = (results["control"] != RANDOM_SUBSPACE) & (results["variant"] != WHOLE_SENTENCES)
    places = np.flatnonzero(is_own & results["measure"].isin([*named, *helping]))
    rows = results.iloc[places].fillna({"layer": -1}).to_dict("records")
    counts, errors = {}, {}
    for row in rows:
        group = row["measure"], row["sentences"], row["group"]
        counts[group] = row["value"]
        errors[*group, row["variant"], row["layer"]] = row["value"]
    for place, row in zip(places.tolist(), rows, strict=True):
        measure = named.get(row["measure"])
        if not measure:
            continue
        value = row["value"]
        sample = row["sentences"], row["group"]
        # The sentences that are rewired come from templates, so no row has to count them.
        count = counts.get((measure.count, *sample)) if measure.count else SENTENCES
        error = errors.get((measure.paired_error, *sample, row["variant"], row["layer"]))
        if count and error is not None:
            reach = stdtrit(count - 1, 0.975) * error
            yield place, (value - reach, value + reach)
        elif count and measure.uncertainty is Uncertainty.ITEMS:
            yield place, wilson(value, count)


def _of_whole_pairs(results: pd.DataFrame) -> Iterator[tuple[int, tuple[float, float]]]:
    """Yield likewise for pairs that were judged whole, whose column `sentences` counts them."""
    is_share = results["measure"].isin(names_with(Uncertainty.ITEMS))
    for place in np.flatnonzero(is_share & (results["variant"] == WHOLE_SENTENCES)).tolist():
        yield place, wilson(results["value"].iloc[place], results["sentences"].iloc[place])


def wilson(share: float, count: float) -> tuple[float, float]:
    """Return the 95% interval of a share of `count` items."""
    added = NormalDist().inv_cdf(0.975) ** 2 / count
    reach = math.sqrt(added * share * (1 - share) + added**2 / 4)
    return (share + added / 2 - reach) / (1 + added), (share + added / 2 + reach) / (1 + added)


def score_difference(
    measure: str,
    first: Mapping[str, np.ndarray],
    second: Mapping[str, np.ndarray],
    comparisons: int = 1,
) -> Interval:
    """Return second minus first, on the sentences that both scored, resampled together.

    With several `comparisons` it is widened, as in `mean_interval`.
    """
    return pooled_difference(measure, [[first]], [[second]], True, comparisons)


def mean_interval(values: np.ndarray, comparisons: int = 1) -> Interval:
    """Return the mean of repeats with its interval. Pass differences for a paired interval.

    With several `comparisons` it is widened (Bonferroni), so that all hold together at 95%.
    """
    from scipy.special import stdtrit

    if len(values) < 2:
        return Interval(float(values[0]) if len(values) else math.nan, math.nan, math.nan)
    error = values.std(ddof=1) / math.sqrt(len(values))
    reach = float(stdtrit(len(values) - 1, 1 - 0.025 / comparisons) * error)
    mean = float(values.mean())
    return Interval(mean, mean - reach, mean + reach)


@lru_cache(maxsize=2)
def _resamples(sentences: int) -> np.ndarray:
    """Return how often each sentence is drawn, as an array of shape (resample, sentence)."""
    if sentences < 2:  # every resample would be the same, and the interval would claim certainty
        return np.zeros((0, sentences))
    evenly = np.full(sentences, 1 / sentences)
    return np.random.default_rng(0).multinomial(sentences, evenly, _RESAMPLES).astype(float)


def _percentiles(value: float, resampled: np.ndarray) -> Interval:
    defined = resampled[np.isfinite(resampled)]
    low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (math.nan, math.nan)
    return Interval(value, float(low), float(high))
