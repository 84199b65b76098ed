"""Tells the notations from each other and from prose by content, and reads whichever it is."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from probing.corpus.amr import write_penman
from probing.corpus.amr.reader import read_penman
from probing.corpus.brackets import is_bracketed, read_brackets, write_brackets
from probing.corpus.conll import write_conllu
from probing.corpus.enhanced import read_basic
from probing.corpus.graph import UNIVERSAL_TAGS, Graph
from probing.corpus.json_lines import is_json_graph, read_json_lines, write_json_line
from probing.corpus.newick import is_newick, read_newick, write_newick
from probing.corpus.other_notations import UNKNOWN, other_notation
from probing.corpus.reading import Reading, Skipped, read_text, split_lines
from probing.corpus.spreadsheet import csv_separator, unquoted
from probing.errors import shorten


class Notation(NamedTuple):
    name: str
    title: str
    suffixes: tuple[str, ...]  # of its files; the first is written
    recognises: Callable[[str], bool]  # a stripped line
    read: Callable[[str], Reading]
    write: Callable[[Graph], str]  # refuses a graph that it cannot hold


# Lines vote, so that neither a header nor a damaged first sentence decides for the whole file.
_VOTES = 200
_JUDGED_CHARACTERS = 400  # of a line, which keeps the patterns below fast on any input
_CONLL_COMMENT = re.compile(r"#\s*(sent_id|text|newdoc id|global\.columns)\s*=")
_PENMAN_COMMENT = re.compile(r"#\s*::(id|snt|tok|alignments)\b")
_ROW_ID = re.compile(r"[0-9]+([-.][0-9]+)?")
# Prose has brackets and slashes too, as in "(and/or)": it takes a role or a whole line to be AMR.
_NODE_WITH_ROLE = re.compile(r"/\s*[^\s/:]+\s+:[A-Za-z][\w-]*(~\S+)?\s*(\(\s*\w+\s*/|[\"\d+-])")
_ROLE_WITH_NODE = re.compile(r":(ARG|op|snt)\d(-of)?\s*\(|(^|\s):[\w-]+\s*\(\s*\w+\s*/")
_OPENING_NODE = re.compile(
    r"\(\s*(\w+\s+/|[a-z]\d*/(?=[\w-]{3})|\w+/(?=\S+-\d\d))\s*[^\s():]*[\s)]*($|#|:\w|\(\s*\w+\s*/)"
)


def detect_format(text: str) -> str | None:
    """Return the notation of a file, even a damaged one, or None if it shows none that is read."""
    if is_newick(text):  # A tree over several lines may have no line that shows it.
        return NEWICK.name
    shown_by_lines = filter(None, map(notation_of, split_lines(text)))
    votes = Counter(islice(shown_by_lines, _VOTES))
    return votes.most_common(1)[0][0] if votes else None


def read_graphs(text: str, preferred: Sequence[Notation] = ()) -> Reading:
    """Read the text in its own notation. A `preferred` one replaces the usual one of its name."""
    notation = detect_format(text)
    refusal = other_notation(text, notation)
    if refusal:
        return refusal
    if notation:
        notations = NOTATIONS | {each.name: each for each in preferred}
        return notations[notation].read(text)
    for number, line in enumerate(map(str.strip, split_lines(text)), start=1):
        if line and not line.startswith("#"):
            reason = (
                f"{shorten(line)} is in none of {notation_titles()}. Give ten columns a word, a "
                "graph such as (s / sleep-01) or a tree such as (S (NP Owls) (VP hunt)); "
                "`probing parse` adds trees to plain text."
            )
            return Reading("text", skipped=[Skipped(number, reason)])
    return Reading(UNKNOWN)


def notation_titles() -> str:
    *others, last = (notation.title for notation in NOTATIONS.values())
    return f"{', '.join(others)} or {last}"


def is_prose(text: str) -> bool:
    return not detect_format(text) and not other_notation(text)


def read_file(path: Path | str) -> Reading:
    return read_graphs(read_text(Path(path)))


def notation_of(line: str) -> str | None:
    line = line.strip()
    return next((name for name, notation in NOTATIONS.items() if notation.recognises(line)), None)


def _is_conll(line: str) -> bool:
    return bool(_CONLL_COMMENT.match(line) or _is_row(line) or csv_separator(line))


def _is_penman(line: str) -> bool:
    if line.startswith("#"):
        return bool(_PENMAN_COMMENT.match(line))
    line = " ".join(line.split())[:_JUDGED_CHARACTERS]
    return bool(
        _OPENING_NODE.match(line) or _ROLE_WITH_NODE.search(line) or _NODE_WITH_ROLE.search(line)
    )


def _is_row(line: str) -> bool:
    columns = line.split()
    if len(columns) < 4 or not _ROW_ID.fullmatch(unquoted(columns[0])):
        return False
    # One or two tabs may be a numbered list of sentences.
    if line.count("\t") >= 3:
        return True
    has_head = len(columns) == 10 and columns[6].isdigit()
    return columns[-2:] == ["_", "_"] or (
        (has_head or columns[3] in UNIVERSAL_TAGS) and "_" in columns
    )


CONLL = Notation(
    "conll",
    "CoNLL-U",
    ("conllu", "conll", "conllx", "conllup"),
    _is_conll,
    read_basic,
    write_conllu,
)
PENMAN = Notation("penman", "PENMAN", ("penman", "amr"), _is_penman, read_penman, write_penman)
BRACKETS = Notation(
    "brackets",
    "brackets",
    ("mrg", "tree", "trees", "ptb", "penn", "parse", "psd"),
    is_bracketed,
    read_brackets,
    write_brackets,
)
NEWICK = Notation("newick", "Newick", ("nwk", "newick"), is_newick, read_newick, write_newick)
JSON_LINES = Notation(
    "jsonl", "JSON Lines", ("jsonl",), is_json_graph, read_json_lines, write_json_line
)
NOTATIONS = {each.name: each for each in (CONLL, PENMAN, BRACKETS, NEWICK, JSON_LINES)}
