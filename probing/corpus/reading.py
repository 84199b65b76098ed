"""What every reader returns, and the step they share: from bytes to lines."""

import codecs
import gzip
import re
import unicodedata
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from probing.corpus.graph import Graph
from probing.errors import ProbingError

# Not str.splitlines, which also breaks at U+2028, U+0085 and form feeds inside words.
_LINE_END = re.compile(r"\r*\n|\r")
_SURROGATE = re.compile("[\ud800-\udfff]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")
# Bounded, since putting a run of accents in order takes quadratic time.
_RUN = re.compile(r"[^\t\n\r ]{1,1000}")
_FENCE = re.compile(r"\s*(```+[\w-]*\s*)?")
_WEB_PAGE = re.compile(r"\s*<(!doctype html|html)[\s>]", re.IGNORECASE)
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_GZIP = b"\x1f\x8b"
_CONTAINERS = {
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    _GZIP: "a gzip archive",
    b"BZh": "a bzip2 archive",
    b"\x28\xb5\x2f\xfd": "a Zstandard archive",
    b"\xfd7zXZ": "an xz archive",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"%PDF": "a PDF",
    b"{\\rtf": "a rich-text document",
}


class Skipped(NamedTuple):
    line: int
    reason: str


class SentenceError(ProbingError):
    """One sentence cannot be read. Readers record it as skipped and go on."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(line, reason)
        self.skipped = Skipped(line, reason)

    def __str__(self) -> str:
        return f"Line {self.skipped.line}: {self.skipped.reason}"


@dataclass
class Reading:
    format: str
    graphs: list[Graph] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    def require_graphs(self, source: object) -> None:
        if not self.graphs:
            first = self.skipped[0] if self.skipped else None
            why = f"Line {first.line}: {first.reason}" if first else "It holds no sentence."
            raise ProbingError(f"Nothing could be read from {source}. {why}")

    def summary(self) -> dict[str, object]:
        return {
            "format": self.format,
            "sentences": len(self.graphs),
            "words": sum(len(graph.words) for graph in self.graphs),
            "edges": sum(len(graph.edges) for graph in self.graphs),
            "skipped": [skipped._asdict() for skipped in self.skipped],
        }


def read_text(path: Path) -> str:
    try:
        return decode(unpacked(path.read_bytes(), str(path)), str(path))
    except OSError as error:
        raise ProbingError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def unpacked(data: bytes, name: str) -> bytes:
    """Return the content of a gzip archive, or any other data as it is.

    This is not for uploads: a small archive can unpack to more than a server's limits allow.
    """
    try:
        return gzip.decompress(data) if data.startswith(_GZIP) else data
    except (OSError, EOFError, zlib.error) as error:
        raise ProbingError(f"{name} is a damaged gzip archive. Fetch it again.") from error


def decode(data: bytes, name: str) -> str:
    """Decode UTF-8, UTF-16 or UTF-32. Legacy encodings cannot be told apart, so are refused."""
    for start, container in _CONTAINERS.items():
        if data.startswith(start):
            raise ProbingError(f"{name} is {container}. Unpack it, or save it as plain UTF-8 text.")
    encoding = _encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = len(split_lines(data[: error.start].decode(encoding, "replace")))
        raise ProbingError(
            f"{name}, line {line}: byte 0x{data[error.start]:02X} is not valid {encoding.upper()}. "
            "Save the file as UTF-8 and try again."
        ) from error
    if "\0" in text:
        line = len(split_lines(text[: text.index("\0")]))
        raise ProbingError(f"{name}, line {line}: a NUL byte. Give a plain text file, in UTF-8.")
    text = text.removeprefix("\ufeff")
    if _WEB_PAGE.match(text):
        raise ProbingError(
            f"{name} is a web page. Download the raw file, or save it as plain text."
        )
    return text


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Every format starts with an ASCII character, which unmarked UTF-16 pairs with a zero.
    if len(data) > 1 and (data[0] == 0) != (data[1] == 0):
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8"


def split_lines(text: str) -> list[str]:
    """Split at any kind of line end, and drop the marks that joining and copying leave in front."""
    lines = _LINE_END.split(normalised(text).removesuffix("\x1a"))
    return [line.lstrip("\ufeff\u200b") for line in lines]


def normalised(text: str) -> str:
    """Return the text in NFC, as CoNLL-U prescribes, and without a terminal's colours.

    A cased or byte-level tokenizer cuts ë into other pieces when its accent is stored apart.
    """
    text = _COLOUR_CODE.sub("", text)
    if unicodedata.is_normalized("NFC", text):
        return text
    return _RUN.sub(lambda run: unicodedata.normalize("NFC", run[0]), text)


def without_surrogates(text: str) -> str:
    """Replace each lone surrogate, which is how Python shows a bad byte in an argument.

    Neither a tokenizer nor a file takes one.
    """
    return _SURROGATE.sub("\ufffd", text)


def is_punctuation(word: str) -> bool:
    return all(unicodedata.category(character).startswith("P") for character in word)


def is_blank(line: str) -> bool:
    """Tell whether the line is empty, or is the fence of a Markdown code block copied along."""
    return bool(_FENCE.fullmatch(line))
