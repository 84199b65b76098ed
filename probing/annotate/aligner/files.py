"""Adds alignments to a PENMAN file in place, so that its layout and comments stay."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from probing.annotate.aligner.pipeline import MAX_NODES, align, is_too_long
from probing.corpus.amr.entries import Entry, split_entries
from probing.corpus.amr.reader import label_tokens, read_entry
from probing.corpus.amr.sentence import has_alignment
from probing.corpus.amr.writer import marker, origin_comment
from probing.corpus.formats import NOTATIONS, PENMAN, detect_format
from probing.corpus.graph import Graph
from probing.corpus.other_notations import refuse_other_notation
from probing.corpus.reading import SentenceError, Skipped, split_lines
from probing.errors import ProbingError
from probing.limits import MAX_WORDS

Insertions = dict[int, list[tuple[int, str]]]  # by line: the column and what goes there


@dataclass
class AlignedText:
    text: str = ""
    aligned: int = 0  # graphs aligned by us
    given: int = 0  # graphs that kept their own alignment
    skipped: list[Skipped] = field(default_factory=list)  # still in `text`, as they were


def align_text(text: str) -> AlignedText:
    notation = detect_format(text)
    refuse_other_notation(text, notation)
    if notation and notation != PENMAN.name:
        raise ProbingError(
            f"This is a file in {NOTATIONS[notation].title}, whose nodes have their words already. "
            "Give a PENMAN file to align."
        )
    lines = split_lines(text)
    result = AlignedText()
    insertions: Insertions = defaultdict(list)
    for entry in split_entries(lines):
        try:
            graph = read_entry(entry)
            _check(graph)
        except SentenceError as error:
            result.skipped.append(error.skipped)
            continue
        if has_alignment(graph):
            result.given += 1
        else:
            result.aligned += 1
        _mark(entry, align(graph), insertions)
    marked = (_insert(line, insertions[number]) for number, line in enumerate(lines, start=1))
    result.text = "\n".join(marked).removesuffix("\n") + "\n"
    return result


def _check(graph: Graph) -> None:
    if not graph.words:
        raise SentenceError(graph.line, "the graph has no sentence. Add a # ::snt line above it.")
    if is_too_long(graph) and not has_alignment(graph):
        raise SentenceError(
            graph.line,
            f"the graph has {len(graph.words)} words and {len(graph.nodes)} nodes, and the aligner "
            f"takes up to {MAX_WORDS} and {MAX_NODES}. Split it into sentences.",
        )


def _mark(entry: Entry, graph: Graph, insertions: Insertions) -> None:
    if entry.find("tokens") and graph.alignment == "given":
        return  # its alignments count those tokens, some of which may be no words
    above = insertions[entry.tokens[0].line]
    if not entry.find("alignment_origin"):
        above.append((0, origin_comment(graph)))
    if not entry.find("tok"):
        above.append((0, f"# ::tok {' '.join(graph.words)}\n"))

    pairs = pairwise(entry.tokens)
    if any(token.kind == "marker" and last.kind != "role" for last, token in pairs):
        return
    for token, node in zip(label_tokens(entry), graph.nodes, strict=True):
        insertions[token.line].append((token.end, marker(node.words)))


def _insert(line: str, insertions: list[tuple[int, str]]) -> str:
    pieces, done = [], 0
    for column, text in insertions:
        pieces += [line[done:column], text]
        done = column
    return "".join(pieces) + line[done:]
