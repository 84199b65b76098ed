"""A sentence's picture at every layer, across the page and down it."""

from xml.etree.ElementTree import fromstring

import pytest

from probing.corpus.nested import Branch
from probing.figures.arcs import Arc, Diagram, Tree
from probing.figures.fitted import fitted
from probing.figures.phrase_trees import PhraseDiagram, PhraseTree
from probing.figures.plate import Depths, plate_of
from probing.figures.sentence_stage import stage_of
from probing.figures.sentence_tree import tree_svg
from probing.sentence.answer import sentence_answer
from probing.sentence.baselines import linear_tree
from probing.sentence.examples import examples, stored_analysis, stored_sentence
from probing.sentence.outcome import SentenceOutcome
from probing.sentence.probes import choose_probes
from tests.figures.support import word_places

LAPTOP, PHONE = 1090, 340
WORDS = ["Barn", "owls", "<hunt>", "small", "brown", "mice"]
GOLD = [(1, 0, "compound"), (2, 1, "nsubj"), (5, 3, "amod"), (5, 4, "amod"), (2, 5, "obj")]


def plate(read_depths=(2, 1, 0, 2, 2, 1), words=WORDS):
    above = Tree("Gold", [Arc(head, word, "found", label) for head, word, label in GOLD], 2)
    below = Tree("Probe", [Arc(word, word + 1, "wrong") for word in range(5)], 0)
    depths = Depths(dict(enumerate(read_depths)), dict(enumerate((2, 1, 0, 2, 2, 1))), 2)
    return plate_of(Diagram(words, above, below), depths)


def parts(svg, name):
    return [part for part in fromstring(svg).iter() if name in part.get("class", "").split()]


def coordinates(elements, axis):
    return [float(element.get(axis)) for element in elements]


def depth_points(svg):
    [line] = [part for part in parts(svg, "depths")[0] if part.get("class") == "read"]
    numbers = [float(number) for number in line[0].get("d").split()[1:]]
    return numbers[0::2], numbers[1::2]


def arrow_xs(svg, side):
    arrows = parts(svg, side)[0].iterfind(".//{*}polygon")
    return [float(arrow.get("points").split()[0]) for arrow in arrows]


def example_analysis(text):
    sentence = stored_sentence(text)
    return sentence and stored_analysis(sentence, choose_probes("dependency", None, None))


@pytest.mark.parametrize("words", [WORDS, ["بومة", "الحظيرة", "تصطاد", "فئران", "بنية", "صغيرة"]])
def test_across_each_depth_stands_under_its_word_and_deeper_is_lower(words):
    picture = fitted([plate(words=words)], LAPTOP, is_low=True)
    xs, ys = depth_points(picture.svg())
    assert not picture.is_down and xs == word_places(picture.svg())
    assert xs == sorted(xs, reverse=words != WORDS)
    assert ys[2] < ys[1] == ys[5] < ys[0]


def test_on_a_phone_the_words_run_down_between_the_two_trees():
    picture = fitted([plate()], PHONE, is_low=True)
    svg = picture.svg()
    forms = parts(svg, "form")
    [middle], rows = set(coordinates(forms, "x")), coordinates(forms, "y")
    assert picture.is_down and float(fromstring(svg).get("width")) <= PHONE
    assert [form.text for form in forms] == WORDS and rows == sorted(set(rows))
    assert max(arrow_xs(svg, "above")) < middle < min(arrow_xs(svg, "below"))
    labels = {
        text.text: float(text.get("y")) for text in parts(svg, "above")[0].iterfind(".//{*}text")
    }
    assert (labels["nsubj"], labels["root"], labels["obj"]) == (rows[1], rows[2], rows[5])
    xs, ys = depth_points(svg)
    assert ys == rows and xs[2] < xs[1] < xs[0]


@pytest.mark.parametrize("room", [LAPTOP, PHONE])
def test_layers_share_their_words_and_one_scale_of_depth(room):
    picture = fitted([plate(), plate((9, 1, 0, 2, 2, 1))], room, is_low=True)
    first, second = (depth_points(picture.svg(index)) for index in (0, 1))
    assert [axis[1:] for axis in first] == [axis[1:] for axis in second] and first != second
    assert sum('class="form"' in piece for piece in picture.pieces) == len(WORDS)


@pytest.mark.parametrize("room", [LAPTOP, 150])
def test_two_phrase_trees_share_one_row_of_words(room):
    noun = Branch("NP", [Branch("JJ", [0]), Branch("NNS", [1])])
    given = PhraseTree("Given", Branch("S", [noun, Branch("VBP", [2])]), {(0, 1): "missed"})
    probed = PhraseTree("Probe", Branch("", [0, Branch("", [1, 2])]), {(1, 2): "wrong"})
    picture = fitted(
        [plate_of(PhraseDiagram(["Old", "owls", "hunt"], [given, probed]))], room, True
    )
    svg, axis = picture.svg(), "x" if picture.is_down else "y"
    assert [tag.text for tag in parts(svg, "tag")] == ["JJ", "NNS", "VBP"]
    assert [label.text for label in parts(svg, "label")] == ["× NP", "S", "×", "•"]
    [words] = set(coordinates(parts(svg, "form"), axis))
    noun_phrase, sentence, wrong, whole = coordinates(parts(svg, "label"), axis)
    assert picture.is_down == (room == 150) and sentence < noun_phrase < words < wrong < whole


def test_each_layer_of_the_stage_has_that_layers_arcs_and_answer():
    analysis = example_analysis(examples()[0].text)
    stage = stage_of(SentenceOutcome(analysis.view()), LAPTOP)
    assert stage.layers == list(range(13))
    for layer in stage.layers:
        view = analysis.view(layer)
        staged, alone = (
            [(arc.get("class"), arc.get("data-words")) for arc in parts(svg, "arc")]
            for svg in (stage.pictures[0].svg(layer), tree_svg(view))
        )
        assert staged == alone and stage.answers[layer] == sentence_answer(view)
    assert stage_of(SentenceOutcome(analysis.view(2)), LAPTOP) is stage
    view = analysis.view(2)
    assert stage_of(SentenceOutcome(view, linear_tree(view)), LAPTOP).layers == [2]


def test_every_example_of_up_to_fourteen_words_fits_a_laptop_without_shrinking():
    analyses = filter(None, (example_analysis(example.text) for example in examples()))
    short = [analysis for analysis in analyses if len(analysis.words) <= 14]
    assert len(short) >= 10
    for analysis in short:
        [picture] = stage_of(SentenceOutcome(analysis.view()), LAPTOP).pictures
        root = fromstring(picture.svg())
        assert float(root.get("width")) <= LAPTOP and float(root.get("height")) <= 470
