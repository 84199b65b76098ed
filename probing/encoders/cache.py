"""Word vectors on disk, keyed by model, revision and text, and read a layer at a time.

    <cache>/<digest of the model card>/model.json
                                      /<digest of the sentences>.safetensors    a shard

A shard holds a few thousand words: one tensor a layer, and its sentences' digests and lengths.
Shards are written whole and never changed, so any number of studies can share the folder.
"""

import json
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from probing.encoders.protocol import ModelCard, Words
from probing.errors import ProbingError
from probing.folders import cache_folder
from probing.storage import digest, write_whole

# Raise this when the same model and text would give other vectors.
_VERSION = 1
_WORDS_PER_SHARD = 2500
_CARD_FILE = "model.json"
# float16 overflows at 65,504 and loses digits near 0.0001.
_FLOAT16_RANGE = (0.01, 60_000.0)


class _Place(NamedTuple):
    shard: Path
    start: int
    stop: int


class VectorCache:
    def __init__(self, card: ModelCard, root: Path | None = None) -> None:
        self.card = card
        self.folder = (root or cache_folder()) / digest([_VERSION, card.name, card.revision])
        self._places: dict[str, _Place] = {}
        self._indexed: set[Path] = set()

    def missing_shards(self, sentences: Sequence[Words]) -> list[list[Words]]:
        """The sentences still to encode, in groups of similar length.

        Groups are cut before looking at the disk. An interrupted run therefore goes on with the
        same batches, and gets the same vectors to the last bit.
        """
        self._index_new_shards()
        groups: list[list[Words]] = [[]]
        filled = 0
        for words in sorted({tuple(words) for words in sentences}, key=_by_length):
            if filled >= _WORDS_PER_SHARD:
                groups.append([])
                filled = 0
            filled += len(words)
            if digest(words) not in self._places:
                groups[-1].append(words)
        return [group for group in groups if group]

    def store(self, sentences: Sequence[Words], vectors: Sequence[np.ndarray]) -> None:
        """Add one shard. `vectors` holds (layer, word, hidden) for each sentence."""
        keys = [digest(words) for words in sentences]
        tensors = {"lengths": np.array([len(words) for words in sentences], dtype=np.int32)}
        for layer in range(self.card.layers):
            rows = np.concatenate([sentence[layer] for sentence in vectors])
            largest = float(np.abs(rows).max())
            if not np.isfinite(largest):
                raise ProbingError(
                    f"{self.card.name} gave NaN or infinite values at layer {layer}: "
                    "check its weights, or choose another model."
                )
            fits = _FLOAT16_RANGE[0] < largest < _FLOAT16_RANGE[1]
            tensors[str(layer)] = rows.astype(np.float16 if fits else np.float32)
        if not (self.folder / _CARD_FILE).exists():
            card = {"format": _VERSION, **asdict(self.card)}
            write_whole(self.folder / _CARD_FILE, json.dumps(card))
        content = save(tensors, metadata={"sentences": " ".join(keys)})
        write_whole(self.folder / f"{digest(keys)}.safetensors", content)

    def layer(self, layer: int, sentences: Sequence[Words]) -> list[np.ndarray]:
        """For each sentence, (word, hidden) as stored: float16, or float32 where that overflows."""
        self._index_new_shards()
        wanted: defaultdict[Path, list[tuple[int, _Place]]] = defaultdict(list)
        vectors: dict[int, np.ndarray] = {}
        try:
            for index, words in enumerate(sentences):
                place = self._places[digest(words)]
                wanted[place.shard].append((index, place))
            for shard, places in wanted.items():
                with safe_open(shard, framework="np") as file:
                    rows = file.get_tensor(str(layer))
                vectors.update({index: rows[at.start : at.stop].copy() for index, at in places})
        except (KeyError, OSError, SafetensorError) as error:
            raise ProbingError(
                f"Vectors are missing from {self.folder}. If the cache was cleared, run the same "
                "command again; on a cluster, set PROBING_CACHE to a folder that all workers share."
            ) from error
        return [vectors[index] for index in range(len(sentences))]

    def _index_new_shards(self) -> None:
        on_disk = set(self.folder.glob("*.safetensors"))
        if not self._indexed <= on_disk:  # the cache was cleared
            self._places, self._indexed = {}, set()
        for shard in sorted(on_disk - self._indexed):
            try:
                with safe_open(shard, framework="np") as file:
                    keys = file.metadata()["sentences"].split()
                    lengths = file.get_tensor("lengths").tolist()
            except (OSError, SafetensorError, KeyError, TypeError):
                continue  # damaged from outside: its sentences count as missing and are redone
            start = 0
            for key, length in zip(keys, lengths, strict=True):
                self._places.setdefault(key, _Place(shard, start, start + length))
                start += length
            self._indexed.add(shard)


def _by_length(words: Words) -> tuple[int, Words]:
    return len(words), words


class CachedModel(NamedTuple):
    name: str
    revision: str
    bytes: int
    folder: Path

    def clear(self) -> None:
        shutil.rmtree(self.folder)


def cached_models() -> list[CachedModel]:
    """Only folders that carry our card are listed, so clearing never touches anything else."""
    models = []
    for card_file in cache_folder().glob(f"*/{_CARD_FILE}"):
        try:
            card = json.loads(card_file.read_text(encoding="utf-8"))
            name, revision = card["name"], card["revision"]
            ours = card_file.parent.name == digest([card["format"], name, revision])
        except (OSError, ValueError, KeyError, TypeError):
            continue
        if ours:
            size = sum(map(_size, card_file.parent.glob("*")))
            models.append(CachedModel(name, revision, size, card_file.parent))
    return sorted(models)


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:  # a running study has just renamed it
        return 0
