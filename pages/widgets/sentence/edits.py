"""The visitor's corrections. They belong to a sentence, wherever it moves in the text."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace

from pages.widgets.sentence.link_fields import Alignment
from probing.corpus.graph import Graph
from probing.sentence.corrections import Corrections
from probing.sentence.sentences import Sentence


@dataclass
class SentenceEdits:
    heads: Corrections = ()  # how `tree` differs from the reference, which is what a link holds
    tree: Graph | None = None  # as corrected, so that it outlasts a change of parser
    alignment: Alignment = field(default_factory=dict)
    graph_text: str = ""  # typed for a graph that had none


@dataclass
class Edits:
    by_position: dict[int, SentenceEdits] = field(default_factory=dict)
    # What the positions count. It is empty until a new text, or that of a link, has been read.
    _sentences: Sequence[Sentence] = ()
    _aside: dict[Hashable, SentenceEdits] = field(default_factory=dict)
    _last_shown: Hashable = None

    def at(self, position: int) -> SentenceEdits:
        return self.by_position.setdefault(position, SentenceEdits())

    def put_aside(self, shown: int | None) -> None:
        """Keep each sentence's edits until it is read again. `shown` is the one to return to."""
        keys = dict(enumerate(_keys(self._sentences)))
        for position, edits in self.by_position.items():
            if position in keys and edits != SentenceEdits():
                self._aside[keys[position]] = edits
        self._last_shown = None if shown is None else keys.get(shown)
        self.by_position, self._sentences = {}, ()

    def follow(self, sentences: Sequence[Sentence], shown: int) -> int:
        """Give these sentences their edits. It returns the new position of the one `shown`."""
        if sentences == self._sentences:
            return shown
        if self._sentences:
            self.put_aside(shown)
        self._sentences = sentences
        if not self._aside and self._last_shown is None:  # which spares a large upload the keys
            return shown
        for position, key in enumerate(_keys(sentences)):
            if key in self._aside:
                self.by_position[position] = self._aside.pop(key)
            if key == self._last_shown:
                shown = position
        return shown


def _keys(sentences: Sequence[Sentence]) -> list[Hashable]:
    """A sentence is known by its words and its graph, and a repeated one by its turn too."""
    keys: list[Hashable] = []
    turns = Counter[Hashable]()
    for sentence in sentences:
        content = sentence.words, sentence.graph and replace(sentence.graph, line=0)
        turns[content] += 1
        keys.append((content, turns[content]))
    return keys
