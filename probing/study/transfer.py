"""The shipped scores of each language of a parallel corpus, and of probes that cross languages.

They stand in one table, in the columns of `probing evaluate --csv`. `corpus` is the language that
is scored, and `setting` says what the probe was trained on, unless that is the language itself.
"""

import gzip
import zlib
from functools import lru_cache
from pathlib import Path

import pandas as pd

from probing.errors import ProbingError
from probing.storage import write_whole
from probing.study import catalog
from probing.study.table import COLUMNS, STORED_TYPES

NAME = "pud-languages"  # in the column `study`, and for `probing results`
JOINT_STUDY = "pud-mbert"
ALL, OTHERS = "all", "others"  # what else a probe is trained on, beside one named corpus
CHOSEN_LAYER = "chosen_layer"  # a measure
_TYPES = {name: STORED_TYPES.get(name, "str") for name in COLUMNS} | {
    "low": "float64",
    "high": "float64",
}


def trained_on(source: str, scored: str) -> str:
    """Return the `setting` of the rows of a probe trained on `source` and scored on `scored`."""
    return "" if source == scored else f"trained_on={source}"


def table_path() -> Path:
    return catalog.SHIPPED / f"{NAME}.csv.gz"


def shipped_table() -> pd.DataFrame:
    """Return the shipped table. It is cached and shared, so callers must not change it."""
    path = table_path()
    try:
        return _remembered(path, path.stat().st_mtime_ns)
    except (OSError, EOFError, zlib.error, ValueError) as error:
        raise ProbingError(
            f"The shipped table {path.name} is missing or damaged. Install Parsescope again."
        ) from error


def write_table(table: pd.DataFrame, path: Path) -> None:
    text = table[list(_TYPES)].to_csv(index=False, lineterminator="\n")
    write_whole(path, gzip.compress(text.encode(), mtime=0))


@lru_cache(maxsize=1)
def _remembered(path: Path, written: int) -> pd.DataFrame:
    return read_table(path)


def read_table(path: Path) -> pd.DataFrame:
    numbers = {name: [""] for name, kind in _TYPES.items() if kind != "str"}
    return pd.read_csv(
        path, dtype=_TYPES, usecols=list(_TYPES), keep_default_na=False, na_values=numbers
    )
