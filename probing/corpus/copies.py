"""When two sentences count as the same one. Splits, samples and `evaluate` all ask here."""

import hashlib
import unicodedata
from collections.abc import Iterable

_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def fold(text: str) -> str:
    """Return a form that is the same for texts that differ only in case, quotes or Unicode form."""
    return unicodedata.normalize("NFC", text.casefold()).translate(_STRAIGHT_QUOTES)


def sentence_key(words: Iterable[str]) -> int:
    """Return a 64-bit hash that ignores how the sentence was split into words.

    Studies store these keys, so the way that they are made must not change.

    >>> sentence_key(["It", "’s", "late"]) == sentence_key(["it's", "late"])
    True
    """
    letters = "".join(fold("".join(words)).split()).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(letters, digest_size=8).digest())
