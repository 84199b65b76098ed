"""Values to and from the fields of a URL. Words count from 1 in a tree and from 0 in an AMR, as in
CoNLL-U and PENMAN."""

import re
from urllib.parse import quote, quote_plus, unquote

from probing.errors import ProbingError, shorten
from probing.sentence.corrections import Attachment, Corrections

Alignment = dict[int, tuple[int, ...]]  # a node's words

_LONGEST_TEXT = 6000  # once encoded; servers and proxies refuse much longer addresses
_LONGEST_LIST = 100
_ATTACHMENT = re.compile(r"([0-9]{1,4})-([0-9]{1,4})-(.+)")
_NODE_WORDS = re.compile(r"[0-9]{1,4}(-[0-9]{1,4})*")


def fits(*texts: str) -> bool:
    return len(quote_plus("".join(texts), errors="replace")) <= _LONGEST_TEXT


def listed(text: str | None) -> list[str]:
    return text.split(",")[:_LONGEST_LIST] if text else []


def number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 10 else None


def write_heads(corrections: Corrections) -> str:
    return ",".join(
        f"{word + 1}-{0 if head is None else head + 1}-{quote(label, safe=':')}"
        for word, head, label in corrections
    )


def read_heads(text: str) -> Corrections:
    matches = _each(_ATTACHMENT, text, "word-head-label, such as 4-2-obl")
    return tuple(
        Attachment(int(word) - 1, int(head) - 1 if int(head) else None, unquote(label))
        for word, head, label in (match.groups() for match in matches)
    )


def write_alignment(alignment: Alignment) -> str:
    return ",".join("-".join(map(str, (node, *words))) for node, words in alignment.items())


def read_alignment(text: str) -> Alignment:
    matches = _each(_NODE_WORDS, text, "a node and its words, such as 1-0")
    rows = (tuple(map(int, match[0].split("-"))) for match in matches)
    return {row[0]: row[1:] for row in rows}


def _each(pattern: re.Pattern[str], text: str, expected: str) -> list[re.Match[str]]:
    matches = []
    for part in filter(None, text.split(",")):
        match = pattern.fullmatch(part)
        if not match:
            raise ProbingError(
                f"The link's corrections are left out, since {shorten(part)} is not {expected}."
            )
        matches.append(match)
    return matches
