"""What an experiment on stimuli measured, and its paired differences over items."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from probing.behaviour.stimuli_contrasts import Contrast
from probing.behaviour.stimuli_table import Stimuli, Stimulus
from probing.behaviour.surprisal import Surprisal

SURPRISAL = "surprisal"
DISTANCE = "distance"
# Equal inputs differ by up to this much when they are computed in batches of different shapes.
_ROUNDING_NOISE = 1e-3


class Measurement(NamedTuple):
    """A row of the tidy table."""

    item: str
    condition: str
    measure: str
    region: int | None  # from 1; None for the whole sentence, and for a distance
    layer: int | None  # None for surprisal
    value: float
    text: str  # the words that were measured


class DistanceProbe(NamedTuple):
    """The probe that gave the distances."""

    study: str
    corpus: str
    variant: str
    best_layer: int


@dataclass(frozen=True, eq=False, repr=False)
class Experiment:
    stimuli: Stimuli
    contrasts: Sequence[Contrast]
    table: pd.DataFrame  # with a `Measurement` in each row
    model: str
    is_pseudo: bool
    probe: DistanceProbe | None
    notes: Sequence[str]

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each contrast and measure, with Student's paired 95% interval over items."""
        rows = []
        keys = ["measure", "region", "layer"]
        for key, own in self.table.groupby(keys, dropna=False, sort=False):
            by_item = own.pivot(index="item", columns="condition", values="value")
            for first, second in self.contrasts:
                names = {"first": first, "second": second} | dict(zip(keys, key, strict=True))
                rows.append(names | _paired(by_item[first].to_numpy(), by_item[second].to_numpy()))
        return _with_whole_numbers(pd.DataFrame(rows))


def tidy_table(measurements: Sequence[Measurement]) -> pd.DataFrame:
    return _with_whole_numbers(pd.DataFrame(measurements, columns=list(Measurement._fields)))


def surprisal_rows(stimulus: Stimulus, scored: Surprisal) -> list[Measurement]:
    """Return the bits of the whole sentence, and then those of each region."""
    names = stimulus.item, stimulus.condition, SURPRISAL
    rows = [Measurement(*names, None, None, scored.total, scored.text)]
    for region, (start, end) in enumerate(stimulus.regions, start=1):
        places = [
            place for place, span in enumerate(scored.spans) if span[0] < end and start < span[1]
        ]
        bits = math.fsum(scored.bits[place] for place in places)
        text = scored.text[scored.spans[places[0]][0] : scored.spans[places[-1]][1]]
        rows.append(Measurement(*names, region, None, bits, text))
    return rows


def _paired(first: np.ndarray, second: np.ndarray) -> dict[str, float]:
    from scipy.special import stdtr, stdtrit

    differences = first - second
    differences[np.abs(differences) < _ROUNDING_NOISE] = 0
    count = len(differences)
    mean = float(differences.mean())
    error = differences.std(ddof=1) / math.sqrt(count) if count > 1 else math.nan
    reach = stdtrit(count - 1, 0.975) * error
    return {
        "items": count,
        "mean_first": float(first.mean()),
        "mean_second": float(second.mean()),
        "difference": mean,
        "low": mean - reach,
        "high": mean + reach,
        "p": 2 * stdtr(count - 1, -abs(mean) / error) if error > 0 else math.nan,
        "first_lower": int((differences < 0).sum()),
        "second_lower": int((differences > 0).sum()),
    }


def _with_whole_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """Keep regions and layers whole, although some of their cells are empty."""
    return table.astype({"region": "Int64", "layer": "Int64"})
