"""The Sentence page: is this sentence's tree in the model's vectors, and at which layer?"""

from typing import NamedTuple

import streamlit as st

from pages.widgets.messages import errors_shown, literal
from pages.widgets.sentence import controls
from pages.widgets.sentence.amr import AmrEditor
from pages.widgets.sentence.baselines import LowerTree
from pages.widgets.sentence.choices import Choices, current_choices, write_link
from pages.widgets.sentence.details import explain_picture, show_details
from pages.widgets.sentence.inputs import chosen_sentence, input_row
from pages.widgets.sentence.pictures import prepare_page, show_pictures
from pages.widgets.sentence.waiting import analysis_of, load_default_model
from probing.analysis.beside import BaselineTree
from probing.analysis.probes import load_probes
from probing.analysis.result import View
from probing.analysis.sentences import Sentence
from probing.figures.sentence_tree import tree_svg
from probing.study.store import Study


class Probed(NamedTuple):
    view: View
    peers: list[Study]  # the other studies of its corpus
    lower: LowerTree
    baseline: BaselineTree | None  # drawn in place of the probe's tree


def probed(choices: Choices, sentence: Sentence, editor: AmrEditor | None) -> Probed | None:
    """Draws the controls, and gives what they choose."""
    row = st.container(horizontal=True, gap="medium")
    status = st.container()
    with row:
        with st.container(width=215, gap=None):
            study, peers = controls.choose_study(choices, sentence.kind)
            lower = LowerTree(choices, peers)
            lower.menu()
        if editor:
            editor.switch_view()
        probes = load_probes(study)
        variant = controls.choose_variant(choices, probes)
    with status:
        analysis = analysis_of(sentence, probes)
    if not analysis:
        return None
    with row:
        view = controls.choose_layer(choices, analysis, variant)
    with status:
        baseline = lower.baseline(view)
        for note in view.notes:
            st.warning(literal(note), icon=":material/info:")
    with row, st.container(width=182):
        controls.show_score(view, baseline)
    return Probed(view, peers, lower, baseline)


def show_sentence(choices: Choices, sentence: Sentence) -> None:
    editor = AmrEditor(choices, sentence) if sentence.kind == "amr" else None
    if editor:
        sentence = editor.sentence
        sentence = sentence.as_text(choices.reference) if choices.as_tree else sentence
    shown = None
    if sentence.words:
        with errors_shown():
            shown = probed(choices, sentence, editor)
    arcs = []
    if shown and shown.baseline:
        arcs = [tree_svg(shown.baseline.view, shown.baseline.title)]
    elif shown:
        arcs = [tree_svg(shown.view)]
    # An AMR is drawn even with no analysis, since mending its alignment may be the way to one.
    if editor and not choices.as_tree:
        editor.show(*arcs)
    elif shown:
        show_pictures(*arcs)
    if shown:
        with st.container():
            if shown.baseline:
                shown.lower.explain(shown.baseline)
            explain_picture(shown.view, choices.is_example, probe_is_drawn=not shown.baseline)
    if editor and sentence.graph and sentence.words:
        editor.alignment_form()
    if shown:
        show_details(choices, shown.view, shown.peers)


choices = current_choices()
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Is this sentence's tree in the model's vectors?", anchor=False, width="content")
    model_status = st.container()
    prepare_page()
input_row(choices)
with st.container(), errors_shown():
    if sentence := chosen_sentence(choices):
        show_sentence(choices, sentence)
write_link(choices)
with model_status:
    load_default_model()
