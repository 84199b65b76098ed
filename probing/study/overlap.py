"""Held-out sentences that are not held out, and the scores that they flatter."""

from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from probing.birdseye.doubts import REPEATED, SEEN_IN_TRAINING, join_doubts
from probing.corpus.graph import Graph
from probing.structural.families import all_measures
from probing.study.manifest import Overlap

# A probe finds some 40 points more of the edges that it has seen, so less adds under 2 points.
_LEAST_SHARE = 0.05
_FITTED_TO_THE_SAMPLE = ("mi", "word_mi", "auc")


def in_training(
    train: Sequence[Graph], dev: Sequence[Graph], test: Sequence[Graph]
) -> Iterator[Overlap]:
    seen = set(map(_text, train))
    if shared := [graph for graph in test if _text(graph) in seen]:
        yield Overlap(len(train), "test", len(shared), _share(shared, test))
    if shared := [graph for graph in dev if _text(graph) in seen]:
        yield Overlap(len(train), "dev", len(shared), _share(shared, dev))


def repeats_in(sample: Sequence[Graph]) -> Iterator[Overlap]:
    """A critic is tested on a part of its sample, which a repeat may put on both sides."""
    last = {_text(graph): place for place, graph in enumerate(sample)}
    if again := [graph for place, graph in enumerate(sample) if last[_text(graph)] != place]:
        yield Overlap(len(sample), "information", len(again), _share(again, sample))


def matters(overlap: Overlap) -> bool:
    return overlap.share >= _LEAST_SHARE


def overlap_notices(overlaps: Iterable[Overlap]) -> Iterator[str]:
    """The test split's count is always given; the others only if they matter."""
    for overlap in overlaps:
        count, share = f"{overlap.sentences:,}", f"{overlap.share:.1%}"
        if overlap.part == "information":
            fact = f"Repeats in the sample of {overlap.sample:,} for MIG and MIL: {count}"
        else:
            fact = f"{overlap.part.capitalize()} sentences that are also in train: {count}"
        if matters(overlap):
            yield (
                f"{fact}, with {share} of the edges. That makes the scores too high. Remove the "
                "repeats from the corpus."
            )
        elif overlap.part == "test":
            yield f"{fact}, with {share} of the edges, which is too little to matter."


def with_overlap_flagged(stored: pd.DataFrame, overlaps: Iterable[Overlap]) -> pd.DataFrame:
    for overlap in filter(matters, overlaps):
        if overlap.part == "information":
            chosen = stored["measure"].isin(_FITTED_TO_THE_SAMPLE)
        else:
            chosen = stored["measure"].isin([*all_measures(), "recall", "confusion"])
            chosen &= (stored["setting"] == "split=dev") == (overlap.part == "dev")
        # The left-to-right chain is not fitted, so it has seen nothing.
        chosen &= (stored["sentences"] == overlap.sample) & (stored["baseline"] == "")
        flags = stored["flag"].copy()
        flags[chosen] = [join_doubts(flag, _doubt(overlap)) for flag in flags[chosen]]
        stored = stored.assign(flag=flags)
    return stored


def _doubt(overlap: Overlap) -> str:
    return REPEATED if overlap.part == "information" else SEEN_IN_TRAINING


def _text(graph: Graph) -> str:
    """Without case or spaces, so that another tokenisation hides no repeat."""
    return "".join(graph.words).casefold()


def _share(some: Sequence[Graph], whole: Sequence[Graph]) -> float:
    part, total = (sum(len(graph.edges) for graph in graphs) for graphs in (some, whole))
    return round(part / max(total, 1), 4)
