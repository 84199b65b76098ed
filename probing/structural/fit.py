"""Fitting a probe to one layer. Batches hold one length of sentence, so nothing is padded."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from probing.structural.gold import Gold, LengthGroup
from probing.structural.probe import RANK, Probe
from probing.training.adam import Adam
from probing.training.hardware import training_dtype
from probing.training.sinks import damping_for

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


# The gradient of a loss, summed over the batch's sentences, with respect to the projected words.
Pull = Callable[[torch.Tensor, Batch], torch.Tensor]


class TrainingSet:
    """One layer's vectors, scaled and batched once for all the probes that are fitted to it."""

    def __init__(
        self, gold: Gold, vectors: Sequence[np.ndarray], device: str = "cpu", rank: int = RANK
    ) -> None:
        self.gold = gold
        self.device = device
        self.rank = rank
        self._vectors = vectors
        self.words = sum(map(len, vectors))
        self.weight_decay = min(_DECAY_TIMES_WORDS / self.words, _MOST_DECAY)
        self.parts: list[tuple[LengthGroup, np.ndarray]] = []  # each batch's places in its group
        for group in gold.groups:
            count = math.ceil(len(group.members) / _SENTENCES_PER_BATCH)
            for places in np.array_split(range(len(group.members)), count):
                self.parts.append((group, places))
        squares = torch.zeros(vectors[0].shape[-1], dtype=torch.float64)
        norms: list[np.ndarray] = []
        for index in range(len(self.parts)):
            squared = torch.from_numpy(self.vectors(index)).float().square()
            squares += squared.sum(dim=(0, 1))
            norms.extend(squared.sum(dim=2).numpy())
        # The root mean square, not the deviation: inputs are not centred, because a shift would
        # not fold into the depth probe, so a large constant feature must be scaled down too.
        size = (squares / self.words).sqrt()
        self.scale = torch.where(size > 0, 1 / size, 0).float()
        in_order = [vectors[member] for group in gold.groups for member in group.members]
        self.damping = damping_for(in_order, norms)
        if self.damping:
            self.scale = torch.from_numpy(self.damping.scale)
        self._kept: dict[int, Batch] = {}

    def vectors(self, index: int) -> np.ndarray:
        """Return a batch's vectors as the model gave them: (sentence, word, hidden)."""
        group, places = self.parts[index]
        return np.stack([self._vectors[group.members[place]] for place in places])

    def batch(self, index: int) -> Batch:
        """Return a batch's scaled vectors with their gold distances and depths, on the device."""
        if index in self._kept:
            return self._kept[index]
        group, places = self.parts[index]
        inputs = torch.from_numpy(self.vectors(index)).float().mul_(self.scale)
        if self.damping:
            inputs = torch.from_numpy(self.damping.shrink(inputs.numpy()))
        batch = Batch(
            inputs.to(self.device, training_dtype(self.device)),
            torch.from_numpy(group.distances[places]).to(self.device, torch.float32),
            torch.from_numpy(group.depths[places]).to(self.device, torch.float32),
        )
        if self.words * len(self.scale) <= _MOST_VALUES_KEPT:
            self._kept[index] = batch
        return batch

    def starting_matrix(self, rank: int, generator: torch.Generator) -> torch.Tensor:
        """Return a random matrix that gives squared distances near 1, whatever its shape."""
        width = len(self.scale)
        return torch.randn(rank, width, generator=generator) / math.sqrt(rank * width)

    def schedule(
        self, generator: torch.Generator, epochs: int | None = None
    ) -> Iterator[tuple[int, float]]:
        """Yield for each step the index of its batch and its share of the peak rate."""
        count = len(self.parts)
        epochs = epochs or max(_EPOCHS, math.ceil(_LEAST_STEPS / count))
        order = torch.cat([torch.randperm(count, generator=generator) for _ in range(epochs)])
        for step, index in enumerate(order.tolist()):
            yield index, one_cycle((step + 0.5) / len(order))

    def probe(self, matrix: torch.Tensor) -> Probe:
        """Turn a matrix fitted to the batches into a probe that reads the model's own vectors."""
        fitted = matrix.cpu().numpy()
        if self.damping:
            fitted = self.damping.shrink(fitted)
        return Probe.linear(fitted.astype(np.float16), self.scale.numpy())

    def fit_linear(
        self, pull: Pull, seed: int, rank: int | None = None, epochs: int | None = None
    ) -> Probe:
        """Fit a probe to a loss whose gradient is written out as `pull`, to spare autograd."""
        generator = torch.Generator().manual_seed(seed)
        matrix = self.starting_matrix(rank or self.rank, generator).to(self.device)
        optimiser = Adam(matrix, self.weight_decay)
        for index, pace in self.schedule(generator, epochs):
            optimiser.step(loss_gradient(matrix, self.batch(index), pull), _PEAK_RATE * pace)
        return self.probe(matrix)


def loss_gradient(matrix: torch.Tensor, batch: Batch, pull: Pull) -> torch.Tensor:
    """Return the gradient of the batch's loss with respect to `matrix`."""
    inputs = batch.inputs.flatten(0, 1)
    points = (inputs @ matrix.to(inputs.dtype).T).float().view(*batch.inputs.shape[:2], -1)
    return (pull(points, batch).flatten(0, 1).to(inputs.dtype).T @ inputs).float()


def one_cycle(progress: float, warm_up: float = 0.1) -> float:
    if progress < warm_up:
        return progress / warm_up
    return (1 - progress) / (1 - warm_up)
