"""Your study: the same measurements for the user's own corpus and model."""

import streamlit as st

from pages.widgets.access import allowed, permissions, show_way_in_for_host, show_what_is_off
from pages.widgets.exhibits import show_title
from pages.widgets.links import linked
from pages.widgets.messages import errors_shown, literal
from pages.widgets.study_comparison import show_comparison
from pages.widgets.study_form import show_study_form
from pages.widgets.study_jobs import show_jobs
from pages.widgets.study_list import show_archive_opener, show_study_list
from pages.widgets.study_tabs import NEW, RESULTS, TABS, apply_wishes
from probing.study.catalog import all_studies

TERMS = "corpus", "treebank", "layer", "probe", "UUAS", "baseline", "control", "study", "MIG", "MIL"

show_title("Your study", "What do the same measures say of my corpus, or my model?", *TERMS)
apply_wishes()
show_way_in_for_host()
show_what_is_off()
# Always there, so that what follows keeps its place, and its state, as jobs come and go.
with st.container(), errors_shown():
    show_jobs()

first = NEW if permissions().may("studies") else RESULTS
_, wiring = linked("view", TABS, first, alone=True)
new, results, compare, archive = st.tabs(TABS, default=first, **wiring)
with new, errors_shown():
    if allowed("studies"):
        show_study_form()  # drawn even when hidden, or the upload would be lost

if results.open:
    with results:
        catalog = all_studies()
        for problem in catalog.problems:
            st.warning(literal(problem), icon=":material/warning:")
        with errors_shown():
            show_study_list(catalog.studies)

if compare.open:
    with compare, errors_shown():
        show_comparison(all_studies().studies)

if archive.open:
    with archive, errors_shown():
        if allowed("studies"):
            show_archive_opener()
