"""A visitor's file as a bank. It is never written to disk, and only the caller holds it."""

import hashlib
import weakref
from dataclasses import replace

from probing.banks.bank import Bank
from probing.corpus.amr import has_alignment
from probing.corpus.formats import read_graphs
from probing.corpus.language import language_of_corpus
from probing.corpus.reading import decode
from probing.errors import ProbingError
from probing.limits import MAX_UPLOAD_BYTES
from probing.server.pacing import paced
from probing.study.source import load_corpus

SHARED_FILE_BYTES = 5 * 2**20
SHARED_SENTENCES = 20_000
SHARED_ROOM_BYTES = 256 * 2**20  # for the uploads of all visitors together

_held: weakref.WeakSet[Bank] = weakref.WeakSet()
_WAY_OUT = "Upload a part of it, or open it in a Parsescope of your own."


def largest_upload(shared: bool) -> int:
    return SHARED_FILE_BYTES if shared else MAX_UPLOAD_BYTES


def uploaded_bank(name: str, content: bytes, shared: bool = False) -> Bank:
    if len(content) > (limit := largest_upload(shared)):
        way_out = _WAY_OUT if shared else "Upload a part of it."
        raise ProbingError(f"{name} is over this server's limit of {limit >> 20} MB. {way_out}")
    with paced(shared):  # one at a time: while it is read, a file takes ten times its size
        bank = _read(name, content, shared)
        if shared and sum(each.nbytes for each in (bank, *_held)) > SHARED_ROOM_BYTES:
            raise ProbingError(
                f"This shared server has no room for {name} beside its other visitors' uploads. "
                "Try again later, or upload a part of it."
            )
        _held.add(bank)
    return bank


def _read(name: str, content: bytes, shared: bool) -> Bank:
    reading = read_graphs(decode(content, name))
    reading.require_graphs(name)
    count = len(reading.graphs) + len(reading.skipped)
    if shared and count > SHARED_SENTENCES:
        raise ProbingError(
            f"{name} has {count:,} sentences, over this shared server's limit of "
            f"{SHARED_SENTENCES:,}. {_WAY_OUT}"
        )
    corpus = replace(
        load_corpus(reading.graphs),
        name=name,
        language=language_of_corpus(name, [graph.words for graph in reading.graphs]).code,
        files=(name,) * len(reading.graphs),
        checksums={name: hashlib.sha256(content).hexdigest()},
        skipped=tuple({"file": name, **entry._asdict()} for entry in reading.skipped),
    )
    return Bank(corpus, [bool(g.words) and not has_alignment(g) for g in reading.graphs])
