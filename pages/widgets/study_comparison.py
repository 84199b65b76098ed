"""Two studies of one corpus, side by side."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from pages.widgets.charts import show_figure
from pages.widgets.downloads import download_button
from pages.widgets.links import linked, linked_menu
from pages.widgets.messages import literal
from probing.birdseye.doubts import join_doubts
from probing.encoders.names import is_baseline
from probing.exports.provenance import Provenance
from probing.figures.comparison import (
    difference_figure,
    difference_table,
    measure_title,
    scores_figure,
    scores_table,
)
from probing.findings.names import study_menu
from probing.findings.verdict import Verdict, verdict, why_not_the_models
from probing.study.catalog import own_first
from probing.study.compare import (
    baseline_of,
    comparable_pairs,
    compare_studies,
    same_depth,
    shared_size,
)
from probing.study.store import RESULTS, Study
from probing.study.table import to_csv


def show_comparison(studies: Sequence[Study]) -> None:
    partners = comparable_pairs(own_first(studies))
    if not partners:
        st.info(
            "Did fine-tuning cost your model its syntax? Study the base model and the tuned one, "
            "with the same corpus, preset and seed. Their difference by layer then shows here.",
            icon=":material/compare_arrows:",
        )
        return
    by_name = {study.name: study for study in studies}
    titles = study_menu(studies).__getitem__
    left, right = st.columns(2)
    with left:
        name = linked_menu("First: the base model", "first", list(partners), format_func=titles)
    # Models before baselines, which nobody has tuned.
    others = sorted(partners[name], key=lambda each: is_baseline(by_name[each].model.name))
    with right:
        about = "Studies with the same corpus, seed and split as the first."
        other = linked_menu(
            "Second: the tuned model", "second", others, help=about, format_func=titles
        )
    first, second = by_name[name], by_name[other]
    table, answer = _compared(_stamp(first), _stamp(second), first, second)
    with st.container(border=True, gap="xsmall"):
        held = first.corpus.formalism.holds
        st.caption(f"Did the second model lose {held} that the first one had?")
        st.markdown(f"**{literal(answer.answer)}**")
        st.markdown(literal(answer.evidence))
    _show_by_layer(table, first, second)
    with st.expander("All differences", icon=":material/table:"):
        st.caption("Second minus first, at each layer number that both studies have.")
        st.dataframe(table.round(3), hide_index=True, placeholder="", alt="All differences")
        download_button("CSV", f"{other}-minus-{name}.csv", lambda: to_csv(table))


def _show_by_layer(table: pd.DataFrame, first: Study, second: Study) -> None:
    parts = table.groupby(["measure", "variant"], sort=False)
    measures = {
        measure_title(str(measure), str(variant)): rows for (measure, variant), rows in parts
    }
    title, wiring = linked("measure", list(measures), next(iter(measures)))
    st.segmented_control(
        "Measure",
        list(measures),
        default=title,
        required=True,
        label_visibility="collapsed",
        wrap=True,
        **wiring,
    )
    rows = measures[title]
    measure, variant, sentences = rows[["measure", "variant", "sentences"]].iloc[0]
    paired = same_depth(first, second)
    sizes = shared_size(first, second, measure, variant)
    assert sizes
    source = Provenance.of_comparison(first, second, measure, variant)
    places = st.columns(2 if paired else 1, gap="medium")
    with places[0]:
        baseline = baseline_of(first, measure, variant, sizes[0])
        table = partial(scores_table, rows, first, second, baseline)
        show_figure(
            scores_figure(rows, first, second, baseline),
            f"{title} of both, by layer",
            table,
            source,
        )
        caption = f"Fitted on {sentences:,} sentences. The dotted baseline needs no model."
        if not paired:
            caption += " The models differ in depth, so compare their peaks."
        st.caption(caption)
    if paired:
        with places[1]:
            is_fair = not why_not_the_models(first, second, measure, sizes)
            _show_differences(rows, title, measure, source, is_fair)
    doubts = join_doubts(*rows["flag"])
    if doubts:
        st.warning(literal(f"Some of these fits are flagged: {doubts}."), icon=":material/flag:")


def _show_differences(
    rows: pd.DataFrame, title: str, measure: str, source: Provenance, is_fair: bool
) -> None:
    """Chart the differences by layer. `is_fair` says that only the studies' models differ."""
    alt = f"The difference in {title}, by layer"
    source = source._replace(band="Whiskers: 95% paired interval of the difference")
    show_figure(difference_figure(rows), alt, partial(difference_table, rows), source)
    pairing = (
        "paired by repeat; one repeat gives none"
        if measure == "mig"
        else "paired by test sentence; they leave out the chance in fitting a probe"
    )
    if is_fair:
        reading = (
            f"Below zero, the second model holds less. Bars are 95% intervals, {pairing}. A "
            "verdict widens those of UUAS to hold for all layers at once."
        )
    else:
        reading = (
            "Below zero, the second study scores lower, which says nothing about the models. Bars "
            f"are 95% intervals, {pairing}."
        )
    st.caption(reading)


def _stamp(study: Study) -> tuple[str, str, int]:
    """Return a cache key that changes when the study grows, or another takes its name."""
    table = study.folder / RESULTS
    return study.name, str(table), table.stat().st_mtime_ns if table.exists() else 0


@st.cache_data(max_entries=16, show_spinner="Comparing")
def _compared(
    first_stamp: object, second_stamp: object, _first: Study, _second: Study
) -> tuple[pd.DataFrame, Verdict]:
    return compare_studies(_first, _second), verdict(_first, _second)
