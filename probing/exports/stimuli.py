"""The result of `probing.run_stimuli`, which draws itself in a notebook."""

from dataclasses import replace
from html import escape
from itertools import cycle
from pathlib import Path

import pandas as pd

from probing.behaviour.experiment import Experiment
from probing.encoders.names import describe
from probing.errors import ProbingError
from probing.exports.notebook import notebook_html
from probing.exports.provenance import Provenance, bands_of
from probing.exports.results import ResultFigure
from probing.figures.palette import CATEGORIES
from probing.findings.exhibit import Exhibit
from probing.findings.stimuli import distance_exhibit, surprisal_exhibit, words_taken
from probing.storage import absolute, write_whole
from probing.study.table import to_csv


class StimuliResult:
    """An experiment's tidy rows, its paired differences, and their charts."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        exhibit = _coloured(surprisal_exhibit(experiment))
        source = Provenance((describe(experiment.model),), (), (), bands_of(exhibit.chart))
        self._figures = {"surprisal": ResultFigure("stimuli", exhibit.title, exhibit, source)}
        by_layer, probe = distance_exhibit(experiment), experiment.probe
        if by_layer and probe:
            source = Provenance(
                source.models, (probe.corpus,), (f"probe {probe.variant} fitted on it",)
            )
            figure = ResultFigure("stimuli-distance", by_layer.title, _coloured(by_layer), source)
            self._figures["distance"] = figure

    @property
    def table(self) -> pd.DataFrame:
        """The tidy rows: `item`, `condition`, `measure`, `region`, `layer`, `value` and `text`."""
        return self.experiment.table

    @property
    def summary(self) -> pd.DataFrame:
        """The `first` condition minus the `second`, with a paired 95% interval over items."""
        return self.experiment.summary

    @property
    def notes(self) -> tuple[str, ...]:
        """What to know before trusting the values."""
        return tuple(self.experiment.notes)

    @property
    def figures(self) -> list[ResultFigure]:
        """The chart of surprisal, and that of the distances if there are any."""
        return list(self._figures.values())

    def figure(self, measure: str = "surprisal") -> ResultFigure:
        """Return the chart of `surprisal` or of `distance`."""
        if measure not in self._figures:
            raise ProbingError(
                f"This experiment has no chart of {measure!r}. Choose from: "
                f"{', '.join(self._figures)}. A distance needs two regions and a model with probes."
            )
        return self._figures[measure]

    def save(self, path: str | Path) -> Path:
        """Write the tidy rows as .csv, or the chart of surprisal as `figure().save` does."""
        if Path(path).suffix.lower() != ".csv":
            return self.figure().save(path)
        target = absolute(path)
        write_whole(target, to_csv(self.table))
        return target

    def __repr__(self) -> str:
        parts = words_taken(self.experiment)
        for figure in self.figures:
            parts += ["", _cells(figure).to_string(index=False), *_sentences(figure)]
        return "\n".join([*parts, "", self.figure().exhibit.sample]).strip()

    def _repr_html_(self) -> str:
        parts = [_paragraph(text) for text in (*words_taken(self.experiment), *self.notes)]
        for figure in self.figures:
            parts += map(_paragraph, _sentences(figure))
            parts.append(figure.as_html())
            parts.append(_cells(figure).to_html(index=False, border=0))
        return notebook_html(parts)


def _coloured(exhibit: Exhibit) -> Exhibit:
    """Give each series a colour of its own, since all of them are of one model."""
    series = [
        replace(each, look=(colour, "solid", "circle"))
        for each, colour in zip(exhibit.chart.series, cycle(CATEGORIES))
    ]
    return replace(exhibit, chart=replace(exhibit.chart, series=series))


def _cells(figure: ResultFigure) -> pd.DataFrame:
    assert figure.exhibit.table is not None
    return figure.exhibit.table.map(str)


def _sentences(figure: ResultFigure) -> list[str]:
    answer = figure.exhibit.answer
    opening = [f"{answer.text} {answer.limit.text}"] if answer else []
    return opening + [finding.text for finding in figure.exhibit.findings]


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"
