"""Ratios from the stored estimates of mutual information (the paper's equations 7 and 8).

    MIG       = (I(X;Z) - I(R;Z)) / (I(Z+e;Z) - I(R;Z))
    MIL       = 1 - (I(X;Z') - I(R;Z)) / (I(X;Z) - I(R;Z))
    mig_share = a group's mean bound for X / its mean bound for Z+e

The terms of a ratio come from one recipe, sample and repeat. It inherits all their doubts.
"""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from probing.birdseye.doubts import UNDEFINED, join_doubts
from probing.birdseye.recipes import RECIPES
from probing.study.table import LOWER_BOUND, NAMED_BY_POSITION, NOISY_GRAPH, UPPER_BOUND

_LEAST_NATS = 0.02
# Their critic reads only about 0.03 nats from the graph itself, and its noise is as much smaller.
_LEAST_PUBLISHED_NATS = 0.002
_PUBLISHED = {name for name, recipe in RECIPES.items() if recipe.published}

Record = dict[Any, Any]


def with_ratios(stored: pd.DataFrame) -> pd.DataFrame:
    """Return the stored rows, followed by the ratios that are derived from them."""
    whole, by_word = (stored[stored["measure"] == name] for name in ("mi", "word_mi"))
    derived = [*_mig_and_mil(whole.to_dict("records")), *_shares(by_word.to_dict("records"))]
    ratios = pd.DataFrame(derived, columns=stored.columns).astype(stored.dtypes)
    return pd.concat([stored, ratios], ignore_index=True)


def ratio(part: float, lower: float, whole: float, least: float = _LEAST_NATS) -> float:
    """Return (part - lower) / (whole - lower), or NaN if the denominator is within noise of 0.

    The true lower bound is 0, so its estimate shows how large the noise is.
    """
    if not whole - lower > least + 2 * abs(lower):
        return math.nan
    return (part - lower) / (whole - lower)


def _mig_and_mil(estimates: list[Record]) -> Iterator[Record]:
    terms = {_term(row, row["control"], row["layer"]): row for row in estimates if not row["group"]}
    for row in estimates:
        lower = terms.get(_term(row, LOWER_BOUND))
        whole = terms.get(_term(row, "", row["layer"]) if row["group"] else _term(row, UPPER_BOUND))
        if lower is None or whole is None or row["control"] in (LOWER_BOUND, UPPER_BOUND):
            continue
        least = _LEAST_PUBLISHED_NATS if row["variant"] in _PUBLISHED else _LEAST_NATS
        share = ratio(row["value"], lower["value"], whole["value"], least)
        if row["group"]:
            yield _derived("mil", 1 - share, row, lower, whole)
        else:
            measure = "mi_share" if row["control"] == NOISY_GRAPH else "mig"
            yield _derived(measure, share, row, lower, whole)


def _shares(estimates: list[Record]) -> Iterator[Record]:
    uppers = {
        (row["group"], _term(row, UPPER_BOUND)): row
        for row in estimates
        if row["control"] == UPPER_BOUND
    }
    for row in estimates:
        upper = uppers.get((row["group"], _term(row, UPPER_BOUND)), row)
        if upper is not row:
            yield _derived("mig_share", ratio(row["value"], 0, upper["value"]), row, upper)


def _derived(measure: str, value: float, *terms: Record) -> Record:
    doubt = UNDEFINED if math.isnan(value) else ""
    flag = join_doubts(*(term["flag"] for term in terms), doubt)
    return terms[0] | {"measure": measure, "value": round(value, 5), "flag": flag}


def _term(row: Record, control: str, layer: Any = None) -> tuple[object, ...]:
    embedding = row["variant"], row["setting"] == NAMED_BY_POSITION
    return embedding, row["sentences"], row["repeat"], control, -1 if pd.isna(layer) else layer
