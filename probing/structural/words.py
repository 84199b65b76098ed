"""The reader of word labels: a part of speech, a relation or a feature for each word.

It has a probe for each property as well as for each layer, so it is not among the `READERS`, which
have one structure of a sentence to show. `study/plan_words.py` plans its fits.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from probing.corpus.properties import Labels, labels_of
from probing.formalisms import Formalism
from probing.measures import Basis, Measure, count, register, share
from probing.structural.gold import LengthGroup
from probing.structural.probe import Probe
from probing.structural.reader import Reader
from probing.structural.structures import SentenceScores, Structure

if TYPE_CHECKING:  # A page reads labels, and must not wait for torch.
    from probing.structural.word_fit import LabelledWords


def _selectivity(scores: Mapping[str, np.ndarray], weights: np.ndarray) -> np.ndarray:
    return (weights @ (scores["right"] - scores["control_right"])) / (weights @ scores["labelled"])


WORD_ACCURACY = share(
    "word_accuracy",
    "Accuracy",
    "Accuracy is the share of labelled words that are given the right label.",
    "right",
    "labelled",
)
HARD_ACCURACY = share(
    "hard_accuracy",
    "Accuracy on hard words",
    "This is the accuracy on the words whose commonest label in training is the wrong one here.",
    "hard_right",
    "hard",
)
SELECTIVITY = register(
    Measure(
        "selectivity",
        "Selectivity",
        "Selectivity is the accuracy on the real labels, less that on labels drawn at random for "
        "each word.",
        is_share=True,
        pool=_selectivity,
    )
)
COMPRESSION = count(
    "compression",
    "Compression",
    "Compression is how many times fewer bits the labels take when a probe learns them as it goes.",
    Basis.OTHER,
)
LABELLED_WORDS = count("labelled_words", "Labelled words", "This many test words have a label.")
HARD_WORDS = count(
    "hard_words", "Hard words", "This many test words do not have their commonest label."
)
WORD_MISTAKES = count(
    "word_mistakes", "Mistakes", "The best layer's probe gives so many test words a wrong label."
)
WORD_CONFUSION = count(
    "word_confusion", "Confusions", "This counts the words of one label that are given another."
)


@dataclass(frozen=True, eq=False)
class WordLabels(Structure):
    """A label for every word. Nothing is stacked, so its sentences may differ in length."""

    labels: Sequence[Sequence[str]]  # by sentence and word
    property_name: str = "upos"

    def compare(self, reference: LengthGroup) -> SentenceScores:
        return self.against([labels_of(graph, self.property_name) for graph in reference.graphs])

    def against(self, reference: Sequence[Labels]) -> SentenceScores:
        """Count each sentence's words that have a label in the reference, and those read right."""
        labelled, right = np.zeros((2, len(reference)))
        for sentence, (read, gold) in enumerate(zip(self.labels, reference, strict=True)):
            labelled[sentence] = sum(label is not None for label in gold)
            right[sentence] = sum(ours == theirs for ours, theirs in zip(read, gold, strict=True))
        return {"labelled": labelled, "right": right}


class WordReader(Reader):
    name = "words"
    title = "Word labels"
    description = "names each word's label, such as its part of speech, from its vector alone"
    returns = WordLabels
    measures = (WORD_ACCURACY, HARD_ACCURACY, SELECTIVITY)
    in_presets = False
    has_control_task = True

    def suits(self, formalism: Formalism) -> bool:
        return True

    def fit(self, data: "LabelledWords", seed: int) -> Probe:
        return data.fit(seed)

    def apply(self, probe: Probe, inputs: np.ndarray) -> np.ndarray:
        """Turn (..., hidden) vectors into the (..., label) logits of `probe.labels`."""
        logits = probe.project(inputs) + probe.arrays["bias"]
        if "output" not in probe.arrays:
            return logits
        return np.maximum(logits, 0) @ probe.arrays["output"].T + probe.arrays["output_bias"]

    def read(self, probe: Probe, reading: np.ndarray, kept: np.ndarray) -> WordLabels:
        """Punctuation has a label like any word, so `kept` is not used."""
        return WordLabels([_likeliest(probe, logits) for logits in reading])


WORDS = WordReader()


def read_labels(probe: Probe, vectors: np.ndarray) -> list[str]:
    """Return the label that the probe gives to each of the (word, hidden) vectors."""
    return _likeliest(probe, WORDS.apply(probe, vectors))


def _likeliest(probe: Probe, logits: np.ndarray) -> list[str]:
    return [probe.labels[index] for index in logits.argmax(axis=-1).tolist()]
