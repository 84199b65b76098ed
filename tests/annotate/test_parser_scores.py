import pytest

from probing.corpus.graph import Graph
from tools.parser.scores import running_text, score_trees


def tree(text):
    words, upos, heads, labels = zip(*(word.split("/") for word in text.split()), strict=True)
    return Graph.from_heads(words, [int(head) for head in heads], labels, upos)


GOLD = [
    tree("My/PRON/2/nmod:poss owls/NOUN/3/nsubj hunt/VERB/0/root mice/NOUN/3/obj !/PUNCT/3/punct")
]


def test_with_gold_words_scores_are_accuracies_without_punctuation_or_subtypes():
    guess = tree("My/PRON/2/nmod owls/NOUN/3/nsubj hunt/VERB/0/root mice/NOUN/2/obj !/SYM/4/dep")
    assert score_trees(GOLD, [guess]) == pytest.approx(
        {"words": 1, "sentences": 1, "upos": 4 / 5, "uas": 3 / 4, "las": 3 / 4}
    )


def test_with_other_words_only_equal_spans_match():
    guess = [tree("Myowls/NOUN/2/nsubj hunt/VERB/0/root"), tree("mice/NOUN/0/root !/PUNCT/1/punct")]
    assert score_trees(GOLD, guess) == pytest.approx(
        {"words": 6 / 9, "sentences": 0, "upos": 6 / 9, "uas": 2 / 7, "las": 2 / 7}
    )


def test_different_texts_are_not_compared():
    with pytest.raises(ValueError, match="different texts"):
        score_trees(GOLD, [tree("Bats/NOUN/0/root")])


def test_running_text_follows_ranges_spacing_and_paragraphs():
    def row(id, form, misc="_"):
        return "\t".join([id, form, *"_" * 7, misc]) + "\n"

    first = row("1", "I") + row("2-3", "can't", "SpaceAfter=No") + row("2", "ca") + row("3", "n't")
    first += row("3.1", "go") + row("4", ".")
    conllu = f"{first}\n{row('1', 'No')}\n# newpar\n{row('1', 'Yes')}"
    assert running_text(conllu) == "I can't. No \n\nYes"
