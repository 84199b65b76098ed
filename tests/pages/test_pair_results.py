"""The shipped minimal pairs, as the Surprise page and the form of Your study show them."""

import json

import pytest
from streamlit.testing.v1 import AppTest

from probing.findings import pairs
from probing.study.catalog import find_study

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def only_shipped(monkeypatch, tmp_path):
    monkeypatch.setenv("PROBING_STUDIES", str(tmp_path))


def results_page():
    from pages.widgets.surprise.pairs import show_pair_results

    show_pair_results()


def test_the_page_shows_each_model_by_phenomenon_and_beside_its_uuas(monkeypatch):
    page = AppTest.from_function(results_page, default_timeout=120).run()
    assert not page.exception
    grid, beside = (json.loads(each.proto.spec) for each in page.get("plotly_chart"))
    gpt2 = find_study("ewt-gpt2")
    right = sum(each["right"].sum() for each in gpt2.pair_outcomes().values())

    column = grid["layout"]["xaxis"]["ticktext"].index("GPT-2")
    assert len(grid["data"][0]["z"]) == 1 + 12
    assert grid["data"][0]["z"][0][column] == pytest.approx(100 * right / 3350, abs=1e-3)
    row = beside["layout"]["yaxis"]["ticktext"].index("GPT-2")
    uuas = gpt2.select("uuas", variant="paper", layer=gpt2.best_layer("paper"))["value"].item()
    assert beside["data"][1]["x"][row] == pytest.approx(100 * uuas, abs=1e-3)
    text = " ".join(each.value for each in page.markdown)
    assert "allow no correlation" in text
    assert "not comparable with the surprisal" in text

    monkeypatch.setattr(pairs, "suite_rows", None)  # A second run must compute nothing.
    assert not page.run().exception


def form():
    import streamlit as st

    from pages.widgets.study_form import ask_settings

    st.text(ask_settings().as_flags())


def test_the_form_asks_for_pairs():
    page = AppTest.from_function(form, default_timeout=120).run()
    page.multiselect("measures").select("Minimal pairs (BLiMP)").run()
    page.number_input("pairs_per_suite").set_value(50).run()

    assert page.text[0].value.endswith("--probes pairs --pairs-per-suite 50")
