"""Worm's Eye: which parts of the graph carry what a layer holds?"""

import streamlit as st

from pages.widgets import exhibits as show
from pages.widgets.messages import literal
from pages.widgets.studies import (
    choose,
    choose_number,
    choose_recipe,
    choose_study,
    open_studies,
    remembered,
)
from probing.birdseye.perturb import Group
from probing.figures.perturbed_nodes import perturbed_svg
from probing.findings import mil, published
from probing.findings.example import example_for
from probing.findings.glosses import glosses

FORMULAS = r"""
$$
\mathrm{MIL} = 1 - \frac{\hat I(X;Z') - \hat I(R;Z)}{\hat I(X;Z) - \hat I(R;Z)}
$$

$X$ is a layer's word vectors, $Z$ the graph's embedding, $R$ pure noise, and $Z'$ is $Z$ with some
of a group's nodes perturbed. Perturbing nothing gives 0, and perturbing everything gives 1.

Every group in a plot loses the same number of nodes: the budget, which is the rarest group's
count. `random-words` spends it on any nodes at all. Recipe `paper` puts Gaussian noise in a node's
place (half noise for AMR); recipe `relative` puts the node at the same position of a wrong graph.

A repeat gives every group the same seed and split, so differences are paired. Their intervals
(Student's *t*) are widened so that all of a plot's hold together 95% of the time (Bonferroni).
"""

show.show_title("Worm's Eye", "Which parts of the graph carry what a layer holds?")
studies = open_studies()
controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    study = choose_study(studies, "mil")
if not (recipes := remembered(mil.mil_recipes, study)):
    show.show_missing("MIL", "mil")
    st.stop()

with controls:
    panels = remembered(mil.mil_panels, study, choose_recipe(recipes))
    panel = panels[choose("Groups", list(panels), "groups")]
if not (layers := remembered(mil.mil_layers, study, panel)):
    show.show_findings(mil.left_out(study, panel))
    show.show_missing(f"MIL for these {panel.family}", f"mil --{panel.family} NAMES")
    st.stop()
with controls:
    layer = choose_number("Layer", layers[::-1], "layer")

main = remembered(mil.mil_by_group, study, panel, layer)
names = [str(point.x) for point in main.chart.series[0].points]
show.show_headlines(main.headlines)
show.show_exhibit(
    main,
    "mil",
    "MIL is the share of information lost when a group's nodes are perturbed. A group matters "
    "more than words at large only if it stands above *random-words*. A dot is a repeat; a box "
    f"spans the middle half, with the mean dashed.\n\n{literal(glosses(names))}",
    study,
)
if claim := published.MIL.get((study.corpus.graph, panel.family)):
    st.caption(f"Published, from another corpus. {claim}")

st.header("What a group perturbs")
picture, words = st.columns([2, 1], gap="medium")
with words:
    name = st.selectbox("Group", names, key="example", bind="query-params", width=250)
    example = example_for(study.corpus, Group(panel.family, name or ""))
    st.markdown(literal(example.description))
    st.caption(
        "A tag marks the words that carry it, and a relation marks both of its ends. The study "
        "draws the budget from all such nodes. The example is model-labelled."
    )
with picture:
    # `st.html` strips SVG. The builder has escaped every piece of text in this one.
    drawing = perturbed_svg(example).replace("\n", " ").replace("\r", " ")
    st.markdown(f'<div style="margin-bottom: 1rem">{drawing}</div>', unsafe_allow_html=True)

if main.table is not None and not main.table.empty:
    with st.expander("Every pair, with its interval"):
        show.show_table(main.table, "Paired differences in MIL")
with st.expander("Formulas and controls"):
    st.markdown(FORMULAS)
show.show_data([main], "worms-eye.csv")
