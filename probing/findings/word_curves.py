"""One property's scores in a study, as points with their intervals over the test sentences."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import parse_qsl

import pandas as pd

from probing.findings.exhibit import Point
from probing.findings.peers import sample_sizes
from probing.findings.points import by_layer, point_of
from probing.findings.wording import counted
from probing.structural.structures import SentenceScores
from probing.structural.words import (
    HARD_WORDS,
    LABELLED_WORDS,
    SELECTIVITY,
    WORD_ACCURACY,
    WORD_CONFUSION,
)
from probing.study.intervals import score_interval
from probing.study.store import Study
from probing.study.table import COMMONEST_LABEL
from probing.study.word_files import hidden_units_in, word_setting
from probing.study.word_results import best_word_layer, word_scores


class Confusion(NamedTuple):
    gold: str
    read_as: str
    words: int


class WordCurves:
    """The probes of the property `name`, on the sample of this many training sentences.

    Where a method takes `hidden`, that is the width of a hidden layer, or None for a linear probe.
    """

    def __init__(self, study: Study, name: str, sentences: int) -> None:
        self.study = study
        self.name = name
        self.sentences = sentences
        self.best_layer = best_word_layer(study, name, sentences)
        results = study.results
        self.results = results[
            (results["group"] == name) & (results["sentences"] == self.sentences)
        ]

    def rows(
        self,
        measure: str,
        control: str | None = "",
        hidden: int | None = None,
        language: str | None = None,
    ) -> pd.DataFrame:
        """Return the test rows of a measure. A `control` of None takes the controls' rows too."""
        rows = self._all_rows(measure)
        rows = rows[rows["setting"] == word_setting(hidden, language=language)]
        return rows if control is None else rows[rows["control"] == control]

    def points(self, measure: str, control: str = "", hidden: int | None = None) -> list[Point]:
        """Return a point for each layer, with no interval."""
        return by_layer(self.rows(measure, control, hidden))

    def curve(self, measure: str, control: str = "", hidden: int | None = None) -> list[Point]:
        """Return a point for each layer, with its interval."""
        return [
            _with_interval(point, measure, self.scores(int(point.x), control, hidden))
            for point in self.points(measure, control, hidden)
        ]

    def at_best(self, measure: str, hidden: int | None = None) -> Point:
        """Return the point at the layer where the linear probe is best on dev."""
        rows = self.rows(measure, hidden=hidden)
        point = point_of(rows[rows["layer"] == self.best_layer], self.best_layer)
        return _with_interval(point, measure, self.scores(self.best_layer, hidden=hidden))

    def commonest(self) -> Point:
        point = point_of(self.rows(WORD_ACCURACY.name, COMMONEST_LABEL))
        return _with_interval(point, WORD_ACCURACY.name, self.commonest_scores)

    def scores(
        self, layer: int | None, control: str = "", hidden: int | None = None
    ) -> SentenceScores:
        return word_scores(self.study, self.name, layer, control, hidden, self.sentences)

    @cached_property
    def best_scores(self) -> SentenceScores:
        return self.scores(self.best_layer)

    @cached_property
    def commonest_scores(self) -> SentenceScores:
        return self.scores(None, COMMONEST_LABEL)

    @property
    def layers(self) -> list[int]:
        return sorted(set(map(int, self.rows(WORD_ACCURACY.name)["layer"])))

    @property
    def hidden_widths(self) -> list[int]:
        settings = self._all_rows(SELECTIVITY.name)["setting"].unique()
        return sorted(set(filter(None, map(hidden_units_in, settings))))

    @property
    def languages(self) -> list[str]:
        """Return the codes of the languages that were scored apart, in a corpus of several."""
        settings = _parsed(self._all_rows(LABELLED_WORDS.name))
        return [each["language"] for each in settings if "language" in each]

    @property
    def words(self) -> int:
        return int(self.rows(LABELLED_WORDS.name)["value"].iloc[0])

    @property
    def hard_words(self) -> int:
        return int(self.rows(HARD_WORDS.name)["value"].iloc[0])

    @property
    def sample(self) -> str:
        tested = int((self.commonest_scores["labelled"] > 0).sum())
        return (
            f"Probes were fitted on {counted(self.sentences, 'sentence')} and scored on "
            f"{counted(self.words, 'word')} of {counted(tested, 'test sentence')}."
        )

    def confusions(self) -> tuple[list[Confusion], pd.DataFrame]:
        """Return the best layer's mistakes, the commonest first, and the rows behind them."""
        rows = self._all_rows(WORD_CONFUSION.name)
        rows = rows[rows["layer"] == self.best_layer]
        rows = rows.sort_values("value", ascending=False, kind="stable")
        found = [
            Confusion(setting["gold"], setting["read_as"], int(words))
            for setting, words in zip(_parsed(rows), rows["value"], strict=True)
        ]
        return found, rows

    def _all_rows(self, measure: str) -> pd.DataFrame:
        return self.results[self.results["measure"] == measure]


def word_samples(study: Study, name: str) -> list[int]:
    """Return the sizes of the samples on which a property has been scored, the largest first."""
    fitted = study.select(WORD_ACCURACY.name, group=name, sentences=None)
    counted_too = set(study.select(LABELLED_WORDS.name, group=name, sentences=None)["sentences"])
    return [size for size in sample_sizes(fitted) if size in counted_too]


def word_curves(study: Study, name: str, sentences: int | None = None) -> WordCurves | None:
    """Return a property's curves on one sample, by default the largest, or None if it has none."""
    sizes = [size for size in word_samples(study, name) if sentences in (None, size)]
    return WordCurves(study, name, sizes[0]) if sizes else None


def _with_interval(point: Point, measure: str, scores: SentenceScores) -> Point:
    if not point.defined:
        return point
    interval = score_interval(measure, scores)
    return point._replace(low=interval.low, high=interval.high)


def _parsed(rows: pd.DataFrame) -> Iterator[dict[str, str]]:
    """Yield each row's setting, such as `gold=NOUN;read_as=VERB`, as a dict."""
    for setting in rows["setting"]:
        yield dict(parse_qsl(setting, separator=";"))
