"""The outside files of bracket dialects, everyday sentences and tables. No model runs."""

import pytest

from probing.corpus.reading import read_text
from probing.sentence.sentences import read_sentences

WORDS = {
    "historical.psd": ["hunted the mice that slept ."],
    "word-lemma.psd": ["Uglan veiðir mýs ."],
    "slash-tags.mrg": ["The owl hunts small mice ."],
    "speech-codes.mrg": ["Well I agree ."],
    "feature-labels.mrg": ["this owl hunts"],
    "bracketed-words.mrg": ["Kucing makan ikan ."],
    "taken-for-prose.nwk": ["crow hawk jay owl"],
    "extra-field.jsonl": ["Owls hunt"],
}
LENGTHS = {
    "no-break-space.mrg": [5],
    "spaces.nwk": [3],
    "hi-pipe.txt": [4, 4, 4],
    "ar-vowels.txt": [11],
    "abbreviations.txt": [9],
}
AMONG_THE_WORDS = {
    "fr-inversion.txt": ["Va -t-il", "ira -t-elle", "Peux -tu"],
    "pt-clitics.txt": ["deu - me", "- te"],
    "es-clitics.txt": ["Da me lo", "decir se lo", "comer lo"],
}
REFUSALS = {
    "indexed-leaves.mrg": "discontinuous",
    "unnamed-notation.txt": "Negra export",
    "stimuli.csv": "a table",
}


def read(checks, name):
    return read_sentences(read_text(checks / "more-inputs" / name))


@pytest.mark.parametrize("name", WORDS)
def test_a_file_gives_its_words(checks, name):
    sentences, skipped = read(checks, name)
    assert ([" ".join(each.words) for each in sentences], skipped) == (WORDS[name], [])


@pytest.mark.parametrize("name", LENGTHS)
def test_a_file_gives_its_number_of_words(checks, name):
    assert [len(each.words) for each in read(checks, name).sentences] == LENGTHS[name]


@pytest.mark.parametrize("name", AMONG_THE_WORDS)
def test_a_clitic_is_a_word_of_its_own(checks, name):
    text = " ".join(word for each in read(checks, name).sentences for word in each.words)
    assert [part for part in AMONG_THE_WORDS[name] if f" {part} " not in f" {text} "] == []


@pytest.mark.parametrize("name", REFUSALS)
def test_a_file_is_refused_by_name(checks, name):
    sentences, [skipped] = read(checks, name)
    assert (sentences, REFUSALS[name] in skipped.reason) == ([], True)


def test_marks_under_other_tags_are_punctuation(checks):
    [sentence], _ = read(checks, "punctuation-tags.mrg")
    assert sentence.graph.punctuation().tolist() == [not word.isalpha() for word in sentence.words]


def test_a_few_kana_make_a_sentence_japanese(checks):
    assert [each.language.code for each in read(checks, "ja-kanji.txt").sentences] == ["ja"]
