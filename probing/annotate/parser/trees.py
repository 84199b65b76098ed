"""From a parsed spaCy Doc to the graph type."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from probing.corpus.graph import NO_TAG, Graph
from probing.encoders.protocol import Words

if TYPE_CHECKING:
    from spacy.tokens import Doc

ROOT = "root"


def tree_of(doc: "Doc", words: Words) -> Graph:
    """A tree with one root. If spaCy leaves several, the others hang from the largest."""
    heads = [0 if token.head.i == token.i else token.head.i + 1 for token in doc]
    roots = [token for token in doc if not heads[token.i]]
    labels = [token.dep_ or "dep" for token in doc]
    if len(roots) > 1:
        main = max(roots, key=lambda token: token.right_edge.i - token.left_edge.i)
        for token in roots:
            if token.i != main.i:
                heads[token.i] = main.i + 1
                labels[token.i] = "punct" if token.pos_ == "PUNCT" else "dep"
    upos = [token.pos_ or NO_TAG for token in doc]
    xpos = [token.tag_ or NO_TAG for token in doc]
    return Graph.from_heads(words, heads, labels, upos, xpos)


def relations(labels: Iterable[str]) -> tuple[str, ...]:
    """A spaCy parser's labels as they appear in our trees: `a||b` is a lifted arc labelled `a`."""
    plain = (label.partition("||")[0] for label in labels)
    return tuple(sorted({ROOT if label == "ROOT" else label for label in plain}))
