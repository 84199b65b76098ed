"""Moving between the tabs of the Your study page, which live in its URL."""

from contextlib import suppress

import streamlit as st
from streamlit.errors import StreamlitAPIException

from pages.widgets.messages import literal

TABS = NEW, RESULTS, COMPARE, ARCHIVE = "New study", "Results", "Compare", "Open an archive"
_WISHES = "your_study_wishes"


def show_next(message: str = "", **widgets: str) -> None:
    """Set widgets by key on the next run. Streamlit forbids it once they are drawn."""
    st.session_state[_WISHES] = message, widgets


def apply_wishes() -> None:
    message, widgets = st.session_state.pop(_WISHES, ("", {}))
    st.session_state.update(widgets)
    if "name" in widgets:
        # A widget that is new on this run leaves the URL alone. One that is not keeps it itself.
        with suppress(StreamlitAPIException):
            st.query_params["name"] = widgets["name"]
    if message:
        st.toast(literal(message), icon=":material/check:")
