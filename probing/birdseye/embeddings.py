"""Graph embeddings Z: for each anchor, 128 numbers that describe its place in the graph."""

import numpy as np

from probing.corpus.graph import Graph
from probing.storage import derive_seed

WIDTH = 128
_WALKS_PER_NODE = 100
_WALK_LENGTH = 10
_WINDOW = 2


def offset_embedding(graph: Graph) -> np.ndarray:
    """Anchor i holds sqrt(C[i, j]) at index (j - i) mod 128.

    P is the adjacency plus the identity, rows normalised, and C = (2P + P^2) / 3 is how often two
    nodes meet within two steps of a walk: what DeepWalk approximates by sampling. It needs no
    training, and means the same in every sentence.
    """
    steps = np.eye(len(graph.nodes))
    for node, others in enumerate(graph.neighbours):
        steps[node, list(others)] = 1
    steps /= steps.sum(axis=1, keepdims=True)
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


def walk_edges(graph: Graph) -> list[tuple[int, int]]:
    """All that DeepWalk sees: the edges and a loop on each node, with anchors numbered first."""
    number = {anchor.node: place for place, anchor in enumerate(graph.anchors)}
    for node in range(len(graph.nodes)):
        number.setdefault(node, len(number))
    return sorted(
        (number[node], number[other])
        for node, others in enumerate(graph.neighbours)
        for other in (node, *others)
        if number[node] <= number[other]
    )


def deepwalk_embedding(graph: Graph, seed: int) -> np.ndarray:
    """DeepWalk on one sentence, with the settings of Hou and Sachan's code."""
    import networkx as nx
    from gensim.models import Word2Vec

    edges = walk_edges(graph)
    adjacency = nx.to_numpy_array(nx.Graph(edges), nodelist=range(len(graph.nodes)))
    walks = _random_walks(adjacency, np.random.default_rng(derive_seed(seed, edges))).tolist()
    model = Word2Vec(
        vector_size=WIDTH, window=_WINDOW, min_count=0, sg=1, hs=1, workers=1, seed=seed % 2**31
    )
    model.build_vocab(walks)
    # The authors' gensim 3 derived a node's start from its name, which is its position. gensim 4
    # goes by frequency, so the start is assigned here. It is how position gets into Z.
    starts = np.random.default_rng(seed).random((len(adjacency), WIDTH), dtype=np.float32)
    model.wv.vectors[:] = (starts[model.wv.index_to_key] - 0.5) / WIDTH
    model.train(walks, total_examples=len(walks), epochs=model.epochs)
    return model.wv.vectors[[model.wv.key_to_index[place] for place in range(len(graph.anchors))]]


def _random_walks(adjacency: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    degrees = adjacency.sum(axis=1).astype(int)
    neighbours_first = np.argsort(-adjacency, axis=1, kind="stable")
    places = [np.concatenate([rng.permutation(len(degrees)) for _ in range(_WALKS_PER_NODE)])]
    for _ in range(_WALK_LENGTH - 1):
        places.append(neighbours_first[places[-1], rng.integers(degrees[places[-1]])])
    return np.stack(places, axis=1)
