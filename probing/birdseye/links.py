"""Link prediction: can a classifier tell, from two anchors' vectors, whether an edge joins them?

The classifiers have the shapes of Hou and Sachan's. With 0 hidden layers the score is linear in
the two vectors. With 1, each vector passes through a layer of its own and the score is still a
sum of the two sides. From 2 on the sides meet. Every layer has 128 units.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from probing.birdseye.doubts import doubts_about
from probing.birdseye.perturb import Group
from probing.birdseye.variables import Estimate, Variable
from probing.corpus.graph import Graph
from probing.training.hardware import training_dtype

_UNITS = 128
_SENTENCES_PER_BATCH = 16
_OTHERS_PER_ANCHOR = 2
_RATE = 2e-3
_MOST_EPOCHS = 15
_PATIENCE = 2


class LinkClassifier(nn.Module):
    def __init__(self, width: int, hidden_layers: int, seed: int) -> None:
        super().__init__()
        self.hidden_layers = hidden_layers
        self.sides = nn.Linear(width, 2 * (_UNITS if hidden_layers else 1))
        joint = 1 if hidden_layers == 1 else _UNITS
        self.left, self.right = nn.Linear(_UNITS, joint), nn.Linear(_UNITS, joint)
        self.deeper = nn.ModuleList(nn.Linear(_UNITS, _UNITS) for _ in range(hidden_layers - 2))
        self.output = nn.Linear(_UNITS, 1)
        generator = torch.Generator().manual_seed(seed)
        for layer in self.modules():
            if isinstance(layer, nn.Linear):
                nn.init.xavier_normal_(layer.weight, generator=generator)
                nn.init.zeros_(layer.bias)

    def forward(self, vectors: torch.Tensor, pairs: torch.Tensor) -> torch.Tensor:
        """Return a logit for each row (left, right) of `pairs`, which index `vectors`."""
        left, right = self.sides(vectors).chunk(2, dim=1)
        if self.hidden_layers:
            # A layer over the joined halves is a sum of two, each computed once for a word.
            left, right = self.left(left.relu()), self.right(right.relu())
        hidden = left.index_select(0, pairs[:, 0]) + right.index_select(0, pairs[:, 1])
        if self.hidden_layers < 2:
            return hidden[:, 0]
        for layer in self.deeper:
            hidden = layer(hidden.relu())
        return self.output(hidden.relu())[:, 0]


@dataclass(frozen=True, eq=False)
class _Batch:
    graphs: list[Graph]
    rows: np.ndarray
    pairs: np.ndarray  # every (left, right) with left < right inside a sentence
    linked: np.ndarray

    @classmethod
    def of(cls, graphs: list[Graph], first_rows: np.ndarray) -> "_Batch":
        rows, pairs, linked = [], [], []
        start = 0
        for graph, first_row in zip(graphs, first_rows, strict=True):
            length = len(graph.anchors)
            rows.append(first_row + np.arange(length))
            pairs.append(start + np.column_stack(np.triu_indices(length, 1)))
            linked.append(linked_pairs(graph))
            start += length
        return cls(graphs, *map(np.concatenate, (rows, pairs, linked)))


def linked_pairs(graph: Graph, group: Group | None = None) -> np.ndarray:
    """Say for each pair of anchors (left < right) whether an edge joins it.

    If `group` is given, only its edges count.
    """
    joined = np.zeros((len(graph.anchors),) * 2, dtype=bool)
    for head, dependent, label in graph.anchor_edges():
        if group is None or group.has_label(label, graph.kind):
            joined[head, dependent] = joined[dependent, head] = True
    return joined[np.triu_indices(len(joined), 1)]


def area_under_curve(positives: np.ndarray, negatives: np.ndarray) -> float:
    """Return the chance that a positive outscores a negative. Ties count half."""
    if not len(positives) or not len(negatives):
        return math.nan
    ordered = np.sort(negatives)
    below = np.searchsorted(ordered, positives, "left")
    below_or_tied = np.searchsorted(ordered, positives, "right")
    return float((below + below_or_tied).mean() / 2 / len(negatives))


def predict_links(
    graphs: Sequence[Graph],
    variable: Variable,
    hidden_layers: int,
    seed: int,
    groups: Sequence[Group] = (),
    device: str = "cpu",
) -> dict[str, Estimate]:
    """Return the held-out AUC for all edges (key "") and for the edges of each group.

    All unlinked pairs are the negatives.

    Sentences go 60/15/25 into training, stopping and reporting.
    """
    rng = np.random.default_rng(seed)
    lengths = np.array([len(graph.anchors) for graph in graphs])
    first_rows = np.cumsum(lengths) - lengths
    splits = np.split(rng.permutation(len(graphs)), [len(graphs) * 3 // 5, len(graphs) * 3 // 4])
    train, stop, report = (
        [
            _Batch.of([graphs[index] for index in members], first_rows[members])
            for members in np.array_split(split, math.ceil(len(split) / _SENTENCES_PER_BATCH))
        ]
        for split in splits
    )
    vectors = _standardised(variable, np.concatenate([batch.rows for batch in train]), rng)
    model = LinkClassifier(vectors.shape[1], hidden_layers, seed).to(device)
    lower_precision = training_dtype(device) == torch.bfloat16

    def logits(batch: _Batch, chosen: np.ndarray | slice) -> torch.Tensor:
        pairs = torch.from_numpy(batch.pairs[chosen]).to(device)
        with torch.autocast("cpu", enabled=lower_precision):
            return model(vectors[batch.rows].to(device), pairs).float()

    def scored(batches: list[_Batch]) -> tuple[np.ndarray, np.ndarray]:
        with torch.no_grad():
            scores = torch.cat([logits(batch, slice(None)) for batch in batches]).cpu().numpy()
        return scores, np.concatenate([batch.linked for batch in batches])

    optimiser = torch.optim.Adam(model.parameters(), _RATE, fused=True)
    history: list[float] = []
    for epoch in range(_MOST_EPOCHS):
        for index in rng.permutation(len(train)):
            batch = train[index]
            others = rng.permutation(np.flatnonzero(~batch.linked))
            chosen = np.r_[
                np.flatnonzero(batch.linked), others[: _OTHERS_PER_ANCHOR * len(batch.rows)]
            ]
            targets = torch.from_numpy(batch.linked[chosen]).to(device, torch.float32)
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(
                logits(batch, chosen), targets
            ).backward()
            optimiser.step()
        scores, linked = scored(stop)
        history.append(area_under_curve(scores[linked], scores[~linked]))
        if np.argmax(history) == epoch or epoch == 0:
            best = {name: value.clone() for name, value in model.state_dict().items()}
        elif epoch - np.argmax(history) == _PATIENCE:
            break
    model.load_state_dict(best)
    scores, linked = scored(report)
    reported = [graph for batch in report for graph in batch.graphs]
    positives = {"": linked} | {
        group.name: np.concatenate([linked_pairs(graph, group) for graph in reported])
        for group in groups
    }
    areas = {
        name: area_under_curve(scores[mask], scores[~linked]) for name, mask in positives.items()
    }
    flag = doubts_about(areas[""], history, len(history) < _MOST_EPOCHS, len(splits[0]))
    return {name: Estimate(area, flag) for name, area in areas.items()}


def _standardised(
    variable: Variable, train_rows: np.ndarray, rng: np.random.Generator
) -> torch.Tensor:
    values = torch.from_numpy(variable.draw(rng)).float()
    variance, mean = torch.var_mean(values[train_rows], dim=0)
    deviation = (variance.mean() if variable.one_scale else variance).sqrt()
    return (values - mean) * torch.where(deviation > 1e-6 * mean.abs(), 1 / deviation, 0)
