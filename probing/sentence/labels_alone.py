"""Labelling sentences with a study that has probes of word labels, and none that draws a tree."""

from collections.abc import Iterable
from typing import NamedTuple

from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.sentence.models import refuse, remembered_input
from probing.sentence.probes import model_of_study
from probing.sentence.sentences import Sentence
from probing.sentence.word_probes import WordProbes
from probing.structural.readers import tree_readers
from probing.structural.words import read_labels
from probing.study.store import Study
from probing.study.word_results import properties_of

EVERY_WORD_NOTE = (
    "Every word gets a label here, even for a feature that only some kinds of word have."
)


class LabelledSentence(NamedTuple):
    words: tuple[str, ...]
    labels: dict[str, list[str]]  # by property


def has_labels_alone(study: Study) -> bool:
    return bool(properties_of(study)) and not any(map(study.probe_layers, tree_readers()))


class Labeller:
    """With no `names` it reads every property, and with no `layer` each at its best on dev."""

    def __init__(
        self, study: Study, names: Iterable[str], layer: int | None, model: str | None = None
    ) -> None:
        self.model: ModelCard = model_of_study(study, model)
        offered = WordProbes(study)
        self._probes = list(map(offered.of, list(names) or offered.properties))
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
        labels = {}
        for probes in self._probes:
            layer = self.layers[probes.name]
            labels[probes.name] = read_labels(probes.by_layer[layer], vectors[layer])
        return LabelledSentence(sentence.words, labels)
