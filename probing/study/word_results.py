"""Reading what a study found about word labels. Each answer is from the largest sample."""

import math
from functools import cache

import numpy as np
import pandas as pd

from probing.errors import ProbingError, shorten
from probing.structural.probe import Probe
from probing.structural.structures import SentenceScores
from probing.structural.words import WORD_ACCURACY, WORDS
from probing.study.intervals import score_interval
from probing.study.store import Study
from probing.study.table import select
from probing.study.word_files import (
    commonest_stem,
    file_stem,
    hidden_units_in,
    scores_under,
    word_setting,
)

_FIRST = ("upos", "xpos", "deprel")


def properties_of(study: Study) -> list[str]:
    """Return the properties that have a probe: tags and relations first, and then by name."""
    names = set(_dev_rows(study, None)["group"])
    return [name for name in _FIRST if name in names] + sorted(names.difference(_FIRST))


def word_sentences(study: Study, property_name: str) -> int:
    """Return the size of the largest sample that a probe of this property was fitted on."""
    rows = _dev_rows(study, property_name)
    if rows.empty:
        raise ProbingError(
            f"The study {study.name} has no probe of {shorten(property_name)}. "
            + study.way_to(f"{WORDS.name} and its --properties")
        )
    return int(rows["sentences"].max())


def best_word_layer(study: Study, property_name: str, sentences: int | None = None) -> int:
    """Return the layer with the highest accuracy on dev, and the lowest of those that tie."""
    rows = _dev_rows(study, property_name)
    rows = rows[rows["sentences"] == (sentences or word_sentences(study, property_name))]
    rows = rows.sort_values("layer")
    return int(rows["layer"].iloc[rows["value"].argmax()])


def word_probes(study: Study, property_name: str) -> dict[int, Probe]:
    """Return the property's probes by layer."""
    size = word_sentences(study, property_name)
    rows = _dev_rows(study, property_name)
    layers = sorted(map(int, rows["layer"][rows["sentences"] == size]))
    return {layer: study.probe(file_stem(property_name), layer, size) for layer in layers}


def word_scores(
    study: Study,
    property_name: str,
    layer: int | None,
    control: str = "",
    hidden: int | None = None,
    sentences: int | None = None,
) -> SentenceScores:
    """Return counts for each test sentence, from which `score_interval` takes any of the measures.

    With a `control`, the accuracy is that control's. The commonest label needs no layer.
    """
    size = sentences or word_sentences(study, property_name)
    scores = study.sentence_scores(commonest_stem(property_name), 0, size)
    if layer is not None:
        scores |= study.sentence_scores(file_stem(property_name, hidden), layer, size)
    return scores_under(control, scores)


def with_word_intervals(table: pd.DataFrame, study: Study) -> pd.DataFrame:
    """Fill in `low` and `high` of the study's test scores of word labels."""
    ends = table[["low", "high"]].to_numpy(float, copy=True)
    is_score = table["measure"].isin([measure.name for measure in WORDS.measures])
    scores_of = cache(word_scores)
    places = np.flatnonzero(is_score)
    for place, row in zip(places, table.iloc[places].to_dict("records"), strict=True):
        hidden = hidden_units_in(row["setting"])
        if row["setting"] == word_setting(hidden) and not math.isnan(row["value"]):
            layer = None if pd.isna(row["layer"]) else row["layer"]
            scores = scores_of(study, row["group"], layer, row["control"], hidden, row["sentences"])
            ends[place] = score_interval(row["measure"], scores)[1:]
    return table.assign(low=ends[:, 0].round(5), high=ends[:, 1].round(5))


def _dev_rows(study: Study, property_name: str | None) -> pd.DataFrame:
    setting = word_setting(split="dev")
    return select(study.stored_rows, WORD_ACCURACY.name, setting=setting, group=property_name)
