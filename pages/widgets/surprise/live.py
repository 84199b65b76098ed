"""The top of the Surprise page: one sentence or a pair, word by word.

The address holds all that is chosen: the sentences `a` and `b`, and the `study` of the model.
"""

from collections.abc import Sequence

import streamlit as st

from pages.widgets.answers import show_answer
from pages.widgets.links import offered
from pages.widgets.messages import errors_shown, literal
from pages.widgets.players import show_player
from pages.widgets.sentence.waiting import model_is_ready
from pages.widgets.state import wired
from pages.widgets.turns import in_turn
from probing.corpus.language import ENGLISH, Language
from probing.encoders.names import MULTILINGUAL_MODEL
from probing.errors import ProbingError
from probing.exports.files import File, pictured
from probing.exports.standalone import standalone_svg
from probing.figures.word_by_word import SteppedFigure
from probing.findings.names import model_title
from probing.limits import MAX_STEPPED_PIECES, MAX_STEPPED_WORDS
from probing.sentence.probes import ProbeSet, load_probes
from probing.sentence.surprise_examples import (
    EXAMPLES,
    GARDEN_PATH,
    STORED_MODELS,
    example_of,
    without_leftover,
)
from probing.sentence.surprise_service import (
    language_of_texts,
    ready_word_by_word,
    remembered_word_by_word,
    study_for,
    surprise_studies,
)
from probing.sentence.surprise_wording import cautions, how_it_is_read, surprise_answer
from probing.sentence.word_by_word import WordByWord
from probing.study.store import Study

# These name both the address's fields and their widgets.
_FIRST, _SECOND, _STUDY = "a", "b", "study"
_LIMIT = (
    f"A sentence may have {MAX_STEPPED_WORDS} words, which the model may cut into at most "
    f"{MAX_STEPPED_PIECES} pieces."
)


@st.fragment
def show_live() -> None:
    """Show the controls and the result. A change here does not rerun the rest of the page."""
    with st.container(gap="xsmall"), errors_shown():
        controls = st.container(
            horizontal=True, vertical_alignment="bottom", gap="xsmall", key="surprise_controls"
        )
        with controls:
            texts = _sentence_fields()
        studies = surprise_studies()
        if not studies:
            raise ProbingError("No study is of a model that predicts words. Run one of GPT-2.")
        with controls:
            language = _language_if_readable(texts)
            study = _model_menu(studies, study_for(language, studies))
            if language == ENGLISH:
                _offer_other_model(study, studies)
        if not texts:
            st.info("Type a sentence, or choose an example.", icon=":material/edit:")
            return
        language = language_of_texts(texts)  # This refuses a text before any model loads.
        results = _results(texts, load_probes(study), language)
        if results:
            _show_results(results, study, language)


def _sentence_fields() -> list[str]:
    """Show the two fields and the examples, and return the texts that are not blank."""
    texts = _linked_texts()
    for key, text in zip((_FIRST, _SECOND), texts, strict=True):
        if st.session_state.get(key) != text:
            st.session_state[key] = text
    # In a form, the model does not start on half of a new pair.
    with (
        st.form("surprise_form", border=False),
        st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"),
    ):
        st.text_input("Sentence A", texts[0], key=_FIRST)
        st.text_input(
            "Sentence B (optional)", texts[1], key=_SECOND, placeholder="A second one, to compare"
        )
        st.form_submit_button("Show", on_click=_take_typed)
    examples = {example.title: example.texts for example in EXAMPLES}
    st.menu_button(
        "Examples",
        list(examples),
        key="surprise_example",
        on_click=lambda: _take(examples[st.session_state["surprise_example"]]),
    )
    return _filled(texts)


def _linked_texts() -> tuple[str, str]:
    link = st.query_params
    if _FIRST not in link and _SECOND not in link:
        return GARDEN_PATH.texts
    return link.get(_FIRST, ""), link.get(_SECOND, "")


def _filled(texts: Sequence[str]) -> list[str]:
    return [text.strip() for text in texts if text.strip()]


def _take_typed() -> None:
    typed = [st.session_state[key] for key in (_FIRST, _SECOND)]
    _take(without_leftover(_linked_texts(), typed))


def _take(texts: Sequence[str]) -> None:
    """Put new sentences in the address. Another language also gets the model that suits it."""
    link = st.query_params.to_dict()
    if _language_if_readable(_filled(texts)) != _language_if_readable(_filled(_linked_texts())):
        link.pop(_STUDY, None)
    link.pop(_FIRST, None)
    link.pop(_SECOND, None)
    if tuple(texts) != GARDEN_PATH.texts:
        link[_FIRST] = texts[0] or " "
        if texts[1]:
            link[_SECOND] = texts[1]
    st.query_params.from_dict(link)


def _language_if_readable(texts: Sequence[str]) -> Language:
    """Return the texts' language. Why a text is refused is said later, under the controls."""
    try:
        return language_of_texts(texts)
    except ProbingError:
        return ENGLISH


def _model_menu(studies: Sequence[Study], usual: Study) -> Study:
    by_name = {study.name: study for study in studies}
    name = offered(_STUDY, st.query_params.get(_STUDY) or None, by_name)
    if not name:
        st.query_params.pop(_STUDY, None)
        name = usual.name
    st.selectbox(
        "Model",
        list(by_name),
        list(by_name).index(name),
        lambda option: model_title(by_name[option].model.name),
        width=175,
        **wired(_STUDY, name, _choose),
    )
    return by_name[name]


def _choose(study: str) -> None:
    st.query_params[_STUDY] = study


def _results(texts: list[str], probes: ProbeSet, language: Language) -> list[WordByWord] | None:
    """Return the result for each text, or None while a download or a full server is awaited."""
    results = ready_word_by_word(texts, probes)
    if results:
        return results
    reason = ""
    if language != ENGLISH and probes.model.name == MULTILINGUAL_MODEL:
        reason = f"This text is taken to be in {language.name}, which needs the multilingual model."
    if not model_is_ready(probes.model, "surprise_download", reason):
        return None
    with st.spinner("Reading word by word…"):
        return in_turn(lambda: remembered_word_by_word(texts, probes), "surprise")


def _show_results(results: list[WordByWord], study: Study, language: Language) -> None:
    # The notes have a place even when there are none, so that the player under them stays mounted.
    with st.container(gap="xsmall"):
        for note in cautions(results, language, Language.of(study.corpus.language)):
            st.warning(literal(note), icon=":material/info:")
        show_answer(surprise_answer(results))
    figure = SteppedFigure(results)

    def files(column: int) -> list[File]:
        return pictured(f"surprise-{column + 1}", lambda: standalone_svg(figure.whole_svg(column)))

    data = figure.as_data()
    show_player("surprise/steps.js", "surprise/steps.css", "surprise_steps", data, files)
    example = example_of([result.surprisal.text for result in results])
    if example:
        st.markdown(f"**{literal(example.title)}.** {literal(example.point)}")
    st.caption(literal(f"{how_it_is_read(results[0])} {_LIMIT}"))


def _offer_other_model(study: Study, studies: Sequence[Study]) -> None:
    """Offer a step from BERT to GPT-2 or back, whose examples are both stored."""
    for other in studies:
        if other.model.name in STORED_MODELS and other.name != study.name:
            label = f"Try {model_title(other.model.name)}"
            st.button(label, "surprise_other", on_click=_choose, args=(other.name,))
            return
