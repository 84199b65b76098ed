"""Penn-style brackets, as people have them."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probing import Graph, ProbingError
from probing.corpus.brackets import read_brackets, write_brackets
from probing.corpus.formats import detect_format, read_graphs
from probing.corpus.nested import words_under

SEEDED = settings(derandomize=True, deadline=None, max_examples=150)
OWLS = "(S (NP (NNS Owls)) (VP (VBP hunt) (NP (JJ small) (NNS mice))) (. .))"
INDENTED = """( (S
    (NP-SBJ-1 (NNS Owls) )
    (VP (VBP hunt)
      (NP=2 (JJ small) (NNS mice) )
      (ADVP-TMP (-NONE- *T*-1) ))
    (. .) ))
"""
HEADER = "*x*x*x*x*\n*x*  A licence (1995)  *x*\n\n"


def same(graphs):
    return [replace(graph, line=0) for graph in graphs]


def test_a_tree_has_known_nodes_distances_and_depths():
    tree = Graph.from_brackets(OWLS)

    assert tree.words == ("Owls", "hunt", "small", "mice", ".")
    assert tree.xpos == ("NNS", "VBP", "JJ", "NNS", ".")
    assert [node.label for node in tree.nodes[5:]] == ["S", "VP", "NP"]
    assert words_under(tree)[5:] == [(0, 1, 2, 3, 4), (1, 2, 3), (2, 3)]
    assert tree.depths().tolist() == [1, 2, 3, 3, 1]
    assert tree.distances()[0].tolist() == [0, 3, 4, 4, 2]
    assert tree.punctuation().tolist() == [False] * 4 + [True]


@pytest.mark.parametrize(
    "text",
    [
        f"( {OWLS} )",
        f"({OWLS})",
        f"(ROOT {OWLS})",
        f"(TOP {OWLS})",
        OWLS.replace(" (", "("),
        INDENTED,
        INDENTED.replace("\n", "\r\n"),
        INDENTED.replace("\n", "\n\n"),
        "\n".join(map(str.strip, INDENTED.splitlines())),
        OWLS.replace(" (VP", "\n(VP").replace(" (.", "\n(."),
        OWLS.replace(" (VP", "\n   (VP"),
        "    " + INDENTED.replace("\n", "\n    "),
        HEADER + INDENTED,
        f"# sentence 1\n<S ID=1>\n{OWLS}\n</S>",
        f"```\n{OWLS}\n```",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_every_layout_gives_the_same_trees(text, gap):
    reading = read_graphs(gap.join([text.rstrip()] * 3))

    assert (reading.format, reading.skipped) == ("brackets", [])
    assert same(reading.graphs) == same([Graph.from_brackets(OWLS)] * 3)


def test_escapes_become_words_and_a_students_tree_needs_no_tags():
    escaped = Graph.from_brackets(
        r"(NP (-LRB- -LRB-) (NN and\/or) (-RRB- -RRB-) (NN f-LRB-x-RRB-))"
    )
    bare = read_graphs("(S (NP the owl) (VP hunts (NP small mice)) .)").graphs[0]

    assert escaped.words == ("(", "and/or", ")", "f(x)")
    assert bare.depths().tolist() == [2, 2, 2, 3, 3, 1]
    assert bare.punctuation().tolist() == [False] * 5 + [True]


@pytest.mark.parametrize(
    "good", [OWLS, f"( {OWLS} )", INDENTED.rstrip(), OWLS.replace(" (VP", "\n  (VP")]
)
@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:-1],
        lambda text: text + ")",
        lambda text: text.replace("(VBP hunt)", "(VBP hunt))"),
        lambda text: text.replace("(VBP hunt)", "VBP hunt)"),
        lambda text: text.replace("(VBP hunt)", "(VBP)"),
        lambda text: text[: text.index("(JJ")],
    ],
)
def test_a_bad_tree_is_skipped_with_its_line_and_hides_no_other(good, damage):
    reading, height = read_graphs("\n".join([good, damage(good), good])), good.count("\n") + 1

    assert same(reading.graphs) == same([Graph.from_brackets(OWLS)] * 2)
    assert len(reading.skipped) == 1
    assert height < reading.skipped[0].line <= 2 * height


@pytest.mark.parametrize(
    "prose",
    [
        "(BBC News) The storm has passed.",
        "(see the table (below))",
        "(A) Cells grew (B) and died.",
        "(see Smith, 2019; Jones, 2020);",
        "Owls (Strigiformes) hunt.",
    ],
)
def test_prose_with_brackets_stays_prose(prose):
    assert detect_format(prose) is None


def test_nesting_has_a_limit():
    def nested(levels):
        return "(S (X a) " * (levels - 1) + "(X a)" + ")" * (levels - 1)

    deepest = read_brackets(nested(200)).graphs[0]

    assert same(read_brackets(write_brackets(deepest)).graphs) == same([deepest])
    assert "over 200 levels" in read_brackets(nested(100_000)).skipped[0].reason


def test_a_graph_that_brackets_cannot_hold_is_refused():
    with pytest.raises(ProbingError, match="leaves"):
        write_brackets(Graph.from_heads(["Owls", "hunt"], [2, 0]))


WORDS = st.text("ab/(é).,#;*%$<", min_size=1, max_size=4).map(
    lambda word: word.replace("(", "-LRB-").replace(")", "-RRB-")
)
TREES = st.recursive(
    st.builds("({} {})".format, st.sampled_from(["NN", "PRP$", "-LRB-", ".", "NP"]), WORDS),
    lambda parts: st.builds(
        lambda label, children: f"({label} {' '.join(children)})",
        st.sampled_from(["S", "NP-SBJ", "VP"]),
        st.lists(parts, min_size=1, max_size=4),
    ),
)


@SEEDED
@given(TREES)
def test_any_tree_survives_writing_and_reading(text):
    tree = Graph.from_brackets(text)

    assert same(read_graphs(write_brackets(tree) + OWLS).graphs)[0] == same([tree])[0]


@SEEDED
@given(st.lists(TREES, min_size=3, max_size=3), st.data())
def test_a_damaged_file_gives_trees_or_a_located_error(texts, data):
    lines = [f"( {text} )" for text in texts]
    start = data.draw(st.integers(0, len(lines[1])))
    stop = data.draw(st.integers(start, len(lines[1])))
    lines[1] = lines[1][:start] + data.draw(st.text("() x", max_size=3)) + lines[1][stop:]

    reading = read_brackets("\n".join(lines))

    ends = reading.graphs[0], reading.graphs[-1]
    assert same(ends) == same(map(Graph.from_brackets, texts[::2]))
    assert {skipped.line for skipped in reading.skipped} <= {2}
    assert (
        len(reading.graphs) > 2
        or reading.skipped
        or not lines[1].strip()
        or lines[1].strip()[0] in "#;%*<"
    )
