"""Reading the visitor's text in its language, and their say over which that is."""

from dataclasses import replace

import streamlit as st

from pages.widgets.sentence.choices import Choices
from probing.annotate.parser.shipped import measured_languages
from probing.corpus.language import ENGLISH, LANGUAGES, UNKNOWN, Language
from probing.encoders.names import LINEAR
from probing.errors import ProbingError
from probing.sentence.probes import language_of_study, languages_of, study_for_language
from probing.sentence.sentences import Sentence, Submission
from probing.sentence.service import read_typed
from probing.study.catalog import all_studies

_KEY = "sentence_language"
_GUESS = "Let Parsescope guess"
_OTHER = "Other"


def read_as_chosen(text: str, choices: Choices) -> Submission:
    try:
        expected = language_of_study(choices.study)
    except ProbingError:  # the Study menu says so, and shows the default
        expected = ENGLISH
    return read_typed(text, choices.reference, choices.language, expected)


def in_chosen_language(sentence: Sentence, choices: Choices) -> Sentence:
    """Return the sentence in the language that the visitor chose, if they chose one.

    An upload's graphs need this, since they are read once, before any choice.
    """
    return replace(sentence, language=choices.language) if choices.language else sentence


def usual_study(choices: Choices, sentence: Sentence) -> str | None:
    """Return the name of the multilingual study if the sentence needs it, or else None.

    When a text comes in, a study of another language gives way. One that is chosen later stays.
    """
    is_new = choices.is_new_text
    choices.is_new_text = False
    language = _language_of(sentence, choices)
    usual = study_for_language([replace(sentence, language=language)])
    if not usual:
        return None
    chosen = next((one for one in all_studies().studies if one.name == choices.study), None)
    if is_new and (not chosen or language.differs_from(Language.of(chosen.corpus.language))):
        choices.study = None
        choices.second_study = None
        choices.overlay = []
        choices.lower = LINEAR if choices.lower == LINEAR else None
    return usual.name


def language_menu(choices: Choices, sentence: Sentence | None) -> None:
    """Show a menu named for the text's language. It lists the parser's languages first."""
    learned = {one.name: one for one in LANGUAGES if one in measured_languages()}
    options = {_GUESS: None, **learned, _OTHER: UNKNOWN} | {one.name: one for one in LANGUAGES}

    shown = _language_of(sentence, choices) if sentence else choices.language

    def pick() -> None:
        choices.language = options[st.session_state[_KEY]]
        choices.is_new_text = choices.language != shown

    if not shown:
        label = "Language"
    elif shown in LANGUAGES:
        label = shown.name
    else:
        label = _OTHER
    names = list(options)
    if not choices.language:
        names.remove(_GUESS)
    st.menu_button(
        label,
        names,
        key=_KEY,
        icon=":material/translate:",
        help=f"The language of your text, as {'you chose' if choices.language else 'guessed'}.",
        on_click=pick,
    )


def _language_of(sentence: Sentence, choices: Choices) -> Language:
    """A graph among the examples is English, and telling that would load the identifier."""
    if choices.is_example and not sentence.language:
        return ENGLISH
    return languages_of([sentence])[0]
