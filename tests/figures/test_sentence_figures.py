import html
import random
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest

from probing.corpus.graph import Graph
from probing.figures import arc_layout
from probing.figures.sentence_charts import depth_figure, distance_figures
from probing.figures.sentence_strip import uuas_strip
from probing.figures.sentence_tree import tree_svg
from probing.figures.svg import text_width
from tests.sentence_support import MARKUP, exact_analysis
from tests.support import random_tree

GOLD = Graph.from_heads(
    ["The", "owl", "saw", "mice", "."], [2, 3, 0, 3, 3], ["det", "nsubj", "root", "obj", "punct"],
    ["DET", "NOUN", "VERB", "NOUN", "PUNCT"],
)  # fmt: skip


def classed(parent, name):
    return [part for part in parent.iter() if name in part.get("class", "").split()]


def drawn(view):
    return ElementTree.fromstring(tree_svg(view))


def arcs(picture, side):
    (group,) = classed(picture, side)
    return {arc.get("data-words"): arc.get("class").split()[-1] for arc in classed(group, "arc")}


def test_both_trees_mark_their_agreements_and_misses():
    picture = drawn(exact_analysis(GOLD, Graph.from_heads(GOLD.words, [2, 0, 2, 2, 2])).view())
    assert arcs(picture, "above") == {
        "1 0": "found", "2 1": "found", "2 3": "missed", "2 4": "unscored", "2": "plain",
    }  # fmt: skip
    assert arcs(picture, "below") == {"1 0": "right", "1 2": "right", "1 3": "wrong", "1": "wrong"}
    assert len(classed(classed(picture, "below")[0], "cross")) == 1
    assert "saw to mice (obj, missed)" in picture.get("aria-label")


def test_an_edge_that_is_scored_across_a_punctuation_head_is_drawn():
    tree = Graph.from_heads(["a", "-", "b"], [0, 1, 2], upos=["NOUN", "PUNCT", "NOUN"])
    assert arcs(drawn(exact_analysis(tree).view()), "above")["0 2"] == "found"


def test_markup_stays_text_in_every_figure():
    words = [*MARKUP.split(), "%{y}"]
    tree = Graph.from_heads(words, range(len(words)), ["<i>"] * len(words))
    view = exact_analysis(tree).view()
    assert [form.text for form in classed(drawn(view), "form")] == words
    for figure in (depth_figure(view), *distance_figures(view).values()):
        ticks = figure.layout.xaxis.ticktext
        assert [html.unescape(tick) for tick in ticks] == words
        assert not any(mark in f"{ticks}{figure.data[0].customdata}" for mark in ("<", "$", "%{"))


def test_a_repeated_word_keeps_its_three_places():
    view = exact_analysis(Graph.from_heads(["the"] * 3, [2, 0, 2])).view()
    assert len({form.get("x") for form in classed(drawn(view), "form")}) == 3
    reference, probe, root = depth_figure(view).data
    assert (reference.x, reference.y, probe.y, root.x) == ((0, 1, 2), (1, 0, 1), (1, 0, 1), (1,))
    for heatmap in distance_figures(view).values():
        assert heatmap.layout.xaxis.tickvals == heatmap.layout.yaxis.tickvals == (0, 1, 2)
        assert heatmap.data[0].z.tolist() == [[0, 1, 2], [1, 0, 1], [2, 1, 0]]


@pytest.mark.parametrize("length", [1, 2, 45])
def test_nothing_is_clipped_and_words_stay_put_between_layers(length):
    words = ["Pneumonoultramicroscopic" * 2, *["a"] * (length - 1)]
    heads = [0] * length
    for edge in random_tree(random.Random(1), length).edges:
        heads[edge.dependent] = edge.head + 1
    analysis = exact_analysis(Graph.from_heads(words, heads, ["compound:prt"] * length))
    picture = drawn(analysis.view())
    for text in (part for part in picture.iter() if part.tag.endswith("text") and part.text):
        assert 0 < float(text.get("y")) < float(picture.get("height"))
    places = [float(form.get("x")) for form in classed(picture, "form")]
    halves = [text_width(word, 18) * 0.95 / 2 for word in words]
    assert places[0] > halves[0]
    assert places[-1] + halves[-1] < float(picture.get("width"))
    assert all(b - a > x + y for (a, x), (b, y) in pairwise(zip(places, halves, strict=True)))
    assert places == [float(form.get("x")) for form in classed(drawn(analysis.view(0)), "form")]


@pytest.mark.parametrize("seed", range(5))
def test_overlapping_arcs_never_share_a_level(seed):
    spans = [tuple(sorted(edge[:2])) for edge in random_tree(random.Random(seed), 15).edges]
    for (a, first), (b, second) in combinations(
        zip(spans, arc_layout.levels(spans), strict=True), 2
    ):
        assert first != second or max(a[0], b[0]) >= min(a[1], b[1])


def test_a_label_steps_aside_from_a_line_that_crosses_it():
    assert arc_layout.label_place(0, 200, 40, [10]) == 100
    assert arc_layout.label_place(0, 200, 40, [90]) == 145


def test_the_strip_spans_the_slider_and_marks_the_layer():
    strip = ElementTree.fromstring(uuas_strip({0: 0.5, 4: 1, 8: 0.25}, 4, 0.4, "blue"))
    bars = [bar[-1] for bar in classed(strip, "bar")]
    assert [bar.get("x") for bar in bars] == ["0%", "50%", "100%"]
    assert [float(bar.get("height")) / float(bars[1].get("height")) for bar in bars] == [
        0.5,
        1,
        0.25,
    ]
    assert [bar.get("data-layer") for bar in classed(strip, "chosen")] == ["4"]
