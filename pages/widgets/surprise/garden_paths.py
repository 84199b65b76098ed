"""The shipped scores on the SAP benchmark's garden paths. They need no model."""

import streamlit as st

from pages.widgets import exhibits as show
from pages.widgets.links import linked_menu
from pages.widgets.messages import errors_shown, literal
from pages.widgets.studies import remembered
from probing.behaviour.garden_paths import CONSTRUCTIONS, NP_Z
from probing.findings.garden_paths import GardenPaths, shipped_garden_paths

_BY_NAME = {construction.name: construction for construction in CONSTRUCTIONS}


@st.fragment
def show_garden_paths() -> None:
    st.header("Does the tree come back from a garden path?", anchor="garden-paths")
    with errors_shown():
        _show(shipped_garden_paths())


def _show(results: GardenPaths) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        name = linked_menu(
            "Kind of garden path",
            "construction",
            list(_BY_NAME),
            CONSTRUCTIONS.index(NP_Z),
            format_func=lambda name: _BY_NAME[name].title,
            label_visibility="collapsed",
            width=220,
        )
        construction = _BY_NAME[name]
        st.markdown(
            f"*{literal(construction.example)}* :gray[The plain twin has what is in brackets. The "
            "second verb decides the reading.]",
            width="content",
        )
    trees = remembered(results.trees, construction)
    effects = remembered(results.effects)
    assert trees.answer
    st.markdown(f"**{literal(trees.answer.text)}** {literal(trees.answer.limit.text)}")
    left, right = st.columns([3, 2], gap="medium")
    with left:
        show.show_chart(trees, "garden-path-trees")
        st.caption(literal(trees.sample))
    with right:
        show.show_chart(effects, "garden-path-effects")
        show.show_words(effects, "The items are the Syntactic Ambiguity Processing benchmark's.")
    with st.expander("Every share of trees, in percent with its 95% interval"):
        show.show_table(remembered(results.shares), "The readings in each model's trees")
