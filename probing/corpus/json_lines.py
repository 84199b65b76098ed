"""Any graph as one line of JSON, whose fields are the arguments of `Graph.from_edges`."""

import json
import re
from dataclasses import replace
from typing import Any

from probing.corpus.from_values import CUSTOM_KIND
from probing.corpus.graph import NO_TAG, Graph
from probing.corpus.reading import Reading, Skipped, is_blank, split_lines
from probing.errors import ProbingError, shorten

_FIELDS = ("words", "edges", "root", "nodes", "tags", "kind", "id")
_REQUIRED = ("words", "edges")
_EXAMPLE = '{"words": ["a", "b"], "edges": [[0, 1]]}'
_FIELDS_SHOWN = 8
_WORDS = re.compile(r'"words"\s*:\s*\[')
_EDGES = re.compile(r'"edges"\s*:\s*\[')
_NUMBERED_EDGES = re.compile(r'"([^"]{1,40})"\s*:\s*\[\s*\[\s*[0-9]+\s*,\s*[0-9]')


def is_json_graph(line: str) -> bool:
    """One of the two required fields may be misspelt, so that the reader can say which."""
    if not line.startswith("{"):
        return False
    numbered = _NUMBERED_EDGES.findall(line)
    if _WORDS.search(line):
        return bool(_EDGES.search(line) or numbered)
    return "edges" in numbered


def read_json_lines(text: str) -> Reading:
    reading = Reading("jsonl")
    for number, line in enumerate(split_lines(text), start=1):
        if not is_blank(line) and not line.lstrip().startswith("#"):
            try:
                reading.graphs.append(replace(_graph(line.strip()), line=number))
            except ProbingError as error:
                reading.skipped.append(Skipped(number, str(error)))
    return reading


def write_json_line(graph: Graph) -> str:
    """Edges are written with the numbers of their words, which a loose word keeps too."""
    own_words = [word for node in graph.nodes for word in node.words]
    count = len(own_words)
    single_words = [(word,) for word in sorted(set(own_words))]
    one_each = [node.words for node in graph.nodes[:count]] == single_words
    has_loose_words = count < len(graph.words)
    if not one_each or (has_loose_words and graph.kind != CUSTOM_KIND):
        raise ProbingError("JSON Lines needs a node for each word. Use this graph's own notation.")
    nodes = [node.label for node in graph.nodes[count:]]
    numbers = [*own_words, *range(len(graph.words), len(graph.words) + len(nodes))]
    edges = [(numbers[head], numbers[dependent], label) for head, dependent, label in graph.edges]
    values = graph.words, edges, numbers[graph.root], nodes, graph.upos, graph.kind, graph.id
    fields = zip(_FIELDS, values, strict=True)
    given = {name: value for name, value in fields if value or name in (*_REQUIRED, "root")}
    return json.dumps(given, ensure_ascii=False) + "\n"


def _graph(line: str) -> Graph:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        entry = None
    if not isinstance(entry, dict):
        raise ProbingError(f"this is not one JSON object with words and edges, like {_EXAMPLE}.")
    fields = {name: entry[name] for name in _FIELDS if entry.get(name) is not None}
    for name in _REQUIRED:
        if name not in fields:
            found = [shorten(key) for key, value in entry.items() if value is not None]
            raise ProbingError(
                f"the field `{name}` is missing; the line has "
                f"{', '.join(found[:_FIELDS_SHOWN]) or 'none'}. Write it like {_EXAMPLE}."
            )
    fields["id"] = str(fields.get("id", ""))
    # pandas writes a column of whole numbers as 1.0 once it holds a null.
    if isinstance(fields.get("root"), float) and fields["root"].is_integer():
        fields["root"] = int(fields["root"])
    if isinstance(fields["edges"], list):
        fields["edges"] = [_without_nulls(edge, "") for edge in fields["edges"]]
    fields["nodes"] = _without_nulls(fields.get("nodes", []), "")
    fields["tags"] = _without_nulls(fields.get("tags", []), NO_TAG)
    return Graph.from_edges(**fields)


def _without_nulls(labels: Any, blank: str) -> Any:
    """Put `blank` for each null in a list. Anything else is left for `from_edges` to refuse."""
    if not isinstance(labels, list):
        return labels
    return [blank if label is None else label for label in labels]
