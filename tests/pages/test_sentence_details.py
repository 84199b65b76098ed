"""The details under the Sentence page's picture, which are drawn only once they are opened."""

import pytest

from tests.pages.support import open_details
from tests.pages.test_sentence import link, rerun, visit
from tests.release.support import BACKGROUND_LOAD


@pytest.fixture(autouse=True)
def no_model(monkeypatch):
    monkeypatch.setattr(BACKGROUND_LOAD, lambda: None)


def drawn(page):
    charts = [chart.proto.id.partition("sentence_")[2] for chart in page.get("plotly_chart")]
    components = [each.proto.component_name for each in page.get("bidi_component")]
    return charts + [name for name in components if name == "sentence_planes"]


def test_a_detail_is_drawn_once_it_is_opened_and_stays_open():
    page = visit(variant="labelled")
    assert drawn(page) == []
    assert not [button for button in page.button if button.label == "JSON"]
    assert drawn(open_details(page, "geometry")) == ["sentence_planes"]
    assert drawn(open_details(page, "relations")) == ["relations", "sentence_planes"]
    text = page.text_area[0].value
    assert drawn(rerun(page.text_area[0].set_value(""))) == []
    assert drawn(rerun(page.text_area[0].set_value(text)))[-1] == "sentence_planes"


def test_a_link_to_an_overlay_opens_its_detail_which_outlasts_the_overlay():
    page = visit(overlay_layers="2")
    assert drawn(page) == ["depths"]
    page = rerun(page.multiselect(key="sentence_layers_overlaid").set_value([]))
    assert (drawn(page), link(page)) == (["depths"], {})
