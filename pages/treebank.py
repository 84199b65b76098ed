"""Treebank: on which real sentences does the probe find the structure?"""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets.exhibits import show_drawn, show_title
from pages.widgets.messages import errors_shown, literal
from pages.widgets.treebank import sources
from pages.widgets.treebank.browsing import UPLOAD, Browsing, current_browsing, write_link
from pages.widgets.treebank.controls import choose_probe, choose_search
from pages.widgets.treebank.results import show_results
from pages.widgets.treebank.rows import page_style
from probing.corpus.named import NAMED_CORPORA, is_on_disk
from probing.encoders.names import BASELINE_RULES, describe
from probing.figures.results import result_figure
from probing.findings.catalogue import CHARTS
from probing.findings.names import CHAIN
from probing.structural.readers import baselines_of, tree_measure
from probing.study.choosing import studies_of
from probing.treebank.bank import Bank
from probing.treebank.scores import scorebook
from probing.treebank.wording import cautions

TERMS = (
    "edge", "tree", "root", "relation", "AMR", "treebank", "gold", "UD", "EWT", "BERT", "layer",
    "probe", "development sentences", "test sentences", "UUAS", "bracket F1", CHAIN,
)  # fmt: skip


def browse(browsing: Browsing, bank: Bank, controls: DeltaGenerator) -> None:
    search = controls.container(horizontal=True, vertical_alignment="bottom", key="treebank_search")
    with controls:
        probe = choose_probe(browsing, bank.studies())
    book = scorebook(bank, probe.study, probe.probes)
    usage = book.usage[probe.variant]
    with search:
        choose_search(browsing, bank, usage)
    with st.container():
        for caution in cautions(bank, probe.study.corpus, usage):
            st.warning(literal(caution), icon=":material/info:")
    show_results(browsing, bank, book, probe)


def show_without_text(browsing: Browsing, name: str, controls: DeltaGenerator) -> None:
    """Offer to download a corpus that is not on disk, and show its stored scores."""
    with st.container(), errors_shown():
        sources.offer_download(name)
    of_kind = studies_of(NAMED_CORPORA[name].kind)
    studies = [study for study in of_kind if study.corpus.name == name]
    if not studies:
        return
    with controls:
        study, probes, variant, layer = choose_probe(browsing, studies)
    st.subheader("The probe's score by sentence length", anchor=False)
    measure = tree_measure(study.corpus.formalism)
    baseline = baselines_of(measure.name)[0]
    st.caption(
        f"From the stored scores of the test sentences of {NAMED_CORPORA[name].title}, which "
        f"need no download. {measure.meaning} {describe(baseline)} {BASELINE_RULES[baseline]}, "
        "and only what stands above it can be the model's doing."
    )
    exhibit = CHARTS["length"].draw(study, variant, layer, probes.stacks[variant].sentences)
    if exhibit:
        show_drawn(result_figure(exhibit.chart), exhibit, "score-by-length")
    else:
        st.info("The stored scores of this study cannot be read. Run its command again.")


browsing = current_browsing()
page_style()
with st.container(key="treebank_page"), errors_shown():
    show_title("Treebank", "On which real sentences does the probe find the structure?", *TERMS)
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        name = sources.choose_bank(browsing)
    if name != UPLOAD and not is_on_disk(name):
        show_without_text(browsing, name, controls)
    else:
        with st.container():
            bank = sources.ask_for_file(browsing) if name == UPLOAD else sources.open_named(name)
        if bank:
            browse(browsing, bank, controls)
write_link(browsing)
