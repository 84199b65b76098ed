"""Reading a table of stimuli, in which every item has one sentence in every condition."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from probing.annotate.parser.text import identify_typed
from probing.behaviour import stimuli_marks as marks
from probing.behaviour.surprisal import why_no_model_scores
from probing.behaviour.typed import Span, TypedText, as_read, typed_text
from probing.corpus.language import Language
from probing.corpus.reading import Skipped
from probing.corpus.table_rows import Table, TableRow, plain_name, read_table
from probing.errors import ProbingError, shorten
from probing.limits import MAX_TYPED_CHARACTERS

COLUMNS = ("item", "condition", "sentence")
_MOST_COLUMNS = 500
_MOST_FAULTS_LISTED = 100
_WORDS_THAT_SHOW_A_LANGUAGE = 2000


@dataclass(frozen=True, eq=False)
class Sheet:
    """The cells of a table, before its sentences are looked at."""

    name: str
    table: Table
    row_title: str = "Line"  # how a message names a row, in front of its number

    @property
    def other_columns(self) -> list[str]:
        """The columns that could name a region."""
        return [name for name in dict.fromkeys(self.table.columns) if name and name not in COLUMNS]

    def error(self, faults: Sequence[Skipped]) -> ProbingError:
        """Return one error that names every fault with its row."""
        lines = [f"{self.row_title} {line}: {reason}" for line, reason in sorted(faults)]
        count = "1 fault" if len(lines) == 1 else f"{len(lines):,} faults"
        listed = lines[:_MOST_FAULTS_LISTED]
        if len(listed) < len(lines):
            listed.append(f"The other {len(lines) - len(listed):,} are in later rows.")
        return ProbingError("\n".join([f"Nothing was run, since the table has {count}.", *listed]))


class Stimulus(NamedTuple):
    line: int
    item: str
    condition: str
    typed: TypedText  # the sentence without its marks
    regions: tuple[Span, ...]


@dataclass(frozen=True)
class Stimuli:
    sheet: Sheet
    rows: tuple[Stimulus, ...]

    @property
    def items(self) -> list[str]:
        return list(dict.fromkeys(row.item for row in self.rows))

    @property
    def conditions(self) -> list[str]:
        """The conditions, in the order in which the table first has them."""
        return list(dict.fromkeys(row.condition for row in self.rows))

    @property
    def region_count(self) -> int:
        return len(self.rows[0].regions)

    @property
    def language(self) -> Language:
        return self.rows[0].typed.language


def sheet_of_text(text: str, name: str) -> Sheet:
    """Read the cells of a CSV or TSV file."""
    table = read_table(text, lambda columns: _names_columns(columns, len(COLUMNS)))
    # A header that is nearly right is found too, so that the message can say what it lacks.
    table = table or read_table(text, lambda columns: _names_columns(columns, len(COLUMNS) - 1))
    if table is None:
        raise ProbingError(
            f"{shorten(name, 80)} has no header for stimuli. Give a CSV or TSV file whose first "
            "row names the columns item, condition and sentence."
        )
    return Sheet(name, table)


def _names_columns(columns: Sequence[str], count: int) -> bool:
    """Tell whether a row names at least `count` of the columns that stimuli need."""
    if len(set(COLUMNS) & set(columns)) < count:
        return False
    if len(set(columns)) > _MOST_COLUMNS:
        raise ProbingError(f"The table has over {_MOST_COLUMNS} columns. Keep those that it needs.")
    return True


def sheet_of_frame(frame: pd.DataFrame) -> Sheet:
    """Read the cells of a DataFrame as text. Its rows are named by their position."""
    if any(plain_name(str(name)) in COLUMNS for name in frame.index.names):
        frame = frame.reset_index(drop=any(name in frame for name in frame.index.names))
    columns = [plain_name(str(name)) for name in frame.columns]
    cells = frame.astype(object).where(frame.notna(), "")
    rows = []
    for position, values in enumerate(cells.itertuples(index=False, name=None)):
        texts = [as_read(str(value)).strip() for value in values]
        if any(texts):
            rows.append(TableRow(position, dict(zip(columns, texts, strict=True))))
    return Sheet("DataFrame", Table(columns, rows, []), "The row at position")


def read_stimuli(
    sheet: Sheet, word_columns: Sequence[str] = (), language: Language | None = None
) -> Stimuli:
    """Return the table's stimuli, or raise one error with all of its faults.

    Each of `word_columns` gives a region, by its words or by a word's number. With none, the
    regions are those in brackets.
    """
    rows = sheet.table.rows
    _check_columns(sheet.table.columns, [*COLUMNS, *word_columns])
    if not rows and not sheet.table.skipped:
        raise ProbingError("The table has no rows under its header. Add one for each sentence.")
    if language is None:  # One language for all, so that an item's sentences are split alike.
        words = " ".join(row.cells["sentence"] for row in rows).split()
        language = identify_typed(words[:_WORDS_THAT_SHOW_A_LANGUAGE])
    holds_numbers = {column: _holds_numbers(rows, column) for column in word_columns}
    faults = list(sheet.table.skipped)
    read = []
    for row in rows:
        try:
            read.append(_stimulus(row, holds_numbers, language))
        except ProbingError as error:
            faults.append(Skipped(row.line, str(error)))
    faults += _design_faults(sheet)
    faults += _unequal_marks(read)
    if faults:
        raise sheet.error(faults)
    stimuli = Stimuli(sheet, tuple(read))
    if len(stimuli.conditions) < 2:
        raise ProbingError(
            f"Every row has the condition {shorten(stimuli.conditions[0])}, so there is nothing to "
            "compare. Give each item a sentence in a second condition."
        )
    for column in filter(holds_numbers.get, word_columns):
        _check_numbers_are_no_words(stimuli, column)
    return stimuli


def _check_columns(present: list[str], needed: list[str]) -> None:
    for name in needed:
        count = present.count(plain_name(name)) if plain_name(name) else 0
        if count > 1:
            raise ProbingError(f"The table has {count} columns named {shorten(name)}. Keep one.")
        if not count:
            others = shorten(", ".join(filter(None, present)), 300)
            raise ProbingError(
                f"The table has no column {shorten(name)}. Its columns are {others}. Check the "
                "name, or add the column."
            )


def _holds_numbers(rows: list[TableRow], column: str) -> bool:
    """Go by most of the cells, so that one slip is named as such, and a word may be a numeral."""
    cells = [row.cells[plain_name(column)] for row in rows if row.cells[plain_name(column)]]
    return 2 * sum(marks.number_in(cell) is not None for cell in cells) > len(cells)


def _check_numbers_are_no_words(stimuli: Stimuli, column: str) -> None:
    cells = [row.cells[plain_name(column)] for row in stimuli.sheet.table.rows]
    if all(marks.places_of(row.typed, cell) for row, cell in zip(stimuli.rows, cells, strict=True)):
        raise ProbingError(
            f"Each number in the column {shorten(column)} is also a word of its sentence, so it "
            "could mean that word or a position. Mark the words in [brackets] instead."
        )


def _stimulus(row: TableRow, holds_numbers: dict[str, bool], language: Language) -> Stimulus:
    sentence = row.cells["sentence"]
    if not sentence:
        raise ProbingError("the sentence is empty. Fill it in, or remove all rows of its item.")
    if len(sentence) > MAX_TYPED_CHARACTERS:
        raise ProbingError(f"the sentence has over {MAX_TYPED_CHARACTERS:,} characters. Split it.")
    text, marked = marks.without_marks(sentence)
    typed = typed_text(text, language)
    reason = why_no_model_scores(typed)
    if reason:
        raise ProbingError(reason)
    if marked and holds_numbers:
        raise ProbingError(
            "the sentence has a mark, and a column names its words too. Use one or the other. "
            + marks.LITERAL_BRACKETS
        )
    regions = [marks.marked_region(typed, mark) for mark in marked]
    for column, is_number in holds_numbers.items():
        try:
            regions.append(_region_in_cell(typed, row.cells[plain_name(column)], is_number))
        except ProbingError as error:
            raise ProbingError(f"in the column {shorten(column)}, {error}") from None
    return Stimulus(row.line, row.cells["item"], row.cells["condition"], typed, tuple(regions))


def _region_in_cell(typed: TypedText, cell: str, is_number: bool) -> Span:
    if not cell:
        raise ProbingError("the cell is empty. Give the word, or its number.")
    if not is_number:
        return marks.named_region(typed, cell)
    number = marks.number_in(cell)
    if number is None:
        raise ProbingError(f"{shorten(cell)} is no whole number, as the other cells are. Give one.")
    return marks.numbered_region(typed, number)


def _design_faults(sheet: Sheet) -> Iterator[Skipped]:
    """Yield a fault wherever an item does not have each condition exactly once."""
    lines_of: dict[str, dict[str, int]] = defaultdict(dict)  # by item, and then by condition
    for line, cells in sheet.table.rows:
        item, condition = cells["item"], cells["condition"]
        if not item or not condition:
            empty = "condition" if item else "item"
            yield Skipped(line, f"the {empty} is empty. Every row needs its own.")
        elif condition in lines_of[item]:
            yield Skipped(
                line,
                f"item {shorten(item)} already has the condition {shorten(condition)}, in "
                f"{sheet.row_title.lower()} {lines_of[item][condition]}. Remove or rename one.",
            )
        else:
            lines_of[item][condition] = line
    counts = Counter(condition for lines in lines_of.values() for condition in lines)
    # A rare condition is most likely misspelt, so its own row is named, and not every other item.
    usual = [condition for condition, count in counts.items() if 2 * count >= len(lines_of)]
    for item, lines in lines_of.items():
        for condition in lines.keys() - usual:
            yield Skipped(
                lines[condition],
                f"only {counts[condition]:,} of the {len(lines_of):,} items "
                f"{'has' if counts[condition] == 1 else 'have'} the condition "
                f"{shorten(condition)}. Check its spelling, or give it to every item.",
            )
        missing = [shorten(condition) for condition in usual if condition not in lines]
        if missing:
            yield Skipped(
                min(lines.values()),
                f"item {shorten(item)} has no row for the condition {' or '.join(missing[:10])}. "
                "Add what it lacks, or remove the item.",
            )


def _unequal_marks(read: list[Stimulus]) -> Iterator[Skipped]:
    counts = Counter(len(row.regions) for row in read)
    usual = max(counts, key=lambda count: (counts[count], count), default=0)
    for row in read:
        if len(row.regions) != usual:
            own = "1 mark" if len(row.regions) == 1 else f"{len(row.regions)} marks"
            yield Skipped(
                row.line,
                f"the sentence has {own}, and others have {usual}. Give each the same number.",
            )
