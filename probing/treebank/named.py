"""The named corpora as banks. Each is read once, for all visitors."""

from probing.bounded_cache import BoundedCache
from probing.collector import collector_paused
from probing.corpus.named import LISTED_CORPORA, is_on_disk
from probing.errors import ProbingError
from probing.folders import corpora_folder
from probing.study.source import load_corpus
from probing.treebank.bank import Bank

_banks: BoundedCache[Bank] = BoundedCache(room=len(LISTED_CORPORA))


def named_bank(name: str) -> Bank:
    """Return the bank of a named corpus that is on disk. It is never downloaded here."""
    if not is_on_disk(name):
        raise ProbingError(f"{name} is not on this machine. Download it first.")
    return _banks.get((corpora_folder(), name), lambda: _read(name))


def _read(name: str) -> Bank:
    with collector_paused():
        corpus = load_corpus(name)
        # A named AMR bank comes with alignments for all of its graphs, or for none.
        return Bank(corpus, [corpus.aligned_here > 0] * len(corpus.graphs))
