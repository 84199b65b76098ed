import pytest

from probing.corpus.graph import Graph
from probing.corpus.twin import can_have_twin, nonsense_twin
from probing.figures.sentence_contrast import contrast_diagram
from probing.sentence.contrast import describe_differences, matched_words, sides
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
    assert contrast_diagram(second).svg().count('class="arc right changed"') == 1
    assert "changed<" not in contrast_diagram(first).svg()


def test_two_layers_differ_below_the_words_only():
    tree, chain = (view_of("a b c d", [4, 4, 4, 0], layer) for layer in (1, 0))
    first, second = sides(tree, chain)
    assert (first.changed_edges, second.changed_edges) == ({(0, 3), (1, 3)}, {(0, 1), (1, 2)})
    assert "UUAS goes from 100% to 33%" in describe_differences(first, second)
    drawn = contrast_diagram(second)
    assert drawn.below.title == "Probe, layer 0: 33%"
    assert {arc.span for arc in drawn.below.arcs if arc.changed} == second.changed_edges
    assert not any(arc.changed for arc in drawn.above.arcs)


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
