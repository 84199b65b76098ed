"""AMR in PENMAN notation. A bad graph is skipped with its line, and never hides a later one."""

from probing.corpus.amr.nesting import reentrant_edges
from probing.corpus.amr.reader import read_penman
from probing.corpus.amr.sentence import has_alignment, with_node_words, with_sentence
from probing.corpus.amr.writer import write_penman

__all__ = [
    "has_alignment",
    "read_penman",
    "reentrant_edges",
    "with_node_words",
    "with_sentence",
    "write_penman",
]
