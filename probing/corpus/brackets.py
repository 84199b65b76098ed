"""Penn-style brackets. Empty elements and function tags are dropped; a bad tree is skipped.

NLTK's reader is not used: it stops at the first bad tree, and gives no line.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from probing.corpus.graph import Graph, Origin
from probing.corpus.nested import Branch, branches_of, graph_of, phrase_fault
from probing.corpus.reading import Reading, SentenceError, is_blank, split_lines
from probing.errors import ProbingError, shorten
from probing.limits import MAX_NESTING

KIND = "constituency"
NumberedLines = list[tuple[int, str]]

_TOKEN = re.compile(r"[()]|[^\s()]+")
_COMMENT = re.compile(r"\*x\*|[#;%]|</?\w[^()]*>\s*$")
_ORIGIN = re.compile(r"#\s*tree_origin\s*=\s*(parser|corrected|probe)\s*$")
_OUTER = re.compile(r"\(\s*\(|\(\s*(ROOT|TOP)\b")
_FUNCTION = re.compile(r"(?<=[^-=])[-=].+")
_EMPTY = "-NONE-"
_ESCAPES = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
    "\\/": "/", "\\*": "*",
}  # fmt: skip
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))
_LABEL = r"[A-Z][^\s()/a-z]{0,20}"
# Prose has brackets too, so it takes a phrase inside a phrase, or an opening and no more.
_SIGN = re.compile(
    rf"(\(\s*){{1,2}}({_LABEL}(\s*$|\s*\((-?{_LABEL}|[^\w\s()]+)[\s(]|\s[^/]*\({_LABEL}\s.*\)\s*\)$)"
    r"|[\w-]+\s*\([\w-]+\s[^/]*\)\s*\)$|[0-4] \([0-4] )"
)


def is_bracketed(line: str) -> bool:
    return bool(_SIGN.match(line[:400]))


def read_brackets(text: str) -> Reading:
    reading, lines = Reading("brackets"), split_lines(text)
    for entry in (entry for block in _blocks(lines) for entry in _entries(block)):
        try:
            trees = [_graph(top, words, entry[0][0]) for top, words in _parse(entry)]
        except SentenceError as error:
            reading.skipped.append(error.skipped)
            continue
        above = lines[max(entry[0][0] - 3, 0) : entry[0][0] - 1]
        origin = next((found[1] for found in map(_ORIGIN.match, above) if found), "gold")
        reading.graphs += [replace(tree, origin=cast(Origin, origin)) for tree in trees]
    return reading


def write_brackets(tree: Graph) -> str:
    """On one line."""
    if fault := phrase_fault(tree):
        raise ProbingError(f"Brackets cannot hold this graph: {fault}.")

    def written(part: Branch | int) -> str:
        if isinstance(part, int):
            return _writable(tree.words[part])
        label = part.label and _writable(part.label)
        return f"({label or 'X'} {' '.join(map(written, part.children))})"

    top = branches_of(tree)
    said = f"# tree_origin = {tree.origin}\n" * (tree.origin != "gold")
    inside = written(top) if top.label else " ".join(map(written, top.children))
    return f"{said}( {inside} )\n"


def _writable(text: str) -> str:
    if text.split() != [text]:
        raise ProbingError(f"Brackets cannot hold {shorten(text)}. Give words without spaces.")
    return text.replace("(", "-LRB-").replace(")", "-RRB-")


def _blocks(lines: list[str]) -> Iterator[NumberedLines]:
    """Cut wherever a tree surely starts: at an outer bracket, and after a finished tree's gap."""
    block: NumberedLines = []
    depth, is_after_gap = 0, False
    for number, line in enumerate(lines, start=1):
        if is_blank(line) or _COMMENT.match(line.lstrip()):
            is_after_gap = True
            continue
        is_flush = bool(block) and _indent(line) <= _indent(block[0][1])
        if block and ((is_flush and _OUTER.match(line.lstrip())) or (is_after_gap and depth <= 0)):
            yield block
            block, depth = [], 0
        block.append((number, line))
        depth, is_after_gap = depth + _balance(line), False
    yield from [block] * bool(block)


def _entries(block: NumberedLines) -> Iterator[NumberedLines]:
    """Cut by layout, so that a stray bracket spoils one tree; by counting only if there is none."""
    margin, balances = _indent(block[0][1]), [_balance(line) for _, line in block]
    is_indented = any(
        _indent(line) > margin and before > 0
        for (_, line), before in zip(block[1:], balances, strict=False)
    )
    is_wrapped = max(balances) > 0 > min(balances) and balances.count(0) < 0.9 * len(block)
    start = depth = 0
    for place, (_, line) in enumerate(block):
        opens = line.lstrip().startswith("(")
        if not block[start][1].lstrip().startswith("("):
            is_new = opens
        elif is_indented:
            is_new = _indent(line) <= margin and (opens or (depth <= 0 and ")" not in line))
        else:
            is_new = depth <= 0 or (opens and not is_wrapped)
        if place and is_new:
            yield block[start:place]
            start, depth = place, 0
        depth += balances[place]
    yield block[start:]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _balance(line: str) -> int:
    return line.count("(") - line.count(")")


def _parse(entry: NumberedLines) -> list[tuple[Branch, list[str]]]:
    """One tree, or several if they share one line."""
    trees: list[tuple[Branch, list[str]]] = []
    stack: list[tuple[str, list[Branch | int]]] = []
    words, last, first = list[str](), "", entry[0][0]
    for number, line in entry:
        for token in _TOKEN.findall(line):
            if not stack and (token != "(" or (trees and len(entry) > 1)):
                raise SentenceError(number, _outside(token, bool(trees)))
            if token == "(":
                stack.append(("", []))
                if len(stack) > MAX_NESTING + (not stack[0][0]):  # an outer bracket is no level
                    raise SentenceError(
                        number, f"the tree has over {MAX_NESTING} levels. Split it."
                    )
            elif token == ")":
                label, children = stack.pop()
                if last == "(" or (last != ")" and not children and label != _EMPTY):
                    raise SentenceError(
                        number,
                        f"{shorten(f'({label})')} has no word. Write a label and then its words, "
                        "as in (NN owl), and -LRB- or -RRB- for a bracket that is a word.",
                    )
                if not stack:
                    trees.append((Branch(label, children), words))
                    words = []
                elif children:
                    stack[-1][1].append(Branch(label, children))
            elif last == "(":
                stack[-1] = token, []
            elif stack[-1][0] != _EMPTY:
                stack[-1][1].append(len(words))
                words.append(_ESCAPE.sub(lambda found: _ESCAPES[found[0]], token))
            last = token
    if stack:
        raise SentenceError(first, f"the tree lacks {len(stack)} closing bracket(s). Add them.")
    return trees


def _outside(token: str, is_after_a_tree: bool) -> str:
    if is_after_a_tree:
        return f"the tree is closed before {shorten(token)}. Look for a closing bracket too many."
    return f"{shorten(token)} is outside any tree. Start a tree with (, and a comment with #."


def _graph(top: Branch, words: list[str], line: int) -> Graph:
    if not words:
        raise SentenceError(line, "the tree has only empty elements. Give it a word.")

    def plain(part: Branch | int) -> Branch | int:
        if isinstance(part, int):
            return part
        is_tag = len(part.children) == 1 and isinstance(part.children[0], int)
        label = part.label if is_tag else _FUNCTION.sub("", part.label)
        return Branch(label, [plain(child) for child in part.children])

    while top.label in ("", "ROOT", "TOP") and len(top.children) == 1:
        if isinstance(only := top.children[0], int):
            break
        top = only
    return graph_of(Branch("", [plain(top)]), words, KIND, line)
