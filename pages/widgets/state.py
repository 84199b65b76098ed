"""Keeping a page's own state, its widgets and the URL in step."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def link_to_follow(written: dict[str, str], now: dict[str, str], key: str) -> dict[str, str] | None:
    """Return the URL's fields if the page did not write them, as after Back, or else None.

    `written` is what the URL last held, `now` the link to the page's state, and `key` that of a
    widget which the page always has.
    """
    link = st.query_params.to_dict()
    if key not in st.session_state:
        # A visit to another page is no reason to lose one's place. But a link that has any field
        # says all that it wants, and fields that were chosen for another view must not join it.
        link = link or written
    # A widget outranks the URL, which lags behind when the visitor is quick.
    return link if link != written and now == written else None


def write_url(link: dict[str, str]) -> dict[str, str]:
    if st.query_params.to_dict() != link:
        st.query_params.from_dict(link)
    return link


def wired(key: str, value: object, change: Callable[[Any], object]) -> dict[str, Any]:
    """Return the options that make a widget show `value`, and give `change` its next one.

    Make `value` the widget's default too: it is sent once, and is lost with a run cut short.
    """
    # Only if it differs: setting a widget discards what the visitor is typing into it.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: change(st.session_state[key])}


def wired_in_popover(key: str, value: object, change: Callable[[Any], object]) -> dict[str, Any]:
    """Do as `wired` does, for a widget in a popover.

    A closed popover's widget hears of no new value, and would send its old one back as a change. So
    a value that came from elsewhere gets a new widget, of which the browser remembers nothing.
    """
    if st.session_state.get(key_in_popover(key), value) != value:
        st.session_state[f"{key}_renewals"] = st.session_state.get(f"{key}_renewals", 0) + 1
    key = key_in_popover(key)
    st.session_state[key] = value  # on every run, or the popover would open on the default
    return wired(key, value, change)


def key_in_popover(key: str) -> str:
    """Return the current key of the widget that `wired_in_popover` made for `key`."""
    renewals = st.session_state.get(f"{key}_renewals")
    return f"{key}_{renewals}" if renewals else key
