"""The readers, one a file. Everything else asks a `Reader`, and never its name."""

from collections.abc import Mapping

import numpy as np

from probing.encoders.names import LINEAR
from probing.errors import ProbingError
from probing.formalisms import Formalism
from probing.measures import MEASURES, Measure
from probing.structural.attention import ALL_HEADS
from probing.structural.depth import DEPTH
from probing.structural.distance import NEAR, PAPER
from probing.structural.labelled import LABELLED
from probing.structural.phrases import BRACKET_F1, BRANCHINGS, PhraseReader
from probing.structural.probe import Probe
from probing.structural.reader import LinearReader, Reader
from probing.structural.scores import UUAS

READERS: dict[str, Reader] = {each.name: each for each in (PAPER, NEAR, LABELLED, DEPTH, ALL_HEADS)}


def register(reader: Reader) -> None:
    READERS[reader.name] = reader


def tree_readers() -> list[str]:
    """Return the names of the readers that draw a tree, the default first."""
    return [name for name, reader in READERS.items() if reader.draws_tree]


def layer_readers() -> list[str]:
    """Return the names of the readers that have a probe for each layer."""
    return [name for name, reader in READERS.items() if reader.by_layer]


def readers_of(formalism: Formalism) -> dict[str, Reader]:
    """Return the readers by name. Where graphs have phrases, distance probes read phrases."""
    if not formalism.has_phrases:
        return READERS
    readers = dict(READERS)
    for name, reader in READERS.items():
        if isinstance(reader, LinearReader) and reader.chooser is UUAS:
            readers[name] = PhraseReader(reader, formalism.is_ordered)
    return readers


def matrix_of(reader_name: str, probe: Probe) -> np.ndarray:
    """Return the matrix that maps a layer's vectors to the points of this reader's probe."""
    reader = READERS[reader_name]
    if not isinstance(reader, LinearReader):
        linear = [name for name, each in READERS.items() if isinstance(each, LinearReader)]
        raise ProbingError(
            f"`{reader_name}` is no matrix over a layer's vectors. "
            f"Choose from: {', '.join(linear)}."
        )
    return reader.matrix_of(probe)


def tree_measure(formalism: Formalism) -> Measure:
    return BRACKET_F1 if formalism.has_phrases else UUAS


def baselines_of(measure: str) -> list[str]:
    """Return the structures that need no model, by their names in the results table."""
    return list(BRANCHINGS) if measure == BRACKET_F1.name else [LINEAR]


def all_measures() -> dict[str, Measure]:
    """Return the measures that readers keep a sentence at a time."""
    measures = (measure for reader in READERS.values() for measure in reader.measures)
    return {measure.name: measure for measure in (*measures, BRACKET_F1)}


def corpus_score(
    measure: str, scores: Mapping[str, np.ndarray], weights: np.ndarray | None = None
) -> np.ndarray:
    """Pool the sentences' scores into the corpus's figure for the measure of this name."""
    return MEASURES[measure].of(scores, weights)


def scorers(variant: str, formalism: Formalism) -> dict[str, Reader]:
    """Return the reader that scores each measure, by the measure's name.

    The readers are the one named `variant` and those that draw no tree.
    """
    readers = readers_of(formalism).values()
    chosen = [each for each in readers if each.name == variant or not each.draws_tree]
    return {measure.name: reader for reader in chosen for measure in reader.measures}
