"""Phrase trees, as in the Penn Treebank."""

from collections import Counter
from collections.abc import Sequence

from probing.corpus.brackets import KIND
from probing.corpus.formats import BRACKETS
from probing.corpus.graph import Graph
from probing.corpus.nested import phrase_fault
from probing.formalisms.formalism import Formalism, GroupFamily

# Model-labelled.
_EXAMPLE = """(S (NP (NNP Maria)) (ADVP (RB often)) (VP (VBZ keeps)
    (NP (DT the) (ADJP (RB very) (JJ old)) (NML (JJ green) (NN tea)) (NNS cups))
    (PP (IN in) (NP (NNP Oslo)))))"""


def commonest_phrases(family: GroupFamily, graphs: Sequence[Graph]) -> Sequence[str]:
    """Return the five phrase labels with the largest groups, or none for the family of tags.

    A phrase's group is the words whose smallest phrase it is.
    """
    labels = Counter(
        label
        for graph in graphs
        for _, word, label in graph.edges
        if graph.nodes[word].words and label not in ("", "punct")
    )
    return [label for label, _ in labels.most_common(5)] if family == "relations" else []


CONSTITUENCY = Formalism(
    KIND,
    "phrase trees",
    (BRACKETS,),
    noun="phrase tree",
    holds="syntax",
    has_phrases=True,
    fault=phrase_fault,
    corpus="craft",
    usual_groups=commonest_phrases,
    example=lambda *_: Graph.from_brackets(_EXAMPLE),
)
