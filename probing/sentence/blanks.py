"""What is asked of a rewiring: a sentence with one blank, a tree, and words to fill the blank."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real

from probing.annotate.parser.words import SPACY_LOCK, check_typed_length, paragraphs, split_words
from probing.corpus.graph import Graph
from probing.corpus.reading import normalised
from probing.errors import ProbingError, shorten
from probing.interventions.templates import BLANK
from probing.sentence.contrast import matched_words
from probing.sentence.corrections import Attachment, attachments, with_attachments

MOST_WORDS, MOST_CANDIDATES, MOST_STRENGTH = 60, 6, 10
_MOST_CHARACTERS = 2000
_BLANK = re.compile(r"_{3,}")


@dataclass(frozen=True)
class Edit:
    words: tuple[str, ...]
    heads: tuple[int, ...]  # as in CoNLL-U: 1 is the first word, and 0 marks the root
    candidates: tuple[str, ...]  # none: the model's two likeliest
    layer: int
    strength: float = 1.0

    @property
    def blank(self) -> int:
        return self.words.index(BLANK)

    @property
    def tree(self) -> Graph:
        return Graph.from_heads(self.words, self.heads)


def words_around_blank(text: str) -> tuple[str, ...]:
    check_typed_length(text, _MOST_CHARACTERS)
    sides = _BLANK.split(text)
    if len(sides) != 2:
        fault = "no blank" if len(sides) == 1 else f"{len(sides) - 1} blanks"
        raise ProbingError(
            f"The sentence has {fault}. Write {BLANK} (three underscores) in place of one word, "
            f"as in: The keys to the cabinet {BLANK} here."
        )
    with SPACY_LOCK:
        before, after = (
            [word.form for runs in paragraphs(side) for word in split_words(runs)] for side in sides
        )
    words = (*before, BLANK, *after)
    if not 2 <= len(words) <= MOST_WORDS:
        raise ProbingError(
            f"Rewiring takes 2 to {MOST_WORDS} words, the blank included, and the sentence has "
            f"{len(words)}."
        )
    return words


def checked_heads(words: Sequence[str], heads: str | Iterable[int]) -> tuple[int, ...]:
    """Return the heads as numbers, and refuse them unless they make a tree of these words."""
    given = re.findall(r"[^,\s]+", heads) if isinstance(heads, str) else list(map(_whole, heads))
    for head in given:
        if not re.fullmatch("[0-9]{1,4}", head) or int(head) > len(words):
            raise ProbingError(
                f"{shorten(head)} is not a head. Give each word's head by its number, from 1 to "
                f"{len(words)}, and 0 for the root, as in 2,3,0."
            )
    if len(given) != len(words):
        numbered = " ".join(f"{place}:{word}" for place, word in enumerate(words, start=1))
        raise ProbingError(
            f"There are {len(given)} heads for {len(words)} words. Give one for each of these, "
            f"with 0 for the root: {numbered}"
        )
    numbers = tuple(map(int, given))
    if 0 not in numbers:
        raise ProbingError(
            "The heads make no tree, since it has no root. Give one word the head 0."
        )
    rows = (
        Attachment(word, head - 1 if head else None, "dep") for word, head in enumerate(numbers)
    )
    try:
        with_attachments(Graph.from_heads(words, numbers), rows)
    except ProbingError as error:
        raise ProbingError(f"The heads make no tree. {error}") from error
    return numbers


def heads_of(tree: Graph) -> tuple[int, ...]:
    return tuple(0 if row.head is None else row.head + 1 for row in attachments(tree))


def is_rewording(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether `new` is `old` with one word changed, or with up to a third of its words."""
    matched = matched_words(old, new)
    same = sum(old[i].casefold() == new[j].casefold() for i, j in matched.items())
    longest = max(len(old), len(new))
    return longest - same <= max(1, longest // 3)


def carried_heads(old: Graph, words: Sequence[str], parsed: Sequence[int]) -> tuple[int, ...]:
    """The tree `old` over a rewording of its sentence, whose own heads are `parsed`.

    A replaced word takes the place of the old one, the dependents of a deleted word move up to its
    head, and an added word keeps its parsed head.
    """
    place_of = matched_words(old.words, words)
    rows = attachments(old)
    heads = list(parsed)
    tops = []
    for word, place in place_of.items():
        head = rows[word].head
        while head is not None and head not in place_of:
            head = rows[head].head
        if head is None:
            tops.append(place)
        heads[place] = 0 if head is None else place_of[head] + 1
    # A deleted root, or an added word that was parsed as the root, would leave several.
    heads = [head or tops[0] + 1 for head in heads]
    heads[tops[0]] = 0
    return tuple(heads)


def checked_candidates(candidates: str | Iterable[str]) -> tuple[str, ...]:
    given = candidates.split(",") if isinstance(candidates, str) else map(str, candidates)
    cleaned = (normalised(each.encode(errors="replace").decode()).strip() for each in given)
    words = tuple(dict.fromkeys(filter(None, cleaned)))
    if len(words) > MOST_CANDIDATES:
        raise ProbingError(
            f"There are {len(words)} words to compare. Give up to {MOST_CANDIDATES}."
        )
    for word in words:
        if len(word.split()) > 1 or len(word) > 100:
            raise ProbingError(
                f"{shorten(word)} is not one word. Put commas between the words, as in: was, were"
            )
    return words


def checked_strength(strength: object) -> float:
    value = float(strength) if isinstance(strength, Real) else math.nan
    if not 0 <= value <= MOST_STRENGTH:
        raise ProbingError(
            f"The strength cannot be {shorten(str(strength))}. Give a number from 0, which changes "
            f"nothing, to {MOST_STRENGTH}; 1 just reaches the tree."
        )
    return value


def _whole(head: object) -> str:
    return str(int(head)) if isinstance(head, Integral) else str(head)
