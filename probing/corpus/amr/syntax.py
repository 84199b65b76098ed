"""Parses one entry with `penman`, after refusing what it would accept and misread."""

import re

import penman

from probing.corpus.amr.entries import Entry, PenmanToken
from probing.corpus.reading import SentenceError
from probing.errors import shorten
from probing.limits import MAX_NESTING

_MARKER = re.compile(r"~(?:[a-z]\.?)?([0-9]{1,9}(?:,[0-9]{1,9})*)")
_LIKE_A_VARIABLE = re.compile(r"[a-z][0-9]*")
_NAMELESS_ROLE = re.compile(r":(-of)*")
_ATOMS = ("symbol", "string")


def parse(entry: Entry) -> penman.Tree:
    """Return the graph as nested nodes, without its markers."""
    if not entry.tokens:
        raise SentenceError(
            entry.line, "the sentence has no graph. Add one below it, or remove its # :: lines."
        )
    _check_brackets(entry.tokens)
    _check_markers(entry.tokens)
    tokens = [token for token in entry.tokens if token.kind != "marker"]
    _check_parts(tokens)
    _check_variables(tokens)
    try:
        # With one token a line, penman's line number points at the token.
        return next(penman.iterparse([token.text for token in tokens]))
    except penman.DecodeError as error:
        token = tokens[error.lineno - 1]
        raise SentenceError(
            token.line,
            f"found {shorten(token.text)}, expected a role or ). Put a role such as :ARG0 before "
            "each value, and quotes round a value that holds a space, a slash or a colon.",
        ) from error


def marker_words(marker: PenmanToken) -> list[int]:
    match = _MARKER.fullmatch(marker.text)
    if not match:
        raise SentenceError(
            marker.line,
            f"the marker {shorten(marker.text)} is not a list of word numbers. "
            "Write it as ~e.2 or ~e.2,3, or put quotes round a value that holds ~.",
        )
    return [int(index) for index in match[1].split(",")]


def mention_places(tokens: list[PenmanToken]) -> list[int]:
    """Return where the concepts, constants and re-entrant variables are among `tokens`."""
    places = []
    last_kind = ""
    for place, token in enumerate(tokens):
        if token.kind in _ATOMS and last_kind in ("slash", "role"):
            places.append(place)
        if token.kind != "marker":
            last_kind = token.kind
    return places


def _check_brackets(tokens: list[PenmanToken]) -> None:
    first = tokens[0]
    if first.kind != "open":
        raise SentenceError(
            first.line,
            f"found {shorten(first.text)} outside any graph. "
            "Start a graph with (, a sentence with # ::snt and a comment with #.",
        )
    depth = 0
    for place, token in enumerate(tokens):
        if token.kind == "unclosed":
            raise SentenceError(
                token.line,
                f"the quote before {shorten(token.text[1:])} is not closed. Close it on its line.",
            )
        if place and not depth:
            raise _after_the_end(tokens[place - 1], token)
        depth += token.depth_change
        if depth > MAX_NESTING:
            raise SentenceError(
                token.line,
                f"the graph is nested more than {MAX_NESTING} levels deep. "
                "Split it into smaller graphs.",
            )
    if depth:
        noun = "bracket" if depth == 1 else "brackets"
        raise SentenceError(
            first.line,
            f"the graph lacks {depth} closing {noun}. "
            f"Add the missing ) by line {tokens[-1].line}, or the rest if it was cut short.",
        )


def _after_the_end(last: PenmanToken, token: PenmanToken) -> SentenceError:
    if token.kind == "close":
        return SentenceError(token.line, "a ) closes nothing. Remove it, or add the missing (.")
    return SentenceError(
        last.line,
        f"the graph is closed before {shorten(token.text)}. "
        "Remove the ) that comes too early, or start a comment with #.",
    )


def _check_markers(tokens: list[PenmanToken]) -> None:
    labels = set(mention_places(tokens))
    for place, token in enumerate(tokens):
        if token.kind == "marker":
            marker_words(token)
            if place - 1 not in labels and tokens[place - 1].kind != "role":
                raise SentenceError(
                    token.line,
                    f"the marker {shorten(token.text)} follows {shorten(tokens[place - 1].text)}. "
                    "Put one marker right after the concept, as in (b / boy~e.1).",
                )


def _check_parts(tokens: list[PenmanToken]) -> None:
    for place, token in enumerate(tokens):
        if token.kind == "open":
            node = tokens[place + 1 : place + 4]
            kinds = [part.kind for part in node]
            if kinds not in (["symbol", "slash", "symbol"], ["symbol", "slash", "string"]):
                written = "(" + " ".join(part.text for part in node)
                raise SentenceError(
                    token.line,
                    f"the node at {shorten(written)} needs a variable, a slash and a concept, "
                    "as in (b / boy). To mention a node again, give its variable with no brackets.",
                )
        elif token.kind == "role":
            if _NAMELESS_ROLE.fullmatch(token.text):
                raise SentenceError(token.line, "a role has no name. Write it as in :ARG0.")
            if tokens[place + 1].kind not in (*_ATOMS, "open"):
                raise SentenceError(
                    token.line,
                    f"the role {shorten(token.text)} has no value. Add one, or remove the role.",
                )


def _check_variables(tokens: list[PenmanToken]) -> None:
    defined: set[str] = set()
    for place, token in enumerate(tokens):
        if place and tokens[place - 1].kind == "open":
            if token.text in defined:
                raise SentenceError(
                    token.line,
                    f"the variable {shorten(token.text)} names two nodes. Rename one of them.",
                )
            defined.add(token.text)
    for place in mention_places(tokens):
        token = tokens[place]
        is_value = tokens[place - 1].kind == "role"
        if is_value and token.text not in defined and _LIKE_A_VARIABLE.fullmatch(token.text):
            raise SentenceError(
                token.line,
                f"the variable {shorten(token.text)} names no node. "
                "Correct it, or put quotes round it if it is a constant.",
            )
