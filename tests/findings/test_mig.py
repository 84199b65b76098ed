"""Bird's Eye's sentences, on curves whose answers are known."""

import math

import pytest

from probing.findings import syntax_and_meaning
from probing.findings.mig import View, failed_controls, mig_baselines, mig_by_layer, mig_samples
from probing.findings.peers import introduce
from probing.study.catalog import find_study
from probing.study.table import Row
from tests.findings.made_studies import BERT, make_study, mig_rows, small_study

CURVE = [0.2, 0.5, 0.4, 0.3]
VIEW = View("relative", 1000)


def said(exhibit):
    return " ".join(finding.text for finding in exhibit.findings)


def drawn(exhibit):
    return {series.name: series for series in exhibit.chart.series}


def exhibit_of(folder, curve=CURVE, view=VIEW, **options):
    return mig_by_layer(make_study(folder, mig_rows(curve, **options)), (), view)


def test_a_clear_peak_is_named_with_its_sample(tmp_path):
    exhibit = exhibit_of(tmp_path, tags=0.56)
    assert "highest at layer 1, with MIG 0.50. Paired intervals rule out" in said(exhibit)
    assert "layer 1: MIG 0.50" in exhibit.answer.text
    assert exhibit.answer.limit.tone == "warning" and "0.56" in exhibit.answer.limit.text
    assert exhibit.sample.startswith("Recipe “Like for like” ran on 1,000 sentences with 5 repeats")
    assert list(drawn(exhibit)) == ["BERT-base", "Tag window", "Position only", "Wrong graph"]
    assert exhibit.doubts == ""


def test_a_peak_within_noise_is_not_claimed(tmp_path):
    exhibit = exhibit_of(tmp_path, [0.2, 0.5, 0.5, 0.3], tags=0.4)
    assert "On 5 repeats, the true peak could be at any of layers 1 and 2." in said(exhibit)
    assert "alone score 0.40; the model's best is 0.50" in said(exhibit)
    assert exhibit.answer.limit.tone == "plain"


def test_one_repeat_tests_nothing(tmp_path):
    exhibit = exhibit_of(tmp_path, repeats=1)
    assert "the order of layers is untested" in said(exhibit)


@pytest.mark.parametrize(
    ("options", "word", "words"),
    [
        ({"position": 0.015, "wrong": -0.015}, "pass", "stay within 0.02 of zero"),
        ({"position": 0.9}, "fail", "Position only reaches 0.90, where the model's best is 0.50"),
        ({"wrong": 0.2}, "fail", "fail: Wrong graph reaches 0.20"),
        ({"wrong": -0.05}, "noisy", "stray up to 0.050"),
        ({"position": math.nan}, "incomplete", "Position only are missing or undefined"),
        ({"curve": [0.0] * 4}, "no signal", "No layer scores above 0.02"),
        ({"upper": 0.01}, "undefined", "No layer has a defined mean"),
    ],
)
def test_the_verdict_follows_the_controls(tmp_path, options, word, words):
    exhibit = exhibit_of(tmp_path, **options)
    assert (exhibit.answer.limit.tone == "warning") == (word != "pass")
    assert words in said(exhibit)
    assert any(finding.tone == "passed" for finding in exhibit.findings) == (word == "pass")


def test_nats_come_with_both_bounds(tmp_path):
    series = drawn(exhibit_of(tmp_path, view=VIEW._replace(nats=True), repeats=1))
    assert [point.value for point in series["BERT-base"].points] == [0.4, 1.0, 0.8, 0.6]
    assert [series[end].points[0].value for end in ("Pure noise", "The graph itself")] == [0, 2]


def test_an_undefined_repeat_is_not_dropped_from_its_mean(tmp_path):
    rows = [
        row._replace(value=math.nan, flag="undefined") if row[4:9] == ("", "", "", 1, 0) else row
        for row in mig_rows(CURVE)
    ]
    exhibit = mig_by_layer(make_study(tmp_path, rows), (), VIEW)
    assert [point.defined for point in exhibit.chart.series[0].points] == [True, False, True, True]
    assert "highest at layer 2" in said(exhibit)
    assert "any other layer that has a mean" in said(exhibit)
    assert exhibit.doubts.startswith("Flags stand on 1 of 45 values (1 undefined)")


def test_a_diverged_repeat_is_dropped_from_its_mean_and_counted(tmp_path):
    rows = [
        row._replace(value=9.0, flag="diverged") if row[4:9] == ("", "", "", 1, 0) else row
        for row in mig_rows(CURVE)
    ]
    exhibit = mig_by_layer(make_study(tmp_path, rows), (), VIEW)
    assert exhibit.chart.series[0].points[1].value == pytest.approx(CURVE[1], abs=0.02)
    assert exhibit.doubts.startswith("Flags stand on 1 of 45 values (1 diverged")


def test_a_flagged_value_is_marked_and_not_clipped(tmp_path):
    exhibit = exhibit_of(tmp_path, [1.4], repeats=1, flag="still rising")
    assert "1.40†" in exhibit.answer.text


def test_the_side_by_side_sample_stays_out_of_the_headline(tmp_path):
    rows = [*mig_rows(CURVE), *mig_rows([0.9] * 4, size=300, setting="sentences=300")]
    rows.append(Row(1000, "no_peer", 6, "relative"))
    study = make_study(tmp_path, rows)
    assert mig_samples(study, "relative") == [1000]
    assert "leaves out up to 6 " in mig_by_layer(study, (), VIEW).sample


def test_only_equal_samples_are_compared(tmp_path):
    study = small_study(tmp_path / "own", CURVE)
    flat = small_study(tmp_path / "flat", [0.1], model=f"embeddings:{BERT}")
    better = small_study(tmp_path / "better", [0.1, 0.7], model="better")
    smaller = small_study(tmp_path / "smaller", [0.1], size=500, model="proj0")
    reseeded = small_study(tmp_path / "reseeded", CURVE, seed=1, model=f"untrained:{BERT}")
    assert mig_baselines(study, [study, flat, better, smaller, reseeded], VIEW) == [flat]
    exhibit = mig_by_layer(study, [flat, better, smaller], VIEW._replace(by_depth=True))
    assert "is above BERT's embeddings (0.10); it is below better (0.70)." in said(exhibit)
    assert "on the sample: Random LSTM (Proj0) (500 sentences)" in said(exhibit)
    assert drawn(exhibit)["BERT's embeddings"].flat
    assert [point.x for point in drawn(exhibit)["better"].points] == [0, 1]
    assert drawn(exhibit)["Wrong graph"].points[1].x == pytest.approx(1 / 3)


def test_a_static_table_is_introduced_with_its_unknown_words():
    assert "lacks 13.9% of the words" in introduce(find_study("bio-amr-spacy-vectors"))
    assert "lacks" not in introduce(find_study("bio-amr-bert-base"))


def test_two_studies_of_one_model_get_two_names(tmp_path):
    first, second = (small_study(tmp_path / name, CURVE) for name in "ab")
    a, b, *_ = mig_by_layer(first, [second], VIEW).chart.series
    assert (a.name, b.name) == ("BERT-base (a)", "BERT-base (b)")
    assert (a.variation, b.variation) == (0, 1)


def test_the_fair_pair_needs_the_same_sentences(tmp_path):
    bank = {"name": "bank", "checksums": {"bank.txt": "2"}}
    gold = small_study(tmp_path / "gold", CURVE)
    amr = small_study(
        tmp_path / "amr", [0.3, 0.3, 0.4, 0.1], graph="amr", fingerprint="a", coverage=0.6, **bank
    )
    trees = small_study(tmp_path / "trees", CURVE, parsed=True, fingerprint="t", **bank)
    stranger = small_study(tmp_path / "stranger", CURVE, parsed=True, fingerprint="s")
    assert syntax_and_meaning.fair_pairs(gold, [gold, amr, stranger], "relative") == {}
    assert syntax_and_meaning.across_corpora(gold, [gold, trees], "relative") is None
    pair = syntax_and_meaning.fair_pairs(gold, [gold, amr, stranger, trees], "relative")["AMR"]
    assert (
        "dependency trees are higher at layers 1 and 3; AMR graphs are higher at layer 0; "
        "the two cannot be told apart at layer 2"
    ) in said(pair)
    assert "60% of nodes are aligned" in pair.sample
    corpora = syntax_and_meaning.across_corpora(amr, [gold, amr, trees], "relative")
    curves = ["dependency trees of made", "AMR graphs of bank"]
    assert list(drawn(corpora)) == [*curves, *(f"Wrong graph, {name}" for name in curves)]


def test_only_a_recipe_whose_controls_fail_is_warned_of(tmp_path):
    rows = [*mig_rows([0.3, 0.5]), *mig_rows([0.7, 0.8], "paper", position=0.9)]
    [warning] = failed_controls(make_study(tmp_path, rows, layers=2))
    assert "recipe “As published”. The controls fail: Position only reaches 0.90" in warning
