"""What the visitor has chosen on the Rewire page, kept in step with the URL."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import streamlit as st

from pages.widgets.links import check_link, say_lost
from pages.widgets.state import link_to_follow, wired, write_url
from probing.corpus.graph import Graph
from probing.errors import ProbingError
from probing.findings.peers import labels_for
from probing.sentence.blanks import checked_heads
from probing.sentence.rewire_examples import EXAMPLES, RewireExample
from probing.sentence.rewire_service import typed_words
from probing.study.store import Study

T = TypeVar("T")

READINGS = ("A", "B")
STRENGTHS = (0.0, 0.5, 1.0, 1.5, 2.0, 3.0)
TEXT_KEY = "rewire_text"


@dataclass
class RewireChoices:
    text: str = EXAMPLES[0].text
    heads: dict[str, tuple[int, ...]] = field(default_factory=dict)  # by reading; else as it opens
    candidates: str = ", ".join(EXAMPLES[0].candidates)
    # The last sentence's trees, by reading, until they are carried over to a rewording of it.
    earlier: dict[str, Graph] = field(default_factory=dict)
    layer: int | None = None
    strength: float = 1.0
    # Those of `study`, `results`, `construction` and `suite` that are not at their first option.
    menus: dict[str, str] = field(default_factory=dict)
    followed: dict[str, str] | None = None  # a link, until the page has said what it could not do
    written: dict[str, str] = field(default_factory=dict)
    has_scrolled: bool = False  # as far as the results over many sentences

    @property
    def example(self) -> RewireExample | None:
        return next((each for each in EXAMPLES if each.text == self.text.strip()), None)

    def type(self, text: str) -> None:
        """Take a text that the visitor typed.

        An example's words to compare leave with the example. Those that the visitor chose stay.
        """
        if text.strip() == self.text.strip():
            self.text = text
            return
        if self.example and self.candidates == ", ".join(self.example.candidates):
            self.candidates = ""
        self.earlier = self._trees() or self.earlier
        self.text, self.heads = text, {}
        if self.example:
            self.candidates = ", ".join(self.example.candidates)

    def start(self, text: str) -> None:
        """Take the text of an example or a link, and keep no tree of the sentence before it."""
        self.type(text)
        self.earlier = {}

    @property
    def chosen_heads(self) -> dict[str, tuple[int, ...]]:
        """The heads of each reading, which are the visitor's or else the example's."""
        if not self.example:
            return self.heads
        return dict(zip(READINGS, self.example.readings.values(), strict=True)) | self.heads

    def _trees(self) -> dict[str, Graph]:
        """Return each reading's tree. A text that has had none, as with no blank, gives none."""
        return {
            name: Graph.from_heads(typed_words(self.text), heads)
            for name, heads in self.chosen_heads.items()
        }

    def link(self) -> dict[str, str]:
        link = dict(self.menus)
        usual = RewireChoices()
        usual.type(self.text)
        if self.text != EXAMPLES[0].text:
            link["text"] = self.text or " "
        if self.candidates != usual.candidates:
            link["candidates"] = self.candidates or ","
        link |= {name.lower(): ",".join(map(str, heads)) for name, heads in self.heads.items()}
        if self.layer is not None:
            link["layer"] = str(self.layer)
        if self.strength != usual.strength:
            link["strength"] = f"{self.strength:g}"
        return link


def current_choices() -> RewireChoices:
    choices: RewireChoices = st.session_state.setdefault("rewire_choices", RewireChoices())
    link = link_to_follow(choices.written, choices.link(), TEXT_KEY)
    if link is not None:
        choices = st.session_state["rewire_choices"] = _from_link(link)
    return choices


def write_link(choices: RewireChoices) -> None:
    link = choices.link()
    check_link(choices.followed or {}, link)
    choices.written = write_url(link)
    choices.followed = None


def menu(
    choices: RewireChoices, label: str, name: str, titles: dict[str, str], width: int = 300
) -> str:
    """Show a menu of `titles`, and return the chosen key.

    If a link asks for a key that is not there, `write_link` reports it.
    """
    options = list(titles)

    def choose(value: str) -> None:
        choices.menus.pop(name, None)
        if value != options[0]:
            choices.menus[name] = value

    asked = choices.menus.get(name, options[0])
    value = asked if asked in titles else options[0]
    choose(value)
    if choices.followed and asked == value:
        choices.followed.pop(name, None)
    wiring = wired(f"rewire_{name}", value, choose)
    st.selectbox(label, options, options.index(value), titles.__getitem__, width=width, **wiring)
    return value


def study_menu(choices: RewireChoices, name: str, studies: Sequence[Study], width: int) -> Study:
    titles = dict(zip((study.name for study in studies), labels_for(studies), strict=True))
    return studies[list(titles).index(menu(choices, "Model", name, titles, width))]


def _from_link(link: dict[str, str]) -> RewireChoices:
    """Return the choices that a link asks for. `followed` keeps what is still to be checked."""
    left = dict(link)
    choices = RewireChoices(followed=left)
    choices.start(left.pop("text", choices.text))
    choices.candidates = left.pop("candidates", choices.candidates)
    menu_names = ("study", "results", "construction", "suite")
    choices.menus = {name: link[name] for name in menu_names if name in link}
    choices.layer = _read(link.get("layer"), int)
    strength = _read(link.get("strength"), float)
    if strength is not None and strength in STRENGTHS:
        choices.strength = strength
        del left["strength"]
    for name in READINGS:
        heads = left.pop(name.lower(), None)
        if heads:
            try:
                choices.heads[name] = checked_heads(typed_words(choices.text), heads)
            except ProbingError as error:
                say_lost(f"The link's tree {name} is left out. {error}")
    return choices


def _read(text: str | None, kind: Callable[[str], T]) -> T | None:
    try:
        return kind(text or "")
    except ValueError:
        return None
