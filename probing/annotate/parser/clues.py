"""The clues by which a splitter decides. Each is a short string, and names a weight.

No clue holds more than three characters on a side, or more than a part of one run between spaces.
"""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from probing.annotate.parser.chinese import HAN, dictionary_words, simplified
from probing.annotate.parser.words import is_one_word

_LONGEST_WORD = 20
_LONGEST_HAN_WORD = 4
_SAME_MARK = str.maketrans("’‐‑", "'--")
_LETTERS = "aAH"


def folded(text: str) -> str:
    """A character for each character, without the differences that do not matter."""
    same = text.translate(_SAME_MARK)
    return "".join("0" if each.isdigit() else simplified(each.lower()[0]) for each in same)


def kind_of(character: str) -> str:
    """`a`, `A` or `H` for a small, a capital or a Chinese letter; `0` for a digit; else `.`."""
    if HAN.match(character):
        return "H"
    if character.isalpha() or unicodedata.category(character) in ("Mn", "Mc", "Cf"):
        return "A" if character.isupper() else "a"
    return "0" if character.isdigit() else "."


class Gaps:
    """The places between the characters of one run. Place 1 is after the first.

    `pieces` is the run as the rules for punctuation cut it, and `following` is the next run.
    """

    def __init__(self, pieces: Sequence[str], following: str) -> None:
        self.run = "".join(pieces)
        self.text = folded(self.run)
        self.kinds = "".join(map(kind_of, self.run))
        ends = list(accumulate(map(len, pieces)))
        self.ruled = frozenset(ends[:-1])
        self._following = kind_of(following[0]) if following else "$"
        self._settled = {
            place
            for piece, end in zip(pieces, ends, strict=True)
            if is_one_word(piece)
            for place in range(end - len(piece), end + 1)
        }

    def open_places(self, within_words: bool) -> Iterator[int]:
        """Yield the places that the splitter decides, which are those not left to the rules."""
        for place in range(1, len(self.run)):
            if (
                place not in self._settled
                and self.kinds[place - 1 : place + 1] != "00"
                and unicodedata.category(self.run[place])[0] != "M"
                and (within_words or not self.is_within_letters(place))
            ):
                yield place

    def is_within_letters(self, place: int) -> bool:
        return self.kinds[place - 1] in _LETTERS and self.kinds[place] in _LETTERS

    def clues(self, place: int, known: Container[str]) -> list[str]:
        """Return the clues at a place. `known` holds the treebank's words, folded."""
        before, after = _around(self.text, place, 3)
        if self.is_within_letters(place):
            family, clues = "w", list(self._of_letters(place, known))
        else:
            family, clues = "m", list(self._of_marks(place))
        if "H" in self.kinds[place - 1 : place + 1]:
            clues += self._of_dictionary(place, known)
        sizes = (1, 0), (2, 0), (3, 0), (0, 1), (0, 2), (0, 3), (1, 1), (2, 1), (1, 2), (2, 2)
        clues += [f"{before[3 - left :]}|{after[:right]}" for left, right in sizes]
        return [f"{family} {clue}" for clue in ("", *clues)]

    def _stretches(self, place: int) -> tuple[str, str]:
        """The letters and digits that end here, and those that start here."""
        before, after = _around(self.kinds, place, _LONGEST_WORD)
        left, right = (len(re.split("[. ]", side)[0]) for side in (before[::-1], after))
        return self.text[place - left : place], self.text[place : place + right]

    def _of_marks(self, place: int) -> Iterator[str]:
        before, after = _around(self.kinds, place, 3)
        last, first = self.text[place - 1], self.text[place]
        left, right = self._stretches(place)
        ruled = place in self.ruled
        yield f"ruled {ruled}"
        yield f"ruled {ruled} {before[-1]}{after[0]}"
        yield f"kinds {before[-2:]}|{after[:2]}"
        if after[0] == ".":
            beyond = self._stretches(place + 1)[1]
            yield f"mark {before[-1]}|{first}{after[1]}"
            yield f"mark {before}|{first}{after[1:]}"
            yield f"mark {first}{after[1]} {min(len(left), 5)}{before[-1]} {self._following}"
            yield f"mark {first}{after[1]} {self._following}"
            if "H" not in before + after:
                yield f"word {left}|{first}"
                yield f"word |{first}{beyond}"
        if before[-1] == ".":
            yield f"mark {before[-2]}{last}|{after[0]}"
            yield f"mark {before[:-1]}{last}|{after}"
            if "H" not in before + after:
                yield f"word {self._stretches(place - 1)[0]}{last}|"
                yield f"word {last}|{right}"

    def _of_letters(self, place: int, known: Container[str]) -> Iterator[str]:
        kinds = self.kinds[place - 1 : place + 1]
        if "H" in kinds:
            yield f"kinds {kinds}"
            return
        left, right = self._stretches(place)
        seen = _which_are_known((left, right, left + right), known)
        yield f"known {seen} {min(len(left), 3)} {min(len(right), 3)}"
        yield f"word {left}|{right}"
        for name, part, other in ("left", left, right), ("right", right, left):
            yield f"{name} {part}"
            yield f"{name} {part} {seen}"
            yield f"{name} {part} {min(len(other), 6)}"
        yield f"left {left} |{right[:2]}"
        yield f"left {left} |{right[:1]} {right[-1:]}"
        yield f"left {left} {any(right[:-cut] in known for cut in (1, 2))}"
        yield f"right {right} {left[-1:]}|"
        yield f"right {right} {left[:2]} {left[1:] in known}"

    def _of_dictionary(self, place: int, known: Container[str]) -> Iterator[str]:
        (_, left_size, left_tag), (offset, size, tag) = self._dictionary[place - 1 : place + 1]
        last, first = self.text[place - 1], self.text[place]
        at = f"{min(offset, 4)}/{min(size, 5)}" if offset else "edge"
        yield f"jieba {bool(offset)}"
        yield f"jieba {at} {min(left_size, 3)} {min(size, 3)}"
        yield f"jieba {at} {left_tag} {tag}"
        yield f"jieba {at} {last}|"
        yield f"jieba {at} |{first}"
        if offset:
            start, stop = place - offset, place - offset + size
            parts = self.text[start:place], self.text[place:stop], self.text[start:stop]
            yield f"jieba {at} " + _which_are_known(parts, known)
            yield f"jieba first {parts[0][:3]}|"
            yield f"jieba last |{parts[1][:3]}"
        else:
            yield f"jieba {left_tag} {min(left_size, 3)}|{first} {min(size, 2)}"
        for length in range(2, _LONGEST_HAN_WORD + 1):
            for start in range(max(place - length, 0), min(place, len(self.text) - length) + 1):
                if self.text[start : start + length] in known:
                    yield f"known {place - start}/{length} {bool(offset)}"

    @cached_property
    def _dictionary(self) -> list[tuple[int, int, str]]:
        return dictionary_words(self.text)


def contraction_clues(tokens: Sequence[str], index: int) -> list[str]:
    """Return the clues to whether a token is a contraction here, as French `des` may be."""
    earlier, before, after = (
        folded(tokens[place][-_LONGEST_WORD:]) if 0 <= place < len(tokens) else " "
        for place in (index - 2, index - 1, index + 1)
    )
    context = "", f"{earlier} _|", f"{before}|", f"-{before[-2:]}|", f"|-{after[-1]}"
    return ["c", *(f"c {tokens[index].lower()} {clue}" for clue in context)]


def _which_are_known(parts: Sequence[str], known: Container[str]) -> str:
    """Return a letter for each part: `y` if it is known, and `n` if it is not."""
    return "".join("y" if part in known else "n" for part in parts)


def _around(text: str, place: int, reach: int) -> tuple[str, str]:
    before, after = text[max(place - reach, 0) : place], text[place : place + reach]
    return before.rjust(reach), after.ljust(reach)
