"""The public Python API. Use it through `import probing`."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from probing.analysis.notes import language_note, mismatches
from probing.analysis.probes import ProbeSet, language_of_study, probes_for
from probing.analysis.result import LayerView
from probing.analysis.rewire_service import rewire_sentence as rewire_sentence
from probing.analysis.run import analyse, analyse_all
from probing.analysis.sentences import Sentence, check_pipeline_is_used, read_sentences
from probing.corpus.graph import Graph
from probing.corpus.language import Language
from probing.corpus.reading import Skipped
from probing.encoders.arrays import ArrayEncoder
from probing.encoders.checkpoint import DEFAULT_MODEL
from probing.encoders.protocol import Encoder, ModelCard
from probing.errors import ProbingError
from probing.exports.files import chosen_formats, save_sentence
from probing.exports.report import Report as Report
from probing.figures.amr_graph import amr_svg
from probing.figures.sentence_tree import tree_svg
from probing.storage import absolute
from probing.study import compare
from probing.study.catalog import find_study
from probing.study.progress import TerminalReporter
from probing.study.source import CorpusSource, load_corpus
from probing.study.store import Study

if TYPE_CHECKING:
    import plotly.graph_objects as go

StudyLike = Study | str | Path


@dataclass(frozen=True, repr=False)
class ProbedSentence:
    """One sentence at one layer. A notebook shows it as its picture."""

    _view: LayerView

    @property
    def words(self) -> tuple[str, ...]:
        return self._view.analysis.words

    @property
    def layer(self) -> int:
        return self._view.layer

    @property
    def uuas(self) -> float | None:
        """From 0 to 1. None if there is no reference edge."""
        return self._view.uuas

    @property
    def uuas_by_layer(self) -> dict[int, float]:
        return {} if self.uuas is None else self._view.analysis.scores_by_layer(self._view.variant)

    @property
    def bracket_f1(self) -> float | None:
        """From 0 to 1, for a phrase tree. None if neither tree has a phrase."""
        return self._view.score if self._view.analysis.formalism.has_phrases else None

    @property
    def notes(self) -> tuple[str, ...]:
        """What to know before trusting the result."""
        return self._view.notes

    def at(self, layer: int | None = None, variant: str | None = None) -> "ProbedSentence":
        """Another layer or variant; what is left out stays as it is. No model runs."""
        layer = self.layer if layer is None else layer
        return ProbedSentence(self._view.analysis.view(layer, variant or self._view.variant))

    def to_dict(self) -> dict[str, object]:
        """The fields of `probing sentence --json`."""
        return self._view.as_dict()

    def tree_svg(self) -> str:
        return str(tree_svg(self._view))

    def graph_svg(self) -> str:
        """An AMR, laid out as a graph."""
        graph = self._view.analysis.reference
        if not graph or self._view.analysis.sentence.formalism.layout != "graph":
            raise ProbingError("Only an AMR is drawn as a graph. For a tree, use tree_svg().")
        return str(amr_svg(graph))

    def depth_figure(self) -> "go.Figure":
        from probing.figures.sentence_charts import depth_figure

        return depth_figure(self._view)

    def distance_figures(self) -> dict[str, "go.Figure"]:
        """The heatmaps `reference`, if there is one, and `probe`."""
        from probing.figures.sentence_charts import distance_figures

        return distance_figures(self._view)

    def save(self, folder: str | Path, formats: str | Iterable[str] | None = None) -> list[Path]:
        """Write the files of `probing sentence --out`: all, or those in formats such as `svg`."""
        paths, notes, replaced = save_sentence(
            self._view, absolute(folder), chosen_formats(formats)
        )
        for note in filter(None, [*notes, replaced]):
            _warn(note)
        return paths

    def __repr__(self) -> str:
        title, value = self._view.analysis.measure.title, self._view.score
        score = f"no {title}" if value is None else f"{title} {value:.2f}"
        return f"<ProbedSentence {' '.join(self.words)!r}, layer {self.layer}, {score}>"

    def _repr_svg_(self) -> str:
        return self.tree_svg()

    def _repr_html_(self) -> str:
        """Inline, where it takes the notebook's text colour."""
        return f'<div style="overflow-x: auto">{self.tree_svg()}</div>'


def probe_sentence(
    source: str | Graph,
    *,
    study: StudyLike | None = None,
    model: str | None = None,
    layer: int | None = None,
    variant: str | None = None,
    reference: str | Path | None = None,
    vectors: ArrayLike | None = None,
    language: str | None = None,
    graph: str | None = None,
) -> ProbedSentence:
    """Probe one sentence, given as text, in a notation such as CoNLL-U, or as a `Graph`.

    `reference` is a spaCy pipeline, by name or folder, to split and parse text in place of ours.
    `vectors` is its (layer, word, hidden), for a study that was run on your own vectors.
    `language` is its ISO 639 code, in place of the one that would be identified.
    `graph` is the kind to read: `enhanced` for CoNLL-U's DEPS, or `constituency` for text.
    """
    sentences = _sentences(source, reference, language, study, graph)
    if len(sentences) > 1:
        raise ProbingError(
            f"The input holds {len(sentences):,} sentences. Give one, or use probe_sentences."
        )
    probes = probes_for(sentences, graph, study, model)
    layer, variant = probes.choose(layer, variant)
    own = None if vectors is None else _own_vectors(sentences[0], vectors, probes.model)
    analysis = analyse(sentences[0], probes, own)
    _warn_of_mismatches(sentences[0], probes)
    if (note := language_note(sentences[0], probes.corpus)) and note in analysis.notes:
        _warn(note)
    return ProbedSentence(analysis.view(layer, variant))


def probe_sentences(
    source: str | Iterable[Graph],
    *,
    study: StudyLike | None = None,
    model: str | None = None,
    layer: int | None = None,
    variant: str | None = None,
    reference: str | Path | None = None,
    language: str | None = None,
    graph: str | None = None,
) -> Iterator[ProbedSentence]:
    """Probe every sentence, in batches. One that cannot be probed is left out, with a warning."""
    sentences = _sentences(source, reference, language, study, graph)
    probes = probes_for(sentences, graph, study, model)
    layer, variant = probes.choose(layer, variant)
    _warn_of_mismatches(sentences[0], probes)
    for result in analyse_all(sentences, probes):
        if isinstance(result, Skipped):
            _warn(f"Skipped line {result.line}: {result.reason}")
        else:
            if (note := language_note(result.sentence, probes.corpus)) and note in result.notes:
                _warn(note)
            yield ProbedSentence(result.view(layer, variant))


def read_corpus(source: str | Path, *, graph: str | None = None) -> list[Graph]:
    """The graphs of a named corpus, a file or a folder of splits, in order, with AMR aligned."""
    corpus = load_corpus(source, kind=graph)
    for skipped in corpus.skipped:
        _warn("Skipped {file}, line {line}: {reason}".format(**skipped))
    return list(corpus.graphs)


def run_study(
    corpus: CorpusSource,
    out: str | Path,
    *,
    model: str = DEFAULT_MODEL,
    vectors: Sequence[ArrayLike] | None = None,
    revision: str | None = None,
    language: str | None = None,
    device: str = "auto",
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    graph: str | None = None,
    step: int | None = None,
    **settings: Any,
) -> Study:
    """Run or resume a study in the folder `out`. Its table is `.results`.

    `settings` are the options of `probing study`, such as `preset`, `probes` and `layers`.
    `vectors` holds an array for each graph of `read_corpus(corpus)`; `model` then only names them.
    `progress` shows the plan and how far it has come, on standard error.
    """
    from probing.study.request import StudyRequest
    from probing.study.run import Hardware
    from probing.study.settings import Settings

    known = [field.name for field in fields(Settings)]
    if unknown := sorted(set(settings) - set(known)):
        raise ProbingError(f"There is no setting {unknown[0]!r}. Choose from: {', '.join(known)}.")
    chosen = Settings(**settings)
    encoder: str | Encoder = model
    if vectors is not None:
        name = Path(out).name if model == DEFAULT_MODEL else model
        sentences = [each.words for each in load_corpus(corpus, kind=graph).graphs]
        encoder = ArrayEncoder(name, sentences, vectors)
    hardware = Hardware(device, workers, scheduler)
    request = StudyRequest(
        corpus, encoder, Path(out), chosen, hardware, revision, language, graph=graph, step=step
    )
    with closing(_Reporter(progress)) as reporter:
        return request.run(reporter)


def open_study(study: StudyLike) -> Study:
    """A shipped or finished study, by its name or its folder."""
    return study if isinstance(study, Study) else find_study(study)


def compare_studies(first: StudyLike, second: StudyLike) -> pd.DataFrame:
    """Second minus first by layer, with paired 95% intervals, for two studies of one corpus."""
    return compare.compare_studies(open_study(first), open_study(second))


def evaluate(
    study: StudyLike,
    corpus: CorpusSource,
    *,
    probes: Sequence[str] = (),
    layers: Sequence[int] = (),
    model: str | None = None,
    revision: str | None = None,
    device: str = "auto",
    progress: bool = True,
) -> pd.DataFrame:
    """A study's stored probes on another corpus, with nothing refitted: `probing evaluate --csv`.

    `model` or `revision` names another checkpoint of the same architecture for them to read.
    """
    from probing.banks.evaluation import Evaluation

    asked = Evaluation(open_study(study), corpus, probes, layers, model, revision, device)
    with closing(_Reporter(progress)) as reporter:
        return asked.run(reporter)


class _Reporter(TerminalReporter):
    def notice(self, text: str) -> None:
        self.close()
        _warn(text)


def _warn_of_mismatches(sentence: Sentence, probes: ProbeSet) -> None:
    if sentence.pipeline:
        for mismatch in mismatches(sentence.pipeline, probes.corpus):
            _warn(mismatch)


def _warn(text: str) -> None:
    warnings.warn(text, stacklevel=3)


def _sentences(
    source: str | Graph | Iterable[Graph],
    reference: str | Path | None,
    language: str | None,
    study: StudyLike | None,
    kind: str | None,
) -> list[Sentence]:
    pipeline, chosen = str(reference) if reference else None, Language.chosen(language)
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
        graphs = [source] if isinstance(source, Graph) else list(source)
        if not all(isinstance(graph, Graph) for graph in graphs):
            raise ProbingError("Give one string, or graphs from read_corpus.")
        sentences = [Sentence.of(graph, chosen) for graph in graphs]
    if not sentences:
        why = f"Line {skipped[0].line}: {skipped[0].reason}" if skipped else "Give a sentence."
        raise ProbingError(f"Nothing could be read. {why}")
    check_pipeline_is_used(sentences[0], pipeline)
    for line, reason in skipped:
        _warn(f"Skipped line {line}: {reason}")
    return sentences


def _own_vectors(sentence: Sentence, given: ArrayLike, card: ModelCard) -> np.ndarray:
    if not card.name.startswith("vectors:"):
        raise ProbingError(
            f"These probes were fitted to {card.name}, and cannot read other vectors. "
            "Give a study that run_study made from vectors of your model."
        )
    vectors = ArrayEncoder("", [sentence.words], [given]).encode([sentence.words])[0]
    if vectors.shape != (expected := (card.layers, len(sentence.words), card.width)):
        raise ProbingError(
            f"The vectors have the shape {vectors.shape}, and {card.name} needs {expected}. "
            "Give the same layers as in the study."
        )
    return vectors
