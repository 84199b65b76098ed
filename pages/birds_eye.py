"""Bird's Eye: how much of the whole graph does each layer hold?"""

from collections.abc import Sequence

import streamlit as st

from pages.widgets import exhibits as show
from pages.widgets.answers import show_answer
from pages.widgets.links import keep_rest_of_link, linked_list, linked_toggle
from pages.widgets.studies import (
    CONTROLS_EXPLAINED,
    POSITION_AND_WRONG_GRAPH,
    choose,
    choose_depth_axis,
    choose_recipe,
    choose_sample,
    choose_study,
    open_studies,
    remembered,
    show_origin,
)
from probing.birdseye.recipes import recipe_in_prose
from probing.findings import figure_two, mig, published
from probing.findings.names import study_menu
from probing.glossary import explained
from probing.study.catalog import origin
from probing.study.store import Study
from probing.study.table import POSITION, TAG_WINDOW, WRONG_GRAPH, control_title

TERMS = (
    "graph", "dependency tree", "AMR", "vector", "BERT", "layer", "embedding", "baseline",
    "control", "mutual information", "critic", "MIG", "recipe", "tag window",
)  # fmt: skip
READING = (
    "The higher curve is the graph that the vectors hold more of, if it clears its own "
    f"*{control_title(WRONG_GRAPH)}* control."
)
PLACED = "figure-2", "fair-pair", "across-corpora"
FORMULAS = r"""
$$
\mathrm{MIG} = \frac{\hat I(X;Z) - \hat I(R;Z)}{\hat I(Z+\epsilon;Z) - \hat I(R;Z)}
$$

$X$ is a layer's word vectors, $Z$ the graph's embedding and $R$ pure noise. Each $\hat I$ is a
lower bound on mutual information, from a critic $T$ of its own:

$$
\hat I(X;Z) = \mathbb E_{P_{XZ}}[T] - \log \mathbb E_{P_X \otimes P_Z}[e^T]
$$

MIG is thus a ratio of lower bounds, not a percentage of the information. It grows with the sample.
"""
METHODS = rf"""
| Control | What the critic sees |
| --- | --- |
| {control_title(POSITION)} | Each word's index and its sentence's length, and no word. |
| {control_title(WRONG_GRAPH)} | The real vectors, with another sentence's graph, of equal length. |
| {control_title(TAG_WINDOW)} | The tags of a word and its four neighbours. It need not score 0. |

Recipe {recipe_in_prose("paper")} embeds each graph by DeepWalk, adds no $\epsilon$, and scores its
critic on the training sentences. It names a tree's nodes by position, which puts position into $Z$,
and an AMR's by variable.
Recipe {recipe_in_prose("relative")} embeds a node by the offsets to its neighbours, compares only
words at one position in sentences of one length, and scores on held-out sentences.
"""


def show_figure_two(studies: Sequence[Study]) -> None:
    keep_rest_of_link()
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        figure = show.listed("figure-2", studies, choose_recipe(figure_two.RECIPES))
        if not figure:
            st.info("This figure needs the shipped studies. Install Parsescope again.")
            return
        show_answer(figure.answer)
    show.show_panels(figure, "figure-2", is_main=True)
    st.caption(f"{explained('MIG')} {POSITION_AND_WRONG_GRAPH} Bands are 95% intervals.")
    with st.expander("Details and caveats"):
        show.show_details(figure.panels)
        st.caption(published.MIG)
    show.show_data(figure.panels.values(), "figure-2.csv")


def show_study(studies: Sequence[Study]) -> None:
    controls, options = show.control_rows()
    with controls:
        study = choose_study(studies, "mig")
    show_origin(study)
    recipes = remembered(mig.mig_recipes, study)
    if not recipes:
        show.show_missing(study, studies, "MIG", "mig", mig.mig_recipes)
        st.stop()

    with options:
        recipe = choose_recipe(recipes)
        sample = choose_sample("Sentences", remembered(mig.mig_samples, study, recipe))
        unit = choose(
            "Show", ["MIG", "nats"], "show", explained("mutual information", "nat", "MIG")
        )
        view = mig.View(recipe, sample, nats=unit == "nats", by_depth=choose_depth_axis())
        offered = {
            each.name: each
            for each in studies
            if each is not study and remembered(mig.mig_recipes, each)
        }
        names = linked_list(
            "Overlay",
            "overlay",
            list(offered),
            placeholder="Other studies",
            width=420,
            format_func=study_menu(studies).__getitem__,
        )
        baselines = remembered(mig.mig_baselines, study, studies, view)
        if not baselines:
            st.toggle(
                "Baselines", disabled=True, help="No baseline has this recipe on these sentences."
            )
        elif not linked_toggle("Baselines", "baselines", True, help=explained("baseline")):
            baselines = []

    others = tuple(dict.fromkeys([*(offered[name] for name in names), *baselines]))
    main = show.listed("mig", study, others, view._replace(overlay=tuple(names)))
    show.show_main(
        main,
        "mig",
        f"{explained('nat' if view.nats else 'MIG')} {CONTROLS_EXPLAINED} Bands are 95% intervals.",
        study,
    )

    st.header("Syntax beside semantics")
    pairs = show.listed("fair-pair", study, studies, recipe)
    corpora = show.listed("across-corpora", study, studies, recipe)
    if pairs:
        st.markdown("A fair pair is two kinds of graph over the same sentences and words.")
        kinds = explained("dependency tree", "phrase", "AMR")
        other = choose(
            "Dependency trees beside", list(pairs), "pair", kinds, "It has no other pair."
        )
        show.show_exhibit(pairs[other], "pair", READING)
    if not pairs:
        way = (
            f"See it for [BERT-base under recipe {recipe_in_prose('relative')}](?recipe=relative)."
            if origin(study) == "shipped"
            else f"Study an AMR bank twice with `--probes mig --recipes {recipe}`, "
            "once with `--parse`."
        )
        st.info(
            "This model has no pair of graphs over the same sentences under recipe "
            f"{recipe_in_prose(recipe)}. {way}",
            icon=":material/info:",
        )
    with st.expander("Gold graphs, each on its own corpus"):
        if corpora:
            show.show_exhibit(corpora, "corpora", READING)
        st.caption(f"Published, from other corpora. {published.MIG}")

    further = show.show_other_charts("birds_eye", study, studies, PLACED)

    with st.expander("Formulas and controls"):
        st.markdown(FORMULAS + METHODS)
    show.show_data([main, *pairs.values(), corpora, *further], "birds-eye.csv")


title = show.show_title(
    "Bird's Eye", "How much of a sentence's graph does each layer hold?", *TERMS
)
studies = open_studies()
with title:
    as_published = linked_toggle(
        "The paper's Figure 2",
        "figure2",
        help="Hou and Sachan's main figure, from the shipped studies: BERT-base and BERT-large, "
        "syntax beside meaning.",
    )
# After a chart, `st.stop` would drop a click on Save that came while the page was being drawn.
if as_published:
    show_figure_two(studies)
else:
    show_study(studies)
