"""Which language a sentence of a few words is in."""

import re

import pytest

from probing.annotate.parser.text import identify_typed, rival_of_english
from probing.corpus.language import ENGLISH, Language, identify
from probing.sentence.languages import notes_under
from probing.sentence.probes import choose_probes, probes_for
from probing.sentence.sentences import read_sentences
from tests.corpus.short_sentences import OTHER_LANGUAGES, sentences_in


def is_silently_english(text):
    return identify_typed(text.split()) == ENGLISH and not rival_of_english(text.split())


@pytest.mark.parametrize(
    ("text", "code"),
    [("Der Hund bellt.", "de"), ("El perro come.", "es"), ("O gato come.", "pt"), ("我吃。", "zh")],
)
def test_a_short_sentence_goes_to_the_multilingual_study(text, code):
    sentences = read_sentences(text).sentences
    assert sentences[0].language == identify(sentences[0].words) == Language(code)
    assert probes_for(sentences, None, None, None).study == "pud-mbert"


@pytest.mark.parametrize("code", ["de", "es", "pt", "fi", "tr", "ru", "nl", "sv", "cs", "hu", "id"])
def test_everyday_sentences_are_identified(code):
    assert {identify_typed(text.split()).code for text in sentences_in(code)} == {code}


def test_hardly_any_passes_for_english_with_no_note():
    texts = [text for code in OTHER_LANGUAGES for text in sentences_in(code)]
    assert sum(map(is_silently_english, texts)) <= 4 < len(texts) / 30


def test_english_garden_paths_and_nonsense_stay_english():
    assert {identify_typed(text.split()) for text in sentences_in("en")} == {ENGLISH}


def test_short_sentences_of_the_web_stay_english(corpora):
    content = (corpora / "ud-ewt" / "en_ewt-ud-test.conllu").read_text(encoding="utf-8")
    texts = [t for t in re.findall(r"(?m)^# text = (.*)", content) if 2 <= len(t.split()) <= 8]
    assert {identify_typed(text.split()) for text in texts} == {ENGLISH}
    assert sum(map(is_silently_english, texts)) > 0.995 * len(texts)


def test_a_close_call_has_a_note_until_the_user_says():
    def notes(text, language=None):
        (sentence,) = read_sentences(text, language=language).sentences
        return " ".join(notes_under(sentence, choose_probes("dependency", None, None)))

    assert "may be Italian" in notes("Ho fame.")
    assert notes("Ho fame.", ENGLISH) == notes("Dogs bark.") == notes("Wugs gorp.") == ""
