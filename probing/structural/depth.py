"""The depth probe: loss = sum over words of | |B h_i|^2 - depth_i | / n."""

from typing import TYPE_CHECKING

import numpy as np

from probing.structural import scores
from probing.structural.probe import Probe, squared_norms
from probing.structural.reader import LinearReader
from probing.structural.structures import Depths

if TYPE_CHECKING:
    import torch

    from probing.structural.fit import Batch, TrainingSet


class DepthReader(LinearReader):
    name = "depth"
    title = "Depth probe"
    description = "reads how far each word is from the root."
    measures = scores.ROOT, scores.NSPR
    returns = Depths
    variant = "paper"  # it is the same paper's other probe
    chooser = scores.NSPR

    def fit(self, data: "TrainingSet", seed: int) -> Probe:
        return data.fit_linear(self.pull, seed)

    def pull(self, points: "torch.Tensor", batch: "Batch") -> "torch.Tensor":
        signs = (points.square().sum(dim=2) - batch.depths).sign_()
        return points * signs.mul_(2 / points.shape[1]).unsqueeze(2)

    def reading_of(self, points: np.ndarray) -> np.ndarray:
        return squared_norms(points)

    def read(self, probe: Probe, reading: np.ndarray, kept: np.ndarray) -> Depths:
        return Depths(reading, kept)


DEPTH = DepthReader()
