"""The parts of a result page: an answer, a figure with its findings, and the data."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets.answers import TONES, offer_meanings, show_answer
from pages.widgets.charts import offer_panels, show_figure, show_panel
from pages.widgets.components import add_style
from pages.widgets.downloads import download_button
from pages.widgets.every_page import prepare_every_page
from pages.widgets.links import linked_toggle
from pages.widgets.messages import literal
from pages.widgets.studies import remembered
from probing.exports.provenance import Provenance
from probing.exports.tables import chart_table
from probing.figures.projector import projector_figure
from probing.figures.results import alt_text, result_figure
from probing.findings.catalogue import CHARTS, charts_of
from probing.findings.exhibit import Chart, Exhibit, Finding, in_panels
from probing.findings.languages import shipped_results
from probing.findings.peers import introduce, name_of, nearest_shipped
from probing.findings.prominence import opening_lines
from probing.findings.wording import Estimate
from probing.study.catalog import origin
from probing.study.public import public_rows
from probing.study.store import Study
from probing.study.table import to_csv

_ALL_LINES = "all_lines"  # in the URL; any chart but a page's main one adds its key


def listed(name: str, *arguments: Any) -> Any:
    """Return the exhibit that the catalogue's chart `name` makes of these arguments.

    It is computed once for all visitors.
    """
    return remembered(CHARTS[name].draw, *arguments)


def show_other_charts(
    page: str, study: Study | None, studies: Sequence[Study], placed: Collection[str] = ()
) -> list[Exhibit]:
    """Show and return the catalogue's charts of this page, except those `placed` by hand."""
    shown = []
    for chart in charts_of(page):
        if chart.name in placed or chart.source == "measures":
            continue
        if chart.source == "languages":
            source: object = shipped_results()
        elif chart.source == "studies":
            source = tuple(studies)
        else:
            source = study
        if not source:
            continue
        for name, exhibit in remembered(chart.exhibits, source).items():
            st.header(literal(exhibit.title), anchor=name)
            if exhibit.panels:
                show_panels(exhibit, name)
                show_words(exhibit, chart.reading)
            elif exhibit.chart.series:
                show_exhibit(exhibit, name, chart.reading)
            else:
                show_words(exhibit, chart.reading)
            if chart.table:
                show_table(exhibit.table, chart.table)
            shown.append(exhibit)
    return shown


def show_title(title: str, question: str, *terms: str) -> DeltaGenerator:
    """Show a page's title and question, and offer the meanings of the glossary's `terms`.

    The row is returned, so that the page can add a control to it.
    """
    row = st.container(horizontal=True, vertical_alignment="center", key="title_row")
    with row:
        st.title(title, anchor=False, width="content")
        st.markdown(f":gray[{question}]", width="content")
        offer_meanings(*terms)
        prepare_every_page()
    return row


def control_rows() -> tuple[DeltaGenerator, DeltaGenerator]:
    """Return a container for the study's menu, and a folded one for the other controls."""
    with st.container(horizontal=True):
        first = st.container(horizontal=True, width="content")
        with st.expander("More options", icon=":material/tune:", key="more_options"):
            return first, st.container(horizontal=True, vertical_alignment="bottom")


def show_study(study: Study) -> None:
    unfinished = " This study is unfinished: more results may come." if not study.finished else ""
    st.caption(literal(introduce(study) + unfinished))


def show_main(exhibit: Exhibit, key: str, reading: str, study: Study, details: str = "") -> None:
    """Show a page's answer, its main figure and any warning.

    `reading` and the folded `details` are Markdown.
    """
    show_answer(exhibit.answer)
    show_chart(exhibit, key, is_main=True)
    st.caption(reading)
    rest = [each for each in exhibit.findings if not exhibit.answer or each != exhibit.answer.limit]
    show_findings(each for each in rest if each.tone == "warning")
    doubts = remembered(getattr, exhibit, "doubts")
    flagged = ", with flagged values (†)" if doubts else ""
    with st.expander(f"Details and caveats{flagged}"):
        show_study(study)
        show_words(exhibit, details, [each for each in rest if each.tone != "warning"])


def show_exhibit(exhibit: Exhibit, key: str, reading: str) -> None:
    """Show a figure with its findings beside it. `reading` is Markdown on how to read it."""
    figure, words = st.columns([2, 1], gap="medium")
    with figure:
        show_chart(exhibit, key)
    with words:
        show_words(exhibit, reading)


def show_chart(exhibit: Exhibit, key: str, is_main: bool = False) -> None:
    """Show the chart of an exhibit that is the same object on every run.

    It opens on a few of its lines, in large type. Its saved files have all of them.
    """
    source = remembered(Provenance.of_exhibit, exhibit)
    if exhibit.chart.headings:  # Such a grid sets its own type.
        show_drawn(remembered(_whole_figure, exhibit), exhibit, key, source)
        return
    add_style("large_charts.css")
    with st.container(gap=None):
        above = st.container()
        has_all = _offer_all_lines([exhibit], key, is_main)
    with above:
        figure = remembered(_figure, exhibit, (), has_all)
        show_drawn(figure, exhibit, key, source, to_save=remembered(_file_figure, exhibit))


def show_drawn(
    figure: go.Figure, exhibit: Exhibit, key: str, source: Provenance | None = None, **options: Any
) -> None:
    """Show a figure that was drawn from the exhibit's chart. `options` go to `show_figure`."""
    show_figure(
        figure,
        alt_text(exhibit),
        table=lambda: chart_table(exhibit.chart),
        source=source or Provenance.of_exhibit(exhibit),
        exhibit=exhibit,
        key=f"figure-{key}",
        **options,
    )


def show_words(exhibit: Exhibit, reading: str = "", only: Sequence[Finding] | None = None) -> None:
    """Show an exhibit's findings, or `only` those given, then its doubts and its sample."""
    show_findings(exhibit.findings if only is None else only)
    doubts = remembered(getattr, exhibit, "doubts")
    if doubts:
        st.markdown(f":orange[:material/flag:] {literal(doubts)}")
    st.caption(f"{reading}\n\n{literal(exhibit.sample)}")


def show_findings(findings: Iterable[Finding]) -> None:
    for text, tone in findings:
        st.markdown(TONES[tone] + literal(text))


def show_table(table: pd.DataFrame | None, alt: str) -> None:
    """Show a table of text and estimates. An estimate's interval is set in grey."""

    def cell(content: object) -> str:
        if isinstance(content, Estimate) and content.interval_text:
            text = f"{literal(content.value_text)} :gray[({content.interval_text})]"
            return text.replace(" ", "\N{NO-BREAK SPACE}")
        return literal(str(content))

    if table is not None:
        shown = table.map(cell).rename(columns=literal)
        st.table(shown, border="horizontal", hide_index=True, alt=alt)


def show_panels(whole: Exhibit, key: str, is_main: bool = False) -> None:
    """Show an exhibit's panels on one scale, each under its title. They are saved as one figure."""
    panels = tuple(whole.panels.values())
    add_style("large_charts.css")
    with st.container(gap=None, key=f"panels-{key}"):
        grid = st.grid(2, min_column_width=320, gap="medium")
        offer_panels(whole, remembered(Provenance.of_exhibit, whole), key)
        has_all = _offer_all_lines(panels, key, is_main)
    for number, (title, panel) in enumerate(whole.panels.items(), 1):
        with grid.container(gap="xsmall"):
            st.markdown(f"**{literal(title)}**")
            figure = remembered(_figure, panel, panels, has_all)
            show_panel(figure, f"{title}. {alt_text(panel)}", f"figure-{key}-{number}")


def show_side_by_side(exhibits: Mapping[str, Exhibit], name: str) -> None:
    """Show exhibits of the catalogue's chart `name` as the panels of one figure."""
    show_panels(remembered(_joined, tuple(exhibits.items()), name), name)


def show_details(exhibits: Mapping[str, Exhibit]) -> None:
    """Show the findings of figures that stand side by side."""
    with st.grid(2, min_column_width=320, gap="medium"):
        for title, exhibit in exhibits.items():
            with st.container():
                st.markdown(f"**{title}**")
                show_words(exhibit)


def show_missing(
    study: Study, studies: Sequence[Study], what: str, probes: str, has: Callable[[Study], object]
) -> None:
    """Say that the study has no `what`, and how to get it.

    A shipped study is not the reader's to run again, so the message points to one that `has` it.
    """
    way = f"Add `--probes {probes}` to its `probing study` command and run it again."
    if origin(study) == "shipped":
        other = next(filter(has, nearest_shipped(study, studies)), None)
        way = f"See it for [{literal(name_of(other))}](?study={other.name})." if other else ""
    elif not study.corpus.formalism.has_structure and probes.split()[0] not in ("words", "pairs"):
        way = "Its corpus has no trees, and only the labels of its words can be probed."
    st.info(f"This study has no {what}. {way}", icon=":material/info:")


def show_section(
    study: Study,
    studies: Sequence[Study],
    name: str,
    *,
    key: str,
    what: str,
    probes: str,
    reading: str,
) -> Exhibit | None:
    """Show and return the catalogue's chart `name` of the study, or say where to find one."""
    exhibit = listed(name, study)
    if exhibit:
        show_exhibit(exhibit, key, reading)
    else:
        show_missing(study, studies, what, probes, lambda other: listed(name, other))
    return exhibit


def show_data(exhibits: Iterable[Exhibit | None], file_name: str) -> None:
    """Show and offer the rows behind the page, as `probing results --csv` prints them."""
    present = tuple(filter(None, exhibits))
    if not present:
        return
    rows = remembered(_rows, present)
    with st.expander(f"Data: the {len(rows):,} values behind this page"):
        st.dataframe(rows, hide_index=True, placeholder="", alt="The values behind this page")
    download_button("Download CSV", file_name, lambda: to_csv(rows))


def _offer_all_lines(exhibits: Sequence[Exhibit], key: str, is_main: bool) -> bool:
    """Show a switch if the charts open on only some of their lines, and return whether it is on."""
    charts = [exhibit.chart for exhibit in exhibits]
    if all(len(opening_lines(chart).series) == len(chart.series) for chart in charts):
        return False
    most = max(len(chart.series) for chart in charts)
    return linked_toggle(f"Show all {most} lines", _ALL_LINES if is_main else f"{_ALL_LINES}_{key}")


def _figure(exhibit: Exhibit, beside: tuple[Exhibit, ...], has_all: bool) -> go.Figure:
    def drawn(each: Exhibit) -> Chart:
        return each.chart if has_all else opening_lines(each.chart)

    return projector_figure(drawn(exhibit), list(map(drawn, beside)))


def _whole_figure(exhibit: Exhibit) -> go.Figure:
    return result_figure(exhibit.chart)


def _file_figure(exhibit: Exhibit) -> str:
    return _whole_figure(exhibit).to_json()


def _joined(panels: tuple[tuple[str, Exhibit], ...], name: str) -> Exhibit:
    return replace(in_panels(dict(panels)), title=CHARTS[name].title)


def _rows(exhibits: tuple[Exhibit, ...]) -> pd.DataFrame:
    rows = pd.concat([exhibit.rows for exhibit in exhibits]).drop_duplicates(ignore_index=True)
    return public_rows(rows)
