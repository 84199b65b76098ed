"""The text box, the examples, the upload and the language, and one sentence chosen from them."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pages.widgets.links import offered
from pages.widgets.messages import literal
from pages.widgets.sentence.choices import Choices, SourceChoices
from pages.widgets.state import wired, wired_in_popover
from pages.widgets.uploads import release_upload, upload_megabytes
from probing.annotate.parser.offered import parsing_pipelines
from probing.annotate.parser.shipped import measured_languages
from probing.command_hints import without_hints
from probing.corpus.formats import notation_titles
from probing.corpus.language import ENGLISH, LANGUAGES, UNKNOWN, Language
from probing.corpus.reading import Skipped
from probing.encoders.names import LINEAR
from probing.errors import ProbingError
from probing.findings.wording import counted
from probing.sentence.examples import Example, example_menu
from probing.sentence.probes import language_of_study, languages_of, study_for_language
from probing.sentence.sentences import Sentence, Submission
from probing.sentence.service import read_typed
from probing.study.catalog import all_studies
from probing.treebank.uploads import uploaded_sentences

_MOST_IN_A_MENU = 1000
_LONGEST_OPTION = 110
_OUR_PARSER = "Our parser (UD)"
_LANGUAGE_KEY = "sentence_language"
_GUESS = "Let Parsescope guess"
_OTHER = "Other"


def input_row(choices: Choices) -> None:
    """Show the text box and the examples, which are all the input that precedes the picture."""
    text = "" if choices.source.upload else choices.source.text
    with st.container(horizontal=True, gap="xsmall", key="sentence_inputs"):
        st.text_area(
            "A sentence, CoNLL-U or PENMAN",
            text,
            placeholder="Type a sentence and press Enter, or paste CoNLL-U, brackets or an AMR",
            label_visibility="collapsed",
            height="content",
            **wired("sentence_text", text, partial(choices.start, retyped=True)),
        )
        menu = st.popover("Examples", icon=":material/lightbulb:", key="sentence_examples")
        with menu.container(gap="xsmall", key="sentence_example_groups"):
            for number, (heading, group) in enumerate(example_menu().items()):
                _example_group(choices, number, heading, group)


def input_menus(choices: Choices, sentence: Sentence | None) -> None:
    """Show the menus of the text's language, of its parser, and of a file in its place."""
    _language_menu(choices.source, sentence)
    # A link may have chosen one that does not parse, and the menu is the way back from it.
    reference = choices.source.reference
    pipelines = sorted({*parsing_pipelines(), *filter(None, [reference])})
    if pipelines:
        label = f"Parser: {literal(reference or 'ours')}"
        with st.popover(label, type="tertiary", key="sentence_parser"):
            _parser_menu(choices.source, pipelines)
    with st.popover("File", icon=":material/upload:", type="tertiary"):
        _uploader(choices)


def chosen_sentence(choices: Choices) -> Sentence | None:
    """Read the input, and return the sentence that the visitor picks from it, if it has any."""
    source = choices.source
    if source.upload:
        name, submission = source.upload.name, source.upload.content
        if isinstance(submission, ProbingError):
            raise ProbingError(str(submission))
        if isinstance(submission, str):
            submission = _read_text(submission, choices)
        count = len(submission.sentences)
        st.caption(f"From {literal(name)}: {counted(count, 'sentence')} read.")
    else:
        submission = _read_text(source.text, choices)
    sentences, skipped = submission
    if skipped and not sentences:
        raise ProbingError(f"Nothing could be read. Line {skipped[0].line}: {skipped[0].reason}")
    if skipped:
        _show_skipped(skipped)
    if not sentences:
        st.info("Type a sentence and press Enter, or pick one of the examples.")
        return None
    source.position = source.edits.follow(sentences, source.position)
    if not offered("sentence", source.position + 1, range(1, len(sentences) + 1)):
        source.position = 0
    if len(sentences) > 1:
        _picker(source, sentences)
    return _in_chosen_language(sentences[source.position], source)


def _example_group(choices: Choices, number: int, heading: str, group: list[Example]) -> None:
    source = choices.source
    texts = {example.short_title: example.text for example in group}
    on_show = [title for title, text in texts.items() if text == source.text and not source.upload]
    # Each input gets new widgets, since those in a closed popover hear of no new value.
    key = f"sentence_example_{number}_{source.serial}"
    st.pills(
        heading,
        list(texts),
        default=on_show[0] if on_show else None,
        required=True,
        key=key,
        on_change=lambda: choices.start(texts[st.session_state[key]]),
    )


def _read_text(text: str, choices: Choices) -> Submission:
    with st.spinner(literal(f"Loading {choices.source.reference or 'the word splitter'}")):
        return read_as_chosen(text, choices)


def _parser_menu(source: SourceChoices, pipelines: list[str]) -> None:
    def pick(name: str) -> None:
        source.reference = name if name in pipelines else None

    st.radio(
        "The reference for plain text",
        [_OUR_PARSER, *pipelines],
        format_func=literal,
        **wired_in_popover("sentence_reference", source.reference or _OUR_PARSER, pick),
    )
    st.caption("A spaCy pipeline also splits the words. CoNLL-U and AMR keep their own reference.")


def _uploader(choices: Choices) -> None:
    key = f"sentence_file_{choices.source.serial}"

    def read() -> None:
        file = st.session_state[key]
        if not file:
            return
        choices.start(choices.source.text)
        choices.source.upload = uploaded_sentences(file.name, file.getvalue())
        release_upload(file)

    st.file_uploader(
        f"Plain text, {notation_titles()}",
        key=key,
        on_change=read,
        max_upload_size=upload_megabytes(),
    )


def _show_skipped(skipped: list[Skipped]) -> None:
    skipped = [one._replace(reason=without_hints(one.reason)) for one in skipped]
    count = len(skipped)
    label = f"{counted(count, 'sentence')} could not be read"
    with st.expander(label, icon=":material/warning:", expanded=count == 1):
        if count == 1:
            st.text(f"Line {skipped[0].line}: {skipped[0].reason}")
        else:
            st.dataframe([one._asdict() for one in skipped], alt="Each skipped line, and why")


def _picker(source: SourceChoices, sentences: list[Sentence]) -> None:
    def pick(number: int) -> None:
        source.position = number - 1

    def describe(number: int) -> str:
        text = " ".join(sentences[number - 1].words) or "(a graph with no sentence)"
        return f"{number} of {len(sentences)}: {text[:_LONGEST_OPTION]}"

    wiring = wired(f"sentence_position_{source.serial}", source.position + 1, pick)
    if len(sentences) > _MOST_IN_A_MENU:
        st.number_input(
            "Sentence number", 1, len(sentences), source.position + 1, width=220, **wiring
        )
    else:
        st.selectbox(
            "Which sentence",
            range(1, len(sentences) + 1),
            source.position,
            format_func=describe,
            label_visibility="collapsed",
            **wiring,
        )


def read_as_chosen(text: str, choices: Choices) -> Submission:
    try:
        expected = language_of_study(choices.probe.study)
    except ProbingError:  # the Study menu says so, and shows the default
        expected = ENGLISH
    return read_typed(text, choices.source.reference, choices.source.language, expected)


def _in_chosen_language(sentence: Sentence, source: SourceChoices) -> Sentence:
    """Return the sentence in the language that the visitor chose, if they chose one.

    An upload's graphs need this, since they are read once, before any choice.
    """
    return replace(sentence, language=source.language) if source.language else sentence


def usual_study(choices: Choices, sentence: Sentence) -> str | None:
    """Return the name of the multilingual study if the sentence needs it, or else None.

    When a text comes in, a study of another language gives way. One that is chosen later stays.
    """
    is_new = choices.source.is_new
    choices.source.is_new = False
    language = _language_of(sentence, choices.source)
    usual = study_for_language([replace(sentence, language=language)])
    if not usual:
        return None
    chosen = next((one for one in all_studies().studies if one.name == choices.probe.study), None)
    if is_new and (not chosen or language.differs_from(Language.of(chosen.corpus.language))):
        choices.probe.study = None
        choices.comparison.study = None
        choices.overlay.studies = []
        choices.probe.lower = LINEAR if choices.probe.lower == LINEAR else None
    return usual.name


def _language_menu(source: SourceChoices, sentence: Sentence | None) -> None:
    """Show a menu named for the text's language. It lists the parser's languages first."""
    learned = {one.name: one for one in LANGUAGES if one in measured_languages()}
    options = {_GUESS: None, **learned, _OTHER: UNKNOWN} | {one.name: one for one in LANGUAGES}

    shown = _language_of(sentence, source) if sentence else source.language

    def pick() -> None:
        source.language = options[st.session_state[_LANGUAGE_KEY]]
        source.is_new = source.language != shown

    if not shown:
        label = "Language"
    elif shown in LANGUAGES:
        label = shown.name
    else:
        label = _OTHER
    names = list(options)
    if not source.language:
        names.remove(_GUESS)
    st.menu_button(
        label,
        names,
        key=_LANGUAGE_KEY,
        icon=":material/translate:",
        help=f"The language of your text, as {'you chose' if source.language else 'guessed'}.",
        on_click=pick,
        type="tertiary",
    )


def _language_of(sentence: Sentence, source: SourceChoices) -> Language:
    """A graph among the examples is English, and telling that would load the identifier."""
    if source.is_example and not sentence.language:
        return ENGLISH
    return languages_of([sentence])[0]
