"""A corpus in memory, ready to search.

Graphs are kept as JSON and rebuilt when asked for: as objects they take several times the room.
"""

import json
import sys
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from probing.bounded_cache import BoundedCache
from probing.corpus.copies import fold
from probing.corpus.graph import NO_TAG, Edge, Graph, Node
from probing.formalisms import formalism_named
from probing.sentence.sentences import Sentence
from probing.study.choosing import studies_of
from probing.study.source import Corpus
from probing.study.store import Study
from probing.study.trained_on import SentenceHashes

_STUDIES_REMEMBERED = 8


class Bank:
    """A corpus that is ready to search. Its sentences are known by their place in it, from 0."""

    def __init__(self, corpus: Corpus, aligned_here: Sequence[bool]) -> None:
        graphs = corpus.graphs
        self.name = corpus.name
        self.kind = corpus.kind
        self.language = corpus.language
        self.scheme = corpus.scheme
        self.fingerprint = corpus.fingerprint
        self.formalism = corpus.formalism
        self.checksums = corpus.checksums
        self.skipped = corpus.skipped
        self.aligned_here = np.array(aligned_here, bool)
        self.hashes = SentenceHashes.of(corpus)
        self.lengths = np.array([len(graph.words) for graph in graphs])
        self.ids = [graph.id for graph in graphs]
        # With a space at each end, so that a whole word is one with a space on each side.
        self.texts = [f" {fold(' '.join(graph.words))} " for graph in graphs]
        labels = [_labels(graph) for graph in graphs]
        self.labels = [f" {' '.join(each)} " for each in labels]
        self.label_counts = Counter(label for each in labels for label in each)
        self._packed = [_pack(graph) for graph in graphs]
        self._features = [_pack_features(graph) for graph in graphs]
        # The places of the trees that a program drew.
        self.predicted = {
            place for place, graph in enumerate(graphs) if graph.origin in ("parser", "probe")
        }
        columns = (
            self._packed,
            self._features,
            self.ids,
            self.texts,
            self.labels,
            self.label_counts,
        )
        self.nbytes = sum(sys.getsizeof(text) for column in columns for text in column)
        # What was worked out for this bank lives in it, and so goes when an upload does.
        self.scorebooks: BoundedCache = BoundedCache(room=_STUDIES_REMEMBERED)

    def __getstate__(self) -> dict[str, Any]:
        """Leave out what belongs to one process, so that another can read a bank and send it."""
        return vars(self) | {"formalism": None, "scorebooks": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.formalism = formalism_named(self.kind)
        self.scorebooks = BoundedCache(room=_STUDIES_REMEMBERED)

    def __len__(self) -> int:
        return len(self._packed)

    def studies(self) -> list[Study]:
        content = self.fingerprint, *self.checksums.values()
        return studies_of(self.kind, language=self.language, content=content)

    def spelling_of(self, label: str) -> str:
        """Return the bank's own spelling of a typed label, or the label itself if it has none.

        PENMAN writes a colon before a role. Case counts only where the bank has both spellings,
        as with the tag `DET` and the relation `det`.
        """
        bare = label.removeprefix(":")
        for spelling in (label, bare):
            if spelling in self.label_counts:
                return spelling
        alike = [own for own in self.label_counts if own.casefold() == bare.casefold()]
        return max(alike, key=self.label_counts.__getitem__, default=label)

    def graph(self, place: int) -> Graph:
        words, nodes, edges, root, upos, xpos, origin, alignment = json.loads(self._packed[place])
        feats, misc, lemmas, properties = json.loads(zlib.decompress(self._features[place]))
        return Graph(
            tuple(words),
            tuple(Node(label, tuple(owned), variable) for label, owned, variable in nodes),
            tuple(map(Edge._make, edges)),
            root,
            self.kind,
            tuple(upos),
            tuple(xpos),
            self.ids[place],
            int(self.hashes.lines[place]),
            origin,
            alignment,
            feats=tuple(feats),
            misc=tuple(misc),
            lemmas=tuple(lemmas),
            properties=tuple((name, tuple(labels)) for name, labels in properties),
        )

    def sentence(self, place: int) -> Sentence:
        sentence = Sentence.of(self.graph(place))
        return replace(sentence, alignment="aligner") if self.aligned_here[place] else sentence

    def notation(self, place: int) -> str:
        """Write the graph as text, without our own alignments, which would pass for gold."""
        graph = self.graph(place)
        if self.aligned_here[place]:
            graph = replace(graph, nodes=tuple(node._replace(words=()) for node in graph.nodes))
        return self.formalism.notations[0].write(graph).strip()

    def source(self, place: int) -> str:
        file = self.hashes.file_names[self.hashes.files[place]]
        return f"{file}, line {self.hashes.lines[place]:,}"


def labelled_words(graph: Graph) -> list[tuple[str, tuple[int, ...]]]:
    """Return each relation, tag and concept with its words. `nsubj:pass` is an `nsubj` too."""
    found = [
        (label, graph.nodes[edge.dependent].words)
        for edge in graph.edges
        for label in dict.fromkeys((edge.label, edge.label.partition(":")[0]))
    ]
    for tags in (graph.upos, graph.xpos):
        found += [(tag, (word,)) for word, tag in enumerate(tags)]
    found += [(node.label, node.words) for node in graph.nodes if node.variable]
    return [("_".join(label.split()), words) for label, words in found if label not in ("", NO_TAG)]


def _labels(graph: Graph) -> list[str]:
    return list(dict.fromkeys(label for label, _ in labelled_words(graph)))


def _pack(graph: Graph) -> bytes:
    fields = [
        graph.words,
        graph.nodes,
        graph.edges,
        graph.root,
        graph.upos,
        graph.xpos,
        graph.origin,
        graph.alignment,
    ]
    return json.dumps(fields, separators=(",", ":")).encode()


def _pack_features(graph: Graph) -> bytes:
    """Features are long and repeat themselves, so they are kept compressed."""
    fields = [graph.feats, graph.misc, graph.lemmas, graph.properties]
    return zlib.compress(json.dumps(fields, separators=(",", ":")).encode(), level=1)
