"""Live SVG on the page. `st.html` would strip it, so a component carries it.

Only `Markup` goes in, which `probing.figures.svg` has escaped.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import streamlit as st

from pages.widgets.components import add_style, component
from pages.widgets.every_page import prepare_every_page
from probing.figures.fitted import Fitted, fitted
from probing.figures.plate import Picture, plate_of
from probing.figures.svg import Markup

_PICTURES = """<div id="head" hidden></div><div class="stage">
<button id="fit" aria-pressed="false" hidden>Fit the whole picture</button>
<div id="root"></div><div id="tip" role="status" hidden></div></div>"""
# Widths in pixels. The first two are guesses, which spare most browsers a second drawing.
_LAPTOP_ROOM, _PHONE_ROOM, _LEAST_ROOM, _MOST_ROOM = 1090, 340, 200, 10_000


class Edits(NamedTuple):
    """What clicks on a picture do.

    `on_edit` gets a node and the word clicked next. With `labels` to offer, it is a tree that is
    edited, and it gets a word with its new head or label, or one of the `tags`.
    """

    on_edit: Callable[[Any], None]
    labels: dict[str, str] | None = None
    tags: dict[str, str] | None = None


def prepare_page() -> None:
    """Add the page's styles, and make Enter the way to submit one line."""
    prepare_every_page()
    add_style("sentence/page.css")
    _component("enter")(key="sentence_enter")


def show_pictures(
    *pictures: Markup | Picture,
    counterparts: dict[int, int] | None = None,
    labels: dict[str, str] | None = None,
    tags: dict[str, str] | None = None,
    on_edit: Callable[[Any], None] | None = None,
    key: str = "sentence_pictures",
) -> None:
    """Show pictures side by side, linked on hover (by `counterparts`, if their words differ).

    A finished drawing scrolls if it is too wide. A `Picture` is drawn here, and then has its words
    run down the page. `Edits` explains `on_edit`, `labels` and `tags`.
    """
    drawn = [
        each if isinstance(each, Markup) else fitted([plate_of(each)], room_of(key))
        for each in pictures
    ]
    edits = Edits(on_edit, labels, tags) if on_edit else None
    mount(key, drawn, edits=edits, counterparts=counterparts)


def room_of(key: str) -> float:
    """Return the width that the pictures with this key have, as far as the server knows.

    The browser reports its width only when it was sent a picture that does not suit it.
    """
    # The component's own state goes when it leaves the page, so the width is also kept apart.
    reported = st.session_state.get(key, {}).get("room") or st.session_state.get(f"{key}_room")
    if isinstance(reported, int):
        st.session_state[f"{key}_room"] = reported
        return min(max(reported, _LEAST_ROOM), _MOST_ROOM)
    return _PHONE_ROOM if "Mobi" in st.context.headers.get("User-Agent", "") else _LAPTOP_ROOM


def mount(
    key: str,
    pictures: Sequence[Markup | Fitted],
    *,
    shown: int = 0,
    edits: Edits | None = None,
    counterparts: dict[int, int] | None = None,
    stage: dict[str, Any] | None = None,
    on_move: Callable[[], None] = lambda: None,
) -> None:
    """Put the component on the page. `shown`, `stage` and `on_move` are for `show_stage`."""

    def edited() -> None:
        request = st.session_state[key].get("edit")
        if edits and request:
            edits.on_edit(request)

    data = {
        "pictures": [each.svg(shown) if isinstance(each, Fitted) else each for each in pictures],
        "fits": [_fit(each) if isinstance(each, Fitted) else None for each in pictures],
        "room": room_of(key),
        "counterparts": None if counterparts is None else list(counterparts.items()),
        "labels": edits and edits.labels and list(edits.labels.items()),
        "tags": edits and edits.tags and list(edits.tags.items()),
        "edits": edits and ("tree" if edits.labels else "alignment"),
        "stage": stage,
    }
    _component("pictures", "sentence/layers.js", "sentence/layers.css", html=_PICTURES)(
        key=key,
        data=data,
        on_edit_change=edited,
        on_room_change=lambda: None,
        on_move_change=on_move,
    )


def _fit(picture: Fitted) -> dict[str, object]:
    return {"leastRoom": picture.least_room, "isDown": picture.is_down}


def show_head_grid(grid: Markup, on_pick: Callable[[object], None]) -> None:
    key = "sentence_head_grid"

    def picked() -> None:
        head = st.session_state[key].get("head")
        if head:
            on_pick(head)

    _component("heads")(key=key, data=str(grid), on_head_change=picked)


def _component(name: str, *parts: str, **options: str) -> Any:
    styles = "scrolling.css", "sentence/pictures.css"
    return component(f"sentence/{name}.js", *styles, *parts, **options)
