"""What every page has at its top: the answer to its question, and what its words mean."""

import streamlit as st

from pages.widgets.messages import literal
from probing.findings.exhibit import Answer
from probing.glossary import TERMS, explained

TONES = {
    "plain": "",
    "passed": ":green[:material/check_circle:] ",
    "warning": ":orange[:material/warning:] ",
}


def show_answer(answer: Answer | None, key: str = "answer") -> None:
    """Show a page's answer. A second one needs a key of its own that starts with `answer`."""
    if answer:
        text, (limit, tone) = answer
        with st.container(key=key):
            st.markdown(f"**{literal(text)}** {TONES[tone]}{literal(limit)}")


def offer_meanings(*terms: str) -> None:
    """Explain `terms` in a popover, in the glossary's order, so that none is used too early."""
    with st.popover("What the words mean", icon=":material/menu_book:", type="tertiary"):
        st.markdown(explained(*sorted(terms, key=list(TERMS).index)))
