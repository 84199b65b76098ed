"""Newick, for trees whose leaves have no order. Branch lengths and comments are passed over."""

import re
from itertools import accumulate
from typing import TYPE_CHECKING

from probing.corpus.graph import Graph
from probing.corpus.nested import Branch, branches_of, graph_of, nesting_fault
from probing.corpus.reading import Reading, Skipped, is_blank, split_lines
from probing.errors import ProbingError
from probing.limits import MAX_NESTING

if TYPE_CHECKING:
    import newick

KIND = "hierarchy"
_ASIDE = r"'[^'\n]{0,1000}'|\[[^\[\]]{0,1000}\]"  # a quoted name, or a comment
_ENTRY = re.compile(rf"(?=[^\s;])({_ASIDE}|[^;])+;?")
# A whole tree, where no name has a space as prose would; or a branch with its length.
_SIGN = re.compile(r"\((?!.*\w\s+\w).*,.*\)[^()]*;$|\(*[^\s:]*:\d+\.\d+[,)]\S*$")


def is_newick(line: str) -> bool:
    line = line if len(line) < 400 else line[:200] + line[-200:]
    return bool(_SIGN.match(re.sub(_ASIDE, "", line).strip()))


def read_newick(text: str) -> Reading:
    text = "\n".join("" if is_blank(x) or x.startswith("#") else x for x in split_lines(text))
    reading, line, counted = Reading("newick"), 1, 0
    for entry in _ENTRY.finditer(text):
        line, counted = line + text.count("\n", counted, entry.start()), entry.start()
        try:
            reading.graphs.append(_graph(entry[0], line))
        except ValueError as error:
            reason = f"this is no Newick tree: {str(error)[:200]}. Write it like ((a,b),c);"
            reading.skipped.append(Skipped(line, reason))
    return reading


def write_newick(tree: Graph) -> str:
    if fault := nesting_fault(tree):
        raise ProbingError(f"Newick cannot hold this graph: {fault}.")

    def quoted(name: str) -> str:
        return name if re.fullmatch(r"[\w.|/-]*", name) else "'" + name.replace("'", "''") + "'"

    def written(part: Branch | int) -> str:
        if isinstance(part, int):
            return quoted(tree.words[part])
        return f"({','.join(map(written, part.children))}){quoted(part.label)}"

    return written(branches_of(tree)) + ";\n"


def _graph(entry: str, line: int) -> Graph:
    """The leaves are sorted by name: their written order would give the tree away."""
    import newick

    bare = "".join(re.sub(_ASIDE, "", entry).split())
    levels = list(accumulate(1 if mark == "(" else -1 for mark in re.findall("[()]", bare)))
    if not bare.startswith("(") or re.search(r"[^(,]\(", bare) or 0 in levels[:-1] or levels[-1]:
        raise ValueError("a bracket, a comma or a semicolon is missing or astray")
    if max(levels) > MAX_NESTING:
        raise ValueError(f"it has over {MAX_NESTING} levels")
    [top] = newick.loads(entry, strip_comments=True)
    leaves = sorted(top.get_leaves(), key=_name)
    if not all(_name(leaf).strip() for leaf in leaves):
        raise ValueError("a leaf has no name")
    places = {id(leaf): place for place, leaf in enumerate(leaves)}

    def nested(node: "newick.Node") -> Branch | int:
        if node.is_leaf:
            return places[id(node)]
        parts = [nested(child) for child in node.descendants]
        parts.sort(key=lambda part: part if isinstance(part, int) else min(part.words))
        return Branch("_".join(_name(node).split()), parts)

    return graph_of(Branch("", [nested(top)]), list(map(_name, leaves)), KIND, line)


def _name(node: "newick.Node") -> str:
    return node.unquoted_name if node.name else ""
