"""Written words that a treebank takes apart, as `zum` is `zu dem`. CoNLL-U has them as ranges."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_SEAM = re.compile("['’`´‐‑-]")


class Contraction(NamedTuple):
    first: int  # of the words that it stands for, counted from 0
    last: int
    typed: str

    @property
    def places(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def range_id(self) -> str:
        return f"{self.first + 1}-{self.last + 1}"

    def is_evident(self, words: Sequence[str]) -> bool:
        """Whether its words spell it and a mark shows that they were joined, as in `ca n't`."""
        spelled = "".join(words[place] for place in self.places)
        return spelled == self.typed and bool(_SEAM.search(spelled))


def contractions_of_rows(rows: Iterable[tuple[str, str]], length: int) -> tuple[Contraction, ...]:
    """Return the ranges among the ids and forms of a sentence of `length` words.

    No score depends on a range, so one that has no form or does not fit the words is passed over.
    """
    found: list[Contraction] = []
    first_free = 0
    for row_id, form in rows:
        match = _RANGE.fullmatch(row_id)
        if not match or form.strip() in ("", "_"):
            continue
        first, last = int(match[1]) - 1, int(match[2]) - 1
        if first_free <= first < last < length:
            found.append(Contraction(first, last, form))
            first_free = last + 1
    return tuple(found)


def as_typed(words: Sequence[str], contractions: Sequence[Contraction]) -> list[str]:
    """Return the words, with each contraction in place of the words that it stands for."""
    typed = list(words)
    for contraction in reversed(contractions):
        typed[contraction.first : contraction.last + 1] = [contraction.typed]
    return typed
