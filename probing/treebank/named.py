"""The named corpora as banks. Each is read once, for all visitors.

Reading one is seconds of plain Python, which would slow every other thread. So a shared server has
it read by a process of its own, which runs this file.
"""

import os
import pickle
import subprocess
import sys
import threading
from pathlib import Path

from probing.bounded_cache import BoundedCache
from probing.collector import collector_paused
from probing.corpus.named import LISTED_CORPORA, is_on_disk
from probing.errors import ProbingError
from probing.folders import corpora_folder
from probing.hosting import current_permissions
from probing.study.source import load_corpus
from probing.treebank.bank import Bank

_banks: BoundedCache[Bank] = BoundedCache(room=len(LISTED_CORPORA))
_ONE_READER_AT_A_TIME = threading.Lock()  # Each takes some hundreds of megabytes.
_NICENESS = 10  # The reader gives way to the server when they need the same core.


def named_bank(name: str) -> Bank:
    """Return the bank of a named corpus that is on disk. It is never downloaded here."""
    if not is_on_disk(name):
        raise ProbingError(f"{name} is not on this machine. Download it first.")
    read = _read_apart if current_permissions().shared else _read
    return _banks.get((corpora_folder(), name), lambda: read(name))


def _read(name: str) -> Bank:
    with collector_paused():
        corpus = load_corpus(name)
        # A named AMR bank comes with alignments for all of its graphs, or for none.
        return Bank(corpus, [corpus.aligned_here > 0] * len(corpus.graphs))


def _read_apart(name: str) -> Bank:
    # From a checkout that is not installed, the child must be told where the package is.
    paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
    with _ONE_READER_AT_A_TIME:
        reader = subprocess.run(
            [sys.executable, "-P", "-m", __name__, name],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
        )
    if reader.returncode:
        raise ProbingError(f"{name} could not be read. The server may be short of memory.")
    bank = pickle.loads(reader.stdout)
    if isinstance(bank, ProbingError):
        raise bank
    return bank


def _send_to_server(name: str) -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    answer: Bank | ProbingError
    try:
        answer = _read(name)
    except ProbingError as error:
        answer = ProbingError(str(error))
    pickle.dump(answer, sys.stdout.buffer)


if __name__ == "__main__":
    _send_to_server(sys.argv[1])
