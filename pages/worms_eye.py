"""Worm's Eye: which parts of the graph carry what a layer holds?"""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from pages.widgets import exhibits as show
from pages.widgets.answers import show_answer
from pages.widgets.links import linked_menu
from pages.widgets.messages import literal
from pages.widgets.sentence.pictures import show_pictures
from pages.widgets.studies import (
    choose,
    choose_recipe,
    choose_study,
    open_studies,
    remembered,
    show_origin,
)
from probing.birdseye.perturb import Group
from probing.birdseye.recipes import recipe_in_prose
from probing.figures.perturbed_nodes import perturbed_diagram
from probing.findings import mil, published
from probing.findings.example import example_for
from probing.findings.exhibit import Exhibit
from probing.findings.shares import shares_on
from probing.findings.worms_answer import answer_without_mil
from probing.glossary import explained, glosses
from probing.study.store import Study
from probing.study.table import RANDOM_WORDS, TAG_WINDOW, control_title

TERMS = (
    "graph", "head", "dependent", "relation", "tag", "phrase", "AMR", "vector", "BERT", "layer",
    "control", "mutual information", "critic", "MIG", "MIL", "recipe", "tag window",
)  # fmt: skip
FORMULAS = rf"""
$$
\mathrm{{MIL}} = 1 - \frac{{\hat I(X;Z') - \hat I(R;Z)}}{{\hat I(X;Z) - \hat I(R;Z)}}
$$

$X$ is a layer's word vectors, $Z$ the graph's embedding, $R$ pure noise, and $Z'$ is $Z$ with some
of a group's nodes perturbed. Perturbing nothing gives 0, and perturbing everything gives 1.

Every group in a plot loses the same number of nodes: the budget, which is the rarest group's
count. *{control_title(RANDOM_WORDS)}* spends it on any nodes at all.
Recipe {recipe_in_prose("paper")} puts Gaussian noise in a node's place;
recipe {recipe_in_prose("relative")} puts the node at the same position of a wrong graph.

A repeat gives every group the same seed and split, so differences are paired. Their intervals
(Student's *t*) are widened so that all of a plot's hold together 95% of the time (Bonferroni).

**A word's share** comes from the critic $T$ behind MIG. Among the $b$ held-out words at one
position of sentences of one length, a word scores
$T(x,z) - \log \frac{{1}}{{b}} \sum_{{z'}} e^{{T(x,z')}}$.
A group's share is its mean score, over the mean that it gets when $x$ is the graph itself.
The share of all words is a little above MIG, which weighs all pairs at once.
"""
SHARES = (
    "A cell is a **share**: how well a layer places a kind of word in the graph, from 0 (not at "
    "all) to 1 (as well as the graph itself). *All words* is the average."
)
SHARES_IN_DETAIL = (
    "MIL tells how much there is to lose at a kind of word, and a share how well the model knows "
    "that kind. Neither says why: some kinds are easy to place from the nearby parts of speech "
    f"alone, as the column *{control_title(TAG_WINDOW)}* shows where a corpus has tags. A relation "
    "stands for its dependents, and *head 2 away* for words two steps from their head in the text."
)
FROM_ELSEWHERE = "The recipe and sample of the MIL above have no shares, so these are another's."
# On a phone the heat map scrolls sideways, since its numbers would shrink past reading.
# Its toolbar would be cut off there, and so is left out.
SCROLLING = """<style>
@media (max-width: 900px) {
.st-key-shares [class*="st-key-chart-frame"] > :first-child { overflow: auto hidden !important }
.st-key-shares [class*="st-key-chart-frame"] > :first-child > * { min-width: 720px }
.st-key-shares .modebar { display: none !important }
}
</style>"""


def show_mil(study: Study, studies: Sequence[Study]) -> tuple[Exhibit, mil.Panel] | None:
    """Show the MIL figure, and return it with its panel, or None if the study lacks it."""
    recipes = remembered(mil.mil_recipes, study)
    if not recipes:
        show_answer(remembered(answer_without_mil, study))
        show.show_missing(study, studies, "MIL", "mil", mil.mil_recipes)
        return None
    with options:
        panels = remembered(mil.mil_panels, study, choose_recipe(recipes))
    with controls:
        alone = "This study has one set of groups. An AMR has relations, and no tags."
        chosen = choose("Groups", list(panels), "groups", alone=alone, label_visibility="collapsed")
    panel = panels[chosen]
    layers = remembered(mil.mil_layers, study, panel)
    if not layers:
        show_answer(remembered(answer_without_mil, study))
        show.show_findings(mil.left_out(study, panel))
        what = f"MIL for these {panel.family}"
        probes = f"mil --{panel.family} NAMES"
        show.show_missing(study, studies, what, probes, mil.mil_recipes)
        return None
    with options:
        alone = "MIL was measured at this layer only."
        layer = int(
            choose("Layer", list(map(str, layers[::-1])), "layer", explained("layer"), alone)
        )
    main = show.listed("mil", study, panel, layer)
    claim = published.MIL.get((study.corpus.graph, panel.family))
    show.show_main(
        main,
        "mil",
        f"{literal(glosses(names_in(main)))}\n\n{explained('MIL')} A kind of word *matters* if "
        "giving it wrong places in the graph loses information. Compare each box with "
        f"*{control_title(RANDOM_WORDS)}*. A dot is one repeat of the measurement; a box spans the "
        "middle half, with the mean dashed.",
        study,
        f"Published, from another and far larger corpus. {claim}" if claim else "",
    )
    return main, panel


def show_shares(study: Study, studies: Sequence[Study], panel: mil.Panel | None) -> Exhibit | None:
    """Show and return the heat map, on the sample of the MIL above it if that has shares."""
    st.header("What each kind of word holds")
    sample = (panel.recipe, panel.sentences) if panel else ()
    shares: Exhibit | None = show.listed("mig-share", study, *sample)
    if shares is None:
        what = "shares by kind of word"
        show.show_missing(study, studies, what, "mig_share", partial(show.listed, "mig-share"))
        return None
    st.markdown(SHARES)
    if panel and remembered(shares_on, study, panel.recipe, panel.sentences) is None:
        st.caption(f"{FROM_ELSEWHERE} {literal(shares.sample)}")
    with st.container(key="shares"):
        show.show_chart(shares, "shares")
    st.html(SCROLLING)
    st.caption(literal(glosses(series.name for series in shares.chart.series)))
    show.show_words(shares, SHARES_IN_DETAIL)
    return shares


def names_in(exhibit: Exhibit) -> list[str]:
    return [str(point.x) for point in exhibit.chart.series[0].points]


def show_example(study: Study, main: Exhibit, panel: mil.Panel) -> None:
    st.header("Which words does a group misplace?")
    picture, words = st.columns([2, 1], gap="medium")
    with words:
        name = linked_menu("Group", "example", names_in(main), width=250)
        example = example_for(study.corpus, Group(panel.family, name))
        st.markdown(literal(example.description))
        st.caption(
            "To perturb a word is to misplace it in the graph. A tag marks the words that carry "
            "it, a relation both of its ends, and a phrase label the words whose smallest phrase "
            "has it. Each group has as many of its words drawn. The example is model-labelled."
        )
    with picture:
        show_pictures(perturbed_diagram(example), key="perturbed_example")
    if main.table is not None and not main.table.empty:
        with st.expander("Every pair's difference in MIL, with its interval"):
            show.show_table(main.table, "Paired differences in MIL")


show.show_title("Worm's Eye", "Which words matter, and which are known best?", *TERMS)
studies = open_studies()
controls, options = show.control_rows()
with controls:
    study = choose_study(studies, "mil")
show_origin(study)
losses = show_mil(study, studies)

shares = show_shares(study, studies, losses[1] if losses else None)

if losses and study.corpus.formalism.example:
    show_example(study, *losses)
others = show.show_other_charts("worms_eye", study, studies, placed=("mil", "mig-share"))
with st.expander("Formulas and controls"):
    st.markdown(FORMULAS)
show.show_data([losses[0] if losses else None, shares, *others], "worms-eye.csv")
