"""The sentence and its pictures as files, behind one button. A file is built when it is clicked."""

from collections.abc import Sequence
from itertools import groupby

import streamlit as st

from pages.widgets.messages import literal
from probing.analysis.result import View
from probing.exports.files import MEDIA_TYPES, File, png_note, sentence_files
from probing.figures.arcs import Diagram

_ROWS = {"tree": "Arc diagram", "graph": "AMR graph"}
_LABELS = {
    "tree.svg": "SVG",
    "tree.png": "PNG",
    "tree.tex": "TikZ",
    "graph.svg": "Graph SVG",
    "graph.png": "Graph PNG",
    "reference.conllu": "Reference as CoNLL-U",
    "reference.penman": "PENMAN",
    "probe.conllu": "Probe's tree as CoNLL-U",
    "sentence.json": "JSON",
}


def offer_downloads(view: View, drawings: Sequence[Diagram]) -> None:
    """`drawings` are the arc diagrams on show: one, or the two of a comparison."""
    with st.popover("Download", icon=":material/download:", key="sentence_download"):
        for title, files in groupby(sentence_files(view, drawings), _row):
            with st.container(gap="xxsmall"):
                st.caption(title + " (the first of the two)" * _is_of_first(title, drawings))
                with st.container(horizontal=True, gap="xsmall"):
                    for file in files:
                        st.download_button(
                            _LABELS[file.name],
                            file.build,
                            file.name,
                            MEDIA_TYPES[file.format],
                            key=f"download_{file.stem}_{file.format}",
                            on_click="ignore",
                            size="small",
                        )
        if note := png_note(view, drawings):
            st.caption(literal(note))


def _row(file: File) -> str:
    return _ROWS.get(file.stem, "Sentence")


def _is_of_first(title: str, drawings: Sequence[Diagram]) -> bool:
    return len(drawings) > 1 and title != _ROWS["tree"]
