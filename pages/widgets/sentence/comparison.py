"""The choice of the second picture: of another sentence, another layer or another model."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from pages.widgets.links import offered, say_lost
from pages.widgets.sentence.choices import Choices, ComparisonChoices
from pages.widgets.sentence.inputs import read_as_chosen
from pages.widgets.state import wired
from probing.corpus.language import ENGLISH, Language
from probing.corpus.twin import can_have_twin, nonsense_twin
from probing.errors import ProbingError, shorten
from probing.formalisms import ENHANCED
from probing.sentence.baselines import matching_probe
from probing.sentence.menus import model_menu
from probing.sentence.outcome import ViewRequest
from probing.sentence.probes import load_probes
from probing.sentence.result import Analysis
from probing.sentence.sentences import Sentence, enhanced_counterpart
from probing.structural.readers import READERS
from probing.study.store import Study

_LAYER = "sentence_second_layer"


class ComparisonRow:
    """The row of controls for a comparison. Making one puts it on the page."""

    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        row = st.container(horizontal=True, vertical_alignment="center")
        self._controls = row.container(
            horizontal=True, vertical_alignment="center", key="sentence_second"
        )
        row.button(
            "Stop comparing", icon=":material/close:", on_click=choices.compare, args=(None,)
        )

    def choose(self, first: ViewRequest, peers: Sequence[Study]) -> ViewRequest | None:
        """Show the controls, and return what the second picture shows once that is chosen."""
        comparison = self._choices.comparison
        with self._controls:
            if comparison.kind == "layer":
                return _other_layer(comparison, first)
            if comparison.kind == "model":
                return _other_model(comparison, first, peers)
            _ask_sentence(self._choices, first.sentence)
        sentence = _other_sentence(self._choices, first.sentence)
        return first._replace(sentence=sentence) if sentence else None

    def offer_twin(self, first: Analysis) -> None:
        """Offer a nonsense twin as the second sentence. It is made from the first one's tree."""
        comparison, tree = self._choices.comparison, first.reference
        is_english = Language.of(first.probes.corpus.language) == ENGLISH
        if comparison.kind == "sentence" and is_english and tree and can_have_twin(tree):
            self._controls.button(
                "Nonsense twin",
                icon=":material/shuffle:",
                help="The first sentence's function words and endings, around invented stems.",
                on_click=lambda: setattr(comparison, "text", nonsense_twin(tree)),
            )


def _ask_sentence(choices: Choices, first: Sentence) -> None:
    source, comparison = choices.source, choices.comparison
    if comparison.text is None:
        # The box starts with the text as it was typed, if it is this sentence and no more.
        alone = not source.upload and "".join(source.text.split()) == "".join(first.words)
        if first.graph:
            comparison.text = ""
        elif alone:
            comparison.text = source.text
        else:
            comparison.text = " ".join(first.words)
    if first.formalism.is_tree:
        placeholder = "Type the second sentence and press Enter, or paste its CoNLL-U"
    else:
        placeholder = f"Paste the second {first.formalism.noun}"
    st.text_area(
        "The second sentence",
        comparison.text,
        placeholder=placeholder,
        label_visibility="collapsed",
        height="content",
        **wired("sentence_second_text", comparison.text, partial(setattr, comparison, "text")),
    )


def _other_sentence(choices: Choices, first: Sentence) -> Sentence | None:
    source, text = choices.source, choices.comparison.text or ""
    sentences, skipped = read_as_chosen(text, choices)
    if skipped:
        line, reason = skipped[0]
        raise ProbingError(f"The second sentence cannot be read. Line {line}: {reason}")
    if len(sentences) > 1:
        raise ProbingError(f"The second box holds {len(sentences)} sentences. Give it one.")
    if not sentences:
        return None
    sentence = sentences[0].aligned()
    if source.structure == ENHANCED.name:
        sentence = enhanced_counterpart(sentence, text) or sentence
    elif source.as_tree and not sentence.formalism.is_tree:
        sentence = sentence.as_text(source.reference)
    if first.formalism.aligner and not sentence.graph:
        raise ProbingError(
            f"Only the aligned words of the first {first.formalism.noun} are probed, so it cannot "
            "be compared with plain text. Paste a second graph, or choose Links above."
        )
    if (sentence.words, sentence.graph) == (first.words, first.graph):
        st.caption("The two are the same so far. Change a word to make a minimal pair.")
        return None
    return sentence


def _other_layer(comparison: ComparisonChoices, first: ViewRequest) -> ViewRequest | None:
    layers = first.probes.stacks[first.variant].layers
    if not READERS[first.variant].by_layer:
        st.caption("This probe reads every layer at once. Choose another to compare two layers.")
        return None
    if len(layers) == 1:
        st.caption("This study has probes at one layer only. Choose another study.")
        return None
    layer = offered("compare_layer", comparison.layer, layers, _LAYER)
    if layer is None:
        layer = layers[-1] if first.layer == layers[0] else layers[0]
    comparison.layer = layer
    second = first._replace(layer=layer)
    _ask_layer(comparison, second, "Second layer")
    return second


def _other_model(
    comparison: ComparisonChoices, first: ViewRequest, peers: Sequence[Study]
) -> ViewRequest | None:
    study = _ask_model(comparison, peers)
    if not study:
        return None
    probes = load_probes(study)
    layer, variant = matching_probe(probes, comparison.layer, first.variant)
    layers = [layer] if READERS[variant].by_layer else []
    comparison.layer = offered("compare_layer", comparison.layer, layers, _LAYER)
    second = ViewRequest(first.sentence, probes, layer, variant)
    _ask_layer(comparison, second, "Its layer")
    return second


def _ask_layer(comparison: ComparisonChoices, second: ViewRequest, label: str) -> None:
    layers = second.probes.stacks[second.variant].layers
    if len(layers) > 1:
        st.markdown(label, width="content")
        slid = wired(_LAYER, second.layer, partial(setattr, comparison, "layer"))
        st.select_slider(label, layers, second.layer, label_visibility="collapsed", **slid)


def _ask_model(comparison: ComparisonChoices, peers: Sequence[Study]) -> Study | None:
    def pick(name: str | None) -> None:
        comparison.study, comparison.layer = name, None

    labels = model_menu(peers)
    if comparison.study and comparison.study not in labels:
        name = shorten(comparison.study)
        say_lost(f"{name} is not another study of this corpus, so it is not compared.")
        comparison.study = None
    if not labels:
        st.caption("No other study of this corpus has a distance probe. Run one on *Your study*.")
        return None
    place = list(labels).index(comparison.study) if comparison.study else None
    st.selectbox(
        "The second model",
        list(labels),
        place,
        labels.__getitem__,
        width=260,
        placeholder="Choose the second model",
        label_visibility="collapsed",
        **wired("sentence_second_study", comparison.study, pick),
    )
    return next((study for study in peers if study.name == comparison.study), None)
