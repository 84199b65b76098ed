import numpy as np
import pytest

from probing.corpus.graph import Graph
from probing.study.trained_on import Part
from probing.treebank.scores import Scores
from probing.treebank.search import Query, find, in_order, matched_words
from probing.treebank.uploads import uploaded_bank
from probing.treebank.usage import Usage
from probing.treebank.wording import bank_answer, why_no_match
from tests.sentence_support import AMR, MARKUP
from tests.treebank.support import bank_of


def chain(text, name, label="dep", tag="X"):
    words = text.split()
    labels = ["root", label, *["dep"] * len(words)][: len(words)]
    return Graph.from_heads(words, range(len(words)), labels, [tag] * len(words), id=name)


BANK = bank_of(
    [
        chain("The cat sat in front of the door", "news-1", "nsubj:pass"),
        chain("Cats do n't sit", "news-2", "nsubj", "NOUN"),
        chain("front in Zoë ’s * catalogue", "Mail-1"),
        chain(MARKUP, "mail-2"),
    ]
)
PARTS = np.array([Part.TRAINING, Part.TEST, Part.TEST, Part.DEV])
USAGE = Usage(PARTS, PARTS == Part.TRAINING)


@pytest.mark.parametrize(
    ("query", "places"),
    [
        (Query(), [0, 1, 2, 3]),
        (Query("CAT"), [0]),
        (Query("cat*"), [0, 1, 2]),
        (Query("*at"), [0]),
        (Query("in front"), [0, 2]),
        (Query('"in  front"'), [0]),
        (Query("don't"), [1]),
        (Query("Zoe\u0308's"), [2]),
        (Query("*"), [2]),
        (Query("![x](y),"), [3]),
        (Query('" ( ['), []),
        (Query(labels=("nsubj",)), [0, 1]),
        (Query(labels=("nsubj:pass",)), [0]),
        (Query(labels=("nsubj", "NOUN")), [1]),
        (Query(id="MAIL"), [2, 3]),
        (Query(shortest=6, longest=8), [0, 2]),
        (Query(part=Part.TRAINING), [0]),
        (Query("front", part=Part.TEST), [2]),
    ],
)
def test_a_search_finds(query, places):
    assert find(BANK, query, USAGE).tolist() == places


def test_the_words_that_matched_are_told():
    assert matched_words(BANK.graph(0), Query('the "in front"')) == {0, 3, 4, 6}
    assert matched_words(BANK.graph(0), Query("*oo*", ("nsubj",))) == {1, 7}
    assert matched_words(BANK.graph(1), Query("don't")) == {1, 2}


def test_an_amr_is_found_by_concept_and_role():
    bank, query = bank_of(AMR), Query(labels=("want-01", "ARG1"))
    assert find(bank, query, USAGE).tolist() == [0]
    assert matched_words(bank.graph(0), query) == {2, 4}
    assert not len(find(bank, Query(labels=("want",)), USAGE))


def test_short_sentences_swamp_neither_end_of_a_sort_by_score():
    found, edges = np.array([[-1, 1, 0, 0, 9, 5, 18, 2], [-1, 1, 2, 0, 10, 10, 20, 5]])
    scores, places = Scores(found, edges, found, edges), np.arange(8)
    assert in_order(BANK, places, "highest", scores).tolist() == [6, 4, 5, 7, 1, 2, 3, 0]
    assert in_order(BANK, places, "lowest", scores).tolist() == [7, 5, 6, 4, 2, 1, 3, 0]
    assert in_order(BANK, places[:4], "shortest", scores).tolist() == [1, 2, 0, 3]


def test_training_sentences_are_kept_out_of_the_held_out_score():
    scores = Scores(*np.array([[7, 1, 3, -1], [7, 3, 5, -1], [2, 1, 1, -1], [7, 3, 5, -1]]))
    assert bank_answer(BANK, np.arange(4), USAGE, scores).text == (
        "4 sentences. UUAS 50.0% on 2 test sentences (Next-word chain 25.0%). "
        "UUAS 100.0% on 1 training sentence (Next-word chain 28.6%)."
    )
    assert bank_answer(BANK, np.array([3]), USAGE, scores).text == "1 of 4 sentences match."


@pytest.mark.parametrize("typed", ["ARG0", ":ARG0", "arg0", ":Arg0"])
def test_a_role_is_found_and_marked_with_its_colon_and_in_any_case(typed):
    bank = uploaded_bank("mine.amr", AMR.encode())
    usage = Usage(np.array([Part.TEST]), np.array([False]))
    query = Query(labels=(typed,))
    assert find(bank, query, usage).tolist() == [0]
    assert matched_words(bank.graph(0), query.as_spelt_in(bank)) == {1}


def test_a_label_that_the_bank_has_is_taken_as_typed_and_one_that_it_lacks_is_named():
    bank = bank_of([chain("a b", "1", "det", "DET"), chain("a b", "2", "dep", ":")])
    assert list(map(bank.spelling_of, ["det", "DET", ":", ":det"])) == ["det", "DET", ":", "det"]
    assert "none has the label 'nsubj'" in why_no_match(bank, Query(labels=("det", "nsubj")))
