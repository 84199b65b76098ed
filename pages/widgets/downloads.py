"""Handing the visitor a file that was built at their click.

`st.download_button` can build on click too, but it serves the file from a store that drops it once
any two script runs have ended. With a class on the server, that is often before the browser has
fetched it. So the file travels in the page's own connection.
"""

import base64
import uuid
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from pages.widgets.components import component
from pages.widgets.messages import errors_shown
from probing.exports.files import MEDIA_TYPES, File
from probing.exports.png import png_scale

_MEDIA_TYPES = MEDIA_TYPES | {"pdf": "application/pdf"}
_LARGEST_SENT_BYTES = 100_000_000  # the connection takes 200 MB at once, and base64 adds a third


@st.fragment
def download_button(
    label: str, name: str, build: Callable[[], str | bytes], help: str | None = None
) -> None:
    """Show a button that builds a file and sends it. A click reruns nothing else."""
    with st.container(gap=None, width="content"), errors_shown():
        if not st.button(label, icon=":material/download:", key=f"download-{name}", help=help):
            return
        content = build()
        if len(content) <= _LARGEST_SENT_BYTES:
            send_file(name, content)
        else:
            st.download_button("Ready: save it", content, name, on_click="ignore", type="primary")


def send_file(name: str, content: str | bytes) -> None:
    """Make the browser save this file once, through an element of no height."""
    _send(name, content, _MEDIA_TYPES.get(Path(name).suffix[1:], "application/octet-stream"))


def send(file: File) -> None:
    """Send a file to the browser, which draws a PNG itself from the SVG.

    The browser has the visitor's fonts, and resvg would hold up every thread of the server.
    """
    if file.svg:
        svg = file.svg()
        _send(file.name, svg, MEDIA_TYPES["svg"], png_scale(svg))
    else:
        send_file(file.name, file.build())


def _send(name: str, content: str | bytes, media_type: str, scale: float | None = None) -> None:
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    file = {
        "id": uuid.uuid4().hex,
        "name": name,
        "type": media_type,
        "pngScale": scale,
        "content": base64.b64encode(data).decode(),
    }
    component("downloads.js")(data=file)
