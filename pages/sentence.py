"""The Sentence page: is this sentence's tree in the model's vectors, and at which layer?"""

from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets.answers import offer_meanings, show_answer
from pages.widgets.messages import errors_shown, literal
from pages.widgets.sentence import controls
from pages.widgets.sentence.amr import AmrEditor
from pages.widgets.sentence.choices import Choices
from pages.widgets.sentence.comparison import ComparisonRow
from pages.widgets.sentence.details import explain_baseline, explain_picture, show_details
from pages.widgets.sentence.heads import HeadRequest, chosen_head, show_heads
from pages.widgets.sentence.inputs import chosen_sentence, input_row, language_menu, usual_study
from pages.widgets.sentence.link_fields import current_choices, write_link
from pages.widgets.sentence.pictures import prepare_page, show_pictures
from pages.widgets.sentence.take_away import offer_downloads
from pages.widgets.sentence.tree_editor import TreeEditor
from pages.widgets.sentence.waiting import analysis_of, load_default_model
from pages.widgets.sentence.word_labels import choose_property, explain_labels
from probing.encoders.names import LINEAR
from probing.figures.sentence_contrast import contrast_diagram
from probing.figures.sentence_tree import Picture, picture_of
from probing.sentence.baselines import BaselineTree, baseline_tree, linear_tree, matching_probe
from probing.sentence.contrast import describe_differences
from probing.sentence.heads import head_view, studied_heads
from probing.sentence.outcome import SentenceOutcome, ViewRequest
from probing.sentence.probes import load_probes
from probing.sentence.result import LayerView
from probing.sentence.sentences import Sentence
from probing.sentence.training_note import training_note
from probing.study.store import Study

TERMS = (
    "edge", "tree", "head", "root", "depth", "relation", "tag", "phrase", "AMR", "gold", "parser",
    "reference", "vector", "BERT", "layer", "probe", "UUAS", "UAS", "LAS", "bracket F1", "baseline",
)  # fmt: skip


class Asked(NamedTuple):
    """What the controls ask for."""

    first: ViewRequest
    second: ViewRequest | None  # to compare with the first
    lower: str | None  # `linear` or a baseline's study, in place of the probe's tree
    head: HeadRequest | None  # if the probe reads attention
    peers: list[Study]  # the other studies of the corpus
    word_property: str | None  # whose labels stand under the words


class Slots(NamedTuple):
    """The places among the controls that are filled once the sentence has been analysed."""

    row: DeltaGenerator
    correcting: DeltaGenerator
    status: DeltaGenerator  # for progress, consent to a download, errors and notes
    comparison: ComparisonRow | None


class Computed(NamedTuple):
    outcome: SentenceOutcome
    editor: TreeEditor | None  # if the reference is a tree that can be corrected


def show_sentence(choices: Choices, given: Sentence) -> None:
    amr = AmrEditor(choices.source, given) if given.formalism.aligner else None
    structures = controls.Structures(choices.source, given)
    sentence, kind = structures.applied(amr.sentence if amr else given)
    if sentence.words:
        computed = None
        with errors_shown():
            asked, slots = choose(choices, sentence, kind, structures)
            with slots.status:
                computed = compute(choices, asked)
        if computed:
            draw_controls(choices, computed, slots)
            draw_result(choices, computed, asked, amr)
            return
    # An AMR is drawn even with no analysis, since mending its alignment may be the way to one.
    if amr and not choices.source.as_tree:
        amr.show()
    if amr and sentence.graph and sentence.words:
        amr.alignment_form()


def choose(
    choices: Choices, sentence: Sentence, kind: str, structures: controls.Structures
) -> tuple[Asked, Slots]:
    """Show the controls that need no analysis, and return what they ask for."""
    row = st.container(horizontal=True, gap="medium", key="sentence_controls")
    with row:
        with st.container(width=270, gap=None, key="sentence_source"):
            usual = usual_study(choices, sentence)
            study, peers = controls.choose_study(choices.probe, kind, usual)
            lower = controls.choose_lower_tree(choices, study, peers)
        structures.switch()
        probes = load_probes(study)
        with st.container(width="content", gap="xsmall"):
            variant = controls.choose_variant(choices.probe, probes)
            with st.container(horizontal=True, vertical_alignment="center"):
                correcting = st.container(width="content")
                word_property = choose_property(choices.probe, probes)
    layer = controls.chosen_layer(choices.probe, probes, variant)
    first = ViewRequest(sentence, probes, layer, variant)
    head = chosen_head(choices.attention, studied_heads(study, variant))
    second = comparison = None
    status = st.container()
    if choices.comparison.kind:
        with status, errors_shown():
            comparison = ComparisonRow(choices)
            second = comparison.choose(first, peers)
    first, second = first.labelling(word_property), second and second.labelling(word_property)
    asked = Asked(first, second, lower, head, peers, word_property)
    return asked, Slots(row, correcting, status, comparison)


def compute(choices: Choices, asked: Asked) -> Computed | None:
    """Return what the probes read, or None while a download awaits consent.

    If the baseline or the second view cannot be had, the page says why and goes on without it.
    """
    first = asked.first
    analysis = analysis_of(first.sentence, first.probes, variant=first.variant)
    if not analysis:
        return None
    editor = None
    if analysis.reference and first.sentence.formalism.is_tree:
        editor = TreeEditor(choices, analysis)
        analysis = editor.analysis
    view = first.view_of(analysis)
    baseline = second = head = None
    if asked.head:
        head = head_view(analysis, asked.head.by_relation[asked.head.relation], asked.head.head)
    with errors_shown():
        baseline = compute_baseline(asked, view)
    with errors_shown():
        second = compute_second(asked, view)
    return Computed(SentenceOutcome(view, baseline, second, head), editor)


def compute_baseline(asked: Asked, view: LayerView) -> BaselineTree | None:
    if asked.lower == LINEAR:
        return linear_tree(view)
    study = next((peer for peer in asked.peers if peer.name == asked.lower), None)
    if not study:
        return None
    probes = load_probes(study)
    layer, variant = matching_probe(probes, view.layer if view.by_layer else None, view.variant)
    probes = probes.asking_if_able(asked.word_property, layer, variant)
    analysis = analysis_of(view.analysis.sentence, probes, "lower", variant)
    return baseline_tree(view, analysis) if analysis else None


def compute_second(asked: Asked, view: LayerView) -> LayerView | None:
    request = asked.second
    if not request:
        return None
    analysis = analysis_of(request.sentence, request.probes, "second", request.variant)
    if not analysis:
        return None
    if request.sentence == asked.first.sentence:
        analysis = analysis.judged_like(view.analysis)
    return request.view_of(analysis)


def draw_controls(choices: Choices, computed: Computed, slots: Slots) -> None:
    """Add the controls and the notes that depend on the analysis."""
    outcome, editor = computed
    analysis = outcome.view.analysis
    if editor:
        with slots.correcting:
            editor.switch()
    with slots.row:
        if outcome.view.by_layer:
            controls.show_layers(choices.probe, outcome.view)
        else:
            where = " To see a single attention head, scroll down." if outcome.head else ""
            st.caption(f"This probe reads every layer at once.{where}", width=260)
    if slots.comparison:
        slots.comparison.offer_twin(analysis)
    with slots.status:
        for note in outcome.notes:
            st.warning(literal(note), icon=":material/info:")
        if analysis.sentence.graph and not choices.source.is_example:
            split_note = training_note(analysis.sentence, analysis.probes)
            if split_note:
                st.caption(f":material/label: {literal(split_note)}")


def draw_result(choices: Choices, computed: Computed, asked: Asked, amr: AmrEditor | None) -> None:
    outcome, editor = computed
    view = outcome.view
    show_answer(outcome.answer)
    drawings = drawings_of(outcome)
    graph_is_drawn = False
    if amr and not choices.source.as_tree and not outcome.compared:
        graph_is_drawn = amr.show(drawings[0].svg())
    else:
        draw_trees(outcome, drawings, editor if choices.correcting else None)
    with st.container():
        if outcome.compared:
            st.markdown(literal(describe_differences(*outcome.compared)))
        if outcome.baseline:
            explain_baseline(outcome.baseline, asked.peers)
        if asked.word_property:
            explain_labels(asked.word_property, outcome.drawn)
        explain_picture(view, choices.source.is_example, not outcome.baseline, graph_is_drawn)
        offer_downloads(view, drawings)
    if amr and view.analysis.sentence.graph:
        amr.alignment_form()
    if asked.head and outcome.head:
        show_heads(choices.attention, asked.head, outcome.head, view.analysis)
    if view.by_layer:
        show_details(choices.overlay, view, asked.peers)


def drawings_of(outcome: SentenceOutcome) -> list[Picture]:
    if outcome.compared:
        return [contrast_diagram(side) for side in outcome.compared]
    if outcome.baseline:
        return [picture_of(outcome.baseline.view, outcome.baseline.title)]
    return [picture_of(outcome.view)]


def draw_trees(
    outcome: SentenceOutcome, drawings: list[Picture], editor: TreeEditor | None
) -> None:
    # The tags are under the words, unless the reference's labels of another kind took their row.
    others = [each for each in outcome.drawn[0].asked_labels if each.name != "upos"]
    shows_tags = not any(each.tally for each in others)
    with st.container(gap="xsmall"):
        with st.container():
            if editor:
                editor.guide()
        show_pictures(
            *(drawing.svg() for drawing in drawings),
            counterparts=outcome.compared[0].counterpart if outcome.compared else None,
            labels=editor.labels if editor else None,
            tags=editor.tags if editor and shows_tags else None,
            on_edit=editor.clicked if editor else None,
        )
        if editor:
            editor.form()


choices = current_choices()
with st.container(horizontal=True, vertical_alignment="center", key="title_row"):
    st.title("Is this sentence's tree in the model's vectors?", anchor=False, width="content")
    offer_meanings(*TERMS)
    model_status = st.container()
    prepare_page()
beside_text = input_row(choices)
sentence = None
body = st.container()
with body, errors_shown():
    sentence = chosen_sentence(choices)
with beside_text:
    language_menu(choices.source, sentence)
if sentence:
    with body, errors_shown():
        show_sentence(choices, sentence)
write_link(choices)
with model_status:
    load_default_model()
