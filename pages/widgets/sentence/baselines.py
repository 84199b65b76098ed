"""Switching the lower tree to a baseline's."""

from collections.abc import Sequence

import streamlit as st

from pages.widgets.links import say_lost
from pages.widgets.messages import errors_shown, literal
from pages.widgets.sentence.choices import Choices
from pages.widgets.sentence.waiting import analysis_of
from probing.encoders.names import LINEAR, describe, is_baseline
from probing.errors import shorten
from probing.sentence.baselines import BaselineTree, baseline_tree, linear_tree
from probing.sentence.menus import model_menu
from probing.sentence.probes import load_probes
from probing.sentence.result import LayerView
from probing.structural.readers import baselines_of, tree_measure
from probing.study.store import Study

_PROBE = "the probe"
_HOW_TO_ADD = (
    "This corpus has no other baseline yet. To add one, run "
    "`probing study CORPUS --model proj0 --probes paper,depth --out DIR`, or the same with "
    "`untrained`, `decay0` or `embeddings`."
)


class LowerTree:
    """The choice among the probe, Linear, and the baselines in `peers`."""

    def __init__(self, choices: Choices, study: Study, peers: Sequence[Study]) -> None:
        self._choices = choices
        self._studies = {
            peer.name: peer
            for peer in peers
            if is_baseline(peer.model.name) and peer.model.name != LINEAR
        }
        chain = baselines_of(tree_measure(study.corpus.formalism).name)[0]
        self._labels = {LINEAR: describe(chain)} | model_menu(list(self._studies.values()))
        if choices.lower and choices.lower not in self._labels:
            gone = f"{shorten(choices.lower)} is no baseline of this corpus, so the probe is shown."
            say_lost(gone)
            choices.lower = None

    def menu(self) -> None:
        names = {_PROBE: None} | {literal(label): name for name, label in self._labels.items()}

        def pick() -> None:
            self._choices.lower = names.get(st.session_state["sentence_lower"])
            if self._choices.lower:
                self._choices.compare(None)

        chosen = self._labels.get(self._choices.lower or "", _PROBE)
        st.menu_button(
            f"Lower tree: {literal(chosen)}",
            list(names),
            key="sentence_lower",
            on_click=pick,
            type="tertiary",
        )

    def baseline(self, view: LayerView) -> BaselineTree | None:
        """Return the chosen baseline's tree, or None if the probe's tree is to be shown.

        The probe also stands in for a baseline that cannot be had.
        """
        if self._choices.lower == LINEAR:
            return linear_tree(view)
        study = self._studies.get(self._choices.lower or "")
        if study:
            with errors_shown():
                analysis = analysis_of(view.analysis.sentence, load_probes(study), "lower")
                if analysis:
                    return baseline_tree(view, analysis)
        return None

    def explain(self, baseline: BaselineTree) -> None:
        how = "" if self._studies else f" {_HOW_TO_ADD}"
        st.caption(f"**The lower tree is a baseline's.** {literal(baseline.explanation)}{how}")
