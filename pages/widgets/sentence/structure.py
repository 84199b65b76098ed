"""The choice among the structures that one input can be probed as."""

import streamlit as st

from pages.widgets.links import offered
from pages.widgets.sentence.choices import AS_TREE, Choices
from pages.widgets.state import wired
from probing.corpus.language import ENGLISH
from probing.formalisms import CONSTITUENCY
from probing.glossary import explained
from probing.sentence.sentences import Sentence, enhanced_counterpart

_KEY = "sentence_view"
_OWN = ""  # The input's own structure has no name in the address.
_HELP = explained("dependency tree", "phrase", "AMR")


class Structures:
    def __init__(self, choices: Choices, given: Sentence) -> None:
        self._choices = choices
        self._enhanced = None if choices.upload else enhanced_counterpart(given, choices.text)
        self._titles = self._on_offer(given)
        if choices.structure not in self._titles and "sentence_study" in st.session_state:
            choices.structure = None  # it was chosen on this page, for another input
        choices.structure = offered("structure", choices.structure, self._titles)

    def applied(self, sentence: Sentence) -> tuple[Sentence, str]:
        """Return the sentence as it is probed, and the kind of graph that its probes must know."""
        if self._choices.as_tree:
            sentence = sentence.as_text(self._choices.reference)
        elif self._choices.structure:
            return self._enhanced or sentence, self._choices.structure
        return sentence, sentence.kind

    def switch(self) -> None:
        names = {title: name for name, title in self._titles.items()}

        def pick(title: str) -> None:
            self._choices.structure = names[title] or None

        if len(names) > 1:
            shown = self._titles[self._choices.structure or _OWN]
            wiring = wired(_KEY, shown, pick)
            st.segmented_control(
                "Structure", list(names), default=shown, required=True, help=_HELP, **wiring
            )

    def _on_offer(self, given: Sentence) -> dict[str, str]:
        """Return the title of each structure on offer, by its name in the address."""
        if self._enhanced:
            return {_OWN: "Basic", self._enhanced.kind: "Enhanced"}
        if not given.graph and given.language in (None, ENGLISH) and not given.pipeline:
            return {_OWN: "Links", CONSTITUENCY.name: "Phrases"}
        if given.formalism.is_tree or not given.formalism.is_language:
            return {}
        noun = given.formalism.noun
        return {_OWN: noun[0].upper() + noun[1:], AS_TREE: "Dependency tree"}
