"""The plots under the main picture: depths with their overlays, relations and distances."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from pages.widgets.charts import show_figure
from pages.widgets.links import offered
from pages.widgets.messages import errors_shown, literal
from pages.widgets.sentence.choices import OverlayChoices
from pages.widgets.sentence.waiting import analysis_of
from pages.widgets.state import wired
from probing.exports.provenance import Provenance
from probing.exports.tables import depth_table, distance_table
from probing.figures.relations import edge_points, relations_figure
from probing.figures.sentence_charts import HEATMAP_TITLES, depth_figure, distance_figures
from probing.glossary import explained
from probing.sentence.baselines import depth_curve, unequal_samples
from probing.sentence.menus import model_menu
from probing.sentence.probes import load_probes
from probing.sentence.result import Analysis, LayerView
from probing.structural.readers import DEPTH
from probing.study.choosing import has_probe
from probing.study.store import Study

_COLOUR_BAR = 80


def show_depths(overlay: OverlayChoices, view: LayerView, peers: Sequence[Study]) -> None:
    analysis = view.analysis
    account = _root_account(view)
    studies = {study.name: study for study in peers if has_probe(study, DEPTH.name)}
    labels = model_menu(list(studies.values()))
    layers = analysis.probes.stacks[DEPTH.name].layers
    st.caption(
        f"{explained('depth')} The probe guesses it from a vector's squared length, or norm. "
        + literal(account)
    )
    # The study on show is not its own overlay, and is no mistake either.
    overlay.studies = [name for name in overlay.studies if name != analysis.probes.study]
    with st.container(horizontal=True):
        _choose("Add other models", "overlay", overlay.studies, list(labels), labels.__getitem__)
        several = layers if len(layers) > 1 else ()
        _choose("Add other layers", "overlay_layers", overlay.layers, several, "Layer {}".format)
    curves = [depth_curve(analysis, layer) for layer in overlay.layers if layer != view.layer]
    others: list[Analysis] = []
    with st.container():
        # One at a time: a model's analysis is kept when the next model takes its place.
        for name in overlay.studies:
            with errors_shown():
                other = analysis_of(analysis.sentence, load_probes(studies[name]), name)
                if other:
                    curves.append(depth_curve(other, name=labels[name]))
                    others.append(other)
    also = f" Also drawn: {'; '.join(curve.name for curve in curves)}." if curves else ""
    alt = f"Depth of each word. {account}{also}"
    show_figure(
        depth_figure(view, curves),
        alt,
        lambda: depth_table(view, curves),
        Provenance.of_view(view, DEPTH.name),
        key="sentence_depths",
    )
    if others:
        samples = unequal_samples([(each, DEPTH.name) for each in (analysis, *others)])
        st.caption(f"Each added model is at its depth probe's best layer. {literal(samples)}")


def show_relations(view: LayerView) -> None:
    edges = edge_points(view)
    if edges is None:
        return
    st.caption(
        "Each point is an edge: the step from a word to its head in the probe's space. Small "
        "points are training edges, coloured by their true relation. Large ones are this "
        "sentence's, coloured by the relation that the probe gave. The plane was chosen to "
        "part the commonest relations, and hides the other dimensions."
    )
    alt = "Edges as points, by relation"
    source = Provenance.of_view(view)
    show_figure(relations_figure(edges), alt, lambda: edges, source, key="sentence_relations")


def show_distances(view: LayerView) -> None:
    source = Provenance.of_view(view)
    reading = "Each cell is a pair of words, and the brighter it is, the closer they are. "
    if view.analysis.reference:
        reading += (
            "The more the two maps look alike, the better the probe agrees with the reference."
        )
    st.caption(reading)
    for column, (name, figure) in zip(st.columns(2), distance_figures(view).items(), strict=False):
        with column.container(horizontal_alignment="center"):
            st.markdown(f"**{HEATMAP_TITLES[name]}**", text_alignment="center")
            alt = f"{HEATMAP_TITLES[name]}, for each pair of words"
            width = figure.layout.height + _COLOUR_BAR  # which keeps the cells about square
            table = partial(distance_table, view, name)
            show_figure(figure, alt, table, source, key=f"sentence_{name}_map", width=width)


def _choose(
    label: str, name: str, chosen: list[Any], options: Sequence[Any], describe: Callable[[Any], str]
) -> None:
    """Show a menu, and keep the list `chosen` in step with it and within its options."""
    key = f"sentence_{label.split()[-1]}_overlaid"

    def pick(picked: list[Any]) -> None:
        chosen[:] = picked

    chosen[:] = dict.fromkeys(
        each for each in chosen if offered(name, each, options, key) is not None
    )
    if options:
        st.multiselect(
            label,
            options,
            list(chosen),
            describe,
            placeholder=label,
            select_all=False,
            label_visibility="collapsed",
            **wired(key, list(chosen), pick),
        )


def _root_account(view: LayerView) -> str:
    if view.analysis.formalism.has_phrases:
        return "Here that is the number of phrases around the word."
    if view.shallowest is None:
        return "Punctuation cannot be the root."
    verdict = {True: ", as in the reference", False: ", unlike the reference", None: ""}
    word = view.analysis.labels[view.shallowest]
    return f"The probe puts “{word}” at the top{verdict[view.is_top(view.shallowest)]}."
