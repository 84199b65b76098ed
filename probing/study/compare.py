"""Two studies of one corpus, or two pools: the difference by layer, with paired intervals."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from probing.birdseye.doubts import join_doubts
from probing.birdseye.recipes import RECIPES
from probing.encoders.names import describe
from probing.errors import ProbingError
from probing.measures import PAIR_ACCURACY
from probing.structural.readers import baselines_of
from probing.study.differences import (
    Difference,
    probe_differences,
    reading_differences,
    why_splits_differ,
)
from probing.study.intervals import Interval, Scores, mean_interval, pooled_difference
from probing.study.pair_results import on_shared_pairs, paired_accuracy
from probing.study.seeds import Side, fit_rows, fit_scores, seeds_among
from probing.study.store import Study
from probing.study.table import POSITION, WHOLE_SENTENCES, control_title
from probing.study.word_differences import with_word_rows, word_differences
from probing.study.wrong_values import faults_in, mean_of_repeats

COLUMNS = (
    "measure",
    "variant",
    "sentences",
    "layer",
    "first",
    "second",
    "difference",
    "low",
    "high",
    "flag",
)

SizePair = tuple[int, int]  # one sample's size in the first study and in the second


def why_not_comparable(first: Study, second: Study) -> str | None:
    """Return why two studies cannot be compared, or None if they share corpus, seed and split."""
    if first.corpus.fingerprint != second.corpus.fingerprint:
        return (
            f"{first.name} studies {first.corpus.name} and {second.name} studies another corpus "
            f"({second.corpus.name}). Compare two studies of the same corpus."
        )
    if first.seed != second.seed:
        return (
            f"{first.name} has seed {first.seed} and {second.name} has seed {second.seed}, so "
            "their samples differ. Run one again with the other's --seed."
        )
    return why_splits_differ(first, second)


def why_sides_differ(first: Side, second: Side) -> str | None:
    """Return why two sides cannot be compared, or None if each study has its split on the other."""
    if len(first.split_seeds) == len(second.split_seeds) == 1:
        pairs = [(a, b) for a in first.studies for b in second.studies]
    elif first.split_seeds == second.split_seeds:
        pairs = _on_one_split(first, second)
    else:
        seeds = [", ".join(map(str, side.split_seeds)) for side in (first, second)]
        return (
            f"{first.name} was run with --seed {seeds[0]} and {second.name} with --seed "
            f"{seeds[1]}, so their samples differ. Run both with the same ones."
        )
    return next(filter(None, (why_not_comparable(*pair) for pair in pairs)), None)


def _on_one_split(first: Side, second: Side) -> list[tuple[Study, Study]]:
    return [(a, b) for a in first.studies for b in second.studies if a.seed == b.seed]


@dataclass(frozen=True)
class Matched:
    """One measure of two sides, on the largest sample that they share."""

    measure: str
    variant: str
    pairs: dict[tuple[Study, Study], SizePair]  # every two studies that share a split

    @classmethod
    def find(cls, first: Side, second: Side, measure: str, variant: str) -> "Matched | None":
        """Return None unless all the studies have the measure at some layer."""
        pairs = {}
        for pair in _on_one_split(first, second):
            sizes = shared_size(*pair, measure, variant)
            if not sizes:
                return None
            pairs[pair] = sizes
        matched = cls(measure, variant, pairs)
        return matched if pairs and matched.layers else None

    @cached_property
    def sizes(self) -> tuple[dict[Study, int], dict[Study, int]]:
        """Return the size of each study's sample, for the first side and for the second."""
        return (
            {first: size for (first, _), (size, _) in self.pairs.items()},
            {second: size for (_, second), (_, size) in self.pairs.items()},
        )

    @property
    def sentences(self) -> int:
        return min(map(min, self.pairs.values()))

    @cached_property
    def rows(self) -> list[dict[Study, pd.DataFrame]]:
        """Return each study's rows, of all seeds and layers, for either side."""
        return [
            {
                study: fit_rows(study, self.measure, variant=self.variant, sentences=size)
                for study, size in side.items()
            }
            for side in self.sizes
        ]

    @property
    def all_rows(self) -> pd.DataFrame:
        return pd.concat(rows for side in self.rows for rows in side.values())

    @cached_property
    def layers(self) -> list[int]:
        each = [set(rows["layer"].dropna()) for side in self.rows for rows in side.values()]
        return sorted(map(int, set.intersection(*each)))

    @cached_property
    def causes(self) -> list[Difference]:
        found = [other_causes(*pair, self.measure, sizes) for pair, sizes in self.pairs.items()]
        return list(dict.fromkeys(cause for causes in found for cause in causes))

    @property
    def has_seeds(self) -> bool:
        return len(self.pairs) > 1 or bool(self.all_rows["repeat"].any())

    def at(self, side: int, layer: int) -> dict[Study, pd.DataFrame]:
        return {study: rows[rows["layer"] == layer] for study, rows in self.rows[side].items()}

    def mean(self, side: int, layer: int) -> float:
        """Return a side's score at a layer, in which each split has the same weight."""
        by_split: dict[int, list[float]] = {}
        for study, rows in self.at(side, layer).items():
            by_split.setdefault(study.seed, []).append(mean_of_repeats(rows))
        return float(np.mean([np.mean(means) for means in by_split.values()]))

    def flag(self, in_first: int, in_second: int) -> str:
        fits = [*self.at(0, in_first).values(), *self.at(1, in_second).values()]
        return join_doubts(*pd.concat(fits)["flag"], *(cause.flag for cause in self.causes))

    def difference(
        self, reader_name: str, in_first: int, in_second: int, comparisons: int = 1
    ) -> Interval:
        """Return a probe's score at a layer of the second side, less that at one of the first."""
        if math.isnan(self.mean(0, in_first) - self.mean(1, in_second)):
            return Interval(math.nan, math.nan, math.nan)
        a, b = (
            {
                study: fit_scores(study, reader_name, layer, rows)
                for study, rows in self.at(side, layer).items()
            }
            for side, layer in enumerate((in_first, in_second))
        )
        if len({study.seed for study in a}) > 1:
            return pooled_difference(self.measure, _by_split(a), _by_split(b), True, comparisons)
        first, second = seeds_among(list(a.values())), seeds_among(list(b.values()))
        # Two studies draw the same seeds for their probes. Runs of a model have nothing to pair.
        by_seed = len(self.pairs) == 1 and len(first) == len(second)
        return pooled_difference(self.measure, first, second, by_seed, comparisons)


def _by_split(by_study: dict[Study, list[Scores]]) -> list[list[Scores]]:
    splits: dict[int, list[Scores]] = {}
    for study, fits in by_study.items():
        splits.setdefault(study.seed, []).extend(fits)
    return [splits[seed] for seed in sorted(splits)]


def other_causes(first: Study, second: Study, measure: str, sizes: SizePair) -> list[Difference]:
    """Return what could explain a gap in this measure, other than the models."""
    if measure == "mig":
        found = reading_differences(first, second)
    else:
        found = probe_differences(first, second)
    if sizes[0] != sizes[1]:
        found.append(Difference("training sentences", f"{sizes[0]:,}", f"{sizes[1]:,}"))
    return found


def compare_studies(first: Study | Side, second: Study | Side) -> pd.DataFrame:
    """Return second minus first, at each layer that both have, on their largest shared sample.

    Structural scores are paired by test sentence. Their intervals cover the choice of test
    sentences, and the seeds if there are several. MIG is paired by repeat; an interval needs two.
    Two single studies also get one row, with no layer, for all the minimal pairs that both judged.
    Word labels add the column `group`, which holds their property.
    Where the studies differ in more than the model, `flag` says in what, such as `other rank`.
    """
    first, second = Side.of(first), Side.of(second)
    reason = why_sides_differ(first, second)
    if reason:
        raise ProbingError(reason)
    rows = [*_structural(first, second), *_information(first, second), *_pairs(first, second)]
    are_single = len(first.studies) == len(second.studies) == 1
    words = word_differences(first.lead, second.lead) if are_single else []
    if not rows and not words:
        first_sizes = ", ".join(map(str, sorted(set(first.lead.results["sentences"]))))
        second_sizes = ", ".join(map(str, sorted(set(second.lead.results["sentences"]))))
        raise ProbingError(
            f"{first.name} and {second.name} share no measure at one layer and sample size "
            f"({first_sizes or 0} against {second_sizes or 0} sentences). Run both with the same "
            "--preset, --layers and --sentences."
        )
    table = with_word_rows(pd.DataFrame(rows, columns=list(COLUMNS)), words)
    return table.astype({"layer": "Int64"}) if table["layer"].hasnans else table


def shared_pairs(first: Study, second: Study) -> dict[str, np.ndarray]:
    """Return, by suite, which of the minimal pairs that both judged each study got right."""
    return on_shared_pairs(first.pair_outcomes(), second.pair_outcomes())


def pair_causes(first: Study, second: Study) -> list[Difference]:
    """Return what else could explain a gap on minimal pairs, which use no vectors of words."""
    precision = Difference(
        "precision", first.model.reading.precision, second.model.reading.precision
    )
    return [precision] if precision.first != precision.second else []


def comparable_pairs(studies: Sequence[Study]) -> dict[str, list[str]]:
    """Map each study's name to the names of those it can be compared with, if there are any."""
    partners = {
        first.name: [
            other.name
            for other in studies
            if other is not first and not why_not_comparable(first, other)
        ]
        for first in studies
    }
    return {name: others for name, others in partners.items() if others}


def baseline_of(study: Study, measure: str, variant: str, size: int) -> tuple[str, float] | None:
    """Return the name and value of a measure's baseline, on the sample of exactly this size."""
    if measure == "mig":
        name = control_title(POSITION)
        rows = study.select("mig", variant=variant, control=POSITION, sentences=size)
    else:
        first = baselines_of(measure)[0]
        name = describe(first)
        rows = study.select(measure, model=first, sentences=size)
    value = mean_of_repeats(rows)
    return None if pd.isna(value) else (name, float(value))


def shared_size(first: Study, second: Study, measure: str, variant: str) -> SizePair | None:
    """Return the sizes of the largest sample that both measured at some layer, or None.

    One sample has two sizes where only one model had to skip a sentence that is too long for it.
    """
    slack = len(_skipped(first) ^ _skipped(second))
    in_first, in_second = (
        set(study.select(measure, variant=variant, sentences=None)["sentences"])
        for study in (first, second)
    )
    pairs = [
        (int(a), int(b))
        for a in in_first
        for b in in_second
        if abs(a - b) <= min(slack, a / 20)
        and shared_layers(first, second, measure, variant, (a, b))
    ]
    return max(pairs, key=lambda pair: (min(pair), -max(pair)), default=None)


def whole_curves(first: Study, second: Study, measure: str, variant: str) -> list[pd.Series]:
    """Return each study's mean by layer on the shared sample, with layers that the other lacks."""
    sizes = shared_size(first, second, measure, variant)
    assert sizes
    return [
        fit_rows(study, measure, variant=variant, sentences=size)
        .groupby("layer")[["value", "flag"]]
        .apply(mean_of_repeats)
        for study, size in zip((first, second), sizes, strict=True)
    ]


def same_depth(first: Study, second: Study) -> bool:
    """Say whether the models have equally many layers, so that a layer's number means the same."""
    return first.model.layers == second.model.layers


def shared_layers(
    first: Study, second: Study, measure: str, variant: str, sizes: SizePair
) -> list[int]:
    return sorted(set(map(int, _paired(first, second, measure, variant, sizes)["layer"])))


def _skipped(study: Study) -> set[str]:
    return {f"{each['file']}:{each['line']}" for each in study.manifest.get("skipped", ())}


def _paired(
    first: Study, second: Study, measure: str, variant: str, sizes: SizePair
) -> pd.DataFrame:
    a = first.select(measure, variant=variant, sentences=sizes[0])
    b = second.select(measure, variant=variant, sentences=sizes[1])
    a = a.dropna(subset="layer")  # the chain, studied as a model, has none
    return a.merge(b, on=["layer", "repeat"], suffixes=("_first", "_second")).sort_values("layer")


def _structural(first: Side, second: Side) -> Iterator[tuple[object, ...]]:
    for reader_name, reader in first.lead.readers.items():
        for measure in reader.measures:
            matched = Matched.find(first, second, measure.name, reader.variant)
            if not matched:
                continue
            for layer in matched.layers:
                means = matched.mean(0, layer), matched.mean(1, layer)
                difference = matched.difference(reader_name, layer, layer)
                sample = measure.name, reader.variant, matched.sentences
                yield *sample, layer, *means, *difference, matched.flag(layer, layer)


def _pairs(first: Side, second: Side) -> Iterator[tuple[object, ...]]:
    if len(first.studies) > 1 or len(second.studies) > 1:
        return
    shared = shared_pairs(first.lead, second.lead)
    if shared:
        pairs, *values = paired_accuracy(shared.values())
        flag = join_doubts(*(cause.flag for cause in pair_causes(first.lead, second.lead)))
        yield PAIR_ACCURACY.name, WHOLE_SENTENCES, pairs, None, *values, flag


def _information(first: Side, second: Side) -> Iterator[tuple[object, ...]]:
    for recipe in RECIPES:
        matched = Matched.find(first, second, "mig", recipe)
        if not matched:
            continue
        paired = pd.concat(
            _paired(a, b, "mig", recipe, sizes).assign(split=a.seed, first=id(a), second=id(b))
            for (a, b), sizes in matched.pairs.items()
        )
        for layer, rows in paired[paired["layer"].isin(matched.layers)].groupby("layer"):
            flags = zip(rows["flag_first"], rows["flag_second"], strict=True)
            is_sound = [not faults_in(*pair) for pair in flags]
            sound = rows[is_sound] if any(is_sound) else rows
            a, b = sound["value_first"].to_numpy(), sound["value_second"].to_numpy()
            causes = [cause.flag for cause in matched.causes]
            flag = join_doubts(*rows["flag_first"], *rows["flag_second"], *causes)
            gap = _gap_in_estimates(sound.assign(gap=b - a))
            yield "mig", recipe, matched.sentences, layer, a.mean(), b.mean(), *gap, flag


def _gap_in_estimates(paired: pd.DataFrame) -> Interval:
    """Return Student's interval over the splits, or on one split over its repeats and runs."""

    def over(column: str) -> Interval:
        return mean_interval(paired.groupby(column)["gap"].mean(skipna=False).to_numpy())

    if paired["split"].nunique() > 1:
        return over("split")
    varied = [over(name) for name in ("repeat", "first", "second") if paired[name].nunique() > 1]
    if len(varied) < 2:
        return varied[0] if varied else over("repeat")
    value = varied[0].value
    reach = math.hypot(*(each.high - each.value for each in varied))
    return Interval(value, value - reach, value + reach)
