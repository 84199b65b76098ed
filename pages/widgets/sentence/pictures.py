"""Live SVG on the page. `st.html` would strip it, so a component carries it.

Only `Markup` goes in, which `probing.figures.svg` has escaped.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.widgets.components import add_style, component
from pages.widgets.every_page import prepare_every_page
from probing.figures.svg import Markup

_PICTURES = """<div class="stage">
<button id="fit" aria-pressed="false" hidden>Fit the whole picture</button>
<div id="root"></div><div id="tip" role="status" hidden></div></div>"""


def prepare_page() -> None:
    """Add the page's styles, and make Enter the way to submit one line."""
    prepare_every_page()
    add_style("sentence/page.css")
    _component("enter")(key="sentence_enter")


def show_pictures(
    *pictures: Markup,
    counterparts: dict[int, int] | None = None,
    labels: dict[str, str] | None = None,
    tags: dict[str, str] | None = None,
    on_edit: Callable[[Any], None] | None = None,
    key: str = "sentence_pictures",
) -> None:
    """Show pictures side by side, linked on hover (by `counterparts`, if their words differ).

    `on_edit` gets a node and the word clicked next. With `labels` to offer, it is a tree that is
    edited, and it gets a word with its new head or label, or one of the `tags`.
    """

    def edited() -> None:
        if not on_edit:
            return
        request = st.session_state[key].get("edit")
        if request:
            on_edit(request)

    data = {
        "pictures": list(map(str, pictures)),
        "counterparts": None if counterparts is None else list(counterparts.items()),
        "labels": labels and list(labels.items()),
        "tags": tags and list(tags.items()),
        "edits": on_edit and ("tree" if labels else "alignment"),
    }
    _component("pictures", html=_PICTURES)(key=key, data=data, on_edit_change=edited)


def show_strip(strip: Markup, on_click: Callable[[object], None]) -> None:
    key = "sentence_strip"

    def clicked() -> None:
        on_click(st.session_state[key].get("layer"))

    _component("strip")(key=key, data=str(strip), on_layer_change=clicked)


def show_head_grid(grid: Markup, on_pick: Callable[[object], None]) -> None:
    key = "sentence_head_grid"

    def picked() -> None:
        head = st.session_state[key].get("head")
        if head:
            on_pick(head)

    _component("heads")(key=key, data=str(grid), on_head_change=picked)


def _component(name: str, **options: str) -> Any:
    return component(f"sentence/{name}.js", "scrolling.css", "sentence/pictures.css", **options)
