"""Penn-style brackets. Function tags are dropped, and a bad tree is skipped.

`dialects.py` finds the words among the leaves.
NLTK's reader is not used: it stops at the first bad tree, and gives no line.

A tree may have an outer bracket, `ROOT` or `TOP`. An `(ID ...)`, or an id and a tab before the
tree, names the sentence. Lines that start with `*x*`, `#`, `;` or `%` are comments. A label loses
its indices and features, and `-LRB-` and its like become the brackets that they stand for.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from probing.corpus.dialects import (
    DISCONTINUOUS,
    WRAPPERS,
    Bracket,
    WrittenTree,
    check_leaves,
    has_only_places,
    is_empty_element,
    make_leaves_words,
    remove_notes,
    wordless,
)
from probing.corpus.graph import Graph, Origin
from probing.corpus.nested import Branch, branches_of, graph_of, phrase_fault
from probing.corpus.reading import Reading, SentenceError, is_blank, split_lines
from probing.errors import ProbingError, shorten
from probing.limits import MAX_NESTING

KIND = "constituency"
NumberedLines = list[tuple[int, str]]

_NO_BREAK = "[\u00a0\u2007\u202f]"
_WORD = re.compile(rf"[^\s()]+(?:{_NO_BREAK}[^\s()]+)*")
_TOKEN = re.compile(rf"[()]|{_WORD.pattern}")
# A web page may turn every space into a no-break one. Then one follows a label, and all cut words.
_PASTED = re.compile(rf"\([^\s()]+{_NO_BREAK}")
_PASTED_TOKEN = re.compile(r"[()]|[^\s()]+")
_LEADING_ID = re.compile(r"([^\s()#][^\t()]*)\t+(?=\()")
# NLTK writes features as NP[NUM='sg', AGR=[PER=3]], and the SPMRL treebanks as NC##lem=owl|n=s##.
_FEATURES = re.compile(r"(?<=\w)\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*\]")
_FEATURED_LABEL = re.compile(rf"\((?:[^\s()\[\]]+{_FEATURES.pattern})+")
_IS_FEATURE_LIST = re.compile(r"[=\s]|\[[]+-]")  # The [dcl] of a CCG category is none.
_OPEN_FEATURES = re.compile(r"\w+\[[^\]]*")
_COMMENT = re.compile(r"\*x\*|[#;%]|</?\w[^()]*>\s*$")
_ORIGIN = re.compile(r"#\s*tree_origin\s*=\s*(parser|corrected|probe)\s*$")
_OUTER = re.compile(r"\(\s*\(|\(\s*(ROOT|TOP)\b")
_FUNCTION = re.compile(r"(?<=[^-=])[-=].+")
_ESCAPES = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
    "-lrb-": "(", "-rrb-": ")", "*LRB*": "(", "*RRB*": ")", "\\/": "/", "\\*": "*",
}  # fmt: skip
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))
_LABEL = r"[A-Z][^\s()/a-z]{0,20}"
# Prose has brackets too, so it takes a phrase inside a phrase, or an opening and no more.
_SIGN = re.compile(
    rf"(\(\s*){{1,2}}({_LABEL}(\s*$|\s*\((-?{_LABEL}|[^\w\s()]+)[\s(]|\s[^/]*\({_LABEL}\s.*\)\s*\)$)"
    r"|[\w-]+\s*\([\w-]+\s[^/]*\)\s*\)$|[0-4] \([0-4] "
    r"|(\w[^\s(),]*\s*\(){2}\w[^\s(),]*\s"  # three labels in a row
    r"|(\w+\s*\()?[A-Z]\w*\[\w+="  # features that go on in the next line
    rf"|{_LABEL}\s+\S+/[A-Z]+\$?\s+(\S+/[A-Z]+\$?[\s)]|\({_LABEL}\s))"  # word/TAG leaves
)


def is_bracketed(line: str) -> bool:
    line = line[:1000]
    leading_id = _LEADING_ID.match(line)
    if leading_id:
        line = line[leading_id.end() :]
    return line.startswith("(") and bool(_SIGN.match(_without_features(line)[:400]))


def read_brackets(text: str) -> Reading:
    reading = Reading("brackets")
    lines, ids = _without_ids(split_lines(text))
    lines = [_without_features(line) for line in lines]
    trees: list[WrittenTree] = []
    for entry in (entry for block in _blocks(lines) for entry in _entries(block)):
        line = entry[0][0]
        try:
            trees += [WrittenTree(top, line, ids.get(line, "")) for top in _parse(entry)]
        except SentenceError as error:
            reading.skipped.append(error.skipped)
    trees = [tree for tree in trees if remove_notes(tree)]
    make_leaves_words(trees)
    for tree in trees:
        try:
            check_leaves(tree)
        except SentenceError as error:
            reading.skipped.append(error.skipped)
            continue
        above = lines[max(tree.line - 3, 0) : tree.line - 1]
        origin = next((found[1] for found in map(_ORIGIN.match, above) if found), "gold")
        reading.graphs.append(replace(_graph(tree), id=tree.id, origin=cast(Origin, origin)))
    reading.skipped.sort(key=lambda skipped: skipped.line)
    return reading


def write_brackets(tree: Graph) -> str:
    """Write the tree on one line."""
    fault = phrase_fault(tree)
    if fault:
        raise ProbingError(f"Brackets cannot hold this graph: {fault}.")
    # These escapes keep a word from being read back as word/TAG or as a trace.
    escapes_slashes = sum("/" in word for word in tree.words) > len(tree.words) / 2

    def written(part: Branch | int, around: str = "") -> str:
        if isinstance(part, int):
            word = _writable(tree.words[part])
            if is_empty_element(word, around):
                word = word.replace("*", "\\*")
            return word.replace("/", "\\/") if escapes_slashes else word
        label = _writable(part.label) if part.label else "X"
        return f"({label} {' '.join(written(child, label) for child in part.children)})"

    top = branches_of(tree)
    said = "" if tree.origin == "gold" else f"# tree_origin = {tree.origin}\n"
    inside = written(top) if top.label else " ".join(map(written, top.children))
    return f"{said}( {inside} )\n"


def _writable(text: str) -> str:
    escaped = text.replace("(", "-LRB-").replace(")", "-RRB-")
    if not _WORD.fullmatch(escaped):
        raise ProbingError(f"Brackets cannot hold {shorten(text)}. Give words without spaces.")
    return escaped


def _without_ids(lines: list[str]) -> tuple[list[str], dict[int, str]]:
    """Return the lines without an id and a tab before their tree, and the ids by line number."""
    plain = list(lines)
    ids = {}
    for number, line in enumerate(lines, start=1):
        leading_id = _LEADING_ID.match(line)
        if leading_id and (_balance(line) == 0 or is_bracketed(line)):
            plain[number - 1] = line[leading_id.end() :]
            ids[number] = leading_id[1].strip()
    return plain, ids


def _without_features(line: str) -> str:
    def plain(label: re.Match[str]) -> str:
        return _FEATURES.sub("", label[0]) if _IS_FEATURE_LIST.search(label[0]) else label[0]

    if "[" in line:
        line = _FEATURED_LABEL.sub(plain, line)
    if "##" in line:
        line = re.sub(r"(\([^\s()#]+)##[^\s()]*", r"\1", line)
    return line


def _blocks(lines: list[str]) -> Iterator[NumberedLines]:
    """Cut wherever a tree surely starts: at an outer bracket, and after a finished tree's gap."""
    block: NumberedLines = []
    depth = 0
    is_after_gap = False
    for number, line in enumerate(lines, start=1):
        if is_blank(line) or _COMMENT.match(line.lstrip()):
            is_after_gap = True
            continue
        is_flush = bool(block) and _indent(line) <= _indent(block[0][1])
        if block and ((is_flush and _OUTER.match(line.lstrip())) or (is_after_gap and depth <= 0)):
            yield block
            block, depth = [], 0
        block.append((number, line))
        depth += _balance(line)
        is_after_gap = False
    if block:
        yield block


def _entries(block: NumberedLines) -> Iterator[NumberedLines]:
    """Cut by layout, so that a stray bracket spoils one tree; by counting only if there is none."""
    margin = _indent(block[0][1])
    balances = [_balance(line) for _, line in block]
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
        elif depth > 0 and line.lstrip().startswith("(ID "):
            is_new = False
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


def _parse(entry: NumberedLines) -> list[Bracket]:
    """Return one tree, or several if they share one line."""
    trees: list[Bracket] = []
    stack: list[Bracket] = []
    last = ""
    for number, line in entry:
        token_pattern = _PASTED_TOKEN if _PASTED.search(line) else _TOKEN
        for token in token_pattern.findall(line):
            if not stack and (token != "(" or (trees and len(entry) > 1)):
                raise SentenceError(number, _outside(token, trees))
            if token == "(":
                stack.append(Bracket("", [], number))
                # An outer bracket without a label is no level.
                levels = len(stack) if stack[0].label else len(stack) - 1
                if levels > MAX_NESTING:
                    raise SentenceError(
                        number, f"the tree has over {MAX_NESTING} levels. Split it."
                    )
            elif token == ")":
                closed = stack.pop()
                if last == "(" or not (stack or closed.children):
                    raise wordless(closed)
                if stack:
                    stack[-1].children.append(closed)
                else:
                    trees.append(closed)
            elif last == "(":
                stack[-1].label = _checked_label(token, number)
            else:
                stack[-1].children.append(token)
            last = token
    if stack:
        raise SentenceError(
            entry[0][0], f"the tree lacks {len(stack)} closing bracket(s). Add them."
        )
    return trees


def _checked_label(label: str, line: int) -> str:
    if "[" in label and _OPEN_FEATURES.fullmatch(label):
        raise SentenceError(
            line,
            f"the features of the label {shorten(label)} are nested too deep or do not end on "
            "this line. Write the label without its features.",
        )
    return label


def _outside(token: str, trees: list[Bracket]) -> str:
    if not trees:
        return f"{shorten(token)} is outside any tree. Start a tree with (, and a comment with #."
    if has_only_places(trees[-1]):
        return DISCONTINUOUS
    return f"the tree is closed before {shorten(token)}. Look for a closing bracket too many."


def _graph(tree: WrittenTree) -> Graph:
    words: list[str] = []

    def plain(part: Bracket | str) -> Branch | int:
        if isinstance(part, str):
            words.append(_ESCAPE.sub(lambda found: _ESCAPES[found[0]], part))
            return len(words) - 1
        is_tag = len(part.children) == 1 and isinstance(part.children[0], str)
        label = part.label if is_tag else _FUNCTION.sub("", part.label)
        return Branch(label, [plain(child) for child in part.children])

    top = tree.top
    while top.label in WRAPPERS and len(top.children) == 1:
        [only] = top.children
        if isinstance(only, str):
            break
        top = only
    return graph_of(Branch("", [plain(top)]), words, KIND, tree.line)
