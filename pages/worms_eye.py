"""Worm's Eye: which parts of the graph carry what a layer holds?"""

from collections.abc import Sequence

import streamlit as st

from pages.widgets import exhibits as show
from pages.widgets.links import linked_menu
from pages.widgets.messages import literal
from pages.widgets.studies import choose, choose_recipe, choose_study, open_studies, remembered
from probing.birdseye.perturb import Group
from probing.figures.perturbed_nodes import perturbed_svg
from probing.findings import mil, published
from probing.findings.example import example_for
from probing.findings.exhibit import Exhibit
from probing.findings.shares import shares_by_group
from probing.glossary import glosses
from probing.study.store import Study

FORMULAS = r"""
$$
\mathrm{MIL} = 1 - \frac{\hat I(X;Z') - \hat I(R;Z)}{\hat I(X;Z) - \hat I(R;Z)}
$$

$X$ is a layer's word vectors, $Z$ the graph's embedding, $R$ pure noise, and $Z'$ is $Z$ with some
of a group's nodes perturbed. Perturbing nothing gives 0, and perturbing everything gives 1.

Every group in a plot loses the same number of nodes: the budget, which is the rarest group's
count. `random-words` spends it on any nodes at all. Recipe `paper` puts Gaussian noise in a node's
place; recipe `relative` puts the node at the same position of a wrong graph.

A repeat gives every group the same seed and split, so differences are paired. Their intervals
(Student's *t*) are widened so that all of a plot's hold together 95% of the time (Bonferroni).

**A word's share** comes from the critic $T$ behind MIG. Among the $b$ held-out words at one
position of sentences of one length, a word scores
$T(x,z) - \log \frac{1}{b} \sum_{z'} e^{T(x,z')}$.
A group's share is its mean score, over the mean that it gets when $x$ is the graph itself.
The share of all words is a little above MIG, which weighs all pairs at once.
"""
SHARES = (
    "A cell says how well a layer's vectors tell the place in the graph of one kind of word: 0 is "
    "not at all, and 1 is as well as the graph itself. Compare a row with *all words*. A relation "
    "stands for its dependents, and *head 2 away* for words two steps from their head in the text."
)
BOTH = (
    "**MIL**, above, tells how much there is to lose at a kind of word, but not how well the model "
    "knows that kind. **A share** tells that, but not why: some kinds are easy to place from the "
    "nearby parts of speech alone, as the column *tag-window* shows where a corpus has tags."
)


def show_mil(study: Study, studies: Sequence[Study]) -> tuple[Exhibit, mil.Panel] | None:
    if not (recipes := remembered(mil.mil_recipes, study)):
        show.show_missing(study, studies, "MIL", "mil", mil.mil_recipes)
        return None
    with controls:
        panels = remembered(mil.mil_panels, study, choose_recipe(recipes))
        alone = "This study has one set of groups. An AMR has relations, and no tags."
        panel = panels[choose("Groups", list(panels), "groups", alone=alone)]
    if not (layers := remembered(mil.mil_layers, study, panel)):
        show.show_findings(mil.left_out(study, panel))
        what, probes = f"MIL for these {panel.family}", f"mil --{panel.family} NAMES"
        show.show_missing(study, studies, what, probes, mil.mil_recipes)
        return None
    with controls:
        alone = "MIL was measured at this layer only. The shares, below, cover every layer."
        layer = int(choose("Layer", list(map(str, layers[::-1])), "layer", alone=alone))
    main = remembered(mil.mil_by_group, study, panel, layer)
    show.show_headlines(main.headlines)
    show.show_exhibit(
        main,
        "mil",
        "MIL is the share of information lost when a group's nodes are perturbed. A group matters "
        "more than words at large only if it stands above *random-words*. A dot is a repeat; a box "
        f"spans the middle half, with the mean dashed.\n\n{literal(glosses(names_in(main)))}",
        study,
    )
    if claim := published.MIL.get((study.corpus.graph, panel.family)):
        st.caption(f"Published, from another and far larger corpus. {claim}")
    return main, panel


def names_in(exhibit: Exhibit) -> list[str]:
    return [str(point.x) for point in exhibit.chart.series[0].points]


def show_example(study: Study, main: Exhibit, panel: mil.Panel) -> None:
    st.header("What a group perturbs")
    picture, words = st.columns([2, 1], gap="medium")
    with words:
        name = linked_menu("Group", "example", names_in(main), width=250)
        example = example_for(study.corpus, Group(panel.family, name))
        st.markdown(literal(example.description))
        st.caption(
            "For MIL, a tag marks the words that carry it, a relation both of its ends, and a "
            "phrase label the words whose smallest phrase has it. "
            "The study draws the budget from all such nodes. The example is model-labelled."
        )
    with picture:
        # `st.html` strips SVG. The builder has escaped every piece of text in this one.
        drawing = perturbed_svg(example).replace("\n", " ").replace("\r", " ")
        style = "margin-bottom: 1rem; overflow-x: auto"
        st.markdown(f'<div style="{style}">{drawing}</div>', unsafe_allow_html=True)
    if main.table is not None and not main.table.empty:
        with st.expander("Every pair's difference in MIL, with its interval"):
            show.show_table(main.table, "Paired differences in MIL")


show.show_title("Worm's Eye", "Which parts of the graph carry what a layer holds?")
studies = open_studies()
controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    study = choose_study(studies, "mil")
losses = show_mil(study, studies)

st.header("What each kind of word holds")
if shares := remembered(shares_by_group, study):
    st.markdown(BOTH)
meanings = literal(glosses(series.name for series in shares.chart.series)) if shares else ""
show.show_section(
    study,
    studies,
    shares_by_group,
    key="shares",
    what="shares by kind of word",
    probes="mig_share",
    reading=f"{SHARES}\n\n{meanings}",
)

if losses and study.corpus.formalism.example:
    show_example(study, *losses)
with st.expander("Formulas and controls"):
    st.markdown(FORMULAS)
show.show_data([losses[0] if losses else None, shares], "worms-eye.csv")
