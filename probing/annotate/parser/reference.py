"""The parser that gives typed text its reference tree, from vectors that the caller already has.

    <folder>/parser.json            format, wiring, classes, how it was trained, scores
            /weights.safetensors    float16

spaCy's own folder format is not used: it is twice the size and holds a vocabulary.
"""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save
from threadpoolctl import ThreadpoolController

from probing.annotate.parser.shipped import ENGLISH_ONLY, PARSERS, ShippedParser
from probing.annotate.parser.trees import relations, tree_of
from probing.annotate.parser.wiring import Wiring
from probing.corpus.graph import Graph
from probing.encoders.cache import VectorCache
from probing.encoders.loading import load_encoder
from probing.encoders.protocol import Encoder, ModelCard, Words
from probing.errors import ProbingError
from probing.storage import write_whole

if TYPE_CHECKING:
    from spacy.language import Language

SHIPPED = ENGLISH_ONLY.folder
_FORMAT = 1
_META_FILE = "parser.json"
_WEIGHTS_FILE = "weights.safetensors"
_SENTENCES_PER_BATCH = 64
_SENTENCES_AT_ONCE = 256  # read from the cache


class ReferenceParser:
    """A trained parser that reads a model's vectors. It is safe to share between threads."""

    def __init__(self, nlp: "Language", wiring: Wiring, language: str = "en") -> None:
        self._nlp = nlp
        self._lock = threading.Lock()
        self._blas = ThreadpoolController().select(internal_api="openblas")
        self.wiring = wiring
        self.language = language
        self.labels = relations(nlp.pipe_labels["parser"])
        self.training: dict[str, Any] = {}
        # By split, then by `gold_words` or `raw_text`, then by measure. Shares run from 0 to 1.
        self.scores: dict[str, dict[str, dict[str, float]]] = {}

    @classmethod
    def load(cls, folder: Path = SHIPPED) -> "ReferenceParser":
        from probing.annotate.parser.pipeline import restore_pipeline

        try:
            meta = json.loads((folder / _META_FILE).read_text(encoding="utf-8"))
            if meta["format"] != _FORMAT:
                raise ValueError(f"its format is {meta['format']}, and we read {_FORMAT}")
            wiring = Wiring.from_json(meta["wiring"])
            nlp = restore_pipeline(wiring, meta["classes"], load_file(folder / _WEIGHTS_FILE))
            parser = cls(nlp, wiring, meta["language"])
            parser.training, parser.scores = meta["training"], meta["scores"]
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            command = next((one for one in PARSERS if one.folder == folder), ENGLISH_ONLY).command
            raise ProbingError(
                f"Cannot load the parser in {folder} ({error}). "
                f"Install Parsescope again, or rebuild it with `{command}`."
            ) from error
        return parser

    def save(self, folder: Path) -> None:
        from probing.annotate.parser.pipeline import label_data, weights_of

        meta = {
            "format": _FORMAT,
            "language": self.language,
            "wiring": asdict(self.wiring),
            "scores": self.scores,
            "training": self.training,
            "classes": label_data(self._nlp),
        }
        write_whole(folder / _WEIGHTS_FILE, save(weights_of(self._nlp)))
        write_whole(folder / _META_FILE, json.dumps(meta, indent=1) + "\n")

    @property
    def card(self) -> ModelCard:
        """The model whose vectors this parser reads."""
        return self.wiring.card

    def encoder(self) -> Encoder:
        return load_encoder(self.card.name, self.card.revision)

    def check_model(self, card: ModelCard) -> None:
        """Refuse another model, since one of the same width would silently give a wrong tree."""
        if card != self.card:
            raise ProbingError(
                f"The parser reads {self.card.name} at revision {self.card.revision[:8]}, not "
                f"{card.name} at {card.revision[:8]}. Give it the vectors of its own model."
            )

    def parse(self, words: Words, vectors: np.ndarray) -> Graph:
        """The tree of one sentence, from the (layer, word, hidden) of the model in `card`."""
        return self.parse_many([words], [vectors])[0]

    def parse_many(self, sentences: Sequence[Words], vectors: Sequence[np.ndarray]) -> list[Graph]:
        inputs = [self._inputs(*pair) for pair in zip(sentences, vectors, strict=True)]
        return self.parse_inputs(sentences, inputs)

    def parse_inputs(self, sentences: Sequence[Words], inputs: Sequence[np.ndarray]) -> list[Graph]:
        """As `parse_many`, from the wiring's layers alone, side by side: (word, inputs)."""
        from probing.annotate.parser.pipeline import make_doc

        # NumPy's threads would spin on afterwards, and halve the speed of the next forward pass.
        with self._lock, self._blas.limit(limits=1):
            docs = (make_doc(self._nlp, rows) for rows in inputs)
            parsed = self._nlp.pipe(docs, batch_size=_SENTENCES_PER_BATCH)
            return [tree_of(doc, words) for doc, words in zip(parsed, sentences, strict=True)]

    def _inputs(self, words: Words, vectors: np.ndarray) -> np.ndarray:
        if not words:
            raise ProbingError("The sentence has no words. Type at least one.")
        expected = (self.card.layers, len(words), self.card.width)
        if vectors.shape != expected:
            raise ProbingError(
                f"The parser got vectors of the shape {vectors.shape}, expected {expected}. "
                f"Give it the (layer, word, hidden) of {self.card.name} for these words."
            )
        inputs = np.concatenate([vectors[layer] for layer in self.wiring.layers], axis=1)
        if not np.isfinite(inputs).all():
            raise ProbingError("The parser got NaN or infinite vectors. Encode the words again.")
        return inputs


def shipped_parser(which: ShippedParser = ENGLISH_ONLY) -> ReferenceParser:
    return _loaded(which.folder)


@cache
def _loaded(folder: Path) -> ReferenceParser:
    return ReferenceParser.load(folder)


def cached_inputs(
    sentences: Sequence[Words],
    encoder: Encoder,
    wiring: Wiring,
    progress: Callable[[float], None] = lambda share: None,
) -> Iterator[np.ndarray]:
    """Yield the inputs of `parse_inputs` by way of the cache. `progress` gets the share encoded."""
    vectors = VectorCache(encoder.card)
    shards = vectors.missing_shards(sentences)
    for done, shard in enumerate(shards):
        progress(done / len(shards))
        vectors.store(shard, encoder.encode(shard))
    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        part = sentences[start : start + _SENTENCES_AT_ONCE]
        layers = [vectors.layer(layer, part) for layer in wiring.layers]
        yield from (np.concatenate(rows, axis=1) for rows in zip(*layers, strict=True))
