"""What the visitor has chosen, kept in step with the URL.

Widgets are not bound to it directly: the default layer depends on the study, and a long text must
stay out of it.
"""

import re
from dataclasses import dataclass, field
from typing import Literal

import streamlit as st

from pages.widgets.links import check_link, say_lost
from pages.widgets.sentence.edits import Edits
from pages.widgets.sentence.link_fields import (
    fits,
    listed,
    number,
    read_alignment,
    read_heads,
    write_alignment,
    write_heads,
)
from pages.widgets.state import link_to_follow, write_url
from probing.corpus.language import Language
from probing.encoders.downloads import installed_pipelines
from probing.errors import ProbingError, shorten
from probing.sentence.examples import examples, language_examples, stored_examples
from probing.storage import digest
from probing.treebank.uploads import SentenceFile

Compared = Literal["sentence", "model", "layer"]
AS_TREE = "tree"

# The first of these fields that a link has says what it compares.
_COMPARED: dict[str, Compared] = {
    "compare": "sentence",
    "compare_study": "model",
    "compare_layer": "layer",
}
# A change to one sentence: the one on show, or with a number, another of the same text.
_EDIT = re.compile(r"(heads|align|snt)(?:_([1-9][0-9]{0,8}))?")
_ABOUT_THE_TEXT = ("sentence", "structure", "language", "compare", "too_long")


@dataclass
class Choices:
    """What the visitor has chosen on the Sentence page. None stands for the default."""

    text: str
    study: str | None = None
    layer: int | None = None
    variant: str | None = None
    position: int = 0  # of the sentence, among several
    structure: str | None = None  # `tree` for a graph's words under the parser, or a formalism
    reference: str | None = None  # an installed spaCy pipeline, in place of our parser
    language: Language | None = None  # in place of the one that is identified
    is_new_text: bool = False  # until a study has been found for its language
    lower: str | None = None  # `linear` or a baseline's study, in place of the probe's tree
    overlay: list[str] = field(default_factory=list)  # other studies, on the depth plot
    overlay_layers: list[int] = field(default_factory=list)
    upload: SentenceFile | None = None  # in place of `text`
    inputs: int = 0  # counts them, so that each gets fresh widgets
    correcting: bool = False
    edits: Edits = field(default_factory=Edits)
    comparing: Compared | None = None
    second_text: str | None = None
    second_study: str | None = None
    second_layer: int | None = None
    link: dict[str, str] = field(default_factory=dict)  # what the URL last held

    @property
    def as_tree(self) -> bool:
        return self.structure == AS_TREE

    @property
    def is_example(self) -> bool:
        stored = *stored_examples(), *language_examples().values()
        return not self.upload and any(self.text == example.text for example in stored)

    def start(self, text: str, retyped: bool = False) -> None:
        """Take a new text, and drop the choices that were about the old one.

        A `retyped` text may still be half of a minimal pair, or the old text with more added.
        """
        shorter, longer = sorted((self.text.strip(), text.strip()), key=len)
        if not (retyped and shorter and shorter in longer and not self.upload):
            self.language = None
        self.edits.put_aside(self.position if retyped else None)
        self.text = text
        self.position = 0
        self.upload = None
        if not retyped or self.structure == AS_TREE:
            self.structure = None
        self.is_new_text = True
        self.inputs += 1
        if self.comparing == "sentence" and not retyped:
            self.compare(None)

    def compare(self, what: Compared | None) -> None:
        """Start or stop a comparison. It is of probes' trees, so it puts a baseline's away."""
        self.comparing = what
        if what:
            self.lower = None
        self.second_text = self.second_study = self.second_layer = None


def current_choices() -> Choices:
    choices = st.session_state.setdefault("sentence_choices", Choices(examples()[0].text))
    link = link_to_follow(choices.link, _link_to(choices), "sentence_text")
    if link is not None:
        _follow(choices, link)
    # A pipeline is code, so a link must never name a folder.
    if choices.reference and choices.reference not in installed_pipelines():
        name = shorten(choices.reference)
        say_lost(f"No spaCy pipeline {name} is installed, so our parser is the reference.")
        choices.reference = None
    return choices


def write_link(choices: Choices) -> None:
    choices.link = write_url(_link_to(choices))


def _follow(choices: Choices, link: dict[str, str]) -> None:
    link = _follow_text(choices, link)
    choices.is_new_text = False  # The link's study stays, whatever the text's language.
    choices.study = link.get("study")
    choices.variant = link.get("variant")
    choices.layer = number(link.get("layer"))
    choices.position = max((number(link.get("sentence")) or 1) - 1, 0)
    choices.structure = link.get("structure")
    choices.reference = link.get("reference")
    choices.lower = link.get("lower")
    choices.overlay = listed(link.get("overlay"))
    layers = map(number, listed(link.get("overlay_layers")))
    choices.overlay_layers = [layer for layer in layers if layer is not None]
    choices.compare(next((kind for name, kind in _COMPARED.items() if name in link), None))
    choices.second_text = link.get("compare")
    choices.second_study = link.get("compare_study")
    choices.second_layer = number(link.get("compare_layer"))
    choices.language = _linked_language(link.pop("language", None))
    choices.edits = Edits()
    for edit in filter(None, map(_EDIT.fullmatch, list(link))):
        position = int(edit[2]) - 1 if edit[2] else choices.position
        _follow_edit(choices, edit[1], position, link.pop(edit[0]))
    if link.pop("too_long", None):
        say_lost("A sentence that was typed on this page is too long for a link. Type it again.")
    link.pop("compare", None)
    check_link(link, {"sentence": "1"} | _link_to(choices))


def _follow_text(choices: Choices, link: dict[str, str]) -> dict[str, str]:
    """Take the link's text, and return its other fields, less those about a text that is gone."""
    rest = {name: value for name, value in link.items() if name not in ("text", "held")}
    held = None if "text" in link else link.get("held")
    if held and held == _held(choices):
        return rest
    text = link.get("text", examples()[0].text)
    if text != choices.text or choices.upload:
        choices.start(text)
    if not held:
        return rest
    say_lost(
        "This link was made from an uploaded file or a long text, which a link cannot hold. An "
        "example is shown instead. Upload or paste yours again."
    )
    return {
        name: value
        for name, value in rest.items()
        if name not in _ABOUT_THE_TEXT and not _EDIT.fullmatch(name)
    }


def _follow_edit(choices: Choices, name: str, position: int, value: str) -> None:
    try:
        if name == "heads":
            choices.edits.at(position).heads = read_heads(value)
        elif name == "align":
            choices.edits.at(position).alignment = read_alignment(value)
        else:
            choices.edits.at(position).graph_text = value
    except ProbingError as error:
        say_lost(error)


def _held(choices: Choices) -> str | None:
    """Return a mark that stands in the link for an upload or a long text, or else None.

    By the mark, a new visit knows that it lacks the input.
    """
    if choices.upload or not fits(choices.text):
        return digest([choices.upload.name if choices.upload else choices.text, choices.inputs])[:8]
    return None


def _edits(choices: Choices) -> dict[str, str]:
    edited = choices.edits.by_position.items()
    written = {
        "heads": {place: write_heads(each.heads) for place, each in edited},
        "align": {place: write_alignment(each.alignment) for place, each in edited},
        "snt": {place: each.graph_text for place, each in edited},
    }
    return {
        name if place == choices.position else f"{name}_{place + 1}": value
        for name, values in written.items()
        for place, value in sorted(values.items())
        if value
    }


def _linked_language(code: str | None) -> Language | None:
    try:
        return Language.chosen(code)
    except ProbingError as error:
        say_lost(f"{error} The link's language is left out.")
        return None


def _link_to(choices: Choices) -> dict[str, str]:
    held = _held(choices)
    linked = not held
    linked_text = choices.text if linked else ""
    typed = _edits(choices)
    if choices.comparing == "sentence" and choices.second_text:
        typed["compare"] = choices.second_text
    too_long = [
        name
        for name, text in typed.items()
        if name.startswith(("snt", "compare")) and not fits(linked_text, text)
    ]
    fields = {
        "text": choices.text if linked and choices.text != examples()[0].text else None,
        "held": held,
        "sentence": choices.position + 1 if choices.position else None,
        "structure": choices.structure,
        "study": choices.study,
        "layer": choices.layer,
        "variant": choices.variant,
        "reference": choices.reference,
        "language": choices.language.code if choices.language else None,
        **{name: value for name, value in typed.items() if name not in too_long},
        "too_long": ",".join(too_long) or None,
        "compare_study": choices.second_study if choices.comparing == "model" else None,
        "compare_layer": choices.second_layer if choices.comparing in ("model", "layer") else None,
        "lower": choices.lower,
        "overlay": ",".join(choices.overlay) or None,
        "overlay_layers": ",".join(map(str, choices.overlay_layers)) or None,
    }
    return {name: str(value) for name, value in fields.items() if value is not None}
