"""What stands beside a probe of word labels: a guess that needs no model, and a control task."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from probing.corpus.properties import Labels
from probing.encoders.protocol import Words
from probing.storage import derive_seed

_SEEDS = 16**15  # `derive_seed` is uniform below this.


class LabelCounts:
    """How often each word has each label in the training sentences."""

    def __init__(self, sentences: Sequence[Words], labels: Sequence[Labels]) -> None:
        self._overall: Counter[str] = Counter()
        self._by_word: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for words, own in zip(sentences, labels, strict=True):
            for word, label in zip(words, own, strict=True):
                if label is not None:
                    self._overall[label] += 1
                    self._by_word[word][label] += 1

    def commonest(self, sentences: Sequence[Words]) -> list[list[str]]:
        """Give each word, as it is written, its commonest label.

        A word that training lacks takes the commonest label of all, which also settles ties.
        """

        @cache
        def guess(word: str) -> str:
            counts = self._by_word.get(word, self._overall)
            return max(counts, key=lambda label: (counts[label], self._overall[label], label))

        return [list(map(guess, words)) for words in sentences]

    def arbitrary(
        self, sentences: Sequence[Words], labels: Sequence[Labels], seed: int
    ) -> list[Labels]:
        """Return the labels of a control task (Hewitt and Liang 2019), for the labelled words.

        Each word has one label wherever it stands, drawn with the real labels' frequencies. Case
        is ignored, since an uncased model could not learn it.
        """
        names = sorted(self._overall)
        ends = np.cumsum([self._overall[name] for name in names])

        @cache
        def draw(word: str) -> str:
            place = derive_seed(seed, "word label", word) * int(ends[-1]) // _SEEDS
            return names[np.searchsorted(ends, place, side="right")]

        drawn: list[Labels] = []
        for words, own in zip(sentences, labels, strict=True):
            pairs = zip(words, own, strict=True)
            drawn.append(
                tuple(None if label is None else draw(word.lower()) for word, label in pairs)
            )
        return drawn


def where_wrong(guesses: Sequence[Sequence[str]], labels: Sequence[Labels]) -> list[Labels]:
    """Return the labels of the hard words, whose guess is wrong, and None for the others."""
    hard: list[Labels] = []
    for guessed, own in zip(guesses, labels, strict=True):
        pairs = zip(guessed, own, strict=True)
        hard.append(tuple(None if guess == label else label for guess, label in pairs))
    return hard
