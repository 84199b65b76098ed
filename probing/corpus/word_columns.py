"""Words and their labels in columns, one word a line, as taggers and the CoNLL tasks have them.

The first lines show the layout: the separator, any header, and which column holds the words.

Tabs, spaces, commas or semicolons part the columns. A column headed `sentence` or `sentence_id` can
stand in for the blank lines, and `-DOCSTART-` starts a document. With no header, the words come
first or after their numbers. Each other column is then named `upos`, `chunk`, `ner`, `feats` or
`lemma` if its values show that, and otherwise `xpos`.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from probing.corpus.formats import is_prose, notation_of
from probing.corpus.from_values import from_words
from probing.corpus.graph import NO_TAG, UNIVERSAL_TAGS, Graph
from probing.corpus.reading import Reading, SentenceError, Skipped, is_blank, split_lines
from probing.corpus.spreadsheet import unquoted
from probing.corpus.table_rows import plain_name
from probing.errors import ProbingError, shorten
from probing.limits import MAX_WORDS

FORMAT = "columns"
_SPACES = " "
_JUDGED_CHARACTERS = 20_000
_LEAST_ALIKE = 0.8  # as a share of the lines, for all that the layout is told by
_MOST_ODD = 0.3  # as a share of the lines, for what speaks against this notation
_MOST_TITLE_LINES = 3
_CONLL_WIDTH = 7  # Numbered rows with this many columns are a treebank's.
_NEW_DOCUMENT = "-DOCSTART-"
_WORD_HEADINGS = ("word", "words", "form", "token", "tokens", "wordform", "word_form", "text")
_NUMBER_HEADINGS = ("", "id", "index", "token_id", "word_id", "position")
_SENTENCE_HEADING = re.compile(r"sent(ence)?_?(id|idx|no|nr|num|number|index)?")
_USUAL_HEADING = re.compile(r"(u|x|ner_|pos_|chunk_)?(pos|tags?|labels?)|ner|chunk|lemma|feats")
_COMMENT = re.compile(r"#\s*[\w. ]+=\s|#\s*(newdoc|newpar|sent_id|id)\b")
_MARKUP = re.compile(r"</?[A-Za-z][^<>\t]*>")
_SPAN_LABEL = re.compile(r"O|[BIESLU]-\S+")
_FEATURES = re.compile(r"[^\s=|]+=[^|]+(\|[^\s=|]+=[^|]+)*")


class _Row(NamedTuple):
    line: int
    cells: list[str]


class _Layout(NamedTuple):
    separator: str
    width: int
    header: _Row | None
    word: int = 0  # the column of the words
    sentence: int | None = None  # the column that says which sentence a word is in, if any
    numbers: tuple[int, ...] = ()  # the columns that only count the words


def read_word_columns(text: str) -> Reading | None:
    """Return the sentences, or None if the text is not words and labels in columns."""
    layout = _layout(text[:_JUDGED_CHARACTERS])
    if not layout:
        return None
    sentences = list(_sentences(split_lines(text), layout))
    whole = [row.cells for _, rows in sentences for row in rows if len(row.cells) == layout.width]
    names = _label_names(whole, layout)
    if not names:
        return None
    reading = Reading(FORMAT)
    for document, rows in sentences:
        try:
            reading.graphs.append(replace(_graph(rows, names, layout), document=document))
        except SentenceError as error:
            reading.skipped.append(error.skipped)
        except ProbingError as error:
            reading.skipped.append(Skipped(rows[0].line, str(error)))
    return reading


def _layout(start: str) -> _Layout | None:
    lines = split_lines(start)
    filled = [line for line in lines if not is_blank(line)]
    foreign = [line for line in filled if _shows_another_notation(line)]
    if len(foreign) > _MOST_ODD * len(filled):
        return None
    for separator in ("\t", _SPACES, ",", ";"):
        layout = _layout_with(separator, lines)
        if not layout:
            continue
        sentences = [rows for _, rows in _sentences(lines, layout)]
        if not sentences or _holds_sentences_or_trees(sentences, layout):
            continue
        # Lines of prose can be equally long too, and so can rows of any other table.
        has_sentences = sum(len(rows) > 1 for rows in sentences) > 1
        if layout.header or has_sentences or (separator in "\t " and not is_prose(start)):
            return layout
    return None


def _shows_another_notation(line: str) -> bool:
    if line.lstrip().startswith("#"):
        return False
    return "(" in line or "{" in line or notation_of(line) not in (None, "conll")


def _layout_with(separator: str, lines: Sequence[str]) -> _Layout | None:
    rows = [
        _Row(number, _cells(line, separator))
        for number, line in enumerate(lines, start=1)
        if not _is_break(line, separator) and not _is_aside(line)
    ]
    if len(rows) < 2:
        return None
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    header = next(filter(_is_header, rows[: _MOST_TITLE_LINES + 1]), None)
    if header and len(header.cells) >= width > 1:
        return _headed_layout(separator, header)
    alike = [row.cells for row in rows if len(row.cells) == width]
    words = [row for row in rows if not row.cells[0].startswith("#")]
    if width < 2 or len(alike) < _LEAST_ALIKE * len(words):
        return None
    firsts = [cells[0] for cells in alike]
    if not _mostly([cell[:1].isdigit() for cell in firsts]):
        return _Layout(separator, width, None)
    if width < 3 or width >= _CONLL_WIDTH:
        return None
    # A word's number changes from one row to the next, and a sentence's seldom does.
    if 2 * len(list(groupby(firsts))) < len(firsts):
        return _Layout(separator, width, None, word=1, sentence=0)
    return _Layout(separator, width, None, word=1, numbers=(0,))


def _is_header(row: _Row) -> bool:
    """A sentence may start with "Word" too, and its tag is then no name for a column."""
    names = list(map(plain_name, row.cells))
    others = [cell for cell in row.cells if plain_name(cell) not in _WORD_HEADINGS]
    if len(others) in (0, len(names)):
        return False
    if any(_USUAL_HEADING.fullmatch(name) for name in names):
        return True
    return all(re.fullmatch(r"([A-Za-z][a-z]{2}[\w #-]*)?", cell) for cell in others)


def _headed_layout(separator: str, header: _Row) -> _Layout:
    names = list(map(plain_name, header.cells))
    word = next(names.index(name) for name in _WORD_HEADINGS if name in names)
    sentence = next(
        (at for at, name in enumerate(names) if _SENTENCE_HEADING.fullmatch(name)), None
    )
    numbers = tuple(at for at, name in enumerate(names) if name in _NUMBER_HEADINGS)
    return _Layout(separator, len(names), header, word, sentence, numbers)


def _holds_sentences_or_trees(sentences: Sequence[list[_Row]], layout: _Layout) -> bool:
    """Whether a row is a whole sentence, or a column gives heads, which would be lost here."""
    whole = [[row.cells for row in rows if len(row.cells) == layout.width] for rows in sentences]
    whole = [rows for rows in whole if rows]
    if not whole:
        return True
    rows = [cells for rows in whole for cells in rows]
    kept = [at for at in range(layout.width) if at != layout.sentence]
    wordy = [cells for cells in rows if any(len(cells[at].split()) > 2 for at in kept)]
    stopped = [cells for cells in rows if cells[-1].endswith((".", "?", "!"))]
    if len(wordy) > _MOST_ODD * len(rows) or len(stopped) > _LEAST_ALIKE * len(rows):
        return True
    return any(
        _mostly([_are_heads([cells[at] for cells in rows]) for rows in whole])
        for at in _label_columns(layout)
    )


def _are_heads(cells: Sequence[str]) -> bool:
    return cells.count("0") == 1 and set(cells) <= set(map(str, range(len(cells) + 1)))


def _sentences(lines: Sequence[str], layout: _Layout) -> Iterator[tuple[str, list[_Row]]]:
    """Yield each sentence's rows, with the name of its document."""
    document = ""
    for block in _blocks(lines, layout):
        rows: list[_Row] = []
        name = ""
        for row in block:
            starts_document = _NEW_DOCUMENT in row.cells
            # Some files name the sentence in its first row alone.
            own_name = name if layout.sentence is None else _cell(row, layout.sentence) or name
            if rows and (starts_document or own_name != name):
                yield document, rows
                rows = []
            name = own_name
            if starts_document:
                document = f"line {row.line}"
            else:
                rows.append(row)
        if rows:
            yield document, rows


def _blocks(lines: Sequence[str], layout: _Layout) -> Iterator[list[_Row]]:
    """Yield the rows between blank lines. In double-spaced text, it takes more than one."""
    header = layout.header or _Row(0, [])
    gaps: list[int] = []  # for each row, the blank lines above it
    rows: list[_Row] = []
    gap = 0
    for number, line in enumerate(lines[header.line :], start=header.line + 1):
        if _is_break(line, layout.separator):
            gap += 1
            continue
        cells = _cells(line, layout.separator)
        # The word # has a row like any other, and a comment has not.
        is_comment = line.lstrip().startswith("#") and len(cells) != layout.width
        if is_comment or _is_aside(line) or cells == header.cells:
            continue
        if layout.separator != _SPACES:
            while len(cells) > layout.width and not cells[-1]:
                cells.pop()
        rows.append(_Row(number, cells))
        gaps.append(gap)
        gap = 0
    usual_gap = min(gaps[1:], default=0) if len(set(gaps[1:])) > 1 else 0
    block: list[_Row] = []
    for row, gap in zip(rows, gaps, strict=True):
        if block and gap > usual_gap:
            yield block
            block = []
        block.append(row)
    if block:
        yield block


def _is_break(line: str, separator: str) -> bool:
    """A spreadsheet saves a blank line as a row of empty cells."""
    line = line.strip()
    if is_blank(line) or _MARKUP.fullmatch(line):
        return True
    return separator != _SPACES and not line.replace('""', "").strip(separator)


def _is_aside(line: str) -> bool:
    return bool(_COMMENT.match(line.lstrip(' "'))) or line.startswith("sep=")


def _cells(line: str, separator: str) -> list[str]:
    if separator == _SPACES:
        # A no-break space is part of a word, unless the line was copied with no other kind.
        cells = [cell.strip() for cell in re.split(r"[ \t]+", line.strip())]
        return cells if len(cells) > 1 else line.split()
    if separator == "\t":
        # Scripts write tabs with no quoting, so a lone " is a word.
        cells = [cell.strip() for cell in line.split("\t")]
        return [unquoted(cell) if _was_quoted(cell, cells) else cell for cell in cells]
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator))]
    except csv.Error:
        return [line]


def _was_quoted(cell: str, row: Sequence[str]) -> bool:
    """A spreadsheet quotes the cells that hold a quote or a comma, or else all its text."""
    if not cell.startswith('"'):
        return False
    if all(each.startswith('"') or each.isdigit() or not each for each in row):
        return True
    return not set(unquoted(cell)).isdisjoint('",;')


def _cell(row: _Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _label_columns(layout: _Layout) -> list[int]:
    others = (layout.word, layout.sentence, *layout.numbers)
    return [column for column in range(layout.width) if column not in others]


def _label_names(rows: Sequence[list[str]], layout: _Layout) -> dict[int, str]:
    """Return a name for each column of labels: its heading, or else what its values show."""
    names: dict[int, str] = {}
    for column in _label_columns(layout):
        filled = [cells for cells in rows if cells[column] not in ("", NO_TAG)]
        if not filled:
            continue
        if layout.header:
            name = " ".join(layout.header.cells[column].replace(",", " ").split())
            name = name.lower() if name.lower() in ("upos", "xpos", "deprel", "feats") else name
        else:
            name = _name_shown_by([(cells[layout.word], cells[column]) for cells in filled])
        names[column] = f"column{column + 1}" if name in names.values() else name
    return names


def _name_shown_by(labelled: Sequence[tuple[str, str]]) -> str:
    labels = [label for _, label in labelled]
    distinct = set(labels)
    if _mostly([label in UNIVERSAL_TAGS for label in labels]):
        return "upos"
    if _mostly([bool(_SPAN_LABEL.fullmatch(label)) for label in labels]):
        return "chunk" if distinct & {"B-NP", "I-NP"} else "ner"
    if all(map(_FEATURES.fullmatch, distinct)):
        return "feats"
    if 2 * sum(word.lower() == label.lower() for word, label in labelled) > len(labelled):
        return "lemma"
    return "xpos"


def _graph(rows: Sequence[_Row], names: dict[int, str], layout: _Layout) -> Graph:
    for row in rows:
        if len(row.cells) != layout.width:
            raise SentenceError(
                row.line,
                f"{shorten(layout.separator.join(row.cells))} does not have the {layout.width} "
                "columns of the other rows. Write _ where a word has no label, put tabs between "
                "the columns if a word holds a space, and start a comment with #.",
            )
        if not row.cells[layout.word]:
            raise SentenceError(row.line, f"the word is missing. Fill in column {layout.word + 1}.")
    if len(rows) > MAX_WORDS:
        raise SentenceError(
            rows[0].line,
            f"the sentence has {len(rows):,} words, over the limit of {MAX_WORDS}. Put a blank "
            "line between sentences, or number them in a column headed `sentence`.",
        )
    labels = {name: [row.cells[column] for row in rows] for column, name in names.items()}
    has_features = any("=" in cell for cell in labels.get("feats", ()))
    feats = tuple(cell or NO_TAG for cell in labels.pop("feats")) if has_features else ()
    graph = from_words([row.cells[layout.word] for row in rows], (), "", labels)
    return replace(graph, feats=feats, line=rows[0].line)


def _mostly(answers: Sequence[bool]) -> bool:
    return sum(answers) >= _LEAST_ALIKE * len(answers)
