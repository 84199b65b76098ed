"""One attention head at a time: the relation, the grid of heads, and the chosen head's arcs."""

from collections.abc import Mapping
from typing import NamedTuple

import streamlit as st

from pages.widgets.links import offered
from pages.widgets.messages import literal
from pages.widgets.sentence.choices import HeadChoices
from pages.widgets.sentence.pictures import show_head_grid, show_pictures
from pages.widgets.state import wired
from probing.figures.sentence_heads import head_arcs, head_grid
from probing.findings.heads import RelationHeads
from probing.findings.names import model_title
from probing.sentence.heads import LEAST_SHOWN, HeadView, heads_of
from probing.sentence.relations import relation_title
from probing.sentence.result import Analysis
from probing.structural.heads import ALL, Head

_RELATION = "sentence_relation"
_HEAD_ON_SHOW = "sentence_head_on_show"
_GRID_WIDTH = 290
_NO_EXPLANATION = (
    "**Attention is no explanation of a prediction.** An arc shows where an attention head looks, "
    "and not that the model needs what it finds there. Among so many heads, some match one "
    "sentence by luck."
)


class HeadRequest(NamedTuple):
    by_relation: Mapping[str, RelationHeads]
    relation: str
    head: Head | None  # None stands for the relation's best


def chosen_head(
    chosen: HeadChoices, by_relation: Mapping[str, RelationHeads]
) -> HeadRequest | None:
    """Return the relation and the head to show, or None if there are no heads to choose among."""
    heads = {str(head): head for head in heads_of(by_relation[ALL])} if by_relation else {}
    chosen.relation = offered("relation", chosen.relation, by_relation, _RELATION)
    chosen.head = offered("head", chosen.head, heads, _HEAD_ON_SHOW)
    st.session_state[_HEAD_ON_SHOW] = chosen.head
    if not by_relation:
        return None
    return HeadRequest(by_relation, chosen.relation or ALL, heads.get(chosen.head or ""))


def show_heads(
    chosen: HeadChoices, request: HeadRequest, view: HeadView, analysis: Analysis
) -> None:
    def pick_relation(relation: str) -> None:
        chosen.relation = None if relation == ALL else relation
        chosen.head = None

    def pick_head(head: object) -> None:
        chosen.head = str(head)

    model = model_title(analysis.probes.model.name)
    st.subheader("One attention head at a time", anchor=False)
    st.caption(
        f"Each layer of {literal(model)} has {view.found.shape[1]} attention heads, and 2-1 "
        "is the second layer's first. In each, a word shares out its attention among the words, "
        "itself included, and any special tokens, which mark the ends of a sentence. Pick a head "
        "in the grid, or pick a relation to go to the head that does best on it over many "
        "sentences."
    )
    relations = list(request.by_relation)
    with st.container(horizontal=True, gap="medium"):
        with st.container(width=_GRID_WIDTH, gap="xsmall"):
            st.selectbox(
                "Relation",
                relations,
                relations.index(request.relation),
                relation_title,
                **wired(_RELATION, request.relation, pick_relation),
            )
            show_head_grid(head_grid(view), pick_head)
        with st.container(gap="xsmall", key="sentence_one_head"):
            st.markdown(f"**{literal(view.outcome)}** {literal(view.record)}")
            show_pictures(head_arcs(view), key="sentence_head_arcs")
            st.caption(_how_to_read(view))
    st.caption(_NO_EXPLANATION)


def _how_to_read(view: HeadView) -> str:
    parts = [
        "An arrow goes from each word to the other word that it attends to most, and to any that "
        f"gets {LEAST_SHOWN:.0%} or more of its attention. A thicker one is a larger share; point "
        "at a word for the numbers."
    ]
    if view.arcs:
        parts.append(
            f"Only the strongest is scored, and in one direction: {view.direction.meaning}."
        )
    if view.looks_only_back:
        parts.append("This model reads in one direction, so a word can attend to no later word.")
    return " ".join(parts)
