"""Dependency trees, in any scheme."""

from collections.abc import Sequence

from probing.corpus.conll import word_tree_fault
from probing.corpus.formats import CONLL
from probing.corpus.graph import Edge, Graph, Node
from probing.corpus.scheme import scheme_of
from probing.formalisms.formalism import Formalism, GroupFamily, commonest_groups, labels_in
from probing.formalisms.walked import WalkedGraph, walked_part

# Hou and Sachan's groups, and their nearest in UD.
_GROUPS = {
    "tags": (("IN", "NNP", "DT", "JJ", "NNS"), ("ADP", "PROPN", "DET", "ADJ", "NOUN")),
    "relations": (
        ("prep", "pobj", "det", "nn", "nsubj"),
        ("case", "obl+nmod", "det", "compound", "nsubj"),
    ),
}
# A model-labelled example.
_WORDS = ("Maria", "keeps", "the", "old", "tea", "cups", "in", "Oslo")
_UPOS = ("PROPN", "VERB", "DET", "ADJ", "NOUN", "NOUN", "ADP", "PROPN")
_XPOS = ("NNP", "VBZ", "DT", "JJ", "NN", "NNS", "IN", "NNP")
_UD = (2, 0, 6, 6, 6, 2, 8, 2), ("nsubj", "root", "det", "amod", "compound", "obj", "case", "obl")
_STANFORD = (2, 0, 6, 6, 6, 2, 2, 7), ("nsubj", "root", "det", "amod", "nn", "dobj", "prep", "pobj")


def walked_tree(tree: Graph) -> WalkedGraph:
    """Return what DeepWalk sees of a tree: the words with a letter or digit, and their heads.

    Each word is named by its position from 1, and the node above the root is named 0.
    """
    top = -1
    above = {edge.dependent: edge for edge in (*tree.edges, Edge(top, tree.root, "root"))}
    kept = {place for place, node in enumerate(tree.nodes) if any(map(str.isalnum, node.label))}
    edges = [above[place] for place in sorted(kept)]
    nodes = {
        place: Node(str(place + 1), tree.nodes[place].words if place in kept else ())
        for edge in edges
        for place in edge[:2]
    }
    return walked_part(tree, nodes, edges, walks=100)


def _usual_groups(family: GroupFamily, graphs: Sequence[Graph]) -> Sequence[str]:
    labels = labels_in(family, graphs)
    for names in _GROUPS[family]:
        if sum(name.split("+")[0] in labels for name in names) >= len(names) - 1:
            return names
    return commonest_groups(family, graphs)


def _example(scheme: str, group: str) -> Graph:
    only_in_stanford = set(_STANFORD[1]) - set(_UD[1])
    heads, labels = _STANFORD if scheme == "stanford" or group in only_in_stanford else _UD
    return Graph.from_heads(_WORDS, heads, labels, _UPOS, _XPOS)


DEPENDENCY = Formalism(
    "dependency",
    "dependency trees",
    (CONLL,),
    noun="tree",
    holds="syntax",
    is_tree=True,
    fault=word_tree_fault,
    scheme=scheme_of,
    corpus="ud-ewt",
    walked=walked_tree,
    usual_groups=_usual_groups,
    example=_example,
)
