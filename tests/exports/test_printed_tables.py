"""Tables and captions as they stand in a paper."""

import re
import shutil
import subprocess

import pandas as pd
import pytest

import probing
from probing.exports.booktabs import booktabs
from probing.exports.provenance import Provenance
from probing.exports.results import ResultFigure, ResultTable
from probing.findings.exhibit import Chart, Exhibit, Finding, Point, Series
from probing.findings.wording import Estimate
from probing.study.catalog import SHIPPED

LONG_NAMES = [
    "distilbert-base-uncased-finetuned-sst-2-english",
    "distilbert-base-uncased-finetuned-sst-2-english-v2",
    "my_runs_2026_lr3e5_bs32_warmup500_wikitext103_continued_pretraining",
    "W" * 60,
    "*a&b-*c%d-[e]-#f_{g}-模型-$h$-" * 2,
]
SCORE = Estimate(0.772, 0.76, 0.784, digits=1, percent=True)
GPT2 = "openai-community/gpt2"


def by_model(names, measures):
    return pd.DataFrame({"Model": names, "Layer": "6"} | dict.fromkeys(measures, SCORE))


def by_layer(names):
    return pd.DataFrame({"Layer": list(map(str, range(13)))} | dict.fromkeys(names, SCORE))


FEW_COLUMNS = [
    by_model(LONG_NAMES, ["UUAS (%)", "DSpr"]),
    by_model(LONG_NAMES[:3], ["LAS (%)", "UAS (%)", "UUAS (%)", "DSpr"]),
    by_layer(LONG_NAMES[:4]),
]


def floats_in(latex):
    return re.findall(r"\\begin\{(table\*?)\}", latex)


def source_of(*models):
    rows = {"model": models, "corpus": "ud-ewt", "measure": "uuas", "variant": "paper"}
    return Provenance.of_rows(pd.DataFrame(rows))


@pytest.mark.parametrize("cells", FEW_COLUMNS)
def test_a_few_columns_stay_one_float_and_keep_their_whole_names(cells):
    latex = booktabs(cells, "Scores.", "scores")
    assert floats_in(latex) == ["table*"]
    assert latex.count(r"\toprule") == 1
    unbroken = re.sub(r"\\\\(\\quad )?", "", latex).replace(r"\_", "_")
    assert all(name in unbroken for name in LONG_NAMES[:3])


def test_short_names_fit_one_column_of_two():
    cells = by_model(["BERT-base", "Next-word chain"], ["UUAS (%)"])
    assert floats_in(booktabs(cells, "Scores.", "scores")) == ["table"]


def test_a_table_that_no_page_holds_is_continued_and_loses_no_cell():
    cells = by_model([f"run {number}" for number in range(70)], list("ABCDEFGHIJKL"))
    latex = booktabs(cells, "Scores.", "scores")
    assert latex.count(r"This continues Table~\ref{tab:scores}.") == len(floats_in(latex)) - 1 > 0
    assert latex.count("77.2") == 70 * 12


def test_values_align_whatever_follows_them_and_have_true_minus_signs():
    scores = [Estimate(-0.5, -1, 0.25), Estimate(0.5, 0.25, 0.75, flagged=True)]
    cells = pd.DataFrame({"Model": ["a", "b"], "Gap": [-0.5, 1.5], "Score": scores})
    lines = booktabs(cells, "Scores.", "scores").splitlines()
    assert r"a & $-$0.5 & $-$0.50 {\scriptsize {[}$-$1.00, 0.25{]}} \\" in lines
    assert (
        r"b & 1.5 & 0.50\rlap{$^\dagger$} {\scriptsize {[}0.25, 0.75{]}\phantom{$-$}} \\" in lines
    )


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("options", ["10pt", "11pt,twocolumn"])
def test_tables_compile_with_booktabs_alone_and_stay_within_the_margins(options, tmp_path):
    caption = f"The results are for {', '.join(LONG_NAMES)}."
    tables = [*FEW_COLUMNS, by_layer(["GPT-2"]), by_layer(list("ABCDEFGHIJKL"))]
    body = "".join(booktabs(cells, caption, f"t{n}", "UUAS (%)") for n, cells in enumerate(tables))
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass[{options}]{{article}}\usepackage{{booktabs}}"
        f"\\begin{{document}}\n{body}\\end{{document}}\n",
        encoding="utf-8",
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert b"Overfull" not in done.stdout
    assert b"Float too large" not in done.stdout


def test_a_shipped_table_has_titles_in_print_and_stored_names_in_its_data():
    table = probing.Report([SHIPPED / "ewt-bert-base", SHIPPED / "ewt-gpt2"]).table("scores-paper")
    assert table.caption.startswith(
        "Scores at the best layer. The results are for BERT-base and GPT-2 on UD English EWT, with "
        "the original probe. Brackets give the 95% bootstrap interval over test sentences."
    )
    assert list(table.cells["Model"]) == ["BERT-base", "GPT-2", "Next-word chain"]
    assert list(table.data["series"][:2]) == ["bert-base-uncased", "gpt2"]


def test_a_title_is_given_only_to_the_model_that_has_it():
    source = source_of(GPT2)
    assert source.titled("gpt2, distilgpt2, gpt2-large and gpt2.5") == (
        "GPT-2, distilgpt2, gpt2-large and gpt2.5"
    )
    assert source.titled_apart(["gpt2", "GPT-2"]) == ["gpt2", "GPT-2"]
    assert source_of(GPT2, "/runs/gpt2").titled("gpt2") == "gpt2"


def test_a_figures_table_says_what_its_cells_hold():
    series = [
        Series("gpt2", GPT2, [Point(x, 0.5, 0.4, 0.6) for x in (0, 1 / 12, 1)]),
        Series("Next-word chain", "linear", [Point(0, 0.43)], "baseline", flat=True),
    ]
    chart = Chart("lines", series, "Relative depth", "UUAS (%)", percent=True)
    table = ResultFigure("uuas", "Is it there?", Exhibit(chart), source_of(GPT2)).table
    assert table.cells.to_dict("list") == {
        "Relative depth": ["0.00", "0.08", "1.00"],
        "GPT-2": ["50.0 [40.0, 60.0]"] * 3,
    }
    assert r" & \multicolumn{1}{c}{UUAS (\%)} \\" in table.latex().splitlines()
    assert "UUAS (%)" in table.html()
    assert table.caption.startswith("Is it there? The results are for GPT-2")
    assert table.caption.endswith("For comparison, “Next-word chain” is at 43.0.")


def test_a_caption_explains_its_brackets_and_says_nothing_twice():
    cells = by_model(["a", "b"], ["UUAS (%)"])
    warnings = [Finding(f"{name}: The controls fail.", "warning") for name in "aab"]
    notes = "The original probe reads layer 6."
    table = ResultTable("scores", "Scores", cells, cells, source_of(GPT2), notes, warnings)
    assert table.caption == (
        "Scores. The results are for GPT-2 on UD English EWT. Brackets give 95% intervals. "
        "The original probe reads layer 6. a and b: The controls fail."
    )
