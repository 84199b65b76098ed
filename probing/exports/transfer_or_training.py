"""Transfer against training on a corpus, as the Python API gives it."""

from dataclasses import replace
from html import escape

import pandas as pd

from probing.exports.notebook import notebook_html
from probing.exports.provenance import Provenance
from probing.exports.results import ResultFigure, ResultTable
from probing.findings.names import corpus_title
from probing.findings.transfer_or_training import (
    models_of,
    transfer_exhibit,
    transfer_rows,
    verdict,
)
from probing.study.intervals import Interval
from probing.study.transfer_or_training import TransferOrTraining

_NAME = "transfer-against-training"


class TransferComparison:
    """A transferred probe and a trained one, scored on the same sentences.

    Each score is a tuple of `value`, `low` and `high`, where a share is out of 1.
    """

    def __init__(self, result: TransferOrTraining) -> None:
        self.transferred: Interval = result.transferred.score
        self.trained: Interval = result.trained.score
        self.difference: Interval = result.difference  # trained minus transferred
        self.sentences: int = result.sentences
        self.left_out: int | None = result.left_out
        self.verdict: str = verdict(result)
        self.rows: pd.DataFrame = transfer_rows(result)
        self._exhibit = transfer_exhibit(result)
        corpus = corpus_title(result.trained.study.corpus)
        self._source = Provenance(models_of(result), (corpus,), ())

    @property
    def notes(self) -> tuple[str, ...]:
        """How the scores were made, and what to know before trusting them."""
        return self._exhibit.sample, *(finding.text for finding in self._exhibit.findings)

    def figure(self) -> ResultFigure:
        """Return both scores and the baseline as bars. The caption gives the paired difference."""
        caption = " ".join([self.verdict, *self.notes])
        exhibit = replace(self._exhibit, sample=caption, findings=())
        return ResultFigure(_NAME, exhibit.title, exhibit, self._source)

    def table(self) -> ResultTable:
        """Return both scores, the baseline and the paired difference."""
        exhibit = self._exhibit
        assert exhibit.table is not None
        brackets = "Brackets give the 95% bootstrap interval over test sentences"
        source = self._source._replace(band=brackets)
        notes = f"{self.verdict} {exhibit.sample}"
        return ResultTable(
            _NAME, exhibit.title, exhibit.table, self.rows, source, notes, exhibit.findings
        )

    def __repr__(self) -> str:
        cells = self.table().cells.to_string(index=False)
        return "\n".join([self.verdict, "", cells, "", *self.notes])

    def _repr_html_(self) -> str:
        parts = [
            f"<p>{escape(self.verdict)}</p>",
            self.figure().as_html(caption=False),
            self.table().cells.to_html(index=False, border=0),
            f"<p>{escape(' '.join(self.notes))}</p>",
        ]
        return notebook_html(parts)
