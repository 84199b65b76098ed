"""Figures that play in the browser, with no rerun, and can be saved at the frame on show."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.widgets.components import component
from pages.widgets.downloads import send
from probing.exports.files import File

_SHARED = ("player.js", "save_row.js", "scrolling.css", "save_row.css")


@st.fragment
def show_player(
    script: str, style: str, key: str, data: dict[str, Any], files: Callable[[int], list[File]]
) -> None:
    """Show a figure that plays in the browser. `files` gives the files of one frame."""
    player = component(script, *_SHARED, style)
    with st.container(gap=None):
        asked = player(key=key, data=data, on_save_change=lambda: None).get("save")
        if asked:
            for file in files(asked["frame"]):
                if file.format == asked["format"]:
                    send(file)
