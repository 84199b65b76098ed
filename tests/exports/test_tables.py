import math

import pytest

from probing.corpus.graph import Graph
from probing.exports.tables import chart_table, depth_table, distance_table
from probing.findings.exhibit import Chart, Point, Repeat, Series
from probing.study.table import to_csv
from tests.sentence_support import exact_analysis

WORDS = ["=SUM(A1)", "<b>&amp;", "a – b " * 5 + "end"]


@pytest.fixture
def view():
    return exact_analysis(Graph.from_heads(WORDS, [2, 0, 2])).view(0)


def test_the_depth_plot_gives_whole_words_as_typed(view):
    table = depth_table(view)
    assert list(table) == ["series", "position", "word", "depth"]
    assert table["word"].tolist() == [*WORDS, *WORDS, WORDS[0]]
    assert table["depth"].tolist() == pytest.approx([1, 0, 1, 0, 1, 2, 0], abs=1e-4)
    assert to_csv(table).splitlines()[1].startswith("Reference depth,0,'=SUM(A1),1")


def test_a_heatmap_gives_a_row_for_each_pair(view):
    table = distance_table(view, "reference")
    assert list(table) == ["row", "row_word", "column", "column_word", "distance"]
    assert (len(table), table.iloc[2].tolist()) == (9, [0, WORDS[0], 2, WORDS[2], 2])


def test_a_result_chart_gives_its_own_units_intervals_flags_and_repeats():
    fits = (Repeat(0, 0.25), Repeat(1, 0.75, "unsettled"))
    series = [
        Series("BERT", "m", [Point(0, 0.5, 0.25, 0.75, fits), Point(1, math.nan)]),
        Series("-Linear", "linear", [Point(0, -0.125)], flat=True),
    ]
    assert to_csv(chart_table(Chart("lines", series, "Layer", "UUAS", percent=True))) == (
        "series,Layer,UUAS,low,high,band,flag,repeat 0,repeat 1\n"
        "BERT,0,50.0,25.0,75.0,95% t interval over repeats,unsettled,25.0,75.0\n"
        "BERT,1,,,,,,,\n"
        "'-Linear,,-12.5,,,,,,\n"
    )
