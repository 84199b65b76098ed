from dataclasses import replace
from unittest.mock import patch

import pytest

from probing.corpus.graph import Graph
from probing.corpus.twin import can_have_twin, nonsense_twin
from probing.figures.across import picture_svg
from probing.figures.sentence_contrast import contrast_diagram
from probing.sentence.contrast import describe_differences, matched_words, sides
from probing.sentence.outcome import SentenceOutcome
from probing.sentence.result import LayerView
from tests.sentence_support import exact_analysis


def view_of(text, heads, layer=1):
    return exact_analysis(Graph.from_heads(text.split(), heads)).view(layer)


@pytest.mark.parametrize(
    ("first", "second", "matched"),
    [
        ("the dog bit the cat", "the cat bit the dog", {0: 0, 1: 1, 2: 2, 3: 3, 4: 4}),
        ("The keys are here", "Now the old keys are", {0: 1, 1: 3, 2: 4}),
        ("the old keys are here", "the keys are not here", {0: 0, 2: 1, 3: 2, 4: 4}),
        ("owls hunt", "wugs gorp", {0: 0, 1: 1}),
    ],
)
def test_words_are_matched_by_least_edits(first, second, matched):
    assert matched_words(first.split(), second.split()) == matched


def test_an_added_word_shifts_the_others_and_changes_only_its_own_edge():
    short, long = view_of("owls hunt mice", [2, 0, 2]), view_of("old owls hunt mice", [2, 3, 0, 3])
    first, second = sides(short, long)
    assert (first.changed_edges, second.changed_edges) == (set(), {(0, 1)})
    assert (first.changed_words, second.changed_words) == (set(), {0})
    assert second.changed_reference == {(1, 0)}
    assert describe_differences(first, second).startswith(
        "The probe's trees share 2 edges: 0 are only in the first, and 1 only in the second."
    )
    assert picture_svg(contrast_diagram(second)).count('class="arc right changed"') == 1
    assert "changed<" not in picture_svg(contrast_diagram(first))


def test_two_layers_differ_below_the_words_only():
    tree, chain = (view_of("a b c d", [4, 4, 4, 0], layer) for layer in (1, 0))
    first, second = sides(tree, chain)
    assert (first.changed_edges, second.changed_edges) == ({(0, 3), (1, 3)}, {(0, 1), (1, 2)})
    assert "UUAS goes from 100% to 33%" in describe_differences(first, second)
    drawn = contrast_diagram(second)
    assert drawn.below.title == "Probe, layer 0: UUAS 33%"
    assert {arc.span for arc in drawn.below.arcs if arc.changed} == second.changed_edges
    assert not any(arc.changed for arc in drawn.above.arcs)


def under_model(view, name):
    probes = view.analysis.probes
    probes = replace(probes, study=name, model=replace(probes.model, name=name))
    return replace(view, analysis=replace(view.analysis, probes=probes))


def test_the_headline_of_a_comparison_names_both_sides():
    tree, chain = (view_of("a b c d", [4, 4, 4, 0], layer) for layer in (1, 0))
    models = under_model(chain, "openai-community/gpt2"), under_model(tree, "mine")
    pairs = (tree, chain), models, (tree, view_of("a b", [2, 0]))
    assert [SentenceOutcome(first, second=second).answer.text for first, second in pairs] == [
        "The probe scores higher at layer 1 than at layer 0: UUAS 100% against 33%.",
        "The probe scores lower with GPT-2 (layer 0) than with mine (layer 1): UUAS 33% against "
        "100%.",
        "The probe scores the same on the first sentence as on the second sentence: UUAS 100%.",
    ]


def test_two_parses_are_compared_by_las_and_a_parse_with_another_tree_by_uuas():
    tree, chain = (view_of("a b c d", [4, 4, 4, 0], layer) for layer in (1, 0))
    attachments = {1: (0.75, 0.25), 0: (0.5, 0.5)}
    with patch.object(LayerView, "attachment", property(lambda view: attachments[view.layer])):
        outcome = SentenceOutcome(tree, second=chain)
        captions = [side.caption for side in outcome.compared]
        assert captions == ["Probe, layer 1: LAS 25%", "Probe, layer 0: LAS 50%"]
        assert outcome.answer.text.endswith("at layer 1 than at layer 0: LAS 25% against 50%.")
        assert "LAS goes from 25% to 50%" in describe_differences(*outcome.compared)
        attachments[0] = None
        assert outcome.answer.text.endswith("UUAS 100% against 33%.")
        assert outcome.compared[1].caption == "Probe, layer 0: UUAS 33%"


def test_a_page_gets_a_note_without_the_options_that_a_command_gets():
    view = view_of("Die Eule jagt nachts die kleinen Mäuse", range(7))
    assert "(--study pud-mbert in a command)" in view.notes[0]
    [note] = SentenceOutcome(view).notes
    assert note.endswith(
        "choose the study Multilingual BERT, or run your own. If it is in English after all, set "
        "the language."
    )


def test_equal_trees_are_said_to_be():
    view = view_of("a b", [2, 0])
    assert describe_differences(*sides(view, view)) == (
        "The probe's trees have the same edges. UUAS stays at 100%."
    )


@pytest.mark.parametrize(
    ("rows", "twin"),
    [
        (
            "An/DET/2/det owl/NOUN/3/nsubj wrote/VERB/0/root letters/NOUN/3/obj ./PUNCT/3/punct",
            "A wug gorped blicks.",
        ),
        (
            "Owls/NOUN/4/nsubj do/AUX/4/aux n't/PART/4/advmod eat/VERB/0/root owls/NOUN/4/obj",
            "Wugs don't gorp wugs",
        ),
        ("Ann/PROPN/3/nsubj was/AUX/3/aux:pass seen/VERB/0/root", "Zemba was gorped"),
    ],
)
def test_a_twin_keeps_function_words_and_endings(rows, twin):
    words, tags, heads, labels = zip(*(row.split("/") for row in rows.split()), strict=True)
    assert nonsense_twin(Graph.from_heads(words, list(map(int, heads)), labels, tags)) == twin


def test_a_sentence_with_no_content_word_has_no_twin():
    assert not can_have_twin(Graph.from_heads(["Not", "so"], [2, 0], upos=["PART", "ADV"]))
    assert not can_have_twin(Graph.from_heads(["Owls"], [0]))
