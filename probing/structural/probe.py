"""A probe is what a reader has fitted: named arrays of any shape, and their file.

A structural probe is one linear map B, read as distances or as depths:

    distance(i, j) = |B(h_i - h_j)|^2        depth(i) = |B h_i|^2

The labelled probe also has the arrays `directions` and `constants`, and for its picture `plane`,
`sample_edges` and `sample_labels`. A distance probe of phrase trees also has its `margin`.
"""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from probing.checksums import KEY, checksums, has_zeroed_run
from probing.encoders.protocol import ModelCard, spell_out
from probing.errors import ProbingError
from probing.public_names import public_name, public_revision, same_vectors

RANK = 64
_FORMAT = 1
_ZEROED_BYTES = 64  # a fit starts from noise, and never ends on so many zeros in a row


@dataclass(frozen=True, eq=False)
class Probe:
    arrays: dict[str, np.ndarray]
    labels: tuple[str, ...] = ()  # the relations that it can name

    @classmethod
    def linear(cls, matrix: np.ndarray, scale: np.ndarray) -> "Probe":
        """B is `matrix * scale`. Kept apart, they let float16 serve for inputs of any size."""
        return cls({"matrix": matrix, "scale": scale})

    @property
    def matrix(self) -> np.ndarray:
        """A linear probe's (rank, hidden) matrix, as float16."""
        return self.arrays["matrix"]

    @property
    def scale(self) -> np.ndarray:
        """A linear probe's factor for each hidden unit, as float32."""
        return self.arrays["scale"]

    @property
    def is_linear(self) -> bool:
        return self.arrays.keys() >= {"matrix", "scale"}

    @property
    def is_finite(self) -> bool:
        return all(np.isfinite(array).all() for array in self.arrays.values())

    def with_arrays(self, arrays: dict[str, np.ndarray]) -> "Probe":
        return Probe(self.arrays | arrays, self.labels)

    def project(self, vectors: np.ndarray) -> np.ndarray:
        """Map (..., hidden) vectors to (..., rank) points in the probe's space."""
        return (vectors * self.scale) @ self.matrix.astype(np.float32).T

    def content_key(self) -> str:
        return hashlib.sha256(save(self.arrays)).hexdigest()[:20]

    def to_bytes(self, model: ModelCard) -> bytes:
        about: dict[str, object] = {"format": _FORMAT, **_public_model(model.name, model.revision)}
        if self.labels:
            about["labels"] = self.labels
        about[KEY] = checksums(self.arrays)
        return save(self.arrays, {"probe": json.dumps(about)})

    @classmethod
    def load(cls, path: Path, model: ModelCard) -> "Probe":
        """Read a probe's file. Refuse one that was fitted to another model, whatever its width."""
        try:
            with safe_open(path, framework="np") as file:
                made_for = json.loads(file.metadata()["probe"])
                arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            labels = tuple(made_for.get("labels", ()))
            probe = cls(arrays, labels)
            name, revision = made_for["model"], str(made_for["revision"])
        except (OSError, SafetensorError, AttributeError, KeyError, TypeError, ValueError) as error:
            raise _damaged(path) from error
        if KEY in made_for:
            intact = made_for[KEY] == checksums(probe.arrays)
        else:
            intact = probe.is_linear and not has_zeroed_run(probe.matrix, _ZEROED_BYTES)
        if not intact:
            raise _damaged(path)
        if not same_vectors(revision, model.revision):
            raise ProbingError(
                f"This probe was fitted to {spell_out(name, revision)} and cannot read "
                f"{spell_out(model.name, model.revision)}. Run a study of that model."
            )
        if probe.is_linear and not probe.matrix.shape[1:] == probe.scale.shape == (model.width,):
            raise _damaged(path)
        return probe


def public_probe_file(path: Path) -> bytes:
    """Return the file's bytes without the model's folder, which earlier releases stored in it.

    Its checksums are kept as they are, so that damage is still noticed.
    """
    try:
        with safe_open(path, framework="np") as file:
            about = json.loads(file.metadata()["probe"])
            public = about | _public_model(about["model"], about["revision"])
            if public == about:
                return path.read_bytes()
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise _damaged(path) from error
    return save(arrays, {"probe": json.dumps(public)})


def _public_model(name: str, revision: str) -> dict[str, str]:
    return {"model": public_name(name), "revision": public_revision(revision)}


def _damaged(path: Path) -> ProbingError:
    return ProbingError(
        f"The probe {path} is missing or damaged. Run the study's command again, which restores it."
    )


def squared_distances(points: np.ndarray) -> np.ndarray:
    """Turn (..., word, rank) points into their squared distances, (..., word, word)."""
    centred = points - points.mean(axis=-2, keepdims=True, dtype=np.float64)
    gram = centred @ centred.swapaxes(-1, -2)
    norms = np.diagonal(gram, axis1=-2, axis2=-1)
    return np.maximum(norms[..., :, None] + norms[..., None, :] - 2 * gram, 0)


def squared_norms(points: np.ndarray) -> np.ndarray:
    """Turn (..., word, rank) points into their squared norms, (..., word)."""
    return np.square(points, dtype=np.float64).sum(axis=-1)
