"""A structural probe: one linear map B, read as distances or as depths.

distance(i, j) = |B(h_i - h_j)|^2        depth(i) = |B h_i|^2
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError

# `paper` and `near` are distance probes; `near` divides each pair's loss by its gold distance.
ProbeKind = Literal["paper", "near", "depth"]
DISTANCE_VARIANTS: tuple[ProbeKind, ...] = ("paper", "near")
PROBE_KINDS: tuple[ProbeKind, ...] = (*DISTANCE_VARIANTS, "depth")
_FORMAT = 1


@dataclass(frozen=True, eq=False)
class Probe:
    """B is `matrix * scale`. Kept apart, they let float16 serve for inputs of any size."""

    matrix: np.ndarray  # (rank, hidden), float16
    scale: np.ndarray  # (hidden,), float32

    def project(self, vectors: np.ndarray) -> np.ndarray:
        """(..., hidden) to (..., rank)."""
        return (vectors * self.scale) @ self.matrix.astype(np.float32).T

    def to_bytes(self, model: ModelCard) -> bytes:
        made_for = {"format": _FORMAT, "model": model.name, "revision": model.revision}
        return save({"matrix": self.matrix, "scale": self.scale}, {"probe": json.dumps(made_for)})

    @classmethod
    def load(cls, path: Path, model: ModelCard) -> "Probe":
        """Refuses a probe that was fitted to another model, whatever its width."""
        try:
            with safe_open(path, framework="np") as file:
                made_for = json.loads(file.metadata()["probe"])
                probe = cls(file.get_tensor("matrix"), file.get_tensor("scale"))
            name, revision = made_for["model"], made_for["revision"]
        except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
            raise ProbingError(
                f"The probe {path} is missing or damaged. Run the study's command again."
            ) from error
        if revision != model.revision:
            raise ProbingError(
                f"This probe was fitted to {name} (revision {revision[:8]}) and cannot read "
                f"{model.name} (revision {model.revision[:8]}). Run a study of that model."
            )
        if probe.matrix.shape[1:] != probe.scale.shape or probe.scale.shape != (model.width,):
            raise ProbingError(f"The probe {path} has the wrong shape. Run the study again.")
        return probe


def squared_distances(points: np.ndarray) -> np.ndarray:
    """(..., word, rank) to (..., word, word)."""
    centred = points - points.mean(axis=-2, keepdims=True, dtype=np.float64)
    gram = centred @ centred.swapaxes(-1, -2)
    norms = np.diagonal(gram, axis1=-2, axis2=-1)
    return np.maximum(norms[..., :, None] + norms[..., None, :] - 2 * gram, 0)


def squared_norms(points: np.ndarray) -> np.ndarray:
    """(..., word, rank) to (..., word)."""
    return np.square(points, dtype=np.float64).sum(axis=-1)
