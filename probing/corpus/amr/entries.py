"""Cuts a PENMAN file into entries: one graph each, with the metadata above it.

The `penman` package cannot do this for us. It stops without a word at the first stray bracket,
and cuts `::snt use std::vector` short. Brackets alone cannot either, since they are what people
get wrong. So a graph ends where the next one visibly starts: at `# ::id` and its like, or at a
bracket in the margin that no role leads to.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from probing.corpus.reading import is_blank

_TOKEN = re.compile(
    r"""(?P<comment>\#.*)
      | (?P<string>"[^"\\]*(?:\\.[^"\\]*)*")
      | (?P<curly>“[^"“”\\]*”)
      | (?P<unclosed>["“].*)
      | (?P<open>\() | (?P<close>\)) | (?P<slash>/)
      | (?P<role>:[^\s"“()/:~]*)
      | (?P<marker>~[^\s"()/:~]*)
      | (?P<symbol>[^\s"()/:~\u200b\ufeff][^\s"()/:~]*)""",
    re.VERBOSE,
)
_KEY = re.compile(r"(?<![^\s#])::([\w-]+)(?!\S)")
_ALIGNMENT_ORIGIN = re.compile(r"\s*#\s*(alignment_origin)\s*=\s*(aligner|corrected)\s*")
TOKENS_KEY = re.compile(r"tok(-[a-z]{2,3})?")  # with a language, as in ::tok-pt
_KEYS_OF_ONE_GRAPH = frozenset({"id", "snt", "tok", "tokens"})
# A sentence may hold "::", so only a key that corpora use can follow it on its line.
_KEYS_AFTER_SENTENCE = frozenset({"id", "tok", "date", "annotator", "save-date", "file"})


class PenmanToken(NamedTuple):
    kind: str
    text: str
    line: int
    start: int
    end: int

    @property
    def depth_change(self) -> int:
        """An opening bracket gives 1, a closing one gives -1, and any other token gives 0."""
        if self.kind == "open":
            return 1
        return -1 if self.kind == "close" else 0


class Field(NamedTuple):
    """One `::key value` of a comment."""

    key: str
    value: str
    line: int


@dataclass
class Entry:
    fields: list[Field] = field(default_factory=list)
    tokens: list[PenmanToken] = field(default_factory=list)
    closed_early: bool = False  # If it is, its brackets do not tell where it ends.

    @property
    def line(self) -> int:
        return (self.fields or self.tokens)[0].line

    def find(self, key: str) -> Field | None:
        return next((field for field in self.fields if field.key == key), None)


def split_entries(lines: list[str]) -> Iterator[Entry]:
    """Every token of the file is in one entry, so that what is no graph can be reported."""
    for entry in _gather(lines):
        if entry.tokens:
            yield from _reopen(entry)
        elif any(field.key in _KEYS_OF_ONE_GRAPH for field in entry.fields):
            yield entry


def read_fields(comment: str, line: int) -> list[Field]:
    """Return the fields of one comment line, without those that have no value."""
    origin = _ALIGNMENT_ORIGIN.fullmatch(comment)
    if origin:
        return [Field(origin[1], origin[2], line)]
    keys: list[re.Match[str]] = []
    for key in _KEY.finditer(comment):
        within = keys[-1][1] if keys else ""
        if not TOKENS_KEY.fullmatch(within) and (within != "snt" or key[1] in _KEYS_AFTER_SENTENCE):
            keys.append(key)
    ends = [*(key.start() for key in keys), len(comment)][1:]
    values = [comment[key.end() : end].strip() for key, end in zip(keys, ends, strict=True)]
    return [Field(key[1], value, line) for key, value in zip(keys, values, strict=True) if value]


def _gather(lines: list[str]) -> Iterator[Entry]:
    entry = Entry()
    keys: set[str] = set()
    depth = 0
    after_gap = False
    for number, line in enumerate(lines, start=1):
        if line.lstrip().startswith("#"):
            fields = read_fields(line, number)
            new_keys = _KEYS_OF_ONE_GRAPH.intersection(field.key for field in fields)
            if (fields and entry.tokens and (new_keys or depth <= 0)) or new_keys & keys:
                yield entry
                entry = Entry()
                keys = set()
                depth = 0
            if not entry.tokens:
                entry.fields += fields
                keys |= new_keys
            continue
        tokens = [] if is_blank(line) else _tokens(line, number)
        for token in tokens:
            if entry.tokens and _starts_entry(token, entry, depth, after_gap):
                yield entry
                entry = Entry()
                keys = set()
                depth = 0
            if entry.tokens and depth <= 0 and token.kind != "close":
                entry.closed_early = True
            entry.tokens.append(token)
            depth += token.depth_change
            after_gap = False
        after_gap = not tokens
    yield entry


def _tokens(line: str, number: int) -> list[PenmanToken]:
    tokens = []
    for match in _TOKEN.finditer(line):
        kind, text = str(match.lastgroup), match[0]
        if kind == "curly":  # A word processor makes straight quotes curly.
            kind, text = "string", f'"{text[1:-1]}"'
        # A word processor also turns the - of :polarity into a dash.
        if text in ("\N{EN DASH}", "\N{EM DASH}", "\N{MINUS SIGN}"):
            text = "-"
        if kind != "comment":
            tokens.append(PenmanToken(kind, text, number, *match.span()))
    return tokens


def _starts_entry(token: PenmanToken, entry: Entry, depth: int, after_gap: bool) -> bool:
    before = entry.tokens
    first, last = before[0], before[-1]
    is_graph = first.kind == "open"
    if token.line == last.line:
        return token.kind == "open" and is_graph and depth == 0 and not entry.closed_early
    is_under_it = is_graph and not after_gap and token.start > first.start
    if is_under_it and (entry.closed_early or token.kind != "open"):
        return False
    if token.kind == "open":
        if _awaits_value(before):
            return False
        return depth <= 0 or after_gap or token.start <= first.start or not is_graph
    if token.kind == "role":
        # It goes on from a graph closed too early, unless it is `::id` that has lost its #.
        return depth <= 0 and after_gap and (token.text == ":" or token.start <= first.start + 1)
    # A bracket under a finished graph is that graph's fault; other text is nobody's.
    return depth <= 0 and (after_gap or (is_graph and token.kind != "close"))


def _awaits_value(before: list[PenmanToken]) -> bool:
    kinds = [token.kind for token in before[-2:]]
    return kinds[-1] == "role" or kinds == ["role", "marker"]


def _reopen(entry: Entry) -> Iterator[Entry]:
    """A graph cut short after a role takes the next for its value. Its brackets give it away."""
    tokens = entry.tokens
    if sum(token.depth_change for token in tokens) <= 0:
        yield entry
        return
    starts = [
        index
        for index, (last, token) in enumerate(pairwise(tokens), start=1)
        if token.kind == "open" and token.line > last.line and token.start <= tokens[0].start
    ]
    for start, end in pairwise([0, *starts, len(tokens)]):
        yield Entry([] if start else entry.fields, tokens[start:end])
