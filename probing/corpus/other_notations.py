"""What is neither prose nor a notation that is read. It is refused, by its name where it has one.

`prose.py` keeps any notation from being parsed as prose. The signs here only serve to name it.
"""

import re
from typing import NamedTuple

from probing.corpus.prose import DELIMITERS, NumberedLines, table_in, why_not_prose
from probing.corpus.reading import Reading, Skipped, split_lines
from probing.errors import ProbingError, shorten

UNKNOWN = "unknown"  # the `format` of what has no name
_JUDGED_CHARACTERS = 20_000
_TO_CONLLU = "Convert it to CoNLL-U, or give the sentence as plain text."
_TO_AMR = "Give plain AMR in PENMAN notation, with its sentence in a # ::snt line."
_TO_JSON_LINES = 'Give a graph a line, as {"words": ["a", "b"], "edges": [[0, 1]]}.'
_TO_STUDY = "A study can probe the labels of such a table, if it has no column of heads."


class _Other(NamedTuple):
    name: str  # as `probing check` gives its `format`
    title: str
    sign: str  # a pattern for the start of a line; lines have no spaces at their ends
    way_out: str = _TO_CONLLU
    passes_for: tuple[str, ...] = ()  # the notations that are read, whose signs it has too


_LABEL = r"[A-Z][^\s()\[\]/a-z]{0,20}"
_MALT_ROW = r"(?![0-9]+\s)\S+[\t ]+[^\sa-z0-9]+[\t ]+[0-9]+[\t ]+[^\s0-9]\S*$"
_TAG = r"<[A-Za-z][^<>]{0,500}>\s*"
_OTHERS = (
    _Other(
        "mrp",
        "MRP (the JSON of the Meaning Representation Parsing tasks)",
        r'\{.*"(framework|flavor|tops)"\s*:',
        _TO_JSON_LINES,
        passes_for=("penman",),
    ),
    _Other(
        "json",
        "JSON",
        r"""\A[\[\s]*\{\s*["'][^"'\n]*["']\s*:|\A\s*\[[\[\s]*"[^"\n]*"\s*,\s*["\d]""",
        'Give CoNLL-U, plain text, or a graph a line, as {"words": ["a", "b"], "edges": [[0, 1]]}.',
        passes_for=("penman",),
    ),
    _Other(
        "umr",
        "UMR (Uniform Meaning Representation)",
        r"#\s*(sentence level graph|document level annotation):",
        _TO_AMR,
        passes_for=("penman",),
    ),
    _Other(
        "camr",
        "Chinese AMR",
        r"#\s*::wid\s+x1_|:arg\d(-of)?\(\)\s*\(",
        _TO_AMR,
        passes_for=("penman",),
    ),
    _Other(
        "sdp",
        "SDP (semantic dependencies in columns)",
        r"#SDP \d{4}|1\s+\S+\s+\S+\s+\S+\s+[+-]\s+[+-](\s|$)",
        _TO_JSON_LINES,
        passes_for=("conll",),
    ),
    _Other(
        "negra",
        "Negra export",
        r"#BOS\s+\S|#FORMAT\s+[34]$",
        "Convert it to brackets, as in (S (NP Owls) (VP hunt)), or to CoNLL-U.",
        passes_for=("conll",),
    ),
    _Other(
        "nexus",
        "NEXUS",
        r"(?i:#nexus\b|begin trees\s*;)",
        "Export its trees as Newick, with the names of the leaves in place of their numbers.",
        passes_for=("newick", "conll"),
    ),
    _Other(
        "malt",
        "Malt-TAB (word, tag, head, relation)",
        rf"{_MALT_ROW}\n{_MALT_ROW}",
        passes_for=("conll",),
    ),
    _Other(
        "square-brackets",
        "a tree in square brackets",
        rf"\[\.?{_LABEL}\s*\[\.?{_LABEL}[\s(]",
        "Write it with round ones, as in (S (NP Owls) (VP hunt)).",
    ),
    _Other("tuples", "Stanford's tuple notation", r"[\w:]+\(\S+-[0-9]+'*, ?\S+-[0-9]+'*\)"),
    _Other("xml", "XML", rf"<\?xml\s|\A\s*({_TAG}){{3}}"),
    _Other("conll-2012", "CoNLL-2012 (OntoNotes)", r"\S+\s+[0-9]+\s+0\s+\S+\s+\S+\s+\(TOP"),
    _Other("ccg", "a CCG derivation", r"\(<[TL] \S+ "),
    _Other("mrs", "MRS (Minimal Recursion Semantics)", r"\[\s*L?TOP: h[0-9]"),
    _Other(
        "latex",
        "a tree drawn in LaTeX",
        r"\\(begin\{(dependency|forest)\}|depedge[\[{]|Tree\s*\[)",
    ),
    _Other("graphviz", "a Graphviz drawing", r"digraph( \S+)? ?\{"),
    _Other(
        "tagged",
        "tagged text (word/TAG)",
        r"(\S+[/_][A-Z]{2,5}\$? ){2,}\S+[/_][^\sa-z]+( \S+[/_]\S+)*$",
    ),
    _Other(
        "table",
        "a table with a header",
        r'\A\s*"?(?i:sentences?|text)"?\n(?=[^a-z])',
        "Give its sentences without that line.",
    ),
)


def other_notation(text: str, detected: str | None = None) -> Reading | None:
    """Return a reading with no graph that says what the text is.

    The result is None if the text is prose, or is in the notation `detected` by `detect_format`.
    """
    # Lines are cut short, since a pattern may try each place in a line against each later one.
    head = [line.strip()[:400] for line in split_lines(text[:_JUDGED_CHARACTERS])]
    lines = [(number, line) for number, line in enumerate(head, start=1) if line]
    refusal = _named("\n".join(head), detected) or _table(lines, detected)
    if refusal or detected:
        return refusal
    fault = why_not_prose(lines)
    if not fault:
        return None
    return _refusal(
        UNKNOWN,
        fault.line,
        f"{shorten(head[fault.line - 1])} is not prose, since {fault.why}, and it is in no "
        "notation that Parsescope reads. Give plain sentences, CoNLL-U, PENMAN, brackets such as "
        "(S (NP Owls) (VP hunt)), Newick or JSON Lines.",
    )


def refuse_other_notation(text: str, detected: str | None = None) -> None:
    other = other_notation(text, detected)
    if other:
        raise ProbingError(f"Line {other.skipped[0].line}: {other.skipped[0].reason}")


def _named(head: str, detected: str | None) -> Reading | None:
    for other in _OTHERS:
        if detected and detected not in other.passes_for:
            continue
        found = re.search(f"^(?:{other.sign})", head, re.MULTILINE)
        if found:
            start = found.end() - len(found[0].lstrip())
            reason = f"this is {other.title}, which Parsescope does not read. {other.way_out}"
            return _refusal(other.name, head.count("\n", 0, start) + 1, reason)
    return None


def _table(lines: NumberedLines, detected: str | None) -> Reading | None:
    """Numbered rows pass for CoNLL, which differs in having no sentence in a cell."""
    if detected not in (None, "conll"):
        return None
    rows = [(number, line) for number, line in lines if not line.startswith("#")]
    table = table_in(rows, "\t" if detected else DELIMITERS)
    if not table:
        return None
    with_sentence = [row for row in table.rows if any(map(_is_sentence, row))]
    if detected and 2 * len(with_sentence) < len(table.rows):
        return None
    if with_sentence:
        what, way_out = "a table", "Give its column of sentences alone, one a line."
    else:
        what, way_out = "a table with one word a line", f"{_TO_CONLLU} {_TO_STUDY}"
    reason = f"this is {what}, which Parsescope does not read as sentences. {way_out}"
    return _refusal("table", table.line, reason)


def _is_sentence(cell: str) -> bool:
    words = cell.split()
    return len(words) > 2 and "_" not in words


def _refusal(name: str, line: int, reason: str) -> Reading:
    return Reading(name, skipped=[Skipped(line, reason)])
