"""What every page needs: the shared styles, and the keyboard's way through menus."""

import streamlit as st

from pages.widgets.downloads import source


def prepare_every_page() -> None:
    """It takes no room."""
    st.html(f"<style>{source('every_page.css')}</style>")
    # Registered at each use: the registry belongs to a runtime, and tests start many.
    st.components.v2.component("menu_focus", js=source("menu_focus.js"))(key="menu_focus")
