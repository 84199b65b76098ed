"""Whether a probe that was trained on one language reads trees in another."""

from functools import cached_property
from statistics import fmean

import pandas as pd

from probing.birdseye.recipes import recipe_in_prose
from probing.bounded_cache import BoundedCache
from probing.corpus.language import ENGLISH, Language
from probing.corpus.named import NAMED_CORPORA
from probing.encoders.names import LINEAR, describe
from probing.findings.evaluation import score_cell
from probing.findings.exhibit import Answer, Chart, Exhibit, Finding, Point, Repeat, Role, Series
from probing.findings.names import model_title, probe_in_prose
from probing.findings.peers import LAYER_AXIS
from probing.findings.points import point_of
from probing.findings.prominence import by_score
from probing.findings.wording import decimal, marked, named_layers, percent, repeats_in
from probing.structural.readers import NEAR
from probing.study.table import WRONG_GRAPH, select
from probing.study.transfer import ALL, CHOSEN_LAYER, OTHERS, shipped_table, trained_on

# A language's own probe leads the chain. Each answer stands beside the least share of that
# lead which the probe of the other languages must keep.
_ANSWERS = ((0.9, "Very nearly"), (2 / 3, "Largely"), (1 / 3, "Partly"))
_SCORE_AXIS = "Links found, % (UUAS)"

_shipped: BoundedCache["LanguageResults"] = BoundedCache(room=1)


class LanguageResults:
    """The findings in the table of `probing.study.transfer`.

    A source is what a probe was trained on.
    """

    def __init__(self, table: pd.DataFrame) -> None:
        chosen = select(table, CHOSEN_LAYER).iloc[0]
        self.table = table
        self.layer = int(chosen["value"])
        self.model = str(chosen["model"])
        self._uuas = select(table, "uuas", setting=None)

    @cached_property
    def languages(self) -> dict[str, Language]:
        """Return the languages by corpus name, from best to worst read by the others' probe."""
        rows = self._uuas[self._uuas["setting"] == trained_on(OTHERS, "")]
        names = rows[rows["layer"] == self.layer].sort_values("value", ascending=False)["corpus"]
        return {name: Language(NAMED_CORPORA[name].language) for name in names}

    @cached_property
    def sources(self) -> dict[str, str]:
        """Return the title of each source, by its name."""
        count = len(self.languages)
        titles = {name: language.name for name, language in self.languages.items()}
        return titles | {ALL: f"All {count}", OTHERS: f"The other {count - 1}"}

    def name_of(self, language: Language) -> str:
        return next(name for name, each in self.languages.items() if each == language)

    def two_languages(self, source: str, scored: str) -> tuple[Language, Language]:
        """Return the languages of the source and of the scored corpus.

        If these are not two languages, English or else the first other language stands for the
        source.
        """
        second = self.languages[scored]
        firsts = self.languages.get(source, ENGLISH), ENGLISH, *self.languages.values()
        return next(first for first in firsts if first != second), second

    def matrix(self) -> Exhibit:
        """Return a grid of scores, with a series for each source and one for the chain."""
        series = [
            Series(title, source, [self._cell(source, name) for name in self.languages])
            for source, title in (self.sources | {LINEAR: describe(LINEAR)}).items()
        ]
        chart = Chart(
            "grid",
            series,
            "Links found (%) when tested on",
            "Trained on",
            percent=True,
            from_zero=True,
        )
        reach = max(point.high - point.low for each in series for point in each.points) / 2
        sample = (
            f"The {probe_in_prose(NEAR.name)} reads layer {self.layer} of "
            f"{model_title(self.model)}, its best on held-out sentences. "
            "Rows of many languages had that much more training text. "
            f"Each language has the same {self._size('test_sentences'):,} test "
            f"sentences, so a 95% interval reaches up to {percent(reach)} points either way."
        )
        answer = self._answer()
        return Exhibit(chart, [Finding(answer.text), answer.limit], sample, self.table, answer)

    def pair(self, source: str, scored: str) -> Exhibit:
        """Show the source's scores by layer, beside those of the scored language's own probe.

        If the source is that language, the probe of all languages stands beside it instead.
        """
        language = self.sources[scored]
        other = ALL if source == scored else scored
        roles: dict[str, Role] = {source: "measured", other: "baseline"}
        series = [
            Series(
                f"Trained on {self._within(each)}",
                self.model,
                self._curve(each, scored),
                role,
                variation=place,
            )
            for place, (each, role) in enumerate(roles.items())
        ]
        linear = self._cell(LINEAR, scored)
        series.append(Series(describe(LINEAR), LINEAR, [linear], "control", flat=True))
        cell, beside = self._cell(source, scored), self._cell(other, scored)
        text = (
            f"Trained on {self._within(source)}, the probe finds {percent(cell.value)}% of the "
            f"links in {language} at layer {self.layer} (95% interval {percent(cell.low)} to "
            f"{percent(cell.high)}). Trained on {self._within(other)}, it finds "
            f"{percent(beside.value)}%."
        )
        if len(series[0].points) == 1:
            text += " The first was fitted at this layer only."
        chart = Chart("lines", series, LAYER_AXIS, _SCORE_AXIS, percent=True)
        sample = f"Probes were scored on {self._size('test_sentences'):,} test sentences."
        return Exhibit(chart, [Finding(text)], sample, self._rows(source, scored))

    def own_table(self) -> pd.DataFrame:
        """Return the table of `own_scores` as text."""
        return self._own_cells().map(str)

    def own_scores(self) -> Exhibit:
        """Return an exhibit whose table has each language's scores under its own probes."""
        no_chart = Chart("bars", [], "", "")
        return Exhibit(no_chart, [], self.own_caption(), self.table, table=self._own_cells())

    def _own_cells(self) -> pd.DataFrame:
        lines = []
        for name, language in self.languages.items():
            own = select(self._rows(name, name), "uuas", layer=self.layer)
            mig = self._mig(name)
            lines.append(
                {
                    "Language": language.name,
                    "Best layer": str(self._best_layer(name)),
                    "UUAS": score_cell(own),
                    "MIG": marked(decimal(mig.value), mig),
                    "MIG of a wrong graph": decimal(self._mig(name, WRONG_GRAPH).value),
                }
            )
        return by_score(pd.DataFrame(lines), "UUAS")

    def own_caption(self) -> str:
        first = next(iter(self.languages))
        trained = self._rows(first, first)["sentences"].max()
        return (
            f"On dev sentences, the languages' own {probe_in_prose(NEAR.name)}s are best at "
            f"{named_layers({self._best_layer(name) for name in self.languages})}. Scores are at "
            f"layer {self.layer}, after training on {trained:,} sentences, with 95% intervals. MIG "
            f"is by recipe {recipe_in_prose('relative')}, from {repeats_in([self._mig(first)])}."
        )

    def _answer(self) -> Answer:
        own = fmean(self._cell(name, name).value for name in self.languages)
        unseen, linear = (
            fmean(self._cell(source, name).value for name in self.languages)
            for source in (OTHERS, LINEAR)
        )
        kept = (unseen - linear) / (own - linear) if own > linear else 0
        answer = next((word for least, word in _ANSWERS if kept >= least), "Not in this model")
        worst = list(self.languages)[-1]
        limit = (
            f"But in {self.sources[worst]} it finds only {self._cell(OTHERS, worst).value:.0%}, "
            f"and joining each word to the next finds {linear:.0%} on average."
        )
        return Answer(
            f"{answer}: trained only on other languages, a probe finds {unseen:.0%} of the links "
            f"between a language's words on average, against {own:.0%} when trained on that "
            "language.",
            Finding(limit),
        )

    def _within(self, source: str) -> str:
        """Return the source's title as it is written inside a sentence."""
        title = self.sources[source]
        return title if source in self.languages else title.lower()

    @cached_property
    def _by_pair(self) -> dict[tuple[object, ...], pd.DataFrame]:
        rows = self._uuas
        rows = rows[(rows["variant"] == NEAR.variant) | (rows["model"] == LINEAR)]
        return dict(iter(rows.groupby([rows["model"] == LINEAR, "setting", "corpus"])))

    def _rows(self, source: str, scored: str) -> pd.DataFrame:
        is_linear = source == LINEAR
        return self._by_pair[is_linear, "" if is_linear else trained_on(source, scored), scored]

    def _curve(self, source: str, scored: str) -> list[Point]:
        return [
            Point(
                row["layer"],
                row["value"],
                row["low"],
                row["high"],
                (Repeat(0, row["value"], row["flag"]),),
            )
            for row in self._rows(source, scored).sort_values("layer").to_dict("records")
        ]

    def _cell(self, source: str, scored: str) -> Point:
        point = next(p for p in self._curve(source, scored) if p.x in (self.layer, None))
        return point._replace(x=self.sources[scored])

    def _best_layer(self, name: str) -> int:
        rows = select(self._uuas, "uuas", corpus=name, variant=NEAR.variant, setting="split=dev")
        return int(rows["layer"].iloc[rows["value"].argmax()])

    def _mig(self, name: str, control: str = "") -> Point:
        return point_of(select(self.table, "mig", corpus=name, layer=self.layer, control=control))

    def _size(self, measure: str) -> int:
        return int(select(self.table, measure)["value"].max())


def shipped_results() -> LanguageResults:
    """Return the results of the shipped table, as one object that all visitors share."""
    table = shipped_table()
    return _shipped.get(id(table), lambda: LanguageResults(table))
