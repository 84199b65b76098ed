"""The entries of one file of minimal pairs: JSON Lines, a JSON array, a table or SLING's lines."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from probing.corpus.reading import SentenceError, Skipped, is_blank, split_lines
from probing.corpus.table_rows import Table, read_table
from probing.errors import ProbingError, shorten

# The plain names of the good sentence and the bad one. The first that an entry has are read.
SIDES = (
    ("sentence_good", "sentence_bad"),  # BLiMP
    ("good_sentence", "bad_sentence"),  # JBLiMP
    ("sen", "wrong_sen"),  # MultiBLiMP
    ("sentence_grammatical", "sentence_ungrammatical"),
    ("grammatical_sentence", "ungrammatical_sentence"),
    ("correct_sentence", "incorrect_sentence"),
    ("source_sentence", "target_sentence"),  # RuBLiMP
    ("grammatical", "ungrammatical"),
    ("acceptable", "unacceptable"),
    ("correct", "incorrect"),
    ("good", "bad"),
)
SUITE, BY_PREFIX = "UID", "one_prefix_method"

_SLING_SEPARATOR = "@@@"
_ARRAY_START = re.compile(r"\s*\[\s*(?=[{\]])")
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_OBJECT_START = re.compile(r'\s*\{\s*"')
_TRUTH = {"true": True, "1": True, "false": False, "0": False}
_NAMES_SHOWN = 8


class PairEntry(NamedTuple):
    line: int
    fields: Any  # A dictionary, unless the file is faulty here.
    item: int | None = None  # Its place in a JSON array, which may be all on one line.


def read_entries(text: str) -> list[PairEntry | Skipped]:
    """Return the entries in the file's order. The content shows the layout, and not the name."""
    lines = split_lines(text)
    text = "\n".join("" if is_blank(line) else line for line in lines)
    filled = [(number, line) for number, line in enumerate(lines, 1) if not is_blank(line)]
    if not filled:
        return []
    if _ARRAY_START.match(text):
        return list(_array_entries(text))
    if any(_OBJECT_START.match(line) for _, line in filled):
        return [PairEntry(number, _json_or_none(line)) for number, line in filled]
    table = read_table(text, lambda names: sides_among(names) is not None)
    if table:
        return _table_entries(table)
    if any(_SLING_SEPARATOR in line for _, line in filled):
        return [_sling_entry(number, line) for number, line in filled]
    raise _no_header(text, *filled[0])


def sides_among(names: Collection[str]) -> tuple[str, str] | None:
    """Return the names of the good sentence and the bad, if both are among these plain names."""
    return next((sides for sides in SIDES if all(side in names for side in sides)), None)


def missing_side(names: Collection[str], noun: str) -> str:
    """Say which key or column these plain names lack, as the reason for a skip or a refusal."""
    for good, bad in SIDES:
        if good in names or bad in names:
            present, absent = (good, bad) if good in names else (bad, good)
            return f"there is a {noun} `{present}` and no `{absent}`. Add it."
    found = ", ".join(map(shorten, list(names)[:_NAMES_SHOWN])) or "none"
    return (
        f"there is no {noun} `sentence_good` or `sentence_bad`; it has {found}. Give those names "
        "to the two sentences."
    )


def _json_or_none(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _array_entries(text: str) -> Iterator[PairEntry]:
    try:
        items = json.loads(text)
    except json.JSONDecodeError as error:
        reason = f"the JSON array is broken ({error.msg}, column {error.colno}). Mend it."
        raise SentenceError(error.lineno, reason) from error
    except (ValueError, RecursionError) as error:
        raise ProbingError("Its JSON is nested too deeply, or has too long a number.") from error
    # The items are decoded once more, one at a time, to learn where each starts.
    decoder = json.JSONDecoder()
    line = 1
    start = 0
    end = text.index("[") + 1
    for number, item in enumerate(items, start=1):
        gap = _BETWEEN_ITEMS.match(text, end)
        assert gap, "The pattern matches an empty gap too."
        line += text.count("\n", start, gap.end())
        start = gap.end()
        _, end = decoder.raw_decode(text, start)
        yield PairEntry(line, item, number)


def _table_entries(table: Table) -> list[PairEntry | Skipped]:
    for side in sides_among(table.columns) or ():
        if table.columns.count(side) > 1:
            raise ProbingError(f"It has two columns called `{side}`. Rename one.")
    entries: list[PairEntry | Skipped] = list(table.skipped)
    for line, cells in table.rows:
        by_prefix = _TRUTH.get(cells.get(BY_PREFIX, "").lower())
        entries.append(PairEntry(line, {**cells, SUITE: cells.get("uid"), BY_PREFIX: by_prefix}))
    return sorted(entries, key=lambda entry: entry.line)


def _sling_entry(number: int, line: str) -> PairEntry | Skipped:
    sentences = line.split(_SLING_SEPARATOR)
    if len(sentences) != 2:
        return Skipped(number, f"it needs one {_SLING_SEPARATOR}, after the good sentence.")
    return PairEntry(number, dict(zip(SIDES[0], sentences, strict=True)))


def _no_header(text: str, number: int, first_line: str) -> ProbingError:
    def names_one_side(names: Sequence[str]) -> bool:
        return any(side in names for sides in SIDES for side in sides)

    table = read_table(text, names_one_side)
    if table:
        return ProbingError(f"In its header, {missing_side(table.columns, 'column')}")
    return SentenceError(
        number,
        f"{shorten(first_line, 60)} does not say which sentence is the good one. Give a CSV or TSV "
        "file with the columns `sentence_good` and `sentence_bad`, or JSON with those keys, as an "
        "array or one object a line.",
    )
