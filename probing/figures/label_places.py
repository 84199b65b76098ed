"""Where the labels of scattered points go, so that they cover neither each other nor a point."""

from collections.abc import Sequence

import numpy as np

_DOT, _GAP, _RINGS = 5, 6, 5
_ANGLES = np.arange(12) * np.pi / 6
_DIRECTIONS = np.tile(np.stack([np.sin(_ANGLES), -np.cos(_ANGLES)], axis=1), (_RINGS, 1))
_RING = np.repeat(np.arange(_RINGS), len(_ANGLES))
_ALONG_AN_EDGE = np.linspace(0.1, 0.9, 7, dtype=np.float32)[:, None, None, None]
_NEAR = 6  # half-lines up or down: edges beyond these are not worth the time to avoid
# What a place costs for each fault, against 1 for each ring further from its point.
_COVERING, _ON_AN_EDGE, _MOVING = 30, 0.7, 0.5


def label_places(
    frames: Sequence[np.ndarray],
    sizes: np.ndarray,
    edges: Sequence[tuple[int, int]],
    room: np.ndarray,
) -> list[np.ndarray]:
    """Return the middles of the labels in each frame, all within `room`.

    Each frame, each result and `sizes` have the shape (point, 2).

    Each label takes the cheapest of the places around its point, and prefers its last place.
    """
    halves = sizes / 2
    # A label's corner, not its middle, stays at the ring's distance.
    offsets = _DIRECTIONS * (_GAP + _RING * sizes[0, 1])[:, None]
    offsets = offsets + np.clip(_DIRECTIONS * 1.6, -1, 1) * halves[:, None]
    left, right = np.array(edges, dtype=int).reshape(-1, 2).T
    points = np.array(frames, np.float32).transpose(2, 0, 1)  # (axis, frame, point)
    starts, ends = points[..., left], points[..., right]
    on_edges = np.concatenate(starts + _ALONG_AN_EDGE * (ends - starts), axis=2)
    middles = np.zeros_like(points)
    for index, half in enumerate(halves):
        places = np.clip(points[..., index].T[:, None] + offsets[index], half, room - half)
        places = places.transpose(2, 0, 1).astype(np.float32)
        covered = _within(places, points, half + _DOT)
        covered += _within(places, middles[..., :index], (half + halves[:index]).T)
        is_near = np.abs(on_edges[1] - points[1, :, index, None]) < _NEAR * half[1]
        near_first = np.argsort(~is_near, axis=1)[None, :, : is_near.sum(axis=1).max()]
        near = np.take_along_axis(np.where(is_near, on_edges, np.inf), near_first, axis=2)
        costs = _RING + _COVERING * covered + _ON_AN_EDGE * _within(places, near, half)
        chosen = 0
        for frame, cost in enumerate(costs):
            cost[chosen] -= _MOVING
            chosen = cost.argmin()
            middles[:, frame, index] = places[:, frame, chosen]
    return list(middles.transpose(1, 2, 0).astype(float))


def _within(places: np.ndarray, others: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """Count, for each (frame, place), the others that are nearer than `reach` on both axes."""
    across, down = (
        np.abs(ours[..., None] - theirs[:, None]) < limit
        for ours, theirs, limit in zip(places, others, reach.astype(np.float32), strict=True)
    )
    return (across & down).sum(axis=2, dtype=np.int16)
