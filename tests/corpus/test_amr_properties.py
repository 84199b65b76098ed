import penman
from hypothesis import given
from hypothesis import strategies as st
from penman.models.amr import model

from probing.corpus.amr import write_penman
from probing.corpus.amr.reader import read_penman
from probing.corpus.formats import detect_format
from tests.amr_support import amr_graphs, meaning, read_one, unlocated

NOTATION = st.text('()/:~"\\# \n\tab1e.,-“', max_size=6)


@given(amr_graphs())
def test_any_graph_survives_writing_and_reading(graph):
    text = write_penman(graph)
    read = read_one(text)
    assert text.endswith(")\n\n")
    assert detect_format(text) == "penman"
    assert meaning(read) == meaning(graph)
    assert read_one(write_penman(read)) == read


@given(amr_graphs())
def test_penman_itself_reads_the_same_edges(graph):
    theirs = penman.decode(write_penman(graph).split("\n", 3)[3], model=model)
    names = [node.variable or node.label for node in graph.nodes]
    ours = [(names[head], f":{role}", names[dependent]) for head, dependent, role in graph.edges]
    assert sorted([*theirs.edges(), *theirs.attributes()]) == sorted(ours)


@given(st.lists(amr_graphs(max_concepts=4), min_size=3, max_size=3), st.data())
def test_damage_gives_a_graph_or_a_located_error_and_spares_the_others(graphs, data):
    before, middle, after = map(write_penman, graphs)
    start = data.draw(st.integers(0, len(middle) - 3))
    end = data.draw(st.integers(start, min(start + 12, len(middle) - 2)))
    middle = middle[:start] + data.draw(NOTATION) + middle[end:]
    reading = read_penman(before + middle + after)
    assert unlocated(reading.graphs[0]) == unlocated(read_one(before))
    assert unlocated(reading.graphs[-1]) == unlocated(read_one(after))
    assert len(reading.graphs) + len(reading.skipped) >= 3
    first = before.count("\n") + 1
    assert all(first <= line < first + middle.count("\n") for line, _ in reading.skipped)


@given(
    st.lists(NOTATION | st.sampled_from(["(a / b", " :c ", "~e.0", "\n# ::tok a\n"])).map("".join)
)
def test_any_text_is_read_or_reported(text):
    reading = read_penman(text)
    lines = [line.strip() for line in text.split("\n")]
    if any(line and not line.startswith("#") for line in lines):
        assert reading.graphs or reading.skipped
    assert all(1 <= line <= len(lines) for line, _ in reading.skipped)
    for graph in reading.graphs:
        assert unlocated(read_one(write_penman(graph))) == unlocated(graph)
