"""Labelling sentences with a study that has probes of word labels, and none that draws a tree."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from probing.corpus.graph import Graph
from probing.corpus.properties import labels_of
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.sentence.carriers import words_having
from probing.sentence.models import refuse, remembered_input
from probing.sentence.notes import language_of
from probing.sentence.probes import model_of_study
from probing.sentence.sentences import Sentence
from probing.sentence.word_probes import WordProbes
from probing.structural.readers import tree_readers
from probing.structural.words import read_labels
from probing.study.store import Study
from probing.study.word_results import properties_of

_TAG = "upos"
MAY_LACK_NOTE = (
    "A word's part of speech does not always tell whether it has a feature, so some words may have "
    "got a label for one that they lack."
)


class LabelledSentence(NamedTuple):
    words: tuple[str, ...]
    labels: dict[str, list[str | None]]  # by property, with None for a word that lacks it


def has_labels_alone(study: Study) -> bool:
    return bool(properties_of(study)) and not any(map(study.probe_layers, tree_readers()))


class Labeller:
    """With no `names` it reads every property, and with no `layer` each at its best on dev."""

    def __init__(
        self, study: Study, names: Iterable[str], layer: int | None, model: str | None = None
    ) -> None:
        self.model: ModelCard = model_of_study(study, model)
        offered = WordProbes(study)
        self._corpus = study.corpus
        self._tagger = offered.of(_TAG) if _TAG in offered.properties else None
        self._probes = list(map(offered.of, list(names) or offered.properties))
        self.was_unsure = False  # whether any word so far may lack a property that it was given
        self.layers: dict[str, int] = {}
        for probes in self._probes:
            if layer is not None and layer not in probes.by_layer:
                raise ProbingError(
                    f"The study {study.name} has no probe of {probes.name} at layer {layer}. "
                    f"Choose from: {', '.join(map(str, probes.by_layer))}."
                )
            self.layers[probes.name] = probes.best_layer if layer is None else layer

    def label(self, sentence: Sentence) -> LabelledSentence:
        refuse(sentence.aligned().refusal())
        vectors = remembered_input(self.model, sentence.words)
        tagged = self._tagged(sentence, vectors)
        language = language_of(sentence, self._corpus)
        labels = {}
        for probes in self._probes:
            layer = self.layers[probes.name]
            read = read_labels(probes.by_layer[layer], vectors[layer])
            having = words_having(probes.name, tagged, len(read), language, retagged=())
            pairs = zip(read, having, strict=True)
            labels[probes.name] = [None if has == "no" else label for label, has in pairs]
            if "maybe" in having:
                self.was_unsure = True
        return LabelledSentence(sentence.words, labels)

    def _tagged(self, sentence: Sentence, vectors: np.ndarray) -> Graph | None:
        """Return the graph that tells which words have a feature.

        Plain text has none, so the study's probe of parts of speech tags it, if there is one.
        """
        if not self._tagger or (sentence.graph and any(labels_of(sentence.graph, _TAG))):
            return sentence.graph
        layer = self._tagger.best_layer
        tags = read_labels(self._tagger.by_layer[layer], vectors[layer])
        return Graph.from_heads(sentence.words, range(len(tags)), upos=tags)
