"""Showing a Plotly figure, with the means to save it."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.widgets.components import component
from pages.widgets.downloads import send_file
from probing.exports.provenance import Provenance, slug
from probing.figures.plotly_base import CONFIG, TEMPLATE, plain
from probing.storage import digest
from probing.study.table import to_csv

# Plotly's own camera would save the dark theme's pale text on no ground.
_CONFIG = CONFIG | {"modeBarButtonsToRemove": [*CONFIG["modeBarButtonsToRemove"], "toImage"]}
_LEGEND_ROW = 20  # pixels
_NARROW = 900  # pixels


def show_figure(
    figure: go.Figure,
    alt: str,
    table: Callable[[], pd.DataFrame],
    source: Provenance,
    **options: Any,
) -> Any:
    """Show a chart with the buttons that save it, and return what `st.plotly_chart` returns.

    `alt` is what a screen reader says in the chart's place, and `table` gives the chart's CSV.
    Every saved file names its `source`. `options` go to `st.plotly_chart`.
    """
    key = digest(options.get("key") or [alt, figure.to_json()])
    name = source.stem(slug(str(options.get("key") or alt).removeprefix("figure-")) or "chart")
    width = options.get("width", "stretch")
    height: Any = "stretch" if options.get("height") == "stretch" else "content"
    if height == "content" and _make_room_for_legend(figure, key):
        options["height"] = "stretch"
    with st.container(gap=None, width=width, height=height, key=f"chart-frame-{key}"):
        chosen = st.plotly_chart(figure, alt=alt, config=_CONFIG, **options)
        _offer_files(f"save-{key}", name, width != "stretch", table, source)
    return chosen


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
    keeps_shape: bool,
    table: Callable[[], pd.DataFrame],
    source: Provenance,
) -> None:
    row = component("charts.js", "save_row.js", "save_row.css")
    settings = {"name": name, "template": TEMPLATE, "keepsShape": keeps_shape}
    settings["source"] = plain(source.line)
    with st.container(gap=None):
        if row(key=key, data=settings, on_csv_change=lambda: None).get("csv"):
            send_file(f"{name}.csv", to_csv(source.stamped(table())))
