"""A whole study as the command line, the dashboard and the Python API ask for it."""

from dataclasses import dataclass, field
from pathlib import Path

from probing.encoders.checkpoint import full_name, update_from_hub
from probing.encoders.loading import load_encoder
from probing.encoders.protocol import Encoder
from probing.errors import ProbingError
from probing.storage import absolute
from probing.study.catalog import remember
from probing.study.checkpoints import training_step
from probing.study.parser_trees import with_parser_trees
from probing.study.report import Reporter
from probing.study.run import Hardware, run_study
from probing.study.settings import Settings
from probing.study.source import CorpusSource, load_corpus
from probing.study.store import MANIFEST, Study


@dataclass(frozen=True)
class StudyRequest:
    corpus: CorpusSource
    model: str | Encoder
    folder: Path
    settings: Settings = field(default_factory=Settings)
    hardware: Hardware = field(default_factory=Hardware)
    revision: str | None = None
    language: str | None = None
    parse: bool = False
    graph: str | None = None
    step: int | None = None

    def run(self, reporter: Reporter) -> Study:
        folder = absolute(self.folder)
        corpus = load_corpus(self.corpus, self.language, reporter.download, kind=self.graph)
        if self.parse:
            corpus = with_parser_trees(corpus, reporter)
        encoder = self.model
        if isinstance(encoder, str):
            is_new = not (folder / MANIFEST).is_file()
            if is_new and (notice := update_from_hub(encoder, self.revision)):
                reporter.notice(notice)
            encoder = load_encoder(encoder, self.revision or _pinned_revision(folder, encoder))
        step = training_step(encoder.card.name, self.revision) if self.step is None else self.step
        study = run_study(corpus, encoder, folder, self.settings, self.hardware, reporter, step)
        try:
            remember(folder)
        except ProbingError as error:
            reporter.notice(f"The study is done, but the dashboard will not list it. {error}")
        return study


def _pinned_revision(folder: Path, model: str) -> str | None:
    """A study keeps its hub revision, even after the hub's main branch has moved on."""
    if not (folder / MANIFEST).is_file():
        return None
    studied = Study(folder).model
    from_hub = not Path(studied.name).is_absolute()
    return studied.revision if from_hub and studied.name == full_name(model) else None
