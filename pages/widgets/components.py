"""The scripts and styles that lie beside the widgets. Paths are from this folder."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

_ROOT_ELEMENT = "<div id=root></div>"


def component(script: str, *parts: str, html: str = _ROOT_ELEMENT) -> Any:
    """Return a component named for its script: `sentence/heads.js` is `sentence_heads`.

    `parts` are its styles, without which it is unseen, and scripts whose functions it calls.
    """
    styles = [part for part in parts if part.endswith(".css")]
    code = "".join(_source(part) for part in (*parts, script) if part not in styles)
    name = script.removesuffix(".js").replace("/", "_")
    look = {"html": html, "css": "".join(map(_source, styles))} if styles else {}
    # Registered at each use: the registry belongs to a runtime, and tests start many.
    return st.components.v2.component(name, js=code, **look)  # type: ignore[arg-type]


def add_style(style: str) -> None:
    st.html(f"<style>{_source(style)}</style>")


@cache
def _source(path: str) -> str:
    return (Path(__file__).parent / path).read_text(encoding="utf-8")
