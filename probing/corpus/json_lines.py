"""Any graph as one line of JSON, whose fields are the arguments of `Graph.from_edges`.

`labels` holds the user's own labels by name. A file with no edges at all is labelled words.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from probing.corpus.from_values import CUSTOM_KIND
from probing.corpus.graph import NO_TAG, Graph
from probing.corpus.labelled_words import from_words, with_labels
from probing.corpus.properties import labels_of, properties_in
from probing.corpus.reading import Reading, Skipped, is_blank, split_lines
from probing.errors import ProbingError, shorten

_FIELDS = ("words", "edges", "root", "nodes", "tags", "kind", "id")
_REQUIRED = ("words", "edges")
_EXAMPLE = '{"words": ["a", "b"], "edges": [[0, 1]]}'
_WORD_FIELDS = ("words", "tokens")
_WORDS_EXAMPLE = '{"words": ["Owls", "hunt"], "tags": ["NOUN", "VERB"]}'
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
    for number, entry in _entries(text):
        try:
            reading.graphs.append(replace(_graph(entry), line=number))
        except ProbingError as error:
            reading.skipped.append(Skipped(number, str(error)))
    return reading


def read_json_words(text: str, drops_edges: bool = False) -> Reading | None:
    """Return the labelled words, or None if the text has none, or has edges that must be kept."""
    entries = list(_entries(text))
    with_words = [entry for _, entry in entries if isinstance(_words_in(entry), list)]
    has_edges = any(map(_has_edges, with_words))
    if not with_words or (has_edges and not drops_edges):
        return None
    names = _label_fields(with_words)
    reading = Reading("jsonl")
    for number, entry in entries:
        try:
            reading.graphs.append(replace(_labelled_words(entry, names), line=number))
        except ProbingError as error:
            reading.skipped.append(Skipped(number, str(error)))
    return reading


def write_json_words(graph: Graph) -> str:
    labels = {name: labels_of(graph, name) for name in properties_in([graph])}
    given = {"words": graph.words, "labels": labels, "id": graph.id}
    filled = {name: value for name, value in given.items() if value}
    return json.dumps(filled, ensure_ascii=False) + "\n"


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
    if graph.properties:
        given["labels"] = dict(graph.properties)
    return json.dumps(given, ensure_ascii=False) + "\n"


def _entries(text: str) -> Iterator[tuple[int, Any]]:
    """Yield each line's number and its value, which is None if the line is not JSON."""
    for number, line in enumerate(split_lines(text), start=1):
        if not is_blank(line) and not line.lstrip().startswith("#"):
            try:
                yield number, json.loads(line.strip())
            except (ValueError, RecursionError):
                yield number, None


def _words_in(entry: Any) -> Any:
    if not isinstance(entry, dict):
        return None
    return next((entry[name] for name in _WORD_FIELDS if entry.get(name) is not None), None)


def _has_edges(entry: dict[str, Any]) -> bool:
    """A misspelt `edges` counts too, so that the reader of graphs can name it."""
    return any("edge" in name.lower() and value for name, value in entry.items())


def _label_fields(entries: Sequence[dict[str, Any]]) -> list[str]:
    """Return the fields that have one plain value for each word, in most lines that have them."""
    lists: Counter[str] = Counter()
    fitting: Counter[str] = Counter()
    for entry in entries:
        count = len(_words_in(entry))
        for name, value in entry.items():
            if isinstance(value, list) and name not in (*_WORD_FIELDS, "edges", "nodes"):
                lists[name] += 1
                is_flat = not any(isinstance(each, list | dict) for each in value)
                if is_flat and len(value) == count:
                    fitting[name] += 1
    # A field that is named for labels is always read, so that its fault is reported.
    return [
        name
        for name in lists
        if 2 * fitting[name] > lists[name] or name.endswith(("tags", "labels"))
    ]


def _labelled_words(entry: Any, names: Sequence[str]) -> Graph:
    words = _words_in(entry)
    if words is None:
        raise ProbingError(f"this is not one JSON object with words, like {_WORDS_EXAMPLE}.")
    labels = {name: entry[name] for name in names if entry.get(name) is not None}
    if isinstance(entry.get("labels"), dict):
        labels.pop("labels", None)
        labels |= _own_labels(entry)
    return from_words(words, (), "" if entry.get("id") is None else entry["id"], labels)


def _own_labels(entry: dict[str, Any]) -> dict[str, Any]:
    """Return the lists in `labels`. Any other value there is passed over, as unknown fields are."""
    given = entry.get("labels")
    if not isinstance(given, dict):
        return {}
    return {name: values for name, values in given.items() if isinstance(values, list)}


def _graph(entry: Any) -> Graph:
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
    return with_labels(Graph.from_edges(**fields), _own_labels(entry))


def _without_nulls(labels: Any, blank: str) -> Any:
    """Put `blank` for each null in a list. Anything else is left for `from_edges` to refuse."""
    if not isinstance(labels, list):
        return labels
    return [blank if label is None else label for label in labels]
