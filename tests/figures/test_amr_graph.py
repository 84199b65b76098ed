from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings

from probing.errors import ProbingError
from probing.figures.amr_graph import amr_svg, why_not_drawn
from probing.figures.graph_layout import boxes_needed, lay_out
from probing.figures.svg import text_width
from probing.figures.treebank import gold_pictures
from tests.amr_support import amr_graphs, read_one

SVG = "{http://www.w3.org/2000/svg}"
WANTS = """# ::tok The owl wants to sleep
(w / want-01~2 :ARG0 (o / owl~0,1) :ARG1 (s / sleep-01 :ARG0 o))"""


def draw(text):
    return ElementTree.fromstring(amr_svg(read_one(text)))


def parts(picture, kind):
    return [part for part in picture.iter() if kind in part.get("class", "").split()]


def labels(picture, kind):
    return [part.find(f"{SVG}text").text for part in parts(picture, kind)]


def boxes(picture):
    """Left, top, right and bottom of every node, role label and word."""
    shift = float(picture.find(f"{SVG}g").get("transform").removeprefix("translate(").split()[0])
    for kind, offset in (("node", shift), ("word", 0)):
        for part in parts(picture, kind):
            x, y, w, h = (
                float(part.find(f"{SVG}rect").get(k)) for k in ("x", "y", "width", "height")
            )
            yield x + offset, y, x + offset + w, y + h
    for text in (part.find(f"{SVG}text") for part in parts(picture, "edge")):
        x, y, size = (float(text.get(key)) for key in ("x", "y", "font-size"))
        half = text_width(text.text, size) / 2
        yield x + shift - half, y - size / 2, x + shift + half, y + size / 2


def test_nodes_and_words_carry_their_word_indices():
    picture = draw(WANTS)
    assert [node.get("data-words") for node in parts(picture, "node")] == ["2", "0 1", ""]
    assert [word.get("data-words") for word in parts(picture, "word")] == list("01234")
    assert labels(picture, "unaligned") == ["sleep-01", "to", "sleep"]
    assert ".lit" in picture.find(f"{SVG}style").text


def test_a_reentrancy_is_marked_and_the_picture_is_described():
    picture = draw(WANTS)
    assert labels(picture, "reentrant") == ["ARG0"]
    assert picture.get("role") == "img"
    assert "sleep-01 has ARG0 owl." in picture.get("aria-label")


def test_arrows_point_at_the_dependent_even_under_an_inverted_role():
    picture = draw("(o / owl :ARG0-of (h / hunt-01 :ARG1 (m / mouse)))")
    arrows = [edge.find(f"{SVG}polygon").get("transform") for edge in parts(picture, "edge")]
    assert [arrow.split("rotate")[1] for arrow in arrows] == ["(-90)", "(90)"]


def test_double_edges_cycles_and_loops_keep_every_label():
    picture = draw("(w / wash :ARG0 (c / cat :poss c :mod c :ARG2 (k / know :ARG3 w)) :ARG1 c)")
    assert sorted(labels(picture, "edge")) == ["ARG0", "ARG1", "ARG2", "ARG3", "mod, poss"]


def test_markup_shows_as_typed():
    picture = draw('# ::tok <b>ok</b> AT&T\n(a / <s> :x<y "</svg>")')
    assert labels(picture, "word") == ["<b>ok</b>", "AT&T"]
    assert labels(picture, "node") + labels(picture, "edge") == ["<s>", '"</svg>"', "x<y"]


def test_a_graph_with_markers_but_no_sentence_is_drawn():
    assert labels(draw("(o / owl~3)"), "unaligned") == ["owl"]


def ladder(depth, mentions):
    """A chain of nodes, each of which also points at the last one."""
    opened = "".join(f"(v{n} / owl{' :mod z' * mentions} :ARG0 " for n in range(depth))
    return read_one(f"{opened}(z / end){')' * depth}")


@pytest.mark.parametrize(("depth", "mentions"), [(1, 600), (60, 1)], ids=["many", "long"])
def test_a_graph_whose_edges_are_too_much_work_is_drawn_nowhere(depth, mentions):
    graph = ladder(depth, mentions)
    with pytest.raises(ProbingError, match=f"{len(graph.edges)} edges.*too dense"):
        amr_svg(graph)
    assert gold_pictures(graph) == []
    assert not why_not_drawn(ladder(60, 0))


def test_the_work_is_known_before_it_is_done():
    links = [(0, 1), (1, 2), (2, 3), (0, 3), (3, 1)]
    chains = lay_out([9] * 4, links, [9] * 5, 0).chains
    assert boxes_needed(4, links, 0) == len({box for chain in chains for box in chain})


@settings(max_examples=40)
@given(amr_graphs(max_concepts=60))
def test_nothing_overlaps_or_is_clipped_and_the_root_is_on_top(graph):
    picture = ElementTree.fromstring(amr_svg(graph))
    drawn = list(boxes(picture))
    for left, top, right, bottom in drawn:
        assert 0 <= left < right <= float(picture.get("width"))
        assert 0 <= top < bottom <= float(picture.get("height"))
    for a, b in combinations(drawn, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    assert sum(box[1] <= drawn[graph.root][1] for box in drawn) == 1


def test_a_tree_keeps_its_order_and_a_parent_stands_over_its_children():
    layout = lay_out([40] * 5, [(0, 1), (0, 2), (1, 3), (1, 4)], [20] * 4, root=0)
    x = [box.x for box in layout.nodes]
    assert x[3] < x[1] < x[4]
    assert x[1] < x[0] < x[2]
