"""The results table: one value a row, which the other columns identify."""

from typing import NamedTuple

import numpy as np
import pandas as pd

COLUMNS = (
    "study",
    "corpus",
    "graph",
    "sentences",
    "model",
    "measure",
    "variant",
    "setting",
    "control",
    "group",
    "layer",
    "repeat",
    "value",
    "flag",
)

LOWER_BOUND = "lower-bound"
UPPER_BOUND = "upper-bound"
NOISY_GRAPH = "noisy-graph"
WRONG_GRAPH = "wrong-graph"
POSITION = "position"
TAG_WINDOW = "tag-window"
RANDOM_WORDS = "random-words"
ARBITRARY_TREES = "arbitrary-trees"
NONSENSE_WORDS = "nonsense-words"
ARBITRARY_LABELS = "arbitrary-labels"
COMMONEST_LABEL = "commonest-label"
RANDOM_SUBSPACE = "random-subspace"
WHOLE_SENTENCES = "sentence"  # a variant: minimal pairs, judged by the bits of each whole sentence
OTHER_CHECKPOINT = "other checkpoint"  # a flag
TRAINED_SENTENCES = "trained_sentences"  # a measure
NAMED_BY_POSITION = "names=position"  # a setting: DeepWalk with its nodes renamed

_CONTROL_TITLES = {
    LOWER_BOUND: "Pure noise",
    UPPER_BOUND: "The graph itself",
    POSITION: "Position only",
}


def control_title(control: str) -> str:
    """Return what people see in place of a control's name. Most are the name as plain words.

    >>> control_title(POSITION), control_title(WRONG_GRAPH)
    ('Position only', 'Wrong graph')
    """
    return _CONTROL_TITLES.get(control, control.replace("-", " ").capitalize())


class Row(NamedTuple):
    """One line of the results table, less the columns that the whole study shares."""

    sentences: int
    measure: str
    value: float
    variant: str = ""
    setting: str = ""
    control: str = ""
    group: str = ""
    layer: int | None = None
    repeat: int = 0
    flag: str = ""
    baseline: str = ""  # takes the model's place, as `linear` does


IDENTITY = [name for name in Row._fields if name not in ("value", "flag")]
STORED_TYPES = dict.fromkeys([*Row._fields, "task"], "str") | {
    "sentences": "int64",
    "value": "float64",
    "layer": "Int64",
    "repeat": "int64",
}


def select(table: pd.DataFrame, measure: str, **columns: object) -> pd.DataFrame:
    """Return the rows of a measure. `setting`, `control` and `group` must be empty unless given.

    A column given as None may hold anything.
    """
    wanted = {"measure": measure, "setting": "", "control": "", "group": ""} | columns
    matches = np.ones(len(table), dtype=bool)
    for name, value in wanted.items():
        if value is not None:
            matches &= table[name].eq(value).to_numpy(dtype=bool, na_value=False)
    return table[matches]


def to_csv(table: pd.DataFrame) -> str:
    """Return the table as CSV for export.

    Text that a spreadsheet would run as a formula gets a leading apostrophe.
    """

    def as_text(cell: object) -> object:
        risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
        return f"'{cell}" if risky else cell

    safe = table.rename(columns=as_text)
    for place, dtype in enumerate(safe.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(place, safe.iloc[:, place].map(as_text))
    return safe.to_csv(index=False, lineterminator="\n")
