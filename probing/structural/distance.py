"""The distance probes: loss = sum over pairs of w_ij | |B(h_i - h_j)|^2 - d_ij | / n^2.

Distances come from the Gram matrix of the projected words, so no (word, word, rank) tensor is made.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from probing.structural.probe import Probe
from probing.structural.reader import LinearReader

if TYPE_CHECKING:
    import torch

    from probing.structural.fit import Batch, TrainingSet


@dataclass(eq=False)
class DistanceReader(LinearReader):
    name: str
    title: str
    description: str
    favours_near: bool = False  # The weight w is 1/d if this is true, and else 1.
    has_control_task = True

    def fit(
        self, data: "TrainingSet", seed: int, rank: int | None = None, epochs: int | None = None
    ) -> Probe:
        return data.fit_linear(self.pull, seed, rank, epochs)

    def pull(self, points: "torch.Tensor", batch: "Batch") -> "torch.Tensor":
        gram = points @ points.mT
        norms = gram.diagonal(dim1=1, dim2=2)
        errors = (norms.unsqueeze(1) + norms.unsqueeze(2)).sub_(gram, alpha=2)
        signs = errors.sub_(batch.distances).sign_()
        if self.favours_near:
            signs /= batch.distances.clamp(min=1)
        # d/dp_i = 4 sum_j s_ij (p_i - p_j) / n^2, in which the diagonal cancels.
        factor = 4 / points.shape[1] ** 2
        return (points * signs.sum(dim=2, keepdim=True)).baddbmm_(
            signs, points, beta=factor, alpha=-factor
        )


PAPER = DistanceReader("paper", "Original probe", "is Hewitt and Manning's distance probe.")
NEAR = DistanceReader(
    "near",
    "Near-pairs probe",
    "divides each pair's loss by its true distance, so it spends its effort on neighbours.",
    favours_near=True,
)
