"""CoNLL-U and CoNLL-X. Only the columns that probes use are checked; a bad sentence is skipped.

The `conllu` package is not used to read: it splits a form at two spaces, validates nothing and
reports no line numbers.
"""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar, cast

from probing.corpus.columns import (
    CONLLU,
    DECLARATION,
    ColumnLayout,
    declared_layout,
    undeclared_layout,
)
from probing.corpus.contractions import Contraction, as_typed, contractions_of_rows
from probing.corpus.graph import NO_TAG, UNIVERSAL_TAGS, Graph, Origin
from probing.corpus.reading import (
    Reading,
    SentenceError,
    Skipped,
    is_blank,
    is_punctuation,
    split_lines,
)
from probing.corpus.spreadsheet import csv_separator, is_empty_row, unquoted, unquoted_row
from probing.errors import ProbingError, shorten

_WORD_ID = re.compile(r"[0-9]{1,9}")
_RANGE_OR_EMPTY_NODE_ID = re.compile(r"[0-9]+[-.][0-9]+")
_ORIGIN = re.compile(r"#\s*tree_origin\s*=\s*(gold|parser|corrected|probe)\s*$")
_GENERATOR = re.compile(r"#\s*(generator|udpipe_model|parser)\s*=")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[\s_]+id)?\s*(?:=\s*(?P<id>.*))?$")
_MARKUP = re.compile(r"\s*</?[A-Za-z][^<>\t]*>\s*")  # such as <s id="1">, round a sentence
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(.*\S)")
_SENTENCE_TEXT = re.compile(r"#\s*text\s*=")
_LEADING_ID = re.compile(r'\s*"?([0-9]{1,9})(-[0-9]+|\.[0-9]+)?"?\s')
_WIDE_GAP = re.compile(r"\s{2,}|\t")

NumberedLines = list[tuple[int, str]]
AnyGraph = TypeVar("AnyGraph", bound=Graph)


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

    @property
    def word(self) -> str:
        return self.form.replace("\N{NO-BREAK SPACE}", " ")


@dataclass
class Block:
    """One sentence as written, with its words in order but its heads not yet checked."""

    line: int
    comments: list[str]
    rows: list[ConllRow]  # words, ranges and empty nodes
    word_lines: list[int]
    layout: ColumnLayout = CONLLU
    origin: Origin = "gold"
    document: str = ""

    @property
    def word_rows(self) -> list[ConllRow]:
        return [row for row in self.rows if row.is_word]

    @property
    def id(self) -> str:
        return _stated(_SENTENCE_ID, self.comments)

    @property
    def contractions(self) -> tuple[Contraction, ...]:
        others = ((row.id, row.word) for row in self.rows if not row.is_word)
        return contractions_of_rows(others, len(self.word_lines))


def read_conll(text: str, read: Callable[[Block], Graph] | None = None) -> Reading:
    reading = Reading("conllx")
    for block in read_blocks(text):
        if isinstance(block, Skipped):
            reading.skipped.append(block)
            continue
        if _shows_conllu(block):
            reading.format = "conllu"
        try:
            reading.graphs.append((read or basic_tree)(block))
        except SentenceError as error:
            reading.skipped.append(error.skipped)
    if not reading.graphs:
        reading.format = "conllu"
    return reading


def read_blocks(text: str) -> Iterator[Block | Skipped]:
    """Yield each sentence, or why it is unreadable.

    Columns, a generator and a document are named once, for the sentences that follow too.
    """
    declaration = ""
    is_generated = False
    document = ""
    for lines in _split_blocks(text):
        comments = [_comment(line) for _, line in lines if _is_comment(line)]
        declaration = _stated(DECLARATION, comments) or declaration
        is_generated = is_generated or any(map(_GENERATOR.match, comments))
        document = _new_document(comments, lines[0][0]) or document
        rows = [(number, line) for number, line in lines if not _is_comment(line)]
        if not rows:
            continue  # A block of comments alone is a header.
        block = Block(lines[0][0], comments, [], [], document=document)
        try:
            if declaration:
                block.layout = declared_layout(block.line, declaration)
            else:
                block.layout = undeclared_layout([line for _, line in rows])
            _read_rows(block, rows)
        except SentenceError as error:
            yield error.skipped
            continue
        unstated = "parser" if is_generated or block.layout.is_parser_output else "gold"
        block.origin = cast(Origin, _stated(_ORIGIN, comments) or unstated)
        yield block


def write_conllu(graph: Graph) -> str:
    """Return one dependency tree as CoNLL-U, ending in its blank line."""
    graph.check()
    if word_tree_fault(graph):
        raise ProbingError(
            "CoNLL-U holds a tree with one node and one head for each word, which this graph is "
            "not. Write it in its own notation."
        )
    return conllu_text(graph, conllu_rows(graph, graph))


def word_tree_fault(graph: Graph) -> str:
    """Return why the graph is not a dependency tree over its words, or "" if it is one."""
    one_word_each = [(word,) for word in range(len(graph.words))]
    if [node.words for node in graph.nodes] == one_word_each and graph.has_one_head_each():
        return ""
    return "it needs one node and one head for each word"


def conllu_rows(graph: Graph, tree: Graph | None) -> list[ConllRow]:
    """Return rows with the graph's words and tags, and with the tree's heads if there is a tree."""
    edges = tree.edges if tree else ()
    heads = {edge.dependent: (str(edge.head + 1), edge.label) for edge in edges}
    no_tags = (NO_TAG,) * len(graph.words)
    upos = graph.upos or no_tags
    xpos = graph.xpos or no_tags
    lemmas = graph.lemmas or no_tags
    feats = graph.feats or no_tags
    misc = graph.misc or no_tags
    top = ("0", "root") if tree else ("_", "_")
    rows = []
    for place, word in enumerate(graph.words):
        head, label = heads.get(place, top)
        rows.append(
            ConllRow(
                id=str(place + 1),
                form=word,
                lemma=lemmas[place],
                upos=upos[place],
                xpos=xpos[place],
                feats=feats[place],
                head=head,
                deprel=label,
                deps="_",
                misc=misc[place],
            )
        )
    return rows


def conllu_text(graph: Graph, rows: list[ConllRow]) -> str:
    """Return the graph's comments and then these rows, ending in a blank line."""
    lines = []
    if graph.origin != "gold":
        lines.append(f"# tree_origin = {graph.origin}")
    if graph.id:
        lines.append(f"# sent_id = {graph.id}")
    lines.append(f"# text = {_text(graph)}")
    for row in _with_ranges(rows, graph.contractions):
        lines.append("\t".join(map(_writable, row)))
    return "\n".join(lines) + "\n\n"


def _text(graph: Graph) -> str:
    """Return the sentence as typed. Valid CoNLL-U has no space where MISC says `SpaceAfter=No`."""
    misc = graph.misc or (NO_TAG,) * len(graph.words)
    spaced = [
        word if "SpaceAfter=No" in cell.split("|") else f"{word} "
        for word, cell in zip(graph.words, misc, strict=True)
    ]
    contractions = [each._replace(typed=f"{each.typed} ") for each in graph.contractions]
    return "".join(as_typed(spaced, contractions)).removesuffix(" ")


def _with_ranges(rows: list[ConllRow], contractions: tuple[Contraction, ...]) -> list[ConllRow]:
    """Return the rows, with a range row above the first word of each contraction."""
    by_first_id = {str(contraction.first + 1): contraction for contraction in contractions}
    written = []
    for row in rows:
        contraction = by_first_id.get(row.id)
        if contraction:
            written.append(ConllRow(contraction.range_id, contraction.typed, *"_" * 8))
        written.append(row)
    return written


def _writable(cell: str) -> str:
    if not cell.strip() or "\t" in cell or "\n" in cell or "\r" in cell:
        raise ProbingError(
            f"CoNLL-U cannot hold {shorten(cell)}. Give words, tags and relations that are not "
            "empty and have no tab or line break."
        )
    return cell


def _split_blocks(text: str) -> Iterator[NumberedLines]:
    block: NumberedLines = []
    has_rows = False
    for number, line in enumerate(split_lines(text), start=1):
        if is_blank(line) or is_empty_row(line) or _MARKUP.fullmatch(line):
            continue
        if block and block[-1][0] < number - 1 and not _goes_on(block[-1][1], line, has_rows):
            yield block
            block, has_rows = [], False
        block.append((number, line))
        has_rows = has_rows or not _is_comment(line)
    if block:
        yield block


def _read_rows(block: Block, lines: NumberedLines) -> None:
    for number, line in lines:
        row = _row(number, line, block)
        if not _RANGE_OR_EMPTY_NODE_ID.fullmatch(row.id):
            _check_word(number, row, block)
            block.word_lines.append(number)
        block.rows.append(row)
    words = block.word_rows
    if not words:
        raise SentenceError(
            block.line,
            f"the sentence has no word rows: an id such as {shorten(block.rows[0].id)} marks a "
            "range or an empty node. Give each word a row with a whole number, from 1.",
        )
    is_a_mark = len(words) == 1 and words[0].upos in ("PUNCT", "SYM", "X", NO_TAG)
    if all(row.form == "_" for row in words) and not is_a_mark:
        raise SentenceError(
            block.word_lines[0],
            "every word is _, as in a treebank that is published without its text. "
            "Put the words back first; the treebank's README should say how.",
        )


def _stated(pattern: re.Pattern[str], comments: list[str]) -> str:
    """Return the value in the first comment that matches the pattern, or "" if none does."""
    for comment in comments:
        match = pattern.match(comment)
        if match:
            return match[1]
    return ""


def _new_document(comments: list[str], line: int) -> str:
    """Return the id of the document that starts here, its line if it has no id, or else nothing."""
    for comment in comments:
        match = _NEW_DOCUMENT.match(comment)
        if match:
            return match["id"] or f"line {line}"
    return ""


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", '"#'))


def _comment(line: str) -> str:
    return unquoted(line.strip().partition('\t""')[0])  # without the empty cells after it


def _goes_on(last: str, line: str, has_rows: bool) -> bool:
    """Whether a blank line between these two is inside a sentence, as in double-spaced text."""
    if not has_rows:
        last = _comment(last)
        is_row = not _is_comment(line)
        if _SENTENCE_ID.match(last):
            return is_row or bool(_SENTENCE_TEXT.match(_comment(line)))
        return is_row and bool(_SENTENCE_TEXT.match(last))
    before, after = _LEADING_ID.match(last), _LEADING_ID.match(line)
    if not before or not after:
        return False
    # A range has the number of the word after it, and an empty node that of the word before it.
    last_word = int(before[1])
    if (before[2] or "").startswith("-"):
        last_word -= 1
    next_word = int(after[1])
    if (after[2] or "").startswith("."):
        next_word += 1
    return next_word == last_word + 1


def _row(number: int, line: str, block: Block) -> ConllRow:
    layout = block.layout
    width = len(layout.names)
    tabbed = line.lstrip().split("\t")
    while len(tabbed) > width and not tabbed[-1].strip():
        tabbed.pop()
    if len(tabbed) == width:
        cells = layout.standard([column.strip() for column in tabbed])
        return ConllRow._make(unquoted_row(cells, block.comments) if '"' in line else cells)
    separator = csv_separator(line)
    if separator:
        raise SentenceError(
            number,
            f"the columns are separated by {separator}. Save the file as tab-separated text.",
        )
    # Pasted text has spaces for tabs. A row that is short of tabs is no such row: splitting it at
    # spaces could make up the count by cutting a form in two.
    if len(tabbed) > 1:
        raise SentenceError(
            number,
            f"found {len(tabbed)} columns, expected {width}. Write _ for an empty one. For another "
            "layout, name its columns in a first line such as `# global.columns = ID FORM HEAD "
            "DEPREL`.",
        )
    for columns in (_WIDE_GAP.split(line.strip()), line.split()):
        if len(columns) == width:
            return ConllRow._make(layout.standard(columns))
    noun = "column" if len(columns) == 1 else "columns"
    raise SentenceError(
        number,
        f"found {len(columns)} {noun} in {shorten(line.strip())}, "
        f"expected {width}. Separate the columns with tabs, write _ for an empty one, and start a "
        "comment with #.",
    )


def _check_word(number: int, row: ConllRow, block: Block) -> None:
    expected_id = len(block.word_lines) + 1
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
    if not row.form and (row.upos == "SPACE" or row.xpos == "_SP"):
        raise SentenceError(
            number,
            f"word {row.id} is only white space: spaCy's SPACE token. Put single spaces between "
            "the words of the text, and parse it again.",
        )
    if not row.form:
        where = block.layout.column("FORM")
        raise SentenceError(number, f"word {row.id} has an empty form. Fill in {where}.")


def basic_tree(block: Block) -> Graph:
    """Return the tree in the block's HEAD and DEPREL columns, or raise a `SentenceError`."""
    rows = block.word_rows
    column = block.layout.column("HEAD")
    if all(row.head in ("_", "") for row in rows):
        raise SentenceError(
            block.word_lines[0],
            f"no word has a head. Fill in {column}, or let `probing parse` add a tree. A study "
            "can also probe the labels of its words alone (--graph words in a command).",
        )
    numbered = zip(block.word_lines, rows, strict=True)
    heads = [_head(line, row, len(rows), column) for line, row in numbered]
    labels = [row.deprel or "_" for row in rows]
    if len(rows) > 1 and set(labels) == {"_"} and heads == list(range(len(rows))):
        raise SentenceError(
            block.word_lines[0],
            "the sentence has no tree: no word has a relation, and each head is just the word "
            "before, as in an unparsed file. Let `probing parse` add a tree.",
        )
    if heads.count(0) > 1 and not _shows_conllu(block):
        _hang_punctuation(rows, heads, labels)
    _check_tree(heads, block.word_lines)
    tree = Graph.from_heads([row.word for row in rows], heads, list(map(sys.intern, labels)))
    return annotated(tree, block)


def annotated(graph: AnyGraph, block: Block) -> AnyGraph:
    """Return the graph with all that the block says beside its words and edges."""
    rows = block.word_rows
    return replace(
        graph,
        upos=_column(row.upos for row in rows),
        xpos=_column(row.xpos for row in rows),
        feats=_unless_empty(_column(row.feats for row in rows)),
        misc=_unless_empty(_column(row.misc for row in rows)),
        lemmas=_unless_empty(_column(row.lemma.replace("\N{NO-BREAK SPACE}", " ") for row in rows)),
        id=block.id,
        line=block.line,
        origin=block.origin,
        document=block.document,
        contractions=block.contractions,
    )


def _column(cells: Iterable[str]) -> tuple[str, ...]:
    """A treebank repeats the same cells, so each is kept only once."""
    return tuple([sys.intern(cell or NO_TAG) for cell in cells])


def _unless_empty(column: tuple[str, ...]) -> tuple[str, ...]:
    return () if column.count(NO_TAG) == len(column) else column


def _head(line: int, row: ConllRow, length: int, column: str) -> int:
    if _WORD_ID.fullmatch(row.head) and int(row.head) <= length:
        return int(row.head)
    fault = "no head" if row.head in ("_", "") else f"the head {shorten(row.head)}, out of range"
    raise SentenceError(
        line,
        f"word {row.id} ({shorten(row.form)}) has {fault}. "
        f"{column.capitalize()} takes a word id from 1 to {length}, or 0 for the root.",
    )


def _hang_punctuation(rows: list[ConllRow], heads: list[int], labels: list[str]) -> None:
    """CoNLL-X may leave marks unattached. Under the root they change no edge that is scored."""
    parents = set(heads)
    roots = [word for word, head in enumerate(heads) if head == 0]
    marks = {word for word in roots if is_punctuation(rows[word].form) and word + 1 not in parents}
    root = next((word for word in roots if word not in marks), roots[0])
    for word in marks - {root}:
        heads[word] = root + 1
        labels[word] = "punct"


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
