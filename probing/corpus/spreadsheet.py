"""What a spreadsheet does to a CoNLL file: it quotes cells, and may join them with commas.

A word can hold quotes of its own, so they come off only where the row shows that they were added.
"""

import csv
import re
from collections.abc import Sequence

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_CSV_ROW = re.compile(r'\s*"?[0-9]+(?:[-.][0-9]+)?"?([,;])')
_SEPARATORS = {",": "commas", ";": "semicolons"}
_LONGEST_ROW = 10_000


def unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def unquoted_row(cells: list[str], comments: Sequence[str]) -> list[str]:
    """Return the cells without the quotes that a spreadsheet added.

    `comments` are the sentence's: a form that its `# text` has too is meant as it stands.
    """
    number, form, _, *annotation, _ = cells
    if not any(map(_is_quoted, [number, *annotation])):
        needed_quotes = _is_quoted(form) and not set(unquoted(form)).isdisjoint('",;')
        if not needed_quotes or any(form in comment for comment in comments):
            return cells
    return [unquoted(cell).strip() for cell in cells]


def is_empty_row(line: str) -> bool:
    return line.startswith('""\t') and not line.strip('"\t ')


def csv_separator(line: str) -> str | None:
    """Return `commas` or `semicolons` if the line is a CoNLL row saved with them for tabs."""
    if len(line) > _LONGEST_ROW:
        return None
    start = _CSV_ROW.match(line)
    if not start:
        return None
    cells = next(csv.reader([line], delimiter=start[1]))
    if len(cells) != 10:
        return None
    # A list in prose can have ten cells too, but neither a _ nor a head before a relation.
    is_row = "_" in cells or (cells[6].isdigit() and cells[7][:1].isalpha())
    return _SEPARATORS[start[1]] if is_row else None


def _is_quoted(cell: str) -> bool:
    return len(cell) > 2 and cell[0] == '"' and bool(_QUOTED.fullmatch(cell))
