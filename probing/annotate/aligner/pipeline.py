"""The aligner's steps, in order."""

from dataclasses import replace

from probing.annotate.aligner import leftovers, subgraphs
from probing.annotate.aligner.candidates import candidates
from probing.annotate.aligner.graph_index import GraphIndex
from probing.annotate.aligner.placement import Placement
from probing.corpus.amr.sentence import has_alignment
from probing.corpus.graph import Graph
from probing.limits import MAX_WORDS

MAX_NODES = 5 * MAX_WORDS


def align(graph: Graph) -> Graph:
    """The graph with words on its nodes.

    It comes back unchanged if it has any alignment already, has no sentence, or is over the limits.
    """
    if has_alignment(graph) or not graph.words or is_too_long(graph):
        return graph
    view = GraphIndex(graph)
    # A named entity waits for its name: `city` is not to take any "city" in the sentence.
    seekers = [node for node in range(len(graph.nodes)) if not view.children(node, "name")]
    options = {node: candidates(view, node) for node in seekers}
    placed = Placement(view, options).solve()
    # A negation inside a word must not take another's `not`, and only now do we know the words.
    affixes = [node for node in options if subgraphs.is_in_affix(view, node, placed) is not None]
    if affixes:
        placed = Placement(view, options | {node: [] for node in affixes}).solve()
    aligned = subgraphs.complete(view, placed)
    aligned = subgraphs.complete(view, leftovers.fill(view, aligned))
    nodes = (node._replace(words=aligned.get(index, ())) for index, node in enumerate(graph.nodes))
    return replace(graph, nodes=tuple(nodes), alignment="aligner") if aligned else graph


def is_too_long(graph: Graph) -> bool:
    return len(graph.words) > MAX_WORDS or len(graph.nodes) > MAX_NODES
