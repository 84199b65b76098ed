"""Which words of two sentences stand for each other, and where their bits differ most."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from probing.behaviour.surprisal import Surprisal
from probing.corpus.reading import is_punctuation

# The place of a word in each sentence, or None where that sentence has no such word.
Column = tuple[int | None, ...]

# Two swaps cost more than two gaps, so a word that has only moved is still matched with itself.
_GAP, _SWAP = 2, 3


class Difference(NamedTuple):
    """Words of two sentences that stand for each other, and the bits of each side."""

    column: int  # the last of them
    words: tuple[str, str]
    bits: tuple[float, float]

    @property
    def size(self) -> float:
        return abs(self.bits[0] - self.bits[1])


def aligned(*sentences: Sequence[str]) -> list[Column]:
    """Line up one sentence, or two with the fewest edits. No word stands for punctuation.

    >>> aligned(["Owls", "hunt", "mice"], ["owls", ",", "eat", "mice"])
    [(0, 0), (None, 1), (1, 2), (2, 3)]
    """
    if len(sentences) == 1:
        return [(place,) for place in range(len(sentences[0]))]
    first, second = sentences

    @cache
    def best_from(i: int, j: int) -> tuple[int, tuple[Column, ...]]:
        moves: list[tuple[int, Column, int, int]] = []
        if i < len(first) and j < len(second):
            if _same(first[i], second[j]):
                moves.append((0, (i, j), i + 1, j + 1))
            elif is_punctuation(first[i]) == is_punctuation(second[j]):
                moves.append((_SWAP, (i, j), i + 1, j + 1))
        if i < len(first):
            moves.append((_GAP, (i, None), i + 1, j))
        if j < len(second):
            moves.append((_GAP, (None, j), i, j + 1))
        ways = []
        for cost, column, next_i, next_j in moves:
            later_cost, later_columns = best_from(next_i, next_j)
            ways.append((cost + later_cost, (column, *later_columns)))
        return min(ways, key=lambda way: way[0], default=(0, ()))

    return list(best_from(0, 0)[1])


def differences(first: Surprisal, second: Surprisal) -> list[Difference]:
    """Compare each word with its counterpart. One that is only added has none, and is left out.

    Where one phrase replaces another of a different length, the phrases are compared whole.
    """
    columns = aligned(first.words, second.words)

    def words_in(number: int) -> list[str]:
        sides = zip((first, second), columns[number], strict=True)
        return [side.words[place] for side, place in sides if place is not None]

    def is_shared(number: int) -> bool:
        words = words_in(number)
        return len(words) == 2 and _same(*words)

    def phrase(side: int, numbers: list[int]) -> tuple[str, float]:
        sentence = (first, second)[side]
        found = [columns[number][side] for number in numbers]
        places = [place for place in found if place is not None]
        words = " ".join(sentence.words[place] for place in places)
        return words, math.fsum(sentence.bits[place] for place in places)

    kept = [
        number
        for number, column in enumerate(columns)
        if None not in column or not is_punctuation(words_in(number)[0])
    ]
    compared = []
    for _, group in groupby(kept, is_shared):
        run = list(group)
        has_gap = any(None in columns[number] for number in run)
        for numbers in [run] if has_gap else [[number] for number in run]:
            (words, bits), (other_words, other_bits) = phrase(0, numbers), phrase(1, numbers)
            if words and other_words:
                compared.append(Difference(numbers[-1], (words, other_words), (bits, other_bits)))
    return compared


def _same(word: str, other: str) -> bool:
    return word.casefold() == other.casefold()
