"""The critic of recipe `paper`: T(x, z) = ELU(w . [Ax + a; Bz + b] + c), on the authors' schedule.

One sentence is a step, and its marginal term is one shuffle of its words. The estimate is the mean
over the training sentences themselves.

Many fits run as one stack, each with its own weights, shuffles and noise. Everything before the
ELU is linear, so a step needs only the vector A'w, never the 64 hidden units of each word, and
the gradient of A is an outer product. The updates are the same as the plain model's.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import elu

from probing.birdseye.doubts import TOO_LITTLE_DATA, doubts_about
from probing.birdseye.layout import Layout
from probing.birdseye.variables import Estimate, Fit, Variable
from probing.training.adam import Adam, flat_with_views

HIDDEN = 64
RATE = 1e-4
MOST_EPOCHS = 10
PATIENCE = 2
_SENTENCES_IN_A_BLOCK = 32


def starting_weights(widths: tuple[int, int], seed: int) -> list[torch.Tensor]:
    """Return the critic's first weights: A, a and w for x, then B, b and w for z, then c.

    The matrices are Xavier-normal, and the biases start as torch.nn.Linear's do.
    """
    generator = torch.Generator().manual_seed(seed)

    def normal(shape: tuple[int, ...], fans: int) -> torch.Tensor:
        return torch.randn(shape, generator=generator) * math.sqrt(2 / fans)

    def uniform(shape: tuple[int, ...], fan_in: int) -> torch.Tensor:
        return (torch.rand(shape, generator=generator) * 2 - 1) / math.sqrt(fan_in)

    weights = []
    for width in widths:
        weights.append(normal((HIDDEN, width), HIDDEN + width))
        weights.append(uniform((HIDDEN, 1), width))
        weights.append(normal((HIDDEN, 1), 2 * HIDDEN + 1))
    return [*weights, uniform((1, 1), 2 * HIDDEN)]


def sentence_spans(layout: Layout) -> list[tuple[int, int]]:
    """Return the first row and the length of each sentence, in the sample's order."""
    return sorted((int(rows[0]), len(rows)) for peers in layout.splits[0] for rows in peers)


def draw_shuffles(spans: list[tuple[int, int]], rows: int, rng: np.random.Generator) -> np.ndarray:
    """Permute every sentence, and return for each row a place within its own sentence."""
    first_row = np.arange(rows)
    for start, length in spans:
        first_row[start : start + length] = start
    return np.lexsort((rng.random(rows), first_row)) - first_row


class _Block(NamedTuple):
    """A block is a run of sentences. Only one at a time is held as float32 for every fit."""

    rows: slice
    spans: list[tuple[int, int]]


def _blocks(spans: list[tuple[int, int]], rows: int) -> list[_Block]:
    """Cut the sample into blocks that cover every row, so that noise is drawn as for the whole."""
    firsts = range(0, len(spans), _SENTENCES_IN_A_BLOCK)
    starts = [0, *(spans[first][0] for first in firsts[1:])]
    stops = [*starts[1:], rows]
    return [
        _Block(slice(start, stop), spans[first : first + _SENTENCES_IN_A_BLOCK])
        for first, start, stop in zip(firsts, starts, stops, strict=True)
    ]


class _Stack:
    def __init__(self, fits: Sequence[Fit], device: str) -> None:
        widths = (fits[0].x.values.shape[1], fits[0].z.values.shape[1])
        each = [starting_weights(widths, fit.seed) for fit in fits]
        starts = [torch.stack(part) for part in zip(*each, strict=True)]
        shapes = [tuple(start.shape) for start in starts]
        self.weights, self.parts = flat_with_views(shapes, device)
        self.gradient, self.gradient_parts = flat_with_views(shapes, device)
        for part, start in zip(self.parts, starts, strict=True):
            part.copy_(start)

    def bound(self, inputs: list[torch.Tensor], shuffle: torch.Tensor, train: bool) -> torch.Tensor:
        """Return each fit's bound on one sentence.

        With `train`, it also fills `gradient` with the gradient of minus the bound.
        """
        terms = []
        for side, rows in enumerate(inputs):
            matrix, bias, readout = self.parts[3 * side : 3 * side + 3]
            terms.append(torch.baddbmm(readout.mT @ bias, readout.mT @ matrix, rows.mT))
        of_x, of_z = terms[0], terms[1] + self.parts[6]
        before = torch.cat([of_x, of_x.gather(2, shuffle)], dim=1).add_(of_z)  # true, shuffled
        scores = elu(before)
        length = before.shape[2]
        if train:
            pull = before.clamp_(max=0).exp_()
            pull[:, 0] *= -1 / length
            pull[:, 1] *= scores[:, 1].softmax(dim=1)
            self._backward(inputs, pull, shuffle)
        return scores[:, 0].mean(dim=1) - scores[:, 1].logsumexp(dim=1) + math.log(length)

    def _backward(
        self, inputs: list[torch.Tensor], pull: torch.Tensor, shuffle: torch.Tensor
    ) -> None:
        pulls = pull[:, :1].scatter_add(2, shuffle, pull[:, 1:]), pull.sum(dim=1, keepdim=True)
        total = torch.sum(pulls[1], dim=2, keepdim=True, out=self.gradient_parts[6])
        for side, rows in enumerate(inputs):
            matrix, bias, readout = self.parts[3 * side : 3 * side + 3]
            of_matrix, of_bias, of_readout = self.gradient_parts[3 * side : 3 * side + 3]
            direction = pulls[side] @ rows
            torch.mul(readout, direction, out=of_matrix)
            torch.mul(readout, total, out=of_bias)
            torch.addcmul((direction @ matrix.mT).mT, bias, total, out=of_readout)


def estimate_additive(fits: Sequence[Fit], layout: Layout, device: str = "cpu") -> list[Estimate]:
    """Train a critic for each fit, and return its bound on the training sentences.

    The fits must share the widths of x and of z. Noise is drawn afresh for each pass.
    """
    spans = sentence_spans(layout)
    if not spans:
        return [Estimate(math.nan, TOO_LITTLE_DATA)] * len(fits)
    stack = _Stack(fits, device)
    optimiser = Adam(stack.weights)
    sides = [[fit.x for fit in fits], [fit.z for fit in fits]]
    rows = len(fits[0].x.values)
    blocks = _blocks(spans, rows)

    def one_pass(number: int, train: bool) -> list[float]:
        # Each fit has a stream for every pass, so its result does not depend on when others stop.
        rngs = [np.random.default_rng([fit.seed, number]) for fit in fits]
        shuffles = np.stack([draw_shuffles(spans, rows, rng) for rng in rngs])
        shuffle = torch.from_numpy(shuffles).to(device).unsqueeze(1)
        total = torch.zeros(len(fits), device=device)
        for block in blocks:
            tables = [_table(variables, block.rows, rngs, device) for variables in sides]
            for start, length in block.spans:
                inputs = [table.narrow(1, start - block.rows.start, length) for table in tables]
                total += stack.bound(inputs, shuffle.narrow(2, start, length), train)
                if train:
                    optimiser.step(stack.gradient, RATE)
        return (total / len(spans)).tolist()

    histories: list[list[float]] = [[] for _ in fits]
    stopped: dict[int, list[torch.Tensor]] = {}
    for epoch in range(MOST_EPOCHS):
        for place, bound in enumerate(one_pass(epoch, train=True)):
            if place not in stopped:
                if has_stalled(bound, histories[place]):
                    stopped[place] = [part[place].clone() for part in stack.parts]
                histories[place].append(bound)
        if len(stopped) == len(fits):
            break
    for place, weights in stopped.items():
        for part, kept in zip(stack.parts, weights, strict=True):
            part[place] = kept
    return [
        Estimate(nats, doubts_about(nats, histories[place], place in stopped, len(spans)))
        for place, nats in enumerate(one_pass(MOST_EPOCHS, train=False))
    ]


def has_stalled(bound: float, history: list[float]) -> bool:
    """The authors stop at the first epoch that is no better than the second best so far."""
    return len(history) >= PATIENCE and not bound > sorted(history)[-PATIENCE]


def _table(
    variables: list[Variable], rows: slice, rngs: list[np.random.Generator], device: str
) -> torch.Tensor:
    """Draw these rows of each fit's variable as float32, in the shape (fit, row, width)."""
    table = torch.empty(len(variables), rows.stop - rows.start, variables[0].values.shape[1])
    for place, (variable, rng) in enumerate(zip(variables, rngs, strict=True)):
        table[place] = torch.from_numpy(variable.part(rows).draw(rng))
    return table.to(device)
