"""The list of sentences. Streamlit's own grid is a canvas, which cannot mark the matched words."""

from collections.abc import Callable, Sequence

import streamlit as st

from pages.widgets.components import add_style, component
from probing.treebank.wording import ListedSentence

_KEY = "treebank_rows"
_TABLE = """
<div id="list"><table role="grid" aria-label="Sentences. Arrow keys choose one, and Enter opens it">
<thead><tr><th>No.</th><th>Sentence</th><th>Words</th>
<th>Split</th><th id="measure"></th></tr></thead>
<tbody></tbody></table></div>
"""


def page_style() -> None:
    add_style("treebank/page.css")


def show_rows(
    rows: Sequence[ListedSentence],
    measure: str,
    chosen: int,
    beyond: Sequence[int | None],
    choose: Callable[[int], None],
) -> bool:
    """Show the list of sentences, and return whether the visitor opened one.

    `beyond` has the numbers of the sentences just before and just after these rows.
    """

    def told(event: str) -> None:
        number = st.session_state[_KEY].get(event)
        if isinstance(number, int):
            choose(number)

    result = component("treebank/rows.js", "treebank/rows.css", html=_TABLE)(
        key=_KEY,
        data={
            "rows": [row._asdict() for row in rows],
            "measure": measure,
            "chosen": chosen,
            "beyond": list(beyond),
        },
        on_choose_change=lambda: told("choose"),
        on_open_change=lambda: told("open"),
    )
    return result.get("open") is not None
