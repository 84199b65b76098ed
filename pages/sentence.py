"""The Sentence page: is this sentence's tree in the model's vectors, and at which layer?"""

import streamlit as st

from pages.widgets.messages import errors_shown, literal
from pages.widgets.sentence import controls
from pages.widgets.sentence.amr import AmrEditor
from pages.widgets.sentence.choices import Choices, current_choices, write_link
from pages.widgets.sentence.details import explain_picture, show_details
from pages.widgets.sentence.inputs import chosen_sentence, input_row
from pages.widgets.sentence.pictures import prepare_page, show_pictures
from pages.widgets.sentence.waiting import analysis_of, load_default_model
from probing.analysis.probes import load_probes
from probing.analysis.result import View
from probing.analysis.sentences import Sentence
from probing.figures.sentence_tree import tree_svg


def probed(choices: Choices, sentence: Sentence, editor: AmrEditor | None) -> View | None:
    """Draws the controls, and gives the view that they choose."""
    row = st.container(horizontal=True, gap="medium")
    status = st.container()
    with row:
        with st.container(width=215):
            study = controls.choose_study(choices, sentence.kind)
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
        with st.container(width=190):
            controls.show_score(view)
    with status:
        for note in view.notes:
            st.warning(literal(note), icon=":material/info:")
    return view


def show_sentence(choices: Choices, sentence: Sentence) -> None:
    editor = AmrEditor(choices, sentence) if sentence.kind == "amr" else None
    if editor:
        sentence = Sentence(editor.sentence.words) if choices.as_tree else editor.sentence
    view = None
    if sentence.words:
        with errors_shown():
            view = probed(choices, sentence, editor)
    arcs = [tree_svg(view)] if view else []
    # An AMR is drawn even with no analysis, since mending its alignment may be the way to one.
    if editor and not choices.as_tree:
        editor.show(*arcs)
    elif view:
        show_pictures(*arcs)
    if view:
        explain_picture(view, choices.is_example)
    if editor and sentence.graph and sentence.words:
        editor.alignment_form()
    if view:
        show_details(view)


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
