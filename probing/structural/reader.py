"""A reader says what it needs from a model, is fitted to a corpus, and returns a structure."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from probing.corpus.graph import Graph
from probing.encoders.inputs import VECTORS, Input
from probing.formalisms import Formalism
from probing.measures import Measure
from probing.structural import scores
from probing.structural.gold import Gold
from probing.structural.probe import Probe, squared_distances
from probing.structural.structures import LabelledTree, Links, Structure

if TYPE_CHECKING:  # A page lists the readers, and must not wait for torch.
    from probing.structural.fit import TrainingSet


class Examples(NamedTuple):
    """The training sentences of a reader whose input is not a layer's vectors."""

    gold: Gold
    inputs: Sequence[np.ndarray]  # one array for each sentence, at its anchors, as float16
    device: str = "cpu"


class Observation(NamedTuple):
    """A value that a survey adds to the study's results."""

    measure: Measure
    value: float
    group: str = ""
    layer: int | None = None
    setting: str = ""
    control: str = ""


class Survey(Protocol):
    """More that a reader measures on its inputs, while the held-out sentences pass by."""

    def add(self, split: str, graph: Graph, inputs: np.ndarray) -> None:
        """Take in one sentence of the split `dev` or `test`."""

    def observations(self) -> Iterable[Observation]: ...


class Reader(ABC):
    """A kind of probe. Unless it says otherwise, it reads links from distances."""

    name: str  # in `--probes`, and in its files' names
    title: str  # what people see
    description: str  # follows the title in a sentence
    needs: Input = VECTORS
    returns: type[Structure] = Links
    measures: tuple[Measure, ...] = (scores.UUAS, scores.DSPR)
    in_presets = True  # A study fits it even if `--probes` does not name it.
    has_control_task = False
    cost = 1.0  # of a fit, where a distance probe's is 1
    # It is fitted to at most this many sentences, since inputs other than vectors stay in memory.
    most_sentences = 1000

    @property
    def variant(self) -> str:
        """The reader's name in the results table."""
        return self.name

    @property
    def chooser(self) -> Measure:
        """The measure by which a layer is chosen on the dev split."""
        return self.measures[0]

    @property
    def by_layer(self) -> bool:
        """Whether it has a probe for each layer. If not, its one probe stands at the last layer."""
        return self.needs is VECTORS

    @property
    def draws_tree(self) -> bool:
        return issubclass(self.returns, Links)

    @property
    def parses(self) -> bool:
        """Whether it reads directions and relations too."""
        return issubclass(self.returns, LabelledTree)

    def suits(self, formalism: Formalism) -> bool:
        return formalism.has_structure

    @abstractmethod
    def fit(self, data: Any, seed: int) -> Probe:
        """Fit a probe to a `TrainingSet` if the reader needs vectors, and else to `Examples`."""

    @abstractmethod
    def apply(self, probe: Probe, inputs: np.ndarray) -> np.ndarray:
        """Reduce a batch of inputs to its reading, which is all that `read` needs of them.

        By default a reading is (sentence, anchor, anchor) distances.
        """

    def read(self, probe: Probe, reading: np.ndarray, kept: np.ndarray) -> Structure:
        """Return the structure of a batch. `kept` marks the anchors that are not punctuation."""
        return Links(reading, kept)

    def survey(self) -> Survey | None:
        """Return a new survey, if the reader has one. A reader of vectors is never asked."""
        return None


class LinearReader(Reader):
    """A reader that maps a layer's vectors to points, by one matrix."""

    @abstractmethod
    def fit(self, data: "TrainingSet", seed: int) -> Probe: ...

    def apply(self, probe: Probe, inputs: np.ndarray) -> np.ndarray:
        return self.reading_of(probe.project(inputs))

    def matrix_of(self, probe: Probe) -> np.ndarray:
        """Return the (rank, hidden) matrix B, with the probe's scale folded in."""
        return probe.matrix.astype(np.float32) * probe.scale

    def reading_of(self, points: np.ndarray) -> np.ndarray:
        """Turn (..., anchor, rank) points into the reading: by default, their squared distances."""
        return squared_distances(points)
