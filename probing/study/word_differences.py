"""Two studies' accuracy on word labels: second minus first, paired by test sentence."""

import math
from collections.abc import Iterator

import pandas as pd

from probing.birdseye.doubts import join_doubts
from probing.structural.words import WORD_ACCURACY, WORDS
from probing.study.differences import Difference, reading_differences
from probing.study.intervals import Interval, score_difference
from probing.study.store import Study
from probing.study.word_results import properties_of, word_scores, word_sentences


def shared_properties(first: Study, second: Study) -> list[str]:
    return [name for name in properties_of(first) if name in properties_of(second)]


def word_differences(first: Study, second: Study) -> list[dict[str, object]]:
    """Return rows for `compare_studies`, one for each property and layer that both studies have.

    The studies must share corpus, seed and split. The property stands in the column `group`.
    """
    names = shared_properties(first, second)
    return [row for name in names for row in property_differences(first, second, name)]


def with_word_rows(table: pd.DataFrame, rows: list[dict[str, object]]) -> pd.DataFrame:
    """Add the rows of `word_differences` to a comparison, whose other rows have no `group`."""
    if not rows:
        return table
    others = table.assign(group="").to_dict("records")
    return pd.DataFrame([*others, *rows], columns=[*table.columns, "group"])


def property_differences(first: Study, second: Study, name: str) -> Iterator[dict[str, object]]:
    """Yield one property's rows, on the largest sample that both studies have.

    If they share none, each one's largest is taken, and the rows' flag says so.
    """
    ours, theirs = (accuracy_rows(study, name) for study in (first, second))
    shared = set(ours["sentences"]) & set(theirs["sentences"])
    causes = reading_differences(first, second)
    if shared:
        sizes = int(max(shared)), int(max(shared))
    else:
        sizes = word_sentences(first, name), word_sentences(second, name)
        causes.append(Difference("training sentences", f"{sizes[0]:,}", f"{sizes[1]:,}"))
    paired = ours[ours["sentences"] == sizes[0]].merge(
        theirs[theirs["sentences"] == sizes[1]], on="layer", suffixes=("_first", "_second")
    )
    for row in paired.sort_values("layer").to_dict("records"):
        difference = Interval(math.nan, math.nan, math.nan)
        if not math.isnan(row["value_first"] - row["value_second"]):
            difference = score_difference(
                WORD_ACCURACY.name,
                word_scores(first, name, row["layer"], sentences=sizes[0]),
                word_scores(second, name, row["layer"], sentences=sizes[1]),
            )
        flags = row["flag_first"], row["flag_second"], *(cause.flag for cause in causes)
        yield {
            "measure": WORD_ACCURACY.name,
            "variant": WORDS.variant,
            "sentences": min(sizes),
            "layer": row["layer"],
            "first": row["value_first"],
            "second": row["value_second"],
            "difference": difference.value,
            "low": difference.low,
            "high": difference.high,
            "flag": join_doubts(*flags),
            "group": name,
        }


def accuracy_rows(study: Study, name: str) -> pd.DataFrame:
    """Return the linear probe's test accuracy on a property, at every layer of every sample."""
    return study.select(WORD_ACCURACY.name, group=name, sentences=None)
