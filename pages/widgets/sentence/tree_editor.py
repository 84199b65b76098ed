"""Correcting the reference tree: a word's head, its label and its tag."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from pages.widgets.messages import literal
from pages.widgets.sentence.choices import Choices
from pages.widgets.state import wired
from probing.corpus.graph import NO_TAG, Graph
from probing.errors import ProbingError
from probing.glossary import label_meaning
from probing.sentence.corrections import (
    Tagging,
    attachments,
    corrected,
    corrections_between,
    tags_between,
    tags_of,
    tags_on_offer,
    with_head,
    with_label,
    with_tags,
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
            self.analysis = corrected(given, self._edits.heads, self._edits.tags)
        except ProbingError as error:
            st.warning(literal(f"The link's corrections are left out. {error}"))
            self._edits.undo_tree()
            self.analysis = given
        if self.analysis.reattached:
            self._edits.tree = self._tree

    @property
    def labels(self) -> dict[str, str]:
        meanings = label_menu(self._given) | label_menu(self._tree)
        return _titled(meanings)

    @property
    def tags(self) -> dict[str, str]:
        return _titled({tag: label_meaning(tag) for tag in tags_on_offer(self._given)})

    def switch(self) -> None:
        on = self._choices.correcting
        flip = partial(setattr, self._choices, "correcting")
        st.toggle("Correct the tree", on, **wired("sentence_correcting", on, flip))

    def clicked(self, request: dict[str, Any]) -> None:
        word = int(request["word"])
        if "tag" in request:
            self._retag(word, str(request["tag"]))
        elif "label" in request:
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
            self._tag_menu(word)
            is_unchanged = not self.analysis.corrected
            st.button("Undo my changes", disabled=is_unchanged, on_click=self._edits.undo_tree)

    def guide(self) -> None:
        """Say why the last edit was refused, or else how to make one."""
        refusal = st.session_state.get(_REFUSAL)
        if refusal:
            if refusal[0] == (self._word_key, self._tree):
                st.error(literal(f"{refusal[1]} The tree is unchanged."), icon=":material/block:")
                return
            del st.session_state[_REFUSAL]
        st.caption(
            "Click a word and then its new head, or click a label or a tag to change it; arrow "
            "keys and Enter choose words too. The menus under the picture can also move the root."
        )

    @property
    def _tree(self) -> Graph:
        assert self.analysis.reference
        return self.analysis.reference

    def _tag_menu(self, word: int) -> None:
        tags = self.tags
        if tags_of(self._given)[word] == NO_TAG:
            tags = {NO_TAG: "No tag"} | tags
        tag = tags_of(self._tree)[word]

        def retag(new: str) -> None:
            if new in tags:  # after another sentence, the browser may send an old option's text
                self._retag(word, new)

        wiring = wired("sentence_tag", tag, retag)
        st.selectbox("Its tag", list(tags), list(tags).index(tag), tags.__getitem__, **wiring)

    def _retag(self, word: int, tag: str) -> None:
        # The given tree is the start, since it alone knows the tags that a correction replaced.
        try:
            tagged = with_tags(self._given, [*self._edits.tags, Tagging(word, tag)])
        except ProbingError as error:
            self._refuse(error)
            return
        self._accept(word)
        self._edits.tags = tags_between(self._given, tagged)

    def _try(self, word: int, edit: Callable[[], Graph]) -> None:
        try:
            tree = edit()
        except ProbingError as error:
            self._refuse(error)
            return
        self._accept(word)
        self._edits.heads = corrections_between(self._given, tree)
        self._edits.tree = tree if self._edits.heads else None

    def _refuse(self, error: ProbingError) -> None:
        st.session_state[_REFUSAL] = (self._word_key, self._tree), str(error)

    def _accept(self, word: int) -> None:
        st.session_state.pop(_REFUSAL, None)
        st.session_state[self._word_key] = word


def _titled(meanings: dict[str, str]) -> dict[str, str]:
    return {name: f"{name} · {about}" if about else name for name, about in meanings.items()}
