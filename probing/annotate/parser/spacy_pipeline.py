"""Any installed spaCy pipeline as the reference, for other languages and other schemes."""

import os
import threading
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from probing.annotate.parser.lines import passages
from probing.annotate.parser.trees import relations, tree_of
from probing.annotate.parser.words import LONGEST_RUN, check_typed_length
from probing.corpus.graph import Graph
from probing.encoders.downloads import installed_pipelines
from probing.encoders.protocol import Words
from probing.errors import ProbingError, shorten
from probing.limits import MAX_TYPED_CHARACTERS

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


class SpacyParser:
    """A spaCy pipeline that threads may share. A pipeline is code: load only one that you trust."""

    def __init__(self, name_or_path: str | Path) -> None:
        self.name = str(name_or_path)
        self._nlp = _load(self.name)
        self._lock = threading.Lock()
        parsers = [
            name
            for name in self._nlp.pipe_names
            if "token.dep" in self._nlp.get_pipe_meta(name).assigns
        ]
        if not parsers:
            raise ProbingError(
                f"The spaCy pipeline {shorten(self.name, 100)} has no dependency parser. "
                "Choose one that has, such as de_core_news_sm."
            )
        self.language = self._nlp.lang or "xx"
        self.labels = relations(self._nlp.pipe_labels.get(parsers[0], ()))

    def split_text(
        self, text: str, limit: int | None = MAX_TYPED_CHARACTERS
    ) -> list[tuple[str, ...]]:
        """The pipeline's own sentences and words. A blank line always ends a sentence."""
        check_typed_length(text, limit)
        return [words for _, words in self.split_sentences(text)]

    def split_sentences(self, text: str) -> Iterator[tuple[int, tuple[str, ...]]]:
        """As `split_text`, lazily and with no limit, each with the line where it starts."""
        for runs in passages(text):
            if sum(len(run) + 1 for _, run in runs) > self._nlp.max_length:
                raise ProbingError(
                    f"The paragraph at line {runs[0][0]} is over spaCy's limit of "
                    f"{self._nlp.max_length:,} characters. Break it up with blank lines."
                )
            with self._lock:
                doc = self._nlp(self._tokenize([run for _, run in runs]))
                sentences = [tuple(token.text for token in sentence) for sentence in doc.sents]
            ends = list(accumulate(len(run) for _, run in runs[:-1]))
            start = 0
            for words in sentences:
                yield runs[bisect_right(ends, start)][0], words
                start += sum(map(len, words))

    def parse(self, words: Words) -> Graph:
        from spacy.tokens import Doc

        if not words or not all(words):
            raise ProbingError("The sentence has no words, or an empty one. Type at least one.")
        starts: list[bool | int | None] = [index == 0 for index in range(len(words))]
        with self._lock:
            doc = self._nlp(Doc(self._nlp.vocab, words=list(words), sent_starts=starts))
            if len(doc) != len(words):
                raise ProbingError(
                    f"The spaCy pipeline {shorten(self.name, 100)} merges or splits the words that "
                    "it is given. Remove that component, or choose another pipeline."
                )
            return tree_of(doc, words)

    def _tokenize(self, runs: list[str]) -> "Doc":
        from spacy.tokenizer import Tokenizer
        from spacy.tokens import Doc

        tokenizer = self._nlp.tokenizer
        # Scripts without spaces have tokenizers of their own, which need the long runs.
        if not isinstance(tokenizer, Tokenizer) or max(map(len, runs)) <= LONGEST_RUN:
            return tokenizer(" ".join(runs))
        split = ([run] if len(run) > LONGEST_RUN else map(str, tokenizer(run)) for run in runs)
        return Doc(self._nlp.vocab, words=[word for words in split for word in words])


def _load(name: str) -> "Language":
    installed = installed_pipelines()
    folder = os.path.expanduser(name)  # noqa: PTH111
    # spaCy would import any installed package of that name.
    if name not in installed and not os.path.isfile(Path(folder, "config.cfg")):  # noqa: PTH113
        raise ProbingError(
            f"The spaCy pipeline {shorten(name, 100)} is not installed "
            f"(installed: {', '.join(installed) or 'none'}). Get it with "
            "`python -m spacy download NAME`, or give the folder of a saved pipeline."
        )
    import spacy

    try:
        return spacy.load(name if name in installed else Path(folder))
    except Exception as error:  # a pipeline's own code may raise anything
        detail = (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
        raise ProbingError(
            f"Cannot load the spaCy pipeline {shorten(name, 100)} ({detail[:200]}). "
            "Install it again for this version of spaCy, or choose another."
        ) from error
