"""The shipped scores on SAP's garden paths: GPT-2's surprise, and whether the trees recover."""

from functools import cache

import pandas as pd

from probing.behaviour.garden_paths import (
    AMBIGUOUS,
    CONSTRUCTIONS,
    DROPPED,
    EFFECT,
    MV_RR,
    NP_S,
    NP_Z,
    PLAIN,
    RECOVERED,
    RIGHT_READING,
    WRONG_READING,
    Construction,
    Moment,
)
from probing.errors import ProbingError
from probing.findings.exhibit import Answer, Chart, Exhibit, Finding, Point, Series
from probing.findings.names import model_title, probe_in_prose
from probing.findings.wording import Estimate, decimal, listed
from probing.folders import ASSETS
from probing.structural.labelled import LABELLED

TABLE = ASSETS / "studies" / "sap-garden-paths.csv"
BERT, GPT2 = "google-bert/bert-base-uncased", "openai-community/gpt2"
# The conditions of the effect's rows. The benchmark's authors put a space before the first word.
AS_TYPED, LEADING_SPACE = "as typed", "leading space"
# The mean effects in the benchmark's own file of GPT-2's surprisals, items_ClassicGP.gpt2.csv.
PUBLISHED_BITS = {NP_S: 2.35, NP_Z: 6.91, MV_RR: 2.83}
MOMENT_TITLES = {Moment.BEFORE: "Before the verb", Moment.AT: "At it", Moment.END: "At the end"}
_LIMIT = (
    "But GPT-2 cannot change an earlier word's vector, so that does not show that it stays misled. "
    "The probes learned on whole sentences, and not on beginnings."
)
_CONDITION_TITLES = {AMBIGUOUS: "garden path", PLAIN: "plain twin"}
_TYPES = {
    "model": "str",
    "corpus": "str",
    "measure": "str",
    "variant": "str",
    "layer": "Int64",
    "construction": "str",
    "condition": "str",
    "moment": "str",
    "value": "float64",
    "low": "float64",
    "high": "float64",
    "items": "int64",
    "flag": "str",
}
COLUMNS = tuple(_TYPES)


class GardenPaths:
    """The findings in the table that `python -m tools.garden_paths` writes."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table

    def row(
        self,
        model: str,
        construction: Construction,
        measure: str,
        moment: Moment = Moment.END,
        condition: str = AMBIGUOUS,
    ) -> pd.Series:
        rows = self._rows(construction, measure)
        is_wanted = (rows["model"] == model) & (rows["condition"] == condition)
        return rows[is_wanted & (rows["moment"] == moment.value)].iloc[0]

    def effect(self, construction: Construction, condition: str = AS_TYPED) -> Point:
        """Return how many more bits GPT-2 gives the deciding verb in the garden path."""
        row = self.row(GPT2, construction, EFFECT, Moment.AT, condition)
        return Point(construction.title, row["value"], row["low"], row["high"])

    def effects(self) -> Exhibit:
        """Show the effect in each construction, beside the benchmark's own figure."""
        ours = [self.effect(construction) for construction in CONSTRUCTIONS]
        theirs = [Point(each.title, PUBLISHED_BITS[each]) for each in CONSTRUCTIONS]
        series = [
            Series("The benchmark's own", "published", theirs, "published"),
            Series(model_title(GPT2), GPT2, ours, band="items", whiskers=True),
        ]
        chart = Chart("dots", series, "", "Extra bits at the deciding verb")
        least, *_, most = sorted(ours, key=lambda point: point.value)
        text = (
            f"The deciding verb costs GPT-2 from {decimal(least.value, 1)} to "
            f"{decimal(most.value, 1)} bits more in a garden path than in its twin, and most with "
            f"a {str(most.x).lower()}."
        )
        spaced = (decimal(self.effect(each, LEADING_SPACE).value) for each in CONSTRUCTIONS)
        sample = (
            f"Means over {self.items} items, with 95% intervals. The benchmark's authors put a "
            f"space before each sentence and found {listed(map(decimal, PUBLISHED_BITS.values()))}"
            f" bits. With that space we find {listed(spaced)}."
        )
        rows = self.table[(self.table["measure"] == EFFECT) & (self.table["condition"] == AS_TYPED)]
        return Exhibit(chart, [Finding(text)], sample, rows, title="Garden-path effects")

    def trees(self, construction: Construction) -> Exhibit:
        """Show how many trees hold the wrong reading, before the deciding verb and after it."""
        series = [
            Series(
                f"{model_title(model)}, {title}",
                model,
                self._curve(model, construction, condition),
                "measured" if condition == AMBIGUOUS else "control",
                variation=variation,
                band="wilson-items",
            )
            for variation, (condition, title) in enumerate(_CONDITION_TITLES.items())
            for model in (BERT, GPT2)
        ]
        chart = Chart(
            "lines",
            series,
            "",
            "Trees with the wrong reading (%)",
            list(enumerate(MOMENT_TITLES.values())),
            percent=True,
            from_zero=True,
        )
        text = self.recovery(BERT, construction)
        rows = self._rows(construction, WRONG_READING)
        layers = (
            f"layer {rows[rows['model'] == model]['layer'].iloc[0]} of {model_title(model)}"
            for model in (BERT, GPT2)
        )
        sample = (
            f"In the wrong reading, {construction.wrong.description}. In the right one, "
            f"{construction.right.description}. The {probe_in_prose(LABELLED.name)} reads "
            f"{listed(layers)}, its best on held-out sentences. Bands are 95% intervals over "
            f"{self.items} items."
        )
        answer = Answer(text, Finding(f"{self.recovery(GPT2, construction)} {_LIMIT}"))
        title = f"Trees on a garden path: {construction.title.lower()}"
        return Exhibit(chart, [Finding(text), answer.limit], sample, rows, answer, title=title)

    def recovery(self, model: str, construction: Construction) -> str:
        """Say how many of the model's trees are misled, and what becomes of those."""
        before = self.row(model, construction, WRONG_READING, Moment.BEFORE)
        misled = (
            f"{model_title(model)}'s tree takes the wrong reading in {_count(before)} of "
            f"{before['items']} garden paths"
        )
        if not _count(before):
            return f"{misled}."
        dropped = _count(self.row(model, construction, DROPPED))
        recovered = _count(self.row(model, construction, RECOVERED))
        return (
            f"{misled}. By the end it has dropped it in {dropped or 'none'} of those, and has the "
            f"right one in {recovered or 'none'}."
        )

    def shares(self) -> pd.DataFrame:
        """Return a table of each reading's share of the items, in percent with its interval."""
        columns = {
            "Wrong before the verb": (WRONG_READING, Moment.BEFORE),
            "Wrong at it": (WRONG_READING, Moment.AT),
            "Wrong at the end": (WRONG_READING, Moment.END),
            "Right at the end": (RIGHT_READING, Moment.END),
        }
        lines = []
        for construction in CONSTRUCTIONS:
            for model in (BERT, GPT2):
                for condition, title in _CONDITION_TITLES.items():
                    line: dict[str, object] = {
                        "Kind": f"{construction.title} ({construction.name})",
                        "Tree": f"{model_title(model)}, {title}",
                    }
                    for column, (measure, moment) in columns.items():
                        row = self.row(model, construction, measure, moment, condition)
                        line[column] = Estimate(
                            row["value"], row["low"], row["high"], digits=0, percent=True
                        )
                    lines.append(line)
        return pd.DataFrame(lines)

    @property
    def items(self) -> int:
        return int(self.table["items"].max())

    def _rows(self, construction: Construction, measure: str) -> pd.DataFrame:
        table = self.table
        return table[(table["construction"] == construction.name) & (table["measure"] == measure)]

    def _curve(self, model: str, construction: Construction, condition: str) -> list[Point]:
        rows = (self.row(model, construction, WRONG_READING, each, condition) for each in Moment)
        return [Point(x, row["value"], row["low"], row["high"]) for x, row in enumerate(rows)]


def _count(row: pd.Series) -> int:
    return round(row["value"] * row["items"])


@cache
def shipped_garden_paths() -> GardenPaths:
    """Return the results of the shipped table, as one object that all visitors share."""
    try:
        table = pd.read_csv(
            TABLE, usecols=COLUMNS, dtype=_TYPES, keep_default_na=False, na_values={"layer": [""]}
        )
    except (OSError, ValueError) as error:
        raise ProbingError(
            f"The shipped table {TABLE.name} is missing or damaged. Install Parsescope again."
        ) from error
    return GardenPaths(table)
