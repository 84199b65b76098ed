"""The geometry view. It plays in the browser, with no rerun."""

import streamlit as st

from pages.widgets.sentence.pictures import show_planes
from probing.analysis.result import View
from probing.figures.sentence_geometry import geometry_figure

_NO_EXACT_EMBEDDING = (
    " **No points have exactly this graph's distances**, because of its cycles, so the last "
    "picture is of the nearest that do."
)


def show_geometry(view: View) -> None:
    st.subheader("Geometry", anchor=False)
    figure = geometry_figure(view.analysis, view.variant)
    reading = "With no reference, there are no edges to draw."
    if view.analysis.reference:
        reading = (
            "Lines are the reference's edges, and its root is bold. A good probe resembles the "
            "last picture."
        )
    st.caption(
        "The first two principal components, before and after the probe. "
        + reading
        + _NO_EXACT_EMBEDDING * (not figure.exact)
    )
    show_planes(figure, view.layer)
    st.caption(
        "Each picture is turned to match its neighbouring layer and scaled to fit, so only its "
        "shape matters. A plane hides the other dimensions: words that look close may be far "
        "apart, even in an exact embedding. Punctuation is left out."
    )
