"""The Sentence page: is this sentence's tree in the model's vectors, and at which layer?"""

from typing import NamedTuple

import streamlit as st

from pages.widgets.answers import offer_meanings, show_answer
from pages.widgets.messages import errors_shown, literal
from pages.widgets.sentence import controls
from pages.widgets.sentence.amr import AmrEditor
from pages.widgets.sentence.baselines import LowerTree
from pages.widgets.sentence.choices import Choices, current_choices, write_link
from pages.widgets.sentence.comparison import second_view
from pages.widgets.sentence.details import explain_picture, show_details
from pages.widgets.sentence.inputs import chosen_sentence, input_row
from pages.widgets.sentence.language import language_menu, usual_study
from pages.widgets.sentence.pictures import prepare_page, show_pictures
from pages.widgets.sentence.structure import Structures
from pages.widgets.sentence.take_away import offer_downloads
from pages.widgets.sentence.tree_editor import TreeEditor
from pages.widgets.sentence.waiting import analysis_of, load_default_model
from probing.figures.sentence_contrast import contrast_diagram
from probing.figures.sentence_tree import Picture, picture_of
from probing.sentence.answer import sentence_answer
from probing.sentence.baselines import BaselineTree
from probing.sentence.contrast import Side, describe_differences, sides
from probing.sentence.probes import load_probes
from probing.sentence.result import LayerView
from probing.sentence.sentences import Sentence
from probing.sentence.training_note import training_note
from probing.study.store import Study

TERMS = (
    "edge", "tree", "head", "root", "depth", "relation", "tag", "phrase", "AMR", "gold", "parser",
    "reference", "vector", "BERT", "layer", "probe", "UUAS", "UAS", "LAS", "bracket F1", "baseline",
)  # fmt: skip


class Probed(NamedTuple):
    """What the probe read from a sentence, and what is shown with it."""

    view: LayerView
    peers: list[Study]  # the other studies of its corpus
    lower: LowerTree
    baseline: BaselineTree | None  # drawn in place of the probe's tree
    compared: tuple[Side, Side] | None
    editor: TreeEditor | None  # while the tree is being corrected

    def drawings(self) -> list[Picture]:
        if self.compared:
            return [contrast_diagram(side) for side in self.compared]
        if self.baseline:
            return [picture_of(self.baseline.view, self.baseline.title)]
        return [picture_of(self.view)]


def probed(
    choices: Choices, sentence: Sentence, kind: str, structures: Structures
) -> Probed | None:
    """Draw the controls and the answer, and return what the chosen probe read.

    The result is None while a download awaits consent.
    """
    row = st.container(horizontal=True, gap="medium", key="sentence_controls")
    status = st.container()
    with row:
        with st.container(width=270, gap=None, key="sentence_source"):
            study, peers = controls.choose_study(choices, kind, usual_study(choices, sentence))
            lower = LowerTree(choices, study, peers)
            lower.menu()
        structures.switch()
        probes = load_probes(study)
        under_variant = st.container(width="content", gap="xsmall")
        with under_variant:
            variant = controls.choose_variant(choices, probes)
    with status:
        analysis = analysis_of(sentence, probes)
        if not analysis:
            return None
        is_tree = analysis.reference and sentence.formalism.is_tree
        editor = TreeEditor(choices, analysis) if is_tree else None
    if editor:
        with under_variant:
            editor.switch()
    with row:
        view = controls.choose_layer(choices, editor.analysis if editor else analysis, variant)
    with status:
        baseline = lower.baseline(view)
        second = None
        if choices.comparing:
            with errors_shown():
                second = second_view(choices, view, peers)
        for note in dict.fromkeys(view.notes + (second.notes if second else ())):
            st.warning(literal(note), icon=":material/info:")
        if sentence.graph and not choices.is_example:
            split_note = training_note(sentence, probes)
            if split_note:
                st.caption(f":material/label: {literal(split_note)}")
    show_answer(sentence_answer(view, baseline))
    compared = sides(view, second) if second else None
    return Probed(view, peers, lower, baseline, compared, editor if choices.correcting else None)


def show_trees(shown: Probed, drawings: list[Picture]) -> None:
    editor = shown.editor
    with st.container(gap="xsmall"):
        with st.container():
            if editor:
                editor.guide()
        show_pictures(
            *(drawing.svg() for drawing in drawings),
            counterparts=shown.compared[0].counterpart if shown.compared else None,
            labels=editor.labels if editor else None,
            on_edit=editor.clicked if editor else None,
        )
        if editor:
            editor.form()


def show_sentence(choices: Choices, sentence: Sentence) -> None:
    amr = AmrEditor(choices, sentence) if sentence.formalism.aligner else None
    structures = Structures(choices, sentence)
    sentence, kind = structures.applied(amr.sentence if amr else sentence)
    shown = None
    if sentence.words:
        with errors_shown():
            shown = probed(choices, sentence, kind, structures)
    drawings = shown.drawings() if shown else []
    graph_is_drawn = False
    # An AMR is drawn even with no analysis, since mending its alignment may be the way to one.
    if amr and not choices.as_tree and len(drawings) < 2:
        graph_is_drawn = amr.show(*(drawing.svg() for drawing in drawings))
    elif shown:
        show_trees(shown, drawings)
    if shown:
        with st.container():
            if shown.compared:
                st.markdown(literal(describe_differences(*shown.compared)))
            if shown.baseline:
                shown.lower.explain(shown.baseline)
            explain_picture(shown.view, choices.is_example, not shown.baseline, graph_is_drawn)
            offer_downloads(shown.view, drawings)
    if amr and sentence.graph and sentence.words:
        amr.alignment_form()
    if shown:
        show_details(choices, shown.view, shown.peers)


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
    language_menu(choices, sentence)
if sentence:
    with body, errors_shown():
        show_sentence(choices, sentence)
write_link(choices)
with model_status:
    load_default_model()
