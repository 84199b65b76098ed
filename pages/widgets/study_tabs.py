"""Moving between the tabs of the Your study page, which live in its URL."""

from typing import Any

import streamlit as st

from pages.widgets.messages import literal

TABS = NEW, RESULTS, COMPARE, ARCHIVE = "New study", "Results", "Compare", "Open an archive"
_WISHES = "your_study_wishes"


def show_next(message: str = "", link: dict[str, str] | None = None, **widgets: Any) -> None:
    """On the next run, show `message`, go to `link` and set the `widgets` by their keys.

    It has to wait, since a widget that is already drawn cannot be set.
    """
    st.session_state[_WISHES] = message, link, widgets


def apply_wishes() -> None:
    """Do what `show_next` asked for on the last run."""
    message, link, widgets = st.session_state.pop(_WISHES, ("", None, {}))
    st.session_state.update(widgets)
    if link:
        st.query_params.from_dict(link)
    if message:
        st.toast(literal(message), icon=":material/check:")
