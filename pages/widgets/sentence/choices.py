"""What the visitor has chosen, kept in step with the URL.

Widgets are not bound to it directly: the default layer depends on the study, and a long text must
stay out of it.
"""

from dataclasses import dataclass, field
from urllib.parse import quote_plus

import streamlit as st

from probing.analysis.examples import examples
from probing.analysis.sentences import Sentence, Submission

_LONGEST_LINKED_TEXT = 6000  # once encoded; servers and proxies refuse much longer addresses


@dataclass
class Choices:
    """None stands for the default."""

    text: str
    study: str | None = None
    layer: int | None = None
    variant: str | None = None
    position: int = 0  # of the sentence, among several
    as_tree: bool = False  # an AMR's words under the dependency probes
    # In place of `text`: a file's name, and what it holds or why it cannot be read.
    upload: tuple[str, Submission | str] | None = None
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
    }
    return {name: str(value) for name, value in fields.items() if value is not None}


def _number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 10 else None
