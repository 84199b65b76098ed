"""MIG and MIL from the stored estimates of mutual information (equations 7 and 8).

    MIG = (I(X;Z) - I(R;Z)) / (I(Z+e;Z) - I(R;Z))
    MIL = 1 - (I(X;Z') - I(R;Z)) / (I(X;Z) - I(R;Z))

The terms of a ratio come from one recipe, sample and repeat. It inherits all their doubts.
"""

import math
from typing import Any

import pandas as pd

from probing.birdseye.doubts import UNDEFINED, join_doubts
from probing.study.table import LOWER_BOUND, NOISY_GRAPH, UPPER_BOUND

_LEAST_NATS = 0.02


def with_ratios(stored: pd.DataFrame) -> pd.DataFrame:
    estimates = stored[stored["measure"] == "mi"].to_dict("records")
    terms = {_term(row, row["control"], row["layer"]): row for row in estimates if not row["group"]}
    derived = []
    for row in estimates:
        lower = terms.get(_term(row, LOWER_BOUND))
        whole = terms.get(_term(row, "", row["layer"]) if row["group"] else _term(row, UPPER_BOUND))
        if lower is None or whole is None or row["control"] in (LOWER_BOUND, UPPER_BOUND):
            continue
        share = ratio(row["value"], lower["value"], whole["value"])
        flag = join_doubts(row["flag"], lower["flag"], whole["flag"], UNDEFINED * math.isnan(share))
        if row["group"]:
            derived.append(row | {"measure": "mil", "value": round(1 - share, 5), "flag": flag})
        else:
            measure = "mi_share" if row["control"] == NOISY_GRAPH else "mig"
            derived.append(row | {"measure": measure, "value": round(share, 5), "flag": flag})
    ratios = pd.DataFrame(derived, columns=stored.columns).astype(stored.dtypes)
    return pd.concat([stored, ratios], ignore_index=True)


def ratio(part: float, lower: float, whole: float) -> float:
    """NaN where the denominator is within noise of zero. The true lower bound is 0, so its
    estimate shows how large the noise is."""
    if not whole - lower > _LEAST_NATS + 2 * abs(lower):
        return math.nan
    return (part - lower) / (whole - lower)


def _term(row: dict[Any, Any], control: str, layer: Any = None) -> tuple[object, ...]:
    return row["variant"], row["sentences"], row["repeat"], control, -1 if pd.isna(layer) else layer
