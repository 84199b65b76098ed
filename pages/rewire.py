"""Rewire: does the model use the tree that a probe reads?"""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from pages.widgets import exhibits as show
from pages.widgets.components import add_style
from pages.widgets.messages import errors_shown
from pages.widgets.rewire.choices import (
    STRENGTHS,
    TEXT_KEY,
    RewireChoices,
    current_choices,
    menu,
    write_link,
)
from pages.widgets.rewire.readings import rewired_readings, show_readings
from pages.widgets.sentence.waiting import load_default_model
from pages.widgets.state import wired
from pages.widgets.studies import open_studies, remembered
from probing.findings import use
from probing.findings.exhibit import Exhibit
from probing.findings.peers import labels_for
from probing.glossary import explained
from probing.sentence.probes import load_probes
from probing.sentence.rewire_examples import EXAMPLES
from probing.sentence.rewired import editable_studies, edited_kind
from probing.study.store import Study

TERMS = "tree", "head", "root", "vector", "BERT", "layer", "probe", "control", "edit", "erasing"
LAYER = (
    f"{explained('layer')}\n\nThe vectors are moved at this one. The page opens on the layer whose "
    "trees the probe reads best."
)
STRENGTH = (
    "At 1 the probe just reads the tree. At 2 the vectors move twice as far; at 0, not at all."
)
REWIRING = (
    "Each sentence is rewired to a tree that wants *was*, and to one that wants *were*. The line "
    "is how far that moves the odds: 0.7 doubles them. Grey spans the random edits; the line's "
    "band is the paired 95% interval of its distance from their mean."
)
ERASING = (
    "The model chooses between two sentences that differ in one word, of which one is "
    "grammatical; guessing gets 50%. *Erasing* removes all that the probe can read at one layer. "
    "Grey spans the controls; the line's band is the paired 95% interval of its distance from "
    "their mean."
)


def study_menu(choices: RewireChoices, name: str, studies: Sequence[Study], width: int) -> Study:
    titles = dict(zip((study.name for study in studies), labels_for(studies), strict=True))
    return studies[list(titles).index(menu(choices, "Model", name, titles, width))]


def show_sentence(choices: RewireChoices) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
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
        sliders = st.container(horizontal=True, width="content", gap="medium")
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
        results = rewired_readings(choices, probes, layer)
        if results:
            show_readings(choices, results)


def show_experiment(
    choices: RewireChoices,
    study: Study,
    experiment: use.Experiment,
    chart: str,
    name: str,
    reading: str,
) -> Exhibit | None:
    groups = remembered(use.groups_in, study, experiment)
    if not groups:
        st.info("This study has no such results.", icon=":material/info:")
        return None
    group = menu(choices, "Sentences", name, {each: use.title_of(each) for each in groups})
    exhibit = show.listed(chart, study, group)
    show.show_exhibit(exhibit, name, reading)
    with st.expander("Every kind of sentence, at its strongest layer"):
        show.show_table(exhibit.table, f"Each {name} at its strongest layer")
    return exhibit


def show_many(choices: RewireChoices) -> None:
    st.header("Over many sentences", anchor=False)
    studies = [study for study in open_studies() if remembered(use.has_use, study)]
    if not studies:
        st.info("No study has these results. Add `--probes use` to a `probing study` command.")
        return
    study = study_menu(choices, "results", studies, 300)
    st.subheader("Does another tree change the verb?", anchor=False)
    rewired = show_experiment(choices, study, use.REWIRING, "rewiring", "construction", REWIRING)
    st.subheader("Does grammar suffer without the tree?", anchor=False)
    erased = show_experiment(choices, study, use.ERASING, "erasing", "suite", ERASING)
    st.caption(use.LIMIT)
    others = show.show_other_charts("rewire", study, studies, placed=("rewiring", "erasing"))
    show.show_data([rewired, erased, *others], f"{study.name}-use.csv")


choices = current_choices()
with show.show_title("Does the model use the tree?", "Click a word, then its new head.", *TERMS):
    model_status = st.container()
    add_style("rewire/page.css")
with st.container(), errors_shown():
    show_sentence(choices)
show_many(choices)
write_link(choices)
with model_status:
    load_default_model()
