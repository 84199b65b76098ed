"""Where a printed table's names break, and whether it needs a column, a page's width or more.

Widths are in ems of the table's type, estimated for Computer Modern, which is wider than Times.
"""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from probing.findings.wording import Estimate

GAP = 0.9  # between two columns
# These are a column and a page of LaTeX's article at 10 or 11 points.
_COLUMN = 22.7
_PAGE = 35.5
_PAGE_LINES = 42
_FEWEST_LINES = 16  # that a float has for its rows, however long its caption and headings are
_INDENT = 1.0  # of a name's later lines
_LONGEST_WORD = 6.0  # A word up to this width is never cut.
_LONGEST_NUMBER = 20  # characters; a longer run of digits is a name, and may be broken
_SMALL_TYPE = 0.87  # the width of an interval's type, as a share of the table's
_WIDTHS = {
    **dict.fromkeys(" ijlf.,:;!|'’‘[]-", 0.31),
    **dict.fromkeys("rstI()", 0.39),
    **dict.fromkeys("bdhknpquvxy", 0.56),
    **dict.fromkeys("mw%+−×&#@<>=", 0.83),
    **dict.fromkeys("MW—…", 1.0),
}
_BOXED = 2.4  # a character that pdflatex shows as its number in a box
_NUMBER = re.compile(r"([-−+]?\d[-\d,./–]*%?†?( to )?){1,2}|–|undefined|")
# A line may end after a piece. A number or a unit stays with the word before it.
_PIECE = re.compile(r"(?:[^-_/ ]| (?=\d+\b|\(%\)))*[-_/ ]*")


class Column(NamedTuple):
    heading: list[str]  # its lines
    cells: list[Estimate | list[str]]  # A cell of text is its lines.
    has_numbers: bool
    width: float


class Part(NamedTuple):
    """The whole table, or as much of it as a page can hold in one piece."""

    columns: list[Column]
    heading: list[str]  # the lines that stand over all columns but the first
    is_wide: bool  # It spans both columns of a page that has two.
    is_stacked: bool  # Each interval stands under its value.


def floats_of(cells: pd.DataFrame, caption: str, heading: str = "") -> list[list[Part]]:
    """Lay the table out as one float, or as several if no page could hold it.

    A table that is too wide is cut into groups of columns, which stand under each other.
    """
    for room in (14, 12, 10):
        narrow = _part(cells, heading, room, is_wide=False)
        is_tidy = max(_row_heights(narrow), default=1) == 1 and _heading_height(narrow) <= 4
        if is_tidy and _fits(narrow) and _height([narrow]) <= _lines_beside(caption, _COLUMN):
            return [[narrow]]
    most_lines = _lines_beside(caption, _PAGE)
    floats: list[list[Part]] = []
    for group in _across(cells, heading):
        for part in _down(group, max(_FEWEST_LINES, most_lines - _heading_height(group))):
            if floats and _height([*floats[-1], part]) <= most_lines:
                floats[-1].append(part)
            else:
                floats.append([part])
    return floats


def _across(cells: pd.DataFrame, heading: str) -> list[Part]:
    """Return the whole table as one wide part, or else the fewest even groups of its columns."""
    whole = _widest(cells, heading, is_stacked=False) or _widest(cells, heading, is_stacked=True)
    if whole:
        return [whole]
    others = range(1, len(cells.columns))
    for count in range(2, len(others) + 1):
        size = math.ceil(len(others) / count)
        groups = [others[start : start + size] for start in range(0, len(others), size)]
        parts = [_widest(cells.iloc[:, [0, *group]], heading, is_stacked=False) for group in groups]
        if all(parts):
            return [part for part in parts if part]
    return [_part(cells, heading, _LONGEST_WORD, is_wide=True, is_stacked=True)]


def _widest(cells: pd.DataFrame, heading: str, is_stacked: bool) -> Part | None:
    """Give the names as much room as the page allows. Return None if that is too little."""
    least = 6 if is_stacked else 10
    for room in range(28, least - 1, -2):
        part = _part(cells, heading, room, is_wide=True, is_stacked=is_stacked)
        if _fits(part):
            return part
    return None


def _down(part: Part, most_lines: int) -> Iterator[Part]:
    """Cut the part into runs of rows of about the same height, which each fit a page."""
    heights = _row_heights(part)
    floats = max(1, math.ceil(sum(heights) / most_lines))
    even = math.ceil(sum(heights) / floats)
    start = 0
    for end in range(1, len(heights) + 1):
        if end == len(heights) or sum(heights[start:end]) >= even:
            columns = [each._replace(cells=each.cells[start:end]) for each in part.columns]
            yield part._replace(columns=columns)
            start = end


def _part(
    cells: pd.DataFrame, heading: str, room: float, is_wide: bool, is_stacked: bool = False
) -> Part:
    """Lay out the table with `room` for each line of a name, and half of that for a heading's."""
    columns = [_column(str(name), list(each), room, is_stacked) for name, each in cells.items()]
    under = _width_of(columns[1:])
    lines = _wrapped(heading, max(under, room / 2)) if heading else []
    # A heading that is wider than its columns widens the last of them.
    excess = max([under, *map(_width, lines)]) - under
    columns[-1] = columns[-1]._replace(width=columns[-1].width + excess)
    return Part(columns, lines, is_wide, is_stacked)


def _column(name: str, values: Sequence[object], room: float, is_stacked: bool) -> Column:
    texts = [str(value) for value in values if not isinstance(value, Estimate)]
    has_numbers = all(len(text) <= _LONGEST_NUMBER and _NUMBER.fullmatch(text) for text in texts)
    cells: list[Estimate | list[str]] = []
    widths = [0.0]
    for value in values:
        if isinstance(value, Estimate):
            cells.append(value)
            widths.append(_estimate_width(value, is_stacked))
        elif has_numbers:
            number = re.sub(r"(?<!\d)-", "−", str(value))
            cells.append([number])
            widths.append(_width(number))
        else:
            first, *later = _wrapped(str(value), room)
            cells.append([first, *later])
            widths += [_width(first), *(_INDENT + _width(line) for line in later)]
    heading = _wrapped(name, max(*widths, room / 2))
    return Column(heading, cells, has_numbers, max(*widths, *map(_width, heading)))


def _estimate_width(estimate: Estimate, is_stacked: bool) -> float:
    value = _width(estimate.value_text)
    if not estimate.interval_text:
        return value
    interval = _SMALL_TYPE * _width(f"[{estimate.interval_text}]")
    return max(value, interval) if is_stacked else value + _width(" ") + interval


def _wrapped(text: str, room: float) -> list[str]:
    """Break the text after spaces, hyphens and the like, and inside a word only if it must.

    >>> _wrapped("distilbert-base-uncased, step 10", 8)
    ['distilbert-base-', 'uncased, step 10']
    """
    lines = [""]
    for piece in _PIECE.findall(unicodedata.normalize("NFC", text)):
        is_too_long = _width(piece.rstrip()) > max(room, _LONGEST_WORD)
        for each in piece if is_too_long else [piece]:
            if each.strip() and lines[-1] and _width(lines[-1] + each.rstrip()) > room:
                lines.append("")
            lines[-1] += each
    return [line.strip() for line in lines]


def _width(text: str) -> float:
    return sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if character in _WIDTHS:
        return _WIDTHS[character]
    if character.isupper() and character < "\u0180":
        return 0.75
    is_printed = character < "\u0180" or character in "–“”†"
    return 0.5 if is_printed else _BOXED


def _width_of(columns: Sequence[Column]) -> float:
    return sum(column.width for column in columns) + GAP * (len(columns) - 1)


def _fits(part: Part) -> bool:
    return _width_of(part.columns) <= (_PAGE if part.is_wide else _COLUMN)


def _heading_height(part: Part) -> int:
    return len(part.heading) + max(len(column.heading) for column in part.columns)


def _row_heights(part: Part) -> list[int]:
    estimate = 2 if part.is_stacked else 1
    rows = zip(*(column.cells for column in part.columns), strict=True)
    return [
        max(estimate if isinstance(cell, Estimate) else len(cell) for cell in row) for row in rows
    ]


def _height(parts: Sequence[Part]) -> int:
    """Return how many lines the parts take, one under the other."""
    between = len(parts) - 1
    return between + sum(_heading_height(part) + sum(_row_heights(part)) for part in parts)


def _lines_beside(caption: str, width: float) -> int:
    """Return how many lines of a page the caption leaves."""
    # A caption is set in larger type than the table, so its lines hold less and stand higher.
    return _PAGE_LINES - math.ceil(1.2 * _width(caption) / width)
