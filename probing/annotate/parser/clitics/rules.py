"""What a language's rules for clitics may decide. They overrule its learned splitter."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

HYPHEN = "[-‐‑]"
APOSTROPHE = "['’‘ʼ´`]"


def keep_pieces(pieces: list[str]) -> list[str]:
    return pieces


def no_opinion(tokens: Sequence[str], index: int) -> list[str] | None:
    return None


class CliticRules(NamedTuple):
    """`cut` gets the pieces that the learned splitter made of one written word, hyphens and
    apostrophes included, and returns pieces that spell the same word.

    `expand` gets a sentence's tokens and a place in them. It returns the words that the token
    stands for, in lower case, or None to leave the decision to the learned splitter.
    """

    cut: Callable[[list[str]], list[str]] = keep_pieces
    expand: Callable[[Sequence[str], int], list[str] | None] = no_opinion


def contraction_table(text: str) -> dict[str, list[str]]:
    """Read entries such as `zum=zu+dem`, which spaces part."""
    entries = (entry.split("=") for entry in text.split())
    return {written: words.split("+") for written, words in entries}


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())
