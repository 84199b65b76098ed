"""The chosen sentence: its gold graph beside the probe's tree, and the way to the Sentence page."""

import streamlit as st

from pages.widgets.links import go_to
from pages.widgets.messages import errors_shown, for_visitor, literal
from pages.widgets.sentence.choices import ProbeChoices, SourceChoices
from pages.widgets.sentence.link_fields import hand_over
from pages.widgets.sentence.pictures import show_pictures
from pages.widgets.sentence.waiting import model_is_ready
from pages.widgets.treebank.controls import ChosenProbe
from probing.command_hints import without_hints
from probing.encoders.names import BASELINE_RULES, describe
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.figures.treebank import gold_pictures, probed_pictures
from probing.findings.names import model_title
from probing.limits import MAX_TYPED_CHARACTERS
from probing.sentence.models import MODELS
from probing.sentence.run import check
from probing.sentence.sentences import Submission
from probing.sentence.service import ready_analysis, remembered_analysis
from probing.treebank.bank import Bank
from probing.treebank.uploads import SentenceFile
from probing.treebank.usage import Usage
from probing.treebank.wording import split_meaning

_LONGEST_ID = 80


def show_about(bank: Bank, place: int, usage: Usage) -> None:
    flag = ":orange[:material/warning:] " if usage.seen[place] else ""
    with st.container(key="treebank_about"):
        st.markdown(f"**Sentence {place + 1}.** {flag}{split_meaning(usage, place)}")


def show_preview(bank: Bank, place: int, probe: ChosenProbe) -> bool:
    """Show a sentence's pictures, without ever waiting for a model to load.

    Return True if the probe's tree is missing only because its model is not loaded.
    """
    sentence = bank.sentence(place)
    view = None
    lacks_model = False
    with st.container(), errors_shown():
        check(sentence, probe.probes)
        analysis = ready_analysis(sentence, probe.probes)
        if analysis:
            view = analysis.view(probe.layer, probe.variant)
        elif is_loaded(probe.probes.model):
            view = remembered_analysis(sentence, probe.probes).view(probe.layer, probe.variant)
        else:
            lacks_model = True
    assert sentence.graph
    pictures = probed_pictures(view) if view else gold_pictures(sentence.graph)
    if pictures:
        show_pictures(*pictures, key="treebank_pictures")
    said = []
    if view and view.score is not None:
        analysis = view.analysis
        said.append(
            f"The probe {view.outcome}: {analysis.measure.title} {view.score:.0%}. "
            f"{describe(analysis.baseline)}, which {BASELINE_RULES[analysis.baseline]}, gets "
            f"{analysis.baseline_counts.share or 0:.0%}."
        )
    if view and view.attachment:
        said.append(
            f"The colours follow LAS: {view.attachment[1]:.0%} of the words have the right head "
            "and relation."
        )
    if sentence.alignment == "aligner":
        said.append("The graph came unaligned, so our aligner matched its nodes to the words.")
    name = f", id {bank.ids[place][:_LONGEST_ID]}" if bank.ids[place] else ""
    if view:
        said += map(without_hints, view.analysis.notes)
    said.append(f"From {bank.source(place)}{name}.")
    st.caption(literal(" ".join(said)))
    return lacks_model


def is_loaded(card: ModelCard) -> bool:
    held = MODELS.held(card)
    return bool(held and held.ended.is_set() and not held.error)


def wait_for_model(card: ModelCard) -> bool:
    """Wait for the model to load, and return whether it is ready.

    A model that failed is tried again only on request, or every click would wait for the network.
    """
    if _failure(card):
        need = f"The probe's trees and new scores need {model_title(card.name)}."
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(key="treebank_lack"):
                st.warning(literal(f"{need} {_failure(card)}"), icon=":material/cloud_off:")
            if not st.button("Try again", "treebank_retry", icon=":material/refresh:"):
                return False
    try:
        return model_is_ready(card, "treebank_download_model")
    except ProbingError:
        if _failure(card):
            st.rerun()
        raise


def _failure(card: ModelCard) -> str:
    held = MODELS.held(card)
    return for_visitor(held.error) if held and held.error else ""


def open_on_sentence_page(bank: Bank, place: int, probe: ChosenProbe) -> None:
    """Switch to the Sentence page, with this sentence and probe.

    They travel in the session as well as the URL, which has no room for a long graph.
    """
    text = bank.notation(place)
    source = SourceChoices(text)
    if len(text) > MAX_TYPED_CHARACTERS:
        source = SourceChoices("", SentenceFile(bank.name, Submission([bank.sentence(place)], [])))
    go_to("sentence", hand_over(source, ProbeChoices(probe.study.name, probe.layer, probe.variant)))
