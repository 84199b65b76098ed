"""A study as the Python API gives it, which can draw its own figures and tables."""

from contextlib import suppress

import numpy as np
from markupsafe import escape

from probing.errors import ProbingError
from probing.exports.report import Report
from probing.exports.results import ResultFigure, ResultTable
from probing.findings.names import study_title
from probing.measures import MEASURES, PAIR_ACCURACY
from probing.structural.heads import HEAD_ACCURACY
from probing.structural.phrases import BRACKET_F1
from probing.structural.readers import PAPER, matrix_of
from probing.structural.scores import UUAS
from probing.structural.words import WORD_ACCURACY
from probing.study.store import Study

# What a notebook draws of a study: for each measure that it has, the start of a figure's name.
_MAIN_FIGURES = {
    WORD_ACCURACY: "words",
    UUAS: "uuas",
    BRACKET_F1: "bracket-f1",
    HEAD_ACCURACY: "best-heads",
    MEASURES["mig"]: "mig",
    PAIR_ACCURACY: "pairs",
}


class OpenedStudy(Study):
    """One model on one corpus. Its table is `results`, and `select` picks rows from that."""

    def __init__(self, study: Study) -> None:
        # Reading the folder again would lose the name that the catalogue gave the study.
        vars(self).update(vars(study))

    def matrix(self, variant: str = PAPER.name, layer: int | None = None) -> np.ndarray:
        """Return a probe's (rank, hidden) matrix B, so that `vectors @ B.T` are its points.

        The layer is by default the best on dev.
        """
        probes = self.probes(variant)
        layer = self.best_layer(variant) if layer is None else layer
        if layer not in probes:
            raise ProbingError(
                f"The study {self.name} has no `{variant}` probe at layer {layer}. "
                f"Choose from: {', '.join(map(str, probes))}."
            )
        return matrix_of(variant, probes[layer])

    def figure(self, name: str) -> ResultFigure:
        """Return a result chart, such as `uuas` or `mig`. An unknown name is told the list."""
        return Report(self).figure(name)

    def table(self, name: str = "scores") -> ResultTable:
        """Return the best layer's scores, or a figure's points, with their intervals."""
        return Report(self).table(name)

    def _repr_html_(self) -> str:
        """Return the main figure of each kind of result, for a notebook."""
        report = Report(self)
        measured = set(self.results["measure"])
        parts = [f"<p><b>{escape(study_title(self))}</b></p>"]
        for measure, name in _MAIN_FIGURES.items():
            if measure.name in measured:
                with suppress(ProbingError):  # Its rows may be another chart's, or a baseline's.
                    parts.append(report.figure(name).as_html())
        # These classes keep a notebook from reading dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
