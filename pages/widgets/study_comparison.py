"""Two studies of one corpus, side by side."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from pages.widgets.downloads import download_button
from pages.widgets.exhibits import show_drawn, show_other_charts
from pages.widgets.links import linked, linked_menu
from pages.widgets.messages import literal
from probing.birdseye.doubts import join_doubts
from probing.encoders.names import is_baseline
from probing.figures.results import result_figure
from probing.findings.catalogue import CHARTS
from probing.findings.comparison import by_measure, measure_in_address, with_titles
from probing.findings.names import study_menu
from probing.findings.verdict import Verdict, question, verdict
from probing.study.catalog import origin, own_first
from probing.study.compare import (
    comparable_pairs,
    compare_studies,
    same_depth,
)
from probing.study.store import RESULTS, Study
from probing.study.table import to_csv

_HEIGHT = 300  # pixels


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
        name = linked_menu(
            "First, such as a base model", "first", list(partners), format_func=titles
        )
    others = sorted(partners[name], key=lambda each: _place_in_menu(by_name[each]))
    with right:
        about = "Studies with the same corpus, seed and split as the first."
        other = linked_menu(
            "Second, such as a tuned one", "second", others, help=about, format_func=titles
        )
    first, second = by_name[name], by_name[other]
    table, answer = _compared(_stamp(first), _stamp(second), first, second)
    with st.container(border=True, gap="xsmall"):
        st.caption(literal(question(first, second)))
        st.markdown(f"**{literal(answer.answer)}**")
        st.markdown(literal(answer.evidence))
    by_layer = table.dropna(subset="layer")
    if by_measure(by_layer):
        _show_by_layer(by_layer, first, second)
    show_other_charts("your_study", second, (first, second), placed=("difference",))
    with st.expander("All differences", icon=":material/table:"):
        st.caption("Second minus first, at each layer number that both studies have.")
        st.dataframe(
            with_titles(table).round(3), hide_index=True, placeholder="", alt="All differences"
        )
        download_button("CSV", f"{other}-minus-{name}.csv", lambda: to_csv(table))


def _place_in_menu(study: Study) -> tuple[bool, bool]:
    """Models come before baselines, which nobody has tuned.

    A shipped model with no probe has little to compare, so the menu does not open on it.
    """
    lacks_probes = origin(study) == "shipped" and not (study.folder / "probes").exists()
    return is_baseline(study.model.name), lacks_probes


def _show_by_layer(table: pd.DataFrame, first: Study, second: Study) -> None:
    titled = by_measure(table)
    titles = {measure_in_address(rows): title for title, rows in titled.items()}
    measures = {name: titled[title] for name, title in titles.items()}
    chosen, wiring = linked("measure", list(measures), next(iter(measures)))
    st.segmented_control(
        "Measure",
        list(measures),
        default=chosen,
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        wrap=True,
        **wiring,
    )
    rows = measures[chosen]
    names = ["both", "difference"] if same_depth(first, second) else ["both"]
    for name, column in zip(names, st.columns(len(names), gap="medium"), strict=True):
        exhibit = CHARTS[name].draw(first, second, rows)
        with column:
            figure = result_figure(exhibit.chart).update_layout(height=_HEIGHT)
            show_drawn(figure, exhibit, f"{name}-{rows['measure'].iloc[0]}")
            caption = exhibit.sample
            if name == "difference":
                caption += " Bars are 95% intervals."
                if not exhibit.findings:
                    caption += " A verdict widens those of UUAS to hold for all layers at once."
            st.caption(literal(caption))
    doubts = join_doubts(*rows["flag"])
    if doubts:
        st.warning(literal(f"Some of these fits are flagged: {doubts}."), icon=":material/flag:")


def _stamp(study: Study) -> tuple[str, str, int]:
    """Return a cache key that changes when the study grows, or another takes its name."""
    table = study.folder / RESULTS
    return study.name, str(table), table.stat().st_mtime_ns if table.exists() else 0


@st.cache_data(max_entries=16, show_spinner="Comparing")
def _compared(
    first_stamp: object, second_stamp: object, _first: Study, _second: Study
) -> tuple[pd.DataFrame, Verdict]:
    return compare_studies(_first, _second), verdict(_first, _second)
