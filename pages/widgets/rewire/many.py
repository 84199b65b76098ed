"""The foot of the Rewire page: what the edits do over many sentences."""

import streamlit as st

from pages.widgets import exhibits as show
from pages.widgets.rewire.choices import RewireChoices, menu, study_menu
from pages.widgets.studies import open_studies, remembered
from probing.findings import use
from probing.findings.exhibit import Exhibit
from probing.study.store import Study

_REWIRING = (
    "Each sentence is rewired to a tree that wants *was*, and to one that wants *were*. The line "
    "is how far that moves the odds: 0.7 doubles them. Grey spans the random edits; the line's "
    "band is the paired 95% interval of its distance from their mean."
)
_ERASING = (
    "The model chooses between two sentences that differ in one word, of which one is "
    "grammatical; guessing gets 50%. *Erasing* removes all that the probe can read at one layer. "
    "Grey spans the controls; the line's band is the paired 95% interval of its distance from "
    "their mean."
)


def show_many(choices: RewireChoices) -> None:
    studies = [study for study in open_studies() if remembered(use.has_use, study)]
    if not studies:
        st.info("No study has these results. Add `--probes use` to a `probing study` command.")
        return
    study = study_menu(choices, "results", studies, 300)
    st.subheader("Does another tree change the verb?", anchor=False)
    rewired = _show_experiment(choices, study, use.REWIRING, "rewiring", "construction", _REWIRING)
    st.subheader("Does grammar suffer without the tree?", anchor=False)
    erased = _show_experiment(choices, study, use.ERASING, "erasing", "suite", _ERASING)
    st.caption(use.LIMIT)
    others = show.show_other_charts("rewire", study, studies, placed=("rewiring", "erasing"))
    show.show_data([rewired, erased, *others], f"{study.name}-use.csv")


def _show_experiment(
    choices: RewireChoices,
    study: Study,
    experiment: use.Experiment,
    chart: str,
    name: str,
    reading: str,
) -> Exhibit | None:
    groups = remembered(use.groups_in, study, experiment)
    if not groups:
        st.info("This study has no such results.", icon=":material/info:")
        return None
    group = menu(choices, "Sentences", name, {each: use.title_of(each) for each in groups})
    exhibit = show.listed(chart, study, group)
    show.show_exhibit(exhibit, name, reading)
    with st.expander("Every kind of sentence, at its strongest layer"):
        show.show_table(exhibit.table, f"Each {name} at its strongest layer")
    return exhibit
