import json
import sys
from dataclasses import replace
from itertools import permutations

import pytest

import probing
from probing.cli import main
from probing.corpus.graph import Graph
from probing.errors import ProbingError
from probing.figures.rewired import chances_svg
from probing.sentence.blanks import carried_heads, is_rewording, words_around_blank
from probing.sentence.probes import choose_probes
from probing.sentence.rewire_examples import EXAMPLES, stored_rewiring
from probing.sentence.rewired import Shift, compared, rewire, starting_heads
from probing.structural.decode import reference_edges

pytestmark = pytest.mark.slow

TEXT, HEADS = "The owls ___ here.", (2, 4, 4, 0, 4)


def test_the_command_prints_what_the_function_gives(monkeypatch, capsys):
    options = "--heads", "2,4,4,0,4", "--candidates", "was,were", "--layer", "6", "--json"
    monkeypatch.setattr(sys, "argv", ["probing", "rewire", TEXT, *options])
    with pytest.raises(SystemExit) as ended:
        main()
    printed = json.loads(capsys.readouterr().out)
    assert not ended.value.code
    assert (printed["words"], printed["layer"]) == (["The", "owls", "___", "here", "."], 6)
    assert [list(each) for each in printed["controls"]] == [["was", "were"]] * 12
    assert printed["before"]["were"] > 10 * printed["before"]["was"]
    assert printed["probe_edges"] == [[0, 1], [1, 3], [2, 3], [3, 4]]
    result = probing.rewire_sentence(TEXT, HEADS, ["was", "were"], layer=6)
    assert result.after == pytest.approx(printed["after"], rel=1e-3) != result.before


def test_no_strength_changes_nothing_and_no_candidates_are_the_likeliest_two():
    result = probing.rewire_sentence(TEXT, HEADS, strength=0)
    assert list(result.before) == list(result.top_before)[:2]
    for chances in (result.after, *result.controls):
        assert chances == pytest.approx(result.before, abs=1e-5)
    assert not result.shift.is_beyond


def test_a_typed_sentence_starts_from_the_parsers_tree():
    words = words_around_blank("The old owls don't hunt ____.")
    assert words == ("The", "old", "owls", "do", "n't", "hunt", "___", ".")
    assert starting_heads(words) == (3, 3, 6, 6, 6, 0, 6, 6)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"text": "The owls are here."}, "no blank"),
        ({"text": "The ___ ___ here."}, "2 blanks"),
        ({"text": "___"}, "2 to 60 words"),
        ({"text": "___" + " a" * 60}, "has 61"),
        ({"heads": "2,4,0"}, "3 heads for 5 words.* 3:___"),
        ({"heads": "2,4,4,0,x"}, "'x' is not a head"),
        ({"heads": (2, 4, 4, 0, 6)}, "'6' is not a head"),
        ({"heads": (2, 4, 4, 2, 4)}, "no root"),
        ({"heads": (2, 0, 4, 0, 4)}, "both be roots"),
        ({"heads": (2, 1, 4, 0, 4)}, "cycle"),
        ({"candidates": "was,snorbled"}, "'snorbled' .* pieces"),
        ({"candidates": "was were"}, "not one word"),
        ({"candidates": "was,Was"}, "one word to this model"),
        ({"strength": float("nan")}, "strength"),
        ({"layer": 13}, "at layer 13"),
        ({"study": "ewt-untrained-bert-base"}, "no trained head"),
        ({"study": "bio-amr-bert-base"}, "dependency trees"),
    ],
)
def test_bad_input_is_refused(changes, message):
    with pytest.raises(ProbingError, match=message):
        probing.rewire_sentence(**{"text": TEXT, "heads": HEADS} | changes)


@pytest.mark.parametrize(
    ("own", "control", "is_beyond"),
    [(3, 2, True), (3, 0.25, False), (0.25, 3, True), (1.01, 1, False)],
)
def test_a_shift_is_beyond_when_it_is_larger_than_any_controls(own, control, is_beyond):
    even = {"was": 0.1, "were": 0.1}
    shift = Shift.between([even] * 3, [even | {"were": 0.1 * odds} for odds in (own, control, 1)])
    assert shift.word == ("were" if own > 1 else "was")  # the one that gains
    assert (shift.start, shift.end) == pytest.approx((0.5, max(own, 1) / (own + 1)))
    assert shift.is_beyond == is_beyond == ("is beyond" in shift.told("It"))


def shift_in_order(order, own, control):
    """Each of `own` and `control` gives the chances of was, were and might after an edit."""
    rows = [dict(zip(("was", "were", "might"), row, strict=True)) for row in (own, control)]
    before = {"was": 0.5, "were": 0.3, "might": 0.2}
    start, *ends = ({word: row[word] for word in order} for row in (before, *rows))
    return Shift.between([start] * 2, ends)


def test_the_verdict_is_of_the_word_that_moves_most_in_any_order():
    orders = permutations(("was", "were", "might"))
    shifts = [shift_in_order(order, (0.4, 0.4, 0.2), (0.49, 0.31, 0.2)) for order in orders]
    (verdict,) = {shift.told("It") for shift in shifts}
    assert "“were” from 30% to 40%" in verdict and "is beyond" in verdict


def test_a_control_may_choose_its_word_too():
    shift = shift_in_order(("was", "were", "might"), (0.4, 0.4, 0.2), (0.34, 0.31, 0.35))
    assert shift.controls == pytest.approx([0.16]) and not shift.is_beyond


def test_the_chances_shown_are_the_models_own_and_name_the_word_that_it_prefers():
    probes = choose_probes("dependency", None, None)
    unwanted, wanted = (
        [stored_rewiring(edit, probes) for edit in example.edits(7)] for example in EXAMPLES[:2]
    )
    assert "prefers “stood”" in unwanted[1].verdict and "get only 5.9%" in compared(*unwanted)[1]
    picture = chances_svg(unwanted[1])
    assert ">stood<" in picture and ">4.8%<" in picture and "82%" not in picture
    assert "prefers" not in compared(*wanted)[1] + chances_svg(wanted[1])


@pytest.mark.parametrize(
    ("text", "parsed", "heads"),
    [
        ("Visiting uncles ___ boring .", (2, 4, 4, 0, 4), (4, 1, 4, 0, 4)),
        ("Visiting old relatives ___ boring .", (3, 3, 5, 5, 0, 5), (5, 3, 1, 5, 0, 5)),
        ("relatives ___ boring .", (2, 0, 2, 2), (3, 3, 0, 3)),
        ("Visiting relatives ___ .", (2, 3, 0, 3), (0, 1, 1, 1)),
        ("Visiting relatives ___ boring . Yes", (6, 6, 6, 6, 6, 0), (4, 1, 4, 0, 4, 4)),
    ],
)
def test_a_tree_is_carried_over_to_a_rewording(text, parsed, heads):
    old = Graph.from_heads(EXAMPLES[3].words, (4, 1, 4, 0, 4))
    assert is_rewording(old.words, text.split())
    assert carried_heads(old, text.split(), parsed) == heads
    assert not is_rewording(old.words, words_around_blank(TEXT))


def test_the_stored_examples_are_the_engines_and_show_each_outcome():
    probes, outcomes = choose_probes("dependency", None, None), []
    for example in EXAMPLES:
        assert example.words == words_around_blank(example.text)
        assert all(stored_rewiring(e, probes) for layer in range(13) for e in example.edits(layer))
        results = [stored_rewiring(edit, probes) for edit in example.edits(7)]
        assert all(each.probe_edges == reference_edges(each.edit.tree) for each in results)
        shift, _ = compared(*results)
        outcomes.append((shift.is_beyond, abs(shift.end - shift.start) > 0.005))
    assert outcomes == [(True, True)] * 2 + [(False, True)] + [(False, False)] * 2
    edit = EXAMPLES[0].edits(7)[1]
    live, stored = rewire(edit, probes), stored_rewiring(edit, probes)
    assert live.before == pytest.approx(stored.before, rel=1e-3)
    assert live.after == pytest.approx(stored.after, rel=0.1)
    assert stored_rewiring(edit, replace(probes, key="refitted")) is None
