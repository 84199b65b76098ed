import csv
import io
import re
from urllib.parse import quote_plus
from xml.etree import ElementTree

import pytest
from PIL import Image

from probing.corpus.formats import read_graphs
from tests.browser.test_sentence import open_detail
from tests.sentence_support import MARKUP

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

TYPED = MARKUP.replace(" ", "")
DEPTHS, LAYERS = "sentence_depths", "figure-layers"


def saved(page, name, chart=""):
    """The name and the content of what a button gives, pressed by keyboard. `chart` is a key."""
    scope = page.locator(f".stVerticalBlock:has(> .st-key-{chart})") if chart else page
    with page.expect_download() as download:
        scope.get_by_role("button", name=name, exact=True).press("Enter")
    return download.value.suggested_filename, download.value.path().read_bytes()


def texts(svg, path):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).findall(path)]


def is_dark_on_white(png):
    image = Image.open(io.BytesIO(png)).convert("RGBA")
    return image.getpixel((1, 1)) == (255,) * 4 and image.convert("L").getextrema()[0] < 80


def test_typed_markup_is_text_in_every_file_saved_from_the_dark_theme(server, open_page):
    page = open_page(f"{server.url}/?text={quote_plus(MARKUP)}", color_scheme="dark")
    open_detail(page, "Depth")
    expect(page.locator(f".st-key-{DEPTHS} .xtick").first).to_be_attached()
    expect(page.get_by_text(re.compile("(Loading|Downloading) BERT"))).to_have_count(0)

    name, chart = saved(page, "Save the chart as SVG", DEPTHS)
    ticks = ".//{*}g[@class='xtick']/{*}text"
    assert name == "sentence-depths_bert-base-uncased-layer-6_ud-ewt.svg"
    assert "".join(texts(chart, ticks)) == TYPED
    for text in ElementTree.fromstring(chart).findall(".//{*}text"):
        assert "fill: rgb(49, 51, 63)" in text.get("style")
    assert is_dark_on_white(saved(page, "Save the chart as PNG", DEPTHS)[1])
    rows = csv.DictReader(io.StringIO(saved(page, "Save the chart as CSV", DEPTHS)[1].decode()))
    assert "".join(row["word"] for row in rows if row["series"] == "Reference depth") == TYPED

    open_detail(page, "Geometry")
    page.get_by_role("slider", name="Layer of the geometry view").press("Home")
    name, planes = saved(page, "Save the planes as SVG")
    assert name == "geometry-layer-0.svg"
    assert texts(planes, ".//{*}text")[0] == "Raw vectors, layer 0"
    on_show = page.locator(".plane text").all_text_contents()
    assert texts(planes, ".//{*}g[@class='point']/{*}text") == on_show
    assert is_dark_on_white(saved(page, "Save the planes as PNG")[1])
    assert saved(page, "Save the planes as CSV")[1].startswith(b"panel,word,x,y,variance kept")
    expect(page.locator(".planes figure").first).to_contain_text("layer 0")

    page.get_by_role("button", name="Download").press("Enter")
    name, tree = saved(page, "SVG")
    assert (name, "".join(texts(tree, ".//{*}text[@class='form']"))) == ("tree.svg", TYPED)
    assert is_dark_on_white(saved(page, "PNG")[1])
    assert rb"\textless{}b\textgreater{}" in saved(page, "LaTeX")[1]
    conllu = saved(page, "Reference as CoNLL-U")[1].decode()
    assert "".join(read_graphs(conllu).graphs[0].words) == TYPED
    assert conllu.startswith("# tree_origin = parser")


def test_a_result_chart_opens_on_five_lines_and_saves_them_all(server, open_page):
    page = open_page(f"{server.url}/structural_probe")
    chart = page.locator(f".st-key-{LAYERS} .js-plotly-plot")
    expect(chart.locator(".y2tick text, .annotation")).to_have_count(5)
    expect(chart).to_be_in_viewport(ratio=1)
    chart.hover()
    zoom = chart.get_by_role("button", name="Zoom")
    expect(zoom).to_be_in_viewport(ratio=0.9)  # Nothing cuts it off.
    box = chart.bounding_box()
    assert zoom.bounding_box()["y"] >= box["y"] + box["height"]
    svg, table = (saved(page, f"Save the chart as {kind}", LAYERS)[1] for kind in ("SVG", "CSV"))
    (said,) = texts(svg, ".//{*}text[@class='gtitle']")
    small_print = "on UD English EWT, with the original probe. Bands show the 95% bootstrap"
    assert re.search(small_print.replace(" ", " ?"), said)
    legend = texts(svg, ".//{*}text[@class='legendtext']")
    _, *rows = csv.reader(io.StringIO(table.decode()))
    assert list(dict.fromkeys(row[0] for row in rows)) == legend
    assert len(legend) > 5
    drawn = chart.evaluate("it => it.data.at(-1).y")
    assert [float(row[2]) for row in rows if row[0] == legend[0]] == pytest.approx(drawn)


def test_a_lesson_saves_the_frame_on_show(server, open_page):
    page = open_page(f"{server.url}/lessons?lesson=trees&step=1", color_scheme="dark")
    page.get_by_role("slider", name="Pair of words").press("ArrowRight")
    name, svg = saved(page, "Save the picture as SVG")
    assert name == "lesson-trees-1-frame-4.svg"
    parts = ElementTree.fromstring(svg).findall(".//*[@data-words]")
    lit = [part.get("data-words") for part in parts if "lit" in part.get("class").split()]
    on_show = page.locator(".shown .lit").evaluate_all("all => all.map(it => it.dataset.words)")
    assert lit == on_show != []
    assert is_dark_on_white(saved(page, "Save the picture as PNG")[1])
