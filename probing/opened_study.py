"""A study as the Python API gives it, which can draw its own figures and tables."""

from probing.exports.report import Report
from probing.exports.results import ResultFigure, ResultTable
from probing.study.store import Study


class OpenedStudy(Study):
    """One model on one corpus. Its table is `results`, and `select` picks rows from that."""

    def __init__(self, study: Study) -> None:
        # Reading the folder again would lose the name that the catalogue gave the study.
        vars(self).update(vars(study))

    def figure(self, name: str) -> ResultFigure:
        """Return a result chart, such as `uuas` or `mig`. An unknown name is told the list."""
        return Report(self).figure(name)

    def table(self, name: str = "scores") -> ResultTable:
        """Return the best layer's scores, or a figure's points, with their intervals."""
        return Report(self).table(name)
