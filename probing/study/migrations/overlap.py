"""Stored rows from before seen and repeated sentences were left out of a study's samples.

A manifest's `overlap` counts the sentences that such rows still include. Where they hold enough of
the edges to move a score, the rows are undefined until the study's next run renews them.
"""

from collections.abc import Iterable

import pandas as pd

from probing.birdseye.doubts import REPEATED, SEEN_IN_TRAINING, join_doubts
from probing.measures import Basis, names_taken_on
from probing.structural.phrases import MARGIN
from probing.study.manifest import INFORMATION, Overlap

# A probe finds some 40 points more of the edges that it has seen, so less adds under 2 points.
_LEAST_SHARE = 0.05


def matters(overlap: Overlap) -> bool:
    """Say whether the overlap holds enough of the edges to move a score."""
    return overlap.share >= _LEAST_SHARE


def rests_on(rows: pd.DataFrame, overlap: Overlap) -> pd.Series:
    """Say for each row whether it was measured on the part of the sample that has the overlap."""
    of_sample = rows["sentences"] == overlap.sample
    if overlap.part == INFORMATION:
        return of_sample & rows["measure"].isin(names_taken_on(Basis.INFORMATION))
    is_dev = (rows["setting"] == "split=dev") | (rows["measure"] == MARGIN)
    if overlap.part == "dev":
        return of_sample & is_dev
    return of_sample & ~is_dev & rows["measure"].isin(names_taken_on(Basis.HELD_OUT))


def with_overlap_flagged(stored: pd.DataFrame, overlaps: Iterable[Overlap]) -> pd.DataFrame:
    for overlap in filter(matters, overlaps):
        doubt = REPEATED if overlap.part == INFORMATION else SEEN_IN_TRAINING
        # The left-to-right chain is not fitted, so it has seen nothing.
        chosen = rests_on(stored, overlap) & (stored["baseline"] == "")
        flags = stored["flag"].copy()
        flags[chosen] = [join_doubts(flag, doubt) for flag in flags[chosen]]
        stored = stored.assign(flag=flags, value=stored["value"].mask(chosen))
    return stored
