"""The predictions that decide which sentence of a minimal pair a model prefers."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from probing.interventions.pairs import Pair
from probing.interventions.templates import BLANK

if TYPE_CHECKING:
    from probing.encoders.predictor import Predictor, Prompt


class Question(NamedTuple):
    """Two pieces after one prompt. Their weighted log-probabilities favour the good sentence."""

    prompt: "Prompt"
    pieces: tuple[int, int]
    weights: tuple[int, int]


def questions_about(pair: Pair, predictor: "Predictor") -> Iterator[Question]:
    """Yield the questions whose answers add up to the good sentence's log-odds against the bad.

    A masked model sees both sides of the piece that differs, so one question does. A decoder sees
    only what comes before, and nothing in “The” tells “The dogs bark” from “The dog bark”. So it is
    also asked for each later piece of both sentences, unless the pair says that the prefix decides.
    """
    contrast = predictor.contrast(pair.good.split(), pair.bad.split())
    assert contrast, "The plan keeps only the pairs that differ in one piece."
    prompt, good, bad = contrast
    yield Question(prompt, (good, bad), (1, -1))
    if predictor.is_masked or pair.by_prefix:
        return
    for sentence, weight in ((pair.good, 1), (pair.bad, -1)):
        words = sentence.split()
        whole = predictor.prompt([*words, BLANK], len(words))
        for position in range(len(prompt.ids) + 1, len(whole.ids)):
            piece = whole.ids[position]
            yield Question(_before(position, whole), (piece, piece), (weight, 0))


def _before(position: int, whole: "Prompt") -> "Prompt":
    """Return the prompt that asks a decoder for the piece at this position."""
    seen = (tuple(place for place in word if place < position) for word in whole.of_word)
    of_word = tuple(word for word in seen if word)
    return whole._replace(ids=whole.ids[:position], of_word=of_word, asked=position - 1)
