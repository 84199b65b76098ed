"""Which sentences are compared with which: splits, batches of peers, and wrong graphs.

Peers are sentences of the same length and split. A sentence with no peer is left out and counted.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

PEERS_PER_BATCH = 16
# Below five nodes, another sentence's graph is too often the same graph.
MIN_NODES = 5
_SPLIT_ENDS = (0.6, 0.75)


@dataclass(frozen=True, eq=False)
class Layout:
    """Row numbers into a variable. Each array of peers is (sentence, position)."""

    splits: tuple[list[np.ndarray], ...]  # train, stop, report; or one split of everything
    wrong_rows: np.ndarray  # for each row, the same position of a peer
    left_out: int

    def batches(self, split: int, most: int = PEERS_PER_BATCH) -> list[np.ndarray]:
        return [
            batch
            for peers in self.splits[split]
            for batch in np.array_split(peers, math.ceil(len(peers) / most))
        ]

    def sentences(self, split: int) -> int:
        return sum(map(len, self.splits[split]))


def lay_out(lengths: Sequence[int], seed: int, held_out: bool) -> Layout:
    """Sentences go 60/15/25 into three splits if `held_out`, else all into one."""
    rng = np.random.default_rng(seed)
    sizes = np.asarray(lengths)
    starts = np.cumsum(sizes) - sizes
    ends = [round(end * len(sizes)) for end in _SPLIT_ENDS] if held_out else []
    wrong_rows = np.arange(sizes.sum())
    splits = []
    left_out = 0
    for members in np.split(rng.permutation(len(sizes)), ends):
        groups = []
        for length in np.unique(sizes[members]):
            peers = members[sizes[members] == length]
            if len(peers) == 1:
                left_out += 1
                continue
            rows = starts[peers, None] + np.arange(length)
            # One cycle in a fresh order, so that the right graph is seldom in the same batch.
            cycle = rows[rng.permutation(len(peers))]
            wrong_rows[cycle] = np.roll(cycle, 1, axis=0)
            groups.append(rows)
        splits.append(groups)
    return Layout(tuple(splits), wrong_rows, left_out)
