"""A spaCy pipeline as the reference, in place of our parser. One is held in memory."""

import threading
from typing import NamedTuple

from probing.analysis.recent import Recent
from probing.annotate.parser.stock import SpacyParser
from probing.corpus.scheme import scheme_of

# The first use of spaCy imports it and torch, which two threads cannot safely do at once.
SPACY_LOCK = threading.Lock()
_held: Recent[SpacyParser] = Recent(room=1)


class Pipeline(NamedTuple):
    name: str
    language: str
    scheme: str

    @classmethod
    def named(cls, name: str) -> "Pipeline":
        """`name` is an installed package, or a folder. It is loaded, and its code runs."""
        parser = _parser(name)
        return cls(name, parser.language, scheme_of(parser.labels))

    def parser(self) -> SpacyParser:
        return _parser(self.name)


def _parser(name: str) -> SpacyParser:
    with SPACY_LOCK:
        return _held.get(name, lambda: SpacyParser(name))
