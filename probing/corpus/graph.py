"""The one type for a sentence and its structure, of whatever formalism.

Probes read word vectors, so they see a graph through its *anchors*: the nodes that own a word.

    words      The   teacher   wants    to   sleep
    nodes            person    want-01       sleep-01
                     teach-01
    anchors          0         1             2

Where nodes share a word, the one nearest the root owns it (`person`, not `teach-01`). In a
dependency tree every word is an anchor. Distances and depths are paths in the whole graph,
undirected, read off at the anchors.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from probing.corpus.contractions import Contraction
from probing.corpus.punctuation import PENN_WORD_TAGS, PUNCTUATION_TAGS, is_mark
from probing.errors import ProbingError, shorten

Origin = Literal["gold", "parser", "corrected", "probe"]
Alignment = Literal["given", "aligner", "corrected"]

UNIVERSAL_TAGS = frozenset({
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
    "PUNCT", "SCONJ", "SYM", "VERB", "X",
})  # fmt: skip
NO_TAG = "_"


class Node(NamedTuple):
    label: str
    words: tuple[int, ...] = ()
    variable: str = ""  # empty for a word of a tree and for an AMR constant


class Edge(NamedTuple):
    head: int
    dependent: int
    label: str


class Anchor(NamedTuple):
    node: int
    words: tuple[int, ...]

    @property
    def word(self) -> int:
        """The word at whose place the anchor stands."""
        return self.words[0]


@dataclass(frozen=True)
class Graph:
    """A connected, rooted, labelled graph over a sentence. Edges and `root` index `nodes`."""

    words: tuple[str, ...]
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    root: int
    kind: str = "dependency"  # the name of its formalism
    upos: tuple[str, ...] = ()
    xpos: tuple[str, ...] = ()
    id: str = ""
    line: int = 0  # where the sentence starts in its file; 0 if it has none
    origin: Origin = "gold"  # unless its file says otherwise, as our exports do
    alignment: Alignment = field(default="given", compare=False)  # who put words on its nodes
    document: str = field(default="", compare=False)  # the text that it is from, if its file says
    contractions: tuple[Contraction, ...] = field(default=(), compare=False)  # as `zum` is `zu dem`
    # Each word's cell as CoNLL-U has it, or () if all are empty. See properties.py for the labels.
    feats: tuple[str, ...] = ()
    misc: tuple[str, ...] = ()
    lemmas: tuple[str, ...] = ()
    # The user's own labels: each name, with a label or None for each word.
    properties: tuple[tuple[str, tuple[str | None, ...]], ...] = ()

    @classmethod
    def from_heads(
        cls,
        words: Sequence[str],
        heads: Sequence[int],
        labels: Sequence[str] = (),
        upos: Sequence[str] = (),
        xpos: Sequence[str] = (),
        id: str = "",
        line: int = 0,
    ) -> "Graph":
        """Build a dependency tree from heads as in CoNLL-U: 1 is the first word, 0 the root."""
        words = tuple(words)
        heads = list(heads)
        labels = labels if len(labels) else ["dep"] * len(words)
        tag_counts = [len(tags) for tags in (upos, xpos) if len(tags)]
        if any(count != len(words) for count in (len(heads), len(labels), *tag_counts)):
            raise ProbingError("Give one head for each word, and as many of any labels and tags.")
        if 0 not in heads or not set(heads) <= set(range(len(words) + 1)):
            raise ProbingError(f"Give heads from 1 to {len(words)}, and 0 for the root.")
        return cls(
            words=words,
            nodes=tuple(Node(word, (index,)) for index, word in enumerate(words)),
            edges=tuple(
                Edge(int(head) - 1, index, label)
                for index, (head, label) in enumerate(zip(heads, labels, strict=True))
                if head
            ),
            root=heads.index(0),
            upos=tuple(upos),
            xpos=tuple(xpos),
            id=id,
            line=line,
        )

    @classmethod
    def from_edges(
        cls,
        words: Sequence[str],
        edges: Iterable[Sequence[int | str]],
        root: int | None = None,
        nodes: Sequence[str] = (),
        tags: Sequence[str] = (),
        kind: str = "custom",
        id: str = "",
    ) -> "Graph":
        """Build a graph from edges (head, dependent) or (head, dependent, label).

        Words are counted from 0. `nodes` labels further nodes, which have no word and are counted
        on from the last word.

        A `custom` graph may have words with no edge, which a model reads and no probe does, and
        separate parts. Without `root`, it is the one node with no head; if several have none, a
        `custom` graph takes the node with the most dependents.
        """
        from probing.corpus.from_values import from_edges

        return from_edges(words, edges, root, nodes, tags, kind, id)

    @classmethod
    def from_words(
        cls, words: Sequence[str], tags: Sequence[Any] = (), id: str = "", **labels: Sequence[Any]
    ) -> "Graph":
        """Build a sentence that has labels and no tree. See `with_labels` for the labels."""
        from probing.corpus.labelled_words import from_words

        return from_words(words, tags, id, labels)

    def with_labels(self, /, **labels: Sequence[Any]) -> "Graph":
        """Return the graph with labels of your own, such as `animacy=["animate", None]`.

        Each list has a label for each word, or None where the word has none. Numbers and booleans
        become text.
        """
        from probing.corpus.labelled_words import with_labels

        return with_labels(self, labels)

    @classmethod
    def from_brackets(cls, text: str) -> "Graph":
        """Build a phrase tree from Penn-style brackets, such as `(S (NP Owls) (VP hunt))`."""
        from probing.corpus.from_values import from_brackets

        return from_brackets(text)

    @classmethod
    def from_networkx(
        cls,
        graph: Any,
        words: Sequence[Hashable] | None = None,
        root: Hashable | None = None,
        kind: str = "custom",
    ) -> "Graph":
        """Build a graph from a networkx graph.

        `words` lists the nodes that are words, in order. By default, all nodes are words.
        A node's text is its attribute `label`, or else its name. An edge may have a `label` too.
        """
        from probing.corpus.from_values import from_networkx

        return from_networkx(graph, words, root, kind)

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        """For each node, the other nodes that an edge joins it to, in either direction."""
        joined: list[set[int]] = [set() for _ in self.nodes]
        for head, dependent, _ in self.edges:
            if head != dependent:
                joined[head].add(dependent)
                joined[dependent].add(head)
        return tuple(tuple(sorted(others)) for others in joined)

    def steps_from(self, start: int) -> list[int]:
        """Return the length of the shortest path from `start` to each node."""
        steps = [-1] * len(self.nodes)
        steps[start] = 0
        queue = [start]
        neighbours = self.neighbours
        for node in queue:
            for other in neighbours[node]:
                if steps[other] < 0:
                    steps[other] = steps[node] + 1
                    queue.append(other)
        if len(queue) < len(steps):
            first = shorten(self.nodes[start].label)
            unreached = shorten(self.nodes[steps.index(-1)].label)
            raise self.refused(f"no path joins {first} to {unreached}. Add an edge, or split it")
        return steps

    def check(self) -> None:
        """Refuse a graph that no reader would have made."""
        ends = {self.root, *(end for edge in self.edges for end in edge[:2])}
        stray = ends.difference(range(len(self.nodes)))
        if stray:
            raise self.refused(f"it has no node {min(stray)}. Number its nodes from 0")
        self.steps_from(self.root)

    def has_one_head_each(self) -> bool:
        dependents = sorted([self.root, *(edge.dependent for edge in self.edges)])
        return dependents == list(range(len(self.nodes)))

    def refused(self, fault: str) -> ProbingError:
        """Return an error that names this graph and its fault, for the caller to raise."""
        return ProbingError(f"The graph of {shorten(' '.join(self.words), 60)} is faulty: {fault}.")

    @cached_property
    def anchors(self) -> tuple[Anchor, ...]:
        """The nodes that own a word, in word order."""
        depths = self.steps_from(self.root)
        owned: set[int] = set()
        anchors = []
        for node in sorted(range(len(self.nodes)), key=depths.__getitem__):
            free_words = sorted(set(self.nodes[node].words) - owned)
            if free_words:
                owned.update(free_words)
                anchors.append(Anchor(node, tuple(free_words)))
        return tuple(sorted(anchors, key=lambda anchor: anchor.word))

    @cached_property
    def anchor_of_node(self) -> dict[int, int]:
        """For each aligned node, its own anchor, or else the one that owns its first word."""
        owner = {word: index for index, anchor in enumerate(self.anchors) for word in anchor.words}
        shared = {
            index: owner[min(node.words)] for index, node in enumerate(self.nodes) if node.words
        }
        return shared | {anchor.node: index for index, anchor in enumerate(self.anchors)}

    def anchor_edges(self) -> list[Edge]:
        """Return the edges whose ends fall on two different anchors, as indices into `anchors`."""
        anchor = self.anchor_of_node
        return [
            Edge(anchor[head], anchor[dependent], label)
            for head, dependent, label in self.edges
            if head in anchor and dependent in anchor and anchor[head] != anchor[dependent]
        ]

    def distances(self) -> np.ndarray:
        """Return the path lengths between anchors, with the shape (anchor, anchor)."""
        nodes = [anchor.node for anchor in self.anchors]
        rows = np.array([self.steps_from(node) for node in nodes], dtype=np.int16)
        return rows.reshape(len(nodes), len(self.nodes))[:, nodes]

    def depths(self) -> np.ndarray:
        """Return the path length from the root to each anchor."""
        steps = self.steps_from(self.root)
        return np.array([steps[anchor.node] for anchor in self.anchors], dtype=np.int16)

    def punctuation(self) -> np.ndarray:
        """Which anchors are punctuation: by UPOS, tag or relation, or else by their characters."""
        is_punctuation = self._declared_punctuation()
        is_punctuation[self.undeclared_punctuation()] = True
        return is_punctuation

    def undeclared_punctuation(self) -> list[int]:
        """The anchors that only their characters show to be punctuation, as under unknown tags."""
        marks = [
            place
            for place, anchor in enumerate(self.anchors)
            if is_mark(self.words[anchor.word]) and self._is_judged_by_characters(anchor.word)
        ]
        if not marks:
            return []
        declared = self._declared_punctuation()
        return [place for place in marks if not declared[place]]

    def _declared_punctuation(self) -> np.ndarray:
        by_relation = {edge.dependent for edge in self.edges if edge.label.lower() == "punct"}

        def is_punctuation(anchor: Anchor) -> bool:
            upos, xpos = self._tags_of(anchor.word)
            if upos.upper() in UNIVERSAL_TAGS:
                return upos.upper() == "PUNCT"
            return not PUNCTUATION_TAGS.isdisjoint((upos, xpos)) or anchor.node in by_relation

        return np.array([is_punctuation(anchor) for anchor in self.anchors], dtype=bool)

    def _is_judged_by_characters(self, word: int) -> bool:
        """Whether the graph is syntax, and the word has a tag that says nothing that we know."""
        upos, xpos = self._tags_of(word)
        has_known_tag = upos.upper() in UNIVERSAL_TAGS or bool(PENN_WORD_TAGS & {upos, xpos})
        if upos == xpos == NO_TAG:
            return False  # The words may be a program's, where a comma is a token like any other.
        if self.kind == "constituency":
            # Parsers that do not tag write X, or one other tag, above every word.
            is_filler = xpos == "X" or (len(self.words) > 2 and len(set(self.xpos)) == 1)
            return is_filler or not has_known_tag
        if self.kind in ("dependency", "enhanced"):
            return not has_known_tag and all(edge.label.lower() != "punct" for edge in self.edges)
        return False

    def _tags_of(self, word: int) -> tuple[str, str]:
        return (self.upos[word] if self.upos else NO_TAG, self.xpos[word] if self.xpos else NO_TAG)

    def at_anchors(self, vectors: np.ndarray) -> np.ndarray:
        """Turn (..., word, hidden) into (..., anchor, hidden) by averaging each anchor's words."""
        pooled = vectors[..., [anchor.word for anchor in self.anchors], :]
        for index, anchor in enumerate(self.anchors):
            if len(anchor.words) > 1:
                pooled[..., index, :] = vectors[..., list(anchor.words), :].mean(axis=-2)
        return pooled
