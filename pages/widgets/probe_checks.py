"""What a structural probe's score rests on: its control task, its rank, its loss and its faults."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from pages.widgets import exhibits as show
from pages.widgets.messages import literal
from pages.widgets.studies import choose, remembered
from probing.findings import diagnostics
from probing.findings.exhibit import Exhibit
from probing.findings.structural import Probes
from probing.glossary import explained, glosses
from probing.study.store import Study

NEAR = "Both read the same vectors, so any gap comes from the loss: *near* weighs close words more."


def show_checks(
    study: Study, studies: Sequence[Study], probes: Probes, of_tree: str, of_distance: str
) -> list[Exhibit | None]:
    """By a measure of the chosen probe's tree, and one that the distance probes have."""
    section = partial(show.show_section, study, studies, probes="diagnostics")
    st.header("Is it the model, or the probe?")
    control = section(
        diagnostics.control_task,
        probes,
        of_tree,
        key="control",
        what="control task",
        reading="The control is the same probe trained on arbitrary trees. The gap above it, the "
        "selectivity, is what the probe cannot learn by itself.",
    )

    st.header("Where does it fail?")
    slices = {title: name for name, title in diagnostics.SLICES.items()}
    recalls = [remembered(diagnostics.recall_by, study, probes, name) for name in slices.values()]
    section(
        diagnostics.recall_by,
        probes,
        slices[choose("Recall by", list(slices), "by")] if any(recalls) else "relation",
        key="recall",
        what="recall by relation or length",
        reading="Recall is the share of a row's gold edges that the tree finds; Linear finds only "
        "those between neighbours. Rows with few edges are rough. Point at a dot for details.",
    )

    if confused := remembered(diagnostics.confusions, study, probes):
        st.header("Which relations does it confuse?")
        table, words = st.columns([2, 1], gap="medium")
        with table:
            show.show_table(confused.table, "The commonest wrong relations")
        with words:
            assert confused.table is not None
            named = sorted(set(confused.table.iloc[:, :2].to_numpy().flat))
            show.show_words(confused, literal(glosses(named)))

    with st.expander("How many dimensions does a tree need?"):
        ranks = section(
            diagnostics.by_rank,
            probes,
            of_distance,
            key="rank",
            what="sweep of ranks",
            reading=f"{explained('rank')} Where the curve levels off, more no longer help.",
        )

    with st.expander("Does it help to weigh near pairs?"):
        losses = section(
            diagnostics.paper_against_near,
            probes.sentences,
            of_distance,
            key="near",
            what="pair of distance probes",
            probes="paper,near",
            reading=NEAR,
        )

    return [control, ranks, losses, *recalls, confused]
