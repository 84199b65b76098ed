"""The embedding of recipe `relative`: for each anchor, where its neighbours lie."""

import numpy as np

from probing.birdseye.variables import WIDTH
from probing.corpus.graph import Graph
from probing.formalisms import formalism_named


def offset_embedding(graph: Graph) -> np.ndarray:
    """Anchor i holds sqrt(C[i, j]) at index (j - i) mod 128.

    P is the adjacency plus the identity, rows normalised, and C = (2P + P^2) / 3 is how often two
    nodes meet within two steps of a walk: what DeepWalk approximates by sampling. It needs no
    training, and means the same in every sentence. Where words are leaves it takes two edges to
    reach any other word, so there a step is two edges.
    """
    steps = np.eye(len(graph.nodes))
    for node, others in enumerate(graph.neighbours):
        steps[node, list(others)] = 1
    steps /= steps.sum(axis=1, keepdims=True)
    if formalism_named(graph.kind).has_phrases:
        steps = steps @ steps
    nodes = [anchor.node for anchor in graph.anchors]
    meetings = ((2 * steps + steps @ steps) / 3)[np.ix_(nodes, nodes)]
    embedding = np.zeros((len(nodes), WIDTH), dtype=np.float32)
    np.put_along_axis(embedding, _offsets(len(nodes)), np.sqrt(meetings), axis=1)
    return embedding


def steps_from_offsets(embedding: np.ndarray) -> np.ndarray:
    """P = sqrtm(3C + I) - I. Exact where every node is an anchor."""
    from scipy.linalg import sqrtm

    identity = np.eye(len(embedding))
    meetings = np.take_along_axis(embedding, _offsets(len(embedding)), axis=1).astype(float) ** 2
    return np.real(sqrtm(3 * meetings + identity)) - identity


def _offsets(length: int) -> np.ndarray:
    places = np.arange(length)
    return (places[None, :] - places[:, None]) % WIDTH
