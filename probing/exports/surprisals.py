"""What the Python API gives for surprisal: the sentences' results, as a table and as pictures."""

from collections.abc import Iterable

import pandas as pd
from markupsafe import escape

from probing.behaviour.surprisal import Surprisal
from probing.exports.notebook import notebook_html
from probing.figures.word_by_word import SteppedFigure
from probing.sentence.word_by_word import Step, WordByWord

_SENTENCES_DRAWN = 10


class Surprisals(tuple[Surprisal, ...]):
    """The result for each sentence, in order. A notebook shows each word with a bar."""

    @property
    def words(self) -> tuple[str, ...]:
        """The words of all the sentences."""
        return tuple(word for sentence in self for word in sentence.words)

    @property
    def bits(self) -> tuple[float, ...]:
        """A value for each of `words`."""
        return tuple(bits for sentence in self for bits in sentence.bits)

    @property
    def table(self) -> pd.DataFrame:
        return word_table(self)

    def _repr_html_(self) -> str:
        drawn = self[:_SENTENCES_DRAWN]
        # One scale serves all the sentences, so that their bars can be compared.
        most_bits = max((bits for each in drawn for bits in each.bits), default=0)
        parts = []
        for each in drawn:
            picture = SteppedFigure([_without_trees(each)], most_bits).bits_svg(0)
            parts.append(f'<div style="overflow-x: auto">{picture}</div>')
            parts.append(f"<p>{escape(each.title)} in all: {each.total:.1f} bits</p>")
        if len(drawn) < len(self):
            parts.append(f"<p>The other {len(self) - len(drawn):,} are in <code>table</code>.</p>")
        return notebook_html(parts)


def word_table(results: Iterable[Surprisal]) -> pd.DataFrame:
    """Return a row for each word. Sentences and positions count from 0."""
    rows = [
        (number, position, word, bits)
        for number, result in enumerate(results)
        for position, (word, bits) in enumerate(zip(result.words, result.bits, strict=True))
    ]
    return pd.DataFrame(rows, columns=["sentence", "position", "word", "bits"])


def _without_trees(surprisal: Surprisal) -> WordByWord:
    steps = tuple(Step(place, place + 1, (), ()) for place in range(len(surprisal.words)))
    return WordByWord("", None, surprisal.words, surprisal, steps)
