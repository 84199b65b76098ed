"""Where a probe fails: the gold edges or phrases that it finds, by label and by length."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from probing.corpus.graph import Graph
from probing.corpus.nested import Phrase, words_under
from probing.formalisms import Formalism
from probing.structural.gold import Gold, LengthGroup
from probing.structural.scores import Read
from probing.structural.structures import Links, Phrases

_NO_LABEL = "(none)"
_LONGEST_BAND = 10
_LONGEST_SENTENCE = 50


class Slice(NamedTuple):
    """A way to group the targets. A group's stored name is as in `relation=nsubj`."""

    name: str
    title: str


class Slicing(NamedTuple):
    """How the targets of one kind of graph are grouped."""

    targets: str  # what people call them
    label: Slice
    length: Slice
    sentence: Slice = Slice("sentence_length", "Sentence length")

    @property
    def slices(self) -> tuple[Slice, ...]:
        return self.label, self.length, self.sentence


OF_EDGES = Slicing("edges", Slice("relation", "Relation"), Slice("arc_length", "Arc length"))
OF_PHRASES = Slicing(
    "phrases", Slice("phrase_label", "Phrase label"), Slice("phrase_length", "Phrase length")
)


class Target(NamedTuple):
    """A target is one gold edge or phrase, which a tree should have."""

    label: str
    length: int  # in words
    sentence_length: int
    is_found: bool


def slicing_of(formalism: Formalism) -> Slicing:
    return OF_PHRASES if formalism.has_phrases else OF_EDGES


def targets_in(gold: Gold, read: Read) -> list[Target]:
    """Return every gold edge or phrase, with whether the structure that was read has it."""
    targets: list[Target] = []
    for group in gold.groups:
        structure = read(group)
        if isinstance(structure, Phrases):
            targets += _phrases(structure, group)
        else:
            assert isinstance(structure, Links)
            targets += _edges(structure, group)
    return targets


def found_by_slice(targets: Sequence[Target], slicing: Slicing) -> dict[str, list[bool]]:
    """Say for each group, such as `relation=nsubj`, whether each of its targets was found."""
    groups = defaultdict(list)
    for label, length, sentence_length, is_found in targets:
        band = str(length) if length < _LONGEST_BAND else f"{_LONGEST_BAND}+"
        groups[f"{slicing.label.name}={label}"].append(is_found)
        groups[f"{slicing.length.name}={band}"].append(is_found)
        groups[f"{slicing.sentence.name}={_sentence_band(sentence_length)}"].append(is_found)
    return groups


def expected_by_label(targets: Sequence[Target], slicing: Slicing) -> dict[str, float]:
    """Return the recall that each label would have if only its targets' lengths mattered.

    Each target counts as the share found among all targets of exactly its length.
    """
    of_length = defaultdict(list)
    for target in targets:
        of_length[target.length].append(target.is_found)
    recall_at = {length: np.mean(found) for length, found in of_length.items()}
    chances = defaultdict(list)
    for target in targets:
        chances[f"{slicing.label.name}={target.label}"].append(recall_at[target.length])
    return {group: float(np.mean(each)) for group, each in chances.items()}


def _edges(tree: Links, group: LengthGroup) -> Iterator[Target]:
    found = tree.found(group)
    labels = [_labels_by_pair(graph) for graph in group.graphs]
    for (sentence, left, right), hit in zip(group.edges.tolist(), found.tolist(), strict=True):
        graph = group.graphs[sentence]
        # An edge that bridges a punctuation mark has no label.
        relation = labels[sentence].get((left, right), _NO_LABEL).split(":")[0]
        length = graph.anchors[right].word - graph.anchors[left].word
        yield Target(relation, length, len(graph.words), hit)


def _phrases(trees: Phrases, group: LengthGroup) -> Iterator[Target]:
    for graph, wanted, read in zip(group.graphs, group.phrases, trees.phrases, strict=True):
        labels = _labels_by_phrase(graph)
        for phrase in wanted:
            yield Target(labels[phrase], len(phrase), len(graph.words), phrase in read)


def _labels_by_pair(graph: Graph) -> dict[tuple[int, int], str]:
    """Map each linked pair of anchors (left, right) to the label of the first edge between them."""
    return {
        (min(head, dependent), max(head, dependent)): label
        for head, dependent, label in reversed(graph.anchor_edges())
    }


def _labels_by_phrase(tree: Graph) -> dict[Phrase, str]:
    """Map each phrase, less its punctuation, to the innermost label over those words."""
    is_punctuation = tree.punctuation()
    labels = {}
    spans = zip(words_under(tree), tree.nodes, strict=True)
    for words, node in sorted(spans, key=lambda span: -len(span[0])):
        phrase = tuple(word for word in words if not is_punctuation[word])
        labels[phrase] = node.label.rpartition(" ")[2] or _NO_LABEL
    return labels


def _sentence_band(length: int) -> str:
    first = (length - 1) // 10 * 10 + 1
    return f"{first}-{first + 9}" if length <= _LONGEST_SENTENCE else f"{_LONGEST_SENTENCE + 1}+"
