"""Fitting a probe.

    distance loss = sum over pairs of w_ij | |B(h_i - h_j)|^2 - d_ij | / n^2
    depth loss    = sum over words of | |B h_i|^2 - depth_i | / n

w is 1 for `paper` and 1/d for `near`. Distances come from the Gram matrix of the projected words,
so no (word, word, rank) tensor is ever made, and batches hold one length, so nothing is padded.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from probing.structural.gold import Gold
from probing.structural.probe import Probe, ProbeKind
from probing.training.adam import Adam
from probing.training.hardware import training_dtype
from probing.training.sinks import damping_for

RANK = 64
_SENTENCES_PER_BATCH = 16
_EPOCHS = 10
_PEAK_RATE = 5e-4
_LEAST_STEPS = 1200
# Weight decay is this over the number of words: a small corpus overfits without it, by 6 points
# of UUAS at 800 sentences. Chosen on the dev split of EWT, like the rate and the epochs.
_DECAY_TIMES_WORDS = 100_000
_MOST_DECAY = 10.0
# A larger set is scaled a batch at a time: a little slower, in a third of the memory.
_MOST_VALUES_KEPT = 75_000_000


class Batch(NamedTuple):
    inputs: torch.Tensor  # (sentence, word, hidden)
    distances: torch.Tensor  # (sentence, word, word)
    depths: torch.Tensor  # (sentence, word)


class TrainingSet:
    """One layer's vectors, scaled and batched once for all the probes that are fitted to it."""

    def __init__(self, gold: Gold, vectors: Sequence[np.ndarray], device: str = "cpu") -> None:
        self.device = device
        self.words = sum(map(len, vectors))
        self._parts: list[tuple[list[np.ndarray], np.ndarray, np.ndarray]] = []
        for group in gold.groups:
            count = math.ceil(len(group.members) / _SENTENCES_PER_BATCH)
            for part in np.array_split(np.arange(len(group.members)), count):
                rows = [vectors[group.members[place]] for place in part]
                self._parts.append((rows, group.distances[part], group.depths[part]))
        squares = torch.zeros(vectors[0].shape[-1], dtype=torch.float64)
        norms: list[np.ndarray] = []
        for rows, _, _ in self._parts:
            squared = torch.from_numpy(np.stack(rows)).float().square()
            squares += squared.sum(dim=(0, 1))
            norms.extend(squared.sum(dim=2).numpy())
        # The root mean square, not the deviation: inputs are not centred, because a shift would
        # not fold into the depth probe, so a large constant feature must be scaled down too.
        size = (squares / self.words).sqrt()
        self.scale = torch.where(size > 0, 1 / size, 0).float()
        self.damping = damping_for([each for rows, _, _ in self._parts for each in rows], norms)
        if self.damping:
            self.scale = torch.from_numpy(self.damping.scale)
        self._kept: dict[int, Batch] = {}

    def __len__(self) -> int:
        return len(self._parts)

    def batch(self, index: int) -> Batch:
        if index in self._kept:
            return self._kept[index]
        rows, distances, depths = self._parts[index]
        inputs = torch.from_numpy(np.stack(rows)).float().mul_(self.scale)
        if self.damping:
            inputs = torch.from_numpy(self.damping.shrink(inputs.numpy()))
        batch = Batch(
            inputs.to(self.device, training_dtype(self.device)),
            torch.from_numpy(distances).to(self.device, torch.float32),
            torch.from_numpy(depths).to(self.device, torch.float32),
        )
        if self.words * len(self.scale) <= _MOST_VALUES_KEPT:
            self._kept[index] = batch
        return batch


def fit_probe(
    data: TrainingSet, kind: ProbeKind, seed: int, rank: int = RANK, epochs: int | None = None
) -> Probe:
    generator = torch.Generator().manual_seed(seed)
    width = len(data.scale)
    # Starts with squared distances near 1, whatever the shape.
    matrix = torch.randn(rank, width, generator=generator) / math.sqrt(rank * width)
    optimiser = Adam(matrix.to(data.device), min(_DECAY_TIMES_WORDS / data.words, _MOST_DECAY))
    epochs = epochs or max(_EPOCHS, math.ceil(_LEAST_STEPS / len(data)))
    order = torch.cat([torch.randperm(len(data), generator=generator) for _ in range(epochs)])
    for step, index in enumerate(order.tolist()):
        gradient = loss_gradient(optimiser.weights, data.batch(index), kind)
        optimiser.step(gradient, _PEAK_RATE * _one_cycle((step + 0.5) / len(order)))
    fitted = optimiser.weights.cpu().numpy()
    fitted = data.damping.shrink(fitted) if data.damping else fitted
    return Probe(fitted.astype(np.float16), data.scale.numpy())


def loss_gradient(matrix: torch.Tensor, batch: Batch, kind: ProbeKind) -> torch.Tensor:
    """The gradient, with respect to `matrix`, of the loss summed over the batch's sentences."""
    sentences, length, _ = batch.inputs.shape
    inputs = batch.inputs.flatten(0, 1)
    points = (inputs @ matrix.to(inputs.dtype).T).float().view(sentences, length, -1)
    if kind == "depth":
        signs = (points.square().sum(dim=2) - batch.depths).sign_()
        pull = points * signs.mul_(2 / length).unsqueeze(2)
    else:
        gram = points @ points.mT
        norms = gram.diagonal(dim1=1, dim2=2)
        errors = (norms.unsqueeze(1) + norms.unsqueeze(2)).sub_(gram, alpha=2)
        signs = errors.sub_(batch.distances).sign_()
        if kind == "near":
            signs /= batch.distances.clamp(min=1)
        # d/dp_i = 4 sum_j s_ij (p_i - p_j) / n^2, in which the diagonal cancels.
        factor = 4 / length**2
        pull = (points * signs.sum(dim=2, keepdim=True)).baddbmm_(
            signs, points, beta=factor, alpha=-factor
        )
    return (pull.flatten(0, 1).to(inputs.dtype).T @ inputs).float()


def _one_cycle(progress: float, warm_up: float = 0.1) -> float:
    if progress < warm_up:
        return progress / warm_up
    return (1 - progress) / (1 - warm_up)
