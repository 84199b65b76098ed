import random

import numpy as np
import pytest

from probing.birdseye.layout import lay_out
from probing.birdseye.offsets import offset_embedding
from probing.birdseye.perturb import Group, default_groups, perturbed
from probing.birdseye.recipes import RECIPES, estimate, recipe_name
from probing.birdseye.shares import group_rows
from probing.birdseye.variables import Fit, Variable, pure_noise
from probing.corpus.amr.reader import read_penman
from probing.corpus.graph import Graph
from probing.errors import ProbingError
from probing.study.derive import ratio
from tests.support import random_tree, toy_graphs

TREE = Graph.from_heads(
    ["Her", "owl", "sleeps", "in", "trees"],
    [2, 3, 0, 5, 3],
    ["nmod:poss", "nsubj", "root", "case", "obl"],
    ["PRON", "NOUN", "VERB", "ADP", "NOUN"],
    ["PRP$", "NN", "VBZ", "IN", "NNS"],
)


@pytest.mark.parametrize(
    ("group", "words"),
    [
        (Group("tags", "NOUN"), [1, 4]),
        (Group("tags", "IN"), [3]),
        (Group("relations", "nsubj"), [1, 2]),
        (Group("relations", "obl+nmod"), [0, 1, 2, 4]),
        (Group("relations", "det"), []),
    ],
)
def test_which_words_a_group_names(group, words):
    assert group.rows([TREE]).tolist() == words


def test_for_a_share_an_arc_belongs_to_its_dependent():
    found = group_rows([TREE], [Group("relations", "nsubj"), Group("tags", "NOUN")])
    assert {name: np.flatnonzero(rows).tolist() for name, rows in found.items()} == {
        "nsubj": [1], "NOUN": [1, 4], "arc_length=1": [0, 1, 3], "arc_length=2": [4],
        "arc_length=3-5": [], "arc_length=6+": [],
    }  # fmt: skip


def test_the_authors_replace_an_amrs_nodes_wholly():
    z = perturbed(np.ones((3, 2)), np.array([1]), RECIPES["paper"], "amr", None)
    assert (z.keep.ravel().tolist(), z.noise.ravel().tolist()) == ([1, 0, 1], [0, 1, 0])


def test_the_groups_of_an_amr():
    text = "# ::tok a b c d\n(a / and~e.0 :op1 (b / go~e.1 :ARG0 (c / cat~e.2 :mod (d / big~e.3))))"
    graphs = read_penman(text).graphs
    rows = {
        group.name: group.rows(graphs).tolist() for group in default_groups("relations", graphs)
    }
    assert rows == {"arg": [1, 2], "general": [2, 3], "op": [0, 1]}


def test_the_default_tags_are_the_papers():
    names = [group.name for group in default_groups("tags", toy_graphs(50))]
    assert names == ["IN", "NNP", "DT", "JJ", "NNS"]


@pytest.mark.parametrize("name", ["relative", "offsets+additive"])
def test_perturbing_nothing_loses_nothing_and_everything_loses_all(name):
    rng, recipe = random.Random(0), RECIPES[name]
    z = np.concatenate([offset_embedding(random_tree(rng, 10)) for _ in range(400)])
    z = (z - z.mean(axis=0)) / z.std()
    x = Variable(z + np.random.default_rng(0).normal(0, 1, z.shape).astype(np.float32))
    layout, rows = lay_out([10] * 400, 0, recipe.holds_out), np.arange(len(z))
    clean = Variable(z, one_scale=True)
    changed = [perturbed(z, part, recipe, "dependency", layout) for part in (rows[:0], rows)]
    fits = [Fit(pure_noise(len(z)), clean, 0), *(Fit(x, each, 0) for each in (clean, *changed))]
    lower, whole, nothing, everything = (e.value for e in estimate(fits, recipe, layout, "cpu"))
    assert 1 - ratio(nothing, lower, whole) == pytest.approx(0, abs=1e-3)
    assert 1 - ratio(everything, lower, whole) == pytest.approx(1, abs=0.05)


def test_a_ratio_over_noise_is_undefined():
    assert ratio(0.5, 0.0, 2.0) == 0.25
    assert np.isnan(ratio(0.01, -0.01, 0.02))


def test_a_recipe_is_a_named_pair():
    assert recipe_name("deepwalk+additive") == "paper"
    with pytest.raises(ProbingError, match="Choose from"):
        recipe_name("deepwalk")
