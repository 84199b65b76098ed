"""What the lesson on surprise says in words, held to the stored results."""

import re

import pytest

from probing.behaviour.garden_paths import RECOVERED, WRONG_READING, Moment
from probing.findings.garden_paths import BERT, GPT2, shipped_garden_paths
from probing.lessons.course import Place, slide_at
from probing.lessons.surprise import KINDS
from probing.sentence.surprise_examples import GARDEN_PATH, example_results


def slide(step, **asked):
    return slide_at(Place("surprise", step), asked)


def readings(step, **asked):
    return {each.label: each.reading.split("\n") for each in slide(step, **asked).figure.frames}


def test_the_comma_helps_most_at_the_verb_and_each_chance_matches_its_bits():
    path, twin = (
        dict(zip(each.surprisal.words, each.surprisal.bits, strict=True))
        for each in example_results(GARDEN_PATH, GPT2)
    )
    assert max(path, key=lambda word: path[word] - twin[word]) == "changed"
    assert path["choir"] == pytest.approx(twin["choir"], abs=0.01) and path["choir"] > 10
    assert path["changed"] > 2 * twin["changed"]
    for bits, reading in zip((path, twin), readings(1)["changed"], strict=True):
        assert f"{bits['changed']:.1f} bits" in reading
        one_in = float(re.search(r"1 chance in ([\d,.]+):", reading)[1].replace(",", ""))
        assert one_in == pytest.approx(2 ** bits["changed"], rel=0.05)


def test_berts_tree_takes_the_object_back_and_gpt2s_does_not():
    as_object = "Without the comma, “song” is the object of “sang”."
    bert, gpt2 = readings(2), readings(2, model="GPT-2")
    assert bert["song"][0] == gpt2["song"][0] == gpt2["."][0] == as_object
    assert bert["."][0] == "Without the comma, “song” is the subject of “changed”."
    assert not [twin for _, twin in (*bert.values(), *gpt2.values()) if "object" in twin]


def test_a_question_does_not_open_on_its_answer():
    own = slide(2)
    opening = own.figure.frames[own.figure.start]
    assert opening.label == "song"
    assert "subject" not in " ".join([*own.text, own.note])
    assert "changed" not in opening.reading


@pytest.mark.parametrize("kind", KINDS)
def test_both_trees_are_misled_and_only_berts_mostly_comes_back(kind):
    results, construction = shipped_garden_paths(), KINDS[kind]
    for model in (BERT, GPT2):
        assert results.row(model, construction, WRONG_READING, Moment.BEFORE)["low"] > 0.5
    assert results.row(BERT, construction, RECOVERED)["value"] > 0.5
    assert results.row(GPT2, construction, RECOVERED)["high"] < 0.5
    effect = results.effect(construction)
    assert effect.low > 0
    assert f"{effect.value:.1f} bits more" in slide(3, kind=kind).text[1]
