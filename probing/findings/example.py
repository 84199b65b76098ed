"""An example sentence, and the nodes that a Worm's Eye group perturbs in it.

The trees and the AMR are model-labelled.
"""

from typing import NamedTuple

from probing.birdseye.perturb import Group
from probing.corpus.amr import read_penman
from probing.corpus.graph import UNIVERSAL_TAGS, Edge, Graph
from probing.findings.wording import listed
from probing.study.store import CorpusCard

_WORDS = ("Maria", "keeps", "the", "old", "tea", "cups", "in", "Oslo")
_UPOS = ("PROPN", "VERB", "DET", "ADJ", "NOUN", "NOUN", "ADP", "PROPN")
_XPOS = ("NNP", "VBZ", "DT", "JJ", "NN", "NNS", "IN", "NNP")
_UD = (2, 0, 6, 6, 6, 2, 8, 2), ("nsubj", "root", "det", "amod", "compound", "obj", "case", "obl")
_STANFORD = (2, 0, 6, 6, 6, 2, 2, 7), ("nsubj", "root", "det", "amod", "nn", "dobj", "prep", "pobj")
_AMR = """# ::tok The girl wants to sell fresh bread and cakes
(w / want-01~e.2 :ARG0 (g / girl~e.1)
   :ARG1 (s / sell-01~e.4 :ARG0 g
      :ARG1 (a / and~e.7 :op1 (b / bread~e.6 :mod (f / fresh~e.5)) :op2 (c / cake~e.8))))
"""


class Example(NamedTuple):
    words: tuple[str, ...]
    labels: tuple[str, ...]  # under each word: its tag, or its concept
    arcs: tuple[Edge, ...]  # between words
    chosen_arcs: frozenset[Edge]
    perturbed: frozenset[int]
    description: str


def example_for(corpus: CorpusCard, group: Group) -> Example:
    graph = _graph(corpus, group)
    places = [anchor.word for anchor in graph.anchors]
    arcs = tuple(Edge(places[a], places[b], label) for a, b, label in graph.anchor_edges())
    chosen = [
        arc
        for arc in arcs
        if group.family == "relations" and group.has_label(arc.label, graph.kind)
    ]
    perturbed = [place for place, hit in zip(places, group.anchors(graph), strict=True) if hit]
    if graph.kind == "amr":
        concepts = {anchor.word: graph.nodes[anchor.node].label for anchor in graph.anchors}
        labels = tuple(concepts.get(place, "") for place in range(len(graph.words)))
    else:
        labels = graph.upos if UNIVERSAL_TAGS & set(group.name.split("+")) else graph.xpos
    if perturbed:
        words = listed(f"“{graph.words[place]}”" for place in perturbed)
        description = f"Here {group.name} perturbs {words}."
    else:
        description = f"This example has no {group.name}, so no node is perturbed."
    return Example(graph.words, labels, arcs, frozenset(chosen), frozenset(perturbed), description)


def _graph(corpus: CorpusCard, group: Group) -> Graph:
    if corpus.graph == "amr":
        return read_penman(_AMR).graphs[0]
    stanford = corpus.scheme == "stanford" or group.name in {*_STANFORD[1]} - {*_UD[1]}
    heads, labels = _STANFORD if stanford else _UD
    return Graph.from_heads(_WORDS, heads, labels, _UPOS, _XPOS)
