"""The questions that alignment rules ask of a graph."""

import re
import unicodedata
from collections import defaultdict

from probing.corpus.graph import Graph

_SENSE = re.compile(r"-[0-9]{2,3}$")


class GraphIndex:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.words = [_plain(word) for word in graph.words]
        self.labels = [_plain(node.label.strip('"')) for node in graph.nodes]
        self.outgoing: dict[int, list[tuple[str, int]]] = defaultdict(list)
        self.incoming: dict[int, list[tuple[str, int]]] = defaultdict(list)
        for head, dependent, role in graph.edges:
            self.outgoing[head].append((role, dependent))
            self.incoming[dependent].append((role, head))

    def is_constant(self, node: int) -> bool:
        return not self.graph.nodes[node].variable

    def lemma(self, node: int) -> str:
        """Return the label without its sense number: `want` for `want-01`."""
        return self.labels[node] if self.is_constant(node) else _SENSE.sub("", self.labels[node])

    def role(self, node: int) -> str:
        """The first role that leads to the node: a constant has only one."""
        return self.incoming[node][0][0] if self.incoming[node] else ""

    def children(self, node: int, role: str) -> list[int]:
        return [child for label, child in self.outgoing[node] if label == role]

    def operands(self, node: int) -> list[int]:
        """The values of :op1, :op2, ... or of :snt1, :snt2, ..., in that order."""
        numbered = [
            (len(role), role, child)
            for role, child in self.outgoing[node]
            if role.rstrip("0123456789") in ("op", "snt")
        ]
        return [child for *_, child in sorted(numbered)]

    def name_parts(self, node: int) -> list[int]:
        """Return the strings of a `name` node. Any other node has none."""
        if self.labels[node] != "name" or self.is_constant(node):
            return []
        return [part for part in self.operands(node) if self.is_constant(part)]

    def predicates(self, node: int) -> list[int]:
        """The predicates nested under a node by an inverted role, which define it."""
        heads = [head for _, head in self.incoming[node] if head > node]
        return sorted(heads, key=lambda head: (not self.labels[head].endswith("-role-91"), head))

    def is_negated(self, node: int) -> bool:
        return any(self.labels[child] == "-" for child in self.children(node, "polarity"))


def _plain(text: str) -> str:
    """Return the text in lower case, without accents or curly apostrophes."""
    letters = unicodedata.normalize("NFD", text.lower().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
