"""Reading a file of labelled words that has no trees: CoNLL-U, JSON Lines or plain columns."""

from dataclasses import replace

from probing.corpus.conll import Block, annotated, read_blocks, read_conll
from probing.corpus.formats import CONLL, detect_format
from probing.corpus.graph import NO_TAG, Graph
from probing.corpus.json_lines import read_json_words
from probing.corpus.labelled_words import bare_words
from probing.corpus.properties import properties_in
from probing.corpus.reading import Reading


def read_without_trees(text: str, drops_trees: bool = False) -> Reading | None:
    """Return the labelled words of CoNLL-U or JSON Lines, or None if there are none.

    A file in which any sentence has heads or edges is a treebank, unless `drops_trees` is set.
    """
    if detect_format(text) == CONLL.name:
        if not drops_trees and _has_heads(text):
            return None
        reading: Reading | None = read_conll(text, _words_of)
    else:
        reading = read_json_words(text, drops_trees)
    if reading and reading.graphs and not _has_labels(reading):
        return None
    return reading


def _has_heads(text: str) -> bool:
    blocks = (block for block in read_blocks(text) if isinstance(block, Block))
    return any(row.head not in ("", NO_TAG) for block in blocks for row in block.word_rows)


def _words_of(block: Block) -> Graph:
    rows = block.word_rows
    graph = annotated(bare_words([row.word for row in rows]), block)
    relations = tuple(row.deprel.partition(":")[0].strip(NO_TAG) or None for row in rows)
    return replace(graph, properties=(("deprel", relations),)) if any(relations) else graph


def _has_labels(reading: Reading) -> bool:
    """A tokenizer's output has only `SpaceAfter=No`, and is for `probing parse`."""
    return bool(properties_in(reading.graphs).keys() - {"SpaceAfter", "SpacesAfter", "TokenRange"})
