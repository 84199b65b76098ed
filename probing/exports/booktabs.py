r"""A table of text as LaTeX that needs only booktabs.

>>> print(table_text("a_b −0.5†"))
a\_b $-$0.5\dag{}
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import pandas as pd

from probing.exports.tikz import latex
from probing.findings.wording import Estimate

# The default fonts lack the straight quotation mark.
_SIGNS = {"−": "$-$", "†": r"\dag{}", "×": r"$\times$", r"\textquotedbl{}": r"\texttt{\char34}"}
_IN_EVERY_FONT = "–—‘’“”…ßæÆœŒøØłŁ"
_ACCENTED = re.compile("[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]")
# This much fits on LaTeX's own page in small type.
_LETTERS_ACROSS = 72
_MOST_ROWS = 36
_GAP = 3  # letters between two columns


def table_text(text: str) -> str:
    """Escape `text` for a cell or a caption.

    pdflatex shows a character that it lacks as its number; lualatex and xelatex print it.
    """
    escaped = latex(text)
    for sign, command in _SIGNS.items():
        escaped = escaped.replace(sign, command)
    return "".join(each if _is_usual(each) else _stand_in(each) for each in escaped)


def booktabs(cells: pd.DataFrame, caption: str, label: str) -> str:
    """Return one `table`, or several if it would not fit a page. All have the first column."""
    parts = [
        cells.iloc[start : start + _MOST_ROWS, [0, *columns]]
        for columns in _column_groups(cells)
        for start in range(0, len(cells), _MOST_ROWS)
    ]
    lines = [r"% Needs \usepackage{booktabs}."]
    for place, part in enumerate(parts):
        if place == 0:
            caption_line = rf"\caption{{{table_text(caption)}}}\label{{tab:{label}}}"
        else:
            caption_line = rf"\caption{{Table~\ref{{tab:{label}}}, continued.}}"
        lines += [
            r"\begin{table}[htbp]",
            r"\centering\small",
            rf"\begin{{tabular}}{{l{'r' * (len(part.columns) - 1)}}}",
            r"\toprule",
            _row(list(part.columns)),
            r"\midrule",
            *map(_row, part.to_numpy().tolist()),
            r"\bottomrule",
            r"\end{tabular}",
            caption_line,
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def document_of(files: Sequence[str]) -> str:
    """Return a LaTeX document that inputs each of the files on a new page."""
    body = "".join(f"\\input{{{name}}}\\clearpage\n" for name in files)
    return (
        "\\documentclass{article}\n\\usepackage{booktabs}\n"
        f"\\begin{{document}}\n\\sloppy\n{body}\\end{{document}}\n"
    )


def _column_groups(cells: pd.DataFrame) -> Iterator[list[int]]:
    first, *widths = (max(map(_width, [name, *column])) + _GAP for name, column in cells.items())
    group: list[int] = []
    for place, width in enumerate(widths, 1):
        if group and first + sum(widths[each - 1] for each in group) + width > _LETTERS_ACROSS:
            yield group
            group = []
        group.append(place)
    yield group


def _width(cell: object) -> float:
    if isinstance(cell, Estimate) and cell.interval_text:
        return len(cell.value_text) + 0.75 * len(f"[{cell.interval_text}]")
    return len(str(cell))


def _row(cells: list[object]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(cell: object) -> str:
    if isinstance(cell, Estimate) and cell.interval_text:
        interval = table_text(f"[{cell.interval_text}]")
        return rf"{table_text(cell.value_text)} {{\scriptsize {interval}}}"
    text = table_text(str(cell))
    if text.startswith("*"):  # The \\ that ends the row above would take the star for its own.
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
