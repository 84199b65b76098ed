"""The regions of a stimulus: words that are marked in brackets, or named in a column."""

import re

from probing.behaviour.typed import Span, TypedText
from probing.corpus.reading import is_punctuation
from probing.errors import ProbingError, shorten

LITERAL_BRACKETS = r"For a bracket that the model should read, write \[ or \]."
_BRACKET = re.compile(r"(\\?[\[\]])")
_NUMBER = re.compile(r"(-?[0-9]{1,6})(?:[.,]0*)?")  # A spreadsheet may save 5 as 5.0.


def without_marks(sentence: str) -> tuple[str, list[Span]]:
    r"""Return the text that the model reads, and where in it the marked words stand.

    >>> without_marks(r"Owls [often hunt] \[sic\].")
    ('Owls often hunt [sic].', [(5, 15)])
    """
    text = ""
    marks = []
    opened = None
    for part in _BRACKET.split(sentence):
        if part == "[":
            if opened is not None:
                raise ProbingError(f"a [ opens inside another mark. Close that. {LITERAL_BRACKETS}")
            opened = len(text)
        elif part == "]":
            if opened is None:
                raise ProbingError(f"a ] closes no mark. Add its [. {LITERAL_BRACKETS}")
            marks.append((opened, len(text)))
            opened = None
        elif part in (r"\[", r"\]"):
            text += part[1]
        else:
            text += part
    if opened is not None:
        raise ProbingError(
            f"the mark before {shorten(text[opened:], 20)} is not closed. Add its ]. "
            + LITERAL_BRACKETS
        )
    return text, marks


def marked_region(typed: TypedText, mark: Span) -> Span:
    """Return the span of the words in a mark, which must hold whole words."""
    places = typed.words_within(mark)
    if mark[0] == mark[1] or not places:
        raise ProbingError(f"a mark holds no word. Put one in it. {LITERAL_BRACKETS}")
    start, end = _span_of(typed, places)
    if start < mark[0] or end > mark[1]:
        raise ProbingError(
            f"the mark around {shorten(typed.text[slice(*mark)])} cuts a word. Mark all of "
            f"{shorten(typed.text[start:end])}."
        )
    return start, end


def number_in(cell: str) -> int | None:
    number = _NUMBER.fullmatch(cell)
    return int(number[1]) if number else None


def numbered_region(typed: TypedText, number: int) -> Span:
    """Return a word between spaces, counted from 0, without the punctuation that touches it."""
    between_spaces = [found.span() for found in re.finditer(r"\S+", typed.text)]
    if not 0 <= number < len(between_spaces):
        raise ProbingError(
            f"there is no word {number}. Words are counted between spaces, from 0, so the last "
            f"one here is {len(between_spaces) - 1}."
        )
    places = typed.words_within(between_spaces[number])
    if not places:
        raise ProbingError(f"word {number} is only invisible characters. Remove them.")
    return _span_of(typed, without_punctuation(typed, places))


def named_region(typed: TypedText, words: str) -> Span:
    """Return the one place where these words stand. Case counts only if it tells places apart."""
    found = places_of(typed, words) or places_of(typed, words, re.IGNORECASE)
    if not found:
        raise ProbingError(f"{shorten(words)} is not a word of the sentence. Check its spelling.")
    if len(found) > 1:
        raise ProbingError(
            f"{shorten(words)} stands {len(found)} times in the sentence. Add the word next to it, "
            "give numbers in this column, or mark the words in [brackets]."
        )
    return found[0]


def places_of(typed: TypedText, words: str, flags: int = 0) -> list[Span]:
    """Return every span at which the text stands as whole words."""
    pattern = re.compile(r"\s+".join(map(re.escape, words.split())), flags)
    ends = {end for _, end in typed.spans}
    matches = (pattern.match(typed.text, start) for start, _ in sorted(set(typed.spans)))
    return [match.span() for match in matches if match and match.end() in ends]


def without_punctuation(typed: TypedText, places: list[int]) -> list[int]:
    """Return the places that hold a real word, or all of them if none does."""
    return [place for place in places if not is_punctuation(typed.words[place])] or places


def _span_of(typed: TypedText, places: list[int]) -> Span:
    return typed.spans[places[0]][0], typed.spans[places[-1]][1]
