"""Rewire: does the model use the tree that a probe reads?"""

from functools import partial

import streamlit as st

from pages.widgets import exhibits as show
from pages.widgets.components import add_style, component
from pages.widgets.messages import errors_shown
from pages.widgets.rewire.choices import (
    STRENGTHS,
    TEXT_KEY,
    RewireChoices,
    current_choices,
    study_menu,
    write_link,
)
from pages.widgets.rewire.many import show_many
from pages.widgets.rewire.readings import rewired_readings, show_readings
from pages.widgets.sentence.waiting import load_default_model
from pages.widgets.state import wired
from probing.glossary import explained
from probing.sentence.probes import load_probes
from probing.sentence.rewire_examples import EXAMPLES
from probing.sentence.rewired import editable_studies, edited_kind

TERMS = "tree", "head", "root", "vector", "BERT", "layer", "probe", "control", "edit", "erasing"
LAYER = (
    f"{explained('layer')}\n\nThe vectors are moved at this one. The page opens on the layer whose "
    "trees the probe reads best."
)
STRENGTH = (
    "At 1 the probe just reads the tree. At 2 the vectors move twice as far; at 0, not at all."
)


def show_sentence(choices: RewireChoices) -> None:
    with st.container(
        horizontal=True, vertical_alignment="bottom", gap="small", key="rewire_controls"
    ):
        wiring = wired(TEXT_KEY, choices.text, choices.type)
        st.text_input("A sentence with \\_\\_\\_ for one word", choices.text, **wiring)
        texts = {example.title: example.text for example in EXAMPLES}
        st.menu_button(
            "Examples",
            list(texts),
            key="rewire_example",
            on_click=lambda: choices.start(texts[st.session_state["rewire_example"]]),
        )
        wiring = wired(
            "rewire_candidates", choices.candidates, partial(setattr, choices, "candidates")
        )
        st.text_input(
            "Words to compare",
            choices.candidates,
            placeholder="the likeliest two",
            width=140,
            **wiring,
        )
        sliders = st.container(horizontal=True, width="content", gap="medium", key="rewire_sliders")
        probes = load_probes(study_menu(choices, "study", editable_studies(), 180))
    stack = probes.stacks[edited_kind(probes)]
    choices.layer = choices.layer if choices.layer in stack.layers else None
    layer = stack.best_layer if choices.layer is None else choices.layer
    with sliders:
        wiring = wired(f"rewire_layer_{probes.key}", layer, partial(setattr, choices, "layer"))
        st.selectbox(
            "Layer", stack.layers, stack.layers.index(layer), help=LAYER, width=85, **wiring
        )
        wiring = wired("rewire_strength", choices.strength, partial(setattr, choices, "strength"))
        st.selectbox(
            "Strength",
            STRENGTHS,
            STRENGTHS.index(choices.strength),
            "{:g}".format,
            help=STRENGTH,
            width=95,
            **wiring,
        )
    with st.container(gap="xsmall"), errors_shown():
        # What is awaited has a place of its own, so that the trees stay mounted and keep the focus.
        with st.container():
            results = rewired_readings(choices, probes, layer)
        if results:
            show_readings(choices, results)


def offer_many(choices: RewireChoices) -> None:
    """Show the corpus results once they are scrolled to, or if the link asks for any of them.

    Drawn at once, their charts would keep the browser from drawing the sentence.
    """
    st.header("Over many sentences", anchor=False)
    if choices.has_scrolled or choices.menus.keys() - {"study"}:
        choices.has_scrolled = True
        show_many(choices)
        return
    seen = partial(setattr, choices, "has_scrolled", True)
    component("rewire/in_view.js")(key="rewire_in_view", on_seen_change=seen)
    st.skeleton(height=400)


choices = current_choices()
with show.show_title("Does the model use the tree?", "Click a word, then its new head.", *TERMS):
    model_status = st.container()
    add_style("rewire/page.css")
with st.container(), errors_shown():
    show_sentence(choices)
offer_many(choices)
write_link(choices)
with model_status:
    load_default_model()
