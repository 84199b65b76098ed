"""What the visitor has chosen, kept in step with the URL.

Widgets are not bound to it directly: the default layer depends on the study, and a long text must
stay out of it.
"""

from dataclasses import dataclass, field
from urllib.parse import quote_plus

import streamlit as st

from pages.widgets.messages import literal
from probing.analysis.examples import examples
from probing.analysis.sentences import Sentence, Submission
from probing.annotate.parser.stock import installed_pipelines
from probing.errors import ProbingError, shorten

_LONGEST_LINKED_TEXT = 6000  # once encoded; servers and proxies refuse much longer addresses
_LONGEST_LINKED_LIST = 100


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
    lower: str | None = None  # `linear` or a baseline's study, in place of the probe's tree
    overlay: list[str] = field(default_factory=list)  # other studies, on the depth plot
    overlay_layers: list[int] = field(default_factory=list)
    # In place of `text`: a file's name, and its graphs, its prose or why it cannot be read.
    upload: tuple[str, Submission | str | ProbingError] | None = None
    inputs: int = 0  # counts them, so that each gets fresh widgets
    edits: dict[Sentence, Sentence] = field(default_factory=dict)
    link: dict[str, str] = field(default_factory=dict)  # what the URL last held

    @property
    def is_example(self) -> bool:
        return not self.upload and any(self.text == example.text for example in examples())

    def start(self, text: str) -> None:
        self.text, self.position, self.as_tree, self.upload = text, 0, False, None
        self.edits = {}
        self.inputs += 1


def current_choices() -> Choices:
    """A URL that we did not write ourselves, such as after Back, replaces them."""
    choices = st.session_state.setdefault("sentence_choices", Choices(examples()[0].text))
    link = st.query_params.to_dict()
    if "sentence_text" not in st.session_state:
        link = choices.link | link  # a visit to another page is no reason to forget the sentence
    # A widget outranks the URL, which lags behind when the visitor is quick.
    if link != choices.link and _link_to(choices) == choices.link:
        if (text := link.get("text", examples()[0].text)) != choices.text:
            choices.start(text)
        choices.study, choices.variant = link.get("study"), link.get("variant")
        choices.layer = _number(link.get("layer"))
        choices.position = max((_number(link.get("sentence")) or 1) - 1, 0)
        choices.as_tree = link.get("structure") == "tree"
        choices.reference, choices.lower = link.get("reference"), link.get("lower")
        choices.overlay = _listed(link.get("overlay"))
        layers = map(_number, _listed(link.get("overlay_layers")))
        choices.overlay_layers = [layer for layer in layers if layer is not None]
    # A pipeline is code, so a link must never name a folder.
    if choices.reference and choices.reference not in installed_pipelines():
        name = shorten(choices.reference)
        st.toast(literal(f"No spaCy pipeline {name} is installed, so our parser is the reference."))
        choices.reference = None
    return choices


def write_link(choices: Choices) -> None:
    choices.link = _link_to(choices)
    if st.query_params.to_dict() != choices.link:
        st.query_params.from_dict(choices.link)


def set_widget(key: str, value: object) -> None:
    """Only if it differs: setting a widget discards what the visitor is typing into it."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value


def _link_to(choices: Choices) -> dict[str, str]:
    fits = len(quote_plus(choices.text, errors="replace")) <= _LONGEST_LINKED_TEXT
    linked = fits and not choices.upload
    fields = {
        "text": choices.text if linked and choices.text != examples()[0].text else None,
        "sentence": choices.position + 1 if linked and choices.position else None,
        "structure": "tree" if choices.as_tree else None,
        "study": choices.study,
        "layer": choices.layer,
        "variant": choices.variant,
        "reference": choices.reference,
        "lower": choices.lower,
        "overlay": ",".join(choices.overlay) or None,
        "overlay_layers": ",".join(map(str, choices.overlay_layers)) or None,
    }
    return {name: str(value) for name, value in fields.items() if value is not None}


def _listed(text: str | None) -> list[str]:
    return text.split(",")[:_LONGEST_LINKED_LIST] if text else []


def _number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 10 else None
