"""Whatever is written loads again, with any words that typing or a reader can give."""

import random
from dataclasses import replace

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from probing.annotate.aligner import align
from probing.annotate.aligner.files import align_text
from probing.annotate.parser.text import split_text
from probing.corpus.amr import write_penman
from probing.corpus.amr.reader import read_penman
from probing.corpus.amr.sentence import with_sentence
from probing.corpus.conll import read_conll, write_conllu
from probing.corpus.formats import read_graphs
from probing.corpus.graph import Graph
from probing.corpus.reading import decode
from probing.errors import ProbingError
from tests.amr_support import read_one, unlocated
from tests.support import random_tree

# What means something to one of the notations, or to the step from bytes to lines.
_PIECES = [
    *' \t#_"(),;/:~\\-1a“”\u00a0\u0308\u200b\ufeff\u2028\x0b\x1a\x85',
    *("::id ", "::tok ", "::alignments ", "#::", "# text = ", "~e.0", "```", '""""', '","'),
    *("<a ", ' b="c"', 'b="c">', "e\u0301", "\x1b[0m", "1-2", "<html>"),
]
_CHARACTER = st.characters(exclude_categories=["Cs"], exclude_characters="\0\n\r")
LINE = st.lists(st.sampled_from(_PIECES) | _CHARACTER, min_size=1, max_size=8).map("".join)
CELL = LINE.map(lambda text: text.replace("\t", " "))
OWL = read_one("(o / owl)")


def loaded_again(text):
    reading = read_graphs(decode(text.encode(), "the file"))
    assert reading.skipped == []
    return list(map(unlocated, reading.graphs))


def amr_words(sentence):
    try:
        return with_sentence(OWL, sentence).words
    except ProbingError:
        return ()


@given(st.lists(st.tuples(CELL, CELL), min_size=1, max_size=5), CELL, st.integers())
@example([('""""""""""', "dep"), ('""","""', "dep")], "quotes", 0)
@example([("a\u2028b", "dep")], "line separator", 0)
def test_a_tree_that_was_read(cells, name, seed):
    heads = {
        edge.dependent: edge.head + 1 for edge in random_tree(random.Random(seed), len(cells)).edges
    }
    rows = [
        f"{word + 1}\t{form}\t_\tX\tx{tag}\t_\t{heads.get(word, 0)}\td{tag}\t_\t_\n"
        for word, (form, tag) in enumerate(cells)
    ]
    graphs = read_conll(f"# sent_id = {name}\n{''.join(rows)}").graphs
    assert len(graphs) == all(form.replace("\x1b[0m", "").strip() for form, _ in cells)
    for graph in graphs:
        assert loaded_again(write_conllu(graph) * 2) == [unlocated(graph)] * 2


@given(st.lists(LINE).map("\n".join))
def test_a_tree_over_typed_words_or_an_amrs(text):
    for words in filter(None, [*split_text(text), amr_words(text)]):
        tags = ["X"] * len(words)
        tree = Graph.from_heads(words, range(len(words)), upos=tags, xpos=tags)
        assert loaded_again(write_conllu(tree)) == [tree]


@pytest.mark.parametrize("word", ["", " ", "a\tb", "a\nb"])
def test_a_word_that_no_row_can_hold_is_refused(word):
    with pytest.raises(ProbingError, match="CoNLL-U cannot hold"):
        write_conllu(Graph.from_heads([word], [0]))


@given(LINE, LINE, st.sampled_from(["snt", "tok"]))
@example("a", "see #::id 5", "tok")
@example("a", '<a  b="c">', "tok")
def test_an_amr_that_was_read(label, sentence, key):
    quoted = label.replace("\\", "\\\\").replace('"', '\\"')
    for value in (label, f'"{quoted}"'):
        text = f"# ::{key} {sentence}\n(o / owl :mod {value})"
        for graph in read_penman(text).graphs:
            assert loaded_again(write_penman(graph) * 2) == [unlocated(graph)] * 2


@given(LINE)
@example("Zoe\u0308 #::tok")
@example(":::id #")
def test_an_amr_over_a_typed_sentence(sentence):
    assume(amr_words(sentence))
    graph = align(replace(OWL, words=amr_words(f"owl {sentence}")))
    assert graph.nodes[0].words
    assert loaded_again(write_penman(graph)) == [unlocated(graph)]


@given(LINE)
def test_a_file_that_was_aligned(sentence):
    text = f"# ::snt owl {sentence}\n(o / owl)\n"
    expected = [unlocated(align(graph)) for graph in read_penman(text).graphs]
    assert list(map(unlocated, read_penman(align_text(text).text).graphs)) == expected
