"""A whole study as the command line, the dashboard and the Python API ask for it."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from probing.encoders.checkpoint import update_from_hub
from probing.encoders.choosing import check_can_read, model_for
from probing.encoders.loading import load_encoder
from probing.encoders.names import full_name
from probing.encoders.protocol import Encoder, ModelCard, check_was_read_rightly
from probing.encoders.reading import ReadingOptions
from probing.errors import ProbingError
from probing.storage import absolute
from probing.study.catalog import remember
from probing.study.checkpoints import checkpoints_in, training_step
from probing.study.parser_trees import with_parser_trees
from probing.study.progress import Reporter
from probing.study.run import Hardware, run_study
from probing.study.settings import Settings
from probing.study.source import Corpus, CorpusSource, load_corpus
from probing.study.store import Study


@dataclass(frozen=True)
class StudyRequest:
    corpus: CorpusSource | Corpus  # a Corpus is taken as it is
    model: str | Encoder | None  # None: the stored study's, or the default for the language
    folder: Path
    settings: Settings = field(default_factory=Settings)
    hardware: Hardware = field(default_factory=Hardware)
    revision: str | None = None
    language: str | None = None
    parse: bool = False
    graph: str | None = None
    step: int | None = None
    reading: ReadingOptions = field(default_factory=ReadingOptions)
    allow_unknown_words: bool = False  # study a model even if it cannot read the corpus
    mentions_checkpoints: bool = True  # say so if the model's folder holds checkpoints too

    def run(self, reporter: Reporter) -> Study:
        folder = absolute(self.folder)
        corpus = self.read_corpus(reporter)
        studied = stored_model(folder)
        encoder = self._encoder(studied, corpus.language, reporter)
        if studied:
            check_was_read_rightly(studied, encoder.card)
        # A stored study goes on with the model that it was begun with.
        allowed = self.allow_unknown_words or studied is not None
        sentences = [graph.words for graph in corpus.graphs]
        notice = check_can_read(encoder, sentences, corpus.name, allowed)
        if notice:
            reporter.notice(notice)
        if self.mentions_checkpoints and checkpoints_in(encoder.card.name):
            reporter.notice(
                f"This study is of the final model in {encoder.card.name}. To study its "
                "checkpoints too, give that folder to `probing study` as --model, with a new --out."
            )
        step = training_step(encoder.card.name, self.revision) if self.step is None else self.step
        settings = _within_layers(self.settings, encoder.card)
        study = run_study(corpus, encoder, folder, settings, self.hardware, reporter, step)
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

    def _encoder(self, studied: ModelCard | None, language: str, reporter: Reporter) -> Encoder:
        if not isinstance(self.model, str | None):
            return self.model
        if studied:
            return self._encoder_as_in(studied, self.model, language)
        name = model_for(language, self.model)
        notice = update_from_hub(name, self.revision)
        if notice:
            reporter.notice(notice)
        return load_encoder(name, self.revision, reading=self.reading)

    def _encoder_as_in(self, studied: ModelCard, asked: str | None, language: str) -> Encoder:
        """A study keeps its model, and its hub revisions even after the hub has moved on."""
        revision = self.revision
        reading = self.reading
        if asked is None:
            name = studied.name
            reading = replace(reading, tokenizer=reading.tokenizer or studied.reading.tokenizer)
        elif full_name(asked) == studied.name:
            name = asked
        else:
            name = model_for(language, asked)
        if _is_same_on_hub(studied.name, name):
            revision = revision or studied.revision
        if _is_same_on_hub(studied.reading.tokenizer, reading.tokenizer):
            reading = replace(reading, tokenizer_revision=studied.reading.tokenizer_revision)
        reading = replace(reading, lends_start=studied.reading.lends_start)
        return load_encoder(name, revision, reading=reading)


def stored_model(folder: Path) -> ModelCard | None:
    """Return the model of the study in this folder, or None if no study there can be read."""
    try:
        return Study(folder).model
    except ProbingError:  # the study's writer says what is wrong with the folder, if anything is
        return None


def _within_layers(settings: Settings, card: ModelCard) -> Settings:
    """Leave layer 0 out for vectors that lack it."""
    if card.first_layer == 0:
        return settings
    if 0 in (*settings.layers, *settings.mil_layers, *settings.control_layers):
        raise ProbingError(
            f"{card.name} has no layer 0, the embeddings. Choose from 1 to {card.layers - 1}."
        )
    return replace(settings, layers=settings.layers or tuple(range(1, card.layers)))


def _is_same_on_hub(studied: str, asked: str) -> bool:
    return not Path(studied).is_absolute() and studied == full_name(asked)
