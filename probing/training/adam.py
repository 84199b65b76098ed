"""Adam for fits that compute their own gradients.

Our models are so small that autograd and an Optimizer object would take a third of each step.
"""

import math
from collections.abc import Sequence

import torch
from torch.optim.adamw import adamw


def flat_with_views(
    shapes: Sequence[tuple[int, ...]], device: str, dtype: torch.dtype = torch.float32
) -> tuple[torch.Tensor, list[torch.Tensor]]:
    """Return one zeroed buffer and a view of it for each shape, so one operation updates all."""
    sizes = [math.prod(shape) for shape in shapes]
    flat = torch.zeros(sum(sizes), device=device, dtype=dtype)
    return flat, [part.view(shape) for part, shape in zip(flat.split(sizes), shapes, strict=True)]


class Adam:
    """torch.optim.AdamW's update, on one tensor, by the same fused kernel."""

    def __init__(self, weights: torch.Tensor, weight_decay: float = 0.0) -> None:
        self.weights = weights
        self.weight_decay = weight_decay
        self._mean = torch.zeros_like(weights)
        self._square = torch.zeros_like(weights)
        self._steps = torch.zeros((), device=weights.device)

    def step(self, gradient: torch.Tensor, rate: float) -> None:
        adamw(
            [self.weights],
            [gradient],
            [self._mean],
            [self._square],
            [],
            [self._steps],
            lr=rate,
            beta1=0.9,
            beta2=0.999,
            weight_decay=self.weight_decay,
            eps=1e-8,
            amsgrad=False,
            maximize=False,
            fused=True,
        )
