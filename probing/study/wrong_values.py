"""Values that are known to be wrong. They stay in results.csv, and are undefined when read."""

import re

import pandas as pd

from probing.birdseye.doubts import CONSTANT_VECTORS, DIVERGED, FAULTY_EMBEDDING, join_doubts

KNOWN_WRONG = (CONSTANT_VECTORS, DIVERGED, FAULTY_EMBEDDING)


def is_known_wrong(rows: pd.DataFrame) -> pd.Series:
    """Say whether each row's flag marks its value as wrong, and not merely doubtful."""
    return rows["flag"].str.contains("|".join(map(re.escape, KNOWN_WRONG)))


def without_wrong_values(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the rows with NaN for each wrong value. Its flag stays, and gives the reason.

    A ratio inherits the flags of its terms, so it is undefined whenever one of them is wrong.
    """
    return rows.assign(value=rows["value"].mask(is_known_wrong(rows)))


def mean_of_repeats(rows: pd.DataFrame) -> float:
    """Return the mean without the wrong values. Any other undefined repeat leaves it undefined.

    Such a repeat has a denominator near zero, so leaving it out would flatter the rest.
    """
    return rows["value"][~is_known_wrong(rows)].mean(skipna=False)


def with_faults_of_probes(scored: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    """Flag the scores that a study's probes get on another corpus, where the fit was wrong.

    `stored` are the study's own rows. A probe that was fitted to constant vectors has learned
    nothing, whatever it reads later.
    """
    flags = scored["flag"].copy()
    wrong_fits = stored[is_known_wrong(stored) & (stored["setting"] == "split=dev")]
    identity = ["sentences", "measure", "variant", "layer"]
    for _, fit in wrong_fits.iterrows():
        is_its_score = (scored[identity] == fit[identity]).fillna(False).all(axis=1)
        faults = faults_in(fit["flag"])
        flags[is_its_score] = [join_doubts(flag, *faults) for flag in flags[is_its_score]]
    return scored.assign(flag=flags)


def faults_in(*flags: str) -> list[str]:
    """Return those of the flags' doubts that make a value wrong."""
    return [fault for fault in KNOWN_WRONG if any(fault in flag for flag in flags)]
