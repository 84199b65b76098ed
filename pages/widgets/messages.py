"""Putting the user's text on a page as text. Most Streamlit elements read Markdown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from probing.command_hints import without_hints
from probing.errors import ProbingError

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds these in the parsed text, where backslashes are gone, and makes arrows, emoji,
# icons and links of them. An empty span inside one hides it, and is not copied with the text.
_SYMBOL = re.compile(r"(?<!\S)(?:<->|->|<-|--|>=|<=|~=)(?!\S)")
_INSIDE_A_NAME = re.compile(
    r"(?<=:)(?=[\w+-]{1,100}:|//)|(?<=www)(?=\.)|(?<=@)(?=[\w-]{1,100}\.[\w-])", re.IGNORECASE
)
_EMPTY_SPAN = ":small[]"
_LINE_END = re.compile(r"\r\n?|\n")
_INDENT = re.compile(r"^(?: {4}| {0,3}\t)[ \t]*", re.MULTILINE)  # would start a code block


def literal(text: object) -> str:
    """Return Markdown that shows `text` as it is."""
    # No page can show a NUL, so it is free to mark the places of the spans.
    shown = _LINE_END.sub("  \n", str(text).replace("\0", "\ufffd"))
    shown = _INSIDE_A_NAME.sub("\0", _SYMBOL.sub(lambda symbol: "\0".join(symbol[0]), shown))
    shown = _INDENT.sub(lambda indent: "\N{NO-BREAK SPACE}" * len(indent[0]), shown)
    return _PUNCTUATION.sub(r"\\\g<0>", shown).replace("\0", _EMPTY_SPAN)


def for_visitor(message: object) -> str:
    """Return an engine's message without the server's folders and the command line's options."""
    # The first page of a visit is drawn sooner without the studies' libraries.
    from probing.study.public import message_for_visitor

    return without_hints(message_for_visitor(message))


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show a ProbingError as a message, and go on after the block."""
    try:
        yield
    except ProbingError as error:
        st.error(literal(for_visitor(error)), icon=":material/error:")
