"""Worm's Eye's sentences and its example, against known answers."""

import math

import numpy as np
import pytest

from probing.birdseye.perturb import Group
from probing.findings.example import example_for
from probing.findings.mil import left_out, mil_by_group, mil_layers, mil_panels
from probing.study.intervals import mean_interval
from tests.findings.made_studies import make_study, mig_rows, mil_rows

MIG = list(mig_rows([0.5]))


def exhibit_of(folder, losses, mig=MIG, **options):
    study = make_study(folder, [*mig, *mil_rows(mig, losses, **options)])
    return mil_by_group(study, mil_panels(study, "relative")["tags"], 0)


def said(exhibit):
    return " ".join(finding.text for finding in exhibit.findings)


def means_in(exhibit):
    return [round(each.points[0].value, 2) for each in exhibit.chart.series]


def test_groups_that_differ_are_named(tmp_path):
    exhibit = exhibit_of(tmp_path, {"DT": 0.1, "JJ": 0.3, "IN": 0.1}, rare=["UH"])
    assert exhibit.chart.series[0].points[0].x == "JJ"
    assert exhibit.findings[0].text in (
        f"By paired intervals, JJ is above {rest}. No other pair differs."
        for rest in ("DT and IN", "IN and DT")
    )
    assert "random words is below JJ; it cannot be told apart from" in said(exhibit)
    assert "too rare for a budget: UH (7 nodes)" in said(exhibit)
    assert exhibit.answer.text == "At layer 0, JJ (adjective) matters more than random words."
    assert means_in(exhibit) == [0.3, 0.1]


def test_it_says_when_no_group_differs(tmp_path):
    exhibit = exhibit_of(tmp_path, {"DT": 0.1, "JJ": 0.1})
    assert "No group differs" in said(exhibit)
    assert "no kind of word here is shown to matter more" in exhibit.answer.text


def test_pairing_finds_a_gap_smaller_than_the_spread(tmp_path):
    losses = [0.1, 0.3, 0.2, 0.4, 0.0]
    higher = [
        loss + gap for loss, gap in zip(losses, (0.02, 0.021, 0.019, 0.02, 0.02), strict=True)
    ]
    assert "JJ is above DT" in said(exhibit_of(tmp_path, {"DT": losses, "JJ": higher}))


def test_a_gap_that_only_one_test_would_pass_is_not_claimed(tmp_path):
    gaps = np.array([0.01, 0.05, 0.02, 0.04, 0.015])
    assert mean_interval(gaps).excludes_zero
    losses = {"JJ": list(0.1 + gaps), "DT": [0.1] * 5, "IN": [0.1] * 5, "NNS": [0.1] * 5}
    assert "No group differs" in said(exhibit_of(tmp_path, losses))


def test_one_repeat_claims_nothing(tmp_path):
    exhibit = exhibit_of(tmp_path, {"DT": 0.1, "JJ": 0.9}, list(mig_rows([0.5], repeats=1)))
    assert said(exhibit).startswith("One repeat gives no interval")
    assert "one repeat is too few" in exhibit.answer.text


def test_an_undefined_group_is_named_and_not_compared(tmp_path):
    exhibit = exhibit_of(tmp_path, {"DT": [0.9, math.nan, 0.9, 0.9, 0.9], "JJ": 0.1})
    assert "MIL is undefined for DT" in said(exhibit)
    assert list(exhibit.table["Pair"]) == ["JJ − Random words"]


def test_failed_controls_reach_this_page_too(tmp_path):
    failing = list(mig_rows([0.5], position=0.6))
    assert "fails its MIG controls" in said(exhibit_of(tmp_path / "a", {"DT": 0.1}, failing))
    assert "MIG controls" not in said(exhibit_of(tmp_path / "b", {"DT": 0.1}))


def test_each_budget_has_a_plot_of_its_own(tmp_path):
    rows = [*MIG, *mil_rows(MIG, {"DT": 0.1}, random=0.1)]
    rows += mil_rows(MIG, {"DT": 0.4}, random=0.3, setting="budget=500")
    rows += mil_rows(MIG, {}, family="relations", rare=["det"])
    study = make_study(tmp_path, rows)
    panels = mil_panels(study, "relative")
    assert list(panels) == ["tags", "relations", "chosen tags, budget=500"]
    chosen = mil_by_group(study, panels["chosen tags, budget=500"], 0)
    assert means_in(chosen) == [0.4, 0.3]
    assert mil_layers(study, panels["relations"]) == []
    assert "det (7 nodes)" in left_out(study, panels["relations"])[0].text


@pytest.mark.parametrize(
    ("graph", "family", "name", "words"),
    [
        ("dependency", "tags", "NNP", "Maria Oslo"),
        ("dependency", "tags", "NOUN", "tea cups"),
        ("dependency", "tags", "UH", ""),
        ("dependency", "relations", "obl+nmod", "keeps Oslo"),
        ("dependency", "relations", "pobj", "in Oslo"),
        ("amr", "relations", "arg", "girl wants sell and"),
        ("amr", "relations", "general", "fresh bread"),
        ("amr", "relations", "op", "bread and cakes"),
    ],
)
def test_the_example_marks_what_a_study_would_perturb(tmp_path, graph, family, name, words):
    example = example_for(make_study(tmp_path, MIG, graph=graph).corpus, Group(family, name))
    assert " ".join(example.words[index] for index in sorted(example.perturbed)) == words
    ends = {end for arc in example.chosen_arcs for end in arc[:2]}
    assert ends == (example.perturbed if family == "relations" else set())
