"""Structural probes and their scores, as Hewitt and Manning describe them."""

from collections import defaultdict
from collections.abc import Sequence

import networkx as nx
import numpy as np
import torch
from scipy.stats import spearmanr
from torch.nn.utils.rnn import pad_sequence

from probing.corpus.graph import Graph

Batch = tuple[torch.Tensor, torch.Tensor]  # padded vectors, and gold distances with -1 as padding


def distance_loss(matrix: torch.Tensor, batch: Batch, near: bool = False) -> torch.Tensor:
    """Return the distance probe's loss, summed over the batch's sentences."""
    vectors, gold = batch
    points = vectors @ matrix.T
    predicted = (points.unsqueeze(2) - points.unsqueeze(1)).square().sum(dim=3)
    real = gold >= 0
    errors = (predicted - gold).abs() * real / (gold.clamp(min=1) if near else 1)
    return (errors.sum(dim=(1, 2)) / real.sum(dim=(1, 2))).sum()


def depth_loss(matrix: torch.Tensor, vectors: torch.Tensor, depths: torch.Tensor) -> torch.Tensor:
    return ((vectors @ matrix.T).square().sum(dim=2) - depths).abs().mean(dim=1).sum()


def padded_batches(graphs: Sequence[Graph], vectors: Sequence[np.ndarray]) -> list[Batch]:
    batches = []
    for start in range(0, len(graphs), 20):
        rows = [torch.from_numpy(each).float() for each in vectors[start : start + 20]]
        padded = pad_sequence(rows, batch_first=True)
        gold = -torch.ones(len(rows), padded.shape[1], padded.shape[1])
        for place, graph in enumerate(graphs[start : start + 20]):
            length = len(graph.anchors)
            gold[place, :length, :length] = torch.from_numpy(graph.distances())
        batches.append((padded, gold))
    return batches


def fit_distance_probe(train: list[Batch], dev: list[Batch], rank: int, seed: int) -> np.ndarray:
    """Fit a probe with Adam, and return the matrix with the lowest dev loss.

    The rate starts at 0.001, and is cut tenfold whenever the dev loss fails to fall. The fit stops
    after four epochs in a row without a gain, or after 30 in all.
    """
    generator = torch.Generator().manual_seed(seed)
    matrix = torch.empty(rank, train[0][0].shape[2]).uniform_(-0.05, 0.05, generator=generator)
    optimiser = torch.optim.Adam([matrix.requires_grad_()], lr=0.001)
    schedule = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser, factor=0.1, patience=0)
    least, best_epoch, best = float("inf"), 0, matrix.detach().clone()
    for epoch in range(30):
        for batch in train:
            optimiser.zero_grad()
            (distance_loss(matrix, batch) / len(batch[0])).backward()
            optimiser.step()
        with torch.no_grad():
            loss = float(np.mean([distance_loss(matrix, b) / len(b[0]) for b in dev]))
        schedule.step(loss)
        if loss < least - 1e-4:
            least, best_epoch, best = loss, epoch, matrix.detach().clone()
        elif epoch - best_epoch == 4:
            break
    return best.numpy()


def tree_edges(distances: np.ndarray, graph: Graph) -> set[frozenset[int]]:
    kept = np.flatnonzero(~graph.punctuation()).tolist()
    complete = nx.Graph((a, b, {"weight": distances[a, b]}) for a in kept for b in kept if a < b)
    return set(map(frozenset, nx.minimum_spanning_tree(complete).edges))


def uuas(graphs: Sequence[Graph], predicted: Sequence[np.ndarray]) -> float:
    found = total = 0
    for graph, distances in zip(graphs, predicted, strict=True):
        gold = tree_edges(graph.distances(), graph)
        found += len(gold & tree_edges(distances, graph))
        total += len(gold)
    return found / total


def mean_spearman(gold: Sequence[np.ndarray], predicted: Sequence[np.ndarray]) -> float:
    """Return DSpr if given distance matrices, and NSpr if given depths."""
    by_length: defaultdict[int, list[float]] = defaultdict(list)
    for truth, guess in zip(gold, predicted, strict=True):
        if 5 <= len(truth) <= 50:
            rows = zip(np.atleast_2d(truth), np.atleast_2d(guess), strict=True)
            by_length[len(truth)] += [spearmanr(a, b).statistic for a, b in rows]
    return float(np.mean([np.mean(values) for values in by_length.values()]))


def root_accuracy(graphs: Sequence[Graph], predicted: Sequence[np.ndarray]) -> float:
    right = [
        min(np.flatnonzero(~graph.punctuation()), key=lambda word: depths[word]) == graph.root
        for graph, depths in zip(graphs, predicted, strict=True)
    ]
    return float(np.mean(right))
