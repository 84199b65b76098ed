"""AMR in PENMAN notation. A bad graph is skipped with its line, and never hides a later one."""

from probing.corpus.amr.sentence import with_node_words
from probing.corpus.amr.writer import write_penman

__all__ = ["with_node_words", "write_penman"]
