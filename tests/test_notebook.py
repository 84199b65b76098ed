"""The notebooks run, top to bottom, and leave what they promise."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from pypdf import PdfReader

import probing

pytestmark = pytest.mark.slow

NOTEBOOK = Path(__file__).parents[1] / "docs" / "fine-tuning.ipynb"


def test_the_notebook_ends_in_a_figure_and_a_table(corpora, tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert "image/png" in notebook.cells[-1].outputs[-1].data

    studies = [probing.open_study(tmp_path / "tuning" / step) for step in ("0", "10", "20")]
    assert len({study.model.revision for study in studies}) == 3
    printed = " ".join(PdfReader(tmp_path / "training.pdf").pages[0].extract_text().split())
    for said in ("Training step", "UD English EWT", "original probe", "bootstrap"):
        assert said in printed
    table = (tmp_path / "scores.tex").read_text(encoding="utf-8")
    for study in studies:
        layer = study.best_layer("paper")
        uuas = study.select("uuas", variant="paper", layer=layer)["value"].item()
        wrapped_name = rf"step {study.step}\end{{tabular}}"
        assert rf"{wrapped_name} & {layer} & {100 * uuas:.1f} {{\scriptsize" in table


def test_every_experiment_of_the_course_draws_itself(corpora, tmp_path):
    notebook = nbformat.read(NOTEBOOK.with_name("course.ipynb"), as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    _, *experiments = (cell for cell in notebook.cells if cell.cell_type == "code")
    for cell in experiments:
        shown = cell.outputs[-1].data
        assert "image/png" in shown or "<svg" in shown["text/html"], cell.source

    # The questions take these for granted.
    study = probing.open_study(tmp_path / "course")
    control = study.select("word_accuracy", group="upos", control="arbitrary-labels")
    assert control.set_index("layer")["value"].idxmax() == 0
    uuas = study.select("uuas", variant="paper", model=None).groupby("model")["value"].max()
    assert uuas[study.model.name] > uuas["linear"]
    assert study._repr_html_().count("<img") == 4
