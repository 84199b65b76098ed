"""Moving between the tabs of the Your study page, which live in its URL."""

import streamlit as st

from pages.widgets.messages import literal

TABS = NEW, RESULTS, COMPARE = "New study", "Results", "Compare"
_WISHES = "your_study_wishes"


def show_next(message: str = "", **widgets: str) -> None:
    """Set widgets by key on the next run. Streamlit forbids it once they are drawn."""
    st.session_state[_WISHES] = message, widgets


def apply_wishes() -> None:
    message, widgets = st.session_state.pop(_WISHES, ("", {}))
    st.session_state.update(widgets)
    if message:
        st.toast(literal(message), icon=":material/check:")
