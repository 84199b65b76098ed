"""Figures and tables for a paper."""

import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from scipy import stats

import probing
from probing.errors import ProbingError
from probing.study.catalog import SHIPPED
from probing.study.intervals import as_seeds, pooled_interval
from tests.study.support import ONE_PROBE, command, lab, run

pytestmark = pytest.mark.slow

__all__ = ["command", "lab"]


def test_a_report_holds_every_result_in_every_format_and_asks_for_nothing(lab, command, tmp_path):
    assert command("report", lab.base.folder, "--out", tmp_path).status == 0
    page, report = (tmp_path / "index.html").read_text(encoding="utf-8"), probing.Report(lab.base)
    assert {"uuas-paper", "las-labelled", "mig-relative"} < set(report.figures)
    assert re.findall(r'src="(.{5})', page) == ["data:"] * len(report.figures)
    linked = re.findall(r'href="([^#"][^":]*)"', page)
    assert len(set(linked)) == 6 * len(report.figures) + 2 * len(report.tables)
    assert all((tmp_path / name).stat().st_size for name in linked)
    assert lab.base.manifest["runs"][0]["command"] in page


def test_each_recipes_file_names_its_model_corpus_recipe_and_band(tmp_path):
    probing.Report(SHIPPED / "bio-amr-bert-base").save(tmp_path, "mig-paper,mig-relative", "pdf")
    for recipe, title in (("paper", "As published"), ("relative", "Like for like")):
        pdf = PdfReader(tmp_path / f"mig-{recipe}_bert-base-uncased_bio-amr.pdf")
        printed = " ".join(pdf.pages[0].extract_text().split())
        printed = printed.replace(" ”", "”")  # The PDF reader takes kerning for a space.
        assert "The results are for BERT-base on Bio AMR" in printed
        assert printed.lower().count(f"recipe “{title}”".lower()) == 1
        assert "95% t interval over repeats" in printed


@pytest.mark.parametrize(("measure", "variant"), [("mig", "relative"), ("uuas", "paper")])
def test_the_band_drawn_is_the_interval_in_every_table(lab, command, measure, variant):
    figure = probing.open_study(lab.base).figure(f"{measure}-{variant}")
    (band, *_) = figure.matplotlib().axes[0].collections
    corners = band.get_paths()[0].vertices
    drawn = [(min(ys := corners[corners[:, 0] == x, 1]), max(ys)) for x in (1, 2)]

    saved = figure.table.data
    saved = saved[saved["series"] == figure.exhibit.chart.series[0].name]
    np.testing.assert_allclose(saved[["low", "high"]], drawn, atol=1e-3)

    rows = pd.read_csv(io.StringIO(command("results", lab.base.folder, "--csv", "--intervals").out))
    assert list(rows)[-2:] == ["low", "high"]
    rows = rows[rows[["setting", "control", "group"]].isna().all(axis=1)]
    rows = rows.query("measure == @measure and variant == @variant").groupby("layer")
    scale = 100 if figure.exhibit.chart.percent else 1
    np.testing.assert_allclose(scale * rows[["low", "high"]].first(), drawn, atol=1e-2)


def test_studies_of_several_seeds_are_pooled_over_sentences_and_seeds(lab, tmp_path):
    seeds = [run(lab.corpus, tmp_path / str(n), replace(ONE_PROBE, seed=n)) for n in range(3)]
    values = [each.select("uuas", variant="paper", layer=1)["value"].item() for each in seeds]
    fits = [each.sentence_scores("paper", 1, 20) for each in seeds]
    _, low, high = pooled_interval("uuas", as_seeds(fits))
    row, chain = (row for _, row in probing.Report(tmp_path).table().data[:2].iterrows())
    assert high - low > 1.9 * stats.t.ppf(0.975, 2) * stats.sem(values)
    assert chain["low"] < chain["value"] < chain["high"]
    assert (row["value"], row["low"], row["high"]) == pytest.approx(
        (np.mean(values), low, high), abs=1e-4
    )
    assert row["band"] == "95% interval over test sentences and seeds"


def test_several_studies_differ_in_print():
    names = ("ewt-bert-base", "ewt-gpt2", "ewt-modernbert-base", "ewt-bert-large")
    figure = probing.Report([SHIPPED / name for name in names]).figure("uuas-paper")
    curves = [each for each in figure.exhibit.chart.series if each.role == "measured"]
    assert len(curves) == len({each.look[1] for each in curves}) == 4
    assert len({each.look[2] for each in curves}) == 4
    assert "on 4,000 sentences" in figure.caption  # the sample that all of them have


def test_a_users_name_for_a_run_stays_text(lab, tmp_path):
    name = r"<b>$\x$ 50%_a"
    report = probing.Report({name: lab.base, "other": lab.tuned})
    index, *_ = report.save(tmp_path, "uuas-paper", "pdf,tex")
    assert "<b>" not in index.read_text(encoding="utf-8")
    assert name in PdfReader(next(tmp_path.glob("*.pdf"))).pages[0].extract_text()
    assert r"\$\textbackslash{}x\$ 50\%\_a" in report.table().latex()


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda study: study.figure("uuass"), "no figure .uuass.* Choose from: uuas-paper"),
        (lambda study: study.figure("training"), "needs studies of two steps"),
        (lambda study: study.figure("uuas").save("figure.doc"), r"one of: \.svg"),
        (lambda study: probing.Report([]), "no study to report"),
        (lambda study: probing.Report([3]), "cannot be of type int"),
        (lambda study: probing.Report({"a": [study, SHIPPED / "ewt-gpt2"]}), "mixes corpora"),
    ],
)
def test_refusals(lab, ask, message):
    with pytest.raises(ProbingError, match=message):
        ask(probing.open_study(lab.base))
