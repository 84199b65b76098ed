"""A study's probes of word labels. A property's probes are read only when someone asks for it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from probing.corpus.properties import as_spelt
from probing.errors import ProbingError, shorten
from probing.storage import digest
from probing.structural.probe import Probe
from probing.structural.words import read_labels
from probing.study.store import Study
from probing.study.word_results import best_word_layer, properties_of, word_probes

LabelsByLayer = dict[int, tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class PropertyProbes:
    """The probes of one property, such as the part of speech."""

    name: str
    by_layer: dict[int, Probe]
    best_layer: int  # on dev

    @cached_property
    def key(self) -> str:
        """A digest that is equal for equal probes."""
        probes = self.by_layer.items()
        return digest([(layer, probe.labels, probe.content_key()) for layer, probe in probes])

    def read(self, vectors: np.ndarray) -> LabelsByLayer:
        """Label the words at each layer, given the model's (layer, word, hidden)."""
        return {
            layer: tuple(read_labels(probe, vectors[layer]))
            for layer, probe in self.by_layer.items()
        }


class WordProbes:
    """The properties that a study has probes for."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._loaded: dict[str, PropertyProbes] = {}
        self.properties = properties_of(study)

    def of(self, name: str) -> PropertyProbes:
        """Return a property's probes, or refuse it with the list of those that the study has."""
        study = self._study
        if not self.properties:
            raise ProbingError(
                f"The study {study.name} has no probe of word labels. {study.way_to('words')}"
            )
        spelt = as_spelt(name.strip(), self.properties)
        if spelt is None:
            raise ProbingError(
                f"The study {study.name} has no probe of {shorten(name)}. "
                f"Choose from: {', '.join(self.properties)}."
            )
        if spelt not in self._loaded:
            best = best_word_layer(study, spelt)
            self._loaded[spelt] = PropertyProbes(spelt, word_probes(study, spelt), best)
        return self._loaded[spelt]
