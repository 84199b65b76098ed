"""The few lines that a page opens on, and their names at their ends."""

import math
import re
from dataclasses import replace
from itertools import pairwise

import pytest

from probing.figures.projector import projector_figure
from probing.findings.exhibit import Chart, Point, Series
from probing.findings.prominence import opening_lines


def line(name, *values, role="measured"):
    points = [Point(x, value) for x, value in enumerate(values)]
    return Series(name, name, points, role, flat=len(values) == 1)


def chart_of(*series):
    return Chart("lines", series, "x", "y")


def words(label):
    return re.sub("<[^>]+>", "", label.replace("<br>", " "))


def test_the_study_its_controls_and_the_best_rivals_open_a_chart():
    chart = chart_of(
        line("own", 0.1, 0.2),
        line("good", 0.5, 0.6),
        line("best", 0.7, 0.1),
        line("undefined", math.nan, math.nan),
        line("weak", 0.1, role="baseline"),
        line("strong", 0.3, role="baseline"),
        line("position", 0, role="control"),
        line("wrong", 0, 0, role="control"),
    )

    def names(*kept):
        return [each.name for each in opening_lines(replace(chart, kept=kept)).series]

    assert names() == ["own", "best", "strong", "position", "wrong"]
    assert names("weak") == ["own", "best", "weak", "position", "wrong"]
    added = ["good", "best", "weak", "position", "wrong"]
    assert names(*added) == ["own", *added]
    grid = replace(chart, kind="grid")
    assert opening_lines(grid) is grid


@pytest.mark.parametrize("end", [0, 0.5, 1])
def test_the_names_of_lines_that_end_together_stand_apart_and_within_the_plot(end):
    names = ["short", "a name of two rows", "a name that takes up three rows", "<s>$1"]
    chart = chart_of(*(line(name, place / 3, end) for place, name in enumerate(names)))
    layout = projector_figure(chart).layout
    assert layout.showlegend is False
    assert set(map(words, layout.yaxis2.ticktext)) == {*names[:3], "&lt;s&gt;&#36;1"}
    low, high = layout.yaxis.range
    pixels = (layout.height - layout.margin.t - layout.margin.b) / (high - low)
    edges = [low]
    for place, label in zip(layout.yaxis2.tickvals, layout.yaxis2.ticktext, strict=True):
        half = 1.3 * layout.yaxis2.tickfont.size * (label.count("<br>") + 1) / 2 / pixels
        edges += [place - half, place + half]
    assert all(below < above for below, above in pairwise([*edges, high]))


def test_a_line_that_ends_early_is_named_there_clear_of_a_line_that_passes():
    chart = chart_of(line("early", 0, 0.51), line("long", 1, *[0.5] * 9))
    layout = projector_figure(chart).layout
    [name] = layout.annotations
    assert (words(name.text), name.x, name.y) == ("early", 1, pytest.approx(0.51))
    assert name.ay < -name.font.size / 2  # Upward is negative.
    assert list(map(words, layout.yaxis2.ticktext)) == ["long"]


def test_a_legend_names_many_lines_and_any_that_is_undefined():
    many = [line(str(number), 0, number) for number in range(8)]
    for series in (many, [many[1], line("none", math.nan, math.nan)]):
        figure = projector_figure(chart_of(*series))
        assert figure.layout.showlegend is not False
        assert len([trace for trace in figure.data if trace.name]) == len(series)
