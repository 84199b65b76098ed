import random

import numpy as np
import pytest
import torch

from probing.encoders.predictor import Prompt
from probing.interventions.erasing import erasers
from probing.interventions.rewiring import Rewirer, moved_to_match, rewired_states, word_vectors
from probing.interventions.templates import BLANK, CONSTRUCTIONS, items
from probing.structural.decode import reference_edges, spanning_tree
from probing.structural.probe import Probe, squared_distances
from tests.support import random_tree

RANDOM = np.random.default_rng(0)
WIDTH, RANK = 96, 16
PROBE = Probe.linear(
    (RANDOM.normal(size=(RANK, WIDTH)) / 40).astype(np.float16),
    RANDOM.uniform(0.5, 2, WIDTH).astype(np.float32),
)
REWIRER = Rewirer(PROBE.matrix * PROBE.scale)
TREE = random_tree(random.Random(0), 9)
VECTORS = RANDOM.normal(size=(9, WIDTH)).astype(np.float32)


def error(vectors):
    return np.abs(squared_distances(PROBE.project(vectors)) - TREE.distances()).mean()


def test_the_edit_reaches_its_target_distances_and_no_control_does():
    own, *controls = VECTORS + REWIRER.moves(VECTORS, TREE.distances())
    assert error(own) < 0.1 < 0.8 < min(map(error, [VECTORS, *controls]))
    read = spanning_tree(squared_distances(PROBE.project(own)), np.ones(9, bool))
    assert read == reference_edges(TREE)


def test_twelve_different_controls_have_the_edits_size():
    moves = REWIRER.moves(VECTORS, TREE.distances()).reshape(13, -1)
    sizes = np.linalg.norm(moves, axis=1)
    np.testing.assert_allclose(sizes, sizes[0], rtol=1e-5)
    cosines = moves @ moves.T / sizes[0] ** 2
    assert np.abs(cosines - np.eye(13)).max() < 0.5


def test_the_edit_is_the_least_that_moves_the_points_so():
    move = REWIRER.moves(VECTORS, TREE.distances())[0]
    back = PROBE.project(move) @ np.linalg.pinv(PROBE.matrix * PROBE.scale).T
    np.testing.assert_allclose(move, back, atol=1e-4)


def test_the_steps_are_those_of_autograd_and_adam(monkeypatch):
    monkeypatch.setattr("probing.interventions.rewiring._STEPS", 5)
    start, wanted = PROBE.project(VECTORS), torch.tensor(TREE.distances()).float()
    points = torch.tensor(start, requires_grad=True)
    adam = torch.optim.Adam([points], lr=0.02)
    for _ in range(5):
        adam.zero_grad()
        errors = (points[:, None] - points).square().sum(-1) - wanted
        (errors.abs() / wanted.clamp(min=1)).mean().backward()
        adam.step()
    ours = moved_to_match(start[None], TREE.distances())[0]
    np.testing.assert_allclose(ours, points.detach(), atol=1e-3)


def test_a_words_pieces_move_together_by_the_strength_and_special_ones_stay():
    prompt = Prompt(tuple(range(12)), ((1, 2), *((place,) for place in range(3, 11))), 4)
    states = RANDOM.normal(size=(12, WIDTH)).astype(np.float32)
    none, once, twice = (
        rewired_states(REWIRER, prompt, states, [TREE.distances()], strength)[0] - states
        for strength in (0, 1, 2)
    )
    assert not none.any() and not once[:, [0, -1]].any()
    np.testing.assert_allclose(twice, 2 * once, atol=1e-5)
    np.testing.assert_allclose(once[:, 1], once[:, 2], atol=1e-5)
    assert error(word_vectors(prompt, states + once[0])) < 0.1


@pytest.fixture(scope="module")
def layer():
    """Correlated, and far from the origin."""
    mixing = RANDOM.normal(size=(WIDTH, WIDTH)) * np.linspace(0.05, 1, WIDTH)[:, None]
    return (RANDOM.normal(size=(2000, WIDTH)) @ mixing + 5).astype(np.float32)


def test_erased_vectors_give_the_probe_nothing_even_by_correlation(layer):
    own, *controls = erasers(PROBE, layer, seed=1)
    points, erased = PROBE.project(layer), own.apply(layer)
    assert PROBE.project(erased).std(axis=0).max() < 1e-3 * points.std(axis=0).min()
    assert np.abs(np.corrcoef(points.T, erased.T)[:RANK, RANK:]).max() < 1e-3
    for control in controls:
        assert PROBE.project(control.apply(layer)).var(axis=0).sum() > points.var(axis=0).sum() / 4


def test_erasing_follows_its_formula(layer):
    b, s = (PROBE.matrix * PROBE.scale).astype(float), np.cov(layer.T)
    plain = layer - (layer - layer.mean(axis=0)) @ (s @ b.T @ np.linalg.inv(b @ s @ b.T) @ b).T
    np.testing.assert_allclose(erasers(PROBE, layer, 0)[0].apply(layer), plain, atol=2e-3)


def test_five_controls_just_remove_as_much_variance(layer):
    own, *controls = every = erasers(PROBE, layer, seed=1)
    for each in every:
        removed = 1 - each.apply(layer).var(axis=0).sum() / layer.var(axis=0).sum()
        assert removed == pytest.approx(each.share, abs=1e-3)
    assert len({each.share for each in controls}) == 5
    assert all(own.share <= each.share < own.share + 0.04 for each in controls)


@pytest.mark.parametrize("construction", CONSTRUCTIONS, ids=lambda each: each.name)
def test_a_construction_has_fifty_sentences_with_two_trees_each(construction):
    found = items(construction)
    assert len({item.plural.words for item in found}) == 50
    for singular, plural in found:
        assert singular.words == plural.words and plural.words.count(BLANK) == 1
        assert (singular.distances() != plural.distances()).any()
        # The plural tree brings the plural noun, or the first of two, nearer to the verb.
        words = plural.words
        noun = words.index("and") - 1 if "and" in words else _plural_noun(words)
        to_verb = [tree.distances()[noun, words.index(BLANK)] for tree in (plural, singular)]
        assert to_verb[0] < to_verb[1]


def _plural_noun(words):
    return next(place for place, word in enumerate(words[:-2]) if word.endswith("s"))
