"""What the Python API gives for a sentence."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from probing.encoders.inputs import VECTORS
from probing.errors import ProbingError
from probing.exports.files import chosen_formats, sentence_contents
from probing.figures.amr_graph import amr_svg
from probing.figures.sentence_tree import tree_svg
from probing.output_folder import OutputFolder
from probing.sentence.result import LayerView
from probing.storage import absolute
from probing.structural.readers import matrix_of

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, repr=False)
class ProbedSentence:
    """One sentence at one layer. A notebook shows it as its picture."""

    _view: LayerView

    @property
    def words(self) -> tuple[str, ...]:
        return self._view.analysis.words

    @property
    def layer(self) -> int:
        """The layer that was read. Under `attention`, which reads them all, it is the last."""
        return self._view.layer

    @property
    def uuas(self) -> float | None:
        """The share of the reference's edges that were found, or None if it has no edge."""
        return self._view.uuas

    @property
    def uuas_by_layer(self) -> dict[int, float]:
        """The UUAS at each layer. It is empty with no score, and under `attention`."""
        if self.uuas is None or not self._view.by_layer:
            return {}
        return self._view.analysis.scores_by_layer(self._view.variant)

    @property
    def bracket_f1(self) -> float | None:
        """A phrase tree's score, from 0 to 1. It is None if neither tree has a phrase."""
        return self._view.score if self._view.analysis.formalism.has_phrases else None

    @property
    def notes(self) -> tuple[str, ...]:
        """What to know before trusting the result."""
        return self._view.notes

    @property
    def anchors(self) -> tuple[int, ...]:
        """For each row of the arrays, its place in `words`. In a tree, every word has a row."""
        return tuple(self._view.analysis.places)

    @property
    def scored(self) -> np.ndarray:
        """For each row, false if it is punctuation, which the probe's tree leaves out."""
        return self._view.analysis.scored.copy()

    @property
    def vectors(self) -> np.ndarray:
        """The model's (row, hidden) vectors at this layer.

        A result does not keep them, since they are large, so the model may run again.
        """
        view = self._view_of_vectors()
        vectors = view.analysis.input(VECTORS)[view.layer]
        reference = view.analysis.reference
        return reference.at_anchors(vectors) if reference else vectors.copy()

    @property
    def points(self) -> np.ndarray:
        """The (row, rank) points in the probe's space: `vectors @ study.matrix(...).T`."""
        view = self._view_of_vectors()
        stack = view.analysis.probes.stacks[view.variant]
        probe = stack.fitted[stack.layers.index(view.layer)]
        return self.vectors @ matrix_of(view.variant, probe).T

    @property
    def distances(self) -> np.ndarray:
        """The (row, row) squared distances between the points, in steps of the tree."""
        return self._view_of_vectors().distances.copy()

    @property
    def depths(self) -> np.ndarray | None:
        """Each row's depth by the depth probe, or None if the study has none at this layer."""
        depths = self._view_of_vectors().depths
        return None if depths is None else depths.copy()

    def labels(self, name: str = "upos") -> tuple[str | None, ...]:
        """Return the probe's label for each word at this layer, for a property such as `Number`.

        A word that cannot have the property gets None.
        """
        return self._view.labels_for(name).labels

    def at(self, layer: int | None = None, variant: str | None = None) -> "ProbedSentence":
        """Return another layer or variant, keeping whichever is left out.

        No model runs, except for `attention`. That has no layer to keep, so the best is taken.
        """
        analysis = self._view.analysis
        variant = variant or self._view.variant
        if layer is None and self._view.by_layer and variant in analysis.probes.layer_variants:
            layer = self.layer
        return ProbedSentence(analysis.view(layer, variant))

    def to_dict(self) -> dict[str, object]:
        """Return the fields that `probing sentence --json` prints."""
        return self._view.as_dict()

    def tree_svg(self) -> str:
        return str(tree_svg(self._view))

    def graph_svg(self) -> str:
        """Draw the sentence's AMR as a graph. Anything but an AMR is refused."""
        graph = self._view.analysis.reference
        if not graph or self._view.analysis.sentence.formalism.layout != "graph":
            raise ProbingError("Only an AMR is drawn as a graph. For a tree, use tree_svg().")
        return str(amr_svg(graph))

    def depth_figure(self) -> "go.Figure":
        from probing.figures.sentence_charts import depth_figure

        return depth_figure(self._view_of_vectors())

    def distance_figures(self) -> dict[str, "go.Figure"]:
        """Return the heatmaps by name: `reference`, if the sentence has one, and `probe`."""
        from probing.figures.sentence_charts import distance_figures

        return distance_figures(self._view_of_vectors())

    def save(self, folder: str | Path, formats: str | Iterable[str] | None = None) -> list[Path]:
        """Write the files of `probing sentence --out`: all, or those in formats such as `svg`.

        It writes nothing if it would replace a file of yours, or one that was changed.
        """
        contents, notes = sentence_contents(self._view, chosen_formats(formats))
        paths = OutputFolder(absolute(folder)).write(contents)
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return paths

    def _view_of_vectors(self) -> LayerView:
        if not self._view.by_layer:
            raise ProbingError(
                f"`{self._view.variant}` reads no vectors, so it has no points, depths or "
                "distances. Take another variant with at(), or use tree_svg()."
            )
        return self._view

    def __repr__(self) -> str:
        title, value = self._view.analysis.measure.title, self._view.score
        score = f"no {title}" if value is None else f"{title} {value:.2f}"
        return f"<ProbedSentence {' '.join(self.words)!r}, {self._view.place}, {score}>"

    def _repr_svg_(self) -> str:
        return self.tree_svg()

    def _repr_html_(self) -> str:
        """Return the picture inline, so that it takes the notebook's text colour."""
        return f'<div style="overflow-x: auto">{self.tree_svg()}</div>'
