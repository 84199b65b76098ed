"""The results of minimal pairs that were judged whole: pooled, and paired between two studies.

The column `sentences` of these rows counts the pairs. The probe `use` stores accuracies on some of
the same suites, by another method and with no variant, and nothing here reads those.
"""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from probing.interventions.blimp import all_suites
from probing.measures import PAIR_ACCURACY, POOLED_PAIR_ACCURACY
from probing.study.table import WHOLE_SENTENCES, Row, select

ALL_PAIRS = ""  # the group of the row that pools every suite
Outcomes = Mapping[str, np.ndarray]  # one suite's stored arrays
_Z_95 = 1.959964


class PairedAccuracy(NamedTuple):
    """Two models on the pairs that both judged. The interval is that of second minus first."""

    pairs: int
    first: float
    second: float
    difference: float
    low: float
    high: float


def judged_rows(table: pd.DataFrame) -> pd.DataFrame:
    """Return the accuracy of every suite, on each of its samples."""
    return select(table, PAIR_ACCURACY.name, variant=WHOLE_SENTENCES, group=None)


def suite_rows(table: pd.DataFrame) -> pd.DataFrame:
    """Return one accuracy for each suite, which is that of its largest sample."""
    by_size = judged_rows(table).sort_values(["group", "sentences"])
    return by_size.drop_duplicates("group", keep="last")


def phenomena_of(suites: Iterable[str]) -> dict[str, list[str]]:
    """Return the suites of each of BLiMP's phenomena. A suite of another name is in none."""
    found: dict[str, list[str]] = {}
    for suite in suites:
        if suite in all_suites():
            found.setdefault(all_suites()[suite].phenomenon, []).append(suite)
    return dict(sorted(found.items()))


def with_pooled_pairs(stored: pd.DataFrame) -> pd.DataFrame:
    """Return the rows, followed by the accuracy on all pairs and on each phenomenon."""
    suites = suite_rows(stored).set_index("group")
    if suites.empty:
        return stored
    pooled = []
    for group, members in {ALL_PAIRS: list(suites.index), **phenomena_of(suites.index)}.items():
        pairs = suites["sentences"][members]
        right = (suites["value"][members] * pairs).round()
        accuracy = round(right.sum() / pairs.sum(), 5)
        row = Row(pairs.sum(), POOLED_PAIR_ACCURACY.name, accuracy, WHOLE_SENTENCES, group=group)
        pooled.append(row._asdict() | {"task": ""})
    rows = pd.DataFrame(pooled, columns=stored.columns).astype(stored.dtypes)
    return pd.concat([stored, rows], ignore_index=True)


def on_shared_pairs(
    first: Mapping[str, Outcomes], second: Mapping[str, Outcomes]
) -> dict[str, np.ndarray]:
    """Return, for each suite, which of the pairs that both judged each got right: (study, pair)."""
    shared = {}
    for suite in first:
        if suite not in second:
            continue
        _, in_first, in_second = np.intersect1d(
            first[suite]["sentence"], second[suite]["sentence"], return_indices=True
        )
        if len(in_first):
            shared[suite] = np.stack(
                [first[suite]["right"][in_first], second[suite]["right"][in_second]]
            )
    return shared


def paired_accuracy(suites: Iterable[np.ndarray]) -> PairedAccuracy:
    """Pool these values of `on_shared_pairs`, and give the difference its 95% interval.

    Half a pair is added to each of the four outcomes (Agresti and Min 2005), so that two models
    that agree on a few pairs are not said to be certainly equal.
    """
    first, second = np.concatenate(list(suites), axis=1)
    gained = int((second > first).sum())
    lost = int((second < first).sum())
    count = len(first) + 2
    centre = (gained - lost) / count
    reach = _Z_95 * math.sqrt(gained + lost + 1 - (gained - lost) ** 2 / count) / count
    return PairedAccuracy(
        len(first),
        float(first.mean()),
        float(second.mean()),
        (gained - lost) / len(first),
        max(centre - reach, -1),
        min(centre + reach, 1),
    )
