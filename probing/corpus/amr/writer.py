"""From a graph to PENMAN, nested as it was read."""

import re
from collections.abc import Sequence

import penman

from probing.corpus.amr.nesting import reentrant_edges
from probing.corpus.graph import Edge, Graph
from probing.errors import ProbingError

_LIKE_A_KEY = re.compile(r"(?<![^\s#])::(?=[\w-])")


def write_penman(graph: Graph) -> str:
    """One AMR with its sentence and `~e.N` markers, ending in its blank line."""
    graph.check()
    if not all(graph.nodes[node].variable for node in (graph.root, *(e.head for e in graph.edges))):
        raise ProbingError(
            "PENMAN needs a variable on the root and on every node with edges from it, which this "
            "graph lacks. Write it in its own notation."
        )
    sentence = " ".join(graph.words)
    # On the ::snt line a word such as "::id" would start a field. ::tok has the exact words.
    fields = {"id": graph.id, "snt": _LIKE_A_KEY.sub(": :", sentence), "tok": sentence}
    metadata = {key: value for key, value in fields.items() if value}
    return penman.format(penman.Tree(_nest(graph), metadata), indent=4) + "\n\n"


def marker(words: Sequence[int]) -> str:
    return "~e." + ",".join(map(str, words)) if words else ""


def _nest(graph: Graph) -> tuple[str, list]:
    bare = reentrant_edges(graph)
    nesting = [edge for index, edge in enumerate(graph.edges) if index not in bare]
    reentrant = [graph.edges[index] for index in sorted(bare)]
    touching: list[list[Edge]] = [[] for _ in graph.nodes]
    for edge in nesting:
        touching[edge.head].append(edge)
        touching[edge.dependent].append(edge)
    branches: list[list] = [[("/", node.label + marker(node.words))] for node in graph.nodes]
    queue, placed = [graph.root], {graph.root}
    for parent in queue:
        for head, dependent, label in touching[parent]:
            child, role = (dependent, f":{label}") if head == parent else (head, f":{label}-of")
            if child not in placed:
                placed.add(child)
                queue.append(child)
                variable = graph.nodes[child].variable
                value = (variable, branches[child]) if variable else branches[child][0][1]
                branches[parent].append((role, value))
    # A reference to a subject reads best before the other arguments, the rest after them.
    for head, dependent, label in reentrant:
        place = 1 if label == "ARG0" else len(branches[head])
        branches[head].insert(place, (f":{label}", graph.nodes[dependent].variable))
    return graph.nodes[graph.root].variable, branches[graph.root]
