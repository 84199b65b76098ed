"""MIG on several samples of one study, with known answers."""

import math

import pytest

from probing.exports.report import Report
from probing.findings import sample_size
from probing.findings.mig import mig_samples
from probing.findings.summary import headlines
from tests.findings.made_studies import make_study, mig_rows


@pytest.fixture
def study(tmp_path):
    """The largest sample has fewer layers, and on it position earns the score."""
    rows = [
        *mig_rows([0.1, 0.3, 0.2, 0.1], size=100, repeats=1),
        *mig_rows([0.2, 0.5, 0.4, 0.3], size=1000, repeats=1),
        *mig_rows([0.3, 0.7, 0.6], size=10_000, repeats=1, position=0.35),
    ]
    return make_study(tmp_path / "made", rows)


def test_each_size_stands_on_a_logarithmic_axis_with_the_verdict_of_the_largest(study):
    exhibit = sample_size.by_recipe(study)["relative"]

    drawn = {series.name: series.points for series in exhibit.chart.series}
    assert list(drawn) == ["Layer 1", "Layer 0", "Layer 2", "Position only", "Wrong graph, layer 1"]
    assert [(point.x, point.value) for point in drawn["Layer 1"]] == [(2, 0.3), (3, 0.5), (4, 0.7)]
    assert exhibit.chart.ticks[-1] == (math.log10(10_000), "10,000")
    course, verdict = exhibit.findings
    assert "layer 1 goes from 0.30 to 0.70 and position only goes from 0.00 to 0.35" in course.text
    assert verdict.text.startswith("On 10,000 sentences, the controls fail")


def test_one_sample_gives_no_chart(tmp_path):
    assert sample_size.by_recipe(make_study(tmp_path, mig_rows([0.2, 0.5]))) == {}


def test_a_study_is_shown_on_its_largest_sample_that_has_every_layer(study):
    assert mig_samples(study, "relative") == [1000, 100, 10_000]
    assert headlines(study)[-1].value == 0.5
    assert set(Report([study]).figure("mig").exhibit.rows["sentences"]) == {1000}
