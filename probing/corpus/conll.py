"""CoNLL-U and CoNLL-X. Only the columns that probes use are checked; a bad sentence is skipped.

The `conllu` package is not used to read: it splits a form at two spaces, validates nothing and
reports no line numbers.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

from probing.corpus.graph import NO_TAG, UNIVERSAL_TAGS, Graph, Origin
from probing.corpus.reading import Reading, SentenceError, is_blank, split_lines
from probing.corpus.spreadsheet import csv_separator, is_empty_row, unquoted, unquoted_row
from probing.errors import ProbingError, shorten

_WORD_ID = re.compile(r"[0-9]{1,9}")
_RANGE_OR_EMPTY_NODE_ID = re.compile(r"[0-9]+[-.][0-9]+")
_ORIGIN = re.compile(r"#\s*tree_origin\s*=\s*(parser|corrected|probe)\s*$")
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(.*\S)")
_SENTENCE_TEXT = re.compile(r"#\s*text\s*=")
_LEADING_ID = re.compile(r'\s*"?([0-9]{1,9})(-[0-9]+|\.[0-9]+)?"?\s')
_WIDE_GAP = re.compile(r"\s{2,}|\t")

NumberedLines = list[tuple[int, str]]


class ConllRow(NamedTuple):
    id: str
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: str
    deprel: str
    deps: str
    misc: str

    @property
    def is_word(self) -> bool:
        return self.id.isdigit()


_COLUMNS = len(ConllRow._fields)


@dataclass
class Block:
    """One sentence as written, with its words in order but its heads not yet checked."""

    line: int
    comments: list[str]
    rows: list[ConllRow]  # words, ranges and empty nodes
    word_lines: list[int]

    @property
    def word_rows(self) -> list[ConllRow]:
        return [row for row in self.rows if row.is_word]


def read_conll(text: str) -> Reading:
    reading = Reading("conllx")
    for lines in split_blocks(text):
        try:
            block = read_block(lines)
            if _shows_conllu(block):
                reading.format = "conllu"
            reading.graphs.append(_tree(block))
        except SentenceError as error:
            reading.skipped.append(error.skipped)
    if not reading.graphs:
        reading.format = "conllu"
    return reading


def split_blocks(text: str) -> Iterator[NumberedLines]:
    """The lines of each sentence. A block of comments alone is a header, not a sentence."""
    block: NumberedLines = []
    has_rows = False
    for number, line in enumerate(split_lines(text), start=1):
        if is_blank(line) or is_empty_row(line):
            continue
        if block and block[-1][0] < number - 1 and not _goes_on(block[-1][1], line, has_rows):
            if has_rows:
                yield block
            block, has_rows = [], False
        block.append((number, line))
        has_rows = has_rows or not _is_comment(line)
    if has_rows:
        yield block


def read_block(lines: NumberedLines) -> Block:
    block = Block(lines[0][0], [], [], [])
    for number, line in lines:
        if _is_comment(line):
            block.comments.append(_comment(line))
            continue
        row = _row(number, line, block.comments)
        if not _RANGE_OR_EMPTY_NODE_ID.fullmatch(row.id):
            _check_word(number, row, expected_id=len(block.word_lines) + 1)
            block.word_lines.append(number)
        block.rows.append(row)
    if not block.word_lines:
        raise SentenceError(
            block.line,
            f"the sentence has no word rows: an id such as {shorten(block.rows[0].id)} marks a "
            "range or an empty node. Give each word a row with a whole number, from 1.",
        )
    return block


def write_conllu(graph: Graph) -> str:
    """One dependency tree as CoNLL-U, ending in its blank line."""
    graph.check()
    dependents = sorted([graph.root, *(edge.dependent for edge in graph.edges)])
    own_words = all(node.words == (place,) for place, node in enumerate(graph.nodes))
    if not own_words or dependents != list(range(len(graph.words))):
        raise ProbingError(
            "CoNLL-U holds a tree with one node and one head for each word, which this graph is "
            "not. Write it in its own notation."
        )
    incoming = {edge.dependent: (edge.head + 1, edge.label) for edge in graph.edges}
    lines = [f"# tree_origin = {graph.origin}"] * (graph.origin != "gold")
    lines += [f"# sent_id = {graph.id}"] if graph.id else []
    lines.append(f"# text = {' '.join(graph.words)}")
    for index, word in enumerate(graph.words):
        head, label = incoming.get(index, (0, "root"))
        upos = graph.upos[index] if graph.upos else NO_TAG
        xpos = graph.xpos[index] if graph.xpos else NO_TAG
        row = ConllRow(str(index + 1), word, "_", upos, xpos, "_", str(head), label, "_", "_")
        lines.append("\t".join(map(_writable, row)))
    return "\n".join(lines) + "\n\n"


def _writable(cell: str) -> str:
    if not cell.strip() or "\t" in cell or "\n" in cell or "\r" in cell:
        raise ProbingError(
            f"CoNLL-U cannot hold {shorten(cell)}. Give words, tags and relations that are not "
            "empty and have no tab or line break."
        )
    return cell


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", '"#'))


def _comment(line: str) -> str:
    return unquoted(line.strip().partition('\t""')[0])  # without the empty cells after it


def _goes_on(last: str, line: str, has_rows: bool) -> bool:
    """Whether a blank line between these two is inside a sentence, as in double-spaced text."""
    if not has_rows:
        last, is_row = _comment(last), not _is_comment(line)
        if _SENTENCE_ID.match(last):
            return is_row or bool(_SENTENCE_TEXT.match(_comment(line)))
        return is_row and bool(_SENTENCE_TEXT.match(last))
    before, after = _LEADING_ID.match(last), _LEADING_ID.match(line)
    if not before or not after:
        return False
    # A range has the number of the word after it, and an empty node that of the word before it.
    last_word = int(before[1]) - (before[2] or "").startswith("-")
    return int(after[1]) + (after[2] or "").startswith(".") == last_word + 1


def _row(number: int, line: str, comments: list[str]) -> ConllRow:
    tabbed = line.lstrip().split("\t")
    while len(tabbed) > _COLUMNS and not tabbed[-1].strip():
        tabbed.pop()
    if len(tabbed) == _COLUMNS:
        columns = [column.strip() for column in tabbed]
        return ConllRow._make(unquoted_row(columns, comments) if '"' in line else columns)
    if separator := csv_separator(line):
        raise SentenceError(
            number,
            f"the columns are separated by {separator}. Save the file as tab-separated text.",
        )
    # Pasted text has spaces for tabs. A row that is short of tabs is no such row: splitting it at
    # spaces could make up the count by cutting a form in two.
    if len(tabbed) > 1:
        raise _wrong_columns(number, len(tabbed), "")
    for columns in (_WIDE_GAP.split(line.strip()), line.split()):
        if len(columns) == _COLUMNS:
            return ConllRow._make(columns)
    raise _wrong_columns(number, len(columns), f" in {shorten(line.strip())}")


def _wrong_columns(number: int, found: int, where: str) -> SentenceError:
    return SentenceError(
        number,
        f"found {found} column{'s' * (found != 1)}{where}, expected {_COLUMNS}. Separate the "
        "columns with tabs, write _ for an empty one, and start a comment with #.",
    )


def _check_word(number: int, row: ConllRow, expected_id: int) -> None:
    if not _WORD_ID.fullmatch(row.id):
        raise SentenceError(
            number,
            f"the word id is {shorten(row.id)}, expected {expected_id}. Start a title or a header "
            "with #. If a spreadsheet made a date of a range such as 2-3, import it as text.",
        )
    if int(row.id) != expected_id:
        way_out = "Put a blank line between sentences" if row.id == "1" else "Number words in order"
        raise SentenceError(
            number, f"the word id is {shorten(row.id)}, expected {expected_id}. {way_out}."
        )
    if not row.form:
        raise SentenceError(number, f"word {row.id} has an empty form. Fill in column 2.")


def _tree(block: Block) -> Graph:
    rows = block.word_rows
    if all(row.head in ("_", "") for row in rows):
        raise SentenceError(
            block.word_lines[0],
            "no word has a head. Fill in column 7, or let `probing parse` add a tree.",
        )
    heads = [_head(line, row, len(rows)) for line, row in zip(block.word_lines, rows, strict=True)]
    _check_tree(heads, block.word_lines)
    ids = [match[1] for comment in block.comments if (match := _SENTENCE_ID.match(comment))]
    origins = [match[1] for comment in block.comments if (match := _ORIGIN.match(comment))]
    tree = Graph.from_heads(
        words=[row.form.replace("\N{NO-BREAK SPACE}", " ") for row in rows],
        heads=heads,
        labels=[row.deprel or "_" for row in rows],
        upos=[row.upos or NO_TAG for row in rows],
        xpos=[row.xpos or NO_TAG for row in rows],
        id=ids[0] if ids else "",
        line=block.line,
    )
    return replace(tree, origin=cast(Origin, origins[0])) if origins else tree


def _head(line: int, row: ConllRow, length: int) -> int:
    if _WORD_ID.fullmatch(row.head) and int(row.head) <= length:
        return int(row.head)
    fault = "no head" if row.head in ("_", "") else f"the head {shorten(row.head)}, out of range"
    raise SentenceError(
        line,
        f"word {row.id} ({shorten(row.form)}) has {fault}. "
        f"Column 7 takes a word id from 1 to {length}, or 0 for the root.",
    )


def _check_tree(heads: list[int], lines: list[int]) -> None:
    roots = [word for word, head in enumerate(heads, start=1) if head == 0]
    if len(roots) > 1:
        raise SentenceError(
            lines[roots[1] - 1],
            f"words {roots[0]} and {roots[1]} are both roots. Give only one word the head 0.",
        )
    reaches_root = {0}
    for start in range(1, len(heads) + 1):
        path: set[int] = set()
        word = start
        while word not in reaches_root:
            if word in path:
                raise SentenceError(
                    lines[word - 1],
                    f"the heads form a cycle through word {word}. "
                    "Change one, so that every word leads to a root with the head 0.",
                )
            path.add(word)
            word = heads[word - 1]
        reaches_root |= path


def _shows_conllu(block: Block) -> bool:
    """CoNLL-X has no comments or ranges, and its column 9 is a head, not a list of them."""
    rows = block.rows
    if block.comments or len(rows) > len(block.word_lines):
        return True
    return all(row.upos in UNIVERSAL_TAGS and not row.deps.isdigit() for row in rows)
