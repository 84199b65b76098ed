"""The critic of recipe `relative`: T(x, z) = f(x) . g(z) / 8, judged on held-out sentences.

At each position of a batch of b peers, equation 5 of the paper is

    mean of T over the b true pairs  -  log mean of exp(T) over all b^2 pairs

and the estimate is its mean over words. Position and length are the same for all b, so they tell
the critic nothing, and the bound is at most log b.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from torch.nn.functional import gelu

from probing.birdseye.doubts import TOO_LITTLE_DATA, doubts_about
from probing.birdseye.layout import PEERS_PER_BATCH, Layout
from probing.birdseye.variables import Estimate, Fit, Variable
from probing.training.adam import Adam, flat_with_views
from probing.training.hardware import training_dtype

HIDDEN = 128
OUTPUTS = 64
RATE = 2e-3
WEIGHT_DECAY = 0.01
MOST_EPOCHS = 30
PATIENCE = 3
TEMPERATURE = 8

Pair = tuple[torch.Tensor, torch.Tensor]  # x and z, each (position, sentence, width)


class Critic:
    """Both towers, with the gradient written out. The products run on a copy in `dtype`."""

    def __init__(self, widths: tuple[int, int], seed: int, device: str, dtype: torch.dtype) -> None:
        shapes = [
            shape
            for width in widths
            for shape in ((width, HIDDEN), (HIDDEN,), (HIDDEN, OUTPUTS), (OUTPUTS,))
        ]
        weights, parts = flat_with_views(shapes, "cpu")
        generator = torch.Generator().manual_seed(seed)
        for matrix, bias in zip(parts[::2], parts[1::2], strict=True):
            bound = len(matrix) ** -0.5  # as torch.nn.Linear starts
            matrix.uniform_(-bound, bound, generator=generator)
            bias.uniform_(-bound, bound, generator=generator)
        self.weights = weights.to(device)
        self._working, self.parts = flat_with_views(shapes, device, dtype)
        self._gradient, self._gradient_parts = flat_with_views(shapes, device, dtype)
        self._full_gradient = torch.empty_like(self.weights)
        self.refresh()

    def refresh(self) -> None:
        """Copy `weights` to the working copy on which the products run."""
        self._working.copy_(self.weights)

    def bound(self, batches: list[Pair]) -> float:
        """Return the bound on these batches, as a mean over their words."""
        total = torch.zeros((), device=self.weights.device)
        for x, z in batches:
            scores = self._scores(self._tower(0, x)[-1], self._tower(1, z)[-1])
            peers = scores.shape[1]
            marginal = scores.flatten(1).logsumexp(dim=1) - 2 * math.log(peers)
            total += scores.diagonal(dim1=1, dim2=2).sum() - peers * marginal.sum()
        return total.item() / sum(x.shape[0] * x.shape[1] for x, _ in batches)

    def bounds_by_word(self, x: torch.Tensor, z: torch.Tensor) -> np.ndarray:
        """Return each word's own bound, in the shape (sentence, position).

        It is T(x, z) less the log mean of exp T(x, z') over the peers' z'.
        """
        scores = self._scores(self._tower(0, x)[-1], self._tower(1, z)[-1])
        own = scores.log_softmax(dim=2).diagonal(dim1=1, dim2=2)
        return (own + math.log(scores.shape[1])).T.cpu().numpy()

    def loss_gradient(self, x: torch.Tensor, z: torch.Tensor) -> torch.Tensor:
        """Return the gradient of minus the batch's bound, laid out like `weights`."""
        towers = self._tower(0, x), self._tower(1, z)
        f, g = towers[0][-1], towers[1][-1]
        scores = self._scores(f, g)
        positions, peers, _ = scores.shape
        pull = scores.flatten(1).softmax(dim=1).view_as(scores)
        pull.diagonal(dim1=1, dim2=2).sub_(1 / peers)
        pull /= positions * TEMPERATURE
        for side, (inputs, output_pull) in enumerate(((x, pull @ g), (z, pull.mT @ f))):
            before, hidden, _ = towers[side]
            first, first_bias, second, second_bias = self._gradient_parts[4 * side : 4 * side + 4]
            outer = output_pull.flatten(0, 1).to(hidden.dtype)
            inner = torch.ops.aten.gelu_backward(outer @ self.parts[4 * side + 2].T, before)
            torch.mm(hidden.T, outer, out=second)
            torch.sum(outer, dim=0, out=second_bias)
            torch.mm(inputs.flatten(0, 1).T, inner, out=first)
            torch.sum(inner, dim=0, out=first_bias)
        return self._full_gradient.copy_(self._gradient)

    def _tower(self, side: int, inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        first, first_bias, second, second_bias = self.parts[4 * side : 4 * side + 4]
        before = torch.addmm(first_bias, inputs.flatten(0, 1), first)
        hidden = gelu(before)
        outputs = torch.addmm(second_bias, hidden, second).float()
        return before, hidden, outputs.view(*inputs.shape[:2], OUTPUTS)

    @staticmethod
    def _scores(f: torch.Tensor, g: torch.Tensor) -> torch.Tensor:
        return torch.bmm(f, g.mT).div_(TEMPERATURE)


def estimate_contrastive(
    fits: Sequence[Fit], layout: Layout, device: str = "cpu", peers: int = PEERS_PER_BATCH
) -> list[Estimate]:
    """Train on the first split, stop by the second, report on the third.

    Neighbouring fits that share a variable share the work of standardising it.
    """
    if not all(layout.splits):
        return [Estimate(math.nan, TOO_LITTLE_DATA)] * len(fits)
    rows = [layout.batches(split, peers) for split in range(3)]

    @lru_cache(maxsize=2)
    def batches(variable: Variable, seed: int, side: int) -> list[list[torch.Tensor]]:
        return _standardised(variable, rows, np.random.default_rng([seed, side]), device)

    estimates = []
    for x, z, seed in fits:
        sides = zip(batches(x, seed, 0), batches(z, seed, 1), strict=True)
        train, stop, report = (list(zip(*split, strict=True)) for split in sides)
        critic, history = _fit(train, stop, seed, device)
        nats = critic.bound(report)
        by_row = np.full(len(x.values), np.nan)
        for members, batch in zip(rows[2], report, strict=True):
            by_row[members] = critic.bounds_by_word(*batch)
        flag = doubts_about(nats, history, len(history) < MOST_EPOCHS, layout.sentences(0))
        estimates.append(Estimate(nats, flag, by_row))
    return estimates


def _fit(train: list[Pair], stop: list[Pair], seed: int, device: str) -> tuple[Critic, list[float]]:
    rng = np.random.default_rng(seed)
    x, z = train[0]
    critic = Critic((x.shape[2], z.shape[2]), seed, device, x.dtype)
    optimiser = Adam(critic.weights, WEIGHT_DECAY)
    history: list[float] = []
    best, best_epoch = critic.weights.clone(), 0
    for epoch in range(MOST_EPOCHS):
        for index in rng.permutation(len(train)):
            optimiser.step(critic.loss_gradient(*train[index]), RATE)
            critic.refresh()
        history.append(critic.bound(stop))
        if epoch == 0 or history[epoch] > history[best_epoch]:
            best, best_epoch = critic.weights.clone(), epoch
        elif epoch - best_epoch == PATIENCE:
            break
    critic.weights.copy_(best)
    critic.refresh()
    return critic, history


def _standardised(
    variable: Variable, splits: list[list[np.ndarray]], rng: np.random.Generator, device: str
) -> list[list[torch.Tensor]]:
    """Return each split's batches, centred and scaled by the statistics of the first split."""
    values = torch.from_numpy(variable.draw(rng))

    def gather(rows: np.ndarray) -> torch.Tensor:
        return values.index_select(0, torch.from_numpy(rows.T.ravel())).float()

    # Sums are taken around one batch's mean, so that a large offset costs no precision.
    shift = gather(splits[0][0]).mean(dim=0)
    sums = torch.zeros(2, len(shift), dtype=torch.float64)
    for rows in splits[0]:
        shifted = gather(rows).sub_(shift)
        sums[0] += shifted.sum(dim=0)
        sums[1] += shifted.square_().sum(dim=0)
    mean, square = sums / sum(rows.size for rows in splits[0])
    variance = (square - mean**2).clamp(min=0)
    deviation = (variance.mean() if variable.one_scale else variance).sqrt()
    centre = (shift + mean).float()
    scale = torch.where(deviation > 1e-6 * centre.abs(), 1 / deviation, 0).float()
    dtype = training_dtype(device)
    return [
        [
            gather(rows).sub_(centre).mul_(scale).to(device, dtype).view(*rows.T.shape, -1)
            for rows in batches
        ]
        for batches in splits
    ]
