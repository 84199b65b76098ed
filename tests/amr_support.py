"""Generated AMR for property tests."""

from dataclasses import replace

from hypothesis import strategies as st

from probing.corpus.amr.reader import read_penman
from probing.corpus.graph import Edge, Graph, Node
from probing.corpus.reading import normalised

WANTS = """\
# ::id wants
# ::snt The owl wants to sleep.
(w / want-01
    :ARG0 (o / owl)
    :ARG1 (s / sleep-01
        :ARG0 o))
"""

_CONCEPTS = ["owl", "want-01", "and", "name", "i", "person", "date-entity", "cause-01", "猫", "-"]
_CONSTANTS = ["-", "5", "1.5", "imperative", '"Oslo"', '"a~b (c) / :d # e"', r'"a \" b"', '""']
_ROLES = ["ARG0", "ARG1", "op1", "op2", "mod", "consist-of", "name", "polarity", "month", "mode"]
_WORDS = ["owl", "wants", "not", "I", "Oslo", "five", ".", "::id", "#", "(", '"', "<b>", "a::b"]
_ANY_WORD = st.text(st.characters(exclude_categories=("Z", "C")), min_size=1, max_size=6).filter(
    lambda word: normalised(word) == word  # a reader composes accents
)


def read_one(text):
    reading = read_penman(text)
    assert reading.skipped == []
    (graph,) = reading.graphs
    return graph


def meaning(graph):
    """All that a graph says, whatever the order of its nodes and edges."""

    def name(index):
        node = graph.nodes[index]
        return node.variable, node.label, node.words

    edges = sorted((name(head), label, name(dependent)) for head, dependent, label in graph.edges)
    return graph.id, graph.words, name(graph.root), len(graph.nodes), edges


def unlocated(graph):
    return replace(graph, line=0)


@st.composite
def amr_graphs(draw, max_concepts=7, aligned=True):
    """Connected graphs with inverted roles, cycles, loops, double edges and constants."""
    words = draw(st.lists(st.sampled_from(_WORDS) | _ANY_WORD, min_size=1, max_size=8))
    indices = st.sets(st.integers(0, len(words) - 1), max_size=2 * aligned)
    spans, roles = indices.map(sorted).map(tuple), st.sampled_from(_ROLES)
    count = draw(st.integers(1, max_concepts))
    concept = st.integers(0, count - 1)
    nodes = [Node(draw(st.sampled_from(_CONCEPTS)), draw(spans), f"v{i}") for i in range(count)]
    edges = []
    for node in range(1, count):
        ends = draw(st.permutations([draw(st.integers(0, node - 1)), node]))
        edges.append(Edge(*ends, draw(roles)))
    edges += draw(st.lists(st.builds(Edge, concept, concept, roles), max_size=4))
    for label in draw(st.lists(st.sampled_from(_CONSTANTS), max_size=4)):
        edges.append(Edge(draw(concept), len(nodes), draw(roles)))
        nodes.append(Node(label, draw(spans)))
    edges = draw(st.permutations(edges))
    return Graph(tuple(words), tuple(nodes), tuple(edges), draw(concept), "amr", id="generated")
