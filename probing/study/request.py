"""A whole study as the command line, the dashboard and the Python API ask for it."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from probing.encoders.checkpoint import full_name, update_from_hub
from probing.encoders.loading import load_encoder
from probing.encoders.protocol import Encoder
from probing.encoders.reading import Reading
from probing.errors import ProbingError
from probing.storage import absolute
from probing.study.catalog import remember
from probing.study.checkpoints import training_step
from probing.study.parser_trees import with_parser_trees
from probing.study.report import Reporter
from probing.study.run import Hardware, run_study
from probing.study.settings import Settings
from probing.study.source import Corpus, CorpusSource, load_corpus
from probing.study.store import MANIFEST, Study


@dataclass(frozen=True)
class StudyRequest:
    corpus: CorpusSource | Corpus  # a Corpus is taken as it is
    model: str | Encoder
    folder: Path
    settings: Settings = field(default_factory=Settings)
    hardware: Hardware = field(default_factory=Hardware)
    revision: str | None = None
    language: str | None = None
    parse: bool = False
    graph: str | None = None
    step: int | None = None
    reading: Reading = field(default_factory=Reading)

    def run(self, reporter: Reporter) -> Study:
        folder, corpus = absolute(self.folder), self.read_corpus(reporter)
        encoder = self._encoder(folder, reporter)
        step = training_step(encoder.card.name, self.revision) if self.step is None else self.step
        study = run_study(corpus, encoder, folder, self.settings, self.hardware, reporter, step)
        try:
            remember(folder)
        except ProbingError as error:
            reporter.notice(f"The study is done, but the dashboard will not list it. {error}")
        return study

    def read_corpus(self, reporter: Reporter) -> Corpus:
        if isinstance(self.corpus, Corpus):
            return self.corpus
        corpus = load_corpus(self.corpus, self.language, reporter.download, kind=self.graph)
        return with_parser_trees(corpus, reporter) if self.parse else corpus

    def _encoder(self, folder: Path, reporter: Reporter) -> Encoder:
        if not isinstance(self.model, str):
            return self.model
        revision, reading = self.revision, self.reading
        if not (folder / MANIFEST).is_file():
            if notice := update_from_hub(self.model, revision):
                reporter.notice(notice)
            return load_encoder(self.model, revision, reading=reading)
        # A study keeps its hub revisions, even after the hub's main branch has moved on.
        studied = Study(folder).model
        if _is_same_on_hub(studied.name, self.model):
            revision = revision or studied.revision
        if _is_same_on_hub(studied.reading.tokenizer, reading.tokenizer):
            reading = replace(reading, tokenizer_revision=studied.reading.tokenizer_revision)
        reading = replace(reading, lends_start=studied.reading.lends_start)
        return load_encoder(self.model, revision, reading=reading)


def _is_same_on_hub(studied: str, asked: str) -> bool:
    return not Path(studied).is_absolute() and studied == full_name(asked)
