"""A spaCy pipeline as the reference, in place of our parser. A few are held in memory."""

from typing import NamedTuple

from probing.annotate.parser.spacy_pipeline import SpacyParser
from probing.annotate.parser.words import SPACY_LOCK
from probing.bounded_cache import BoundedCache
from probing.corpus.scheme import scheme_of
from probing.encoders.downloads import installed_pipelines
from probing.hosting import current_permissions

_held: BoundedCache[SpacyParser] = BoundedCache(room=3)


class Pipeline(NamedTuple):
    name: str
    language: str
    scheme: str

    @classmethod
    def named(cls, name: str) -> "Pipeline":
        """Load the pipeline in an installed package or a folder, which runs its code."""
        parser = _parser(name)
        return cls(name, parser.language, scheme_of(parser.labels))

    def parser(self) -> SpacyParser:
        return _parser(self.name)


def _parser(name: str) -> SpacyParser:
    if name not in installed_pipelines():
        current_permissions().require("paths")

    def load() -> SpacyParser:
        with SPACY_LOCK:
            return SpacyParser(name)

    return _held.get(name, load)
