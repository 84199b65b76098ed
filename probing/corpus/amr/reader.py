"""From PENMAN entries to graphs.

Nodes are in the order in which the text defines them, and a constant is a node with no variable,
labelled as written (`"Paris"`, `-`, `5`). Edges point the normal way whether or not the role was
inverted. The edges that nest the text come first, and re-entrancies after them, so that the
writer finds the same nesting again.

A marker on a second mention, as in `:ARG0 o~e.5`, adds that word to the node. A marker on a role is
checked and then ignored.
"""

from dataclasses import dataclass, field
from itertools import accumulate
from typing import cast

import penman
from penman.models.amr import model

from probing.corpus.amr import alignments, syntax
from probing.corpus.amr.alignments import Link, Mention
from probing.corpus.amr.entries import Entry, PenmanToken, split_entries
from probing.corpus.amr.tokens import read_tokens
from probing.corpus.graph import Alignment, Edge, Graph, Node
from probing.corpus.reading import Reading, SentenceError, split_lines
from probing.errors import shorten


def read_penman(text: str) -> Reading:
    reading = Reading("penman")
    for entry in split_entries(split_lines(text)):
        try:
            reading.graphs.append(read_entry(entry))
        except SentenceError as error:
            reading.skipped.append(error.skipped)
    return reading


def read_entry(entry: Entry) -> Graph:
    walk = _Walk(syntax.parse(entry))
    links = _marker_links(entry.tokens, walk.mentions)
    if all(link.node is None for link in links):
        links += alignments.read_links(entry, walk.nodes, walk.mentions)
    tokens = read_tokens(entry, indexed=bool(links))
    # Empty tokens are no words, so a token's place is the number of real words before it.
    places = list(accumulate(map(bool, tokens), initial=0))
    aligned: list[set[int]] = [set() for _ in walk.nodes]
    for link in links:
        _check_range(link, len(tokens))
        if link.node is not None:
            words = (places[token] for token in link.words if tokens[token])
            aligned[link.node].update(words if tokens else link.words)
    name = entry.find("id")
    origin = entry.find("alignment_origin")
    return Graph(
        words=tuple(filter(None, tokens)),
        nodes=tuple(
            node._replace(words=tuple(sorted(indices)))
            for node, indices in zip(walk.nodes, aligned, strict=True)
        ),
        edges=(*walk.nesting, *sorted(walk.reentrant)),
        root=0,
        kind="amr",
        id=name.value if name else "",
        line=entry.line,
        alignment=cast(Alignment, origin.value) if origin and any(aligned) else "given",
    )


def label_tokens(entry: Entry) -> list[PenmanToken]:
    """Return the token that holds each node's label."""
    walk = _Walk(syntax.parse(entry))
    placed = zip(syntax.mention_places(entry.tokens), walk.mentions, strict=True)
    return [entry.tokens[place] for place, mention in placed if not mention.is_reentrant]


@dataclass
class _Walk:
    """What a pass over the nested nodes finds, in the order of the text."""

    tree: penman.Tree
    nodes: list[Node] = field(default_factory=list)
    nesting: list[Edge] = field(default_factory=list)
    reentrant: list[Edge] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._variables = {variable for variable, _ in self.tree.nodes()}
        self._references: list[tuple[int, int, str, str]] = []
        self._visit(self.tree.node, None, "")
        # A variable may be used before it is defined.
        index = {node.variable: place for place, node in enumerate(self.nodes)}
        for place, parent, role, variable in self._references:
            self.mentions[place] = Mention(index[variable], parent, is_reentrant=True)
            self.reentrant.append(_edge(parent, role, index[variable]))

    def _visit(self, nested: tuple, parent: int | None, role: str) -> None:
        variable, ((_, concept), *branches) = nested
        node = self._define(Node(concept, (), variable), parent, role)
        for role, target in branches:
            if not isinstance(target, str):
                self._visit(target, node, role)
            elif target in self._variables:
                self._references.append((len(self.mentions), node, role, target))
                self.mentions.append(Mention(-1, node, is_reentrant=True))
            else:
                self._define(Node(target), node, role)

    def _define(self, node: Node, parent: int | None, role: str) -> int:
        index = len(self.nodes)
        self.nodes.append(node)
        self.mentions.append(Mention(index, parent, is_reentrant=False))
        if parent is not None:
            self.nesting.append(_edge(parent, role, index))
        return index


def _edge(source: int, role: str, target: int) -> Edge:
    # The AMR model knows the roles that only look inverted, such as :consist-of.
    while model.is_role_inverted(role):
        source, role, target = target, model.invert_role(role), source
    return Edge(source, target, role.removeprefix(":"))


def _marker_links(tokens: list[PenmanToken], mentions: list[Mention]) -> list[Link]:
    placed = zip(syntax.mention_places(tokens), mentions, strict=True)
    node_at = {place: mention.node for place, mention in placed}
    return [
        Link(node_at.get(place - 1), syntax.marker_words(token), token.text, token.line)
        for place, token in enumerate(tokens)
        if token.kind == "marker"
    ]


def _check_range(link: Link, length: int) -> None:
    if length and max(link.words) >= length:
        noun = "word" if length == 1 else "words"
        raise SentenceError(
            link.line,
            f"the alignment {shorten(link.written)} points past the sentence's {length} "
            f"{noun}. Number them from 0 to {length - 1}, "
            "or give the words that were meant in a # ::tok line.",
        )
