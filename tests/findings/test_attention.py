"""The Attention page's charts, on studies whose numbers are made by rule."""

import io

import pytest
from pypdf import PdfReader

from probing.exports.report import Report
from probing.findings.attention import best_heads, head_grid, relations_of
from tests.findings.made_attention import attention_study
from tests.findings.made_studies import small_study


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return attention_study(tmp_path_factory.mktemp("attention") / "heads")


def test_the_commonest_relation_comes_first_and_all_comes_last(study):
    assert relations_of(study) == ["obj", "det", "amod", "all"]


def test_the_frame_is_on_the_choice_of_dev_and_not_on_the_highest_cell(study):
    chart = head_grid(study, "obj").chart
    cells = [[point.value for point in series.points] for series in chart.series]
    assert cells == [[0.9, 0.1, 0.1], [0.1, 0.1, 0.8]]
    assert chart.framed == (1, 2)


@pytest.mark.parametrize(
    ("relation", "said", "limit", "tone"),
    [
        ("obj", "80% of the links for the relation obj (object)", "best one finds 50%", "plain"),
        ("obj", "the word 2 places back finds 30%", "no explanation", "plain"),
        ("det", "the next word finds 58%", "may be chance", "warning"),
        ("amod", "the word before finds 70%", "no better than counting", "warning"),
        ("all", "50% of all links", "misses the other 50%", "plain"),
    ],
)
def test_the_answer_follows_the_numbers(study, relation, said, limit, tone):
    answer = head_grid(study, relation).answer
    assert said in answer.text
    assert limit in answer.limit.text
    assert "no explanation" in answer.limit.text
    assert answer.limit.tone == tone


def test_relations_are_sorted_by_their_best_head_and_have_intervals(study):
    exhibit = best_heads(study)
    best, offsets = exhibit.chart.series
    assert [point.value for point in best.points] == [0.8, 0.6, 0.5, 0.4]
    assert [point.value for point in offsets.points] == [0.3, 0.58, 0.35, 0.7]
    assert (best.points[0].low, best.points[0].high) == pytest.approx((0.758, 0.836), abs=0.001)
    assert exhibit.findings[0].text.startswith("For 1 of 3 relations")
    assert exhibit.findings[-1].text == "It is not clearly above for det and amod."


def test_a_study_without_attention_has_no_such_chart(tmp_path):
    plain = small_study(tmp_path / "plain", [0.2, 0.6])
    assert (relations_of(plain), head_grid(plain, "obj"), best_heads(plain)) == ([], None, None)
    assert not [name for name in Report(plain).figures if "heads" in name]


def test_the_charts_are_saved_with_their_frame_and_the_name_of_their_interval(study):
    report = Report(study)
    grid = report.figure("heads-obj")
    (frame,) = grid.matplotlib().axes[0].patches
    assert frame.get_xy() == (2, 1)
    (shape,) = grid.plotly().layout.shapes
    assert (shape.x0, shape.y0) == (1.5, 0.5)
    dots = report.figure("best-heads")
    (page,) = PdfReader(io.BytesIO(dots.content("pdf"))).pages
    assert "Whiskers show the 95% Wilson interval" in " ".join(page.extract_text().split())
    assert dots.plotly().data[0].error_x.array[0] == pytest.approx(3.6, abs=0.1)
    latex = dots.content("tex")
    assert "obj (object) & 80.0" in latex
    assert "& 30.0" in latex  # The offset has a column of its own.
