"""The estimator of recipe `paper` as Hou and Sachan describe it: one fit, one sentence a step.

It takes the engine's starting weights and shuffles, so the two must agree to rounding.
"""

import math

import numpy as np
import torch
from torch import nn

from probing.birdseye.additive import draw_shuffles, sentence_spans, starting_weights
from probing.birdseye.layout import Layout
from probing.birdseye.variables import Fit


class Critic(nn.Module):
    def __init__(self, x_width: int, z_width: int, seed: int) -> None:
        super().__init__()
        self.of_x, self.of_z = nn.Linear(x_width, 64), nn.Linear(z_width, 64)
        self.output = nn.Linear(128, 1)
        a, a_bias, a_out, b, b_bias, b_out, bias = starting_weights((x_width, z_width), seed)
        starts = (a, a_bias, b, b_bias, torch.cat([a_out, b_out]), bias)
        for parameter, start in zip(self.parameters(), starts, strict=True):
            parameter.data.copy_(start.view_as(parameter))

    def forward(self, x: torch.Tensor, z: torch.Tensor) -> torch.Tensor:
        return nn.functional.elu(self.output(torch.cat([self.of_x(x), self.of_z(z)], dim=1)))


def estimate(fit: Fit, layout: Layout) -> float:
    spans = sentence_spans(layout)
    critic = Critic(fit.x.values.shape[1], fit.z.values.shape[1], fit.seed)
    optimiser = torch.optim.Adam(critic.parameters(), lr=1e-4)

    def one_pass(number: int, train: bool) -> float:
        rng = np.random.default_rng([fit.seed, number])
        shuffle = draw_shuffles(spans, len(fit.x.values), rng)
        all_x, all_z = (torch.from_numpy(variable.draw(rng)).float() for variable in fit[:2])
        total = 0.0
        for start, length in spans:
            x, z = all_x[start : start + length], all_z[start : start + length]
            with torch.set_grad_enabled(train):
                marginal = critic(x[shuffle[start : start + length]], z).exp().mean().log()
                bound = critic(x, z).mean() - marginal
            if train:
                optimiser.zero_grad()
                (-bound).backward()
                optimiser.step()
            total += bound.item()
        return total / len(spans)

    best_two = [-math.inf, -math.inf]
    for epoch in range(10):
        bound = one_pass(epoch, train=True)
        if bound <= best_two[0]:
            break
        best_two = sorted([best_two[1], bound])
    return one_pass(10, train=False)
