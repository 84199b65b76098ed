"""The notebook runs, top to bottom, and leaves what it promises."""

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
        assert rf"step {study.step} & {layer} & {100 * uuas:.1f} {{\scriptsize" in table
