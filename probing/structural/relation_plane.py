"""A plane in a probe's space in which its edges fall apart by relation, and some edges in it."""

from typing import TYPE_CHECKING

import numpy as np

from probing.structural.probe import Probe

if TYPE_CHECKING:
    from probing.structural.fit import TrainingSet

_RELATIONS = 8
_SHOWN = 40
_MOST_BATCHES = 150


def relation_plane(
    data: "TrainingSet", probe: Probe, labels: tuple[str, ...]
) -> dict[str, np.ndarray]:
    """Linear discriminants of the commonest relations, and training edges of each, drawn at random.

    `plane` is (rank, 2), `sample_edges` (edge, 2), and `sample_labels` indexes `labels`.
    """
    from scipy.linalg import eigh

    rng = np.random.default_rng(0)
    edges, names = [], []
    for index in rng.permutation(len(data.parts))[:_MOST_BATCHES]:
        group, places = data.parts[index]
        points = probe.project(data.vectors(index))[..., :-1]
        heads = group.heads[places]
        chosen = group.kept[places] & np.isin(group.labels[places], labels)
        edges.append((np.take_along_axis(points, heads[..., None], axis=1) - points)[chosen])
        names.append(group.labels[places][chosen])
    steps = np.concatenate(edges)
    kinds = np.searchsorted(labels, np.concatenate(names))
    if not len(steps) or not np.isfinite(steps).all():
        return {}
    common = [kind for kind in np.argsort(-np.bincount(kinds))[:_RELATIONS] if kind in kinds]
    classes = [rng.permutation(steps[kinds == kind]).astype(np.float64) for kind in common]
    means = np.stack([rows.mean(axis=0) for rows in classes])
    within = sum(np.cov(rows.T, bias=True) for rows in classes) + 1e-3 * np.eye(steps.shape[1])
    plane = eigh(np.cov(means.T, bias=True), within)[1][:, :-3:-1]
    shown = [rows[:_SHOWN] @ plane for rows in classes]
    return {
        "plane": np.ascontiguousarray(plane, np.float32),
        "sample_edges": np.concatenate(shown).astype(np.float16),
        "sample_labels": np.repeat(common, list(map(len, shown))).astype(np.int16),
    }
