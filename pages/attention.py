"""Attention: do single heads track grammatical relations?"""

from collections.abc import Sequence
from urllib.parse import urlencode

import streamlit as st

from pages.widgets import exhibits as show
from pages.widgets.answers import show_answer
from pages.widgets.links import linked_menu
from pages.widgets.studies import choose_study, open_studies, remembered, show_origin
from probing.findings.attention import relation_title, relations_of
from probing.findings.exhibit import Exhibit
from probing.findings.names import CHAIN
from probing.glossary import explained
from probing.structural.attention import ALL_HEADS
from probing.structural.heads import HEAD_ACCURACY
from probing.study.store import Study

TERMS = (
    "edge", "tree", "head", "dependent", "relation", "vector", "BERT", "GPT-2", "layer",
    "attention", "attention head", "probe", "development sentences", "test sentences", "UUAS",
    CHAIN, "fixed offset", "control", "interval",
)  # fmt: skip
TWO_HEADS = (
    "An **attention head** is a small part of a model that lets each word look at the others. It "
    "is not the *head of a word* in grammar, which is the word that it depends on."
)
GRID = (
    "An attention head finds a link if one of the two words looks most at the other. A model that "
    "reads left to right, such as GPT-2, can look only leftward."
)
OFFSETS = (
    f"{explained('fixed offset')} An attention head may do no more than that, so only the gap "
    "counts. Where only one mark shows, the two tie. A whisker is a 95% interval."
)
TOGETHER = (
    "Each attention head gets a vote, weighted by what was learned from example trees. The probes "
    "read the model's vectors instead. A control knows no grammar: it is an untrained model, or "
    "a chain that joins each word to the next. A whisker is a 95% interval."
)


def show_grid(study: Study, relation: str) -> Exhibit:
    grid: Exhibit = show.listed("heads", study, relation)
    show_answer(grid.answer)
    figure, words = st.columns([2, 1], gap="medium")
    with figure:
        show.show_chart(grid, f"heads-{relation}")
    with words:
        st.markdown(TWO_HEADS)
        show.show_words(grid, GRID)
    link = urlencode({"study": study.name, "variant": ALL_HEADS.name})
    st.markdown(f"[See where the attention heads look in a sentence of your own](./?{link})")
    return grid


def show_with_table(exhibit: Exhibit | None, key: str, reading: str) -> None:
    if exhibit:
        show.show_exhibit(exhibit, key, reading)
        with st.expander("The scores as a table"):
            show.show_table(exhibit.table, exhibit.title)


def show_results(study: Study, studies: Sequence[Study], relation: str) -> list[Exhibit | None]:
    grid = show_grid(study, relation)

    st.header("Does the best attention head do more than count words?")
    best = show.listed("best-heads", study)
    show_with_table(best, "best-heads", OFFSETS)

    st.header("Do all attention heads together give the tree?")
    together = show.listed("all-heads", study, studies)
    show_with_table(together, "all-heads", TOGETHER)
    show.show_study(study)
    return [grid, best, together]


show.show_title("Attention", "Do single heads track grammatical relations?", *TERMS)
studies = open_studies()
controls = st.container(horizontal=True)
with controls:
    study = choose_study(studies, HEAD_ACCURACY.name)
show_origin(study)
relations = remembered(relations_of, study)
shown = []
if relations:
    with controls:
        relation = linked_menu(
            "Relation",
            "relation",
            relations,
            format_func=lambda name: f"Relation: {relation_title(name)}",
            width=420,
            label_visibility="collapsed",
        )
    shown = show_results(study, studies, relation)
else:
    show.show_missing(study, studies, "scores of attention heads", ALL_HEADS.name, relations_of)
others = show.show_other_charts("attention", study, studies, ("heads", "best-heads", "all-heads"))
show.show_data([*shown, *others], "attention.csv")
