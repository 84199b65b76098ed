"""The scores of word labels by layer, as tables for a page and for a terminal."""

import math

import pandas as pd

from probing.corpus.properties import property_title
from probing.findings.exhibit import Point
from probing.findings.word_curves import WordCurves, word_curves
from probing.findings.wording import Estimate, counted, score_estimate
from probing.structural.words import COMPRESSION, HARD_ACCURACY, SELECTIVITY, WORD_ACCURACY
from probing.study.store import Study
from probing.study.table import ARBITRARY_LABELS
from probing.study.word_results import properties_of


def layer_table(curves: WordCurves) -> pd.DataFrame:
    """Return a row for each layer, with every measure of the linear probe."""
    shares = {
        "Accuracy": curves.curve(WORD_ACCURACY.name),
        "On hard words": curves.curve(HARD_ACCURACY.name),
        "Control task": curves.curve(WORD_ACCURACY.name, ARBITRARY_LABELS),
        "Selectivity": curves.curve(SELECTIVITY.name),
    }
    columns = {
        title: {point.x: share_cell(point) for point in points} for title, points in shares.items()
    }
    columns["Compression"] = {
        point.x: Estimate(point.value, digits=1) for point in curves.points(COMPRESSION.name)
    }
    cells = [
        [str(layer), *(column.get(layer, "–") for column in columns.values())]
        for layer in curves.layers
    ]
    return pd.DataFrame(cells, columns=["Layer", *columns])


def layer_tables(study: Study) -> dict[str, tuple[pd.DataFrame, str]]:
    """Return each property's table and a note on its sample, by the property's title."""
    tables = {}
    for curves in _all_curves(study):
        note = f"{curves.sample} The word's commonest label gets {share_cell(curves.commonest())}."
        tables[property_title(curves.name)] = layer_table(curves), note
    return tables


def printed_tables(study: Study) -> list[tuple[str, pd.DataFrame]]:
    """Return a heading and a table of plain text for each property and probe, for a terminal."""
    tables = []
    for curves in _all_curves(study):
        heading = (
            f"Word labels: {property_title(curves.name)}. {curves.sample}\n"
            f"The word's commonest label gets {_three_decimals(curves.commonest())}, and is wrong "
            f"for the {counted(curves.hard_words, 'hard word')}.\n"
            f"Layer {curves.best_layer} is the best on dev."
        )
        tables.append((heading, _printed_table(curves, None)))
        for units in curves.hidden_widths:
            heading = f"The same, by a probe with {counted(units, 'hidden unit')}."
            tables.append((heading, _printed_table(curves, units)))
    return tables


def _all_curves(study: Study) -> list[WordCurves]:
    found = (word_curves(study, name) for name in properties_of(study))
    return [curves for curves in found if curves]


def _printed_table(curves: WordCurves, hidden: int | None) -> pd.DataFrame:
    accuracy = curves.curve(WORD_ACCURACY.name, hidden=hidden)
    table = pd.DataFrame({"layer": [str(point.x) for point in accuracy]})
    table["accuracy [95% interval]"] = list(map(_three_decimals, accuracy))
    for title, measure, control in (
        ("hard words", HARD_ACCURACY, ""),
        ("control task", WORD_ACCURACY, ARBITRARY_LABELS),
        ("selectivity", SELECTIVITY, ""),
        ("compression", COMPRESSION, ""),
    ):
        values = {each.x: each.value for each in curves.points(measure.name, control, hidden)}
        digits = 2 if measure is COMPRESSION else 3
        column = [values.get(point.x, math.nan) for point in accuracy]
        table[title] = ["" if math.isnan(value) else f"{value:z.{digits}f}" for value in column]
    return table


def share_cell(point: Point) -> Estimate:
    return score_estimate(point.value, point.low, point.high, True, point.flag)


def _three_decimals(point: Point) -> str:
    return str(Estimate(point.value, point.low, point.high, digits=3))
