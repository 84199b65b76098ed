import random

import numpy as np
import pytest
import torch

from benchmarks.plain import structural as plain
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.structural import scores
from probing.structural.fit import Batch, TrainingSet, loss_gradient
from probing.structural.gold import Gold
from probing.structural.probe import Probe, squared_distances, squared_norms
from probing.structural.readers import PAPER, READERS, corpus_score
from probing.structural.structures import Depths, Links
from probing.training.sinks import damped
from tests.support import exact_embedding, random_tree


@pytest.mark.parametrize("kind", ["paper", "near", "depth"])
def test_the_gradient_is_that_of_the_plain_loss(kind):
    (group,) = Gold([random_tree(random.Random(seed), 9) for seed in range(5)]).groups
    generator = torch.Generator().manual_seed(0)
    vectors = torch.randn(5, 9, 20, generator=generator)
    matrix = (torch.randn(6, 20, generator=generator) / 8).requires_grad_()
    distances, depths = (torch.from_numpy(a).float() for a in (group.distances, group.depths))
    if kind == "depth":
        plain.depth_loss(matrix, vectors, depths).backward()
    else:
        plain.distance_loss(matrix, (vectors, distances), near=kind == "near").backward()
    gradient = loss_gradient(matrix.detach(), Batch(vectors, distances, depths), READERS[kind].pull)
    torch.testing.assert_close(gradient, matrix.grad, atol=1e-4, rtol=1e-4)


def hidden_trees(count, seed):
    """Exactly embedded trees beside louder noise, turned by one rotation."""
    rng, noise = random.Random(seed), np.random.default_rng(seed)
    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((24, 24)))[0]
    graphs = [random_tree(rng, rng.randint(5, 12)) for _ in range(count)]
    vectors = [
        np.hstack([exact_embedding(graph, 12), noise.standard_normal((len(graph.words), 12))])
        for graph in graphs
    ]
    return Gold(graphs), [(rows @ rotation).astype(np.float32) for rows in vectors]


def held_out_score(kind, change=lambda rows: rows):
    (train, train_vectors), (test, test_vectors) = hidden_trees(3000, 1), hidden_trees(100, 2)
    probe = READERS[kind].fit(TrainingSet(train, [*map(change, train_vectors)]), seed=0)

    def points(group):
        return probe.project(change(group.stack(test_vectors)))

    if kind == "depth":
        found = scores.score(test, lambda group: Depths(squared_norms(points(group)), group.kept))
        return corpus_score("root", found)
    found = scores.score(test, lambda group: Links(squared_distances(points(group)), group.kept))
    return corpus_score("uuas", found)


@pytest.mark.parametrize("kind", ["paper", "near", "depth"])
def test_a_probe_finds_trees_hidden_in_noise(kind):
    assert held_out_score(kind) > 0.95


def test_huge_and_constant_features_do_no_harm():
    def spoil(rows):
        ones = np.ones_like(rows[..., :1])
        return np.concatenate([rows * 1000, ones * 5e4, ones * 0], axis=-1)

    assert held_out_score("paper", spoil) > 0.95


def with_sinks(rows):
    """One word in twenty gets a huge step, of no fixed length, along one direction."""
    chance = np.random.default_rng(int(abs(rows.sum()) * 1000))
    steps = (chance.random(rows.shape[:-1]) < 0.05) * chance.uniform(100, 1000, rows.shape[:-1])
    return (rows + steps[..., None] * np.cos(np.arange(rows.shape[-1]))).astype(np.float32)


def test_words_of_huge_norm_do_no_harm(monkeypatch):
    assert held_out_score("paper", with_sinks) > 0.95
    monkeypatch.setattr("probing.structural.fit.damping_for", lambda *_: None)
    assert held_out_score("paper", with_sinks) < 0.8


def test_damping_can_be_undone_and_leaves_ordinary_vectors_alone():
    plain = np.random.default_rng(0).standard_normal((2000, 16)).astype(np.float32)
    assert damped(plain) is plain
    spoiled = with_sinks(plain)
    tamed = damped(spoiled)
    assert np.abs(tamed).max() < 10
    undone = tamed @ np.linalg.lstsq(tamed, spoiled)[0]
    assert np.allclose(undone, spoiled, atol=0.05)


def test_the_seed_decides_the_probe():
    data = TrainingSet(*hidden_trees(30, 1))
    first, again, other = (PAPER.fit(data, seed, epochs=2).matrix for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_stored_probe_reads_its_own_model_alone(tmp_path):
    probe = Probe.linear(np.eye(2, 4, dtype=np.float16), np.arange(4, dtype=np.float32))
    ours, other = ModelCard("our/model", "aaa", 3, 4), ModelCard("their/model", "bbb", 3, 4)
    path = tmp_path / "probe.safetensors"
    path.write_bytes(probe.to_bytes(ours))
    assert Probe.load(path, ours).project(np.ones(4)).tolist() == [0, 1]
    with pytest.raises(ProbingError, match=r"our/model.*their/model"):
        Probe.load(path, other)
    path.write_bytes(b"cut short")
    with pytest.raises(ProbingError, match="damaged"):
        Probe.load(path, ours)


def test_a_set_too_large_to_keep_scaled_gives_the_same_probe(monkeypatch):
    kept = PAPER.fit(TrainingSet(*hidden_trees(30, 1)), 0, epochs=2)
    monkeypatch.setattr("probing.structural.fit._MOST_VALUES_KEPT", 0)
    remade = PAPER.fit(TrainingSet(*hidden_trees(30, 1)), 0, epochs=2)
    assert np.array_equal(kept.matrix, remade.matrix)
