"""Two studies of one corpus: the difference by layer, with paired intervals."""

import math
from collections.abc import Iterator, Sequence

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
from probing.study.intervals import Interval, mean_interval, score_difference
from probing.study.pair_results import on_shared_pairs, paired_accuracy
from probing.study.store import Study
from probing.study.table import POSITION, WHOLE_SENTENCES, control_title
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


def other_causes(first: Study, second: Study, measure: str, sizes: SizePair) -> list[Difference]:
    """Return what could explain a gap in this measure, other than the models."""
    if measure == "mig":
        found = reading_differences(first, second)
    else:
        found = probe_differences(first, second)
    if sizes[0] != sizes[1]:
        found.append(Difference("training sentences", f"{sizes[0]:,}", f"{sizes[1]:,}"))
    return found


def compare_studies(first: Study, second: Study) -> pd.DataFrame:
    """Return second minus first, at each layer that both have, on their largest shared sample.

    Structural scores are paired by test sentence, so their intervals cover the choice of test
    sentences but not a probe's random start. MIG is paired by repeat; an interval needs two.
    Minimal pairs have one row, with no layer, over all the pairs that both judged.
    Where the studies differ in more than the model, `flag` says in what, such as `other rank`.
    """
    reason = why_not_comparable(first, second)
    if reason:
        raise ProbingError(reason)
    rows = [*_structural(first, second), *_information(first, second), *_pairs(first, second)]
    if not rows:
        first_sizes = ", ".join(map(str, sorted(set(first.results["sentences"]))))
        second_sizes = ", ".join(map(str, sorted(set(second.results["sentences"]))))
        raise ProbingError(
            f"{first.name} and {second.name} share no measure at one layer and sample size "
            f"({first_sizes or 0} against {second_sizes or 0} sentences). Run both with the same "
            "--preset, --layers and --sentences."
        )
    table = pd.DataFrame(rows, columns=list(COLUMNS))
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
        study.select(measure, variant=variant, sentences=size)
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


def _structural(first: Study, second: Study) -> Iterator[tuple[object, ...]]:
    wanted = [
        (measure.name, reader.variant, reader_name)
        for reader_name, reader in first.readers.items()
        for measure in reader.measures
    ]
    for measure, variant, reader_name in wanted:
        sizes = shared_size(first, second, measure, variant)
        if not sizes:
            continue
        causes = [each.flag for each in other_causes(first, second, measure, sizes)]
        for row in _paired(first, second, measure, variant, sizes).to_dict("records"):
            difference = Interval(math.nan, math.nan, math.nan)
            if not math.isnan(row["value_first"] - row["value_second"]):
                first_scores = first.sentence_scores(reader_name, row["layer"], sizes[0])
                second_scores = second.sentence_scores(reader_name, row["layer"], sizes[1])
                difference = score_difference(measure, first_scores, second_scores)
            values = row["value_first"], row["value_second"], *difference
            flag = join_doubts(row["flag_first"], row["flag_second"], *causes)
            yield measure, variant, min(sizes), row["layer"], *values, flag


def _pairs(first: Study, second: Study) -> Iterator[tuple[object, ...]]:
    shared = shared_pairs(first, second)
    if shared:
        pairs, *values = paired_accuracy(shared.values())
        flag = join_doubts(*(cause.flag for cause in pair_causes(first, second)))
        yield PAIR_ACCURACY.name, WHOLE_SENTENCES, pairs, None, *values, flag


def _information(first: Study, second: Study) -> Iterator[tuple[object, ...]]:
    for recipe in RECIPES:
        sizes = shared_size(first, second, "mig", recipe)
        if not sizes:
            continue
        causes = [each.flag for each in other_causes(first, second, "mig", sizes)]
        for layer, rows in _paired(first, second, "mig", recipe, sizes).groupby("layer"):
            flags = zip(rows["flag_first"], rows["flag_second"], strict=True)
            is_sound = [not faults_in(*pair) for pair in flags]
            sound = rows[is_sound] if any(is_sound) else rows
            a, b = sound["value_first"].to_numpy(), sound["value_second"].to_numpy()
            flag = join_doubts(*rows["flag_first"], *rows["flag_second"], *causes)
            yield "mig", recipe, min(sizes), layer, a.mean(), b.mean(), *mean_interval(b - a), flag
