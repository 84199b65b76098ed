"""Against a parser's tree, the probe agrees or differs. Only against gold is it right or wrong."""

import re
from dataclasses import replace

import pytest

from probing.figures.across import picture_svg
from probing.figures.sentence_tree import picture_of
from probing.lessons.material import analysis_of, phrases_of
from probing.sentence.answer import sentence_answer
from probing.sentence.baselines import linear_tree
from probing.sentence.sentences import Sentence

JUDGEMENT = re.compile(r"\b(Yes|Mostly|Partly|finds|found|missed|right|wrong)\b")


def from_a_file(analysis, origin):
    tree = replace(analysis.reference, origin=origin)
    return replace(analysis, sentence=Sentence.of(tree), reference=tree)


def all_that_is_said(view):
    """The answer, and the picture's legend, tooltips and description."""
    picture = re.sub(r'(?s)<style>.*?</style>|class="[^"]*"', "", picture_svg(picture_of(view)))
    return f"{sentence_answer(view)} {picture}"


@pytest.mark.parametrize("variant", ["paper", "labelled"])
@pytest.mark.parametrize("name", ["owls", "two clauses"])
def test_a_parsers_tree_is_agreed_with_and_a_gold_one_is_found(name, variant):
    typed = analysis_of(name)
    for analysis in (typed, from_a_file(typed, "parser")):
        said = all_that_is_said(analysis.view(variant=variant))
        assert "the probe agrees with the parser on" in said and not JUDGEMENT.search(said)
    gold = all_that_is_said(from_a_file(typed, "gold").view(variant=variant))
    assert JUDGEMENT.search(gold) and "agrees" not in gold


def test_so_it_is_for_a_baseline_and_for_phrases():
    view = analysis_of("owls").view()
    assert "Next-word chain agrees with the parser" in str(sentence_answer(view, linear_tree(view)))
    phrases = from_a_file(phrases_of("Phrases: a simple sentence"), "parser")
    said = all_that_is_said(phrases.view(0))
    assert "agrees with the parser" in said and not JUDGEMENT.search(said)
