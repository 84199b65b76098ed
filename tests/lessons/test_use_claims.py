"""What lesson 6 says in words, held to the shipped assets. If one fails, rewrite the step."""

from probing.findings import use
from probing.lessons.material import bert
from probing.lessons.use import CONSTRUCTIONS, SUITES, readings_of
from probing.sentence.rewire_examples import EXAMPLES
from probing.sentence.rewired import compared


def test_were_gains_and_the_stubborn_sentence_does_not_move():
    first, stubborn = (compared(*readings_of(EXAMPLES[place]))[0] for place in (0, 3))
    assert first.word == "were" and first.is_beyond and first.end > first.start + 0.1
    assert abs(stubborn.end - stubborn.start) < 0.005


def test_rewiring_peaks_in_the_middle_and_fades_while_the_probe_still_reads_it():
    for group in CONSTRUCTIONS.values():
        layers = use.layers_of(bert(), use.REWIRING, group)
        peak = max(layers, key=lambda each: each.own.value)
        assert 4 <= peak.layer <= 8
        assert all(each.own.value < peak.own.value / 3 for each in layers if each.layer >= 10)
        assert bert().select("edits_read", group=group)["value"].min() > 0.95


def test_erasing_harms_most_where_the_verb_is_far_from_its_subject():
    far, *others = (
        -bert().select("pair_gap", group=group)["value"].min() for group in SUITES.values()
    )
    assert far > 3 * max(others)
    layers = use.layers_of(bert(), use.ERASING, SUITES["Across a clause"])
    assert any(each.side > 0 for each in layers)
