"""From what the user gave, whether prose or graphs, to sentences that can be probed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from probing.annotate.parser.text import (
    TypedSentence,
    identify_typed,
    rival_of_english,
    split_sentences,
)
from probing.annotate.parser.words import SPACY_LOCK, check_typed_length
from probing.corpus.amr import with_node_words
from probing.corpus.amr.sentence import has_alignment, with_sentence
from probing.corpus.contractions import Contraction
from probing.corpus.formats import is_prose, read_graphs
from probing.corpus.graph import Alignment, Graph
from probing.corpus.language import ENGLISH, Language, identify
from probing.corpus.reading import Skipped, without_surrogates
from probing.errors import ProbingError
from probing.formalisms import (
    DEPENDENCY,
    ENHANCED,
    Formalism,
    check_graph,
    formalism_named,
    read_as,
)
from probing.limits import MAX_EDGES, MAX_TYPED_CHARACTERS, MAX_WORDS
from probing.sentence.pipelines import Pipeline
from probing.sentence.typed_words import contractions_of_words


@dataclass(frozen=True)
class Sentence:
    """Words, and the graph that came with them, if any."""

    words: tuple[str, ...]
    graph: Graph | None = None
    line: int = 0
    alignment: Alignment = "given"
    pipeline: Pipeline | None = None  # parses the words in place of our parser
    language: Language | None = None  # as the user says, or as its text showed; else not yet known
    rival: Language | None = None  # where `language` is a guess at English, and a close call
    contractions: tuple[Contraction, ...] = ()  # what was typed, where a word was taken apart

    @classmethod
    def of(cls, graph: Graph, language: Language | None = None) -> "Sentence":
        check_graph(graph)
        return cls(
            graph.words,
            graph if formalism_named(graph.kind).has_structure else None,
            graph.line,
            graph.alignment,
            language=language,
            contractions=graph.contractions,
        )

    @property
    def formalism(self) -> Formalism:
        """The formalism of the graph. Plain text counts as dependencies, as the parser gives."""
        return formalism_named(self.graph.kind) if self.graph else DEPENDENCY

    @property
    def kind(self) -> str:
        return self.formalism.name

    def language_under(self, expected: Language) -> Language:
        return self.language or identify(self.words, expected)

    def rival_of_english(self) -> Language | None:
        """The language that it may be in, if it is too short to tell and nobody has said."""
        return self.rival if self.language else rival_of_english(self.words)

    def aligned(self) -> "Sentence":
        """An AMR that came with no alignment gets the aligner's."""
        graph = self.graph
        if not graph or not self.words or self.alignment != "given" or has_alignment(graph):
            return self
        if len(graph.edges) > MAX_EDGES:  # it will be refused, so the aligner's time is spared
            return self
        return replace(self, graph=self.formalism.aligned(graph), alignment="aligner")

    def with_text(self, text: str) -> "Sentence":
        """Return an AMR that came with no sentence, with this text as its sentence."""
        assert self.graph
        check_typed_length(text)
        return Sentence.of(with_sentence(self.graph, text), self.language)

    def as_text(self, pipeline: str | None = None) -> "Sentence":
        """Return the sentence without its graph, so that its words are parsed."""
        chosen = Pipeline.named(pipeline) if pipeline else None
        return Sentence(
            self.words, pipeline=chosen, language=self.language, contractions=self.contractions
        )

    def corrected(self, node: int, words: Iterable[int]) -> "Sentence":
        assert self.graph
        return replace(self, graph=with_node_words(self.graph, node, words), alignment="corrected")

    def refusal(self) -> str | None:
        """Say why no model could probe the sentence, or return None. Align the sentence first."""
        if not self.words:
            return "the graph has no sentence. Add a # ::snt line above it."
        if len(self.words) > MAX_WORDS:
            return (
                f"the sentence has {len(self.words):,} words, over the limit of {MAX_WORDS}. "
                "Split it."
            )
        if self.graph and len(self.graph.edges) > MAX_EDGES:
            return (
                f"the graph has {len(self.graph.edges):,} edges, over the limit of {MAX_EDGES:,}. "
                "Split it."
            )
        if self.graph and not self.graph.anchors:
            return "no node is aligned to a word. Check the sentence, or align a node to its word."
        return None


class Submission(NamedTuple):
    sentences: list[Sentence]
    skipped: list[Skipped]


def read_sentences(
    text: str,
    prose_limit: int | None = MAX_TYPED_CHARACTERS,
    pipeline: str | None = None,
    language: Language | None = None,
    expected: Language = ENGLISH,
    kind: str | None = None,
) -> Submission:
    """The notation is told by content. Prose is split by the spaCy `pipeline`, or by our rules.

    `language` is the user's word for it. `expected` is that of a text too short to show its own.
    `kind` chooses among the graphs that a notation holds.
    """
    if not is_prose(text):
        reading = read_as(without_surrogates(text), kind)
        return Submission(
            [Sentence.of(graph, language) for graph in reading.graphs], reading.skipped
        )
    check_typed_length(text, prose_limit)
    if not text.strip():
        return Submission([], [])
    if pipeline:
        chosen = Pipeline.named(pipeline)
        split = chosen.parser().split_sentences(text)
        sentences = [
            Sentence(words, line=line, pipeline=chosen, language=language) for line, words in split
        ]
        return Submission(sentences, [])
    with SPACY_LOCK:
        typed = list(split_sentences(text, language, expected))
    return Submission([_from_typed(each, is_guess=not language) for each in typed], [])


def whole_sentence(
    text: str, pipeline: str | None, language: Language | None, expected: Language
) -> Sentence | None:
    """Read prose as one sentence, whatever its stops and line breaks. With no words, it is None."""
    if pipeline:
        parts = read_sentences(text, None, pipeline, language).sentences
        forms = tuple(word for part in parts for word in part.words)
        return replace(parts[0], words=forms) if parts else None
    own = language or identify_typed(text.split(), expected)
    with SPACY_LOCK:
        words = [word for part in split_sentences(text, own) for word in part.words]
    return _from_typed(TypedSentence(words, own), is_guess=not language) if words else None


def _from_typed(typed: TypedSentence, is_guess: bool) -> Sentence:
    words = tuple(word.form for word in typed.words)
    rival = rival_of_english(words) if is_guess and typed.language == ENGLISH else None
    return Sentence(
        words,
        line=typed.words[0].line,
        language=typed.language,
        rival=rival,
        contractions=contractions_of_words(typed.words, typed.language),
    )


def check_pipeline_is_used(sentence: Sentence, pipeline: str | None) -> None:
    if pipeline and sentence.graph:
        raise ProbingError(
            f"The input brings its own reference, so {pipeline} has nothing to parse. Give plain "
            "text, or leave the pipeline out."
        )


def check_kind_is_learned(kind: str | None, study: str, learned: Formalism) -> None:
    """Refuse a study of another kind of graph than the one that was asked for."""
    if kind and formalism_named(kind).name != learned.name:
        raise ProbingError(
            f"The probes of {study} learned {learned.title}, and {formalism_named(kind).title} "
            "are asked for. Choose a study of those, or leave the study out."
        )


def enhanced_counterpart(sentence: Sentence, text: str) -> Sentence | None:
    """The enhanced graph that `text` holds beside this basic tree, if it does."""
    if not sentence.graph or not sentence.formalism.is_tree:
        return None
    graphs = read_graphs(without_surrogates(text), ENHANCED.notations).graphs
    own = (graph for graph in graphs if (graph.line, graph.kind) == (sentence.line, ENHANCED.name))
    return next((Sentence.of(graph, sentence.language) for graph in own), None)
