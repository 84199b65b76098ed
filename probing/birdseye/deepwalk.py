"""The embedding of recipe `paper`: DeepWalk on each sentence, as Hou and Sachan's code runs it.

A node starts from a vector that its name decides, the same in every sentence. So whatever the
names say ends up in the embedding: word position for trees, and little for an AMR's variables.
"""

import numpy as np

from probing.birdseye.variables import WIDTH
from probing.formalisms.walked import WalkedGraph
from probing.storage import derive_seed

_WALK_NODES = 11
_WINDOW = 2


def walk_input(graph: WalkedGraph) -> list[object]:
    """Return all that the embedding depends on, apart from the seed."""
    names = [node.label for node in graph.nodes]
    rows = [anchor.node for anchor in graph.anchors]
    return [names, graph.neighbours, rows, graph.walks_per_node]


def deepwalk_embedding(graph: WalkedGraph, seed: int) -> np.ndarray:
    """Train DeepWalk on one graph, and return its anchors' vectors as (anchor, 128)."""
    from gensim.models import Word2Vec

    walks = random_walks(graph, np.random.default_rng(derive_seed(seed, walk_input(graph))))
    sentences = walks.tolist()
    model = Word2Vec(
        vector_size=WIDTH, window=_WINDOW, min_count=0, sg=1, hs=1, workers=1, seed=seed % 2**31
    )
    model.build_vocab(sentences)
    # The authors' gensim 3 derived a node's start from its name. gensim 4 goes by frequency.
    for row, node in enumerate(model.wv.index_to_key):
        rng = np.random.default_rng(derive_seed(seed, "start", graph.nodes[node].label))
        model.wv.vectors[row] = (rng.random(WIDTH) - 0.5) / WIDTH
    model.train(sentences, total_examples=len(sentences), epochs=model.epochs)
    return model.wv.vectors[[model.wv.key_to_index[anchor.node] for anchor in graph.anchors]]


def random_walks(graph: WalkedGraph, rng: np.random.Generator) -> np.ndarray:
    """Return the nodes of random walks as (walk, step), grouped by the node that they start from.

    A step may stay where it is.
    """
    choices = [(node, *others) for node, others in enumerate(graph.neighbours)]
    counts = np.array(list(map(len, choices)))
    flat = np.concatenate(choices)
    firsts = np.cumsum(counts) - counts
    steps = [np.repeat(np.arange(len(choices)), graph.walks_per_node)]
    for _ in range(_WALK_NODES - 1):
        current = steps[-1]
        steps.append(flat[firsts[current] + rng.integers(counts[current])])
    return np.stack(steps, axis=1)
