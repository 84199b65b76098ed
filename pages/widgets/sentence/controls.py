"""The controls under the picture: the structure, the study, the probe, and what is compared."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from pages.widgets.links import offered, say_lost
from pages.widgets.messages import literal
from pages.widgets.sentence.choices import AS_TREE, Choices, Compared, ProbeChoices, SourceChoices
from pages.widgets.state import wired
from pages.widgets.studies import about_probes
from probing.corpus.language import ENGLISH
from probing.errors import shorten
from probing.findings.names import material_of, model_title
from probing.formalisms import AMR, CONSTITUENCY
from probing.glossary import explained
from probing.sentence.menus import baseline_menu, of_same_corpus, probe_menu
from probing.sentence.probes import ProbeSet
from probing.sentence.sentences import Sentence, enhanced_counterpart
from probing.structural.readers import READERS
from probing.study.catalog import all_studies
from probing.study.choosing import studies_of
from probing.study.store import Study

_PROBE = "the probe"
_OWN = ""  # The input's own structure has no name in the address.
_STRUCTURE_HELP = (
    "*Links* shows a dependency tree, *Phrases* a tree of phrases, and *Meaning* an AMR.\n\n"
    + explained("dependency tree", "phrase", "AMR")
)
_LINKS = "Links"
_LAYER_ON_SHOW = "sentence_layer_on_show"
_STRUCTURE_TITLES = {CONSTITUENCY.name: "Phrases", AMR.name: "Meaning"}
_COMPARISONS: dict[str, Compared] = {
    "With another sentence": "sentence",
    "With another layer": "layer",
    "With another model": "model",
}


class Structures:
    """The choice among the structures that one input can be probed as."""

    def __init__(self, source: SourceChoices, given: Sentence) -> None:
        self._source = source
        self._enhanced = None if source.upload else enhanced_counterpart(given, source.text)
        self._titles = self._on_offer(given)
        is_own = source.structure == given.kind
        # One that was chosen on this page, for another input, goes without a message.
        if is_own or (source.structure not in self._titles and _controls_were_shown()):
            source.structure = None
        source.structure = offered("structure", source.structure, self._titles)

    @property
    def needs_amr(self) -> bool:
        """Whether Meaning is chosen for an input that has no AMR, so that nothing can be probed."""
        return self._source.structure == AMR.name

    def applied(self, sentence: Sentence) -> tuple[Sentence, str]:
        """Return the sentence as it is probed, and the kind of graph that its probes must know."""
        if self._source.as_tree:
            sentence = sentence.as_text(self._source.reference)
        elif self._source.structure:
            return self._enhanced or sentence, self._source.structure
        return sentence, sentence.kind

    def switch(self) -> None:
        names = {title: name for name, title in self._titles.items()}

        def pick(title: str) -> None:
            self._source.structure = names[title] or None

        if len(names) > 1:
            shown = self._titles[self._source.structure or _OWN]
            wiring = wired("sentence_view", shown, pick)
            st.segmented_control(
                "Structure",
                list(names),
                default=shown,
                required=True,
                help=_STRUCTURE_HELP,
                **wiring,
            )

    def _on_offer(self, given: Sentence) -> dict[str, str]:
        """Return the title of each structure on offer, by its name in the address."""
        if self._enhanced:
            return {_OWN: "Basic", self._enhanced.kind: "Enhanced"}
        if not given.graph and given.language in (None, ENGLISH) and not given.pipeline:
            return {_OWN: _LINKS} | _STRUCTURE_TITLES
        if given.formalism.is_tree or not given.formalism.is_language:
            return {}
        noun = given.formalism.noun
        own = _STRUCTURE_TITLES.get(given.kind, noun[0].upper() + noun[1:])
        return {AS_TREE: _LINKS, _OWN: own}


def _controls_were_shown() -> bool:
    """Return whether an earlier run showed the controls, so that a change is not a link's doing."""
    return "sentence_study" in st.session_state or "sentence_view" in st.session_state


def choose_study(probe: ProbeChoices, kind: str, usual: str | None) -> tuple[Study, list[Study]]:
    """Show the Study menu, and return the chosen study with the others of its corpus.

    A study of the other kind of graph gives way to one of the same model, if there is one.
    """
    studies = {study.name: study for study in studies_of(kind)}
    name = probe.study
    if name not in studies:
        others = []
        if name:
            others = [study for study in all_studies().studies if study.corpus.graph != kind]
        model = next((study.model for study in others if study.name == name), None)
        if not model:
            probe.study = offered("study", name, studies)
        elif not _controls_were_shown():  # or else the visitor changed the input
            say_lost(f"The study {name} is of another kind of graph, so another reads this one.")
        first = usual if usual and usual in studies else next(iter(studies))
        name = next((key for key, study in studies.items() if study.model == model), first)

    probe.show_study(name)
    listed = list(studies.values())
    labels = probe_menu(listed)
    st.selectbox(
        "Study",
        list(labels),
        list(labels).index(name),
        format_func=labels.__getitem__,
        help=_about(studies[name]),
        **wired("sentence_study", name, partial(setattr, probe, "study")),
    )
    return studies[name], of_same_corpus(studies[name], listed)


def choose_lower_tree(choices: Choices, study: Study, peers: Sequence[Study]) -> str | None:
    """Show the Lower tree menu. Return `linear`, a baseline's study, or None for the probe."""
    probe = choices.probe
    labels = baseline_menu(study, peers)
    if probe.lower and probe.lower not in labels:
        say_lost(f"{shorten(probe.lower)} is no baseline of this corpus, so the probe is shown.")
        probe.lower = None
    names = {_PROBE: None} | {literal(label): name for name, label in labels.items()}

    def pick() -> None:
        probe.lower = names.get(st.session_state["sentence_lower"])
        if probe.lower:
            choices.compare(None)

    chosen = labels.get(probe.lower or "", _PROBE)
    st.menu_button(
        f"Lower tree: {literal(chosen)}",
        list(names),
        key="sentence_lower",
        on_click=pick,
        type="tertiary",
    )
    return probe.lower


def choose_variant(probe: ProbeChoices, probes: ProbeSet) -> str:
    probe.variant = offered("variant", probe.variant, probes.variants, "sentence_variant")
    variant = probe.variant or probes.variants[0]
    st.segmented_control(
        "Probe",
        probes.variants,
        default=variant,
        format_func=_short_title,
        required=True,
        help=about_probes(probes.variants),
        **wired("sentence_variant", variant, partial(setattr, probe, "variant")),
    )
    return variant


def compare_menu(choices: Choices) -> None:
    reader = READERS.get(choices.probe.variant or "")
    has_layers = not reader or reader.by_layer
    st.menu_button(
        "Compare",
        [title for title, kind in _COMPARISONS.items() if has_layers or kind != "layer"],
        key="sentence_compare",
        icon=":material/compare:",
        on_click=lambda: choices.compare(_COMPARISONS[st.session_state["sentence_compare"]]),
        type="tertiary",
    )


def chosen_layer(probe: ProbeChoices, probes: ProbeSet, variant: str) -> int:
    """Return the layer to read. Its control is a part of the picture, in `stage.py`."""
    layers = probes.stacks[variant].layers if READERS[variant].by_layer else ()
    probe.layer = offered("layer", probe.layer, layers, _LAYER_ON_SHOW)
    st.session_state[_LAYER_ON_SHOW] = probe.layer
    return probes.choose(probe.layer, variant)[0]


def _short_title(variant: str) -> str:
    """Return a reader's title for a control that is itself labelled Probe."""
    return READERS[variant].title.removesuffix(" probe")


def _about(study: Study) -> str:
    about = f"These read {model_title(study.model.name)}, and learned from {material_of(study)}."
    return f"{explained('study')} {literal(about)}"
