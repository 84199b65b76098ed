"""Single heads on one sentence, from attention that is written by hand."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from probing.corpus.graph import Graph
from probing.figures.sentence_heads import head_arcs, head_grid
from probing.findings.heads import RelationHeads
from probing.sentence.heads import HeadView
from probing.structural.heads import Direction, Head

WORDS = ("The", "<owl>", "hunts", "mice")
TREE = Graph.from_heads(WORDS, [2, 3, 0, 3], ["det", "nsubj", "root", "obj"])
NEXT, PREVIOUS = Head(1, 1), Head(1, 2)


def view_of(head=NEXT, relation="all", direction=Direction.TO_HEAD):
    """The first head gives 60% to the next word, and the second 50% to the one before."""
    attention = np.stack([0.6 * np.eye(4, k=1), 0.5 * np.eye(4, k=-1)])[None] + 0.1 * np.eye(4)
    directions = np.full((1, 2), direction)
    studied = RelationHeads(relation, 200, np.array([[0.4, 0.2]]), directions, NEXT, 1, 0.3)
    return HeadView(WORDS, attention, TREE, studied, head)


def parts(svg, wanted):
    nodes = ElementTree.fromstring(svg).iter()
    return [node for node in nodes if wanted in node.get("class", "").split()]


@pytest.mark.parametrize(
    ("relation", "direction", "found"),
    [
        ("all", Direction.TO_HEAD, [2, 1]),
        ("all", Direction.TO_DEPENDENT, [1, 2]),
        ("obj", Direction.TO_HEAD, [0, 1]),
        ("conj", Direction.TO_HEAD, [0, 0]),
    ],
)
def test_each_head_is_scored_in_the_direction_that_the_study_chose(relation, direction, found):
    view = view_of(NEXT, relation, direction)
    assert view.found.tolist() == [found]
    assert [look.verdict for look in view.looks].count("right") == found[0]


def test_the_grid_is_coloured_by_the_score_and_counts_from_one():
    svg = head_grid(view_of(PREVIOUS))
    cells = [(cell.get("data-head"), cell.get("aria-selected")) for cell in parts(svg, "cell")]
    assert cells == [("1-1", "false"), ("1-2", "true")]
    assert [cell.get("fill-opacity") for cell in parts(svg, "score")] == ["0.67", "0.33"]


def test_the_arcs_show_where_each_word_looks_and_what_goes_to_special_tokens():
    view = view_of(PREVIOUS, "nsubj")
    svg = head_arcs(view)
    arcs = {arc.get("data-words"): arc.get("class").split()[-1] for arc in parts(svg, "arc")}
    assert arcs == {"1 0": "wrong", "2 1": "unscored", "3 2": "unscored"}
    assert [share.text for share in parts(svg, "special")] == ["90%", "40%", "40%", "40%"]
    assert tuple(word.text for word in parts(svg, "form")) == WORDS
    assert view.outcome == "Attention head 1-2 finds 0 of 1 nsubj edge."
    assert "finds 20% of the nsubj edges" in view.record and view.record.endswith("30%.")


def test_a_sentence_with_nothing_to_score_says_why_and_is_still_drawn():
    assert "has no conj edge" in view_of(relation="conj").outcome
    bare = replace(view_of(), reference=None)
    assert "no reference" in bare.outcome
    assert len(parts(head_arcs(bare), "arc")) == 3
    assert {cell.get("fill-opacity") for cell in parts(head_grid(bare), "score")} == {"0"}


def test_a_decoder_is_known_by_never_looking_ahead():
    view = view_of()
    assert not view.looks_only_back
    decoder = replace(view, attention=np.tril(view.attention))
    assert decoder.looks_only_back
    assert (decoder.looks, decoder.found.tolist()) == ([], [[0, 1]])
