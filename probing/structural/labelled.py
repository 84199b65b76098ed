"""The labelled probe: an edge's length says that it exists, and its direction says what it is.

The idea is that of the Polar Probe (Diego-Simón and others 2024). With p = Bh and a direction L_r
for each relation:

    score(head, dependent) = -t |p_head - p_dep|^2 + log sum over r of exp L_r . (p_head - p_dep)
    score(root, word)      = w . h + c

w is the last row of the probe's matrix, so one linear map reads it all.
"""

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from probing.formalisms import Formalism
from probing.measures import share
from probing.structural import scores
from probing.structural.arborescence import best_heads
from probing.structural.gold import ROOT_LABEL, LengthGroup
from probing.structural.probe import Probe, squared_distances
from probing.structural.reader import LinearReader
from probing.structural.relation_plane import relation_plane
from probing.structural.structures import LabelledTree, Parse

if TYPE_CHECKING:
    import torch

    from probing.structural.fit import Batch, TrainingSet

UAS = share("uas", "UAS", "UAS is the share of words given the right head.", "headed", "words")
LAS = share(
    "las", "LAS", "LAS is the share of words given the right head and relation.", "named", "words"
)
# Both learning rates were chosen on the dev split of EWT.
_MAP_RATE = 2e-3
_REST_RATE = 3e-2
_WORDS_PER_LOSS = 20  # It weighs the two cross-entropies against the distance loss.
_IGNORED = -100
_NEVER = -1e9


class LabelledReader(LinearReader):
    name = "labelled"
    title = "Labelled probe"
    description = "also reads which word of a pair is the head, and the name of their relation."
    measures = LAS, UAS, scores.UUAS, scores.DSPR
    returns = LabelledTree
    has_control_task = True
    cost = 4.0

    def suits(self, formalism: Formalism) -> bool:
        return formalism.is_tree

    def fit(self, data: "TrainingSet", seed: int) -> Probe:
        import torch

        found = {label for group in data.gold.groups for label in group.labels[group.kept]}
        labels = tuple(sorted(map(str, found - {ROOT_LABEL}))) or ("dep",)
        generator = torch.Generator().manual_seed(seed)
        starts = (
            data.starting_matrix(data.rank + 1, generator),
            torch.zeros(len(labels), data.rank),
            torch.tensor([1.0, -5.0]),  # t and c
        )
        matrix, directions, constants = (start.to(data.device).requires_grad_() for start in starts)
        optimiser = torch.optim.AdamW(
            [
                {"params": [matrix], "weight_decay": data.weight_decay},
                {"params": [directions, constants], "weight_decay": 0},
            ],
            fused=True,
        )
        targets = cache(lambda index: _targets(*data.parts[index], labels, data.device))
        for index, pace in data.schedule(generator):
            for group, rate in zip(optimiser.param_groups, (_MAP_RATE, _REST_RATE), strict=True):
                group["lr"] = rate * pace
            optimiser.zero_grad()
            loss(matrix, directions, constants, data.batch(index), *targets(index)).backward()
            optimiser.step()
        probe = data.probe(matrix.detach())
        fitted = {"directions": directions, "constants": constants}
        extras = {name: part.detach().cpu().numpy() for name, part in fitted.items()}
        return Probe(probe.arrays | extras | relation_plane(data, probe, labels), labels)

    def matrix_of(self, probe: Probe) -> np.ndarray:
        """The last row scores a word as the root, and has no part in the distances."""
        return super().matrix_of(probe)[:-1]

    def reading_of(self, points: np.ndarray) -> np.ndarray:
        """The points are kept whole, since their directions matter as well as their distances."""
        return points

    def read(self, probe: Probe, reading: np.ndarray, kept: np.ndarray) -> LabelledTree:
        points = reading
        distances = squared_distances(points[..., :-1])
        along = points[..., :-1].astype(np.float64) @ probe.arrays["directions"].T
        sharpness, root_offset = probe.arrays["constants"]
        arcs = np.nan_to_num(_log_sums(along, np) - sharpness * distances, nan=0)
        heads = np.full(kept.shape, -1)
        words = np.arange(kept.shape[1])
        arcs[:, words, words] = points[..., -1] + root_offset
        for sentence, places in enumerate(map(np.flatnonzero, kept)):
            if places.size:
                best = best_heads(arcs[sentence][np.ix_(places, places)])
                heads[sentence, places] = np.where(best < 0, -1, places[best])
        relations = (np.take_along_axis(along, heads[..., None], axis=1) - along).argmax(axis=2)
        labels = np.where(heads < 0, ROOT_LABEL, np.array(probe.labels)[relations])
        return LabelledTree(distances, kept, Parse(heads, np.where(kept, labels, "")))


def loss(
    matrix: "torch.Tensor",
    directions: "torch.Tensor",
    constants: "torch.Tensor",
    batch: "Batch",
    barred: "torch.Tensor",
    heads: "torch.Tensor",
    relations: "torch.Tensor",
) -> "torch.Tensor":
    """Add the cross-entropies over each word's heads and gold edge's labels to the `near` loss."""
    import torch
    from torch.nn.functional import cross_entropy

    projected = (batch.inputs @ matrix.to(batch.inputs.dtype).T).float()
    points, as_root = projected[..., :-1], projected[..., -1]
    gram = points @ points.mT
    norms = gram.diagonal(dim1=1, dim2=2)
    distances = norms.unsqueeze(1) + norms.unsqueeze(2) - 2 * gram
    along = points @ directions.T
    arcs = _log_sums(along, torch) - constants[0] * distances + barred
    arcs = arcs.diagonal_scatter(as_root + constants[1], dim1=1, dim2=2)
    edges = along.gather(1, heads.clamp(min=0).unsqueeze(2).expand_as(along)) - along
    choices = cross_entropy(arcs.flatten(0, 1), heads.flatten(), reduction="sum")
    choices += cross_entropy(edges.flatten(0, 1), relations.flatten(), reduction="sum")
    near = ((distances - batch.distances).abs() / batch.distances.clamp(min=1)).sum()
    return choices / _WORDS_PER_LOSS + near / points.shape[1] ** 2


def _log_sums(along: Any, library: Any) -> Any:
    """Return the score's log-sum over relations for all pairs of words, by one matrix product.

    `along` is (sentence, word, relation), and the result is (sentence, dependent, head). `library`
    is numpy or torch.
    """
    high = library.amax(along, -1)[..., None]
    low = library.amin(along, -1)[..., None]
    sums = library.exp(low - along) @ library.exp(along - high).mT
    return library.log(sums + 1e-35) + high.mT - low


def _targets(
    group: LengthGroup, places: np.ndarray, labels: tuple[str, ...], device: str
) -> list["torch.Tensor"]:
    """Return the scores that bar punctuation as a head, each word's head, and its relation.

    The root is its own head.
    """
    import torch

    kept = group.kept[places]
    heads = group.heads[places]
    names = group.labels[places]
    own = np.where(heads < 0, np.arange(group.length), heads)
    usable = kept & np.take_along_axis(kept, own, axis=1)
    relations = np.where(usable & np.isin(names, labels), np.searchsorted(labels, names), _IGNORED)
    barred = np.float32(_NEVER) * ~kept[:, None]
    target_heads = np.where(usable, own, _IGNORED)
    return [torch.from_numpy(array).to(device) for array in (barred, target_heads, relations)]


LABELLED = LabelledReader()
