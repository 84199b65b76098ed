"""The files that the server makes of a page's chart."""

import io

import pytest
from pypdf import PdfReader

from tests.browser.test_exports import LAYERS, is_dark_on_white, saved, texts

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


def printed(pdf):
    (page,) = PdfReader(io.BytesIO(pdf)).pages
    return " ".join(page.extract_text().split())


def test_a_chart_is_saved_as_pdf_and_its_table_as_latex(server, open_page):
    page = open_page(f"{server.url}/structural_probe")
    expect(page.locator(f".st-key-{LAYERS} .y2tick text").first).to_be_visible()
    name, pdf = saved(page, "Save the chart as PDF", LAYERS)
    assert name.endswith("_ud-ewt.pdf")
    assert "on UD English EWT, with the original probe." in printed(pdf)
    name, table = saved(page, "Save the chart as LaTeX", LAYERS)
    assert name.endswith("_ud-ewt.tex")
    assert rb"\toprule" in table
    assert b"BERT-base" in table


def test_figure_2_is_saved_as_one_figure_with_its_panels(server, open_page):
    page = open_page(f"{server.url}/birds_eye?figure2=true", color_scheme="dark")
    pdf = printed(saved(page, "Save the chart as PDF")[1])
    svg = " ".join(texts(saved(page, "Save the chart as SVG")[1], ".//{*}text"))
    for title in ("Syntax: dependency trees", "Meaning: AMR graphs"):
        assert title in pdf
        assert title in svg
    assert is_dark_on_white(saved(page, "Save the chart as PNG")[1])
