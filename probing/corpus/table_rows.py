"""The rows of a CSV or TSV file, as spreadsheets and scripts save it, with their line numbers."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from probing.corpus.reading import Skipped, is_blank, split_lines

_SEPARATORS = "\t,;|"
_LINES_SEARCHED_FOR_HEADER = 50
_MOST_LINES_OF_A_ROW = 100  # This keeps a quote that is never closed from slowing the reading.


class TableRow(NamedTuple):
    line: int  # The line on which the row starts, from 1.
    cells: dict[str, str]  # Each column's cell, under the column's plain name.


class Table(NamedTuple):
    columns: list[str]
    rows: list[TableRow]
    skipped: list[Skipped]


def plain_name(name: str) -> str:
    """A column's name in lower case, with `_` between its words: `Good sentence` is one name."""
    return "_".join(re.findall(r"[^\W_]+", name.lower()))


def read_table(text: str, is_header: Callable[[Sequence[str]], bool]) -> Table | None:
    """Return the rows under the first line whose plain names `is_header` accepts, or else None.

    That line also shows the separator. Titles above it and empty rows are passed over.
    """
    lines = split_lines(text)
    for place in range(min(len(lines), _LINES_SEARCHED_FOR_HEADER)):
        for separator in _SEPARATORS:
            cells, length = _row_at(place, lines, separator)
            columns = [plain_name(cell) for cell in cells or ()]
            if is_header(columns):
                return _table(columns, _rows_from(place + length, lines, separator))
    return None


def _table(columns: list[str], rows: Iterator[tuple[int, list[str] | None]]) -> Table:
    table = Table(columns, [], [])
    for line, cells in rows:
        if cells is None:
            reason = 'a quote is out of place. Put the cell in quotes, and write a " in it as "".'
            table.skipped.append(Skipped(line, reason))
        elif any(cells[len(columns) :]):
            reason = (
                f"the row has {len(cells)} cells, and the header has {len(columns)}. Put quotes "
                "around a cell that holds the separator."
            )
            table.skipped.append(Skipped(line, reason))
        elif any(cells) and [plain_name(cell) for cell in cells] != columns:
            # A repeated header, as joining files leaves it, is no row.
            filled = dict.fromkeys(columns, "") | dict(zip(columns, cells, strict=False))
            table.rows.append(TableRow(line, filled))
    return table


def _rows_from(
    place: int, lines: list[str], separator: str
) -> Iterator[tuple[int, list[str] | None]]:
    while place < len(lines):
        cells, length = _row_at(place, lines, separator)
        if not is_blank(lines[place]):
            yield place + 1, cells
        place += length


def _row_at(place: int, lines: list[str], separator: str) -> tuple[list[str] | None, int]:
    """The cells of the row that starts here, or None for faulty quotes, and its count of lines."""
    last = min(place + _MOST_LINES_OF_A_ROW, len(lines))
    following = (lines[each].rstrip(" ") + "\n" for each in range(place, last))
    reader = csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return [cell.strip() for cell in next(reader)], reader.line_num
    except csv.Error:
        if separator != "\t":
            return None, 1
        # Scripts write TSV with no quoting, so these quotes belong to the text.
        return [cell.strip() for cell in lines[place].split("\t")], 1
