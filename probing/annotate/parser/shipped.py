"""The shipped parser, and the vectors that it reads."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from probing.annotate.parser.reference import ReferenceParser
from probing.annotate.parser.wiring import Wiring
from probing.encoders.cache import VectorCache
from probing.encoders.loading import load_encoder
from probing.encoders.protocol import Encoder, Words

_SENTENCES_AT_ONCE = 256


@cache
def shipped_parser() -> ReferenceParser:
    return ReferenceParser.load()


def parser_encoder() -> Encoder:
    card = shipped_parser().card
    return load_encoder(card.name, card.revision)


def cached_inputs(
    sentences: Sequence[Words],
    encoder: Encoder,
    wiring: Wiring,
    progress: Callable[[float], None] = lambda share: None,
) -> Iterator[np.ndarray]:
    """For `parse_inputs`, by way of the cache. `progress` is told the share that is encoded."""
    vectors = VectorCache(encoder.card)
    shards = vectors.missing_shards(sentences)
    for done, shard in enumerate(shards):
        progress(done / len(shards))
        vectors.store(shard, encoder.encode(shard))
    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        part = sentences[start : start + _SENTENCES_AT_ONCE]
        layers = [vectors.layer(layer, part) for layer in wiring.layers]
        yield from (np.concatenate(rows, axis=1) for rows in zip(*layers, strict=True))
