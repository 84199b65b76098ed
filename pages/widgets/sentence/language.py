"""Reading the visitor's text in its language, and their say over which that is."""

from dataclasses import replace

import streamlit as st

from pages.widgets.sentence.choices import Choices
from pages.widgets.state import wired
from probing.analysis.notes import language_note
from probing.analysis.probes import language_of_study
from probing.analysis.result import LayerView
from probing.analysis.sentences import Sentence, Submission
from probing.analysis.service import read_typed
from probing.corpus.language import ENGLISH, LANGUAGES, Language
from probing.errors import ProbingError

_GUESS = "Let Parsescope guess"


def read_as_chosen(text: str, choices: Choices) -> Submission:
    try:
        expected = language_of_study(choices.study)
    except ProbingError:  # the Study menu says so, and shows the default
        expected = ENGLISH
    return read_typed(text, choices.reference, choices.language, expected)


def in_chosen_language(sentence: Sentence, choices: Choices) -> Sentence:
    """An upload's graphs are read once, before any choice."""
    return replace(sentence, language=choices.language) if choices.language else sentence


def language_menu(choices: Choices, *views: LayerView | None) -> None:
    """Under a notice about the language, and for as long as the visitor overrules the guess."""
    analyses = (view.analysis for view in views if view and view.analysis.notes)
    if not choices.language and not any(
        language_note(a.sentence, a.probes.corpus) for a in analyses
    ):
        return

    def pick(code: str) -> None:
        choices.language = Language(code) if code else None
        choices.heads = {}  # the words may change

    chosen = choices.language.code if choices.language else ""
    codes = list(dict.fromkeys(["", ENGLISH.code, *(each.code for each in LANGUAGES), chosen]))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("The language of your text", width="content")
        st.selectbox(
            "The language of your text", codes, codes.index(chosen),
            lambda code: Language(code).name if code else _GUESS,
            width=220, label_visibility="collapsed", **wired("sentence_language", chosen, pick),
        )  # fmt: skip
