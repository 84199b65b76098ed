"""Correcting the reference tree: a word's head and its label."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.widgets.messages import literal
from pages.widgets.sentence.choices import Choices, set_widget
from probing.analysis.corrections import (
    attachments,
    corrected,
    corrections_between,
    with_head,
    with_label,
)
from probing.analysis.relations import label_menu
from probing.analysis.result import Analysis
from probing.corpus.graph import Graph
from probing.errors import ProbingError

_REFUSAL = "sentence_refused_edit"
_NO_HEAD = -1  # a menu takes None for no choice


class TreeEditor:
    """An analysis against a dependency tree, with the visitor's corrections on top."""

    def __init__(self, choices: Choices, given: Analysis) -> None:
        assert given.reference
        self._choices, self._given, self._position = choices, given.reference, choices.position
        self._word_key = f"sentence_word_{choices.inputs}_{choices.position}_{len(given.words)}"
        try:
            self.analysis = corrected(given, choices.heads.get(self._position, ()))
        except ProbingError as error:
            st.warning(literal(f"The link's corrections are left out. {error}"))
            self._undo()
            self.analysis = given

    @property
    def labels(self) -> dict[str, str]:
        meanings = label_menu(self._given) | label_menu(self._tree)
        return {name: f"{name} · {about}" if about else name for name, about in meanings.items()}

    def switch(self) -> None:
        def flip() -> None:
            self._choices.correcting = st.session_state["sentence_correcting"]

        set_widget("sentence_correcting", self._choices.correcting)
        st.toggle("Correct the tree", key="sentence_correcting", on_change=flip)

    def clicked(self, request: dict[str, Any]) -> None:
        word = int(request["word"])
        if "label" in request:
            self._try(word, lambda: with_label(self._tree, word, str(request["label"])))
        else:
            self._try(word, lambda: with_head(self._tree, word, int(request["head"])))

    def form(self) -> None:
        tree = self._tree
        names = {place: f"{place + 1} {word}" for place, word in enumerate(tree.words)}
        with st.container(horizontal=True, vertical_alignment="bottom"):
            word = st.selectbox(
                "Word", list(names), format_func=names.__getitem__, key=self._word_key
            )
            _, head, label = attachments(tree)[word]

            def attach() -> None:
                new = st.session_state["sentence_head"]
                self._try(word, lambda: with_head(tree, word, None if new == _NO_HEAD else new))

            def relabel() -> None:
                self._try(word, lambda: with_label(tree, word, st.session_state["sentence_label"]))

            heads, labels = {_NO_HEAD: "No head: it is the root"} | names, self.labels
            set_widget("sentence_head", _NO_HEAD if head is None else head)
            st.selectbox(
                "Its head", list(heads), format_func=heads.__getitem__, key="sentence_head",
                on_change=attach,
            )  # fmt: skip
            set_widget("sentence_label", label)
            st.selectbox(
                "Its label", [label] if head is None else list(labels), key="sentence_label",
                format_func=lambda name: labels.get(name, name), on_change=relabel,
                accept_new_options=True, disabled=head is None,
            )  # fmt: skip
            st.button("Undo my changes", disabled=not self.analysis.corrected, on_click=self._undo)

    def guide(self) -> None:
        """Why the last edit was refused, or else how to make one."""
        if refusal := st.session_state.get(_REFUSAL):
            if refusal[0] == (self._word_key, self._tree):
                st.error(literal(f"{refusal[1]} The tree is unchanged."), icon=":material/block:")
                return
            del st.session_state[_REFUSAL]
        st.caption(
            "Click a word and then its new head, or click a label to change it; arrow keys and "
            "Enter choose words too. The menus under the picture do both, and can move the root."
        )

    @property
    def _tree(self) -> Graph:
        assert self.analysis.reference
        return self.analysis.reference

    def _try(self, word: int, edit: Callable[[], Graph]) -> None:
        try:
            tree = edit()
        except ProbingError as error:
            st.session_state[_REFUSAL] = (self._word_key, self._tree), str(error)
            return
        st.session_state.pop(_REFUSAL, None)
        st.session_state[self._word_key] = word
        self._choices.heads[self._position] = corrections_between(self._given, tree)

    def _undo(self) -> None:
        self._choices.heads.pop(self._position, None)
