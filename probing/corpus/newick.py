"""Newick, for trees whose leaves have no order. Only rooted trees are read.

A branch's length matters only if it is 0, for then the branch makes no group.

If every branch has length 0, the tree is read as one without lengths. An unquoted `_` is a space.
"""

import re
from itertools import accumulate
from typing import TYPE_CHECKING

from probing.corpus.graph import Graph
from probing.corpus.nested import Branch, branches_of, graph_of, nesting_fault
from probing.corpus.reading import Reading, SentenceError, Skipped, is_blank, split_lines
from probing.errors import ProbingError, shorten
from probing.limits import MAX_NESTING

if TYPE_CHECKING:
    import newick

KIND = "hierarchy"
_QUOTED = r"'[^'\n]{0,1000}'"
_COMMENT = r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]"  # It may hold other comments.
_ASIDE = re.compile(f"{_QUOTED}|{_COMMENT}")
_ENTRY = re.compile(rf"(?=[^\s;])(?:{_ASIDE.pattern}|[^;])+;?")
_QUOTED_OR_PLAIN = re.compile(rf"((?:{_QUOTED})+)|[^(),:;']+")
# A whole tree, where no name has a space as prose would; or a branch with its length.
_SIGN = re.compile(r"\((?!.*\w\s+\w).*,.*\)[^()]*;$|\(*[^\s:]*:\d+\.\d+[,)]\S*$")
_JUDGED_CHARACTERS = 100_000
_ZERO = "zero"
_IF_ROOTED = "If its outer bracket is its root, write [&R] before it."
_TO_ROOT = "Depths and groups need a root, so root it first, as on an outgroup."


def is_newick(text: str) -> bool:
    """Whether a line is part of a Newick tree, or a text of several lines starts with one."""
    if "\n" in text or "\r" in text:
        return _starts_with_a_tree(_without_headers(text[:_JUDGED_CHARACTERS]))
    ends = text if len(text) < 400 else text[:200] + text[-200:]
    if _SIGN.match(_ASIDE.sub("", ends).strip()):
        return True
    return _starts_with_a_tree(text[:_JUDGED_CHARACTERS])


def read_newick(text: str) -> Reading:
    text = _without_headers(text)
    reading = Reading("newick")
    line = 1
    counted_up_to = 0
    for entry in _ENTRY.finditer(text):
        line += text.count("\n", counted_up_to, entry.start())
        counted_up_to = entry.start()
        if not re.sub(_COMMENT, "", entry[0]).strip():
            continue
        try:
            top = _parse(entry[0])
            _require_a_root(top, entry[0], line)
            reading.graphs.append(_graph(top, line))
        except SentenceError as error:
            reading.skipped.append(error.skipped)
        except ValueError as error:
            reason = f"this is no Newick tree: {str(error)[:200]}. Write it like ((a,b),c);"
            reading.skipped.append(Skipped(line, reason))
    return reading


def write_newick(tree: Graph) -> str:
    fault = nesting_fault(tree)
    if fault:
        raise ProbingError(f"Newick cannot hold this graph: {fault}.")

    def quoted(name: str) -> str:
        if re.fullmatch(r"[\w.|/-]*", name) and "_" not in name:
            return name
        return "'" + name.replace("'", "''") + "'"

    def written(part: Branch | int) -> str:
        if isinstance(part, int):
            return quoted(tree.words[part])
        return f"({','.join(map(written, part.children))}){quoted(part.label)}"

    top = fork = branches_of(tree)
    while len(fork.children) == 1 and isinstance(fork.children[0], Branch):
        fork = fork.children[0]
    # Other programs, too, take a tree with more than two branches at its top to be unrooted.
    rooted = "[&R] " if len(fork.children) > 2 else ""
    return f"{rooted}{written(top)};\n"


def _without_headers(text: str) -> str:
    lines = split_lines(text)
    return "\n".join("" if is_blank(line) or line.startswith("#") else line for line in lines)


def _starts_with_a_tree(text: str) -> bool:
    if not text.lstrip().startswith(("(", "[")):
        return False
    first, semicolon, _ = _ASIDE.sub("", text).strip().partition(";")
    if "," not in first or not _is_well_bracketed(first):
        return False
    inside, _, top_name = first.rpartition(")")
    if len(top_name.split()) > 1:
        return False
    is_nested = "(" in inside[1:]
    if not re.search(r"[^\s(),:]\s+[^\s(),:]", inside):
        return is_nested or bool(semicolon)
    # Names with spaces might be prose, as in "(see Smith, 2019);".
    return bool(semicolon) and (is_nested or ", " not in inside)


def _is_well_bracketed(bare: str) -> bool:
    """Whether a text without comments or quotes has one outer bracket, and commas between parts."""
    bare = "".join(bare.split())
    if not bare.startswith("(") or re.search(r"[^(,]\(", bare):
        return False
    *inner, last = _levels(bare)
    return last == 0 and 0 not in inner


def _levels(bare: str) -> list[int]:
    return list(accumulate(1 if mark == "(" else -1 for mark in re.findall("[()]", bare)))


def _parse(entry: str) -> "newick.Node":
    import newick

    bare = _ASIDE.sub("", entry)
    if not _is_well_bracketed(bare):
        raise ValueError("a bracket, a comma or a semicolon is missing or astray")
    if max(_levels(bare)) > MAX_NESTING:
        raise ValueError(f"it has over {MAX_NESTING} levels")
    if "[" in bare or "]" in bare:
        raise ValueError("a comment lacks one of its square brackets")
    entry = _ASIDE.sub(lambda aside: aside[0] if aside[0].startswith("'") else "", entry)
    unquoted = re.sub(f"(?:{_QUOTED})+", "\0", entry)
    if re.search(r"'|[^\s(),]\s*\0|\0\s*[^\s(),:;]", unquoted):
        raise ValueError("a quote or a comma is missing or astray (Ural's is written 'Ural''s')")
    [top] = newick.loads(_QUOTED_OR_PLAIN.sub(_for_the_library, entry))
    return top


def _for_the_library(found: re.Match[str]) -> str:
    """Rewrite a name or a length, so that the library reads all that we need of it."""
    if found[1]:
        return found[1]
    text = found[0].strip()
    is_length = bool(text) and found.string[found.start() - 1] == ":"
    if "\n" in text or (is_length and len(text.split()) > 1):
        raise ValueError(f"a comma is missing in {shorten(' '.join(text.split()))}")
    if is_length and float(text) == 0:
        # The library gives 0 for a missing length too, so a comment tells the two apart.
        return f"0[{_ZERO}]"
    # The standard has no spaces in a plain name, but people and some programs leave them in.
    return re.sub(r"[ \t]+", "_", text)


def _require_a_root(top: "newick.Node", entry: str, line: int) -> None:
    """Refuse a tree that says it is unrooted, or that is laid out as programs write such trees.

    That layout has three or more branches at its top, and either has branch lengths, or has exactly
    three at an unnamed top and two at every other fork, as `(a,b,(c,d));` does. `[&R]` overrules
    it.
    """
    comments = {aside.upper() for aside in _ASIDE.findall(entry)}
    if "[&U]" in comments:
        raise SentenceError(line, f"the tree is unrooted, as its [&U] says. {_TO_ROOT}")
    while len(top.descendants) == 1:
        [top] = top.descendants
    if "[&R]" in comments or len(top.descendants) <= 2:
        return
    below = [node for node in top.walk() if node is not top]
    forks = [len(node.descendants) for node in below if not node.is_leaf]
    if not forks:
        return  # A tree without groups can be written in only one way.
    has_lengths = any(node.length for node in below)
    is_named = any(map(str.isalpha, _name(top)))
    is_resolved = len(top.descendants) == 3 and set(forks) == {2}
    if has_lengths or (is_resolved and not is_named):
        raise SentenceError(
            line,
            f"the tree has {len(top.descendants)} branches at its top, which is how Newick writes "
            f"an unrooted tree. {_TO_ROOT} {_IF_ROOTED}",
        )


def _graph(top: "newick.Node", line: int) -> Graph:
    """The leaves are sorted by name: their written order would give the tree away."""
    nodes = list(top.walk())
    leaves = sorted((node for node in nodes if node.is_leaf), key=_name)
    if not all(_name(leaf).strip() for leaf in leaves):
        raise ValueError("a leaf has no name")
    places = {id(leaf): place for place, leaf in enumerate(leaves)}
    # Some programs write 0 on every branch of a tree that has no lengths.
    has_only_zeros = all(_has_length_zero(node) for node in nodes if node is not top)

    def parts_of(node: "newick.Node") -> list[Branch | int]:
        if node.is_leaf:
            return [places[id(node)]]
        parts = [part for child in node.descendants for part in parts_of(child)]
        if node is not top and _has_length_zero(node) and not has_only_zeros:
            return parts
        parts.sort(key=_first_leaf)
        return [Branch("_".join(_name(node).split()), parts)]

    return graph_of(Branch("", parts_of(top)), list(map(_name, leaves)), KIND, line)


def _first_leaf(part: Branch | int) -> int:
    while isinstance(part, Branch):
        part = part.children[0]
    return part


def _has_length_zero(node: "newick.Node") -> bool:
    return _ZERO in node.comments


def _name(node: "newick.Node") -> str:
    if not node.name:
        return ""
    return node.unquoted_name if node.name.startswith("'") else node.name.replace("_", " ")
