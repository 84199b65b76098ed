"""Any graph as one line of JSON, whose fields are the arguments of `Graph.from_edges`."""

import json
import re
from dataclasses import replace

from probing.corpus.graph import Graph
from probing.corpus.reading import Reading, Skipped, is_blank, split_lines
from probing.errors import ProbingError, shorten

_FIELDS = ("words", "edges", "root", "nodes", "tags", "kind", "id")
_EXAMPLE = '{"words": ["a", "b"], "edges": [[0, 1]]}'


def is_json_graph(line: str) -> bool:
    keys = (re.search(rf'"{name}"\s*:\s*\[', line) for name in _FIELDS[:2])
    return line.startswith("{") and all(keys)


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
    count = len(graph.words)
    if [node.words for node in graph.nodes[:count]] != [(word,) for word in range(count)]:
        raise ProbingError("JSON Lines needs a node for each word. Use this graph's own notation.")
    nodes = [node.label for node in graph.nodes[count:]]
    values = graph.words, graph.edges, graph.root, nodes, graph.upos, graph.kind, graph.id
    fields = zip(_FIELDS, values, strict=True)
    given = {name: value for name, value in fields if value or name in _FIELDS[:3]}
    return json.dumps(given, ensure_ascii=False) + "\n"


def _graph(line: str) -> Graph:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or not fields.keys() >= set(_FIELDS[:2]):
        raise ProbingError(f"this is not one JSON object with words and edges, like {_EXAMPLE}.")
    if unknown := [name for name in fields if name not in _FIELDS]:
        raise ProbingError(f"there is no field {shorten(unknown[0])}. Use {', '.join(_FIELDS)}.")
    fields["id"] = str(fields.get("id", ""))
    return Graph.from_edges(**fields)
