"""Reliability: can the numbers of Bird's Eye and Worm's Eye be trusted?"""

from collections.abc import Callable

import streamlit as st

from pages.widgets import exhibits as show
from pages.widgets.studies import choose_study, open_studies, remembered
from probing.findings import estimator, links, published
from probing.findings.controls import NEAR_ZERO
from probing.findings.exhibit import Exhibit
from probing.findings.peers import nearest_shipped
from probing.study.store import Study

FORMULAS = rf"""
**Controls** pass when the means of `position` and `wrong-graph` lie within {NEAR_ZERO} of zero.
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
The critic of recipe `paper` sees only a term in $x$ plus a term in $z$, never their product.
"""


def section(
    make: Callable[[Study], Exhibit | None],
    key: str,
    what: str,
    reading: str,
    of_edges: bool = False,
) -> None:
    if of_edges and study.corpus.formalism.has_phrases:
        st.caption("This check predicts edges between words, and these trees have none.")
        return
    show.show_section(
        study, studies, make, key=key, what=what, probes="reliability", reading=reading
    )


show.show_title("Reliability", "Can the numbers of Bird's Eye and Worm's Eye be trusted?")
studies = open_studies()
with st.container(horizontal=True, vertical_alignment="bottom"):
    study = choose_study(studies, "gaussian_mi")
    show.show_study(study)
by_recipe = remembered(estimator.controls_by_recipe, study)
restored = remembered(links.restored_graph, study)
noise = remembered(estimator.under_noise, study)
gaussians = remembered(estimator.known_information, study)
by_depth = remembered(links.accuracy_by_depth, study)
by_relation = remembered(links.accuracy_by_relation, study)
corrupted = remembered(links.accuracy_when_corrupted, study)
exhibits = [*by_recipe.values(), restored, noise, gaussians, by_depth, by_relation, corrupted]
theirs = published.CORPUS.get(study.corpus.graph)
elsewhere = f"the {theirs}, another corpus"
show.show_headlines([each for exhibit in exhibits if exhibit for each in exhibit.headlines])

st.header("Does the measure see structure, or position?")
if by_recipe:
    st.caption(
        "*position* holds no word and *wrong-graph* is another sentence's, so a sound measure "
        "gives both 0; *tag-window* is what nearby tags alone earn. Whiskers are 95% intervals. "
        "Recipe *paper* follows Hou and Sachan's code, on a sample far smaller than theirs."
    )
    show.show_side_by_side({f"Recipe {name}": each for name, each in by_recipe.items()}, "controls")
if len(by_recipe) < 2:
    show.show_missing(
        study, studies, "two recipes on one sample", "reliability --recipes relative,paper",
        lambda other: len(remembered(estimator.controls_by_recipe, other)) > 1,
    )  # fmt: skip

for named in (study, *nearest_shipped(study, studies)):
    if by_naming := remembered(estimator.controls_by_naming, named):
        st.header("How does position get into the paper's recipe?")
        st.markdown(
            "That recipe turns each node of a graph into numbers, starting from the node's name. "
            "Its authors name a tree's nodes by word position, and an AMR's by variable, such as "
            "*g2*. Here the same AMR graphs are named both ways. MIG can pass 1, since the score "
            "of the graph itself is an estimate too."
        )
        show.show_findings([estimator.naming_answer(by_naming)])
        show.show_study(named)
        show.show_side_by_side(by_naming, "naming")
        exhibits += by_naming.values()
        break

st.header("Can the graph be restored from its embedding?")
section(
    links.restored_graph,
    "restored",
    "link prediction",
    "AUC is the chance that a linked pair of words outscores an unlinked one: 1 gives every edge "
    "back, and 0.5 is chance."
    + f" Grey is Hou and Sachan's Table 1, from {elsewhere}."
    * bool(theirs),
    of_edges=True,
)

st.header("Does the estimate fall as noise is mixed in?")
section(
    estimator.under_noise,
    "noise",
    "noise check",
    "A sound estimate falls from 100% to 0."
    + f" Grey is the paper's Table 3, from {elsewhere}." * bool(theirs),
)

st.header("Does the estimator recover known information?")
section(
    estimator.known_information,
    "gaussians",
    "check on Gaussians",
    "A perfect estimate would follow the true value. A lower bound stays under it, and a critic "
    "that picks one of *n* levels off at log *n*.",
)

st.header("Why not probe by accuracy?")
section(
    links.accuracy_by_depth,
    "depth",
    "link prediction from word vectors",
    "Along a line the word vectors stay the same, so any rise is the classifier's doing; "
    "0.5 is chance.",
    of_edges=True,
)
if by_relation and by_relation.table is not None:
    st.subheader("By relation")
    ours, other = st.columns(2, gap="medium")
    with ours:
        st.markdown("**AUC in this study**")
        show.show_table(by_relation.table, "AUC by relation and by the classifier's hidden layers")
    if theirs:
        with other:
            st.markdown(f"**Published**, from {elsewhere} (Table 2)")
            show.show_table(published.by_relation(study.corpus.graph), "Published AUC by relation")
    show.show_words(
        by_relation, "If accuracy measured the model, every column would agree on the order."
    )
if corrupted:
    st.subheader("With one relation's words corrupted")
    show.show_exhibit(
        corrupted,
        "corrupted",
        "A cell is the change in AUC from clean vectors. If accuracy followed each relation "
        "alone, only the diagonal would fall; on its own corpora, the paper saw others fall too.",
    )

with st.expander("Formulas and thresholds"):
    st.markdown(FORMULAS)
show.show_data(exhibits, "reliability.csv")
