import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from probing.corpus.formats import read_graphs
from probing.corpus.graph import Graph
from probing.exports import png
from probing.exports.standalone import standalone_svg
from probing.exports.tikz import tikz_document
from probing.exports.word_charts import depth_svg, heatmap_svg
from probing.figures.across import picture_svg
from probing.figures.amr_graph import amr_svg
from probing.figures.arcs import Arc, Diagram, Tree
from probing.figures.svg import INK, centred_text, document, element
from tests.sentence_support import AMR, exact_analysis

DIAGRAM = Diagram(
    ["Owls", "hunt", "猫"],
    Tree("Gold", [Arc(1, 0, "found", "nsubj"), Arc(1, 2, "missed", "obj")], 1),
    Tree("Probe", [Arc(1, 0, "right"), Arc(0, 2, "wrong", directed=False, changed=True)], None),
)
WORDS = ["<b>", "the", "$2", "the"]


def parts(svg, tag):
    return ElementTree.fromstring(svg).findall(f".//{{*}}{tag}")


def pixels(data):
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGBA"))


@pytest.mark.parametrize("picture", [picture_svg(DIAGRAM), amr_svg(read_graphs(AMR).graphs[0])])
def test_a_saved_picture_needs_no_style_sheet_and_no_page(picture):
    saved = standalone_svg(picture)
    assert not re.search(r"<style|currentColor|dominant-baseline|var\(", saved)
    assert [text.text for text in parts(saved, "text")] == [t.text for t in parts(picture, "text")]
    assert all(text.get("fill").startswith("#") for text in parts(saved, "text"))
    assert {path.get("fill") for path in parts(saved, "path")} == {"none"}


def test_colour_and_size_are_inherited_and_the_hover_style_is_left_out():
    inner = element("g", centred_text("x", 0, 10), color="#123456", font_size=20)
    texts = inner, centred_text("y", 0, 10), element("text", "z", y=10, fill="blue")
    style = element("style", "text { fill: red }")
    saved = standalone_svg(document(style, *texts, width=9, height=9, description=""))
    looks = [(text.get("fill"), text.get("y")) for text in parts(saved, "text")]
    assert looks == [("#123456", "17"), (INK, "15.6"), ("blue", "10")]
    assert "red" not in saved


def test_two_pictures_stand_one_under_the_other():
    one, two = (
        pixels(png.to_png(standalone_svg(*[picture_svg(DIAGRAM)] * count))) for count in (1, 2)
    )
    assert len(two) >= 2 * len(one)
    assert (two[: len(one)] == one).all()
    assert (two[-len(one) :] == one).mean() > 0.99


def test_a_png_is_opaque_and_has_its_text_on_a_machine_with_no_fonts(no_fonts):
    text = element("text", "Owls Ω Ж", y=20, fill="currentColor")
    image = pixels(png.to_png(standalone_svg(document(text, width=90, height=30, description=""))))
    assert (image[..., 3] == 255).all() and tuple(image[0, 0]) == (255,) * 4
    assert (image[..., :3] == list(bytes.fromhex(INK[1:]))).all(axis=-1).sum() > 200


def test_characters_that_no_font_has_are_named(no_fonts):
    assert png.font_note(["Zoë", "“Ωμέγα”", "Жук\u200b\ufe0f\u2003", "e\u0301"]) == ""
    assert "has 猫 😀, so" in png.font_note(["a猫", "Ω😀猫"])


@pytest.mark.parametrize(
    "character", ["\u0941", "\u093f", "\u05b7", "\U00016fe4", "\U00011f50", "\U000f0000"], ids=ascii
)
def test_marks_and_new_or_private_characters_are_named_too(no_fonts, character):
    assert f"has {character}, so" in png.font_note([f"mice{character}"])


def test_a_very_wide_picture_stays_within_what_viewers_open():
    image = Image.open(io.BytesIO(png.to_png(document(width=40_000, height=20, description=""))))
    assert image.size == (16_000, 8)


def test_tikz_has_every_edge_with_its_side_and_its_look():
    source = tikz_document([DIAGRAM, DIAGRAM._replace(above=None, changed_words=frozenset({2}))])
    first, second = source.split(r"\begin{dependency}")[1:]
    edges = re.findall(r"\\depedge\[(.*?), edge height.*\]\{(\d)\}\{(\d)\}\{(.*)\}", first)
    assert edges == [
        ("found arc", "2", "1", "nsubj"),
        ("missed arc", "2", "3", "obj"),
        ("edge below, right arc", "2", "1", ""),
        ("edge below, wrong arc, undirected arc, changed arc", "1", "3", r"$\times$"),
    ]
    assert re.findall(r"\\deproot.*\]\{(\d)\}", first) == ["2"]
    assert (second.count(r"\depedge"), second.count("{1}{3}{3}")) == (2, 1)
    assert all(rf"\depstyle{{{look}}}" in source for look in re.findall(r"(\w+ arc),", source))
    assert r"\standin{猫}{732B}" in source


def test_the_depth_plot_puts_each_word_at_its_depth():
    view = exact_analysis(Graph.from_heads(WORDS, [2, 0, 2, 3])).view(0)
    drawn = depth_svg(view, "Depth")
    assert [text.text for text in parts(drawn, "text") if text.text in WORDS] == WORDS
    lines = [line.get("points").split() for line in parts(drawn, "polyline")]
    ys = np.array([float(point.split(",")[1]) for line in lines[::2] for point in line])
    depths = (ys - ys.min()) / np.ptp(ys) * 3
    assert depths == pytest.approx([1, 0, 1, 2, 0, 1, 2, 3], abs=0.01)


def test_a_heatmap_gives_equal_distances_one_colour_and_neighbours_the_brightest():
    view = exact_analysis(Graph.from_heads(WORDS, [2, 0, 2, 3])).view(1)
    drawn = heatmap_svg(view, "reference", "Distances")
    cells = parts(drawn, "path")
    assert [path.get("d").count("M") for path in cells] == [4, 6, 4, 2]
    assert (cells[0].get("fill"), cells[-1].get("fill")) == ("rgb(253, 231, 37)", "rgb(68, 1, 84)")
