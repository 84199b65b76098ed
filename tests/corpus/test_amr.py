import re

import pytest

from probing.corpus.amr import write_penman
from probing.corpus.amr.nesting import reentrant_edges
from probing.corpus.amr.reader import read_penman
from probing.corpus.formats import read_file
from probing.corpus.graph import Edge, Node
from probing.limits import MAX_NESTING
from tests.amr_support import WANTS, read_one, unlocated

LAST = "(z / zebra :mod (y / young))"


def roots(reading):
    return [graph.nodes[graph.root].label for graph in reading.graphs]


def triples(graph):
    return [(graph.nodes[h].label, role, graph.nodes[d].label) for h, d, role in graph.edges]


def words_of(graph):
    return {node.label: node.words for node in graph.nodes if node.words}


def refusal(text):
    reading = read_penman(text)
    assert reading.graphs == []
    (skipped,) = reading.skipped
    return skipped


def test_a_reentrancy_is_one_node_with_two_edges():
    graph = read_one(WANTS)
    assert (graph.kind, graph.id, graph.line, graph.root) == ("amr", "wants", 1, 0)
    assert graph.words == ("The", "owl", "wants", "to", "sleep", ".")
    assert graph.nodes == (
        Node("want-01", (), "w"),
        Node("owl", (), "o"),
        Node("sleep-01", (), "s"),
    )
    assert graph.edges == (Edge(0, 1, "ARG0"), Edge(0, 2, "ARG1"), Edge(2, 1, "ARG0"))
    assert reentrant_edges(graph) == {2}


def test_a_variable_may_be_used_before_it_is_defined():
    graph = read_one("(w / want-01 :ARG0 o :ARG1 (s / sleep-01 :ARG0 (o / owl)))")
    assert len(graph.nodes) == 3
    assert ("want-01", "ARG0", "owl") in triples(graph)


def test_inverted_roles_point_the_normal_way_but_consist_of_is_not_inverted():
    graph = read_one("# ::tok a b\n(r / ring :ARG0-of~e.1 (s / shine-01) :consist-of (g / gold))")
    assert triples(graph) == [("shine-01", "ARG0", "ring"), ("ring", "consist-of", "gold")]
    assert words_of(graph) == {}


def test_cycles_loops_and_double_edges_are_kept():
    graph = read_one("(w / wash-01 :ARG0 (c / cat :poss c :ARG0-of (k / know-01 :ARG1 w)) :ARG1 c)")
    assert sorted(triples(graph)) == [
        ("cat", "poss", "cat"),
        ("know-01", "ARG0", "cat"),
        ("know-01", "ARG1", "wash-01"),
        ("wash-01", "ARG0", "cat"),
        ("wash-01", "ARG1", "cat"),
    ]


def test_equal_constants_are_separate_nodes():
    graph = read_one(
        '(m / multi-sentence :snt1 (a / go :polarity -) :snt2 (b / be :polarity - :x "a"))'
    )
    assert [node.label for node in graph.nodes if not node.variable] == ["-", "-", '"a"']


def test_markers_and_strings_that_look_like_them():
    graph = read_one('# ::snt use std::vector now ok\n(u / use-01~e.0 :value "a~b"~e.2,3 :li 1~1)')
    assert graph.words == ("use", "std::vector", "now", "ok")
    assert words_of(graph) == {"use-01": (0,), '"a~b"': (2, 3), "1": (1,)}


def test_a_marker_on_a_second_mention_belongs_to_its_node():
    graph = read_one("# ::tok Cats wash themselves\n(w / wash-01 :ARG0 (c / cat~e.0) :ARG1 c~e.2)")
    assert words_of(graph) == {"cat": (0, 2)}


ADDRESSED = "(w / want-01 :ARG0 (o / owl) :ARG1 (s / sleep-01 :ARG0 o :polarity -))"


@pytest.mark.parametrize(
    "comments",
    [
        "# ::alignments 0-1.1 1-1 2-1.2.2 2-1.2.2.r 3-1.2.r 3-1.2",
        "# ::alignments 0-1|0.0 1-2|0 2-3|0.1.0 3-4|0.1 ::annotator Aligner ::date 2020",
        "# ::node\t0\twant-01\t1-2\n# ::node\t0.0\towl\t0-1\n# ::node\t0.1\tsleep-01\t3-4\n"
        "# ::node\t0.1.0\t-\t2-3\n# ::root\t0\twant-01\n# ::edge\twant-01\tARG0\towl\t0\t0.0",
        "# ::node\tw\twant-01\t1-2\n# ::node\to\towl\t0-1\n# ::node\t7\tsleep-01\t3-4\n"
        "# ::node\t8\t-\t2-3",
    ],
    ids=["isi", "jamr", "jamr-nodes", "named-nodes"],
)
def test_alignments_in_comments(comments):
    graph = read_one(f"# ::tok Owls want no sleep\n{comments}\n{ADDRESSED}")
    assert words_of(graph) == {"owl": (0,), "want-01": (1,), "-": (2,), "sleep-01": (3,)}


def test_a_jamr_span_covers_each_of_its_nodes():
    text = '# ::tok New York\n# ::alignments 0-2|0+0.0\n(c / city :name (n / name :op1 "NY"))'
    assert words_of(read_one(text)) == {"city": (0, 1), "name": (0, 1)}


def test_a_tag_with_attributes_counts_as_one_word():
    graph = read_one('# ::tok see @<ref kind="fig" id="F2"> 2 </ref> a < b c="d">\n(t / two~e.2)')
    assert graph.words == (
        "see",
        '@<ref kind="fig" id="F2">',
        "2",
        "</ref>",
        "a",
        "<",
        "b",
        'c="d">',
    )
    assert read_one(write_penman(graph)) == graph


def test_markers_outrank_an_alignments_line():
    assert words_of(read_one("# ::tok a b\n# ::alignments 0-1\n(o / owl~e.1)")) == {"owl": (1,)}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("# ::snt Owls sleep.\n# ::tok Owl s sleep.\n(s / sleep-01)", ("Owl", "s", "sleep.")),
        ("# ::snt Yes, owls sleep.\n(s / sleep-01~e.2)", ("Yes,", "owls", "sleep.")),
        ("# ::id 1 ::snt a :: b ::date today\n(s / sleep-01)", ("a", "::", "b")),
        ("#::snt\tOwls\u2028sleep\n(s / sleep-01)", ("Owls", "sleep")),
        ("# ::tok <i> a </i> @-@ b\n(s / sleep-01)", ("<i>", "a", "</i>", "@-@", "b")),
        ("(s / sleep-01)", ()),
    ],
)
def test_where_the_words_come_from(text, words):
    assert read_one(text).words == words


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff# A header\n# of two lines\n\n{WANTS}\n{LAST}\n",
        f"{WANTS}{LAST}",
        f"{WANTS}\n{LAST}".replace("\n", "\r\n"),
        f"{WANTS}\n{LAST}".replace("\n", "\n\n"),
        f"{WANTS}\u00a0\n{LAST}\n# the end".replace("    ", "\u00a0\u00a0"),
        f"{WANTS.rstrip()} {LAST} # a remark",
        f"{WANTS}\n{LAST}".replace("    :ARG1", "    # a remark (\n    :ARG1"),
        f"{WANTS}\n{LAST}".replace(":ARG1 (", ":ARG1\n(").replace("    ", ""),
    ],
    ids=["header", "no-gap", "crlf", "spaced", "nbsp", "one-line", "inner-comment", "unindented"],
)
def test_layout_changes_nothing(text):
    reading = read_penman(text)
    assert reading.skipped == []
    assert list(map(unlocated, reading.graphs)) == [unlocated(read_one(t)) for t in (WANTS, LAST)]


def test_curly_quotes_are_quotes():
    assert read_one("(n / name :op1 “New York”)").nodes[1].label == '"New York"'


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\n# ::id next\n"])
@pytest.mark.parametrize(
    ("damaged", "line", "reason"),
    [
        ("(a / ant :mod (b / big)", 2, "lacks 1 closing bracket"),
        ("(a / ant\n  :mod", 2, "lacks 1 closing bracket"),
        ("(a / ant\n  :mod (b / big)))", 3, "closes nothing"),
        ("(a / ant)\n)", 3, "closes nothing"),
        ("(a / ant\n  :mod (b / big))\n  :quant 2)", 3, "closed before ':quant'"),
        ("a / ant\n  :mod (b / big))", 2, "outside any graph"),
        ("Some prose (with brackets) here", 2, "outside any graph"),
        ("(a / ant\n  (b / big)\n  (c / calm))", 3, "expected a role"),
        ("(a / red ant)", 2, "found 'ant'"),
        ('(a / ant\n  :value "big)', 3, "not closed"),
        ("(a / ant :mod)", 2, "':mod' has no value"),
        ("(a / ant : 5)", 2, "has no name"),
        ("(a / )", 2, "needs a variable"),
        ("()", 2, "needs a variable"),
        ("(a / ant\n  :poss b2)", 3, "'b2' names no node"),
        ("(c / chase-01 :ARG0 (d / dog)\n  :ARG1 (d / duck))", 3, "'d' names two nodes"),
        ("# ::snt Ants are big\n(a / ant~e.9)", 3, "'~e.9' points past the sentence's 3 words"),
        ("# ::snt Ants are big\n(a / ant :mod~e.3 (b / big))", 3, "'~e.3' points past"),
        ("(a / ant~e.1-3)", 2, "'~e.1-3' is not a list"),
        (f"(a / ant~e.{'9' * 5000})", 2, "is not a list"),
        ("(a~e.1 / ant)", 2, "follows 'a'"),
        ("# ::tok Ants\n# ::alignments 4-1\n(a / ant)", 3, "'4-1' points past"),
        ("# ::tok Ants\n# ::alignments 0-1.1\n(a / ant)", 3, "leads to no node"),
        ("# ::tok Ants\n# ::alignments 0-999999999|0\n(a / ant)", 3, "spans 999999999 words"),
        ("# ::tok Ants\n# ::alignments ant=0\n(a / ant)", 3, "neither ISI's"),
        ("# ::tok Ants\n# ::node\t0\tbee\t0-1\n(a / ant)", 3, "leads to no node"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_graph_is_located_and_hides_no_other(damaged, line, reason, gap):
    reading = read_penman(f"(f / first)\n{damaged}{gap}{LAST}\n")
    assert roots(reading) == ["first", "zebra"]
    (skipped,) = reading.skipped
    assert skipped.line == line
    assert reason in skipped.reason


@pytest.mark.parametrize("kept", range(len("# ::id w"), len(WANTS) - 1, 7))
def test_a_file_cut_short_reports_its_last_graph(kept):
    reading = read_penman(f"{LAST}\n\n{WANTS[:kept]}")
    assert roots(reading) == ["zebra"]
    assert [skipped.line >= 3 for skipped in reading.skipped] == [True]


def test_a_sentence_that_lost_its_graph_does_not_take_the_next():
    reading = read_penman(f"# ::id lost\n# ::snt Ants march.\n\n{WANTS}")
    assert [graph.id for graph in reading.graphs] == ["wants"]
    assert [(line, "no graph" in reason) for line, reason in reading.skipped] == [(1, True)]


def nested(depth):
    return "".join(f"(n{level} / node :mod " for level in range(depth)) + "1" + ")" * depth


def test_nesting_up_to_the_limit_is_read_and_written():
    graph = read_one(nested(MAX_NESTING))
    assert read_one(write_penman(graph)) == graph
    for depth in (MAX_NESTING + 1, 5000):
        assert "more than 200 levels" in refusal(nested(depth)).reason


def test_writing_keeps_the_nesting_and_adds_the_words():
    graph = read_one('# ::snt Max barks\n(d / dog :ARG0-of (b / bark-01~e.1) :name "Max"~e.0)')
    assert write_penman(graph) == (
        "# ::snt Max barks\n# ::tok Max barks\n"
        '(d / dog\n    :ARG0-of (b / bark-01~e.1)\n    :name "Max"~e.0)\n\n'
    )


def test_the_little_prince_loads_whole_and_keeps_its_tokens(corpora):
    (path,) = (corpora / "little-prince").glob("*.txt")
    reading = read_file(path)
    assert (len(reading.graphs), reading.skipped) == (1562, [])
    sentences = re.findall("::snt (.*)", path.read_text(encoding="utf-8"))
    assert [list(graph.words) for graph in reading.graphs] == [s.split() for s in sentences]


@pytest.mark.parametrize("split", ["dev", "test"])
def test_bio_loads_whole_and_its_markers_equal_its_alignments_lines(corpora, split):
    text = (corpora / "bio-amr" / f"alignment-release-{split}-bio.txt").read_text(encoding="utf-8")
    reading = read_penman(text)
    assert (len(reading.graphs), reading.skipped) == (500, [])
    assert read_penman(re.sub(r"~e\.[0-9,]+", "", text)).graphs == reading.graphs
