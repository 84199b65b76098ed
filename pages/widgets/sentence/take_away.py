"""The sentence and its pictures as files, behind one button. A file is built when it is clicked."""

from collections.abc import Sequence
from itertools import groupby

import streamlit as st

from pages.widgets.downloads import send
from probing.exports.files import File, sentence_files
from probing.figures.sentence_tree import Picture
from probing.sentence.result import LayerView

_BUTTON_KEY = "download-"
_ROWS = {"tree": "The trees", "graph": "AMR graph"}
_LABELS = {
    "tree.svg": "SVG",
    "tree.png": "PNG",
    "tree.tex": "LaTeX",
    "graph.svg": "Graph SVG",
    "graph.png": "Graph PNG",
    "reference.conllu": "Reference as CoNLL-U",
    "reference.penman": "PENMAN",
    "probe.conllu": "Probe's tree as CoNLL-U",
    "reference.mrg": "Reference as brackets",
    "probe.mrg": "Probe's tree as brackets",
    "sentence.json": "JSON",
}


@st.fragment
def offer_downloads(view: LayerView, drawings: Sequence[Picture]) -> None:
    """Show the Download menu. `drawings` are the one or two pictures on show."""
    with st.container(gap=None, width="content"):
        menu = st.popover(
            "Download", icon=":material/download:", key="sentence_download", on_change="rerun"
        )
        chosen = []
        # A click on a format may reach the server together with the closing of the menu.
        if menu.open or _format_was_clicked():
            with menu:
                chosen = _menu(view, drawings)
        for file in chosen:  # outside the menu, which may have closed by now
            send(file)


def _format_was_clicked() -> bool:
    state = st.session_state
    return any(state[key] for key in state if str(key).startswith(_BUTTON_KEY))


def _menu(view: LayerView, drawings: Sequence[Picture]) -> list[File]:
    chosen = []
    for title, files in groupby(sentence_files(view, drawings), _row):
        with st.container(gap="xxsmall"):
            of_first = len(drawings) > 1 and title != _ROWS["tree"]
            st.caption(f"{title} (the first of the two)" if of_first else title)
            with st.container(horizontal=True, gap="xsmall"):
                for file in files:
                    label = _LABELS.get(file.name, file.name)
                    if st.button(label, key=f"{_BUTTON_KEY}{file.name}", size="small"):
                        chosen.append(file)
    if view.analysis.sentence.graph and view.analysis.sentence.formalism.is_tree:
        st.caption("CoNLL-U is saved without enhanced edges and empty nodes.")
    return chosen


def _row(file: File) -> str:
    return _ROWS.get(file.stem, "Sentence")
