"""The probe's labels under the words: the menu that asks for them, and what they can show."""

import streamlit as st

from pages.widgets.links import offered
from pages.widgets.messages import literal
from pages.widgets.sentence.choices import ProbeChoices
from probing.corpus.properties import property_title
from probing.sentence.probes import ProbeSet
from probing.sentence.result import LayerView

_KEY = "sentence_property"
_NONE = "No labels"


def choose_property(probe: ProbeChoices, probes: ProbeSet) -> str | None:
    """Show the Word labels menu if the study has any, and return the chosen property."""
    properties = [] if probes.corpus.formalism.has_phrases else probes.properties
    if probe.word_property not in properties and _KEY in st.session_state:
        probe.word_property = None  # It was chosen on this page, under another study.
    probe.word_property = offered("property", probe.word_property, properties)
    if not properties:
        return None
    names = {_NONE: None} | {literal(property_title(name)): name for name in properties}

    def pick() -> None:
        probe.word_property = names.get(st.session_state[_KEY])

    chosen = property_title(probe.word_property) if probe.word_property else "none"
    st.menu_button(
        f"Word labels: {literal(chosen)}", list(names), key=_KEY, on_click=pick, type="tertiary"
    )
    return probe.word_property


def explain_labels(name: str, drawn: list[LayerView]) -> None:
    """Say what the row of labels is, and why a picture lacks it if one does."""
    title = literal(property_title(name))
    shown = [labels for view in drawn for labels in view.asked_labels]
    lines = []
    if shown:
        lines.append(
            f"**{title}:** a second probe labels each word from that word's vector alone, in the "
            "row marked *probe*."
        )
    if any(has != "yes" for labels in shown for has in labels.having):
        lines.append(
            f"It learned only from words that have {title}, and cannot tell whether a word does. "
            "So a word that has none, by the reference or by its tag, gets no label."
        )
    if any("maybe" in labels.having for labels in shown):
        lines.append("A label is in brackets where the word may have none.")
    if shown and not any(labels.tally for labels in shown):
        lines.append("The reference has no such labels to check them against.")
    lacking = [
        f"The study {literal(view.analysis.probes.study)} has no probe of {title} for {view.place}."
        for view in drawn
        if not view.asked_labels
    ]
    st.caption(" ".join([*lines, *dict.fromkeys(lacking)]))
