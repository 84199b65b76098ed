"""The one list of charts, as a report and a page draw it."""

import io
import json

import pandas as pd
import pytest
from pypdf import PdfReader
from streamlit.testing.v1 import AppTest

import probing
from probing.errors import ProbingError
from probing.exports.booktabs import booktabs
from probing.exports.report import Report
from probing.findings.catalogue import CHARTS, ListedChart, register
from probing.findings.exhibit import Chart, Exhibit, Series
from probing.findings.points import by_layer
from probing.findings.wording import Estimate
from probing.folders import APP_ROOT
from probing.study import catalog
from tests.findings.made_studies import full_study, small_study

FIGURE_TWO = ["ewt-bert-base", "ewt-bert-large", "bio-amr-bert-base", "bio-amr-bert-large"]


def halved(study):
    rows = study.select("mig", variant="relative")
    points = [point._replace(value=point.value / 2) for point in by_layer(rows)]
    chart = Chart("lines", [Series("half", study.model.name, points)], "Layer", "Half of MIG")
    return Exhibit(chart, rows=rows)


@pytest.fixture
def add_chart():
    yield lambda page: register(ListedChart("halved", page, "Half of MIG by layer", halved))
    CHARTS.pop("halved", None)


def test_a_registered_chart_is_in_the_report(add_chart, tmp_path):
    add_chart("birds_eye")
    figure = probing.open_study(small_study(tmp_path / "small", [0.2, 0.6]).folder).figure("halved")
    assert figure.title == "Half of MIG by layer"
    assert figure.table.data["Half of MIG"].tolist() == pytest.approx([0.1, 0.3], abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["birds_eye", "worms_eye", "structural_probe", "reliability"])
def test_a_registered_chart_is_on_its_page(add_chart, monkeypatch, tmp_path, name):
    add_chart(name)
    small_study(tmp_path / "small", [0.2, 0.6])
    monkeypatch.setenv("PROBING_STUDIES", str(tmp_path))
    monkeypatch.setattr(catalog, "SHIPPED", tmp_path / "none")
    page = AppTest.from_file(str(APP_ROOT / "pages" / f"{name}.py"), default_timeout=120).run()
    assert not page.exception
    assert page.header[-1].value == "Half of MIG by layer"
    curve = json.loads(page.get("plotly_chart")[-1].proto.spec)["data"][-1]
    assert curve["y"] == pytest.approx([0.1, 0.3], abs=0.01)


@pytest.mark.parametrize(("name", "message"), [("noise", "already"), ("../A b", "lower-case")])
def test_a_taken_or_unsafe_name_is_refused(name, message):
    with pytest.raises(ProbingError, match=message):
        register(ListedChart(name, "reliability", "A chart", halved))


def test_every_chart_belongs_to_a_page_that_exists():
    assert all((APP_ROOT / "pages" / f"{chart.page}.py").exists() for chart in CHARTS.values())


def test_a_report_holds_the_charts_of_each_result_page(tmp_path):
    figures = set(Report(full_study(tmp_path / "full")).figures)
    assert figures >= {
        "uuas-paper", "control-task-paper", "recall-relation", "rank", "paper-against-near",
        "mig-relative", "mil-relative-tags-layer-3", "mig-share", "controls-relative",
        "controls-paper", "noise", "gaussians", "auc-graph", "auc-vectors", "auc-corrupted",
    }  # fmt: skip


def test_a_report_of_two_studies_holds_their_difference(tmp_path):
    base = small_study(tmp_path / "base", [0.2, 0.6])
    tuned = small_study(tmp_path / "tuned", [0.3, 0.4], model="tuned")
    data = (
        Report([base, tuned])
        .table("difference-mig-relative-tuned")
        .data.set_index("Layer (0 is the embeddings)")
    )
    assert data["MIG (Like for like), second − first"].to_dict() == pytest.approx({0: 0.1, 1: -0.2})
    assert data["series"].to_dict() == {0: "higher", 1: "lower"}


@pytest.mark.slow
def test_figure_2_is_one_figure_with_titled_panels_on_one_scale():
    figure = Report(FIGURE_TWO).figure("figure-2")
    syntax, meaning = figure.matplotlib().axes
    assert syntax.get_ylim() == meaning.get_ylim()
    (page,) = PdfReader(io.BytesIO(figure.content("pdf"))).pages
    printed = " ".join(page.extract_text().split())
    titles = [title.text for title in figure.plotly().layout.annotations]
    assert titles == list(figure.exhibit.panels)
    assert all(title in printed for title in titles)
    assert printed.count("BERT-large") == 2  # The one legend names it, and so does the caption.


@pytest.mark.slow
def test_a_report_holds_the_fair_pairs_and_the_languages():
    report = Report(["little-prince-bert-base", "little-prince-syntax-bert-base", "ewt-bert-base"])
    pair = report.figure("fair-pair-relative")
    assert set(pair.exhibit.rows["graph"]) == {"dependency", "amr"}
    assert "ewt-bert-base" not in set(pair.exhibit.rows["study"])
    assert "ewt-bert-base" in set(report.figure("across-corpora").exhibit.rows["study"])
    languages = Report("pud-languages")
    assert len(languages.table("own-probes").cells) == 12
    curves = languages.figure("transfer-english-to-german").exhibit.chart.series
    assert [each.name for each in curves] == [
        "Trained on English",
        "Trained on German",
        "Next-word chain",
    ]


def test_only_an_estimate_is_printed_as_a_number_with_an_interval():
    cells = pd.DataFrame({"Model": ["run [1, 2]"], "Score": [Estimate(-0.5, -1, 0.25)]})
    row = r"run {[}1, 2{]} & $-$0.50 {\scriptsize {[}$-$1.00, 0.25{]}} \\"
    assert row in booktabs(cells, "", "scores").splitlines()
