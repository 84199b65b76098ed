"""Other spaCy pipelines, played by a tiny one that is trained here."""

import pytest
import spacy
from spacy.tokens import Doc

from probing.annotate.parser.spacy_pipeline import SpacyParser
from probing.annotate.parser.trees import tree_of
from probing.corpus.scheme import scheme_of
from probing.encoders.downloads import installed_pipelines
from probing.errors import ProbingError
from tests.pipeline_support import WORDS, de_tiny, pipeline_folder  # noqa: F401


@pytest.fixture(scope="module")
def parser(pipeline_folder):  # noqa: F811
    return SpacyParser(pipeline_folder)


def test_it_parses_in_its_own_language_and_scheme(parser):
    tree = parser.parse(WORDS)
    assert (tree.root, tree.edges) == (
        2,
        ((1, 0, "nk"), (2, 1, "sb"), (2, 3, "oa"), (2, 4, "punct")),
    )
    assert (parser.language, scheme_of(parser.labels)) == ("de", "tiger")
    assert "root" in parser.labels


def test_it_splits_text_without_whitespace_words(parser):
    text = "Die  Eule\njagt Mäuse. Die Eule jagt Mäuse.\n\nEule"
    assert parser.split_text(text) == [tuple(WORDS), tuple(WORDS), ("Eule",)]
    assert [line for line, _ in parser.split_sentences(text)] == [1, 2, 4]
    assert parser.split_text(" \n") == []
    assert parser.split_text("(" * 20_000) == [("(" * 20_000,)]
    with pytest.raises(ProbingError, match="over the limit"):
        parser.split_text("a" * 20_001)


def test_one_root_even_if_the_pipeline_cuts_the_sentence(parser):
    tree = parser.parse(WORDS * 3)
    assert len(tree.edges) == 14
    assert min(tree.steps_from(tree.root)) == 0
    with pytest.raises(ProbingError, match="no words"):
        parser.parse([])


def test_spare_roots_hang_from_the_largest_tree():
    words = ["Oh", "owls", "hunt", "!"]
    deps, pos = ["ROOT", "nsubj", "ROOT", "ROOT"], ["INTJ", "NOUN", "VERB", "PUNCT"]
    doc = Doc(spacy.vocab.Vocab(), words=words, heads=[0, 2, 2, 3], deps=deps, pos=pos)
    assert tree_of(doc, words).edges == ((2, 0, "dep"), (2, 1, "nsubj"), (2, 3, "punct"))


@pytest.mark.parametrize("name", ["xx_no_such_pipeline", "numpy", "", "a" * 5000])
def test_a_missing_pipeline_says_how_to_get_one(name):
    with pytest.raises(ProbingError, match=r"is not installed.*spacy download"):
        SpacyParser(name)


def test_a_pipeline_without_a_parser_or_a_broken_one_is_refused(tmp_path):
    spacy.blank("xx").to_disk(tmp_path)
    with pytest.raises(ProbingError, match="has no dependency parser"):
        SpacyParser(tmp_path)
    (tmp_path / "config.cfg").write_text("nonsense")
    with pytest.raises(ProbingError, match="Cannot load"):
        SpacyParser(tmp_path)


def test_an_installed_package_is_listed_and_loads(request):
    assert "de_tiny" not in installed_pipelines()
    request.getfixturevalue("de_tiny")
    assert "de_tiny" in installed_pipelines()
    assert SpacyParser("de_tiny").parse(WORDS).root == 2
