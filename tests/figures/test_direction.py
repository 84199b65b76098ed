import re
from xml.etree import ElementTree

import pytest

from probing.exports.tikz import tikz_document
from probing.figures.arcs import Arc, Diagram, Tree
from tests.figures.support import word_places

HEBREW = ["ינשוף", "צד", "עכבר", "."]
ARCS = [Arc(1, 0, "found", "nsubj"), Arc(1, 2, "found", "obj"), Arc(1, 3, "unscored", "punct")]


def diagram(words):
    return Diagram(words, Tree("Above", ARCS, 1), Tree("Below", ARCS[:2], 1))


@pytest.mark.parametrize(
    ("words", "backwards"), [(HEBREW, True), (["Say", "שלום", "now", "."], False)]
)
def test_words_run_as_they_are_read_and_each_arrow_meets_its_own(words, backwards):
    svg = diagram(words).svg()
    places = word_places(svg)
    assert places == sorted(places, reverse=backwards)
    arcs = [g for g in ElementTree.fromstring(svg).iter() if g.get("class", "").startswith("arc ")]
    assert len(arcs) == 7
    for arc in arcs:
        tip = float(arc.find("{*}polygon").get("points").split()[0])
        nearest = min(range(4), key=lambda word: abs(places[word] - tip))
        assert nearest == int(arc.get("data-words").split()[-1])


def test_tikz_gets_the_last_word_first():
    body = tikz_document([diagram(HEBREW)]).partition(r"\begin{deptext}")[2]
    shown = re.findall(r"(?m)^    \{(.+?)\} ", body)
    edges = re.findall(r"\]\{(\d)\}\{(\d)\}\{(\w+)\}", body)
    assert shown == HEBREW[::-1]
    assert {(shown[int(a) - 1], shown[int(b) - 1], label) for a, b, label in edges} == {
        (HEBREW[arc.head], HEBREW[arc.dependent], arc.label) for arc in ARCS
    }
