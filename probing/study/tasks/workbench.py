"""What a worker has at hand: the corpus, the caches, and the last few things that it built."""

import threading
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from probing.birdseye.deepwalk import walk_input
from probing.birdseye.layout import MIN_NODES
from probing.birdseye.offsets import offset_embedding
from probing.birdseye.variables import WIDTH
from probing.bounded_cache import BoundedCache
from probing.corpus.graph import Graph
from probing.encoders.cache import VectorCache
from probing.encoders.loading import load_encoder
from probing.encoders.protocol import Encoder, ModelCard, Words
from probing.formalisms import Formalism, formalism_named
from probing.formalisms.walked import WalkedGraph
from probing.storage import digest
from probing.structural.gold import Gold
from probing.study.samples import Sample

T = TypeVar("T")


class Embedded(NamedTuple):
    """A sample as one embedding sees it."""

    sample: Sample
    walks: bool = False  # DeepWalk, which has nodes and anchors of its own; else the offsets
    by_position: bool = False  # DeepWalk with its nodes renamed

    def graphs(self, corpus: Sequence[Graph]) -> list[Graph]:
        graphs = [corpus[index] for index in self.sample.members]
        if not self.walks:
            return graphs
        walked = (formalism_named(graph.kind).walked(graph) for graph in graphs)
        seen = (each for each in walked if len(each.anchors) >= MIN_NODES)
        return [each.named_by_position() if self.by_position else each for each in seen]


class Workbench:
    def __init__(
        self, graphs: tuple[Graph, ...], model: ModelCard, seed: int, cache: Path, device: str
    ) -> None:
        self._arguments = (graphs, model, seed, cache, device)
        self.graphs = graphs
        self.model = model
        self.seed = seed
        self.asked_device = device
        self.vectors = VectorCache(model, cache)
        # DeepWalk is slow enough to keep. It is stored as a model of one layer.
        self.walks = VectorCache(ModelCard("deepwalk", f"seed-{seed}", 1, WIDTH), cache)
        self._kept: dict[str, BoundedCache[Any]] = {}
        self._lock = threading.Lock()
        # A model that the caller holds. It stays in this process, and workers load their own.
        self.encoder_at_hand: Encoder | None = None
        self.constant_layers: set[int] = set()  # among those that have been read

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Workbench, self._arguments

    @property
    def formalism(self) -> Formalism:
        return formalism_named(self.graphs[0].kind)

    @property
    def device(self) -> str:
        """Return the device for fits, chosen on the worker, whose hardware may be its own."""
        from probing.training.hardware import fitting_device

        return fitting_device(self.asked_device)

    @property
    def model_device(self) -> str:
        from probing.training.hardware import choose_device

        return choose_device(self.asked_device)

    def keep(self, kind: str, key: Hashable, make: Callable[[], T], room: int = 1) -> T:
        """Return `make()`, and remember it among the `room` newest things of this kind."""
        return self._kept.setdefault(kind, BoundedCache(room)).get(key, make)

    def encoder(self) -> Encoder:
        def load() -> Encoder:
            return load_encoder(self.model.name, self.model.revision, self.model_device)

        return self.encoder_at_hand or self.keep("large", "encoder", load)

    def sample_graphs(self, sample: Sample) -> list[Graph]:
        return [self.graphs[index] for index in sample.members]

    def gold(self, sample: Sample) -> Gold:
        return self.keep("gold", sample.key, lambda: Gold(self.sample_graphs(sample)), room=3)

    def embedded_graphs(self, embedded: Embedded) -> list[Any]:
        return self.keep("embedded", embedded, lambda: embedded.graphs(self.graphs), room=4)

    def word_vectors(self, graphs: Sequence[Graph], layer: int) -> list[np.ndarray]:
        """Return an array of shape (word, hidden) for each sentence."""
        with self._lock:
            return self.vectors.layer(layer, [graph.words for graph in graphs])

    def anchor_vectors(self, graphs: Sequence[Graph], layer: int) -> list[np.ndarray]:
        """Return an array of shape (anchor, hidden) for each sentence."""
        vectors = self.word_vectors(graphs, layer)
        if _is_constant(vectors):
            self.constant_layers.add(layer)
        for index, graph in enumerate(graphs):
            if len(graph.anchors) < len(graph.words) or isinstance(graph, WalkedGraph):
                vectors[index] = graph.at_anchors(vectors[index])
        return vectors

    def embedding(self, embedded: Embedded) -> np.ndarray:
        """Return the whole sample's embedding, as an array of shape (anchor, 128)."""

        def make() -> np.ndarray:
            graphs = self.embedded_graphs(embedded)
            if not embedded.walks:
                return np.concatenate([offset_embedding(graph) for graph in graphs])
            rows = self.walks.layer(0, [walk_key(graph) for graph in graphs])
            return np.concatenate(rows, dtype=np.float32)

        return self.keep("embedding", embedded, make, room=2)


def _is_constant(sentences: Sequence[np.ndarray]) -> bool:
    """Say whether no sentence's words differ by more than float16's last digit."""
    longer = [rows for rows in sentences if len(rows) > 1]
    return bool(longer) and all(
        np.allclose(rows, rows[0].astype(np.float32), rtol=2e-3, atol=0) for rows in longer
    )


def walk_key(graph: WalkedGraph) -> Words:
    """Return a graph's key in the vector cache, which expects one word for each row."""
    return (digest(walk_input(graph)),) * len(graph.anchors)
