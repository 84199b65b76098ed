"""A sentence's word labels: in Python, in the command, and in its pictures."""

import json
import sys
from dataclasses import replace
from xml.etree.ElementTree import fromstring

import pytest

import probing
from probing.cli import main
from probing.corpus.graph import Graph
from probing.corpus.language import ENGLISH, Language
from probing.errors import ProbingError
from probing.exports.standalone import standalone_svg
from probing.exports.tikz import tikz_document
from probing.figures.across import picture_svg
from probing.figures.arcs import Diagram, Guess, Guesses, Tree
from probing.figures.sentence_tree import tree_diagram
from probing.sentence.carriers import shares_in, words_having
from probing.sentence.probes import choose_probes
from probing.sentence.run import analyse
from probing.sentence.sentences import read_sentences
from tests.sentence_support import MISTAGGED, NUMBERED, labelled_studies  # noqa: F401

TAGS = ["DET", "ADJ", "NOUN", "VERB", "PROPN", "PUNCT"]
PARSED = Graph.from_heads(
    ["She", "saw", "owls", "."], [2, 0, 2, 2], upos=["PRON", "VERB", "NOUN", "PUNCT"]
)
GOLD = replace(PARSED, feats=("Case=Nom|Number=Sing", "Tense=Past", "Number=Plur", "_"))


@pytest.mark.parametrize(
    ("name", "reference", "language", "expected"),
    [
        ("upos", None, "en", "yes yes yes yes"),
        ("Number", None, "en", "maybe maybe maybe maybe"),
        ("Number", GOLD, "en", "yes no yes no"),
        ("Gender", GOLD, "en", "no no no no"),
        ("Number", PARSED, "en", "maybe maybe yes no"),
        ("Case", PARSED, "en", "maybe no no no"),
        ("Case", PARSED, "de", "yes no yes no"),
        ("Case", PARSED, "fr", "no no no no"),
        ("Case", PARSED, "pl", "maybe maybe maybe maybe"),
        ("Entity", GOLD, "en", "maybe maybe maybe maybe"),
    ],
)
def test_which_words_have_a_property(name, reference, language, expected):
    assert words_having(name, reference, 4, Language(language), ()) == expected.split()


def test_a_retagged_word_is_judged_by_its_new_tag():
    retagged = replace(GOLD, upos=("PRON", "NOUN", "NOUN", "PUNCT"))
    assert words_having("Number", retagged, 4, ENGLISH, {1}) == ["yes", "yes", "yes", "no"]


def test_shares_count_each_tags_words():
    assert shares_in([GOLD, PARSED])["Number"] == {"NOUN": 0.5, "PRON": 0.5}


def labelled_diagram(words):
    guesses = [Guess("<a>_&"), Guess("NOUN", differs=True), Guess("Plur", is_doubtful=True)]
    row = Guesses("50% <b>", guesses, "agrees on 1 of 2 words", agreement_only=True)
    tree = Tree("Tree", [], 1)
    tags = ["DET", "VERB", ""]
    return Diagram(words, tree, tree, tags, changed_tags=frozenset({0}), guesses=row)


def places_of_texts(diagram):
    texts = fromstring(standalone_svg(picture_svg(diagram))).iterfind(".//{*}text")
    return {text.text: (float(text.get("x")), float(text.get("y"))) for text in texts}


@pytest.mark.parametrize(("words", "way"), [("The old fell", 1), ("הזקן נפל אתמול", -1)])
def test_a_saved_picture_has_each_guess_under_its_word(words, way):
    words = words.split()
    places = places_of_texts(labelled_diagram(words))
    for word, guess in zip(words, ["<a>_&", "× NOUN", "(Plur)"], strict=True):
        assert places[guess][0] == places[word][0]
        assert places[guess][1] == places["probe"][1] > places["VERB"][1]
    assert way * places["probe"][0] < way * places[words[0]][0]
    assert {"50% <b>", "agrees on 1 of 2 words", "differs", "changed"} <= places.keys()


@pytest.mark.parametrize(("words", "column"), [("The old fell", 1), ("הזקן נפל אתמול", 3)])
def test_latex_has_the_guesses_in_the_order_of_the_words(words, column):
    source = tikz_document([labelled_diagram(words.split())])
    [row] = [line for line in source.splitlines() if "(Plur)" in line]
    cells = row.split(r" \& ")
    assert r"\textless{}a\textgreater{}\_\symbol{38}" in cells[column - 1]
    assert r"$\times$\,\textbf{NOUN}" in cells[1]
    assert f"{{2}}{{{column}}}{{{column}}}{{retagged" in source
    assert r"50\% " in source and "agrees on 1 of 2 words" in source


@pytest.mark.slow
@pytest.mark.usefixtures("labelled_studies")
class TestWithAStudy:
    @pytest.fixture
    def run(self, monkeypatch, capsys):
        def run(*arguments):
            monkeypatch.setattr(sys, "argv", ["probing", "sentence", *map(str, arguments)])
            with pytest.raises(SystemExit) as ended:
                main()
            return ended.value.code, *capsys.readouterr()

        return run

    def test_json_has_a_label_for_each_word_that_has_the_property(self, run):
        asked = "--study", "tagged", "--layer", 1, "--json"
        record = json.loads(run(MISTAGGED, *asked, "--properties", "POS, number")[1])
        numbers = [None, None, "Plur", None, "Sing", None]
        assert record["probe_properties"] == {"upos": TAGS, "Number": numbers}
        assert record["reference_tags"][3] == "NOUN"
        assert "probe_properties" not in json.loads(run(MISTAGGED, *asked)[1])

    def test_the_table_and_the_files_mark_a_wrong_label(self, run, tmp_path):
        files = "--out", tmp_path, "--formats", "svg,tex"
        _, output, _ = run(
            MISTAGGED, "--study", "tagged", "--layer", 1, "--properties", "upos", *files
        )
        assert "Part of speech, layer 1: right on 5 of 6 words" in output
        assert "probe upos" in output and "VERB (gold: NOUN)" in output
        assert "× VERB" in (tmp_path / "tree.svg").read_text(encoding="utf-8")
        assert r"\textbf{VERB}" in (tmp_path / "tree.tex").read_text(encoding="utf-8")

    @pytest.mark.parametrize(
        ("arguments", "message"),
        [
            ("tagged --properties Case", "no probe of 'Case'. Choose from: upos, Number."),
            ("tagged --properties upos --layer 2", "at layer 2. Choose a layer from: 0, 1."),
            ("untagged --properties upos", "has no probe of word labels"),
            ("tags-alone --layer 9", "at layer 9. Choose from:"),
            ("tags-alone --variant paper", "word labels and none that draws a tree"),
        ],
    )
    def test_what_a_study_cannot_label_is_refused(self, run, arguments, message):
        status, output, errors = run(NUMBERED, "--study", *arguments.split())
        assert status and not output
        assert message in " ".join(errors.split())

    def test_a_study_with_no_tree_probe_gives_its_labels_alone(self, run):
        asked = "--study", "tags-alone", "--properties", "upos", "--json"
        record = json.loads(run(NUMBERED, *asked)[1])
        assert record["probe_properties"] == {"upos": TAGS}
        table = probing.open_study("tags-alone").labels(NUMBERED + NUMBERED)
        assert list(table.loc[1].index) == record["words"]
        assert list(table["upos"]) == TAGS + TAGS

    def test_labels_alone_go_only_to_the_words_that_have_the_feature(self, run):
        asked = "--study", "tags-alone", "--properties", "Number", "--json"
        _, output, notices = run(NUMBERED, *asked)
        numbers = [None, None, "Plur", None, "Sing", None]
        assert (json.loads(output)["probe_properties"]["Number"], notices) == (numbers, "")
        # Plain text is tagged by the study's own probe. Some English verbs have a number.
        _, output, notices = run("the old owls saw Maria.", *asked)
        labels = json.loads(output)["probe_properties"]["Number"]
        assert [label is not None for label in labels] == [False, False, True, True, True, False]
        assert "may have got a label" in " ".join(notices.split())

    def test_python_gives_the_labels_of_the_layer_shown(self):
        probed = probing.probe_sentence(NUMBERED, study="tagged", layer=1)
        assert list(probed.labels("upos")) == TAGS
        with pytest.raises(ProbingError, match="no probe of upos at layer 2"):
            probed.at(layer=2).labels("upos")

    def test_the_words_stay_in_place_as_the_layer_changes(self):
        [sentence] = read_sentences(MISTAGGED).sentences
        probes = choose_probes("dependency", "tagged", None).asking(["upos"], 1, "paper")
        analysis = analyse(sentence, probes)
        analysis.word_labels["upos"][0] = ("PROPN",) * 6
        first, second = (places_of_texts(tree_diagram(analysis.view(layer))) for layer in (0, 1))
        assert "right on 1 of 6 words" in first and "right on 5 of 6 words" in second
        assert [first[word] for word in sentence.words] == [second[word] for word in sentence.words]

    def test_word_probes_leave_the_key_of_the_stored_examples_alone(self):
        tagged, untagged = (
            choose_probes("dependency", name, None) for name in ("tagged", "untagged")
        )
        assert tagged.key == untagged.key
