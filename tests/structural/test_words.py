"""Probes of word labels, on vectors whose answers are known."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax

from probing.structural.gold import copies_of
from probing.structural.word_controls import LabelCounts, where_wrong
from probing.structural.word_fit import LabelledWords, StandardVectors
from probing.structural.words import WORDS, WordLabels, read_labels
from tests.support import toy_graphs

NAMES = np.array(["a", "b", "c", "d"])


def clouds(count, apart, seed=0):
    """Return vectors in a Gaussian cloud for each label, and their labels."""
    rng = np.random.default_rng(seed)
    classes = rng.integers(len(NAMES), size=count)
    return (rng.normal(size=(count, 16)) + apart * np.eye(16)[classes]).astype("f4"), NAMES[classes]


def words_of(vectors, labels, hidden_units=None):
    return LabelledWords(StandardVectors([vectors]), [tuple(labels.tolist())], hidden_units)


def accuracy(probe, vectors, labels):
    return np.mean(read_labels(probe, vectors) == labels)


def test_separable_labels_are_all_read():
    probe = WORDS.fit(words_of(*clouds(500, apart=12)), 0)
    assert probe.labels == tuple(NAMES)
    assert accuracy(probe, *clouds(500, apart=12, seed=1)) == 1


def test_it_agrees_with_a_plain_logistic_regression():
    vectors, labels = clouds(6000, apart=1.5)
    inputs = np.column_stack([vectors, np.ones(len(vectors))])
    is_right = labels[:, None] == NAMES

    def loss(weights):
        chances = log_softmax(inputs @ weights.reshape(17, 4), axis=1)
        return -chances[is_right].sum(), (inputs.T @ (np.exp(chances) - is_right)).ravel()

    weights = minimize(loss, np.zeros(68), jac=True, method="L-BFGS-B").x.reshape(17, 4)
    new, gold = clouds(6000, apart=1.5, seed=1)
    plain = NAMES[(new @ weights[:-1] + weights[-1]).argmax(axis=1)]
    probe = WORDS.fit(words_of(vectors, labels), 0)
    assert accuracy(probe, new, plain) > 0.95
    assert accuracy(probe, new, gold) == pytest.approx(np.mean(plain == gold), abs=0.005)


def test_noise_does_not_compress():
    assert words_of(*clouds(3000, apart=0)).compression(0) == pytest.approx(1, abs=0.02)


def test_compression_nears_what_the_true_chances_allow():
    vectors, labels = clouds(20_000, apart=2)
    true_chances = log_softmax(2 * vectors[:, :4], axis=1)
    best = np.log(4) / -true_chances[labels[:, None] == NAMES].mean()
    assert 0.9 * best < words_of(vectors, labels).compression(0) < best


@pytest.mark.parametrize("kind", ["a huge feature", "a constant feature", "sinks"])
def test_features_of_any_size_are_read(kind):
    def spoilt(seed):
        vectors, labels = clouds(2000, apart=8, seed=seed)
        if kind == "sinks":
            vectors[::20, 8:12] += 3000
        else:
            vectors[:, 10] = 3000 + (20 * vectors[:, 10] if kind == "a huge feature" else 0)
        return vectors.astype(np.float16), labels

    assert accuracy(WORDS.fit(words_of(*spoilt(0)), 0), *spoilt(1)) > 0.99


def test_only_a_hidden_layer_learns_exclusive_or():
    vectors = np.random.default_rng(0).normal(size=(8000, 4)).astype("f4")
    labels = np.where(vectors[:, 0] * vectors[:, 1] > 0, "same", "other")
    linear, hidden = (WORDS.fit(words_of(vectors, labels, units), 0) for units in (None, 64))
    assert accuracy(linear, vectors, labels) < 0.62
    assert accuracy(hidden, vectors, labels) > 0.93


def test_a_structure_counts_only_the_labelled_words():
    scores = WordLabels([["a", "b", "a"], ["a"]]).against([("a", None, "new"), (None,)])
    assert (scores["labelled"].tolist(), scores["right"].tolist()) == ([2, 0], [1, 0])
    (graph,) = toy_graphs(1)
    scores = WordLabels([["VERB"] * len(graph.words)], "upos").compare(copies_of(graph))
    assert (scores["labelled"][0], scores["right"][0]) == (len(graph.words), 1)


def test_the_commonest_label_and_its_hard_words():
    words = ("saw", "saw", "saw", "owl", "lamp", "lamp", "of")
    seen = LabelCounts([words], [("V", "V", "N", "N", "N", "V", None)])
    seen_more = LabelCounts([words, ("cat",)], [("V", "V", "N", "N", "N", "V", None), ("N",)])
    assert seen.commonest([("saw", "owl")]) == [["V", "N"]]
    guesses = seen_more.commonest([("saw", "lamp", "unseen", "of")])
    assert guesses == [["V", "N", "N", "N"]]
    assert where_wrong(guesses, [("N", "N", "V", None)]) == [("N", None, "V", None)]


def test_the_control_task_gives_a_word_one_label_at_the_real_frequencies():
    seen = LabelCounts([("w",) * 4], [("x", "x", "x", "y")])
    words = tuple(f"w{number}" for number in range(4000))
    shouted = tuple(word.upper() for word in words)
    labels = [("x",) * 4000, (None, *("y",) * 3999)]
    first, second = seen.arbitrary([words, shouted], labels, seed=0)
    assert second == (None, *first[1:])
    assert first.count("y") / 4000 == pytest.approx(0.25, abs=0.02)
    assert seen.arbitrary([words], labels[:1], seed=1) != [first]
