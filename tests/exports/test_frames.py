from xml.etree import ElementTree

import pytest

from probing.corpus.graph import Graph
from probing.exports.frames import geometry_table
from probing.exports.standalone import standalone_svg
from probing.figures.across import picture_svg
from probing.figures.arcs import Arc, Diagram, Tree, stressed
from probing.figures.sentence_geometry import geometry_figure
from probing.figures.svg import document
from tests.sentence_support import exact_analysis


def test_the_planes_table_is_in_the_trees_own_distances():
    words = ["<b>", "a-word-too-long-for-its-label", "hunt"]
    figure = geometry_figure(exact_analysis(Graph.from_heads(words, [0, 1, 2])), "paper")
    table = geometry_table(figure)
    exact = table[table["panel"] == "An exact embedding of the tree"]
    assert exact["word"].tolist() == words
    points = exact[["x", "y"]].to_numpy(float)
    assert ((points - points[0]) ** 2).sum(axis=1) == pytest.approx([0, 1, 2])
    assert len(table) == len(words) * (2 * len(figure.layers) + 1)


def test_a_stressed_edge_is_thicker_and_the_others_are_dimmed():
    tree = Tree("Gold", [Arc(1, 0, "plain"), Arc(1, 2, "plain")], None)
    picture = stressed(picture_svg(Diagram(["<b>", "hunt", "mice"], None, tree)), [(0, 1)])
    root = ElementTree.fromstring(standalone_svg(picture))
    arcs = [part for part in root.iter() if "arc" in part.get("class", "").split()]
    assert {arc.get("data-words"): arc.get("opacity") for arc in arcs} == {
        "1 0": None,
        "1 2": "0.55",
    }
    widths = [[path.get("stroke-width") for path in arc.findall(".//{*}path")] for arc in arcs]
    assert ["3" in each for each in widths] == [arc.get("data-words") == "1 0" for arc in arcs]
    assert "<b>" in root.itertext()


def test_pictures_stand_side_by_side():
    pictures = [document(width=w, height=h, description="") for w, h in ((100, 30), (50, 80))]
    root = ElementTree.fromstring(standalone_svg(*pictures, across=True))
    assert (root.get("width"), root.get("height")) == ("178", "92")
    assert root[2].get("transform") == "translate(122 6)"
