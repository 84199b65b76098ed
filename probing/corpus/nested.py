"""Trees whose words are their leaves: as branches within branches, and as a `Graph`.

In the graph the words come first, and a chain of only children is one node, whose label lists the
chain. An edge is labelled with the smallest phrase around its dependent.

    (S (NP (NNS Owls)) (VP (VBP hunt) (NP (NNS mice))))      nodes: NP Owls, hunt, NP mice, S, VP
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from probing.corpus.graph import NO_TAG, Edge, Graph, Node
from probing.corpus.punctuation import is_mark
from probing.corpus.reading import is_punctuation
from probing.limits import MAX_NESTING

Phrase = tuple[int, ...]  # its words, in order


class Branch(NamedTuple):
    label: str
    children: "Sequence[Branch | int]"  # a number is a word's place

    @property
    def words(self) -> list[int]:
        words = []
        for child in self.children:
            if isinstance(child, int):
                words.append(child)
            else:
                words += child.words
        return words


def graph_of(top: Branch, words: Sequence[str], kind: str, line: int = 0) -> Graph:
    nodes = [Node(word, (place,)) for place, word in enumerate(words)]
    tags = [NO_TAG] * len(words)
    edges: list[Edge] = []

    def add(part: Branch | int, parent: int | None, around: str) -> None:
        chain = []
        while isinstance(part, Branch) and len(part.children) == 1:
            if part.label:
                chain.append(part.label)
            part = part.children[0]
        if isinstance(part, int):
            node = part
            tags[part] = chain.pop() if chain else NO_TAG
            nodes[part] = Node(" ".join([*chain, words[part]]), (part,))
            if tags[part] == NO_TAG and (is_punctuation(words[part]) or is_mark(words[part])):
                around = "punct"
            elif chain:
                around = chain[-1]
        else:
            node = len(nodes)
            nodes.append(Node(" ".join([*chain, part.label]).strip()))
        if parent is not None:
            edges.append(Edge(parent, node, around))
        if not isinstance(part, int):
            smallest_phrase = nodes[node].label.rpartition(" ")[2]
            for child in part.children:
                add(child, node, smallest_phrase)

    add(top, None, "")
    root = len(words) if len(nodes) > len(words) else 0
    tagged = () if set(tags) == {NO_TAG} else tuple(tags)
    return Graph(tuple(words), tuple(nodes), tuple(edges), root, kind, tagged, tagged, line=line)


def branches_of(tree: Graph) -> Branch:
    """Return the tree as branches, with chains unfolded and children in the order of the words."""
    under = words_under(tree)
    children = _children(tree)

    def unfold(node: int) -> Branch | int:
        label, words, _ = tree.nodes[node]
        parts: Sequence[Branch | int] = words
        if words:
            chain = label.removesuffix(tree.words[words[0]]).split()
            chain += [tag for tag in tree.xpos[words[0] :][:1] if tag != NO_TAG]
        else:
            chain = label.split() or [""]
            parts = [unfold(child) for child in sorted(children[node], key=under.__getitem__)]
        for each in reversed(chain):
            parts = [Branch(each, parts)]
        return parts[0]

    top = unfold(tree.root)
    return top if isinstance(top, Branch) else Branch("", [top])


def branches_from(phrases: Collection[Phrase], length: int, label: str) -> Branch:
    """Return the tree over `length` words that has these phrases. No two of them may cross."""
    tops: list[Branch | int] = list(range(length))
    for phrase in sorted({*phrases, tuple(range(length))}, key=len):
        distinct_tops = {id(tops[word]): tops[word] for word in phrase}
        branch = Branch(label, list(distinct_tops.values()))
        for word in phrase:
            tops[word] = branch
    return branch


def words_under(tree: Graph) -> list[Phrase]:
    """Return, for each node, the words at it or below it, in order."""
    depths = tree.steps_from(tree.root)
    under = [list(node.words) for node in tree.nodes]
    for head, dependent, _ in sorted(tree.edges, key=lambda edge: -depths[edge.dependent]):
        under[head] += under[dependent]
    return [tuple(sorted(words)) for words in under]


def nesting_fault(tree: Graph) -> str:
    """Return why the graph is not a tree whose words are its leaves, or "" if it is one."""
    if not tree.has_one_head_each():
        return "each node but the root must have one parent"
    leaves = [
        node.words for node, below in zip(tree.nodes, _children(tree), strict=True) if not below
    ]
    if sorted(leaves) != [(word,) for word in range(len(tree.words))]:
        return "its words, and nothing else, must be its leaves"
    if max(tree.steps_from(tree.root)) > MAX_NESTING:
        return f"it may have at most {MAX_NESTING} levels"
    return ""


def phrase_fault(tree: Graph) -> str:
    """Return why the graph is not a tree of unbroken phrases, or "" if it is one."""
    fault = nesting_fault(tree)
    if not fault and any(words[-1] - words[0] >= len(words) for words in words_under(tree)):
        return "the words of each phrase must stand together"
    return fault


def _children(tree: Graph) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in tree.nodes]
    for head, dependent, _ in tree.edges:
        children[head].append(dependent)
    return children
