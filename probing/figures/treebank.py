"""The Treebank page's pictures of one sentence."""

from probing.corpus.graph import NO_TAG, Graph
from probing.corpus.nested import branches_of
from probing.figures.amr_graph import amr_svg, why_not_drawn
from probing.figures.arcs import Arc, Diagram, Tree
from probing.figures.phrase_trees import PhraseDiagram, PhraseTree
from probing.figures.sentence_tree import ORIGIN_TITLES, Picture, picture_of
from probing.figures.svg import Markup
from probing.formalisms import formalism_named
from probing.limits import MAX_WORDS
from probing.sentence.result import LayerView


def gold_pictures(graph: Graph) -> list[Markup | Picture]:
    """Return the pictures that need no model. There are none if the graph is too large."""
    if formalism_named(graph.kind).layout == "graph":
        return [] if why_not_drawn(graph) else [amr_svg(graph)]
    if len(graph.words) > MAX_WORDS:
        return []
    if formalism_named(graph.kind).has_phrases:
        tree = PhraseTree(ORIGIN_TITLES[graph.origin], branches_of(graph))
        return [PhraseDiagram(graph.words, [tree])]
    at = [anchor.word for anchor in graph.anchors]
    arcs = [Arc(at[a], at[b], "plain", label) for a, b, label in graph.anchor_edges()]
    top = graph.anchor_of_node.get(graph.root)
    tags = ["" if tag == NO_TAG else tag for tag in graph.upos]
    above = Tree(ORIGIN_TITLES[graph.origin], arcs, None if top is None else at[top])
    below = Tree("No probe's tree yet", [], None)
    return [Diagram(graph.words, above, below, tags, contractions=graph.contractions)]


def probed_pictures(view: LayerView) -> list[Markup | Picture]:
    """Return the probed picture and, for an AMR, the whole graph, with its unaligned nodes."""
    graph = view.analysis.reference
    pictures: list[Markup | Picture] = [picture_of(view)]
    if graph and view.analysis.sentence.formalism.layout == "graph":
        pictures += gold_pictures(graph)
    return pictures
