"""Enhanced UD: the graph in CoNLL-U's DEPS column, whose empty nodes are nodes without a word.

A graph has one root, so each further root of the column is kept as a loop on its node.
"""

import re
from dataclasses import dataclass, replace

from probing.corpus.conll import (
    Block,
    ConllRow,
    annotated,
    basic_tree,
    conllu_rows,
    conllu_text,
    read_conll,
)
from probing.corpus.graph import Edge, Graph, Node
from probing.corpus.reading import Reading, SentenceError
from probing.errors import ProbingError, shorten

KIND = "enhanced"
_DEPENDENCY = re.compile(r"([0-9]+(?:\.[0-9]+)?):(\S+)")


@dataclass(frozen=True)
class EnhancedGraph(Graph):
    basic: Graph | None = None  # kept to be written back, since valid CoNLL-U has both


def read_enhanced(text: str) -> Reading:
    return read_conll(text, enhanced_graph)


def read_basic(text: str) -> Reading:
    """Read each sentence's basic tree, or its enhanced graph if it has only that."""

    def read(block: Block) -> Graph:
        rows = block.word_rows
        only_deps = all(row.head == "_" and _DEPENDENCY.match(row.deps) for row in rows)
        return enhanced_graph(block) if only_deps else basic_tree(block)

    return read_conll(text, read)


def enhanced_graph(block: Block) -> Graph:
    words = block.word_rows
    empty_nodes = [row for row in block.rows if "." in row.id]
    rows = [*words, *empty_nodes]
    places = {row.id: place for place, row in enumerate(rows)}
    edges = []
    roots = []
    for place, row in enumerate(rows):
        line = block.word_lines[place] if place < len(words) else block.line
        for head, label in _dependencies(row, line):
            if head == "0":
                roots.append(place)
            elif head in places:
                edges.append(Edge(places[head], place, label))
            else:
                fault = f"word {row.id} has the head {shorten(head)} in DEPS, which is no row's id"
                raise SentenceError(line, f"{fault}. Correct it.")
    if not roots:
        raise SentenceError(block.line, "no word has 0:root in DEPS. Give one.")
    forms = tuple(row.word for row in words)
    nodes = [Node(form, (place,)) for place, form in enumerate(forms)]
    nodes += [Node(row.form or "_", (), row.id) for row in empty_nodes]
    edges += [Edge(root, root, "root") for root in roots[1:]]
    graph = annotated(EnhancedGraph(forms, tuple(nodes), tuple(edges), roots[0], KIND), block)
    try:
        graph.check()
    except ProbingError as error:
        raise SentenceError(block.line, str(error)) from None
    has_basic = any(row.head != "_" for row in words)
    return replace(graph, basic=basic_tree(block)) if has_basic else graph


def write_enhanced(graph: Graph) -> str:
    count = len(graph.words)
    basic = getattr(graph, "basic", None)
    ids = [str(word + 1) for word in range(count)] + [node.variable for node in graph.nodes[count:]]
    if len(graph.anchors) != count or not all(re.fullmatch(r"[\d.]+", each) for each in ids):
        raise ProbingError("CoNLL-U needs a node for each word, and an id for each other node.")
    deps: list[list[tuple[str, str]]] = [[] for _ in ids]
    for head, dependent, label in (Edge(graph.root, graph.root, "root"), *graph.edges):
        deps[dependent].append(("0" if head == dependent else ids[head], label))
    rows = conllu_rows(graph, basic)
    rows += [ConllRow(node.variable, node.label, *"_" * 8) for node in graph.nodes[count:]]
    for place, pairs in enumerate(deps):
        pairs.sort(key=lambda pair: _number(pair[0]))
        rows[place] = rows[place]._replace(deps="|".join(map(":".join, pairs)))
    return conllu_text(graph, sorted(rows, key=lambda row: _number(row.id)))


def _number(id: str) -> list[int]:
    return [int(part) for part in id.split(".")]


def _dependencies(row: ConllRow, line: int) -> list[tuple[str, str]]:
    found = [_DEPENDENCY.fullmatch(part) for part in row.deps.split("|")]
    if not all(found):
        raise SentenceError(
            line,
            f"word {row.id} has {shorten(row.deps)} in DEPS, where an enhanced graph has pairs "
            "such as 2:nsubj|4:nsubj. Fill it in, or read the basic tree.",
        )
    return [(match[1], match[2]) for match in found if match]
