"""Under the main picture: whose reference it is, and the details that can be opened."""

import threading
from collections.abc import Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets.messages import literal
from pages.widgets.sentence.choices import OverlayChoices
from pages.widgets.state import wired
from probing.annotate.parser.shipped import ENGLISH_ONLY
from probing.encoders.names import DEFAULT_MODEL, is_baseline
from probing.findings.names import corpus_title
from probing.findings.wording import counted
from probing.sentence.baselines import BaselineTree, what_it_is
from probing.sentence.languages import multilingual_accuracy
from probing.sentence.menus import baseline_studies
from probing.sentence.notes import margins_of, source_note
from probing.sentence.parser_bias import ParserBias, bias_record, english_uas
from probing.sentence.result import LayerView
from probing.study.store import Study

# Python runs one thread at a time. Visitors who draw these together only slow each other's trees.
_DRAWING = threading.Lock()
_OPENED = "sentence_opened_details"
_ALIGNED_BY = {
    "given": "with the alignment that came with it",
    "aligner": "which came unaligned, so our aligner matched its nodes to the words",
    "corrected": "with the alignment as you corrected it",
}
_POINTING = "Point at a word to light its edges, or at a label for its meaning."
_PHRASES = (
    "A phrase is a group of words that belong together. The probe finds the groups, and does not "
    "name them. Single words, the whole sentence and punctuation are not scored."
)
_HOW_TO_ADD = (
    "This corpus has no other baseline yet. To add one, study it on the page *Your study* with "
    "`proj0`, `untrained`, `decay0` or `embeddings` as the model."
)
_METHOD = r"""
A probe is one linear map $B$, fitted on a corpus while the model stays frozen. The distance probe
makes $\lVert B(h_i - h_j) \rVert^2$ match the number of edges between words $i$ and $j$; the tree
shown is the minimum spanning tree of those distances. The depth probe, a second map, makes
$\lVert B h_i \rVert^2$ match the depth of word $i$; the shallowest word is the root, and the arrows
point away from it. The *labelled* probe needs no second map: each relation has a direction in its
space, and it takes the tree whose edges are shortest and best follow those directions.

For phrases, two words' depths and distance together tell how deep their smallest shared phrase
lies. The words that share the deepest phrase are joined first, and so on up to the sentence.

A match with a gold tree shows that the structure *can be read* from the vectors. It does not show
that the model uses it. A match with a parser's tree shows only that the two agree. One sentence is
an anecdote: the Structural probe page has corpus scores and baselines.
"""


def explain_baseline(baseline: BaselineTree, peers: Sequence[Study]) -> None:
    how = "" if baseline_studies(peers) else f" {_HOW_TO_ADD}"
    st.caption(f"**The lower tree is a baseline's.** {literal(baseline.explanation)}{how}")


def explain_picture(
    view: LayerView, is_example: bool, probe_is_drawn: bool, graph_is_drawn: bool
) -> None:
    analysis = view.analysis
    if analysis.sentence.formalism.aligner:
        lines = [_about_amr(view, is_example, graph_is_drawn)]
    elif analysis.formalism.has_phrases:
        lines = [
            _PHRASES,
            _about_reference(view, is_example),
            literal(source_note(analysis.probes.corpus)),
        ]
    else:
        below = ""
        if probe_is_drawn:
            below = _about_lower_tree(view)
        lines = [f"{below}{_POINTING} {_about_reference(view, is_example)}"]
    corpus = analysis.probes.stacks[view.variant].test_uuas.get(view.layer)
    if corpus is not None and not _bias_gives_test_score(view):
        name = literal(corpus_title(analysis.probes.corpus))
        doubts = literal(analysis.probes.stacks[view.variant].doubts(view.layer))
        whose = "this probe's" if probe_is_drawn else "the chosen study's"
        score = f"{analysis.measure.title} is {corpus:.1%}{doubts}"
        lines.append(f"On the test sentences of {name}, {whose} {score}.")
    lines.append(literal(margins_of(view.analysis.probes, view.variant)))
    if probe_is_drawn and is_baseline(analysis.probes.model.name):
        lines.append(literal(what_it_is(analysis.probes.model.name)))
    st.caption(" ".join(lines))


def show_details(overlay: OverlayChoices, view: LayerView, peers: Sequence[Study]) -> None:
    """List the details, and draw those that the visitor has opened.

    All of them together would cost the server more than the model does. Their modules are imported
    late, since the main picture need not wait for Plotly.
    """
    if overlay.studies or overlay.layers:  # A link to an overlay opens on it.
        _opened_details().setdefault("depths", True)
    with st.container(gap="xsmall", key="sentence_details"):
        if view.depths is not None:
            _offer_depths(overlay, view, peers)
        _offer_distances(view)
        _offer_geometry(view)
        if _has_relation_plane(view):
            _offer_relations(view)
        st.expander("How the probe works, and what it cannot show").markdown(_METHOD)


def _offer_depths(overlay: OverlayChoices, view: LayerView, peers: Sequence[Study]) -> None:
    detail = _opened_detail("depths", "**Depth** beside other layers and models")
    if detail:
        from pages.widgets.sentence.plots import show_depths

        with detail:  # It may wait for an overlay's model, so it takes no lock.
            show_depths(overlay, view, peers)


def _offer_distances(view: LayerView) -> None:
    detail = _opened_detail("distances", "**Distances** between each pair of words")
    if detail:
        from pages.widgets.sentence.plots import show_distances

        with detail, _DRAWING:
            show_distances(view)


def _offer_geometry(view: LayerView) -> None:
    detail = _opened_detail("geometry", "**Geometry**: the words as points")
    if detail:
        from pages.widgets.sentence.geometry import show_geometry

        with detail, _DRAWING:
            show_geometry(view)


def _offer_relations(view: LayerView) -> None:
    detail = _opened_detail("relations", "**Why labels can be read**")
    if detail:
        from pages.widgets.sentence.plots import show_relations

        with detail, _DRAWING:
            show_relations(view)


def _opened_detail(name: str, title: str) -> DeltaGenerator | None:
    """Show a detail's title, and return the place to draw it if it is open."""
    opened = _opened_details()
    remember = partial(opened.__setitem__, name)
    wiring = wired(f"sentence_detail_{name}", opened.get(name, False), remember)
    detail = st.expander(title, **wiring)
    return detail if detail.open else None


def _opened_details() -> dict[str, bool]:
    """Return whether each detail is open. This outlasts a run that does not list it."""
    return st.session_state.setdefault(_OPENED, {})


def _has_relation_plane(view: LayerView) -> bool:
    if not view.parse:
        return False
    stack = view.analysis.probes.stacks[view.variant]
    return "plane" in stack.fitted[stack.layers.index(view.layer)].arrays


def _about_lower_tree(view: LayerView) -> str:
    if view.by_layer:
        return "The tree that the probe reads from the model's vectors is below the words. "
    below = f"The tree that the probe reads from the model's {view.place} is below the words. "
    if view.root is None:
        return below
    return f"{below}Its root comes from the depth probe, which reads the vectors. "


def _about_reference(view: LayerView, is_example: bool) -> str:
    if view.analysis.sentence.graph and is_example and not view.analysis.corrected:
        return "**The reference is a model-labelled example.**"
    count = len(view.analysis.corrected)
    if count:
        effect = "The probe's tree does not depend on it, and the score does."
        if view.analysis.retagged:
            effect += " Only a word that is tagged as punctuation is left out of both."
        return (
            f"**The reference is as corrected on this page**, at {counted(count, 'word')}. {effect}"
        )
    pipeline = view.analysis.sentence.pipeline
    if view.analysis.reference and pipeline:
        return (
            f"**The reference is from spaCy's {literal(pipeline.name)}, and can be wrong:** "
            "Parsescope has not measured how often."
        )
    if view.analysis.sentence.graph and view.analysis.origin != "gold":
        return "**The reference is the tree that you gave, whose file says that it is not gold.**"
    if view.analysis.origin != "parser":
        return "**The reference is your gold tree.**" if view.analysis.origin else ""
    accuracy = multilingual_accuracy(view.analysis.sentence, view.analysis.probes, view.variant)
    if accuracy:
        written = " The example is model-written." if is_example else ""
        return f"**The reference is our parser's, and can be wrong:** {literal(accuracy)}{written}"
    explanation = (
        "**The reference is our parser's, and can be wrong:** on English web text it "
        f"gives {english_uas():.1%} of words the right head."
    )
    if view.analysis.probes.model.name != DEFAULT_MODEL:
        return f"{explanation} It reads BERT-base, and may favour that model's probes a little."
    bias = _quoted_bias(view)
    if bias:
        scores = bias.in_words(view.analysis.probes.study == bias_record(ENGLISH_ONLY).study)
        explanation += f" It reads BERT too, and may share its errors: {scores}."
    return explanation


def _quoted_bias(view: LayerView) -> ParserBias | None:
    """Return how far the English parser flatters this probe, if it is the one that judges it."""
    analysis = view.analysis
    sentence, probes = analysis.sentence, analysis.probes
    is_our_parser = analysis.origin == "parser" and not sentence.graph and not sentence.pipeline
    if not is_our_parser or probes.model.name != DEFAULT_MODEL:
        return None
    return bias_record(ENGLISH_ONLY).pooled.get(view.variant)


def _bias_gives_test_score(view: LayerView) -> bool:
    """Return whether the quoted bias is of this very probe, and so gives its score against gold."""
    bias = _quoted_bias(view)
    if not bias:
        return False
    measured_study = bias_record(ENGLISH_ONLY).study
    return (measured_study, bias.layer) == (view.analysis.probes.study, view.layer)


def _about_amr(view: LayerView, is_example: bool, graph_is_drawn: bool) -> str:
    analysis = view.analysis
    scored = len(analysis.reference_edges)
    whose = "a model-written example" if is_example else "your AMR"
    parts = [f"**The reference is {whose}**, {_ALIGNED_BY[analysis.sentence.alignment]}."]
    if graph_is_drawn:
        parts.append(
            "In the graph, re-entrancies are dashed, and nodes with no word are dimmed. "
            "To correct an alignment, click a node and then its word."
        )
    lost = analysis.unrecoverable
    if lost:
        parts.append(
            f"**Any tree must miss {lost} of the {scored} scored edges**: it has no cycle."
        )
    elif scored:
        parts.append("A tree could recover every scored edge.")
    if analysis.unscored:
        parts.append(
            f"Edges that join no new pair of words are not scored: here, {analysis.unscored}."
        )
    return " ".join(parts)
