"""From a graph to PENMAN, nested as it was read."""

import json
import re
from collections.abc import Sequence

import penman

from probing.corpus.amr.nesting import reentrant_edges
from probing.corpus.amr.sentence import has_alignment, split_tokens
from probing.corpus.graph import Edge, Graph
from probing.errors import ProbingError

_LIKE_A_KEY = re.compile(r"(?<![^\s#])::(?=[\w-])")


def write_penman(graph: Graph) -> str:
    """Return one AMR with its sentence and `~e.N` markers, ending in its blank line."""
    graph.check()
    heads = [graph.root, *(edge.head for edge in graph.edges)]
    if not all(graph.nodes[node].variable for node in heads):
        raise ProbingError(
            "PENMAN needs a variable on the root and on every node with edges from it, which this "
            "graph lacks. Write it in its own notation."
        )
    sentence = " ".join(graph.words)
    # On the ::snt line a word such as "::id" would start a field. ::tok has the exact words.
    fields = {"id": graph.id, "snt": _LIKE_A_KEY.sub(": :", sentence), "tok": sentence}
    if len(split_tokens(sentence)) != len(graph.words):  # a word has a space in it
        fields |= {"tok": "", "tokens": json.dumps(graph.words, ensure_ascii=False)}
    metadata = {key: value for key, value in fields.items() if value}
    written = penman.format(penman.Tree(_nest(graph), metadata), indent=4)
    return f"{origin_comment(graph)}{written}\n\n"


def origin_comment(graph: Graph) -> str:
    """Return the comment that says who aligned the graph, or "" for a given alignment or none.

    Without the comment, a guess would be read back as an alignment that came with the graph.
    """
    if graph.alignment != "given" and has_alignment(graph):
        return f"# alignment_origin = {graph.alignment}\n"
    return ""


def marker(words: Sequence[int]) -> str:
    """Return the marker for these words, such as `~e.2,3`, or "" if there are none."""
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
    queue = [graph.root]
    placed = {graph.root}
    for parent in queue:
        for head, dependent, label in touching[parent]:
            if head == parent:
                child, role = dependent, f":{label}"
            else:
                child, role = head, f":{label}-of"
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
