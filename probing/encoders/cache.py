"""Word vectors on disk, keyed by model, revision and text, and read a layer at a time.

    <cache>/<digest of the model card>/model.json
                                      /<digest of the sentences>.safetensors    a shard

A shard holds a few thousand words: a tensor for each layer that was asked for, its sentences'
digests and lengths, and checksums. Shards are written whole and never changed, so many studies can
share the folder.

A shard without checksums counts as damaged if a layer has a long run of zero bytes. DeepWalk's
embeddings are kept here too, as a model called `deepwalk`.
"""

import json
import shutil
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from probing.checksums import KEY, checksum, checksums, has_zeroed_run
from probing.encoders.protocol import ModelCard, Words, check_magnitude
from probing.errors import ProbingError
from probing.folders import cache_folder
from probing.storage import cannot_write, digest, write_whole
from probing.validation import read_json

# Raise this when the same model and text would give other vectors.
_VERSION = 1
_WORDS_PER_SHARD = 2500
_CARD_FILE = "model.json"
# float16 overflows at 65,504 and loses digits near 0.0001.
_FLOAT16_RANGE = (0.01, 60_000.0)
# Half a disk block. A table's unknown words are zeros too, but seldom so many in a row, and then
# their shard is only computed once more, with checksums.
_ZEROED_BYTES = 2048


@dataclass
class _StoredCard:
    format: int
    name: str
    revision: str


class _Place(NamedTuple):
    shard: Path
    start: int
    stop: int
    layers: frozenset[int]


class VectorCache:
    def __init__(self, card: ModelCard, root: Path | None = None) -> None:
        self.card = card
        self.folder = (root or cache_folder()) / digest([_VERSION, card.name, card.revision])
        self._places: dict[str, list[_Place]] = {}
        self._indexed: set[Path] = set()

    def missing_shards(
        self, sentences: Sequence[Words], layers: Collection[int] | None = None
    ) -> list[list[Words]]:
        """The sentences still to encode, in groups of similar length.

        Their shards are checked at `layers`, or at all, and a damaged one is deleted. That is done
        here, once, so that `layer` costs no more than its reading.

        Groups are cut before looking at the disk. An interrupted run therefore goes on with the
        same batches, and gets the same vectors to the last bit.
        """
        keys = {words: digest(words) for words in set(map(tuple, sentences))}
        layers = range(self.card.layers) if layers is None else layers
        self._drop_damaged(keys.values(), layers)
        groups: list[list[Words]] = [[]]
        filled = 0
        for words in sorted(keys, key=_by_length):
            if filled >= _WORDS_PER_SHARD:
                groups.append([])
                filled = 0
            filled += len(words)
            if self._lacking(keys[words], layers):
                groups[-1].append(words)
        return [group for group in groups if group]

    def missing_layers(self, sentences: Sequence[Words], layers: Collection[int]) -> list[int]:
        """Return those of `layers` that the cache lacks for any of these sentences."""
        return sorted(set().union(*(self._lacking(digest(words), layers) for words in sentences)))

    def store(
        self, sentences: Sequence[Words], vectors: Sequence[np.ndarray], layers: Sequence[int] = ()
    ) -> None:
        """Add one shard, of these layers or of all. Each of `vectors` is (layer, word, hidden)."""
        keys = [digest(words) for words in sentences]
        tensors = {"lengths": np.array([len(words) for words in sentences], dtype=np.int32)}
        for layer in layers or range(self.card.layers):
            rows = np.concatenate([sentence[layer] for sentence in vectors])
            largest = float(np.abs(rows).max())
            if not np.isfinite(largest):
                raise ProbingError(
                    f"{self.card.name} gave NaN or infinite values at layer {layer}: "
                    "check its weights, or choose another model."
                )
            check_magnitude(largest, f"{self.card.name} at layer {layer}")
            fits = _FLOAT16_RANGE[0] < largest < _FLOAT16_RANGE[1]
            tensors[str(layer)] = rows.astype(np.float16 if fits else np.float32)
        if not read_json(self.folder / _CARD_FILE, _StoredCard):
            card = {"format": _VERSION, **asdict(self.card)}
            write_whole(self.folder / _CARD_FILE, json.dumps(card))
        content = save(tensors, {"sentences": " ".join(keys), KEY: json.dumps(checksums(tensors))})
        name = digest([keys, list(layers)] if 0 < len(layers) < self.card.layers else keys)
        write_whole(self.folder / f"{name}.safetensors", content)

    def layer(self, layer: int, sentences: Sequence[Words]) -> list[np.ndarray]:
        """Return each sentence's (word, hidden) vectors at this layer, as they are stored.

        That is float16, or float32 where the values are too large or too small for it.
        """
        self._index_new_shards()
        wanted: defaultdict[Path, list[tuple[int, _Place]]] = defaultdict(list)
        vectors: dict[int, np.ndarray] = {}
        try:
            for index, words in enumerate(sentences):
                place = self._holding(digest(words), layer)[0]
                wanted[place.shard].append((index, place))
            for shard, places in wanted.items():
                with safe_open(shard, framework="np") as file:
                    rows = file.get_tensor(str(layer))
                for index, place in places:
                    vectors[index] = rows[place.start : place.stop].copy()
        except (IndexError, OSError, SafetensorError) as error:
            raise ProbingError(
                f"Vectors are missing from {self.folder}. If the cache was cleared, run the same "
                "command again; on a cluster, set PROBING_CACHE to a folder that all workers share."
            ) from error
        return [vectors[index] for index in range(len(sentences))]

    def _holding(self, key: str, layer: int) -> list[_Place]:
        return [place for place in self._places.get(key, ()) if layer in place.layers]

    def _lacking(self, key: str, layers: Collection[int]) -> set[int]:
        return set(layers).difference(*(place.layers for place in self._places.get(key, ())))

    def _drop_damaged(self, keys: Collection[str], layers: Collection[int]) -> None:
        self._index_new_shards()
        held = {place.shard: place.layers for key in keys for place in self._places.get(key, ())}
        for shard, own in held.items():
            if not _is_intact(shard, own.intersection(layers)):
                try:
                    shard.unlink(missing_ok=True)
                except OSError as error:
                    raise cannot_write(shard, error) from error
        self._index_new_shards()

    def _index_new_shards(self) -> None:
        on_disk = set(self.folder.glob("*.safetensors"))
        if not self._indexed <= on_disk:  # the cache was cleared
            self._places, self._indexed = {}, set()
        for shard in sorted(on_disk - self._indexed):
            try:
                with safe_open(shard, framework="np") as file:
                    keys = file.metadata()["sentences"].split()
                    sizes = list(zip(keys, file.get_tensor("lengths").tolist(), strict=True))
                    layers = frozenset(map(int, filter(str.isdigit, file.keys())))
            except (OSError, SafetensorError, KeyError, TypeError, ValueError):
                continue  # damaged from outside: its sentences count as missing and are redone
            start = 0
            for key, length in sizes:
                self._places.setdefault(key, []).append(
                    _Place(shard, start, start + length, layers)
                )
                start += length
            self._indexed.add(shard)


def _is_intact(shard: Path, layers: Collection[int]) -> bool:
    try:
        with safe_open(shard, framework="np") as file:
            written = json.loads(file.metadata().get(KEY, "{}"))
            lengths = file.get_tensor("lengths")

            def is_intact(name: str) -> bool:
                rows = file.get_tensor(name)
                if len(rows) != lengths.sum():
                    return False
                if written:
                    return written[name] == checksum(rows)
                return not has_zeroed_run(rows, _ZEROED_BYTES)

            return all(is_intact(str(layer)) for layer in layers)
    except (OSError, SafetensorError, KeyError, TypeError, ValueError):
        return False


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
    """List the models whose vectors are in the cache.

    Only folders that carry our card are listed, so clearing never touches anything else.
    """
    models = []
    for card_file in cache_folder().glob(f"*/{_CARD_FILE}"):
        card = read_json(card_file, _StoredCard)
        if not card:
            continue
        name, revision = card["name"], card["revision"]
        if card_file.parent.name == digest([card["format"], name, revision]):
            size = sum(map(_size, card_file.parent.glob("*")))
            models.append(CachedModel(name, revision, size, card_file.parent))
    return sorted(models)


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:  # a running study has just renamed it
        return 0
