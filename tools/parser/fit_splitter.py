"""Learning a splitter from a treebank, by logistic regression that keeps few weights."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from probing.annotate.parser.clues import contraction_clues, folded, kind_of
from probing.annotate.parser.splitter import Splitter, gaps_of
from probing.annotate.parser.tokens import Token, text_of
from probing.annotate.parser.vowel_marks import without_vowel_marks

_Case = tuple[list[str], bool]
_Sentences = Sequence[Sequence[Token]]

_LEAST_INNER_CUTS = 20  # fewer are slips of the treebank
_LEAST_CLITIC_USES = 20
_FOLDS = 10
_STEPS, _RATE, _L1, _L2 = 300, 0.1, 0.2, 0.1
_UNITS = 10  # of a stored weight, to one logit


def fit_splitter(sentences: _Sentences) -> Splitter:
    sentences = [
        [token._replace(typed=without_vowel_marks(token.typed)) for token in sentence]
        for sentence in sentences
    ]
    cuts_words = sum(map(_touch, _neighbours(sentences))) >= _LEAST_INNER_CUTS
    contractions = _contractions(sentences)
    cases: list[_Case] = []
    # In use it meets words that it does not know, so here a sentence's own are hidden from it.
    for fold in range(_FOLDS):
        others = [each for at, each in enumerate(sentences) if at % _FOLDS != fold]
        known = _words(others) if cuts_words else frozenset()
        for at in range(fold, len(sentences), _FOLDS):
            # A sentence may end the text, or another may follow it.
            following = sentences[at - 1][0].typed if at % 2 else ""
            cases += _cut_cases(sentences[at], following, known)
            cases += _contraction_cases(sentences[at], contractions)
    if not cuts_words:
        return Splitter(_fit(cases), contractions)
    return Splitter(_fit(cases), contractions, _words(sentences), _clitics(sentences))


def _neighbours(sentences: _Sentences) -> Iterator[tuple[Token, Token]]:
    return (pair for sentence in sentences for pair in pairwise(sentence))


def _touch(pair: tuple[Token, Token]) -> bool:
    left, right = pair
    return not left.space_after and not {kind_of(left.typed[-1]), kind_of(right.typed[0])} & {*".0"}


def _words(sentences: _Sentences) -> frozenset[str]:
    return frozenset(folded(token.typed) for sentence in sentences for token in sentence)


def _clitics(sentences: _Sentences) -> frozenset[str]:
    pairs = filter(_touch, _neighbours(sentences))
    letters = (token.typed for pair in pairs for token in pair if kind_of(token.typed[0]) != "H")
    joined = Counter(folded(letter) for letter in letters if len(letter) == 1)
    alone = {folded(run) for sentence in sentences for run in text_of(sentence).split()}
    return frozenset(word for word, uses in joined.items() if uses >= _LEAST_CLITIC_USES) - alone


def _contractions(sentences: _Sentences) -> dict[str, tuple[str, ...]]:
    readings = Counter(
        (token.typed.lower(), tuple(map(str.lower, token.words)))
        for sentence in sentences
        for token in sentence
        if len(token.words) > 1 and token.typed.isalpha()
    )
    return dict(reading for reading, _ in reversed(readings.most_common()))


def _cut_cases(sentence: Sequence[Token], following: str, known: frozenset[str]) -> Iterator[_Case]:
    ends = set(accumulate(len("".join(token.typed.split())) for token in sentence))
    runs = text_of(sentence).split()
    start = 0
    for gaps in gaps_of([(0, run) for run in runs + following.split()])[: len(runs)]:
        for place in gaps.open_places(within_words=bool(known)):
            yield gaps.clues(place, known), start + place in ends
        start += len(gaps.run)


def _contraction_cases(
    sentence: Sequence[Token], contractions: dict[str, tuple[str, ...]]
) -> Iterator[_Case]:
    typed = [token.typed for token in sentence]
    for index, token in enumerate(sentence):
        if token.typed.lower() in contractions:
            yield contraction_clues(typed, index), len(token.words) > 1


def _fit(cases: Sequence[_Case]) -> dict[str, int]:
    """Proximal RMSProp over all the cases at once, so no seed is needed."""
    ids: dict[str, int] = {}
    columns = [ids.setdefault(clue, len(ids)) for clues, _ in cases for clue in clues]
    starts = [0, *accumulate(len(clues) for clues, _ in cases)]
    design = csr_array((np.ones(len(columns)), columns, starts), shape=(len(cases), len(ids)))
    answers = np.array([answer for _, answer in cases])
    weights, squares = np.zeros(len(ids)), np.ones(len(ids))
    for step in range(_STEPS):
        gradient = design.T @ (expit(design @ weights) - answers) + _L2 * weights
        squares = 0.9 * squares + 0.1 * gradient**2
        rates = _RATE * (1 - step / _STEPS) / np.sqrt(squares + 0.01)
        weights -= rates * gradient
        weights = np.sign(weights) * np.maximum(np.abs(weights) - rates * _L1, 0)
    stored = np.rint(weights * _UNITS).astype(int).tolist()
    return {clue: weight for clue, weight in zip(ids, stored, strict=True) if weight}
