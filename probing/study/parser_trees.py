"""The fair counterpart of an AMR bank: its sentences and anchors, under the parser's trees.

Corpus size and domain move MIG too. With the same sentences and words on both sides, only the
graph differs.
"""

from dataclasses import replace

import numpy as np

from probing.corpus.graph import Graph
from probing.encoders.cache import VectorCache
from probing.encoders.checkpoint import DEFAULT_MODEL
from probing.encoders.loading import load_encoder
from probing.errors import ProbingError
from probing.formalisms import DEPENDENCY
from probing.study.report import Reporter
from probing.study.source import Corpus

_SENTENCES_AT_ONCE = 256


def with_parser_trees(corpus: Corpus, reporter: Reporter) -> Corpus:
    if not corpus.formalism.aligner:
        held = corpus.formalism.title
        raise ProbingError(f"--parse is for AMR banks, and {corpus.name} has {held}. Leave it out.")
    from probing.annotate.parser.reference import ReferenceParser

    encoder, parser = load_encoder(DEFAULT_MODEL), ReferenceParser.load()
    sentences = [g.words for g in corpus.graphs if g.words and not encoder.refusal(g.words)]
    cache = VectorCache(encoder.card)
    shards = cache.missing_shards(sentences)
    for done, shard in enumerate(shards):
        reporter.progress("Word vectors for the parser", done / len(shards), None)
        cache.store(shard, encoder.encode(shard))
    trees = {}
    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        reporter.progress("Parsing", start / len(sentences), None)
        part = sentences[start : start + _SENTENCES_AT_ONCE]
        layers = [cache.layer(layer, part) for layer in range(encoder.card.layers)]
        for words, *vectors in zip(part, *layers, strict=True):
            trees[words] = parser.parse(words, np.stack(vectors, dtype=np.float32))
    graphs = tuple(over_anchors(trees.get(amr.words), amr) for amr in corpus.graphs)
    return replace(corpus, graphs=graphs, parsed=True)


def over_anchors(tree: Graph | None, amr: Graph) -> Graph:
    """The whole tree, with only the AMR's anchors aligned. Paths still cross the other words."""
    if tree is None:
        unaligned = tuple(node._replace(words=()) for node in amr.nodes)
        return replace(amr, nodes=unaligned, kind=DEPENDENCY.name)  # which a study skips and counts
    words = {anchor.word: anchor.words for anchor in amr.anchors}
    nodes = tuple(
        node._replace(words=words.get(index, ())) for index, node in enumerate(tree.nodes)
    )
    return replace(tree, nodes=nodes, id=amr.id, line=amr.line)
