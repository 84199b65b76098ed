"""How a study names the files and the rows of its probes of word labels.

probes/<n>/words-<property>-<layer>.safetensors
scores/<n>/words-<property>-<layer>.safetensors               the words that the probes have right
scores/<n>/words-<property>-hidden<units>-<layer>.safetensors
scores/<n>/words-<property>-commonest-0.safetensors           the counts that all layers share
"""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

import pandas as pd

from probing.storage import digest
from probing.structural.structures import SentenceScores
from probing.structural.words import COMPRESSION, LABELLED_WORDS, WORDS
from probing.study.table import ARBITRARY_LABELS, COMMONEST_LABEL, select

_HIDDEN = re.compile(r"hidden=([0-9]+)")


def file_stem(property_name: str, hidden_units: int | None = None) -> str:
    """Return what stands for the reader's name in the files of a property.

    The property is the user's text, so only its plain letters are kept. The digest tells `Case`
    from `case`, which some disks do not.

    >>> file_stem("Number[psor]", 50)
    'words-numberpsor-2f910f46-hidden50'
    """
    letters = re.sub("[^a-z0-9]", "", property_name.lower())[:20]
    stem = f"{WORDS.name}-{letters}-{digest(property_name)[:8]}"
    return f"{stem}-hidden{hidden_units}" if hidden_units else stem


def commonest_stem(property_name: str) -> str:
    return f"{file_stem(property_name)}-commonest"


def word_setting(
    hidden_units: int | None = None, split: str | None = None, language: str | None = None
) -> str:
    """Return the column `setting` of a row.

    >>> word_setting(), word_setting(50, split="dev")
    ('', 'hidden=50;split=dev')
    """
    parts = {"hidden": hidden_units, "split": split, "language": language}
    return ";".join(f"{name}={value}" for name, value in parts.items() if value)


def hidden_units_in(setting: str) -> int | None:
    match = _HIDDEN.match(setting)
    return int(match[1]) if match else None


def confusion_setting(gold: str, read_as: str) -> str:
    return f"gold={quote(gold, safe='')};read_as={quote(read_as, safe='')}"


def scores_under(control: str, scores: SentenceScores) -> SentenceScores:
    """Return the scores with `right` counting what this control has right, if one is named."""
    if control == COMMONEST_LABEL:
        return scores | {"right": scores["labelled"] - scores["hard"]}
    if control == ARBITRARY_LABELS:
        return scores | {"right": scores["control_right"]}
    return scores


class StoredFiles(NamedTuple):
    sentences: int
    stem: str
    layer: int
    arrays: set[str]  # which the file of scores must hold
    has_probe: bool


def stored_word_files(rows: pd.DataFrame) -> Iterator[StoredFiles]:
    """Yield the files that stand behind a study's rows of word labels."""
    counted = select(rows, LABELLED_WORDS.name, group=None)
    for size, name in zip(counted["sentences"], counted["group"], strict=True):
        yield StoredFiles(size, commonest_stem(name), 0, {"length", "labelled", "hard"}, False)
    fits = select(rows, COMPRESSION.name, group=None, setting=None)
    for size, name, setting, layer in fits[["sentences", "group", "setting", "layer"]].values:
        hidden_units = hidden_units_in(setting)
        arrays = {"right", "hard_right", "control_right"}
        yield StoredFiles(size, file_stem(name, hidden_units), layer, arrays, not hidden_units)
