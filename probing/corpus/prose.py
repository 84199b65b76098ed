"""Whether a text is prose, judged by its shape and with no knowledge of any notation.

Prose is words between spaces, with punctuation at their edges. A notation lays its lines out as
records, nests brackets around everything, or glues words together with marks.
"""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from probing.corpus.reading import is_blank

NumberedLines = Sequence[tuple[int, str]]

# Prose has these too, so they count neither way: addresses, inline HTML, and a blank to fill.
_ASIDE = re.compile(
    r"<?(?:https?://|www\.)\S+|<?\b[\w.-]{1,64}@[\w.-]+\.\w+>?|</?[a-z]{1,6}>|\b_{2,}\b"
)
_BULLET = re.compile(r"(?:[*>#+•-]+|\(?\w{1,3}[.)]|[0-9]{1,6}(?=\t))\s+")
_OPENERS, _CLOSERS = "\"'“‘«„¿¡*_#([{<", "\"'”’».,;:!?…*_)]}>"
_STRUCTURE = re.compile(r"[()\[\]{}<>=|\\_^~→─-╿]|(?<=[A-Za-z])[,;:](?=\w)|[,;:](?=[A-Za-z])")
_SLASH = re.compile(r"(?<![0-9])/|/(?![0-9])")
_SUFFIXED_TAG = re.compile(r"(?<=[a-z])[/_][A-Z]{2}")
_STOP = re.compile(r"""[.!?…。！？؟।॥]["'”’»」）)\]]?$|[\u0900-\u097f] ?\|$""")
_TAG = re.compile(r"[^a-z]*[A-Z][A-Z0-9$|=_.-]*|[0-9_.,:-]+")
_VARIABLE = re.compile(r"[a-z][0-9]+")
_THOUSANDS = re.compile(r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))")
DELIMITERS = "\t,;|"

_LEAST_MARKS = 3
_LEAST_BRACKETS = 3  # pairs, since a remark in brackets may hold another
_MOST_ODD_RUNS = 0.55  # as a share of all that stands between spaces
_LEAST_ENCLOSED = 0.7  # as a share of the characters
_LEAST_RECORDS = 0.7  # as a share of the lines
_MOST_TITLE_LINES = 3
_MOST_RUNS_IN_A_RECORD = 20


class NotProse(NamedTuple):
    line: int
    why: str  # a clause


def why_not_prose(lines: NumberedLines) -> NotProse | None:
    """Return what shows that these stripped lines are no prose, or None if nothing does.

    >>> why_not_prose([(1, "Owls (mostly) hunt at night.")]) is None
    True
    >>> why_not_prose([(1, "hunt(owls,at(night))")]).why
    'marks join most of its words'
    """
    lines = [(number, _ASIDE.sub("", line).strip()) for number, line in lines]
    lines = [(number, _without_bullet(line)) for number, line in lines if not is_blank(line)]
    if not lines:
        return None
    records = [number for number, line in lines if _is_record(line)]
    if len(records) >= max(2, _LEAST_RECORDS * len(lines)):
        return NotProse(records[0], "its lines are laid out as records")
    if _are_columns([line.split() for _, line in lines]):
        return NotProse(lines[0][0], "it has one word a line")
    if not any(character.isalpha() for _, line in lines for character in line):
        return None  # A few marks or numbers make a picture with no edges, and mislead nobody.
    bracketed = _bracketed_line(lines)
    if bracketed:
        return NotProse(bracketed, "most of its words stand in brackets")
    marks = [(number, _marks_in(run)) for number, line in lines for run in _runs(line)]
    odd = [(number, count) for number, count in marks if count]
    if sum(count for _, count in odd) >= _LEAST_MARKS and len(odd) > _MOST_ODD_RUNS * len(marks):
        return NotProse(odd[0][0], "marks join most of its words")
    return None


class TableLines(NamedTuple):
    line: int
    rows: list[list[str]]


def table_in(lines: NumberedLines, delimiters: str = DELIMITERS) -> TableLines | None:
    """Return the rows if, from some early line on, nearly all lines have equally many cells."""
    lines = [(number, line) for number, line in lines if line.strip(DELIMITERS + ' "')]
    for start, (number, _) in enumerate(lines[: _MOST_TITLE_LINES + 1]):
        rest = [_THOUSANDS.sub("", line) for _, line in lines[start:]]
        for delimiter in delimiters:
            rows = list(csv.reader(rest, delimiter=delimiter, skipinitialspace=True))
            width = len(rows[0])
            if width < 2:
                continue
            alike = [row for row in rows if len(row) == width]
            is_regular = len(alike) >= max(2, start + 1, _LEAST_RECORDS * len(rows))
            # Under a header, rows may differ: a sentence's commas are often left unquoted.
            is_headed = _is_header(rest[0], delimiter) and all(len(row) > 1 for row in rows[:3])
            if (is_regular and _are_cells(rest, delimiter)) or (is_headed and len(rows) > 1):
                return TableLines(number, rows)
    return None


def _is_header(line: str, delimiter: str) -> bool:
    """Whether it is names such as `item,condition`, which prose would have spaces between."""
    names = [name.strip('"') for name in line.split(delimiter)]
    if delimiter != "\t" and len(names) > 2 and line.islower():
        names = [name.strip() for name in names]
    is_name = [re.fullmatch(r"[A-Za-z][\w.-]*", name) for name in names if name]
    return len(is_name) > 1 and all(is_name) and not _STOP.search(line)


def _are_cells(lines: Sequence[str], delimiter: str) -> bool:
    """Whether the delimiter parts cells, and is no punctuation or a list's numbering."""
    if delimiter == "\t":
        return "\t" in _without_bullet(lines[0])
    if delimiter == "|":
        return not _STOP.search(lines[0])
    glued = re.compile(rf'(^|[!-~]){delimiter}"?[^\s"\'’”]')
    return all(glued.search(line) for line in lines[:10] if delimiter in line)


def _without_bullet(line: str) -> str:
    bullet = _BULLET.match(line)
    return line[bullet.end() :] if bullet else line


def _runs(line: str) -> list[str]:
    """What stands between spaces, less the punctuation that tokenised prose sets apart."""
    return [run for run in line.split() if run.strip("\"'`“”‘’«».,;:!?…()-–—&")]


def _marks_in(run: str) -> int:
    """How many marks the run has where a word of prose would have none."""
    core = run.lstrip(_OPENERS).rstrip(_CLOSERS) if any(map(str.isalnum, run)) else run
    if any("\u0900" <= character <= "\u097f" for character in core):
        core = core.replace("|", "")  # It is typed for the danda.
    if any(character >= "\u2e80" for character in core):
        # A run of Chinese or Japanese is a whole clause, which may hold any bracket.
        count = len(_STRUCTURE.findall(core) + _SLASH.findall(core))
        return count if 4 * count > len(core) else 0
    return sum(len(pattern.findall(core)) for pattern in (_STRUCTURE, _SLASH, _SUFFIXED_TAG))


def _are_columns(rows: Sequence[list[str]]) -> bool:
    """Whether the rows are equally long, with a column of numbers, or are words and lone stops."""
    if len(rows) < 2 or len(set(map(len, rows))) > 1:
        return False
    columns = list(zip(*rows, strict=True))
    if len(columns) == 1:
        words = [word for word in columns[0] if word.isalpha()]
        return len(words) > 1 and any(map(_STOP.fullmatch, columns[0]))
    has_numbers = any(all(map(str.isdigit, column)) for column in columns[1:])
    return len(columns) > 2 and has_numbers and not any(map(_STOP.search, columns[-1]))


def _is_record(line: str) -> bool:
    """Whether the line is columns, tags or a formula, and no sentence or wrapped part of one."""
    first, *rest = line.split()
    if not any(map(str.isalpha, line)):
        return bool(rest) or bool(_STRUCTURE.search(line))
    if _STOP.search(line) or len(rest) >= _MOST_RUNS_IN_A_RECORD:
        return False
    if "\t" in line or (line[0] in "([{" and line.rstrip(",")[-1] in ")]}"):
        return True
    if not rest:
        return bool(_STRUCTURE.search(first))
    is_word = not first.isupper() and not first[0].isdigit()
    if is_word and all(map(_TAG.fullmatch, rest)) and any(map(str.isupper, rest)):
        return True
    if _VARIABLE.fullmatch(first) and any(map(_VARIABLE.fullmatch, rest)):
        return True
    is_in_columns = len(rest) > 1 and len(re.split(r"\s{2,}", line)) == len(rest) + 1
    return is_in_columns or any(_marks_in(run.replace("/", "")) for run in _runs(line))


def _bracketed_line(lines: NumberedLines) -> int | None:
    """Return the first line with brackets, if they enclose most of the text, a few words a pair."""
    text = "\n".join(line for _, line in lines)
    groups: list[tuple[int, int]] = []  # the outermost ones, from their start to their end
    depth = start = 0
    for bracket in re.finditer(r"[()\[\]{}]", text):
        if bracket[0] in "([{":
            if depth == 0:
                start = bracket.start()
            depth += 1
        elif depth:
            depth -= 1
            # One word in brackets, such as [MASK] or (a), groups nothing.
            if depth == 0 and len(text[start : bracket.end()].split()) > 1:
                groups.append((start, bracket.end()))
    enclosed = " ".join(text[start:end] for start, end in groups)
    pairs = sum(map(enclosed.count, "([{"))
    is_dense = pairs >= _LEAST_BRACKETS and 4 * pairs >= len(enclosed.split())
    if not is_dense or len(enclosed) < _LEAST_ENCLOSED * len(text):
        return None
    return lines[text.count("\n", 0, groups[0][0])][0]
