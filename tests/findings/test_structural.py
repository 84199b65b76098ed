"""The Structural probe page's table and sentences, against known answers."""

import re
import shutil
from functools import partial

import pytest

import probing
from probing.errors import ProbingError
from probing.exports.report import Report
from probing.findings import diagnostics
from probing.findings.mig import View, mig_by_layer
from probing.findings.over_baselines import over_baselines
from probing.findings.prominence import opening_lines
from probing.findings.recall import recall_by
from probing.findings.structural import Probes, scores_by_layer, structural_samples
from probing.study.catalog import shipped_studies
from probing.study.store import Study
from probing.study.table import Row
from tests.findings.made_studies import (
    BERT,
    diagnostic_rows,
    full_study,
    make_study,
    small_study,
    structural_rows,
)

PROBES = Probes(1000)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return full_study(tmp_path_factory.mktemp("full"))


def said(exhibit):
    return " ".join(finding.text for finding in exhibit.findings)


def test_the_layer_is_chosen_on_dev(tmp_path):
    study = make_study(tmp_path, structural_rows(tmp_path, [0.7, 0.9], dev=[0.8, 0.6]), layers=2)
    exhibit = scores_by_layer(study, [study], PROBES, "uuas")
    assert "layer 0" in exhibit.answer.text and "70.0%" in exhibit.answer.text
    assert "Next-word chain gets 40.0%" in exhibit.answer.limit.text
    assert (
        exhibit.sample == "Probes were fitted on 1,000 sentences and scored on 200 test sentences."
    )
    point = exhibit.chart.series[0].points[0]
    # 2,000 edges, each found with chance 0.7: 1.96 standard errors are 0.02.
    assert (point.low, point.high) == pytest.approx((0.68, 0.72), abs=0.005)


def test_rivals_share_the_sample(study, tmp_path):
    rivals = [
        small_study(tmp_path / "flat", [0.2], model=f"decay0:embeddings:{BERT}"),
        small_study(tmp_path / "twin", [0.51, 0.1], model="twin"),
        small_study(tmp_path / "better", [0.1, 0.65], model="better"),
        small_study(tmp_path / "smaller", [0.6], size=500, model="smaller"),
        small_study(tmp_path / "elsewhere", [0.6], model="elsewhere", fingerprint="other"),
    ]
    exhibit = scores_by_layer(study, [study, *rivals], PROBES, "uuas")
    names = ["better", "twin", "BERT-base", "Nearby words (Decay0)", "Next-word chain"]
    assert list(exhibit.table["Model"]) == names
    assert list(exhibit.table["Layers"]) == ["1/1", "0/0", "1/1", "–", "–"]
    assert "above both baselines; the nearest is Nearby words (Decay0) (50.0)" in said(exhibit)
    assert "It is below better (95.0); it cannot be told apart from twin (81.0)" in said(exhibit)
    assert "for lack of this probe on 1,000 sentences: smaller." in said(exhibit)


def test_a_model_is_called_the_best_only_if_it_is_above_every_other(study, tmp_path):
    twin = small_study(tmp_path / "twin", [0.51, 0.1], model="twin")
    better = small_study(tmp_path / "better", [0.1, 0.65], model="better")
    baseline = small_study(tmp_path / "proj0", [0.69], model="proj0")

    def answer(*rivals):
        return scores_by_layer(study, [study, *rivals], PROBES, "uuas").answer.text

    assert answer(baseline).endswith("of the true edges (UUAS).")
    assert answer(twin, better, baseline).endswith("Of 3 models, the best is better (95.0%).")
    assert answer(twin).endswith(
        "Of 2 models, twin scores highest (81.0%), but its lead over BERT-base may be chance."
    )


def test_the_lines_that_the_answer_rests_on_open_the_chart(study, tmp_path):
    curves = {
        "good": [0.1, 0.6], "best": [0.1, 0.65], f"decay0:embeddings:{BERT}": [0.4],
        "proj0": [0.0], f"untrained:{BERT}": [0.0, 0.01], f"embeddings:{BERT}": [0.2],
    }  # fmt: skip
    rivals = [
        small_study(tmp_path / str(number), curve, model=model)
        for number, (model, curve) in enumerate(curves.items())
    ]
    chart = scores_by_layer(study, [study, *rivals], PROBES, "uuas").chart
    assert len(chart.series) == 8
    assert [each.subject for each in opening_lines(chart).series] == [BERT, *list(curves)[1:5]]


def test_losing_to_a_baseline_is_said(tmp_path):
    study = make_study(tmp_path, structural_rows(tmp_path, [0.2]), layers=1)
    exhibit = scores_by_layer(study, [study], PROBES, "uuas")
    assert "is below Next-word chain (40.0)" in said(exhibit)
    assert exhibit.answer.limit.tone == "warning"


def test_it_opens_on_the_sample_that_others_share(tmp_path):
    rows = [
        row for size in (1000, 9000) for row in structural_rows(tmp_path / "a", [0.7], size=size)
    ]
    study, peer = make_study(tmp_path / "a", rows), small_study(tmp_path / "b", [0.3], model="b")
    assert structural_samples(study, [study]) == [9000, 1000]
    assert structural_samples(study, [study, peer]) == [1000, 9000]


def test_lost_sentence_scores_cost_only_the_intervals(tmp_path):
    rows = [*structural_rows(tmp_path, [0.7]), Row(1000, "uuas_ceiling", 0.88)]
    shutil.rmtree(tmp_path / "scores")
    study = make_study(tmp_path, rows, graph="amr")
    exhibit = scores_by_layer(study, [study], PROBES, "uuas")
    assert list(map(str, exhibit.table["UUAS"])) == ["70.0", "40.0"]
    assert "has no interval to test it against Next-word chain" in said(exhibit)
    assert "No tree can score above 88.0" in said(exhibit)


def test_losses_rank_and_control_task(study):
    losses = said(diagnostics.paper_against_near(study, PROBES, "uuas"))
    assert (
        "85.0 for the near-pairs probe (layer 1) and 80.0 for the original probe (layer 1)"
        in losses
    )
    assert "near-pairs probe is higher" in losses
    ranks = diagnostics.by_rank(study, PROBES, "uuas")
    assert "at rank 256. The lowest rank within 1.0 of it is 32" in said(ranks)
    assert ranks.sample.startswith("Probes were fitted on 1,000")
    control = said(diagnostics.control_task(study, PROBES, "uuas"))
    assert "At layer 1 the probe scores 80.0 on real graphs and 25.0" in control
    assert "from +25.0 to +55.0. The next-word chain, which learns nothing, scores 20.0" in control


def test_recall_ranks_only_common_rows(study):
    exhibit = recall_by(study, PROBES, "relation")
    assert re.search(r"lowest for relation flat .*60\.0.* highest .* det .*90\.0", said(exhibit))
    values = [point.value for point in exhibit.chart.series[0].points]
    assert values == sorted(values)
    assert "The next-word chain does at least as well for relation flat." in said(exhibit)
    assert [s.name for s in exhibit.chart.series] == [
        "Original probe, layer 1",
        "Near-pairs probe, layer 1",
        "Next-word chain",
    ]
    lengths = recall_by(study, PROBES, "arc_length").chart.series[0].points
    assert [point.x for point in lengths] == ["1 (900)", "2 (400)", "10+ (60)"]


def test_absent_diagnostics_are_none(tmp_path):
    study = small_study(tmp_path, [0.3, 0.4])
    assert diagnostics.paper_against_near(study, PROBES, "uuas") is None
    assert diagnostics.by_rank(study, PROBES, "uuas") is None
    assert diagnostics.control_task(study, PROBES, "uuas") is None
    assert recall_by(study, PROBES, "relation") is None


def test_no_diagnostic_is_taken_from_another_sample_or_probe(study):
    for other in (Probes(7), Probes(1000, "near")):
        assert diagnostics.control_task(study, other, "uuas") is None
        assert diagnostics.by_rank(study, other, "uuas") is None
    assert diagnostics.paper_against_near(study, Probes(7), "uuas") is None
    for other in (Probes(7), Probes(1000, "labelled")):
        assert recall_by(study, other, "relation") is None
    control = partial(diagnostics.control_task, measure="uuas")
    assert list(diagnostics.elsewhere(study, Probes(1000, "near"), control)) == [PROBES]


def test_no_diagnostic_is_taken_from_another_layer(tmp_path):
    rows = [*structural_rows(tmp_path, [0.6, 0.8]), *diagnostic_rows(layer=0, layers=1)]
    study = make_study(tmp_path, rows, layers=2)
    assert diagnostics.by_rank(study, PROBES, "uuas") is None
    assert recall_by(study, PROBES, "relation") is None
    control = said(diagnostics.control_task(study, PROBES, "uuas"))
    assert "no score at layer 1" in control and "selectivity of" not in control


def test_a_probe_of_another_rank_or_pooling_is_no_rival(study, tmp_path):
    rivals = [
        small_study(tmp_path / "narrow", [0.1], model="narrow", rank=4),
        small_study(tmp_path / "last", [0.1], model="last", revision="1+last"),
    ]
    exhibit = scores_by_layer(study, [study, *rivals], PROBES, "uuas")
    assert list(exhibit.table["Model"]) == ["BERT-base", "Next-word chain"]
    assert "narrow (other rank) and last (other pooling)" in said(exhibit)
    information = said(mig_by_layer(study, rivals, View("relative", 1000)))
    assert "is above narrow" in information
    assert "Not comparable, since more than the model differs: last (other pooling)" in information


def test_credit_takes_both_strong_baselines_on_the_same_sample(study, tmp_path):
    def limit(*baselines):
        return scores_by_layer(study, [study, *baselines], PROBES, "uuas").answer.limit.text

    proj0 = small_study(tmp_path / "proj0", [0.3], model="proj0")
    untrained = partial(small_study, curve=[0.2], model=f"untrained:{BERT}")
    assert limit(proj0, untrained(tmp_path / "a")) == (
        "The best baseline, Random LSTM (Proj0), gets 60.0%: only the gap is to the model's credit."
    )
    assert "no score for a random LSTM (Proj0) or the untrained model" in limit()
    for unfit in (untrained(tmp_path / "b", size=500), untrained(tmp_path / "c", rank=4)):
        assert "gets no credit" in limit(proj0, unfit)
        assert "no score for the untrained model" in limit(proj0, unfit)


def test_the_full_shipped_sample_has_both_strong_baselines_for_every_probe():
    studies = [each for each in shipped_studies() if each.name.startswith("ewt-")]
    for variant in ("paper", "near", "labelled"):
        exhibit = scores_by_layer(studies[0], studies, Probes(12_544, variant), "uuas")
        assert "fitted on 12,544 sentences" in exhibit.answer.text
        assert "only the gap is to the model's credit" in exhibit.answer.limit.text
    assert "Proj0) and" in over_baselines(studies[0], studies, "labelled", 12_544)


def test_a_sample_without_the_strong_baselines_claims_no_credit_and_says_where_they_are():
    studies = [Study(each.folder) for each in shipped_studies() if each.name.startswith("ewt-")]
    for study in studies[1:]:
        study.stored_rows = study.stored_rows.query("sentences != 12_544 and variant != 'near'")
    for variant, where in (("paper", "It has both"), ("near", "The original probe has both")):
        exhibit = scores_by_layer(studies[0], studies, Probes(12_544, variant), "uuas")
        assert "gets no credit" in exhibit.answer.limit.text
        assert f"{where} on 4,000 training sentences" in exhibit.answer.limit.text
    assert "over a random" not in over_baselines(studies[0], studies, "labelled", 12_544)


def test_every_relation_with_enough_edges_is_ranked():
    shipped = probing.open_study("ewt-bert-base")
    exhibit = recall_by(shipped, PROBES._replace(sentences=12_544), "relation")
    rows = exhibit.rows.query("measure == 'edges' and group.str.startswith('relation=')")
    common = {group.partition("=")[2] for group in rows["group"][rows["value"] >= 30]}
    assert len(common) > 20
    assert {point.x.split()[0] for point in exhibit.chart.series[0].points} == common


def test_a_report_says_what_else_sets_its_studies_apart(tmp_path):
    usual = small_study(tmp_path / "usual", [0.5], model="a", revision="1")
    last = small_study(tmp_path / "last", [0.3], model="b", revision="2+last", rank=4)
    report = Report([usual, last])
    assert [pool.label for pool in report.pools] == ["a", "b, last piece, rank 4"]
    assert "The studies differ in rank and pooling, so" in report.table("scores").notes
    with pytest.raises(ProbingError, match="mixes ranks, poolings"):
        Report({"one": [usual, small_study(tmp_path / "c", [0.3], seed=1, revision="1+last")]})
