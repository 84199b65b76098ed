"""What a reader can ask of a model. A reader names its input, and one place supplies it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from probing.corpus.graph import Graph
from probing.encoders.protocol import Encoder, Words


def _any_model_has_it(encoder: Encoder) -> None:
    return None


@dataclass(frozen=True, eq=False)
class Input:
    """One array for each sentence, taken from a model."""

    title: str
    # This yields each sentence's place and its array, in any order, without holding them all.
    extract: Callable[[Encoder, Sequence[Words]], Iterator[tuple[int, np.ndarray]]]
    # This says in one sentence why a model has no such input, or returns None.
    refusal: Callable[[Encoder], str | None] = _any_model_has_it
    word_axes: tuple[int, ...] = (0,)  # the axes of an array that run over the words

    def at_anchors(self, array: np.ndarray, graph: Graph) -> np.ndarray:
        """Keep the words at which the graph has nodes. A node of several words gets their mean."""
        if len(graph.anchors) == len(graph.words):
            return array
        for axis in self.word_axes:
            array = np.moveaxis(graph.at_anchors(np.moveaxis(array, axis, -2)), -2, axis)
        return array


def _vectors(encoder: Encoder, sentences: Sequence[Words]) -> Iterator[tuple[int, np.ndarray]]:
    return enumerate(encoder.encode(sentences))


# Vectors alone are cached on disk and read a layer at a time, so their readers have a probe for
# each layer. A reader of any other input has one probe, which stands at the model's last layer.
VECTORS = Input("word vectors", _vectors, word_axes=(-2,))
