"""The public Python API. Use it through `import probing`."""

import inspect
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from numpy.typing import ArrayLike
from pydantic import BeforeValidator, InstanceOf

from probing.behaviour.stimuli_table import read_stimuli, sheet_of_frame, sheet_of_text
from probing.behaviour.surprisal import PSEUDO_NOTE
from probing.corpus.graph import Graph
from probing.corpus.language import Language
from probing.corpus.reading import Skipped, read_text
from probing.encoders.arrays import ArrayEncoder, Vectors
from probing.encoders.hdf5_order import Origin
from probing.encoders.loading import encoder_in_memory, load_tokenizer
from probing.encoders.names import DEFAULT_DECODER, full_name
from probing.encoders.protocol import Encoder
from probing.encoders.reading import ReadingOptions
from probing.errors import ProbingError
from probing.exports.report import Report as Report
from probing.exports.runs import Studies, StudyLike, side_of
from probing.exports.stimuli import StimuliResult
from probing.exports.surprisals import Surprisals
from probing.exports.transfer_or_training import TransferComparison
from probing.findings.pairs import has_pairs
from probing.findings.transfer_or_training import confounds
from probing.opened_study import OpenedStudy
from probing.probed_sentence import ProbedSentence as ProbedSentence
from probing.sentence import given
from probing.sentence.experiments import run_experiment
from probing.sentence.listed import Refusal, SentenceList, batches_by_kind, read_items
from probing.sentence.notes import language_note, mismatches, plain_text_note
from probing.sentence.probes import ProbeSet, language_of_study, probes_for
from probing.sentence.result import Analysis
from probing.sentence.rewire_service import rewire_sentence as rewire_sentence
from probing.sentence.run import analyse, analyse_all, check_kind
from probing.sentence.sentences import (
    Sentence,
    check_kind_is_learned,
    check_pipeline_is_used,
    read_sentences,
)
from probing.sentence.surprised import (
    score_sentences,
    sentences_of_list,
    sentences_of_text,
)
from probing.study import compare
from probing.study.catalog import find_study
from probing.study.progress import TerminalReporter
from probing.study.source import load_corpus
from probing.study.store import Study
from probing.study.word_results import properties_of
from probing.validation import Takes, checks_arguments, plain

# The types of the arguments. Settings, models, tokenizers and vectors have checks of their own.
# A path counts as a source of sentences so that it can be refused with advice.
Source = Annotated[
    str | Path | InstanceOf[Graph] | InstanceOf[Iterable],
    Takes("text, or a list of strings or graphs"),
]
CorpusGiven = Annotated[str | Path | InstanceOf[Iterable], Takes("a name, a path or graphs")]
Folder = Annotated[str | InstanceOf[PathLike], Takes("a folder's path")]
_A_STUDY = Takes("a study, its name or its folder")
StudyGiven = Annotated[InstanceOf[Study] | str | Path, _A_STUDY]
StudyOrDefault = Annotated[InstanceOf[Study] | str | Path | None, _A_STUDY]
PipelineName = Annotated[str | Path | None, Takes("a spaCy pipeline's name or folder")]
WholeNumber = Annotated[int | None, BeforeValidator(plain), Takes("a whole number")]
Text = Annotated[str | None, Takes("text")]
Switch = Annotated[bool, Takes("True or False")]
SchedulerAddress = Annotated[str | None, Takes("an address")]
DeviceName = Annotated[str, Takes("a name such as cpu or cuda")]
StimuliGiven = Annotated[
    str | InstanceOf[PathLike] | InstanceOf[pd.DataFrame], Takes("a file's path or a DataFrame")
]
ColumnNames = Annotated[str | Sequence[str], Takes("a column's name, or a list of names")]
Contrasts = Annotated[
    str | Sequence[str | Sequence[Any]], Takes("a list of pairs of conditions, or of 'A-B'")
]

_PACKAGE = Path(__file__).parent


@checks_arguments
def probe_sentence(
    source: Source,
    *,
    study: StudyOrDefault = None,
    model: Any = None,
    layer: int | None = None,
    variant: Text = None,
    reference: PipelineName = None,
    vectors: ArrayLike | None = None,
    language: Text = None,
    graph: Text = None,
    tokenizer: Any = None,
) -> ProbedSentence:
    """Probe one sentence, given as text, in a notation such as CoNLL-U, or as a `Graph`.

    `model` is a name, or a loaded model with its `tokenizer`, for a study that was run on that.
    `reference` is a spaCy pipeline, by name or folder, to split and parse text in place of ours.
    `vectors` is its (layer, word, hidden), for a study that was run on your own vectors.
    `language` is its ISO 639 code, in place of the one that would be identified.
    `graph` is the kind to read: `enhanced` for CoNLL-U's DEPS, or `constituency` for text.
    Text never becomes an AMR: under `amr` it gives a tree of its words, with a warning.
    """
    sentences = _sentences(source, reference, language, study, graph)
    if len(sentences) > 1:
        raise ProbingError(
            f"The input holds {len(sentences):,} sentences. Give one, or use probe_sentences."
        )
    arrays = vectors if vectors is None or isinstance(vectors, str | Path) else [vectors]
    probes, own = _probes(sentences, graph, study, model, tokenizer, arrays)
    layer, variant = probes.choose(layer, variant)
    analysis = analyse(sentences[0], probes, own)
    _warn_of_mismatches(sentences[0], probes)
    return _probed(analysis, layer, variant)


@checks_arguments
def probe_sentences(
    source: Source,
    *,
    study: StudyOrDefault = None,
    model: Any = None,
    layer: int | None = None,
    variant: Text = None,
    reference: PipelineName = None,
    language: Text = None,
    graph: Text = None,
    vectors: Vectors | None = None,
    tokenizer: Any = None,
) -> Iterator[ProbedSentence | None]:
    """Probe every sentence of a text, of a list of strings or of graphs, in batches.

    In a list, each string is one sentence, as text or in a notation, and gives exactly one result.
    That is None, with a warning, if the string cannot be probed. Of a text or of graphs, a
    sentence that cannot be probed is left out, with a warning.
    """

    def start(sentences: list[Sentence]) -> SentenceList:
        probes, own = _probes(sentences, graph, study, model, tokenizer, vectors)
        chosen = probes.choose(layer, variant)
        for sentence in sentences:
            check_kind(sentence, probes)
        _warn_of_mismatches(sentences[0], probes)
        if own:
            return SentenceList(given.analyse_with(own, sentences, probes), *chosen)
        return SentenceList(analyse_all(sentences, probes), *chosen)

    if not isinstance(source, str | Path | Graph):
        source = _listed(source)
        if any(isinstance(item, str) for item in source):
            items = _read_items(source, reference, language, study, graph)
            if vectors is not None:
                _check_all_are_read(items)
            yield from _probe_items(items, start)
            return
    batch = start(_sentences(source, reference, language, study, graph))
    for result in batch.analyses:
        if isinstance(result, Skipped):
            _warn(f"Skipped line {result.line}: {result.reason}")
        else:
            yield _probed(result, batch.layer, batch.variant)


@checks_arguments
def surprisal(
    source: Source,
    *,
    model: Any = DEFAULT_DECODER,
    tokenizer: Any = None,
    language: Text = None,
    device: DeviceName = "auto",
) -> Surprisals:
    """The bits by which each word surprises a model, with one result for each sentence.

    A text is split into sentences, and each is read alone. In a list, each string is read whole.
    `model` is a name, a folder, or a loaded model with its `tokenizer`. A masked model gives
    pseudo-surprisal.
    """
    chosen = Language.chosen(language)
    if isinstance(source, Path | Graph):
        raise ProbingError(
            "Surprisal is of text as it was typed. Give a string, or a list of them."
        )
    if isinstance(source, str):
        sentences = sentences_of_text(source, chosen)
    else:
        sentences = sentences_of_list(_listed(source), chosen)
    results = []
    for index, result in enumerate(score_sentences(sentences, model, tokenizer, device)):
        if isinstance(result, Skipped):
            raise ProbingError(f"The sentence at index {index} cannot be scored: {result.reason}")
        if result.unknown:
            _warn(result.notes[-1])
        results.append(result)
    return Surprisals(results)


@checks_arguments
def run_stimuli(
    source: StimuliGiven,
    *,
    model: Any = None,
    words: ColumnNames = (),
    contrasts: Contrasts = (),
    study: StudyOrDefault = None,
    tokenizer: Any = None,
    language: Text = None,
    device: DeviceName = "auto",
) -> StimuliResult:
    """An experiment on a CSV file, a TSV file or a DataFrame with item, condition and sentence.

    A region is marked as `[word]`. Or `words` names a column for each region, which holds its
    words, or the number of a word: words are counted between spaces, from 0.
    `contrasts` are the pairs of conditions to compare, the first minus the second.
    `model` is as for `surprisal`. With none, it is that of the `study`, or else GPT-2.
    `study` has the probe that gives the distance between two regions.
    """
    if isinstance(source, pd.DataFrame):
        sheet = sheet_of_frame(source)
    else:
        sheet = sheet_of_text(read_text(Path(source).expanduser()), Path(source).name)
    columns = [words] if isinstance(words, str) else words
    experiment = run_experiment(
        read_stimuli(sheet, columns, Language.chosen(language)),
        model,
        tokenizer=tokenizer,
        study=None if study is None else open_study(study),
        contrasts=[contrasts] if isinstance(contrasts, str) else contrasts,
        device=device,
    )
    for note in experiment.notes:
        if note != PSEUDO_NOTE:  # It is true of every masked model, and the result says it.
            _warn(note)
    return StimuliResult(experiment)


@checks_arguments
def read_corpus(source: CorpusGiven, *, graph: Text = None) -> list[Graph]:
    """The graphs of a named corpus, a file or a folder of splits, in order, with AMR aligned."""
    corpus = load_corpus(source, kind=graph)
    for skipped in corpus.skipped:
        _warn("Skipped {file}, line {line}: {reason}".format(**skipped))
    return list(corpus.graphs)


@checks_arguments
def run_study(
    corpus: CorpusGiven,
    out: Folder,
    *,
    model: Any = None,
    vectors: Vectors | None = None,
    revision: Text = None,
    language: Text = None,
    device: DeviceName = "auto",
    workers: WholeNumber = None,
    scheduler: SchedulerAddress = None,
    progress: bool = True,
    graph: Text = None,
    step: WholeNumber = None,
    tokenizer: Any = None,
    pooling: str = "mean",
    precision: str = "float32",
    allow_unknown_words: Switch = False,
    first_layer: WholeNumber = None,
    **settings: Any,
) -> OpenedStudy:
    """Run or resume a study in the folder `out`. Its table is `.results`.

    `settings` are the options of `probing study`, such as `preset`, `probes` and `layers`.
    `model` is a name, a folder, or a loaded transformers model with its `tokenizer`. With none,
    a stored study keeps its own, and a new one takes BERT-base or, unless the corpus is English,
    multilingual BERT.
    `allow_unknown_words` studies a model even if it cannot read many of the corpus's words.
    `vectors` gives an array for each graph of `read_corpus(corpus)`; `model` then only names them.
    `first_layer` is 1 if those lack the embeddings, and else 0. By default, their shape decides.
    `progress` shows the plan and how far it has come, on standard error.
    """
    from probing.study.request import StudyRequest, stored_model
    from probing.study.run import Hardware
    from probing.study.settings import Settings

    known = [field.name for field in fields(Settings)]
    unknown = sorted(set(settings) - set(known))
    if unknown:
        raise ProbingError(f"There is no setting {unknown[0]!r}. Choose from: {', '.join(known)}.")
    chosen = Settings(**settings)
    reading = ReadingOptions(pooling, precision)
    model = _name_or_loaded(model)
    is_named = isinstance(model, str | None)
    if revision and (vectors is not None or not is_named):
        raise ProbingError("A revision is for a model on the hub. Leave it out.")
    if first_layer is not None and (vectors is None or first_layer not in (0, 1)):
        raise ProbingError("first_layer numbers the layers of vectors=. Give 0 or 1, beside those.")
    hardware = Hardware(device, workers, scheduler)
    with closing(_Reporter(progress)) as reporter:
        read = load_corpus(corpus, language, reporter.download, kind=graph)
        if vectors is not None:
            if reading.options() or not is_named:
                raise ProbingError(
                    "With vectors, model= is only their name, and there is no pooling or precision "
                    "to choose. Give vectors or a model, and not both."
                )
            name = Path(out).name if model is None else model
            model = ArrayEncoder(
                name,
                [each.words for each in read.graphs],
                vectors,
                load_tokenizer(tokenizer),
                origins=list(map(Origin, read.files, read.splits)),
                first_layer=first_layer,
                studied=stored_model(Path(out)),
            )
            if model.card.first_layer and first_layer is None:
                reporter.notice(
                    "The vectors have a layer for each block and none for the embeddings, so they "
                    f"are layers 1 to {model.card.layers - 1}. If not, give first_layer=0."
                )
        elif not is_named:
            model = encoder_in_memory(model, tokenizer, reading)
        elif isinstance(tokenizer, str | Path):
            reading = ReadingOptions(pooling, precision, full_name(str(tokenizer)))
        elif tokenizer is not None:
            raise ProbingError(
                "A model that is given by its name or folder takes its tokenizer likewise. Give "
                "tokenizer.name_or_path, or the loaded model."
            )
        request = StudyRequest(
            read,
            model,
            Path(out),
            chosen,
            hardware,
            revision,
            step=plain(step),
            reading=reading,
            allow_unknown_words=allow_unknown_words,
        )
        return OpenedStudy(request.run(reporter))


@checks_arguments
def open_study(study: StudyGiven) -> OpenedStudy:
    """A shipped or finished study, by its name or its folder."""
    if isinstance(study, OpenedStudy):
        return study
    return OpenedStudy(study if isinstance(study, Study) else find_study(study))


def compare_studies(first: Studies, second: Studies) -> pd.DataFrame:
    """Second minus first by layer, with paired 95% intervals, for two studies of one corpus.

    Either side may be a list or a folder of studies that differ only by a seed. Word labels
    and minimal pairs are then left out, with a warning.
    """
    sides = side_of(first), side_of(second)
    is_pooled = any(len(side.studies) > 1 for side in sides)
    studies = [study for side in sides for study in side.studies]
    if is_pooled and any(properties_of(study) or has_pairs(study) for study in studies):
        _warn("Word labels and minimal pairs are compared between single studies only.")
    return compare.compare_studies(*sides)


@checks_arguments
def evaluate(
    study: StudyGiven,
    corpus: CorpusGiven,
    *,
    probes: Sequence[str] = (),
    layers: Sequence[int] = (),
    model: Any = None,
    revision: Text = None,
    device: DeviceName = "auto",
    progress: bool = True,
    tokenizer: Any = None,
    allow_unknown_words: Switch = False,
) -> pd.DataFrame:
    """A study's stored probes on another corpus, with nothing refitted: `probing evaluate --csv`.

    `model` or `revision` names another checkpoint of the same architecture for them to read.
    `allow_unknown_words` scores a corpus even if the model cannot read many of its words.
    """
    from probing.study.evaluation import Evaluation

    study = open_study(study)
    model = _name_or_loaded(model)
    if _is_loaded(model, tokenizer):
        model = given.encoder_as_in(study, model, tokenizer)
    asked = Evaluation(study, corpus, probes, layers, model, revision, device, allow_unknown_words)
    with closing(_Reporter(progress)) as reporter:
        return asked.run(reporter)


@checks_arguments
def compare_transfer(
    source: StudyGiven,
    own: StudyGiven,
    corpus: CorpusGiven,
    *,
    probe: Text = None,
    device: DeviceName = "auto",
    progress: bool = True,
    allow_unknown_words: Switch = False,
) -> TransferComparison:
    """The stored probe of `source` against that of `own`, a study of `corpus`, paired by sentence.

    Every sentence is compared if `own` was run with `folds`, and else its test split. Sentences
    that `source` was trained on are left out.
    `probe` is by default the first that both studies have.
    """
    from probing.study import transfer_or_training

    studies = open_study(source), open_study(own)
    with closing(_Reporter(progress)) as reporter:
        result = transfer_or_training.compare_transfer(
            *studies, corpus, reporter, probe, device, allow_unknown_words
        )
    for text in confounds(result):
        _warn(text)
    return TransferComparison(result)


class _Reporter(TerminalReporter):
    def notice(self, text: str) -> None:
        self.close()
        _warn(text)


def _listed(source: Iterable[str | Graph]) -> list[str | Graph]:
    if isinstance(source, Mapping | pd.DataFrame):  # iterating would give its keys
        raise ProbingError(
            f"The sentences cannot be a {type(source).__name__}. Give its values, or one column."
        )
    items = list(source)
    for index, item in enumerate(items):
        if not isinstance(item, str | Graph):
            raise ProbingError(
                f"The item at index {index} is of type {type(item).__name__}. Give a string or a "
                "graph for each sentence."
            )
    return items


def _read_items(
    source: list[str | Graph],
    reference: str | Path | None,
    language: str | None,
    study: StudyLike | None,
    kind: str | None,
) -> list[Sentence | Refusal]:
    pipeline = str(reference) if reference else None
    items = read_items(source, pipeline, Language.chosen(language), language_of_study(study), kind)
    sentences = [item for item in items if isinstance(item, Sentence)]
    if sentences and all(sentence.graph for sentence in sentences):
        check_pipeline_is_used(sentences[0], pipeline)
    return items


def _check_all_are_read(items: list[Sentence | Refusal]) -> None:
    """Vectors are matched by their order, which a sentence with no words would shift."""
    for index, item in enumerate(items):
        if isinstance(item, Refusal):
            raise ProbingError(f"No vectors can fit the sentence at index {index}: {item.reason}")


def _probe_items(
    items: list[Sentence | Refusal], start: Callable[[list[Sentence]], SentenceList]
) -> Iterator[ProbedSentence | None]:
    batches = batches_by_kind([item for item in items if isinstance(item, Sentence)], start)
    for index, item in enumerate(items):
        batch = batches[item.kind] if isinstance(item, Sentence) else item
        result = batch if isinstance(batch, Refusal) else next(batch.analyses)
        if isinstance(result, Analysis):
            assert isinstance(batch, SentenceList)
            yield _probed(result, batch.layer, batch.variant)
        else:
            _warn(f"The sentence at index {index} gives None: {result.reason}")
            yield None


def _warn_of_mismatches(sentence: Sentence, probes: ProbeSet) -> None:
    if sentence.pipeline:
        for mismatch in mismatches(sentence.pipeline, probes.corpus):
            _warn(mismatch)


def _warn(text: str) -> None:
    """Warn at the line of the caller's program that called Parsescope."""
    level = 1
    frame = inspect.currentframe()
    while frame and Path(frame.f_code.co_filename).is_relative_to(_PACKAGE):
        frame = frame.f_back
        level += 1
    warnings.warn(text, stacklevel=level)


def _sentences(
    source: Source,
    reference: str | Path | None,
    language: str | None,
    study: StudyLike | None,
    kind: str | None,
) -> list[Sentence]:
    pipeline = str(reference) if reference else None
    chosen = Language.chosen(language)
    skipped: list[Skipped] = []
    if isinstance(source, str):
        sentences, skipped = read_sentences(
            source, None, pipeline, chosen, language_of_study(study), kind
        )
    elif isinstance(source, Path):
        raise ProbingError(
            f"{source} is a path. Give its text, or the graphs of read_corpus(path)."
        )
    else:
        items = [source] if isinstance(source, Graph) else list(source)
        graphs = [item for item in items if isinstance(item, Graph)]
        if len(graphs) < len(items):
            raise ProbingError("Give one string or one graph. For a list, use probe_sentences.")
        sentences = [Sentence.of(graph, chosen) for graph in graphs]
    if not sentences:
        why = f"Line {skipped[0].line}: {skipped[0].reason}" if skipped else "Give a sentence."
        raise ProbingError(f"Nothing could be read. {why}")
    check_pipeline_is_used(sentences[0], pipeline)
    for line, reason in skipped:
        _warn(f"Skipped line {line}: {reason}")
    return sentences


def _probes(
    sentences: Sequence[Sentence],
    kind: str | None,
    study: StudyLike | None,
    model: Any,
    tokenizer: Any,
    vectors: Vectors | None,
) -> tuple[ProbeSet, Encoder | None]:
    """Return the probes to use, and an encoder if the caller gave a loaded model or vectors."""
    model = _name_or_loaded(model)
    if _is_loaded(model, tokenizer if vectors is None else None):
        if vectors is not None:
            raise ProbingError("Give vectors or a loaded model, and not both.")
        opened = open_study(study) if study else None
        probes, encoder = given.probes_of_model(opened, model, tokenizer)
        check_kind_is_learned(kind, probes.study, probes.corpus.formalism)
        return probes, encoder
    probes = probes_for(sentences, kind, study, model)
    check_kind_is_learned(kind, probes.study, probes.corpus.formalism)
    if vectors is None:
        return probes, None
    return probes, given.encoder_of_vectors(sentences, vectors, tokenizer, probes)


def _probed(analysis: Analysis, layer: int, variant: str) -> ProbedSentence:
    for note_on in (language_note, plain_text_note):
        note = note_on(analysis.sentence, analysis.probes.corpus)
        if note and note in analysis.notes:
            _warn(note)
    return ProbedSentence(analysis.view(layer, variant))


def _name_or_loaded(model: Any) -> Any:
    return str(model) if isinstance(model, Path) else model


def _is_loaded(model: Any, tokenizer: Any) -> bool:
    """Return whether `model` is a loaded model. A tokenizer without one is refused."""
    is_named = isinstance(model, str | None)
    if is_named and tokenizer is not None:
        raise ProbingError("A study knows its tokenizer. Give one only beside a loaded model.")
    return not is_named
