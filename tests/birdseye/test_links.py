import random

import numpy as np
import pytest
from scipy.stats import mannwhitneyu

from probing.birdseye.links import area_under_curve, predict_links
from probing.birdseye.variables import Variable
from tests.support import exact_embedding, random_tree

GRAPHS = [random_tree(random.Random(seed), 8) for seed in range(600)]
EXACT = np.concatenate([exact_embedding(graph, 8) for graph in GRAPHS]).astype(np.float32)


def test_the_area_is_mann_and_whitneys():
    positives, negatives = np.random.default_rng(0).integers([[1], [0]], 6, (2, 50))
    expected = mannwhitneyu(positives, negatives).statistic / 50**2
    assert area_under_curve(positives, negatives) == pytest.approx(expected)
    assert np.isnan(area_under_curve(positives[:0], negatives))


def test_links_need_a_classifier_whose_sides_meet():
    linear, deep = (predict_links(GRAPHS, Variable(EXACT), n, seed=0)[""].value for n in (0, 3))
    assert linear < 0.8
    assert deep > 0.95


def test_noise_predicts_no_link():
    noise = Variable(np.zeros_like(EXACT), noise=1.0)
    assert predict_links(GRAPHS, noise, 3, seed=0)[""].value == pytest.approx(0.5, abs=0.04)
