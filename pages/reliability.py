"""Reliability: can the numbers of Bird's Eye and Worm's Eye be trusted?"""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets import exhibits as show
from pages.widgets.answers import TONES, show_answer
from pages.widgets.studies import (
    CONTROLS_EXPLAINED,
    RECIPES_EXPLAINED,
    choose_study,
    open_studies,
    show_origin,
)
from probing.birdseye.recipes import recipe_in_prose, recipe_title
from probing.findings import estimator, published
from probing.findings.controls import NEAR_ZERO
from probing.findings.exhibit import Exhibit
from probing.findings.peers import nearest_shipped
from probing.glossary import explained
from probing.study.table import POSITION, WRONG_GRAPH, control_title

TERMS = (
    "graph", "relation", "AMR", "vector", "BERT", "layer", "embedding", "control",
    "mutual information", "nat", "critic", "lower bound", "noise", "MIG", "MIL", "recipe",
    "tag window", "link prediction", "AUC",
)  # fmt: skip
WHOSE = {"relative": ": our way to measure", "paper": ": Hou and Sachan's way"}
NAMING = (
    "That recipe turns each node of a graph into numbers, starting from the node's name. Its "
    "authors name a tree's nodes by word position, and an AMR's by variable, such as *g2*. Here "
    "the same AMR graphs are named both ways. MIG can pass 1, since the score of the graph itself "
    "is an estimate too."
)
PLACED = (
    "controls", "sample-size", "naming", "noise", "gaussians", "auc-graph", "auc-vectors",
    "auc-relation", "auc-corrupted",
)  # fmt: skip
FORMULAS = rf"""
**Controls** pass when the means of *{control_title(POSITION)}* and *{control_title(WRONG_GRAPH)}*
lie within {NEAR_ZERO} of zero.
They fail when either exceeds both that and a quarter of the model's best MIG.

**AUC** is the chance that a linked pair of words outscores an unlinked pair, in held-out sentences.
With 0 or 1 hidden layers a classifier only adds a score for each word; from 2 on, the words meet.

**Noise** at share $s$ gives $Z' = (1-s)Z + s\,\sigma$, and the estimate left is

$$
\frac{{\hat I(Z';Z) - \hat I(R;Z)}}{{\hat I(Z+\epsilon;Z) - \hat I(R;Z)}}
$$

where $\hat I(R;Z)$ is the random bound. $\sigma$ is standard Gaussian for DeepWalk, and as large as
$Z$ itself for the offsets.

**The ceiling.** A critic that picks the right partner among $n$ can show at most $\log n$ nats.
The critic of recipe {recipe_in_prose("paper")} sees only a term in $x$ plus a term in $z$,
never their product.
"""


def titled(by_recipe: dict[str, Exhibit]) -> dict[str, Exhibit]:
    return {f"{recipe_title(name)}{WHOSE.get(name, '')}": each for name, each in by_recipe.items()}


def section(
    question: str,
    name: str,
    key: str,
    what: str,
    reading: str,
    of_edges: bool = False,
) -> DeltaGenerator:
    """Show the catalogue's chart `name` in an expander that marks any warning, and return that."""
    exhibit = show.listed(name, study)
    warns = exhibit and any(finding.tone == "warning" for finding in exhibit.findings)
    mark = TONES["warning" if warns else "plain"]
    fold = st.expander(f"{question} {mark}".strip())
    with fold:
        if of_edges and study.corpus.formalism.has_phrases:
            st.caption("This check predicts edges between words, and these trees have none.")
        else:
            show.show_section(
                study, studies, name, key=key, what=what, probes="reliability", reading=reading
            )
    return fold


show.show_title("Reliability", "Can the scores of Bird's Eye and Worm's Eye be trusted?", *TERMS)
studies = open_studies()
study = choose_study(studies, "gaussian_mi")
show_origin(study)
by_recipe = show.listed("controls", study)
restored = show.listed("auc-graph", study)
noise = show.listed("noise", study)
gaussians = show.listed("gaussians", study)
by_depth = show.listed("auc-vectors", study)
by_relation = show.listed("auc-relation", study)
corrupted = show.listed("auc-corrupted", study)
exhibits = [*by_recipe.values(), restored, noise, gaussians, by_depth, by_relation, corrupted]
theirs = published.CORPUS.get(study.corpus.graph)
elsewhere = f"the {theirs}, another corpus"

if by_recipe:
    panels = titled(by_recipe)
    show_answer(estimator.can_be_trusted(by_recipe))
    show.show_side_by_side(panels, "controls")
    st.caption(
        f"{RECIPES_EXPLAINED}\n\n{explained('MIG')} {CONTROLS_EXPLAINED} "
        "Whiskers are 95% intervals."
    )
    with st.expander("Details and caveats"):
        show.show_study(study)
        show.show_details(panels)
if len(by_recipe) < 2:
    show.show_missing(
        study,
        studies,
        "two recipes on one sample",
        "reliability --recipes relative,paper",
        lambda other: len(show.listed("controls", other)) > 1,
    )

by_size = show.listed("sample-size", study)
if by_size:
    st.header("Would more sentences change that?")
    panels = titled(by_size)
    show.show_side_by_side(panels, "sample-size")
    show.show_details(panels)
    st.caption(
        "A critic learns more from more sentences, so scores can be compared only on samples of "
        "one size. Each step to the right multiplies the sample. Bands are 95% intervals."
    )
    exhibits += by_size.values()

st.header("Further checks")
for named in (study, *nearest_shipped(study, studies)):
    by_naming = show.listed("naming", named)
    if by_naming:
        with st.expander("How does position get into the paper's recipe?"):
            st.markdown(NAMING)
            show.show_findings([estimator.naming_answer(by_naming)])
            show.show_study(named)
            show.show_side_by_side(by_naming, "naming")
            show.show_details(by_naming)
        exhibits += by_naming.values()
        break

table_one_note = f" Grey is Hou and Sachan's Table 1, from {elsewhere}." if theirs else ""
section(
    "Can the graph be restored from its embedding?",
    "auc-graph",
    "restored",
    "link prediction",
    "AUC is the chance that a linked pair of words outscores an unlinked one: 1 gives every edge "
    f"back, and 0.5 is chance.{table_one_note}",
    of_edges=True,
)

table_three_note = f" Grey is the paper's Table 3, from {elsewhere}." if theirs else ""
section(
    "Does the estimate fall as noise is mixed in?",
    "noise",
    "noise",
    "noise check",
    f"A sound estimate falls from 100% to 0.{table_three_note}",
)

section(
    "Does the estimator recover known information?",
    "gaussians",
    "gaussians",
    "check on Gaussians",
    "A perfect estimate would follow the true value. A lower bound stays under it, and a critic "
    "that picks one of *n* levels off at log *n*.",
)

accuracy = section(
    "Why not probe by accuracy?",
    "auc-vectors",
    "depth",
    "link prediction from word vectors",
    "Along a line the word vectors stay the same, so any rise is the classifier's doing; "
    "0.5 is chance.",
    of_edges=True,
)
with accuracy:
    if by_relation and by_relation.table is not None:
        st.subheader("By relation")
        ours, other = st.columns(2, gap="medium")
        with ours:
            st.markdown("**AUC in this study**")
            show.show_table(
                by_relation.table, "AUC by relation and by the classifier's hidden layers"
            )
        if theirs:
            with other:
                st.markdown(f"**Published**, from {elsewhere} (Table 2)")
                table = published.by_relation(study.corpus.graph)
                deepest = table.columns[-1]
                show.show_table(
                    table.sort_values(deepest, ascending=False), "Published AUC by relation"
                )
        show.show_words(
            by_relation, "If accuracy measured the model, every column would agree on the order."
        )
    if corrupted:
        st.subheader("With one relation's words corrupted")
        show.show_exhibit(
            corrupted,
            "corrupted",
            "A cell is the change in AUC from clean vectors. If accuracy followed each relation "
            "alone, only the diagonal would fall. The paper, on its corpora, saw others fall too.",
        )

exhibits += show.show_other_charts("reliability", study, studies, PLACED)

with st.expander("Formulas and thresholds"):
    st.markdown(FORMULAS)
show.show_data(exhibits, "reliability.csv")
