"""A formalism's example sentence, and the nodes that a Worm's Eye group perturbs in it."""

from typing import NamedTuple

from probing.birdseye.perturb import Group
from probing.corpus.graph import UNIVERSAL_TAGS, Edge
from probing.findings.wording import listed
from probing.study.store import CorpusCard


class WorkedExample(NamedTuple):
    words: tuple[str, ...]
    labels: tuple[str, ...]  # under each word: its tag, or its concept
    arcs: tuple[Edge, ...]  # between words
    chosen_arcs: frozenset[Edge]
    perturbed: frozenset[int]
    description: str


def example_for(corpus: CorpusCard, group: Group) -> WorkedExample:
    """Show what the group perturbs in the formalism's example. The formalism must have one."""
    assert corpus.formalism.example
    graph = corpus.formalism.example(corpus.scheme, group.name)
    places = [anchor.word for anchor in graph.anchors]
    arcs = tuple(
        Edge(places[head], places[dependent], label)
        for head, dependent, label in graph.anchor_edges()
    )
    chosen = [
        arc
        for arc in arcs
        if group.family == "relations" and group.has_label(arc.label, graph.kind)
    ]
    perturbed = [place for place, hit in zip(places, group.anchors(graph), strict=True) if hit]
    if not graph.upos:
        concepts = {anchor.word: graph.nodes[anchor.node].label for anchor in graph.anchors}
        labels = tuple(concepts.get(place, "") for place in range(len(graph.words)))
    else:
        labels = graph.upos if UNIVERSAL_TAGS & set(group.name.split("+")) else graph.xpos
    if perturbed:
        words = listed(f"“{graph.words[place]}”" for place in perturbed)
        description = f"Here {group.name} perturbs {words}."
    else:
        description = f"This example has no {group.name}, so no node is perturbed."
    return WorkedExample(
        graph.words, labels, arcs, frozenset(chosen), frozenset(perturbed), description
    )
