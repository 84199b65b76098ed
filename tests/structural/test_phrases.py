"""Decoding phrases and scoring them, against known answers and a plain scorer."""

import re

import numpy as np
import pytest

from probing import Graph
from probing.formalisms import read_as
from probing.structural.decode import reference_phrases
from probing.structural.gold import Gold
from probing.structural.phrases import (
    BRACKET_F1,
    best_margin,
    beyond,
    branching,
    clusters,
    score_phrases,
)
from probing.study.source import load_corpus

MARKS = {"''", ",", ".", ":", "``", "-LRB-", "-RRB-"}
FLAT = Graph.from_brackets("(S (NP (DT a) (JJ b) (NN c)) (, ,) (VP (VB d) (NP (NN e))) (. .))")


def decoded(tree, is_ordered=True):
    return clusters(tree.distances(), tree.depths(), ~tree.punctuation(), is_ordered)


def plain_spans(line):
    """As EVALB counts them, unlabelled, straight from the text."""
    starts, spans, count = [], set(), 0
    for tag, bracket in re.findall(r"\(([^\s()]+) [^\s()]+\s*\)|([()])", line):
        if bracket == "(":
            starts.append(count)
        elif bracket:
            spans.add((starts.pop(), count))
        else:
            count += tag not in {*MARKS, "-NONE-"}
    return {(a, b) for a, b in spans if 1 < b - a < count}, count


def test_gold_distances_and_depths_decode_to_every_phrase_of_craft(corpora):
    gold = Gold(load_corpus("craft").graphs)

    scores = score_phrases(gold, [beyond(0.2, decoded(tree)) for tree in gold.graphs])

    assert len(gold) == 6043
    assert BRACKET_F1.of(scores) == 1


def test_the_scorer_agrees_with_a_plain_one(corpora):
    text = (corpora / "craft" / "dev" / "17194222.tree").read_text(encoding="utf-8")
    both = wanted = read = 0
    for spans, count in map(plain_spans, filter(str.strip, text.splitlines())):
        right = {(start, count) for start in range(1, count - 1)}
        both, wanted, read = both + len(spans & right), wanted + len(spans), read + len(right)
    precision, recall = both / read, both / wanted
    gold = Gold(read_as(text).graphs)

    scores = score_phrases(
        gold, [branching("right-branching", ~g.punctuation()) for g in gold.graphs]
    )

    assert BRACKET_F1.of(scores) == pytest.approx(2 * precision * recall / (precision + recall))


def test_the_margin_dissolves_a_phrase_that_is_barely_deeper_than_its_parent():
    distances = FLAT.distances().astype(float)
    distances[0, 1] = distances[1, 0] = 1.75  # their ancestor seems 0.125 deeper than the NP
    tree = clusters(distances, FLAT.depths(), ~FLAT.punctuation())

    assert beyond(0.1, tree) == [(0, 1), (0, 1, 2), (4, 5)]
    assert beyond(0.15, tree) == reference_phrases(FLAT) == [(0, 1, 2), (4, 5)]
    assert best_margin(Gold([FLAT]), [tree]) == 0.15


def test_unordered_leaves_merge_across_their_neighbours():
    tree = read_as("[&R] ((a,c),(b,(d,f)),e);").graphs[0]

    assert beyond(0.2, decoded(tree, is_ordered=False)) == [(0, 2), (1, 3, 5), (3, 5)]
    assert all(p[-1] - p[0] == len(p) - 1 for p in beyond(0, decoded(tree)))


def test_the_baselines_branch_one_way_and_the_chain_reads_as_right_branching():
    kept, places = np.array([True, True, False, True, True]), np.arange(5)

    assert branching("left-branching", kept) == [(0, 1), (0, 1, 3)]
    assert branching("right-branching", kept) == [(1, 3, 4), (3, 4)]
    assert beyond(0.5, clusters(abs(places[:, None] - places), places, kept)) == [(1, 3, 4), (3, 4)]
