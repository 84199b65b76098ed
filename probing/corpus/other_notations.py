"""Notations that are known and not read. Naming them keeps them from being parsed as prose."""

import re
from typing import NamedTuple

from probing.corpus.reading import Skipped, split_lines
from probing.errors import ProbingError

_JUDGED_CHARACTERS = 20_000
_TO_CONLLU = "Convert it to CoNLL-U, or give the sentence as plain text."
_TO_AMR = "Give plain AMR in PENMAN notation, with its sentence in a # ::snt line."


class _Other(NamedTuple):
    title: str
    sign: str  # a pattern for the start of a line; lines have no spaces at their ends
    way_out: str = _TO_CONLLU
    passes_for: str = ""  # a notation that is read, whose signs it has too


_LABEL = r"[A-Z][^\s()\[\]/a-z]{0,20}"
_MALT_ROW = r"(?![0-9]+\s)\S+[\t ]+[^\sa-z0-9]+[\t ]+[0-9]+[\t ]+[^\s0-9]\S*$"
_TABBED_ROW = r"\S+(\t\S+)+$"
_TAG = r"<[A-Za-z][^<>]{0,500}>\s*"
_OTHERS = (
    _Other(
        "JSON",
        r"""\A[\[\s]*\{\s*["'][^"'\n]*["']\s*:|\A\s*\[[\[\s]*"[^"\n]*"\s*,\s*["\d]""",
        'Give CoNLL-U, plain text, or a graph a line, as {"words": ["a", "b"], "edges": [[0, 1]]}.',
        passes_for="penman",
    ),
    _Other(
        "UMR (Uniform Meaning Representation)",
        r"#\s*(sentence level graph|document level annotation):",
        _TO_AMR,
        passes_for="penman",
    ),
    _Other("Chinese AMR", r"#\s*::wid\s+x1_|:arg\d(-of)?\(\)\s*\(", _TO_AMR, passes_for="penman"),
    _Other(
        "Malt-TAB (word, tag, head, relation)", rf"{_MALT_ROW}\n{_MALT_ROW}", passes_for="conll"
    ),
    _Other(
        "a tree in square brackets",
        rf"\[\.?{_LABEL}\s*\[\.?{_LABEL}[\s(]",
        "Write it with round ones, as in (S (NP Owls) (VP hunt)).",
    ),
    _Other("Stanford's tuple notation", r"[\w:]+\(\S+-[0-9]+'*, ?\S+-[0-9]+'*\)"),
    _Other("XML", rf"<\?xml\s|\A\s*({_TAG}){{3}}"),
    _Other("CoNLL-2012 (OntoNotes)", r"\S+ +[0-9]+ +0 +\S+ +\S+ +\(TOP"),
    _Other("a CCG derivation", r"\(<[TL] \S+ "),
    _Other("MRS (Minimal Recursion Semantics)", r"\[\s*L?TOP: h[0-9]"),
    _Other("a tree drawn in LaTeX", r"\\(begin\{(dependency|forest)\}|depedge[\[{]|Tree\s*\[)"),
    _Other("a Graphviz drawing", r"digraph( \S+)? ?\{"),
    _Other("tagged text (word/TAG)", r"(\S+[/_][A-Z]{2,5}\$? ){2,}\S+[/_][^\sa-z]+( \S+[/_]\S+)*$"),
    _Other("a table with one word a line", rf"{_TABBED_ROW}\n{_TABBED_ROW}"),
)


def other_notation(text: str, detected: str | None = None) -> Skipped | None:
    """Why the text is not read, if it is in one of these. `detected` is from `detect_format`."""
    # Cut short, since a pattern may try each place in a line against each later one.
    head = "\n".join(line.strip()[:400] for line in split_lines(text[:_JUDGED_CHARACTERS]))
    for other in _OTHERS:
        if detected and detected != other.passes_for:
            continue
        if found := re.search(f"^(?:{other.sign})", head, re.MULTILINE):
            start = found.end() - len(found[0].lstrip())
            reason = f"this is {other.title}, which Parsescope does not read. {other.way_out}"
            return Skipped(head.count("\n", 0, start) + 1, reason)
    return None


def refuse_other_notation(text: str, detected: str | None = None) -> None:
    if other := other_notation(text, detected):
        raise ProbingError(f"Line {other.line}: {other.reason}")
