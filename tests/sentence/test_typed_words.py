"""A word that was taken apart is shown, and saved, as it was typed."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest

from probing.annotate.parser.words import Word
from probing.corpus.conll import read_conll, write_conllu
from probing.corpus.contractions import Contraction
from probing.corpus.enhanced import read_enhanced, write_enhanced
from probing.corpus.language import Language
from probing.exports.notation import probe_conllu, written_reference
from probing.exports.tikz import tikz_document
from probing.figures.across import picture_svg
from probing.figures.arcs import Arc, Diagram, Tree
from probing.figures.sentence_tree import picture_of
from probing.sentence.corrections import Attachment, corrected
from probing.sentence.examples import language_examples, stored_sentence
from probing.sentence.probes import load_probes, multilingual_study
from probing.sentence.sentences import read_sentences
from probing.sentence.service import read_typed, ready_analysis
from probing.sentence.typed_words import contractions_of_words
from probing.study.source import load_corpus

RANGE = "2-3\tzum" + "\t_" * 8 + "\n"
CONLLU = (
    "# text = Geh zum Arzt\n"
    "1\tGeh\t_\tVERB\t_\t_\t0\troot\t0:root\t_\n"
    f"{RANGE}"
    "2\tzu\t_\tADP\t_\t_\t4\tcase\t4:case\t_\n"
    "3\tdem\t_\tDET\t_\t_\t4\tdet\t4:det\t_\n"
    "4\tArzt\t_\tNOUN\t_\t_\t1\tobl\t1:obl\t_\n\n"
)
ZUM = (Contraction(1, 2, "zum"),)


def diagram_of(words, *contractions):
    tree = Tree("Tree", [Arc(0, 1, "plain")], 0)
    return Diagram(words.split(), tree, tree, contractions=contractions)


def places(diagram, group):
    """The x of each text in the groups of that class."""
    texts = ElementTree.fromstring(picture_svg(diagram)).iterfind(
        f".//{{*}}g[@class='{group}']/{{*}}text"
    )
    return {text.text: float(text.get("x")) for text in texts if text.text}


@pytest.mark.parametrize(
    ("text", "code", "expected"),
    [
        ("Wir gehen zum Arzt.", "de", [(2, 3, "zum")]),
        ("Im Garten schläft sie.", "de", [(0, 1, "Im")]),
        ("Owls can't read.", "en", []),
        ("孩子们在花园里读书。", "zh", []),
    ],
)
def test_typed_text_keeps_the_words_that_were_taken_apart(text, code, expected):
    (sentence,) = read_sentences(text, language=Language(code)).sentences
    assert list(sentence.contractions) == expected


def test_a_word_that_is_cut_between_letters_is_kept_and_one_cut_at_a_mark_is_not():
    pieces = [("وَ", False), ("قال", True), ("deu", False), ("-me", False), (".", True)]
    words = [Word(form, space_after, 1) for form, space_after in pieces]
    assert contractions_of_words(words, Language("ar")) == ((0, 1, "وَقال"),)


def test_range_rows_are_written_back_and_change_neither_equality_nor_fingerprint():
    (graph,), (bare,) = (read_conll(text).graphs for text in (CONLLU, CONLLU.replace(RANGE, "")))
    assert (graph.contractions, bare.contractions) == (ZUM, ())
    assert graph == bare and hash(graph) == hash(bare)
    assert load_corpus([graph] * 10).fingerprint == load_corpus([bare] * 10).fingerprint
    assert write_conllu(graph).splitlines()[:3:2] == ["# text = Geh zum Arzt", RANGE.strip()]
    assert write_enhanced(read_enhanced(CONLLU).graphs[0]) == CONLLU
    (sentence,) = read_sentences(CONLLU).sentences
    assert sentence.contractions == sentence.as_text().contractions == ZUM


@pytest.mark.parametrize("row", ["3-2\tx", "2-2\tx", "0-1\tx", "3-4\tx", "4-5\tx", "1-2\t_"])
def test_a_range_that_does_not_fit_is_passed_over(row):
    (graph,) = read_conll(CONLLU.replace(RANGE, RANGE + row + "\t_" * 8 + "\n")).graphs
    assert graph.contractions == ZUM


@pytest.mark.parametrize(
    ("words", "typed"), [("a zu dem b", "zum"), ("ذهب ل ال بيت", "لل"), ("a b c d", "<&>" * 9)]
)
def test_the_typed_word_stands_under_its_parts_in_either_direction(words, typed):
    diagram = diagram_of(words, Contraction(1, 2, typed))
    xs = places(diagram, "word")
    left, right = sorted(xs[word] for word in diagram.words[1:3])
    assert left < places(diagram, "typed")[typed] < right


def test_tikz_mirrors_the_bracket_with_the_words():
    document = tikz_document([diagram_of("ل ال بيت ذهب", Contraction(0, 1, "لل"))])
    (line,) = (line for line in document.splitlines() if r"\wordref" in line)
    assert r"\wordref{1}{3}.west" in line and r"\wordref{1}{4}.east" in line
    assert r"\textArabic{لل}" in line


def test_parts_that_plainly_spell_the_word_leave_the_picture_as_it_is():
    plain, ranged = diagram_of("ca n't"), diagram_of("ca n't", Contraction(0, 1, "can't"))
    assert (picture_svg(ranged), tikz_document([ranged])) == (
        picture_svg(plain),
        tikz_document([plain]),
    )


def test_a_stored_example_keeps_it_through_a_correction_and_into_each_file():
    (sentence,) = read_typed(language_examples()[Language("de")].text).sentences
    analysis = ready_analysis(sentence, load_probes(multilingual_study()))
    view = corrected(analysis, (Attachment(3, 2, "dep"),)).view()
    assert view.analysis.origin == "corrected"
    assert view.as_dict()["contractions"] == [{"typed": "im", "words": [3, 4]}]
    assert list(places(picture_of(view), "typed")) == ["im"]
    for saved in (written_reference(view.analysis), probe_conllu(view)):
        assert read_conll(saved).graphs[0].contractions == ((3, 4, "im"),)


def test_each_stored_example_is_split_as_its_text_is():
    for language, example in language_examples().items():
        (typed,) = read_sentences(example.text, language=language).sentences
        assert stored_sentence(example.text) == replace(typed, rival=None)
