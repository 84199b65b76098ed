"""Showing a Plotly figure, with the means to save it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets.components import add_style, component
from pages.widgets.downloads import send_file
from pages.widgets.messages import errors_shown
from probing.exports.provenance import Provenance
from probing.exports.tables import chart_table
from probing.figures.plotly_base import CONFIG, TEMPLATE, plain
from probing.findings.exhibit import Exhibit
from probing.findings.wording import slug
from probing.storage import digest
from probing.study.table import to_csv

# Plotly's own camera would save the dark theme's pale text on no ground.
_CONFIG = CONFIG | {"modeBarButtonsToRemove": [*CONFIG["modeBarButtonsToRemove"], "toImage"]}
_LEGEND_ROW = 20  # pixels
_NARROW = 900  # pixels
_FORMATS = ("SVG", "PNG", "CSV")
_FORMATS_OF_EXHIBIT = ("SVG", "PNG", "PDF", "CSV", "LaTeX")
_SUFFIXES = {"latex": "tex"}  # The other formats' suffixes are their names.


def show_figure(
    figure: go.Figure,
    alt: str,
    table: Callable[[], pd.DataFrame],
    source: Provenance,
    exhibit: Exhibit | None = None,
    to_save: str = "",
    **options: Any,
) -> Any:
    """Show a chart with the buttons that save it, and return what `st.plotly_chart` returns.

    `alt` is what a screen reader says in the chart's place, and `table` gives the chart's CSV.
    Every saved file names its `source`. The chart of an `exhibit` is also offered as PDF, and its
    table as LaTeX. `to_save` is the JSON of a figure that SVG and PNG have in place of this one.
    `options` go to `st.plotly_chart`.
    """
    key = digest(options.get("key") or [alt, figure.to_json()])
    name = source.stem(slug(str(options.get("key") or alt).removeprefix("figure-")) or "chart")
    keeps_shape = options.get("width", "stretch") != "stretch"
    frame, chosen = _draw(figure, alt, key, options)
    with frame:
        _offer_files(f"save-{key}", name, table, source, exhibit, keeps_shape, to_save)
    return chosen


def show_panel(figure: go.Figure, alt: str, key: str) -> None:
    """Show one panel of a figure. It has no buttons, since `offer_panels` saves them all."""
    _draw(figure, alt, digest(key), {"key": key})


def offer_panels(whole: Exhibit, source: Provenance, key: str) -> None:
    """Show the buttons that save an exhibit's panels as one figure."""
    table = partial(chart_table, whole.chart)
    _offer_files(f"save-{digest(key)}", source.stem(slug(key)), table, source, whole)


def _draw(
    figure: go.Figure, alt: str, key: str, options: dict[str, Any]
) -> tuple[DeltaGenerator, Any]:
    """Draw the chart in a frame, and return the frame with what `st.plotly_chart` returns."""
    add_style("charts.css")
    width = options.get("width", "stretch")
    height: Any = "stretch" if options.get("height") == "stretch" else "content"
    if height == "content" and _make_room_for_legend(figure, key):
        options = options | {"height": "stretch"}
    frame = st.container(gap=None, width=width, height=height, key=f"chart-frame-{key}")
    return frame, frame.plotly_chart(figure, alt=alt, config=_CONFIG, **options)


def _make_room_for_legend(figure: go.Figure, key: str) -> bool:
    """Let the chart grow on a narrow screen, where its legend is one long column.

    Return whether the chart needed that.
    """
    entries = sum(trace.showlegend is not False for trace in figure.data)
    usual = figure.layout.height
    if entries < 3 or figure.layout.showlegend is False or not usual:
        return False
    chart = f".st-key-chart-frame-{key} > :first-child"
    taller = usual + _LEGEND_ROW * (entries - 2)
    st.html(
        f"<style>{chart} {{ flex: none !important; height: {usual}px !important }} "
        f"@media (max-width: {_NARROW}px) {{ {chart} {{ height: {taller}px !important }} }}"
        "</style>"
    )
    return True


@st.fragment
def _offer_files(
    key: str,
    name: str,
    table: Callable[[], pd.DataFrame],
    source: Provenance,
    exhibit: Exhibit | None,
    keeps_shape: bool = False,
    to_save: str = "",
) -> None:
    """Show the row of formats, and make a file only once it is clicked."""
    from_server = ["csv"]
    if exhibit:
        from_server += ["pdf", "latex"]
    if exhibit and exhibit.panels:  # The browser holds each panel as a chart of its own.
        from_server += ["svg", "png"]
    settings = {
        "name": name,
        "template": TEMPLATE,
        "keepsShape": keeps_shape,
        "toSave": to_save,
        "source": plain(source.line),
        "formats": _FORMATS_OF_EXHIBIT if exhibit else _FORMATS,
        "fromServer": from_server,
    }
    row = component("charts.js", "save_row.js", "save_row.css")
    with st.container(gap=None), errors_shown():
        clicked = row(key=key, data=settings, on_format_change=lambda: None).get("format")
        if clicked == "csv":
            send_file(f"{name}.csv", to_csv(source.stamped(table())))
        elif exhibit and clicked in from_server:
            from probing.exports.results import ResultFigure

            suffix = _SUFFIXES.get(clicked, clicked)
            title = exhibit.title or exhibit.chart.y_title
            printed = ResultFigure(slug(name), title, exhibit, source)
            send_file(f"{name}.{suffix}", printed.content(suffix))
