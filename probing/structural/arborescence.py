"""The best directed tree with one root (Chu and Liu 1965; Edmonds 1967).

networkx has it, but would take longer over a test set than the probe takes to fit.
"""

import numpy as np


def best_heads(scores: np.ndarray) -> np.ndarray:
    """`scores` is (dependent, head), with each word's score as root on the diagonal.

    The result gives each word's head, and -1 for the root.
    """
    length = len(scores)
    arcs = np.full((length + 1, length + 1), -np.inf)
    arcs[1:, 1:] = scores
    np.fill_diagonal(arcs, -np.inf)
    arcs[1:, 0] = scores.diagonal()
    heads = _contracted(arcs)
    if (heads[1:] == 0).sum() > 1:
        # A second root now costs more than any choice of heads can gain.
        arcs[1:, 0] -= length * (np.ptp(scores) + 1)
        heads = _contracted(arcs)
    return heads[1:] - 1


def _contracted(arcs: np.ndarray) -> np.ndarray:
    """Node 0 is the top. Each word takes its best head, and a cycle is merged into one word."""
    heads = arcs.argmax(axis=1)
    cycle = np.array(_cycle_in(heads.tolist()), dtype=int)
    if not cycle.size:
        return heads
    outside = np.ones(len(arcs), dtype=bool)
    outside[cycle] = False
    rest = np.flatnonzero(outside)
    entering = arcs[cycle][:, rest] - arcs[cycle, heads[cycle], None]
    leaving = arcs[rest][:, cycle]
    merged = np.full((len(rest) + 1,) * 2, -np.inf)
    merged[:-1, :-1] = arcs[rest][:, rest]
    merged[-1, :-1] = entering.max(axis=0)
    merged[:-1, -1] = leaving.max(axis=1)
    inner = _contracted(merged)
    in_cycle = inner[:-1] == len(rest)
    heads[rest] = np.where(in_cycle, cycle[leaving.argmax(axis=1)], rest[inner[:-1] % len(rest)])
    heads[cycle[entering[:, inner[-1]].argmax()]] = rest[inner[-1]]
    return heads


def _cycle_in(heads: list[int]) -> list[int]:
    reached_from = [0] * len(heads)
    for start in range(1, len(heads)):
        word = start
        path = []
        while word and not reached_from[word]:
            reached_from[word] = start
            path.append(word)
            word = heads[word]
        if reached_from[word] == start:
            return path[path.index(word) :]
    return []
