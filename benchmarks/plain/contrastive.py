"""The estimator of recipe `relative`, with torch's own layers, autograd and optimiser.

It takes the engine's starting weights, noise and order of batches, so that the two differ only by
rounding and by what training makes of it.
"""

import copy
import math

import numpy as np
import torch
from torch import nn

from probing.birdseye import contrastive
from probing.birdseye.layout import Layout
from probing.birdseye.variables import Fit, Variable


class Critic(nn.Module):
    def __init__(self, x_width: int, z_width: int, seed: int) -> None:
        super().__init__()
        self.f, self.g = (
            nn.Sequential(nn.Linear(width, 128), nn.GELU(), nn.Linear(128, 64))
            for width in (x_width, z_width)
        )
        starts = contrastive.Critic((x_width, z_width), seed, "cpu", torch.float32).parts
        for parameter, start in zip(self.parameters(), starts, strict=True):
            parameter.data.copy_(start.t())

    def forward(self, x: torch.Tensor, z: torch.Tensor) -> torch.Tensor:
        """Equation 5 at each position, averaged. The inputs are (sentence, position, width)."""
        scores = torch.einsum("apd,bpd->pab", self.f(x), self.g(z)) / 8
        joint = scores.diagonal(dim1=1, dim2=2).mean(dim=1)
        marginal = scores.flatten(1).logsumexp(dim=1) - math.log(len(x) ** 2)
        return (joint - marginal).mean()


def estimate(fit: Fit, layout: Layout) -> float:
    rng = np.random.default_rng(fit.seed)
    train, stop, report = (layout.batches(split) for split in range(3))
    train_rows = np.concatenate([rows.ravel() for rows in train])
    x, z = (
        _standardised(variable, train_rows, np.random.default_rng([fit.seed, side]))
        for side, variable in enumerate((fit.x, fit.z))
    )
    critic = Critic(x.shape[1], z.shape[1], fit.seed)
    optimiser = torch.optim.AdamW(critic.parameters(), lr=2e-3, weight_decay=0.01)

    @torch.no_grad()
    def bound(batches: list[np.ndarray]) -> float:
        bounds = [critic(x[rows], z[rows]).item() for rows in batches]
        return float(np.average(bounds, weights=[rows.size for rows in batches]))

    highest, best_epoch, best = -math.inf, 0, critic.state_dict()
    for epoch in range(30):
        for index in rng.permutation(len(train)):
            optimiser.zero_grad()
            (-critic(x[train[index]], z[train[index]])).backward()
            optimiser.step()
        reached = bound(stop)
        if reached > highest:
            highest, best_epoch, best = reached, epoch, copy.deepcopy(critic.state_dict())
        elif epoch - best_epoch == 3:
            break
    critic.load_state_dict(best)
    return bound(report)


def _standardised(variable: Variable, rows: np.ndarray, rng: np.random.Generator) -> torch.Tensor:
    values = torch.from_numpy(variable.draw(rng)).float()
    variance, mean = torch.var_mean(values[rows], dim=0)
    return (values - mean) / (variance.mean() if variable.one_scale else variance).sqrt().add(1e-8)
