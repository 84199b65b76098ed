"""A study as the Python API gives it, which can draw its own figures and tables."""

import numpy as np

from probing.errors import ProbingError
from probing.exports.report import Report
from probing.exports.results import ResultFigure, ResultTable
from probing.structural.readers import PAPER, matrix_of
from probing.study.store import Study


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
