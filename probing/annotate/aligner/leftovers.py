"""Last resorts, for concepts that neither spelling nor their subgraph could place."""

from probing.annotate.aligner import lexicon
from probing.annotate.aligner.candidates import is_frame
from probing.annotate.aligner.graph_index import GraphIndex
from probing.annotate.aligner.subgraphs import Alignment
from probing.corpus.function_words import FUNCTION_WORDS

_REACH = 3  # how far from a neighbour's word a paraphrase may stand


def fill(view: GraphIndex, aligned: Alignment) -> Alignment:
    """Return the alignment with words for those unplaced concepts that a last resort can place."""
    aligned = dict(aligned)
    for node in range(len(view.labels)):
        if node not in aligned and _is_content(view, node):
            words = _twin(view, node, aligned) or _paraphrase(view, node, aligned)
            if words:
                aligned[node] = words
    return aligned


def _is_content(view: GraphIndex, node: int) -> bool:
    label = view.labels[node]
    tables = (lexicon.PRONOUNS, lexicon.CUES, lexicon.NEARBY_CUES)
    is_grammar = any(label in table for table in tables) or is_frame(label) or label == "name"
    return not (view.is_constant(node) or is_grammar or view.children(node, "name"))


def _twin(view: GraphIndex, node: int, aligned: Alignment) -> tuple[int, ...]:
    """In `red and green apples` one word stands for two nodes."""
    twins = [other for other in aligned if view.labels[other] == view.labels[node]]
    return aligned[min(twins, key=view.graph.steps_from(node).__getitem__)] if twins else ()


def _paraphrase(view: GraphIndex, node: int, aligned: Alignment) -> tuple[int, ...]:
    """The one content word that is left over beside the node's neighbours."""
    taken = {word for words in aligned.values() for word in words}
    beside = [aligned[other][0] for other in view.graph.neighbours[node] if other in aligned]
    free = [
        index
        for index, word in enumerate(view.words)
        if index not in taken
        and word.isalpha()
        and word not in FUNCTION_WORDS
        and word not in lexicon.LIGHT_WORDS
        and any(abs(index - place) <= _REACH for place in beside)
    ]
    return tuple(free) if len(free) == 1 else ()
