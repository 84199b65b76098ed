r"""A table of text as LaTeX that needs only booktabs.

>>> print(table_text("a_b −0.5†"))
a\_b $-$0.5\dag{}
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from probing.exports.table_layout import GAP, Column, Part, floats_of
from probing.exports.tikz import latex
from probing.findings.wording import DAGGER, Estimate

# The default fonts lack the straight quotation mark.
_SIGNS = {"−": "$-$", "†": r"\dag{}", "×": r"$\times$", r"\textquotedbl{}": r"\texttt{\char34}"}
_IN_EVERY_FONT = "–—‘’“”…ßæÆœŒøØłŁ"
_ACCENTED = re.compile("[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]")
_LONGEST_UNBROKEN = 24  # characters of a word in a caption
_NAME_PIECE = re.compile(r"[^-_/]{1,16}[-_/]*|[-_/]+")


def table_text(text: str) -> str:
    """Escape `text` for a cell or a caption.

    pdflatex shows a character that it lacks as its number; lualatex and xelatex print it.
    """
    escaped = latex(text)
    for sign, command in _SIGNS.items():
        escaped = escaped.replace(sign, command)
    return "".join(each if _is_usual(each) else _stand_in(each) for each in escaped)


def booktabs(cells: pd.DataFrame, caption: str, label: str, heading: str = "") -> str:
    """Return one float, or several if no page could hold the table. All have the first column.

    `heading` stands over the other columns. A table too wide for a column of a page is a `table*`.
    """
    lines = [r"% Needs \usepackage{booktabs}."]
    for place, parts in enumerate(floats_of(cells, caption, heading)):
        if place == 0:
            caption_line = rf"\caption{{{_breakable(caption)}}}\label{{tab:{label}}}"
        else:
            caption_line = rf"\caption{{This continues Table~\ref{{tab:{label}}}.}}"
        kind, places = ("table*", "tp") if parts[0].is_wide else ("table", "htbp")
        lines += [
            rf"\begin{{{kind}}}[{places}]",
            rf"\centering\small\sloppy\frenchspacing\setlength{{\tabcolsep}}{{{GAP / 2:g}em}}",
            "\n\\par\\bigskip\n".join("\n".join(_tabular(part)) for part in parts),
            caption_line,
            rf"\end{{{kind}}}",
        ]
    return "\n".join(lines) + "\n"


def document_of(files: Sequence[str]) -> str:
    """Return a LaTeX document that inputs each of the files on a new page."""
    body = "".join(f"\\input{{{name}}}\\clearpage\n" for name in files)
    return (
        "\\documentclass{article}\n\\usepackage{booktabs}\n"
        f"\\begin{{document}}\n\\sloppy\n{body}\\end{{document}}\n"
    )


def _breakable(caption: str) -> str:
    """Escape the caption, and let a line end inside a name that is too long for TeX to place."""
    words = []
    for word in unicodedata.normalize("NFC", caption).split(" "):
        pieces = _NAME_PIECE.findall(word) if len(word) > _LONGEST_UNBROKEN else [word]
        words.append(r"\protect\allowbreak{}".join(map(table_text, pieces)))
    return " ".join(words)


def _tabular(part: Part) -> Iterator[str]:
    sides = "".join("r" if column.has_numbers else "l" for column in part.columns)
    yield rf"\begin{{tabular}}{{@{{}}{sides}@{{}}}}"
    yield r"\toprule"
    if part.heading:
        count = len(part.columns)
        yield _row(["", rf"\multicolumn{{{count - 1}}}{{c}}{{{_heading(part.heading, 'c')}}}"])
        yield rf"\cmidrule(l){{2-{count}}}"
    yield _row([_column_heading(column) for column in part.columns])
    yield r"\midrule"
    columns = [_cells(column, part.is_stacked) for column in part.columns]
    yield from map(_row, zip(*columns, strict=True))
    yield r"\bottomrule"
    yield r"\end{tabular}"


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _column_heading(column: Column) -> str:
    if _intervals(column):
        return _centred(_heading(column.heading, "c"))
    return _heading(column.heading, "r" if column.has_numbers else "l")


def _heading(lines: Sequence[str], side: str) -> str:
    return _lines([_text(line) for line in lines], side, "b")


def _cells(column: Column, is_stacked: bool) -> Iterator[str]:
    intervals = _intervals(column)
    widest: Counter[str] = Counter()
    for interval in intervals:
        widest |= _shapes(interval)
    for cell in column.cells:
        if not isinstance(cell, Estimate):
            first, *later = map(_text, cell)
            text = _lines([first, *(rf"\quad {line}" for line in later)], "l", "t")
            yield _centred(text) if intervals else text
        elif not intervals:
            yield _value(cell)
        elif is_stacked:
            below = [_small(table_text(_interval(cell)))] if cell.interval_text else []
            yield _centred(_lines([_value(cell), *below], "c", "t"))
        elif math.isfinite(cell.value):
            yield f"{_value(cell)} {_padded(_interval(cell), widest)}"
        else:
            yield _centred(_value(cell))


def _intervals(column: Column) -> list[str]:
    estimates = [cell for cell in column.cells if isinstance(cell, Estimate)]
    return [_interval(each) for each in estimates if each.interval_text]


def _interval(estimate: Estimate) -> str:
    return f"[{estimate.interval_text}]" if estimate.interval_text else ""


def _value(estimate: Estimate) -> str:
    """Return the value. Its dagger takes no room, so that the digits stay in line."""
    dagger = r"\rlap{$^\dagger$}" if estimate.flagged else ""
    return table_text(estimate.value_text.removesuffix(DAGGER)) + dagger


def _padded(interval: str, widest: Counter[str]) -> str:
    """Make the interval as wide as the others of its column, so that the values before it align."""
    missing = "".join((widest - _shapes(interval)).elements())
    padding = rf"\phantom{{{table_text(missing)}}}" if missing else ""
    return _small(table_text(interval) + padding)


def _shapes(interval: str) -> Counter[str]:
    """Count the interval's characters. All digits are of one width, and count as zeros."""
    return Counter(re.sub(r"\d", "0", interval))


def _small(text: str) -> str:
    return rf"{{\scriptsize {text}}}"


def _centred(text: str) -> str:
    return rf"\multicolumn{{1}}{{c}}{{{text}}}"


def _lines(lines: Sequence[str], side: str, anchor: str) -> str:
    """Stack the lines in one cell. The top (`t`) or bottom (`b`) one is level with the row."""
    if len(lines) == 1:
        return lines[0]
    body = r"\\".join(lines)
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{body}\end{{tabular}}"


def _text(line: str) -> str:
    text = table_text(line)
    if text.startswith("*"):  # The \\ that ends the line above would take the star for its own.
        return "{}" + text
    return text


def _is_usual(character: str) -> bool:
    is_accented = character < "\u0180" and _ACCENTED.fullmatch(
        unicodedata.normalize("NFD", character)
    )
    return character.isascii() or character in _IN_EVERY_FONT or bool(is_accented)


def _stand_in(character: str) -> str:
    box = rf"\protect\fbox{{\tiny {ord(character):04X}}}"
    return rf"\ifdefined\Umathchar {character}\else{box}\fi{{}}"
