import re
import unicodedata
from xml.etree import ElementTree

import pytest

from probing.exports.tikz import tikz_document
from probing.figures.across import picture_svg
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
    svg = picture_svg(diagram(words))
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
    shown = re.findall(r"(?m)^    \{(?:\\textHebrew\{)?(.+?)\}+ ", body)
    edges = re.findall(r"\]\{(\d)\}\{(\d)\}\{(\w+)\}", body)
    assert shown == HEBREW[::-1]
    assert {(shown[int(a) - 1], shown[int(b) - 1], label) for a, b, label in edges} == {
        (HEBREW[arc.head], HEBREW[arc.dependent], arc.label) for arc in ARCS
    }


def test_a_bracket_faces_the_right_way_and_code_stays_as_typed():
    words = ["ינשוף", "(", "C++", "עכבר"]
    forms = ElementTree.fromstring(picture_svg(diagram(words))).findall(".//{*}text[@class='form']")
    assert [form.get("direction") for form in forms] == ["rtl", "rtl", None, "rtl"]
    assert re.findall(r"(?m)^    \{(.)\} ", tikz_document([diagram(words)])) == [")"]


def test_tikz_names_a_font_and_a_direction_for_each_script_that_it_holds():
    document = tikz_document([diagram(["ק.מ", "צד", "猫", "a_b"])])
    assert re.findall(r"(?m)^\\wordfont\{\\text(\w+)\}.*\{(\w+)\}$", document) == [
        ("Hebrew", "TRT"),
        ("CJK", "TLT"),
    ]
    assert r"{\textHebrew{מ}.\textHebrew{ק}}" in document
    assert "wordfont" not in tikz_document([diagram(["Owls", "hunt", "Mäuse", "."])])


# Ems, as Noto Sans sets them.
@pytest.mark.parametrize(
    ("word", "ems"),
    [
        ("自然语言处理", 6.0),
        ("대한민국의", 4.6),
        ("राष्ट्रपति", 2.65),
        ("किताब", 2.42),
        ("الحديقة", 2.95),
        ("широкую", 4.64),
        (unicodedata.normalize("NFD", "대한민국의"), 4.6),
    ],
)
def test_a_word_gets_its_true_width(word, ems):
    box = ElementTree.fromstring(picture_svg(Diagram([word], None, Tree("", [], None)))).find(
        ".//{*}rect"
    )
    assert ems <= (float(box.get("width")) - 12) / 18 <= 1.35 * ems
