"""The Sentence page: is this sentence's tree in the model's vectors, and at which layer?"""

from functools import partial
from typing import NamedTuple

import streamlit as st

from pages.widgets.answers import offer_meanings
from pages.widgets.messages import errors_shown, literal
from pages.widgets.sentence import controls
from pages.widgets.sentence.amr import AmrEditor
from pages.widgets.sentence.choices import Choices
from pages.widgets.sentence.comparison import ComparisonRow
from pages.widgets.sentence.details import explain_baseline, explain_picture, show_details
from pages.widgets.sentence.heads import HeadRequest, chosen_head, show_heads
from pages.widgets.sentence.inputs import chosen_sentence, input_menus, input_row, usual_study
from pages.widgets.sentence.link_fields import current_choices, write_link
from pages.widgets.sentence.meaning import explain_meaning
from pages.widgets.sentence.pictures import prepare_page
from pages.widgets.sentence.stage import show_stage
from pages.widgets.sentence.take_away import offer_downloads
from pages.widgets.sentence.tree_editor import TreeEditor
from pages.widgets.sentence.waiting import analysis_of, load_default_model
from pages.widgets.sentence.word_labels import choose_property, explain_labels
from probing.encoders.names import LINEAR
from probing.figures.sentence_stage import pictures_of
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


class Slots:
    """The places under the text box, in the page's order. Making this puts them on the page.

    The controls are read before the picture is drawn, and yet they follow it. Each has a fixed
    place, so that it keeps the keyboard's focus whatever comes and goes around it.
    """

    def __init__(self) -> None:
        # Which of several sentences; progress, consent to a download, errors and warnings.
        self.status = st.container(gap="xsmall")
        self.picture = st.container(gap="xsmall", key="sentence_picture")
        controls = st.container(gap="xsmall", key="sentence_controls")
        with controls.container(horizontal=True, key="sentence_choices"):
            self.structure = st.container(width="content")
            self.study = st.container(width=300, key="sentence_source")
            self.probe = st.container(width="content")
        with controls.container(horizontal=True, vertical_alignment="center", key="sentence_menus"):
            self.lower = st.container(width="content")
            self.labels = st.container(width="content")
            self.inputs = st.container(width="content", horizontal=True)
            self.compare = st.container(width="content")
            self.correcting = st.container(width="content")
        self.opened = st.container(gap="xsmall")  # what those menus open, and its messages
        self.details = st.container()


class Computed(NamedTuple):
    outcome: SentenceOutcome
    editor: TreeEditor | None  # if the reference is a tree that can be corrected


def show_sentence(choices: Choices, given: Sentence, slots: Slots) -> None:
    structures = controls.Structures(choices.source, given)
    if structures.needs_amr:
        with slots.structure:
            structures.switch()
        with slots.picture:
            explain_meaning(choices)
        return
    amr = AmrEditor(choices.source, given) if given.formalism.aligner else None
    sentence, kind = structures.applied(amr.sentence if amr else given)
    if sentence.words:
        computed = None
        with errors_shown():
            asked, comparison = choose(choices, sentence, kind, structures, slots)
            computed = compute(choices, asked, slots)
        if computed:
            for note in computed.outcome.notes:
                st.warning(literal(note), icon=":material/info:")
            with slots.picture:
                graph_is_drawn = draw_picture(choices, computed, amr)
            draw_controls(choices, computed, comparison, slots)
            with slots.details:
                draw_details(choices, computed.outcome, asked, amr, graph_is_drawn)
            return
    # An AMR is drawn even with no analysis, since mending its alignment may be the way to one.
    if amr and not choices.source.as_tree:
        with slots.picture:
            amr.show_alone()
    if amr and sentence.graph and sentence.words:
        with slots.opened:
            amr.alignment_form()


def choose(
    choices: Choices, sentence: Sentence, kind: str, structures: controls.Structures, slots: Slots
) -> tuple[Asked, ComparisonRow | None]:
    """Show the controls that need no analysis, and return what they ask for."""
    with slots.study:
        study, peers = controls.choose_study(choices.probe, kind, usual_study(choices, sentence))
    with slots.structure:
        structures.switch()
    with slots.lower:
        lower = controls.choose_lower_tree(choices, study, peers)
    probes = load_probes(study)
    with slots.probe:
        variant = controls.choose_variant(choices.probe, probes)
    with slots.labels:
        word_property = choose_property(choices.probe, probes)
    with slots.compare:
        controls.compare_menu(choices)
    layer = controls.chosen_layer(choices.probe, probes, variant)
    first = ViewRequest(sentence, probes, layer, variant)
    head = chosen_head(choices.attention, studied_heads(study, variant))
    second = comparison = None
    if choices.comparison.kind:
        with slots.opened, errors_shown():
            comparison = ComparisonRow(choices)
            second = comparison.choose(first, peers)
    first, second = first.labelling(word_property), second and second.labelling(word_property)
    return Asked(first, second, lower, head, peers, word_property), comparison


def compute(choices: Choices, asked: Asked, slots: Slots) -> Computed | None:
    """Return what the probes read, or None while a download awaits consent.

    If the baseline or the second view cannot be had, the page says why, under the control that
    asked for it, and goes on without it.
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
    with slots.opened, errors_shown():
        baseline = compute_baseline(asked, view)
    with slots.opened, errors_shown():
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


def draw_picture(choices: Choices, computed: Computed, amr: AmrEditor | None) -> bool:
    """Show the layer, the answer and the picture. Return whether an AMR's graph is in it."""
    outcome = computed.outcome
    on_layer = partial(setattr, choices.probe, "layer")
    if amr and not choices.source.as_tree and not outcome.compared:
        graph = amr.drawing()
        show_stage(outcome, on_layer, graph=graph, on_align=amr.clicked if graph else None)
        amr.explain_if_not_drawn()
        return graph is not None
    editor = computed.editor if choices.correcting else None
    show_stage(outcome, on_layer, editor=editor)
    if editor:
        editor.guide()
    return False


def draw_controls(
    choices: Choices, computed: Computed, comparison: ComparisonRow | None, slots: Slots
) -> None:
    """Add the controls that depend on the analysis."""
    outcome, editor = computed
    if comparison:
        comparison.offer_twin(outcome.view.analysis)
    if editor:
        with slots.correcting:
            editor.switch()
    if editor and choices.correcting:
        with slots.opened:
            editor.form()


def draw_details(
    choices: Choices,
    outcome: SentenceOutcome,
    asked: Asked,
    amr: AmrEditor | None,
    graph_is_drawn: bool,
) -> None:
    view = outcome.view
    analysis = view.analysis
    with st.container():
        if outcome.compared:
            st.markdown(literal(describe_differences(*outcome.compared)))
        if outcome.baseline:
            explain_baseline(outcome.baseline, asked.peers)
        if asked.word_property:
            explain_labels(asked.word_property, outcome.drawn)
        if analysis.sentence.graph and not choices.source.is_example:
            split_note = training_note(analysis.sentence, analysis.probes)
            if split_note:
                st.caption(f":material/label: {literal(split_note)}")
        explain_picture(view, choices.source.is_example, not outcome.baseline, graph_is_drawn)
        offer_downloads(view, pictures_of(outcome))
    if amr and analysis.sentence.graph:
        amr.alignment_form()
    if asked.head and outcome.head:
        show_heads(choices.attention, asked.head, outcome.head, analysis)
    if view.by_layer:
        show_details(choices.overlay, view, asked.peers)


choices = current_choices()
with st.container(horizontal=True, vertical_alignment="center", key="title_row"):
    st.title("Is this sentence's tree in the model's vectors?", anchor=False, width="content")
    offer_meanings(*TERMS)
    model_status = st.container()
    prepare_page()
input_row(choices)
slots = Slots()
sentence = None
with slots.status, errors_shown():
    sentence = chosen_sentence(choices)
with slots.inputs:
    input_menus(choices, sentence)
if sentence:
    with slots.status, errors_shown():
        show_sentence(choices, sentence, slots)
write_link(choices)
with model_status:
    load_default_model()
