"""The Reliability page's sentences, against known answers."""

import math
import re

import pytest

from probing.findings import estimator, links
from probing.findings.estimator import can_be_trusted
from tests.findings.made_studies import full_study, make_study, mig_rows, reliability_rows

CHECKS = (
    estimator.under_noise,
    estimator.known_information,
    links.restored_graph,
    links.accuracy_by_depth,
    links.accuracy_by_relation,
    links.accuracy_when_corrupted,
)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return full_study(tmp_path_factory.mktemp("full"))


def said(exhibit):
    return " ".join(finding.text for finding in exhibit.findings)


def test_recipes_stand_side_by_side_on_the_sample_they_share(tmp_path):
    rows = [
        *mig_rows([0.5] * 13, size=3000),
        *mig_rows([0.3] * 13, setting="sentences=1000"),
        *mig_rows([0.8] * 13, "paper", position=0.9),
    ]
    exhibits = estimator.controls_by_recipe(make_study(tmp_path, rows, layers=13))
    answer = can_be_trusted(exhibits).text
    assert answer.startswith("In part")
    assert re.findall(r"pass|fail|\d\.\d+", answer) == [
        "pass",
        "0.00",
        "0.30",
        "fail",
        "0.90",
        "0.80",
    ]
    assert [p.x for p in exhibits["paper"].chart.series[0].points] == [
        "layer 0",
        "layer 7",
        "layer 12",
    ]


@pytest.mark.parametrize(("tags", "tone"), [(0.6, "warning"), (0.4, "plain")])
def test_a_pass_says_when_the_tags_alone_beat_every_layer(tmp_path, tags, tone):
    study = make_study(tmp_path, mig_rows([0.3, 0.5], tags=tags), layers=2)
    assert can_be_trusted(estimator.controls_by_recipe(study)).limit.tone == tone


@pytest.mark.parametrize(
    ("noise", "tone", "words"),
    [
        ({0.5: 0.4, 1.0: 0.0}, "passed", "never rises and ends on 0% at 100% noise"),
        ({0.5: 1.2, 1.0: 0.0}, "warning", "rises at 1 of 2 steps (by up to 20.00 points)"),
        ({0.5: 0.8, 1.0: 0.5}, "warning", "ends on 50% at 100% noise"),
        ({0.5: math.nan, 1.0: 0.0}, "warning", "undefined at 1 noise level"),
    ],
)
def test_the_noise_check_follows_the_curve(tmp_path, noise, tone, words):
    study = make_study(tmp_path, [*mig_rows([0.5]), *reliability_rows(noise=noise)])
    [finding] = estimator.under_noise(study).findings
    assert finding.tone == tone
    assert words in finding.text


@pytest.mark.parametrize(
    ("overshoot", "words"),
    [(0, "1 as 0.80, 6 as 2.70."), (0.5, "overshoots the truth"), (-0.5, "misses most")],
)
def test_gaussians_are_held_against_the_truth(tmp_path, overshoot, words):
    exhibit = estimator.known_information(
        make_study(tmp_path, reliability_rows(overshoot=overshoot))
    )
    assert words in said(exhibit)
    assert (exhibit.findings[0].tone == "warning") == bool(overshoot)
    assert exhibit.chart.series[-1].points[0].value == pytest.approx(2.7726, abs=1e-4)


def test_published_figures_follow_the_kind_of_graph(study, tmp_path):
    amr = make_study(tmp_path, reliability_rows(), graph="amr")
    trees, graphs = (links.restored_graph(each).chart.series[-1] for each in (study, amr))
    assert (trees.name, trees.points[2].value) == ("published (Penn Treebank)", 0.9637)
    assert (graphs.name, graphs.points[2].value) == ("published (AMR Bank)", 0.8804)


def test_link_prediction(study):
    assert "AUC 0.950 at best, with 2 hidden layers" in said(links.restored_graph(study))
    by_depth = said(links.accuracy_by_depth(study))
    assert "by up to 0.40; changing only the model's layer, by up to 0.05" in by_depth
    assert "position alone reaches 0.850" in by_depth
    assert "det with 0 and 1; nsubj with 2" in said(links.accuracy_by_relation(study))
    corrupted = said(links.accuracy_when_corrupted(study))
    assert "In 1 of 2 cases" in corrupted
    assert "corrupting nsubj lowers det by 0.100" in corrupted


def test_a_lead_too_small_to_print_is_none(tmp_path):
    rows = [
        row._replace(value=0.9999 if row.group == "det" else 0.9998) for row in reliability_rows()
    ]
    assert "No relation leads alone" in said(links.accuracy_by_relation(make_study(tmp_path, rows)))


@pytest.mark.parametrize("check", CHECKS)
def test_missing_and_undefined_rows(tmp_path, check):
    assert check(make_study(tmp_path / "none", mig_rows([0.5]))) is None
    rows = [row._replace(value=math.nan, flag="undefined") for row in reliability_rows()]
    exhibit = check(make_study(tmp_path / "undefined", [*mig_rows([0.5]), *rows]))
    assert "undefined" in exhibit.doubts
    assert "nan" not in said(exhibit)
    assert all(finding.tone != "passed" for finding in exhibit.findings)


def test_controls_are_judged_on_layers_that_are_not_drawn(tmp_path):
    rows = mig_rows([0.3] * 5 + [0.7] + [0.3] * 7)
    exhibit = estimator.controls_by_recipe(make_study(tmp_path, rows, layers=13))["relative"]
    assert "the model reaches 0.70" in said(exhibit)
    assert "all 13 layers" in exhibit.sample
