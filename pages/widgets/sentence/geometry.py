"""The geometry view. It plays in the browser, with no rerun."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from pages.widgets.players import show_player
from probing.exports.frames import geometry_files
from probing.figures.sentence_geometry import GeometryFigure, geometry_figure
from probing.sentence.result import LayerView

_NO_EXACT_EMBEDDING = (
    " **No points have exactly this graph's distances**, because of its cycles, so the last "
    "picture is of the nearest that do."
)


def show_geometry(view: LayerView) -> None:
    figure = geometry_figure(view.analysis, view.variant)
    reading = "With no reference, there are no edges to draw."
    if view.analysis.reference and view.analysis.formalism.has_phrases:
        reading = (
            "Words of one phrase should lie together. A good probe resembles the last picture."
        )
    elif view.analysis.reference:
        reading = (
            "Lines are the reference's edges, and its root is bold. A good probe resembles the "
            "last picture."
        )
    if not figure.exact:
        reading += _NO_EXACT_EMBEDDING
    st.caption(f"The first two principal components, before and after the probe. {reading}")
    show_planes(figure, view.layer)
    st.caption(
        "Each picture is turned to match its neighbouring layer and scaled to fit, so only its "
        "shape matters. A plane hides the other dimensions: words that look close may be far "
        "apart, even in an exact embedding. Punctuation is left out."
    )


def show_planes(figure: GeometryFigure, layer: int, readings: Sequence[str] = ()) -> None:
    """Show the geometry's player at `layer`. `readings` has a line for each layer."""
    data = figure.as_data(layer, readings)
    files = partial(geometry_files, figure)
    show_player("sentence/planes.js", "sentence/pictures.css", "sentence_planes", data, files)
