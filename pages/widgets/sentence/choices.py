"""What the visitor has chosen, kept in step with the URL.

Widgets are not bound to it directly: the default layer depends on the study, and a long text must
stay out of it.
"""

from dataclasses import dataclass, field
from typing import Literal

import streamlit as st

from pages.widgets.messages import literal
from pages.widgets.sentence.link_fields import (
    Alignment,
    fits,
    listed,
    number,
    read_alignment,
    read_heads,
    write_alignment,
    write_heads,
)
from pages.widgets.state import link_to_follow, write_url
from probing.analysis.corrections import Corrections
from probing.analysis.examples import examples, stored_examples
from probing.banks.uploads import SentenceFile
from probing.corpus.language import Language
from probing.encoders.downloads import installed_pipelines
from probing.errors import ProbingError, shorten

Compared = Literal["sentence", "model", "layer"]

# The first of these fields that a link has says what it compares.
_COMPARED: dict[str, Compared] = {
    "compare": "sentence",
    "compare_study": "model",
    "compare_layer": "layer",
}


@dataclass
class Choices:
    """None stands for the default."""

    text: str
    study: str | None = None
    layer: int | None = None
    variant: str | None = None
    position: int = 0  # of the sentence, among several
    as_tree: bool = False  # an AMR's words under the dependency probes
    reference: str | None = None  # an installed spaCy pipeline, in place of our parser
    language: Language | None = None  # in place of the one that is identified
    lower: str | None = None  # `linear` or a baseline's study, in place of the probe's tree
    overlay: list[str] = field(default_factory=list)  # other studies, on the depth plot
    overlay_layers: list[int] = field(default_factory=list)
    upload: SentenceFile | None = None  # in place of `text`
    inputs: int = 0  # counts them, so that each gets fresh widgets
    correcting: bool = False
    heads: dict[int, Corrections] = field(default_factory=dict)  # by the sentence's position
    alignments: dict[int, Alignment] = field(default_factory=dict)
    comparing: Compared | None = None
    second_text: str | None = None
    second_study: str | None = None
    second_layer: int | None = None
    link: dict[str, str] = field(default_factory=dict)  # what the URL last held

    @property
    def is_example(self) -> bool:
        return not self.upload and any(self.text == example.text for example in stored_examples())

    def start(self, text: str, retyped: bool = False) -> None:
        """A `retyped` text may still be half of a minimal pair."""
        self.text, self.position, self.as_tree, self.upload = text, 0, False, None
        self.heads, self.alignments = {}, {}
        self.language = None
        self.inputs += 1
        if self.comparing == "sentence" and not retyped:
            self.compare(None)

    def compare(self, what: Compared | None) -> None:
        """A comparison is of probes' trees, so it puts a baseline's away."""
        self.comparing, self.lower = what, None if what else self.lower
        self.second_text = self.second_study = self.second_layer = None


def current_choices() -> Choices:
    choices = st.session_state.setdefault("sentence_choices", Choices(examples()[0].text))
    if (link := link_to_follow(choices.link, _link_to(choices), "sentence_text")) is not None:
        _follow(choices, link)
    # A pipeline is code, so a link must never name a folder.
    if choices.reference and choices.reference not in installed_pipelines():
        name = shorten(choices.reference)
        st.toast(literal(f"No spaCy pipeline {name} is installed, so our parser is the reference."))
        choices.reference = None
    return choices


def write_link(choices: Choices) -> None:
    choices.link = write_url(_link_to(choices))


def _follow(choices: Choices, link: dict[str, str]) -> None:
    if (text := link.get("text", examples()[0].text)) != choices.text:
        choices.start(text)
    choices.study, choices.variant = link.get("study"), link.get("variant")
    choices.layer = number(link.get("layer"))
    choices.position = max((number(link.get("sentence")) or 1) - 1, 0)
    choices.as_tree = link.get("structure") == "tree"
    choices.reference, choices.lower = link.get("reference"), link.get("lower")
    choices.overlay = listed(link.get("overlay"))
    layers = map(number, listed(link.get("overlay_layers")))
    choices.overlay_layers = [layer for layer in layers if layer is not None]
    choices.compare(next((kind for name, kind in _COMPARED.items() if name in link), None))
    choices.second_text, choices.second_study = link.get("compare"), link.get("compare_study")
    choices.second_layer = number(link.get("compare_layer"))
    choices.language = _linked_language(link.get("language"))
    try:
        choices.heads[choices.position] = read_heads(link.get("heads", ""))
        choices.alignments[choices.position] = read_alignment(link.get("align", ""))
    except ProbingError as error:
        st.toast(literal(error), duration="long")


def _linked_language(code: str | None) -> Language | None:
    try:
        return Language.chosen(code)
    except ProbingError as error:
        st.toast(literal(f"{error} The link's language is left out."), duration="long")
        return None


def _link_to(choices: Choices) -> dict[str, str]:
    linked = fits(choices.text) and not choices.upload
    second = choices.second_text if choices.comparing == "sentence" else None
    heads = write_heads(choices.heads.get(choices.position, ()))
    alignment = write_alignment(choices.alignments.get(choices.position, {}))
    fields = {
        "text": choices.text if linked and choices.text != examples()[0].text else None,
        "sentence": choices.position + 1 if linked and choices.position else None,
        "structure": "tree" if choices.as_tree else None,
        "study": choices.study,
        "layer": choices.layer,
        "variant": choices.variant,
        "reference": choices.reference,
        "language": choices.language.code if linked and choices.language else None,
        "heads": heads if linked and heads else None,
        "align": alignment if linked and alignment else None,
        "compare": second if linked and second and fits(choices.text, second) else None,
        "compare_study": choices.second_study if choices.comparing == "model" else None,
        "compare_layer": choices.second_layer if choices.comparing in ("model", "layer") else None,
        "lower": choices.lower,
        "overlay": ",".join(choices.overlay) or None,
        "overlay_layers": ",".join(map(str, choices.overlay_layers)) or None,
    }
    return {name: str(value) for name, value in fields.items() if value is not None}
