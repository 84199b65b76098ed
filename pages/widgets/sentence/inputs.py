"""The text box, the examples and the upload, and the choice of one sentence from them."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets.links import offered
from pages.widgets.messages import literal
from pages.widgets.sentence.choices import Choices
from pages.widgets.sentence.comparison import compare_menu
from pages.widgets.sentence.language import in_chosen_language, read_as_chosen
from pages.widgets.state import wired, wired_in_popover
from pages.widgets.uploads import release_upload, upload_megabytes
from probing.annotate.parser.offered import parsing_pipelines
from probing.corpus.formats import notation_titles
from probing.corpus.language import ENGLISH
from probing.corpus.reading import Skipped
from probing.errors import ProbingError
from probing.findings.wording import counted
from probing.sentence.examples import examples, language_examples
from probing.sentence.sentences import Sentence, Submission
from probing.treebank.uploads import uploaded_sentences

_MOST_IN_A_MENU = 1000
_LONGEST_OPTION = 110
_OUR_PARSER = "Our parser (UD)"


def input_row(choices: Choices) -> DeltaGenerator:
    """Show the row of inputs, and return the container for the language menu.

    The caller fills it later, since the language is known only once the text is read.
    """
    foreign = (one for language, one in language_examples().items() if language != ENGLISH)
    texts = {example.title: example.text for example in (*examples(), *foreign)}
    text = "" if choices.upload else choices.text
    with st.container(horizontal=True, key="sentence_inputs"):
        st.text_area(
            "A sentence, CoNLL-U or PENMAN",
            text,
            placeholder="Type a sentence and press Enter, or paste CoNLL-U, brackets or an AMR",
            label_visibility="collapsed",
            height="content",
            **wired("sentence_text", text, partial(choices.start, retyped=True)),
        )
        beside_text = st.container(width="content")
        st.menu_button(
            "Examples",
            list(texts),
            key="sentence_example",
            icon=":material/lightbulb:",
            on_click=lambda: choices.start(texts[st.session_state["sentence_example"]]),
        )
        compare_menu(choices)
        with st.popover("File", icon=":material/upload:"):
            _uploader(choices)
        # A link may have chosen one that does not parse, and the menu is the way back from it.
        pipelines = sorted({*parsing_pipelines(), *filter(None, [choices.reference])})
        if pipelines:
            with st.popover("Parser", icon=":material/account_tree:"):
                _parser_menu(choices, pipelines)
    return beside_text


def chosen_sentence(choices: Choices) -> Sentence | None:
    if choices.upload:
        name, submission = choices.upload.name, choices.upload.content
        if isinstance(submission, ProbingError):
            raise ProbingError(str(submission))
        if isinstance(submission, str):
            submission = _read_text(submission, choices)
        count = len(submission.sentences)
        st.caption(f"From {literal(name)}: {counted(count, 'sentence')} read.")
    else:
        submission = _read_text(choices.text, choices)
    sentences, skipped = submission
    if skipped and not sentences:
        raise ProbingError(f"Nothing could be read. Line {skipped[0].line}: {skipped[0].reason}")
    if skipped:
        _show_skipped(skipped)
    if not sentences:
        st.info("Type a sentence and press Enter, or pick one of the examples.")
        return None
    choices.position = choices.edits.follow(sentences, choices.position)
    if not offered("sentence", choices.position + 1, range(1, len(sentences) + 1)):
        choices.position = 0
    if len(sentences) > 1:
        _picker(choices, sentences)
    return in_chosen_language(sentences[choices.position], choices)


def _read_text(text: str, choices: Choices) -> Submission:
    with st.spinner(literal(f"Loading {choices.reference or 'the word splitter'}")):
        return read_as_chosen(text, choices)


def _parser_menu(choices: Choices, pipelines: list[str]) -> None:
    def pick(name: str) -> None:
        choices.reference = name if name in pipelines else None

    st.radio(
        "The reference for plain text",
        [_OUR_PARSER, *pipelines],
        format_func=literal,
        **wired_in_popover("sentence_reference", choices.reference or _OUR_PARSER, pick),
    )
    st.caption("A spaCy pipeline also splits the words. CoNLL-U and AMR keep their own reference.")


def _uploader(choices: Choices) -> None:
    key = f"sentence_file_{choices.inputs}"

    def read() -> None:
        file = st.session_state[key]
        if not file:
            return
        choices.start(choices.text)
        choices.upload = uploaded_sentences(file.name, file.getvalue())
        release_upload(file)

    st.file_uploader(
        f"Plain text, {notation_titles()}",
        key=key,
        on_change=read,
        max_upload_size=upload_megabytes(),
    )


def _show_skipped(skipped: list[Skipped]) -> None:
    count = len(skipped)
    label = f"{counted(count, 'sentence')} could not be read"
    with st.expander(label, icon=":material/warning:", expanded=count == 1):
        if count == 1:
            st.text(f"Line {skipped[0].line}: {skipped[0].reason}")
        else:
            st.dataframe([one._asdict() for one in skipped], alt="Each skipped line, and why")


def _picker(choices: Choices, sentences: list[Sentence]) -> None:
    def pick(number: int) -> None:
        choices.position = number - 1

    def describe(number: int) -> str:
        text = " ".join(sentences[number - 1].words) or "(a graph with no sentence)"
        return f"{number} of {len(sentences)}: {text[:_LONGEST_OPTION]}"

    wiring = wired(f"sentence_position_{choices.inputs}", choices.position + 1, pick)
    if len(sentences) > _MOST_IN_A_MENU:
        st.number_input(
            "Sentence number", 1, len(sentences), choices.position + 1, width=220, **wiring
        )
    else:
        st.selectbox(
            "Which sentence",
            range(1, len(sentences) + 1),
            choices.position,
            format_func=describe,
            label_visibility="collapsed",
            **wiring,
        )
