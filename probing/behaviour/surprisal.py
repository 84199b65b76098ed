"""The surprisal of each word: minus the logarithm of its probability, in bits."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from probing.behaviour.scoring import piece_bits, why_too_long
from probing.behaviour.typed import Span, TypedText
from probing.encoders.pieces import TextPieces
from probing.errors import shorten
from probing.limits import MAX_WORDS

if TYPE_CHECKING:
    from probing.encoders.language_model import LanguageModel

PSEUDO_NOTE = (
    "This model fills in blanks and sees the words on both sides, so its bits are "
    "pseudo-surprisal. They cannot be compared with the surprisal of a model that reads from the "
    "left."
)


def measure_title(is_pseudo: bool) -> str:
    return "Pseudo-surprisal" if is_pseudo else "Surprisal"


@dataclass(frozen=True)
class Surprisal:
    """One sentence's words and their bits. Words that share a piece of the model's are one here."""

    text: str
    words: tuple[str, ...]
    bits: tuple[float, ...]
    spans: tuple[Span, ...]  # where each word stands in `text`
    is_pseudo: bool = False
    unknown: tuple[int, ...] = ()  # the places of the words that the model cannot spell

    @property
    def total(self) -> float:
        return math.fsum(self.bits)

    @property
    def title(self) -> str:
        return measure_title(self.is_pseudo)

    @property
    def notes(self) -> tuple[str, ...]:
        """What to know before trusting the bits."""
        notes = [PSEUDO_NOTE] if self.is_pseudo else []
        if self.unknown:
            words = shorten(" ".join(self.words[place] for place in self.unknown))
            notes.append(
                f"The model cannot spell {words}. It reads a stand-in for any unknown word there, "
                "and the bits are the stand-in's. Choose a model that knows this script."
            )
        return tuple(notes)

    def to_dict(self) -> dict[str, object]:
        """Return the fields that `probing surprisal --json` prints."""
        return {
            "text": self.text,
            "words": list(self.words),
            "bits": list(self.bits),
            "total": self.total,
            "pseudo": self.is_pseudo,
            "spans": [list(span) for span in self.spans],
            "unknown": list(self.unknown),
        }


def why_unscorable(model: "LanguageModel", typed: TypedText) -> str | None:
    """Say why the model cannot score this sentence, or return None."""
    return why_no_model_scores(typed) or why_too_long(model, model.cut(typed.text))


def why_no_model_scores(typed: TypedText) -> str | None:
    """Say what can be refused before any model loads, or return None."""
    if not typed.words:
        return "there is no word in it. Give a sentence."
    if len(typed.words) > MAX_WORDS:
        count = len(typed.words)
        return f"the sentence has {count:,} words, over the limit of {MAX_WORDS}. Split it."
    return None


def surprisals(model: "LanguageModel", sentences: Sequence[TypedText]) -> list[Surprisal]:
    """Score each sentence on its own, as it was typed. Ask `why_unscorable` first."""
    cuts = [model.cut(typed.text) for typed in sentences]
    return [
        _by_word(typed, pieces, bits, model)
        for typed, pieces, bits in zip(sentences, cuts, piece_bits(model, cuts), strict=True)
    ]


def pieces_by_word(typed: TypedText, pieces: TextPieces) -> dict[Span, list[int]]:
    """Return the words that can be told apart, each with the places of its pieces.

    A piece that is only a space belongs to the next word. Words that share a piece are joined.
    """
    spans = sorted(set(typed.spans))
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    places_of_word: list[list[int]] = [[] for _ in spans]
    joined_to_previous: set[int] = set()
    for place in pieces.own_places:
        start, end = pieces.offsets[place]
        first = min(bisect_right(ends, start), len(spans) - 1)
        places_of_word[first].append(place)
        joined_to_previous.update(range(first + 1, bisect_left(starts, end)))
    firsts = [word for word in range(len(spans)) if word not in joined_to_previous]
    grouped = {}
    for first, stop in pairwise([*firsts, len(spans)]):
        places = [place for own in places_of_word[first:stop] for place in own]
        grouped[starts[first], ends[stop - 1]] = places
    return grouped


def _by_word(
    typed: TypedText, pieces: TextPieces, bits: np.ndarray, model: "LanguageModel"
) -> Surprisal:
    bits_at = dict(zip(pieces.own_places, bits.tolist(), strict=True))
    grouped = pieces_by_word(typed, pieces)
    unknown_piece = model.tokenizer.unk_token_id
    # A tokenizer may also drop a word whole, as BERT's does a control character.
    unknown = [
        word
        for word, places in enumerate(grouped.values())
        if not places or any(pieces.ids[place] == unknown_piece for place in places)
    ]
    return Surprisal(
        typed.text,
        words=tuple(typed.text[start:end] for start, end in grouped),
        bits=tuple(math.fsum(bits_at[place] for place in places) for places in grouped.values()),
        spans=tuple(grouped),
        is_pseudo=model.is_masked,
        unknown=tuple(unknown),
    )
