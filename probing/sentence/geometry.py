"""A sentence's words in a plane: in the probe's space, in the model's own, and as an exact tree.

Points are fixed, up to a rigid motion, by their squared distances D. The eigenvectors of -D/2,
centred, are their principal components (classical scaling), so one function projects all three, and
no vector need be kept. A tree's path lengths are squared distances too: give each edge an axis.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from probing.sentence.result import Analysis
from probing.structural.decode import Pair

_ROUNDING = 1e-6


class Plane(NamedTuple):
    points: np.ndarray  # (word, 2), centred
    kept: float | None  # the share of the variance; None if the words are all at one point
    exact: bool  # whether any points have these distances; if not, the nearest are projected


class Geometry(NamedTuple):
    labels: list[str]
    edges: list[Pair]  # the reference's, as indices into `labels`
    root: int | None
    layers: tuple[int, ...]
    probe: list[Plane]  # by layer
    raw: list[Plane]
    reference: Plane | None


def geometry_of(analysis: Analysis, variant: str) -> Geometry:
    """Lay the words out in planes, without punctuation unless there is nothing else."""
    shown = np.flatnonzero(analysis.scored | ~analysis.scored.any())
    place = {anchor: index for index, anchor in enumerate(shown.tolist())}
    stack = analysis.probes.stacks[variant]
    graph = analysis.reference

    def flat(distances: np.ndarray) -> Plane:
        return flatten(distances[np.ix_(shown, shown)])

    reference = flat(graph.distances()) if graph else None
    start = stack.layers.index(stack.best_layer)
    by_layer = analysis.trees(variant, stack.layers).distances
    probe = steadied([flat(each) for each in by_layer], start, reference)
    raw = [flat(analysis.raw[layer]) for layer in stack.layers]
    return Geometry(
        [analysis.labels[anchor] for anchor in place],
        [(place[left], place[right]) for left, right in analysis.reference_edges],
        place.get(graph.anchor_of_node.get(graph.root, -1)) if graph else None,
        stack.layers,
        probe,
        steadied(raw, start, reference or probe[start]),
        reference,
    )


def flatten(squared_distances: np.ndarray) -> Plane:
    """The first two principal components, signed so that early words tend to the left."""
    halves = squared_distances.astype(np.float64) / -2
    count = len(squared_distances)
    gram = halves - halves.mean(axis=0) - halves.mean(axis=1, keepdims=True) + halves.mean()
    values, axes = np.linalg.eigh(gram)
    variances = np.maximum(values[::-1], 0)
    points = np.zeros((count, 2))
    points[:, :count] = axes[:, ::-1][:, :2] * np.sqrt(variances[:2])
    points *= np.where(np.arange(count) @ points < 0, -1, 1)
    total = variances.sum()
    kept = float(variances[:2].sum() / total) if total else None
    return Plane(points, kept, exact=bool(values[0] >= -_ROUNDING * total))


def steadied(planes: Sequence[Plane], start: int, target: Plane | None) -> list[Plane]:
    """Turn the plane at `start` to face `target`, then each further one to face its neighbour."""
    turned = list(planes)
    if target:
        turned[start] = _facing(planes[start], target)
    for index in range(start + 1, len(planes)):
        turned[index] = _facing(planes[index], turned[index - 1])
    for index in reversed(range(start)):
        turned[index] = _facing(planes[index], turned[index + 1])
    return turned


def _facing(plane: Plane, target: Plane) -> Plane:
    """Orthogonal Procrustes: the rotation or reflection that moves the points least."""
    left, _, right = np.linalg.svd(plane.points.T @ target.points)
    return plane._replace(points=plane.points @ left @ right)
