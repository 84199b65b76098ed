"""Correcting the reference tree: a word's head and its label."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from pages.widgets.messages import literal
from pages.widgets.sentence.choices import Choices
from pages.widgets.state import wired
from probing.corpus.graph import Graph
from probing.errors import ProbingError
from probing.sentence.corrections import (
    attachments,
    corrected,
    corrections_between,
    with_head,
    with_label,
)
from probing.sentence.relations import label_menu
from probing.sentence.result import Analysis

_REFUSAL = "sentence_refused_edit"
_NO_HEAD = -1  # a menu takes None for no choice


def head_menus(
    tree: Graph, word_key: str, head_key: str, attach: Callable[[int, int | None], None]
) -> int:
    """Show a menu of words and a menu of the chosen word's head, and return the chosen word."""
    names = {place: f"{place + 1} {word}" for place, word in enumerate(tree.words)}
    word = st.selectbox("Word", list(names), format_func=names.__getitem__, key=word_key)
    heads = {_NO_HEAD: "No head: it is the root"} | names
    head = attachments(tree)[word].head
    shown = _NO_HEAD if head is None else head

    def change(new: int) -> None:
        if new in heads:  # after another sentence, the browser may send an old option's text
            attach(word, None if new == _NO_HEAD else new)

    st.selectbox(
        "Its head",
        list(heads),
        list(heads).index(shown),
        heads.__getitem__,
        **wired(head_key, shown, change),
    )
    return word


class TreeEditor:
    """An analysis against a dependency tree, with the visitor's corrections on top."""

    def __init__(self, choices: Choices, given: Analysis) -> None:
        assert given.reference
        self._choices = choices
        self._given = given.reference
        source = choices.source
        self._edits = source.edits.at(source.position)
        self._word_key = f"sentence_word_{source.serial}_{source.position}_{len(given.words)}"
        if self._edits.tree:  # another study or language may have brought another parser
            self._edits.heads = corrections_between(self._given, self._edits.tree)
        try:
            self.analysis = corrected(given, self._edits.heads)
        except ProbingError as error:
            st.warning(literal(f"The link's corrections are left out. {error}"))
            self._undo()
            self.analysis = given
        if self.analysis.corrected:
            self._edits.tree = self._tree

    @property
    def labels(self) -> dict[str, str]:
        meanings = label_menu(self._given) | label_menu(self._tree)
        return {name: f"{name} · {about}" if about else name for name, about in meanings.items()}

    def switch(self) -> None:
        on = self._choices.correcting
        flip = partial(setattr, self._choices, "correcting")
        st.toggle("Correct the tree", on, **wired("sentence_correcting", on, flip))

    def clicked(self, request: dict[str, Any]) -> None:
        word = int(request["word"])
        if "label" in request:
            self._try(word, lambda: with_label(self._tree, word, str(request["label"])))
        else:
            self._try(word, lambda: with_head(self._tree, word, int(request["head"])))

    def form(self) -> None:
        tree = self._tree

        def attach(word: int, head: int | None) -> None:
            self._try(word, lambda: with_head(tree, word, head))

        with st.container(horizontal=True, vertical_alignment="bottom"):
            word = head_menus(tree, self._word_key, "sentence_head", attach)
            _, head, label = attachments(tree)[word]

            def relabel(new: str) -> None:
                self._try(word, lambda: with_label(tree, word, new))

            labels = self.labels
            offered = [label] if head is None else list(dict.fromkeys([*labels, label]))
            st.selectbox(
                "Its label",
                offered,
                offered.index(label),
                lambda name: labels.get(name, name),
                accept_new_options=True,
                disabled=head is None,
                **wired("sentence_label", label, relabel),
            )
            st.button("Undo my changes", disabled=not self.analysis.corrected, on_click=self._undo)

    def guide(self) -> None:
        """Say why the last edit was refused, or else how to make one."""
        refusal = st.session_state.get(_REFUSAL)
        if refusal:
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
        self._edits.heads = corrections_between(self._given, tree)
        self._edits.tree = tree if self._edits.heads else None

    def _undo(self) -> None:
        self._edits.heads, self._edits.tree = (), None
