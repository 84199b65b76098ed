"""Two studies of one corpus: the difference by layer, with paired intervals."""

from collections.abc import Iterator

import pandas as pd

from probing.birdseye.doubts import join_doubts
from probing.birdseye.recipes import RECIPES
from probing.errors import ProbingError
from probing.structural.scores import MEASURES_OF_DEPTH, MEASURES_OF_DISTANCE
from probing.study.intervals import mean_interval, score_difference
from probing.study.store import Study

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


def why_not_comparable(first: Study, second: Study) -> str | None:
    if first.corpus.fingerprint != second.corpus.fingerprint:
        return (
            f"{first.name} studies {first.corpus.name} and {second.name} studies another corpus "
            f"({second.corpus.name}). Compare two studies of the same corpus."
        )
    if first.seed != second.seed:
        return (
            f"{first.name} has seed {first.seed} and {second.name} has seed {second.seed}, so their "
            "samples differ. Run one again with the other's --seed."
        )
    return None


def compare_studies(first: Study, second: Study) -> pd.DataFrame:
    """Second minus first, at each layer number that both have, on the largest sample they share.

    Structural scores are paired by test sentence, so their intervals cover the choice of test
    sentences but not a probe's random start. MIG is paired by repeat, and needs two for an interval.
    """
    if reason := why_not_comparable(first, second):
        raise ProbingError(reason)
    rows = [*_structural(first, second), *_information(first, second)]
    if not rows:
        sizes = [sorted(set(s.results["sentences"])) for s in (first, second)]
        raise ProbingError(
            f"{first.name} and {second.name} share no measure at one layer and sample size "
            f"({sizes[0]} against {sizes[1]} sentences). Run both with the same --preset and --sentences."
        )
    return pd.DataFrame(rows, columns=list(COLUMNS))


def _shared(first: Study, second: Study, measure: str, variant: str) -> pd.DataFrame:
    a, b = (study.select(measure, variant=variant, sentences=None) for study in (first, second))
    both = a.merge(b, on=["sentences", "layer", "repeat"], suffixes=("_first", "_second"))
    return both[both["sentences"] == both["sentences"].max()].sort_values("layer")


def _structural(first: Study, second: Study) -> Iterator[tuple[object, ...]]:
    wanted = [(m, variant, variant) for m in MEASURES_OF_DISTANCE for variant in ("paper", "near")]
    for measure, variant, kind in [*wanted, *((m, "paper", "depth") for m in MEASURES_OF_DEPTH)]:
        for row in _shared(first, second, measure, variant).to_dict("records"):
            a, b = (
                s.sentence_scores(kind, row["layer"], row["sentences"]) for s in (first, second)
            )
            yield (
                measure, variant, row["sentences"], row["layer"], row["value_first"], row["value_second"],
                *score_difference(measure, a, b), join_doubts(row["flag_first"], row["flag_second"]),
            )  # fmt: skip


def _information(first: Study, second: Study) -> Iterator[tuple[object, ...]]:
    for recipe in RECIPES:
        for (sentences, layer), rows in _shared(first, second, "mig", recipe).groupby(
            ["sentences", "layer"]
        ):
            a, b = rows["value_first"].to_numpy(), rows["value_second"].to_numpy()
            flag = join_doubts(*rows["flag_first"], *rows["flag_second"])
            yield "mig", recipe, sentences, layer, a.mean(), b.mean(), *mean_interval(b - a), flag
