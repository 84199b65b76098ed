"""What the visitor has chosen on the Sentence page. Throughout, None stands for the default.

`link_fields.py` keeps these choices in step with the URL. Widgets are not bound to it directly: the
default layer depends on the study, and a long text must stay out of it.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import streamlit as st

from probing.corpus.graph import Graph
from probing.corpus.language import Language
from probing.sentence.corrections import Corrections, TagCorrections
from probing.sentence.examples import examples, language_examples, stored_examples
from probing.sentence.sentences import Sentence
from probing.treebank.uploads import SentenceFile

Alignment = dict[int, tuple[int, ...]]  # a node's words
Compared = Literal["sentence", "model", "layer"]
AS_TREE = "tree"

_KEY = "sentence_choices"


@dataclass
class SentenceEdits:
    heads: Corrections = ()  # how `tree` differs from the reference, which is what a link holds
    tree: Graph | None = None  # as corrected, so that it outlasts a change of parser
    tags: TagCorrections = ()
    alignment: Alignment = field(default_factory=dict)
    graph_text: str = ""  # typed for a graph that had none

    def undo_tree(self) -> None:
        self.heads, self.tree, self.tags = (), None, ()


@dataclass
class Edits:
    """The visitor's corrections. They belong to a sentence, wherever it moves in the text."""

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


@dataclass
class SourceChoices:
    """The visitor's input, and how it is read."""

    text: str
    upload: SentenceFile | None = None  # in place of `text`
    position: int = 0  # of the sentence, among several
    structure: str | None = None  # `tree` for a graph's words under the parser, or a formalism
    reference: str | None = None  # an installed spaCy pipeline, in place of our parser
    language: Language | None = None  # in place of the one that is identified
    edits: Edits = field(default_factory=Edits)
    is_new: bool = False  # until a study has been found for its language
    serial: int = 0  # counts the inputs, so that each gets fresh widgets

    @property
    def as_tree(self) -> bool:
        return self.structure == AS_TREE

    @property
    def is_example(self) -> bool:
        stored = *stored_examples(), *language_examples().values()
        return not self.upload and any(self.text == example.text for example in stored)

    def replace_text(self, text: str, retyped: bool) -> None:
        shorter, longer = sorted((self.text.strip(), text.strip()), key=len)
        if not (retyped and shorter and shorter in longer and not self.upload):
            self.language = None
        self.edits.put_aside(self.position if retyped else None)
        self.text = text
        self.position = 0
        self.upload = None
        if not retyped or self.structure == AS_TREE:
            self.structure = None
        self.is_new = True
        self.serial += 1


@dataclass
class ProbeChoices:
    """What reads the lower tree."""

    study: str | None = None
    layer: int | None = None
    variant: str | None = None
    lower: str | None = None  # `linear` or a baseline's study, in place of the probe's tree
    word_property: str | None = None  # such as `upos`, whose labels then stand under the words
    shown_study: str | None = None  # which `layer` was chosen under, unless a link chose it

    def show_study(self, name: str) -> None:
        """Note the study on show. Another than the last opens on its own best layer.

        The study also changes with the kind of graph and with the language, and not only by choice.
        """
        if self.shown_study not in (None, name):
            self.layer = None
        self.shown_study = name


@dataclass
class HeadChoices:
    """The attention head on show, and the relation that it is scored on."""

    relation: str | None = None
    head: str | None = None  # such as `8-11`, in place of the relation's best


@dataclass
class ComparisonChoices:
    """The second picture, if `kind` asks for one, and what it changes from the first."""

    kind: Compared | None = None
    text: str | None = None
    study: str | None = None
    layer: int | None = None


@dataclass
class OverlayChoices:
    """The other studies and layers on the depth plot."""

    studies: list[str] = field(default_factory=list)
    layers: list[int] = field(default_factory=list)


@dataclass
class Choices:
    source: SourceChoices
    probe: ProbeChoices = field(default_factory=ProbeChoices)
    attention: HeadChoices = field(default_factory=HeadChoices)
    comparison: ComparisonChoices = field(default_factory=ComparisonChoices)
    overlay: OverlayChoices = field(default_factory=OverlayChoices)
    correcting: bool = False
    link: dict[str, str] = field(default_factory=dict)  # what the URL last held

    def start(self, text: str, retyped: bool = False) -> None:
        """Take a new text, and drop the choices that were about the old one.

        A `retyped` text may still be half of a minimal pair, or the old text with more added.
        """
        self.source.replace_text(text, retyped)
        if self.comparison.kind == "sentence" and not retyped:
            self.compare(None)

    def compare(self, kind: Compared | None) -> None:
        """Start or stop a comparison. It is of probes' trees, so it puts a baseline's away."""
        self.comparison = ComparisonChoices(kind)
        if kind:
            self.probe.lower = None


def remembered_choices() -> Choices:
    """Return this visitor's choices. A new visitor starts on the first example."""
    return st.session_state.setdefault(_KEY, Choices(SourceChoices(examples()[0].text)))


def remember_choices(source: SourceChoices, probe: ProbeChoices) -> None:
    """Replace all of this visitor's choices, as another page does before it opens this one."""
    earlier = st.session_state.get(_KEY)
    source.serial = earlier.source.serial + 1 if earlier else 0
    st.session_state[_KEY] = Choices(source, probe)
