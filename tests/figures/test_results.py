"""Charts of findings as Plotly figures, and the Worm's Eye diagram."""

import math
from xml.etree import ElementTree

import pytest

from probing.corpus.graph import Edge
from probing.figures.across import picture_svg
from probing.figures.palette import BLUE, model_colour
from probing.figures.perturbed_nodes import perturbed_diagram
from probing.figures.results import result_figure
from probing.figures.series_style import style_of
from probing.findings.example import WorkedExample
from probing.findings.exhibit import Chart, Repeat, Series
from probing.findings.points import mean_of
from tests.findings.made_studies import BERT


def point(x, *values, flag=""):
    return mean_of((Repeat(repeat, value, flag) for repeat, value in enumerate(values)), x)


def named(figure):
    return {trace.name: trace for trace in figure.data}


def test_lines_mark_doubts_and_leave_gaps():
    points = [point(0, 0.1, 0.3), point(1, 0.5, math.nan), point(2, 1.4, 1.6, flag="still rising")]
    flat = Series("position", "position", [point(0, 0.9, flag="diverged")], "control", flat=True)
    figure = result_figure(Chart("lines", [Series("bert", BERT, points), flat], "x", "y"))
    traces = named(figure)
    assert traces["bert"].y == (0.2, None, 1.5)
    assert traces["bert"].marker.symbol == ("circle", "circle", "circle-open")
    assert "flagged: still rising" in traces["bert"].hovertext[2]
    assert (traces["bert, single repeats"].x, traces["bert, single repeats"].y) == ((1,), (0.5,))
    assert (traces["position†"].x, traces["position†"].y) == ((0, 1, 2), (0.9,) * 3)
    bands = [trace.y for trace in figure.data if trace.fill]
    assert bands == [(each.low, each.high) for each in points[::2]]


def test_a_one_layer_study_alone_is_still_a_line():
    series = Series("glove", "static:glove", [point(0, 0.25)], "baseline", flat=True)
    [trace] = result_figure(Chart("lines", [series], "x", "y", percent=True)).data
    assert trace.y == (25, 25)
    assert trace.x[0] < trace.x[1]


def test_a_model_keeps_its_colour_and_its_studies_differ_by_more():
    styles = [style_of(Series("", BERT, [], variation=variation)) for variation in range(4)]
    assert styles[0].colour == model_colour(BERT) == BLUE
    assert len({style.dash for style in styles}) == len({style.symbol for style in styles}) == 4
    baselines = [f"{kind}:{BERT}" for kind in ("untrained", "embeddings", "decay0", "proj0")]
    together = [BERT, "openai-community/gpt2", "position", "tag-window", "wrong-graph", *baselines]
    assert len(set(map(model_colour, together))) == len(together)


def test_boxes_show_every_repeat_and_no_box_for_an_undefined_mean():
    points = [point("JJ", 0.1, 0.2, 0.6), point("DT", 0.3, math.nan)]
    figure = result_figure(Chart("boxes", [Series("groups", BERT, points)], "", "MIL"))
    assert [trace.y for trace in figure.data if trace.type == "box"] == [(0.1, 0.2, 0.6)]
    assert named(figure)["DT"].y == (0.3,)
    assert figure.layout.xaxis.ticktext == ("JJ", "DT<br>(undefined)")


def test_bars_side_by_side_share_a_scale_that_holds_them_all():
    low, high = (Chart("bars", [Series("", BERT, [point("a", v)])], "", "") for v in (-0.3, 1.7))
    first, second = (result_figure(chart, [low, high]).layout.xaxis.range for chart in (low, high))
    assert first == second
    assert first[0] < -0.3 and first[1] > 1.7


@pytest.mark.parametrize("kind", ["lines", "boxes", "bars", "dots", "grid"])
def test_names_stay_text(kind):
    name = "<s>$a$"
    series = Series(name, name, [point(0 if kind == "lines" else name, 0.1, 0.2, flag=name)])
    written = repr(result_figure(Chart(kind, [series], "x", "y")).to_dict())
    assert "&lt;s&gt;&#36;a&#36;" in written
    assert "<s>" not in written


def test_the_diagram_marks_the_perturbed_words():
    arcs = (Edge(1, 0, "nsubj"), Edge(1, 2, "obj"))
    words, tags = ("Owls", "hunt", "<b>"), ("NNS", "VBP", "NNS")
    example = WorkedExample(words, tags, arcs, frozenset(arcs[1:]), frozenset({1, 2}), "")
    picture = ElementTree.fromstring(picture_svg(perturbed_diagram(example)))
    assert [g[1].text for g in picture.findall("*[@class='word marked']")] == ["hunt", "<b>"]
    assert [g.get("data-words") for g in picture.findall(".//*[@class='arc marked']")] == ["1 2"]
    assert picture.find("*[@class='below']") is None
