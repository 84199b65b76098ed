"""Shares by kind of word, and nodes named by position, on rows whose answers are known."""

import pytest

from probing.findings import estimator
from probing.findings.shares import shares_by_group
from tests.findings.made_studies import make_study, mig_rows, share_rows


def test_a_share_is_over_its_own_groups_upper_bound(tmp_path):
    exhibit = shares_by_group(make_study(tmp_path, share_rows([0.2, 0.5, 0.4])))
    cells = {s.name: {p.x: p.value for p in s.points} for s in exhibit.chart.series}
    assert list(cells) == ["all words", "DT", "nsubj", "head 6+ away"]
    assert cells["DT"] == pytest.approx({0: 0.3, 1: 0.6, 2: 0.5, "Tag window": 0.7}, abs=0.002)
    best, against_all, against_tags = (finding.text for finding in exhibit.findings)
    assert "layer 1: 0.50" in best and "0.40 (head 6+ away) to 0.60 (DT)" in best
    assert against_all.endswith(": DT. Below: head 6+ away.")
    assert against_tags.endswith(": none. Below: all 3 kinds.")


def test_one_repeat_tests_no_difference(tmp_path):
    (finding,) = shares_by_group(make_study(tmp_path, share_rows([0.2], repeats=1))).findings
    assert "no difference is tested" in finding.text
    assert shares_by_group(make_study(tmp_path, mig_rows([0.2]))) is None


def test_each_naming_has_bounds_of_its_own(tmp_path):
    own = mig_rows([0.3, 0.4], "paper", position=0.1, upper=0.015)
    renamed = mig_rows([0.6, 0.7], "paper", position=0.9, upper=0.05, setting="names=position")
    study = make_study(tmp_path, [*own, *renamed], graph="amr")
    answer = estimator.naming_answer(estimator.controls_by_naming(study)).text
    assert "0.10 when nodes are named by variable, and 0.90" in answer
    assert "up to 0.10" in estimator.controls_by_recipe(study)["paper"].answer.text
