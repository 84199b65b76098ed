"""A sentence exactly as it was typed, and where each of its words stands in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from probing.annotate.parser.text import identify_typed, split_sentences
from probing.annotate.parser.words import SPACY_LOCK, Word
from probing.corpus.language import ENGLISH, Language
from probing.corpus.reading import split_lines, without_surrogates

Span = tuple[int, int]  # the first character, and the one after the last

_LINE_BREAK = re.compile(r"[^\S\n]*\n\s*")


@dataclass(frozen=True)
class TypedText:
    text: str  # what the model reads
    words: tuple[str, ...]  # as a treebank splits them, which is what the probes read
    spans: tuple[Span, ...]  # for each word; the words of a contraction such as `zum` share one
    language: Language = ENGLISH
    line: int = 1  # on which it starts

    def words_within(self, span: Span) -> list[int]:
        """Return the places of the words that overlap these characters."""
        start, end = span
        return [place for place, own in enumerate(self.spans) if own[0] < end and start < own[1]]


def as_read(text: str) -> str:
    """Return the text without what only its file or terminal added, such as Windows' line ends."""
    return "\n".join(split_lines(without_surrogates(text).replace("\u2029", "\n\n")))


def typed_text(text: str, language: Language | None = None) -> TypedText:
    """Take the text as one whole, whatever its stops. It has no words if it is blank.

    >>> typed_text(" Owls can't.").spans
    ((1, 5), (6, 8), (8, 11), (11, 12))
    """
    text = as_read(text).lstrip("\n").rstrip()
    language = language or identify_typed(text.split())
    with SPACY_LOCK:
        words = [word for part in split_sentences(text, language) for word in part.words]
    forms = tuple(word.form for word in words)
    return TypedText(text, forms, tuple(_spans_of(words, text)), language)


def typed_sentences(text: str, language: Language | None = None) -> Iterator[TypedText]:
    """Split a text into sentences, each as it was typed.

    A sentence keeps the spaces that open its line. Where it was wrapped, it gets one space.
    """
    text = as_read(text)
    with SPACY_LOCK:
        sentences = list(split_sentences(text, language))
    spans = _spans_of([word for sentence in sentences for word in sentence.words], text)
    taken = 0
    for words, own_language in sentences:
        start, end = spans[taken][0], spans[taken + len(words) - 1][1]
        taken += len(words)
        opening = start
        while opening and text[opening - 1] == " ":
            opening -= 1
        if not opening or text[opening - 1] == "\n":
            start = opening
        own_text = _LINE_BREAK.sub(" ", text[start:end])
        on_one_line = [word._replace(line=1) for word in words]
        own_spans = tuple(_spans_of(on_one_line, own_text))
        forms = tuple(word.form for word in words)
        yield TypedText(own_text, forms, own_spans, own_language, words[0].line)


def _spans_of(words: Sequence[Word], text: str) -> list[Span]:
    """Find the words in the text that they were split from.

    The splitter drops a few characters, such as invisible ones, so each letter is sought alone.
    """
    line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    spans: list[Span] = []
    reached = 0
    for word in words:
        if not word.written:  # It is a later word of a contraction.
            spans.append(spans[-1])
            continue
        reached = max(reached, line_starts[word.line - 1])
        start = text.index(word.written[0], reached)
        for character in word.written:
            reached = text.index(character, reached) + 1
        spans.append((start, reached))
    return spans
