"""Clitics, vowel marks, stops and abbreviations in the sentences that students type."""

import random

import pytest

from probing.annotate.parser.abbreviations import stored_abbreviations
from probing.annotate.parser.text import split_sentences
from probing.annotate.parser.tokens import Token, text_of, tokens_of_words
from probing.annotate.parser.vowel_marks import without_vowel_marks
from probing.corpus.graph import Graph
from probing.corpus.language import Language
from tools.parser.abbreviations import (
    abbreviations_in_spacy,
)
from tools.parser.everyday import main, read_examples, split_example
from tools.parser.scores import as_written, score_trees

EXAMPLES = read_examples()
# Chinese has no rules for clitics, so its mistakes are those of the learned splitter.
RULED = [example for example in EXAMPLES if example.part == "seen" and example.language != "zh"]


def words_of(text, code=None):
    return [word for words, _ in split_sentences(text, code and Language(code)) for word in words]


def forms_of(text, code=None):
    return " ".join(word.form for word in words_of(text, code))


@pytest.mark.parametrize("example", RULED, ids=lambda example: example.language)
def test_the_sentences_that_the_rules_were_written_for_are_split_right(example):
    assert split_example(example) == example.words


def test_what_was_typed_can_be_put_together_again():
    for example in EXAMPLES:
        tokens = list(tokens_of_words(words_of(example.text, example.language)))
        assert text_of(tokens).rstrip() == example.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dámelo", "Da me lo"),
        ("Vas-y !", "Vas -y !"),
        ("Peux-tu m'aider ?", "Peux -tu m' aider ?"),
        ("Ela deu-me o livro", "Ela deu - me o livro"),
        ("Wie geht's?", "Wie geht 's ?"),
        ("Dime", "Dime"),
    ],
)
def test_no_language_needs_to_be_given(text, expected):
    assert forms_of(text) == expected


def test_spanish_verbs_lose_the_accent_that_the_pronoun_brought_and_keep_their_own():
    text = "decírselo envíamelo oírlo detente sentaos compártelo digame"
    expected = "decir se lo envía me lo oír lo detén te sentad os comparte lo diga me"
    assert forms_of(text, "es") == expected


def test_spanish_words_that_end_like_a_pronoun_stay_whole():
    text = "caramelo pelo tomate pétalo perla suerte órganos cárceles dios vela sale enteros"
    assert forms_of(text, "es") == text


@pytest.mark.parametrize(
    ("code", "typed", "words"),
    [
        ("es", "Dámelo", ("Da", "me", "lo")),
        ("es", "comerlo", ("comer", "lo")),
        ("de", "fürs", ("für", "das")),
        ("tr", "öğrenciyim", ("öğrenci", "yim")),
        ("ko", "학생입니다", ("학생", "입니다")),
        ("ar", "بِسُرْعَةٍ", ("بِ", "سُرْعَةٍ")),
    ],
)
def test_a_word_that_was_taken_apart_carries_what_was_typed(code, typed, words):
    assert list(tokens_of_words(words_of(typed, code))) == [Token(typed, words, True)]


def test_vowel_marks_and_tatweel_move_no_cut():
    text = "ذهب الولد إلى المدرسة وقرأ كتابه بسرعة وسألني عن بيتك"
    plain = forms_of(text, "ar")
    assert len(plain.split()) > len(text.split())
    chance = random.Random(0)
    for _ in range(10):
        marked = "".join(
            letter + chance.choice(["", "َ", "ُ", "ِّ", "ْ", "ـ", "َــ"])
            if " " not in (letter, following)
            else letter
            for letter, following in zip(text, text[1:] + " ", strict=True)
        )
        assert without_vowel_marks(forms_of(marked, "ar").replace("ـ", "")) == plain


@pytest.mark.parametrize("code", ["de", "tr"])
def test_the_stored_abbreviations_are_those_of_spacy(code):
    assert stored_abbreviations()[code] == abbreviations_in_spacy(Language(code))


def test_a_listed_abbreviation_that_is_a_common_word_still_ends_a_sentence():
    text = "Geef me je hand. Pieter kent dr. Smit."
    assert forms_of(text, "nl") == "Geef me je hand . Pieter kent dr. Smit ."


def test_a_pipe_ends_a_sentence_only_after_devanagari():
    assert len(list(split_sentences("Owls | Bats | Mice"))) == 1


def test_words_that_spell_their_token_are_scored_by_their_own_letters():
    tree = Graph.from_heads(["comer", "lo"], [0, 1])
    gold = as_written(tree, [Token("comer", ("comer",), False), Token("lo", ("lo",), True)])
    found = as_written(tree, [Token("comerlo", ("comer", "lo"), True)])
    assert score_trees([gold], [found])["words"] == 1


def test_the_command_counts_each_language(capsys):
    main([])
    rows = [row.split("\t") for row in capsys.readouterr().out.splitlines()]
    assert len(rows) == 13
    assert ["es", "8/8"] in [row[:2] for row in rows]
