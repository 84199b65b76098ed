"""What only an AMR needs: its sentence and its alignment."""

from functools import partial
from typing import Any

import streamlit as st

from pages.widgets.messages import literal
from pages.widgets.sentence.choices import SourceChoices
from pages.widgets.sentence.pictures import show_pictures
from pages.widgets.state import wired
from probing.corpus.amr import write_penman
from probing.corpus.graph import Graph
from probing.errors import ProbingError
from probing.figures.amr_graph import amr_svg, why_not_drawn
from probing.figures.svg import Markup
from probing.sentence.sentences import Sentence


class AmrEditor:
    """One AMR as given, with the visitor's changes on top."""

    def __init__(self, source: SourceChoices, given: Sentence) -> None:
        self._edits = source.edits.at(source.position)
        self._given = given
        self._key = f"{source.serial}_{source.position}"
        self.sentence = self._corrected(self._completed())

    def drawing(self) -> Markup | None:
        """Return the picture of the graph, or None if it is too large to draw."""
        graph = self.sentence.graph
        assert graph
        return None if why_not_drawn(graph) else amr_svg(graph)

    def explain_if_not_drawn(self) -> None:
        assert self.sentence.graph
        reason = why_not_drawn(self.sentence.graph)
        if reason:
            st.caption(literal(reason))

    def show_alone(self) -> None:
        drawing = self.drawing()
        if drawing:
            show_pictures(drawing, on_edit=self.clicked if self.sentence.words else None)
        self.explain_if_not_drawn()

    def alignment_form(self) -> None:
        graph = self.sentence.graph
        assert graph
        with st.expander("Correct the alignment", icon=":material/edit:"):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                node = st.selectbox(
                    "Node",
                    range(len(graph.nodes)),
                    format_func=lambda node: _name(graph, node),
                    key=f"sentence_node_{self._key}",
                )
                words = list(graph.nodes[node].words)
                st.multiselect(
                    "Its words",
                    range(len(graph.words)),
                    words,
                    format_func=lambda word: f"{word} {graph.words[word]}",
                    placeholder="No word",
                    select_all=False,
                    **wired("sentence_node_words", words, partial(self._align, node)),
                )
                st.button(
                    "Undo my changes",
                    disabled=self.sentence.alignment != "corrected",
                    on_click=self._undo,
                )
            st.caption("The graph with its alignment, to copy and keep:")
            st.code(write_penman(graph).strip(), language=None)

    def _undo(self) -> None:
        self._edits.alignment = {}

    def _completed(self) -> Sentence:
        if self._given.words:
            return self._given.aligned()

        def take(text: str) -> None:
            if text.split() != self._edits.graph_text.split():  # the edits were of other words
                self._edits.undo_tree()
                self._undo()
            self._edits.graph_text = text

        text = self._edits.graph_text
        st.text_input(
            "This graph has no sentence. Which sentence does it stand for?",
            text,
            **wired(f"sentence_of_graph_{self._key}", text, take),
        )
        return self._given.with_text(text).aligned() if text.strip() else self._given

    def _corrected(self, aligned: Sentence) -> Sentence:
        sentence = aligned
        try:
            for node, words in self._edits.alignment.items():
                sentence = sentence.corrected(node, words)
        except ProbingError as error:
            st.warning(literal(f"The corrections to the alignment are left out. {error}"))
            self._undo()
            return aligned
        return sentence

    def clicked(self, request: dict[str, Any]) -> None:
        """Align the clicked node to the clicked word.

        A click on a node's only word takes that word away. With Shift, a word joins or leaves the
        node's other words.
        """
        assert self.sentence.graph
        node, word = int(request["node"]), int(request["word"])
        words = set(self.sentence.graph.nodes[node].words)
        if request["add"] or words == {word}:
            self._align(node, words ^ {word})
        else:
            self._align(node, {word})

    def _align(self, node: int, words: set[int] | list[int]) -> None:
        self._edits.alignment[node] = tuple(sorted(words))


def _name(graph: Graph, node: int) -> str:
    """A constant has no variable, and several may be alike, so it goes by its number."""
    label, _, variable = graph.nodes[node]
    return f"{variable} / {label}" if variable else f"{label} (node {node})"
