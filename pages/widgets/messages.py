"""Putting the user's text on a page as text. Most Streamlit elements read Markdown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from probing.errors import ProbingError

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def literal(text: object) -> str:
    """Markdown that shows `text` as it is."""
    return _PUNCTUATION.sub(r"\\\g<0>", str(text)).replace("\n", "  \n")


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show a ProbingError as a message, and go on after the block."""
    try:
        yield
    except ProbingError as error:
        st.error(literal(error), icon=":material/error:")
