"""Alignments given in comments, which find a node by its path from the root.

ISI     # ::alignments 1-1.1 2-1 3-1.2.r      word-path; from 1; re-entrancies count; .r is a role
JAMR    # ::alignments 1-2|0.0 2-4|0+0.1      span|paths; from 0; re-entrancies do not count
JAMR    # ::node  0.0  boy  1-2               path, concept and span, between tabs
IBM     # ::node  7  boy  1-2                 with # ::short {7: 'b'}, which gives the variable
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from probing.corpus.amr.entries import Entry, Field
from probing.corpus.graph import Node
from probing.corpus.reading import SentenceError
from probing.errors import shorten
from probing.limits import MAX_WORDS

_PATH = r"[0-9]+(?:\.[0-9]+)*"
_SPAN = r"([0-9]{1,9})-([0-9]{1,9})"
_ISI = re.compile(rf"([0-9]{{1,9}})-({_PATH})(\.r)?")
_JAMR = re.compile(rf"\*?{_SPAN}\|({_PATH}(?:\+{_PATH})*)")
_JAMR_NODE = re.compile(rf"(\S+)\s+(\S.*?)\s{_SPAN}")
_SHORT = re.compile(r"""[{,]\s*["']?([\w.]+)["']?:\s*["']([^"']+)["']""")


class Mention(NamedTuple):
    """One place in the text that defines a node or refers to it."""

    node: int
    parent: int | None
    is_reentrant: bool


class Link(NamedTuple):
    """One given alignment. A role's has no node: it is checked, but probes have no use for it."""

    node: int | None
    words: Sequence[int]
    written: str
    line: int


def read_links(entry: Entry, nodes: list[Node], mentions: list[Mention]) -> list[Link]:
    """Return the alignments of the entry's ::alignments line, or else of its ::node lines."""
    line = entry.find("alignments")
    if line:
        return list(_line_links(line, mentions))
    lines = [field for field in entry.fields if field.key == "node"]
    short = entry.find("short")
    variables = dict(_SHORT.findall(short.value)) if short else {}
    return list(_node_links(lines, nodes, mentions, variables)) if lines else []


def _line_links(field: Field, mentions: list[Mention]) -> Iterator[Link]:
    isi_paths = _paths(mentions, first=1)
    jamr_paths = _jamr_paths(mentions)
    for item in field.value.split():
        isi = _ISI.fullmatch(item)
        jamr = _JAMR.fullmatch(item)
        if isi:
            word, path, role_suffix = isi.groups()
            node = _node_at(path, isi_paths, item, field.line)
            yield Link(None if role_suffix else node, [int(word)], item, field.line)
        elif jamr:
            start, end, paths = jamr.groups()
            words = _span(start, end, item, field.line)
            for path in paths.split("+"):
                yield Link(_node_at(path, jamr_paths, item, field.line), words, item, field.line)
        else:
            raise SentenceError(
                field.line,
                f"the alignment {shorten(item)} is in neither ISI's form (2-1.1) nor JAMR's "
                "(2-3|0.0). Correct it, or remove the line to have the graph aligned for you.",
            )


def _node_links(
    fields: list[Field], nodes: list[Node], mentions: list[Mention], variables: dict[str, str]
) -> Iterator[Link]:
    # Some parsers write a variable, or a number of their own, where JAMR writes the path.
    names = _jamr_paths(mentions) | {node.variable: index for index, node in enumerate(nodes)}
    labelled = defaultdict(list)
    for index, node in enumerate(nodes):
        labelled[node.label.strip('"')].append(index)
    for field in fields:
        match = _JAMR_NODE.fullmatch(field.value)
        if not match:
            continue  # A node with no span is unaligned.
        label = match[2].strip().strip('"')
        written = " ".join(field.value.split())
        found = names.get(variables.get(match[1], match[1]))
        if found is None or nodes[found].label.strip('"') != label:
            if len(labelled[label]) != 1:
                raise _no_such_node(written, field.line)
            found = labelled[label][0]
        yield Link(found, _span(match[3], match[4], written, field.line), written, field.line)


def _jamr_paths(mentions: list[Mention]) -> dict[str, int]:
    return _paths([mention for mention in mentions if not mention.is_reentrant], first=0)


def _paths(mentions: list[Mention], first: int) -> dict[str, int]:
    """Return the node at the end of each path, where children are numbered from `first`."""
    nodes: dict[str, int] = {}
    path_of: dict[int, str] = {}
    children: defaultdict[int, int] = defaultdict(int)
    for node, parent, is_reentrant in mentions:
        path = str(first)
        if parent is not None:
            path = f"{path_of[parent]}.{first + children[parent]}"
            children[parent] += 1
        nodes[path] = node
        if not is_reentrant:
            path_of[node] = path
    return nodes


def _node_at(path: str, nodes: dict[str, int], written: str, line: int) -> int:
    if path not in nodes:
        raise _no_such_node(written, line)
    return nodes[path]


def _no_such_node(written: str, line: int) -> SentenceError:
    return SentenceError(
        line,
        f"the alignment {shorten(written)} leads to no node of this graph. "
        "Correct it, or remove the alignments to have the graph aligned for you.",
    )


def _span(start: str, end: str, written: str, line: int) -> range:
    words = range(int(start), int(end))
    if not 0 < len(words) <= MAX_WORDS:
        raise SentenceError(
            line,
            f"the alignment {shorten(written)} spans {len(words)} words. "
            "A span gives its first word and the one after its last: 2-3 is word 2.",
        )
    return words
