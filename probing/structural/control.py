"""A control task (after Hewitt and Liang 2019): trees that a probe could only learn by heart.

Every word type gets an arbitrary rank. A sentence's highest-ranked word is its root, and the words
on either side of it are arranged in the same way. Such a tree depends on the words and their order,
as a parse does, and on nothing that a model could have learnt from text. Each word type has an
arbitrary label too, for the edge to its head. Read as phrases, the same tree has one for each word
that heads others.

Over half of these trees' edges join neighbours, so the next-word chain is scored on them too.
"""

from dataclasses import replace

from probing.corpus.graph import Graph
from probing.corpus.nested import branches_from, graph_of, words_under
from probing.storage import derive_seed

_LABELS = 35  # about as many relations as UD has


def arbitrary_tree(graph: Graph, seed: int) -> Graph:
    """Return the control task's tree over the graph's anchors.

    Punctuation ranks last, and so heads no word, as in a parse.
    """
    words = [graph.words[anchor.word] for anchor in graph.anchors]
    punctuation = graph.punctuation().tolist()
    ranks = [
        (not mark, derive_seed(seed, "rank", word.lower()))
        for word, mark in zip(words, punctuation, strict=True)
    ]
    heads = [0] * len(words)
    spans = [(0, len(words), 0)]
    for start, stop, head in spans:
        if start < stop:
            top = max(range(start, stop), key=ranks.__getitem__)
            heads[top] = head
            spans += [(start, top, top + 1), (top + 1, stop, top + 1)]
    labels = [str(derive_seed(seed, "label", word.lower()) % _LABELS) for word in words]
    return Graph.from_heads(
        words, heads, labels, ["PUNCT" if mark else "X" for mark in punctuation]
    )


def arbitrary_phrases(graph: Graph, seed: int) -> Graph:
    """Return the control task's tree for a graph whose words are its leaves."""
    tree = arbitrary_tree(graph, seed)
    phrases = [words for words in words_under(tree) if len(words) > 1]
    nested = graph_of(branches_from(phrases, len(tree.words), ""), tree.words, graph.kind)
    return replace(nested, upos=tree.upos, xpos=())
