"""A visitor's file as a bank, or as sentences. It is never written to disk."""

import hashlib
from dataclasses import dataclass, replace

from probing.annotate.parser.words import check_typed_length
from probing.corpus.amr.sentence import has_alignment
from probing.corpus.formats import is_prose
from probing.errors import ProbingError
from probing.sentence.sentences import Sentence, Submission
from probing.server.uploads import read_upload, take_room
from probing.study.source import load_corpus
from probing.treebank.bank import Bank

_BYTES_A_PART = 170  # of a graph in memory: a word, a node or an edge


@dataclass(frozen=True, eq=False)
class SentenceFile:
    name: str
    content: Submission | str | ProbingError  # its graphs, its prose, or why it cannot be read


def uploaded_bank(name: str, data: bytes) -> Bank:
    with read_upload(name, data) as (_, reading):
        reading.require_graphs(name)
        corpus = replace(
            load_corpus(reading.graphs, name=name),
            checksums={name: hashlib.sha256(data).hexdigest()},
            skipped=tuple({"file": name, **entry._asdict()} for entry in reading.skipped),
        )
        has_aligner = corpus.formalism.aligner is not None
        aligned_here = [
            has_aligner and bool(graph.words) and not has_alignment(graph)
            for graph in reading.graphs
        ]
        bank = Bank(corpus, aligned_here)
        take_room(bank, bank.nbytes)
    return bank


def uploaded_sentences(name: str, data: bytes) -> SentenceFile:
    """Read an upload as sentences, or keep the error that says why it cannot be read.

    Prose stays whole here. It is split when it is shown, by whichever parser is chosen then.
    """
    try:
        with read_upload(name, data) as (text, reading):
            if is_prose(text):
                check_typed_length(text)
                return SentenceFile(name, text)
            graphs = reading.graphs
            file = SentenceFile(name, Submission(list(map(Sentence.of, graphs)), reading.skipped))
            parts = sum(len(graph.words) + len(graph.nodes) + len(graph.edges) for graph in graphs)
            take_room(file, _BYTES_A_PART * parts)
            return file
    except ProbingError as error:
        # A new error is kept, because the one that was raised holds on to the text.
        return SentenceFile(name, ProbingError(str(error)))
