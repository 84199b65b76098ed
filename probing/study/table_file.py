"""The text of results.csv, and what can be trusted of a damaged one.

A task's rows are scattered over the sorted table, so a cut leaves parts of many tasks. Each row
therefore says how many its task has.
"""

import io
from pathlib import Path

import pandas as pd

from probing.study.table import STORED_TYPES

_COUNT = "task_rows"


def no_rows() -> pd.DataFrame:
    return pd.DataFrame(columns=list(STORED_TYPES)).astype(STORED_TYPES)


def table_text(rows: pd.DataFrame, counted: bool) -> str:
    table = rows.assign(**{_COUNT: _counts(rows)}) if counted else rows
    return table.to_csv(index=False, lineterminator="\n")


def lacks_counts(path: Path) -> bool:
    """Say whether the table was begun without the column of counts, and so stays without it."""
    try:
        with path.open("rb") as file:
            return file.readline().rstrip().endswith(b",task")
    except OSError:
        return False


def whole_tasks(data: bytes, least: int = 0) -> tuple[pd.DataFrame, bool]:
    """Return the rows of the tasks that have all theirs, and whether nothing seems to be lost.

    `least` is how many rows the table is known to have had.
    """
    lines, _, cut_line = data.rpartition(b"\n")
    zeroed = b"\0" in lines
    if zeroed:
        lines = b"\n".join(line for line in lines.split(b"\n") if b"\0" not in line)
    try:
        table = pd.read_csv(
            io.BytesIO(lines + b"\n"),
            dtype=STORED_TYPES,
            keep_default_na=False,  # a tag may be called NA
            na_values={"value": [""], "layer": [""]},
        )
        rows = table[list(STORED_TYPES)]
    except (ValueError, KeyError, TypeError, OverflowError):
        return no_rows(), False
    is_cut = bool(cut_line) or len(rows) < least
    if _COUNT in table:
        whole = pd.to_numeric(table[_COUNT], errors="coerce") == _counts(rows)
    else:
        whole = _before_a_cut(rows, is_cut) & (not zeroed)
    return rows[whole], bool(whole.all()) and not zeroed and not is_cut


def _counts(rows: pd.DataFrame) -> pd.Series:
    return rows["task"].map(rows["task"].value_counts())


def _before_a_cut(rows: pd.DataFrame, is_cut: bool) -> pd.Series:
    """Say which rows of a table without counts are safe from a cut.

    The table is sorted by sample, so a cut spoils only the last sample that is left.

    A task that gives DSpr gives UUAS too, and those come near the two ends of a sample's rows.
    """
    is_cut |= (rows["measure"] == "dspr").sum() > (rows["measure"] == "uuas").sum()
    return (rows["sentences"] < rows["sentences"].max()) | (not is_cut)
