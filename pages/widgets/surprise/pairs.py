"""The stored results of minimal pairs, which need no model."""

from collections.abc import Sequence

import streamlit as st

from pages.widgets import exhibits as show
from pages.widgets.answers import show_answer
from pages.widgets.links import linked_menu
from pages.widgets.studies import open_studies, remembered
from probing.findings.exhibit import Exhibit
from probing.findings.names import study_title
from probing.findings.pairs import describe_pairs, on_the_same_pairs
from probing.study.store import Study

_PAIRS = (
    "A **minimal pair** is two sentences that are almost the same, of which only one is "
    "grammatical: *The owls hunt* and *The owls hunts*. A model judges it rightly if the "
    "grammatical one surprises it less in all. BLiMP (Warstadt and others 2020) is a public "
    "collection of such pairs, in suites that each test one rule. The table has 95% intervals."
)
_BESIDE = (
    "Accuracy shows how a model behaves. UUAS shows what can be read from inside it: the share of "
    "a sentence's links that a probe finds. They measure different things, so compare the models "
    "within one kind of mark. A whisker is a 95% interval."
)


def show_pair_results() -> None:
    studies = open_studies()
    groups = remembered(on_the_same_pairs, studies)
    if not groups:
        return
    st.header("Do models prefer grammatical sentences?", anchor="minimal-pairs")
    judged = _choose_pairs(groups)
    phenomena = show.listed("pairs", judged)
    show_answer(phenomena.answer, key="answer_of_pairs")
    _show_with_table(phenomena, "pairs", _PAIRS)

    beside = show.listed("pairs-beside-uuas", judged)
    if beside:
        st.header("Does a clearer tree go with better judgements?", anchor="pairs-beside-uuas")
        _show_with_table(beside, "pairs-beside-uuas", _BESIDE)
    others = show.show_other_charts("surprise", None, studies, ("pairs", "pairs-beside-uuas"))
    show.show_data([phenomena, beside, *others], "minimal-pairs.csv")


def _choose_pairs(groups: Sequence[tuple[Study, ...]]) -> tuple[Study, ...]:
    """Return the studies that judged one set of pairs. There is a menu if the sets are several."""
    if len(groups) == 1:
        return groups[0]
    by_name = {group[0].name: group for group in groups}
    titles = {
        name: f"{remembered(describe_pairs, group[0])}, as in {study_title(group[0])}"
        for name, group in by_name.items()
    }
    chosen = linked_menu("Pairs", "pairs", list(by_name), format_func=titles.__getitem__, width=520)
    return by_name[chosen]


def _show_with_table(exhibit: Exhibit, key: str, reading: str) -> None:
    show.show_exhibit(exhibit, key, reading)
    with st.expander("The scores as a table"):
        show.show_table(exhibit.table, exhibit.title)
