"""The second picture: of another sentence, another layer or another model."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from pages.widgets.links import offered, say_lost
from pages.widgets.sentence.choices import Choices, Compared
from pages.widgets.sentence.language import read_as_chosen
from pages.widgets.sentence.waiting import analysis_of
from pages.widgets.state import wired
from probing.corpus.language import ENGLISH, Language
from probing.errors import ProbingError, shorten
from probing.formalisms import ENHANCED
from probing.sentence.baselines import matching_view
from probing.sentence.menus import model_menu
from probing.sentence.probes import load_probes
from probing.sentence.result import LayerView
from probing.sentence.sentences import enhanced_counterpart
from probing.sentence.twin import can_have_twin, nonsense_twin
from probing.study.store import Study

_LAYER = "sentence_second_layer"
_MENU: dict[str, Compared] = {
    "With another sentence": "sentence",
    "With another layer": "layer",
    "With another model": "model",
}


def compare_menu(choices: Choices) -> None:
    st.menu_button(
        "Compare",
        list(_MENU),
        key="sentence_compare",
        icon=":material/compare:",
        on_click=lambda: choices.compare(_MENU[st.session_state["sentence_compare"]]),
    )


def second_view(choices: Choices, view: LayerView, peers: Sequence[Study]) -> LayerView | None:
    """Draw the controls of the comparison, and return the second view once there is one."""
    row = st.container(horizontal=True, vertical_alignment="center")
    controls = row.container(horizontal=True, vertical_alignment="center", key="sentence_second")
    row.button("Stop comparing", icon=":material/close:", on_click=choices.compare, args=(None,))
    if choices.comparing == "sentence":
        with controls:
            _ask_sentence(choices, view)
        return _other_sentence(choices, view)
    if choices.comparing == "layer":
        with controls:
            return _other_layer(choices, view)
    with controls:
        study = _ask_model(choices, peers)
    if not study:
        return None
    other = analysis_of(view.analysis.sentence, load_probes(study), "second")
    if not other:
        return None
    second = matching_view(view, other, choices.second_layer)
    choices.second_layer = offered("compare_layer", choices.second_layer, [second.layer], _LAYER)
    with controls:
        _ask_layer(choices, second, "Its layer")
    return second


def _ask_sentence(choices: Choices, view: LayerView) -> None:
    def take(text: str) -> None:
        choices.second_text = text

    words, formalism = view.analysis.words, view.analysis.sentence.formalism
    if choices.second_text is None:
        # The box starts with the text as it was typed, if it is this sentence and no more.
        alone = not choices.upload and "".join(choices.text.split()) == "".join(words)
        if view.analysis.sentence.graph:
            take("")
        elif alone:
            take(choices.text)
        else:
            take(" ".join(words))
    if formalism.is_tree:
        placeholder = "Type the second sentence and press Enter, or paste its CoNLL-U"
    else:
        placeholder = f"Paste the second {formalism.noun}"
    st.text_area(
        "The second sentence",
        choices.second_text,
        placeholder=placeholder,
        label_visibility="collapsed",
        height="content",
        **wired("sentence_second_text", choices.second_text, take),
    )
    tree = view.analysis.reference
    if (
        tree
        and can_have_twin(tree)
        and Language.of(view.analysis.probes.corpus.language) == ENGLISH
    ):
        st.button(
            "Nonsense twin",
            icon=":material/shuffle:",
            help="The first sentence's function words and endings, around invented stems.",
            on_click=lambda: take(nonsense_twin(tree)),
        )


def _other_sentence(choices: Choices, view: LayerView) -> LayerView | None:
    sentences, skipped = read_as_chosen(choices.second_text or "", choices)
    if skipped:
        line, reason = skipped[0]
        raise ProbingError(f"The second sentence cannot be read. Line {line}: {reason}")
    if len(sentences) > 1:
        raise ProbingError(f"The second box holds {len(sentences)} sentences. Give it one.")
    if not sentences:
        return None
    sentence = sentences[0].aligned()
    if choices.structure == ENHANCED.name:
        sentence = enhanced_counterpart(sentence, choices.second_text or "") or sentence
    elif choices.as_tree and not sentence.formalism.is_tree:
        sentence = sentence.as_text(choices.reference)
    first = view.analysis.sentence
    if first.formalism.aligner and not sentence.graph:
        raise ProbingError(
            f"Only the aligned words of the first {first.formalism.noun} are probed, so it cannot "
            "be compared with plain text. Paste a second graph, or choose Dependency tree above."
        )
    if (sentence.words, sentence.graph) == (first.words, first.graph):
        st.caption("The two are the same so far. Change a word to make a minimal pair.")
        return None
    analysis = analysis_of(sentence, view.analysis.probes, "second")
    return analysis.view(view.layer, view.variant) if analysis else None


def _other_layer(choices: Choices, view: LayerView) -> LayerView | None:
    layers = view.analysis.probes.stacks[view.variant].layers
    if len(layers) == 1:
        st.caption("This study has probes at one layer only. Choose another study.")
        return None
    if offered("compare_layer", choices.second_layer, layers, _LAYER) is None:
        choices.second_layer = layers[-1] if view.layer == layers[0] else layers[0]
    second = view.analysis.view(choices.second_layer, view.variant)
    _ask_layer(choices, second, "Second layer")
    return second


def _ask_layer(choices: Choices, second: LayerView, label: str) -> None:
    layers = second.analysis.probes.stacks[second.variant].layers
    if len(layers) > 1:
        st.markdown(label, width="content")
        slid = wired(_LAYER, second.layer, partial(setattr, choices, "second_layer"))
        st.select_slider(label, layers, second.layer, label_visibility="collapsed", **slid)


def _ask_model(choices: Choices, peers: Sequence[Study]) -> Study | None:
    def pick(name: str | None) -> None:
        choices.second_study, choices.second_layer = name, None

    labels = model_menu(peers)
    if choices.second_study and choices.second_study not in labels:
        name = shorten(choices.second_study)
        say_lost(f"{name} is not another study of this corpus, so it is not compared.")
        choices.second_study = None
    if not labels:
        st.caption("No other study of this corpus has a distance probe. Run one on *Your study*.")
        return None
    place = list(labels).index(choices.second_study) if choices.second_study else None
    st.selectbox(
        "The second model",
        list(labels),
        place,
        labels.__getitem__,
        width=260,
        placeholder="Choose the second model",
        label_visibility="collapsed",
        **wired("sentence_second_study", choices.second_study, pick),
    )
    return next((study for study in peers if study.name == choices.second_study), None)
