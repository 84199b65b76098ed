"""The study, the variant and the layer."""

from functools import partial

import streamlit as st

from pages.widgets.links import offered, say_lost
from pages.widgets.messages import literal
from pages.widgets.sentence.choices import Choices
from pages.widgets.sentence.pictures import show_strip
from pages.widgets.state import wired
from pages.widgets.studies import about_measures, about_probes
from probing.encoders.names import BASELINE_RULES, describe
from probing.figures.palette import model_colour
from probing.figures.sentence_strip import uuas_strip
from probing.findings.names import material_of, model_title
from probing.glossary import explained
from probing.sentence.menus import of_same_corpus, probe_menu
from probing.sentence.probes import ProbeSet
from probing.sentence.result import Analysis, LayerView
from probing.study.catalog import all_studies
from probing.study.choosing import studies_of
from probing.study.store import Study


def choose_study(choices: Choices, kind: str, usual: str | None) -> tuple[Study, list[Study]]:
    """Show the Study menu, and return the chosen study with the others of its corpus.

    A study of the other kind of graph gives way to one of the same model, if there is one.
    """
    studies = {study.name: study for study in studies_of(kind)}
    name = choices.study
    if name not in studies:
        others = []
        if name:
            others = [study for study in all_studies().studies if study.corpus.graph != kind]
        model = next((study.model for study in others if study.name == name), None)
        if not model:
            choices.study = offered("study", name, studies)
        elif "sentence_study" not in st.session_state:  # or else the visitor changed the input
            say_lost(f"The study {name} is of another kind of graph, so another reads this one.")
        first = usual if usual and usual in studies else next(iter(studies))
        name = next((key for key, study in studies.items() if study.model == model), first)

    def pick(chosen: str) -> None:
        choices.study, choices.layer = chosen, None

    listed = list(studies.values())
    labels = probe_menu(listed)
    st.selectbox(
        "Study",
        list(labels),
        list(labels).index(name),
        format_func=labels.__getitem__,
        help=_about(studies[name]),
        **wired("sentence_study", name, pick),
    )
    return studies[name], of_same_corpus(studies[name], listed)


def choose_variant(choices: Choices, probes: ProbeSet) -> str:
    choices.variant = offered("variant", choices.variant, probes.variants, "sentence_variant")
    variant = choices.variant or probes.variants[0]
    st.segmented_control(
        "Probe",
        probes.variants,
        default=variant,
        required=True,
        help=about_probes(probes.variants),
        **wired("sentence_variant", variant, partial(setattr, choices, "variant")),
    )
    return variant


def choose_layer(choices: Choices, analysis: Analysis, variant: str) -> LayerView:
    best, kind = analysis.probes.choose(None, variant)
    layers = analysis.probes.stacks[kind].layers
    choices.layer = offered("layer", choices.layer, layers, "sentence_layer")
    view = analysis.view(choices.layer, kind)

    def pick(layer: object) -> None:
        choices.layer = layer if isinstance(layer, int) else None

    if len(layers) == 1:
        st.caption(f"This study has probes at layer {best} only.")
        return view
    with st.container(gap=None, key="sentence_layers"):
        scores = analysis.scores_by_layer(kind)
        title = analysis.measure.title
        st.markdown(
            "Layer, with this sentence's score at each" if scores else "Layer",
            help=f"{explained('layer')} Over many sentences, layer {best} is the best.\n\n"
            f"{about_measures([analysis.measure])} Punctuation is left out. The dashed line is "
            f"{describe(analysis.baseline)}, which {BASELINE_RULES[analysis.baseline]}.",
        )
        if len(scores) == len(layers):
            colour = model_colour(analysis.probes.model.name)
            chain = analysis.baseline_counts
            show_strip(uuas_strip(scores, view.layer, chain.share or 0, colour, title), pick)
        wiring = wired("sentence_layer", view.layer, pick)
        st.select_slider("Layer", layers, view.layer, label_visibility="collapsed", **wiring)
    return view


def _about(study: Study) -> str:
    about = f"These read {model_title(study.model.name)}, and learned from {material_of(study)}."
    return f"{explained('study')} {literal(about)}"
