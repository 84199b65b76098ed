"""What a structural probe's score rests on: its controls, its rank, its loss and its faults."""

from collections.abc import Sequence
from functools import partial
from urllib.parse import urlencode

import streamlit as st

from pages.widgets import exhibits as show
from pages.widgets.messages import literal
from pages.widgets.studies import choose
from probing.corpus.language import ENGLISH
from probing.findings import diagnostics
from probing.findings.exhibit import Exhibit
from probing.findings.names import probe_in_prose
from probing.findings.recall import EXPECTED
from probing.findings.structural import Probes
from probing.glossary import explained, glosses
from probing.structural.recall import slicing_of
from probing.study.store import Study

NEAR = (
    f"Both read the same vectors, so any gap comes from the loss: the {probe_in_prose('near')} "
    "weighs close words more."
)
NONSENSE = (
    "The same probe reads each test sentence again, with invented nouns, verbs and adjectives: "
    "*The owl hunted small birds* becomes *The wug gorped glorpy blicks*. It is scored against "
    "the real sentence's tree, so what is left comes from grammar."
)


def show_checks(
    study: Study, studies: Sequence[Study], probes: Probes, of_tree: str, of_distance: str
) -> list[Exhibit | None]:
    """Show the checks of a probe, and return their exhibits.

    `of_tree` is a measure of the chosen probe's tree, and `of_distance` is a measure that the
    distance probes have.
    """
    section = partial(_show_check, study, studies, probes)
    st.header("Is it the model, or the probe?")
    control = section(
        "control-task",
        of_tree,
        key="control",
        what="control task",
        reading="The control is the same probe trained on arbitrary trees. The gap above it, the "
        "selectivity, is what the probe cannot learn by itself.",
    )

    nonsense = None
    if study.corpus.language == ENGLISH.code:
        st.header("Is it grammar, or vocabulary?")
        nonsense = section(
            "nonsense", of_tree, key="nonsense", what="check with nonsense words", reading=NONSENSE
        )

    st.header("Where does it fail?")
    slicing = slicing_of(study.corpus.formalism)
    slices = {title: name for name, title in slicing.slices}
    recalls = [show.listed("recall", study, probes, name) for name in slices.values()]
    section(
        "recall",
        slices[choose("Recall by", list(slices), "by")] if any(recalls) else slicing.label.name,
        key="recall",
        what="recall by label or length",
        reading=f"Recall is the share of a row's gold {slicing.targets} that the tree finds. Long "
        f"ones are hard, so *{EXPECTED}* gives the recall of all {slicing.targets} of the same "
        "lengths as a label's. Rows with few are rough. Point at a dot for details.",
    )

    confused = show.listed("confusions", study, probes)
    if confused:
        st.header("Which relations does it confuse?")
        table, words = st.columns([2, 1], gap="medium")
        with table:
            show.show_table(confused.table, "The commonest wrong relations")
        with words:
            assert confused.table is not None
            named = sorted(set(confused.table.iloc[:, :2].to_numpy().flat))
            show.show_words(confused, literal(glosses(named)))

    ranks = None
    if not study.corpus.formalism.has_phrases:
        with st.expander("How many dimensions does a tree need?"):
            ranks = section(
                "rank",
                of_distance,
                key="rank",
                what="sweep of ranks",
                reading=f"{explained('rank')} Where the curve levels off, more no longer help.",
            )

    losses = show.listed("paper-against-near", study, probes, of_distance)
    # No shipped study of phrases has both probes, so there would be none to point to.
    if losses or not study.corpus.formalism.has_phrases:
        with st.expander("Does it help to weigh near pairs?"):
            section(
                "paper-against-near",
                of_distance,
                key="near",
                what="pair of distance probes",
                option="paper,near",
                reading=NEAR,
            )

    return [control, nonsense, ranks, losses, *recalls, confused]


def _show_check(
    study: Study,
    studies: Sequence[Study],
    probes: Probes,
    check: str,
    of: str,
    key: str,
    what: str,
    reading: str,
    option: str = "diagnostics",
) -> Exhibit | None:
    """Show and return the check of exactly these probes, or say where one can be seen.

    `check` is its name in the catalogue, `of` is its measure or slice, and `option` is the value of
    `--probes` that adds it.
    """

    def make(each: Study, chosen: Probes) -> Exhibit | None:
        return show.listed(check, each, chosen, of)

    exhibit = make(study, probes)
    if exhibit:
        show.show_exhibit(exhibit, key, reading)
        return exhibit
    other = next(diagnostics.elsewhere(study, probes, make), None)
    if other:
        link = urlencode(
            {"study": study.name, "sentences": other.sentences, "variant": other.variant}
        )
        st.info(
            f"This study has no {what} for the {probe_in_prose(probes.variant)} on "
            f"{probes.sentences:,} sentences. See the one for "
            f"[the {probe_in_prose(other.variant)} on {other.sentences:,} sentences](?{link}).",
            icon=":material/info:",
        )
    else:
        show.show_missing(
            study,
            studies,
            what,
            option,
            lambda each: diagnostics.on_largest_sample(each, probes, make),
        )
    return None
