import codecs
import random
from dataclasses import replace
from itertools import product
from unicodedata import normalize

import conllu
import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing.corpus.conll import read_conll, write_conllu
from probing.corpus.formats import read_file
from probing.corpus.graph import Graph
from probing.corpus.reading import decode
from probing.errors import ProbingError
from tests.support import random_tree, toy_conllu, toy_graphs


def row(number, form, head, upos="X", label="dep"):
    return f"{number}\t{form}\t_\t{upos}\t_\t_\t{head}\t{label}\t_\t_\n"


def sentence(*heads):
    return "".join(row(n, f"w{n}", head) for n, head in enumerate(heads, start=1)) + "\n"


def heads_of(graph):
    incoming = {edge.dependent: edge.head + 1 for edge in graph.edges}
    return [incoming.get(word, 0) for word in range(len(graph.words))]


def without_lines(graphs):
    return [replace(graph, line=0) for graph in graphs]


def test_ranges_and_empty_nodes_are_not_nodes():
    text = row("1-2", "can't", "_") + row(1, "ca", 0) + row(2, "n't", 1) + row("2.1", "go", "_")
    (graph,) = read_conll(text).graphs
    assert (graph.words, heads_of(graph)) == (("ca", "n't"), [0, 1])


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.rstrip().encode(),
        lambda text: ("\n\n" + text.replace("\n\n", "\n \n\n\n")).encode(),
        lambda text: text.replace("\t", " ").encode(),
        lambda text: text.replace("\t", "    ").encode(),
        lambda text: text.replace("\n\n", "\n\n\ufeff").encode(),
    ],
)
def test_any_ordinary_saving_reads_the_same(save):
    reading = read_conll(decode(save(toy_conllu(3)), "the file"))
    assert (without_lines(reading.graphs), reading.skipped) == (toy_graphs(3), [])


def test_a_legacy_encoding_is_refused_with_its_line():
    with pytest.raises(ProbingError, match=r"trees.conllu, line 2: .*UTF-8"):
        decode((row(1, "a", 0) + row(2, "Zoë", 1)).encode("latin-1"), "trees.conllu")


def test_ambiguous_spaces_name_the_line_and_the_columns():
    (skipped,) = read_conll("# one\n" + row(1, "New York", 0).replace("\t", " ")).skipped
    assert skipped.line == 2
    assert "found 11 columns" in skipped.reason
    assert "expected 10" in skipped.reason


@pytest.mark.parametrize("form", ["New York", "New  York", "_", "#", '"', "a\u2028b", "1-2"])
def test_odd_forms_are_kept(form):
    assert read_conll(row(1, form, 0) + row(2, "b", 1)).graphs[0].words == (form, "b")


@pytest.mark.parametrize(
    ("heads", "line", "reason"),
    [
        ((0, 3, 2), 5, "cycle"),
        ((2, 1), 4, "cycle"),
        ((0, 2), 5, "cycle"),
        ((0, 0), 5, "both roots"),
        ((0, 9), 5, "out of range"),
        ((0, -1), 5, "out of range"),
        ((0, "_"), 5, "no head"),
        (("_", "_"), 4, "probing parse"),
    ],
)
def test_a_broken_tree_is_skipped_and_the_others_load(heads, line, reason):
    reading = read_conll(sentence(0, 1) + sentence(*heads) + sentence(2, 0))
    assert [heads_of(graph) for graph in reading.graphs] == [[0, 1], [2, 0]]
    assert [(s.line, reason in s.reason) for s in reading.skipped] == [(line, True)]


def test_a_missing_blank_line_is_not_a_merge():
    reading = read_conll(sentence(0, 1).rstrip("\n") + "\n" + sentence(0, 1))
    assert not reading.graphs
    assert "blank line" in reading.skipped[0].reason


def test_conllx_takes_punctuation_from_penn_tags():
    reading = read_conll("1\tGo\t_\tVB\tVB\t_\t0\troot\t0\troot\n2\t.\t_\t.\t.\t_\t1\tp\t1\tp\n")
    assert reading.format == "conllx"
    assert reading.graphs[0].punctuation().tolist() == [False, True]


def test_the_validator_cases_load_rightly_or_are_refused(checks):
    files = sorted((checks / "conllu-cases").glob("*/*.conllu"))
    assert len(files) > 50
    for file in files:
        text = decode(file.read_bytes(), file.name)
        reading, lines = read_conll(text), text.split("\n")
        assert not (reading.skipped and file.parent.name == "valid"), file
        assert all(1 <= skipped.line <= len(lines) for skipped in reading.skipped), file
        for graph in reading.graphs:
            rows = [line.lstrip().split("\t") for line in lines[graph.line - 1 :]]
            words = [each for each in rows if each[0].isdigit()][: len(graph.words)]
            assert heads_of(graph) == [int(each[6]) for each in words], file


@pytest.mark.parametrize("language", ["de", "zh"])
def test_a_real_treebank_reads_as_the_conllu_package_reads_it(checks, language):
    file = checks / f"treebanks/{language}_pud-ud-test.conllu"
    sentences = conllu.parse(file.read_text(encoding="utf-8"))
    expected = [[(t["form"], t["head"]) for t in s if isinstance(t["id"], int)] for s in sentences]
    graphs = read_file(file).graphs
    assert [list(zip(g.words, heads_of(g), strict=True)) for g in graphs] == expected


@pytest.mark.parametrize("length", [1, 2, 3, 4])
def test_heads_are_read_exactly_when_they_form_a_tree(length):
    for heads in product(range(length + 2), repeat=length):
        arcs = nx.DiGraph((head, word) for word, head in enumerate(heads, start=1))
        is_tree = heads.count(0) == 1 and max(heads) <= length and nx.is_arborescence(arcs)
        reading = read_conll(sentence(*heads))
        assert [heads_of(graph) for graph in reading.graphs] == [list(heads)] * is_tree
        assert len(reading.skipped) == (not is_tree)


FORMS = st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1).filter(
    lambda form: form == form.strip()
)


@given(st.lists(FORMS, min_size=1, max_size=12), st.integers())
def test_any_tree_survives_writing_and_reading(words, seed):
    heads = heads_of(random_tree(random.Random(seed), len(words)))
    (graph,) = read_conll(write_conllu(Graph.from_heads(words, heads))).graphs
    composed = [normalize("NFC", word).replace("\u00a0", " ") for word in words]
    assert (list(graph.words), heads_of(graph)) == (composed, heads)


@given(st.data())
def test_damage_is_reported_and_spares_the_neighbours(data):
    before, middle, after = map(write_conllu, toy_graphs(3))
    start = data.draw(st.integers(0, len(middle) - 3))
    stop = data.draw(st.integers(start, min(start + 8, len(middle) - 2)))
    damaged = middle[:start] + data.draw(st.text("\t\n 0129_-.#x", max_size=4)) + middle[stop:]
    reading = read_conll(before + damaged + after)
    assert without_lines([reading.graphs[0], reading.graphs[-1]]) == toy_graphs(3)[::2]
    assert len(reading.graphs) + len(reading.skipped) >= 3
    assert all(min(graph.depths()) == 0 for graph in reading.graphs)
    first = before.count("\n") + 1
    assert all(first <= line < first + damaged.count("\n") for line, _ in reading.skipped)
