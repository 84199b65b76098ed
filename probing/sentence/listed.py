"""A list whose items are one sentence each. Every item keeps its place, even if it is refused."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from probing.annotate.parser.text import identify_typed
from probing.corpus.formats import is_prose
from probing.corpus.graph import Graph
from probing.corpus.language import Language
from probing.corpus.reading import Skipped
from probing.errors import ProbingError
from probing.sentence.result import Analysis
from probing.sentence.sentences import Sentence, read_sentences, whole_sentence


class Refusal(NamedTuple):
    reason: str


class SentenceList(NamedTuple):
    """Sentences under one study's probes, with the layer and variant to show."""

    analyses: Iterator[Analysis | Skipped]
    layer: int
    variant: str


def read_items(
    items: Sequence[str | Graph],
    pipeline: str | None,
    language: Language | None,
    expected: Language,
    kind: str | None,
) -> list[Sentence | Refusal]:
    """As `read_sentences`, for each item. One too short to show its language has the list's."""
    prose = dict.fromkeys(item for item in items if isinstance(item, str) and is_prose(item))
    if not language and not pipeline:
        expected = identify_typed(" ".join(prose).split(), expected)

    def read(item: str | Graph) -> Sentence | Refusal:
        if isinstance(item, Graph):
            return Sentence.of(item, language)
        if item in prose:
            sentence = whole_sentence(item, pipeline, language, expected)
            return sentence or Refusal("it has no words. Give a sentence.")
        sentences, skipped = read_sentences(item, language=language, kind=kind)
        if skipped:
            return Refusal(f"at its line {skipped[0].line}, {skipped[0].reason}")
        if len(sentences) != 1:
            return Refusal(f"it holds {len(sentences):,} sentences. Give one in each string.")
        return sentences[0]

    return [read(item) for item in items]


def batches_by_kind(
    sentences: Sequence[Sentence], start: Callable[[list[Sentence]], SentenceList]
) -> dict[str, SentenceList | Refusal]:
    """A batch for each kind of graph, since each needs probes of its own.

    A kind that cannot be started is refused. If none can be, the first error is raised.
    """
    batches: dict[str, SentenceList | Refusal] = {}
    errors = []
    for kind in dict.fromkeys(sentence.kind for sentence in sentences):
        try:
            batches[kind] = start([sentence for sentence in sentences if sentence.kind == kind])
        except ProbingError as error:
            batches[kind] = Refusal(str(error))
            errors.append(error)
    if errors and len(errors) == len(batches):
        raise errors[0]
    return batches
