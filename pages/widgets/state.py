"""Keeping a page's own state, its widgets and the URL in step."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def link_to_follow(written: dict[str, str], now: dict[str, str], key: str) -> dict[str, str] | None:
    """A URL that we did not write ourselves, such as after Back.

    `written` is what the URL last held, `now` the link to the page's state, and `key` that of a
    widget which the page always has.
    """
    link = st.query_params.to_dict()
    if key not in st.session_state:
        link = written | link  # a visit to another page is no reason to lose one's place
    # A widget outranks the URL, which lags behind when the visitor is quick.
    return link if link != written and now == written else None


def write_url(link: dict[str, str]) -> dict[str, str]:
    if st.query_params.to_dict() != link:
        st.query_params.from_dict(link)
    return link


def wired(key: str, value: object, change: Callable[[Any], object]) -> dict[str, Any]:
    """The options that make a widget show `value`, and give `change` its next one.

    Make `value` the widget's default too: it is sent once, and is lost with a run cut short.
    """
    # Only if it differs: setting a widget discards what the visitor is typing into it.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: change(st.session_state[key])}


def wired_in_popover(key: str, value: object, change: Callable[[Any], object]) -> dict[str, Any]:
    """Set on every run: in a closed popover a widget misses its value, and opens on its default."""
    st.session_state[key] = value
    return wired(key, value, change)
