from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing.figures.svg import document, element, number, text_width


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_makes_well_formed_xml_and_no_new_element(text):
    picture = document(element("text", text, id=text), width=1, height=1, description=text)
    assert len(list(ElementTree.fromstring(picture.encode()).iter())) == 2


@pytest.mark.parametrize("text", ["AT&T &amp; 3 < 5", '"/><script>x</script>', "]]> 'a' 猫"])
def test_text_and_attributes_show_as_typed(text):
    parsed = ElementTree.fromstring(element("text", text, data_label=text))
    assert (parsed.text, parsed.attrib) == (text, {"data-label": text})


def test_a_character_that_xml_forbids_is_visibly_replaced():
    assert element("text", "a\x01b") == "<text>a\ufffdb</text>"


def test_attributes_are_renamed_rounded_and_left_out():
    assert element("g", class_="a", font_size=1 / 3, x=None) == '<g class="a" font-size="0.33"/>'
    assert [number(value) for value in (0, 100, 2.5)] == ["0", "100", "2.5"]


def test_width_follows_the_script():
    assert text_width("猫犬", 10) == 20
    assert text_width("ii", 10) < text_width("oo", 10) < text_width("WW", 10) < 20
    assert text_width("e\u0301\u200b", 10) == text_width("e", 10)
