"""A study as the Python API gives it, which can draw its own figures and tables."""

from contextlib import suppress

import numpy as np
import pandas as pd
from markupsafe import escape

from probing.errors import ProbingError
from probing.exports.notebook import notebook_html
from probing.exports.report import Report
from probing.exports.results import ResultFigure, ResultTable
from probing.findings.names import study_title
from probing.measures import MEASURES, PAIR_ACCURACY
from probing.sentence.labels_alone import Labeller
from probing.sentence.probes import language_of_study
from probing.sentence.sentences import read_sentences
from probing.structural.heads import HEAD_ACCURACY
from probing.structural.phrases import BRACKET_F1
from probing.structural.readers import PAPER, matrix_of
from probing.structural.scores import UUAS
from probing.structural.words import WORD_ACCURACY
from probing.study.store import Study
from probing.study.word_results import properties_of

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

    def labels(self, text: str, layer: int | None = None) -> pd.DataFrame:
        """Return a row for each word of the text, with its label by each of the word probes.

        The layer is by default each property's best on dev. A word that lacks a feature, by the
        text's own annotation or else by its part of speech, gets no label for it.
        """
        if not properties_of(self):
            raise ProbingError(
                f"The study {self.name} has no probe of word labels. {self.way_to('words')}"
            )
        sentences, skipped = read_sentences(text, None, expected=language_of_study(self))
        if skipped or not sentences:
            why = f"Line {skipped[0].line}: {skipped[0].reason}" if skipped else "Give a sentence."
            raise ProbingError(f"The text could not be read. {why}")
        labeller = Labeller(self, (), layer)
        tables = []
        for words, labels in map(labeller.label, sentences):
            tables.append(pd.DataFrame(labels, index=pd.Index(words, name="word")))
        return pd.concat(tables, keys=range(len(tables)), names=["sentence"])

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
        return notebook_html(parts)
