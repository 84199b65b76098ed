"""The named corpora as banks. Each is read once, for all visitors."""

from typing import NamedTuple

from probing.analysis.recent import Recent
from probing.banks.bank import Bank
from probing.collector import collector_paused
from probing.corpus.graph import GraphKind
from probing.corpus.named import is_on_disk
from probing.errors import ProbingError
from probing.folders import corpora_folder
from probing.study.source import load_corpus


class Listing(NamedTuple):
    title: str
    kind: GraphKind
    size: int  # of the download, in bytes
    terms: str


_AMR_TERMS = "Annotated at LDC, SDL, the University of Colorado and ISI. It states no licence."
LISTINGS = {
    "ud-ewt": Listing(
        "UD English EWT",
        "dependency",
        17_813_085,
        "Annotated by the Stanford UD team and its contributors. Its licence is CC BY-SA 4.0.",
    ),
    "little-prince": Listing("The Little Prince", "amr", 689_852, _AMR_TERMS),
    "bio-amr": Listing("Bio AMR", "amr", 1_746_315, _AMR_TERMS),
}

_banks: Recent[Bank] = Recent(room=len(LISTINGS))


def named_bank(name: str) -> Bank:
    """It never downloads."""
    if not is_on_disk(name):
        raise ProbingError(f"{name} is not on this machine. Download it first.")
    return _banks.get((corpora_folder(), name), lambda: _read(name))


def _read(name: str) -> Bank:
    with collector_paused():
        corpus = load_corpus(name)
        # A named AMR bank comes with alignments for all of its graphs, or for none.
        return Bank(corpus, [corpus.aligned_here > 0] * len(corpus.graphs))
