"""Showing a Plotly figure, with the means to save it."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from probing.exports.tables import figure_table
from probing.figures.plotly_base import CONFIG, TEMPLATE
from probing.storage import digest
from probing.study.table import to_csv

# Plotly's own camera would save the dark theme's pale text on no ground.
_CONFIG = CONFIG | {"modeBarButtonsToRemove": [*CONFIG["modeBarButtonsToRemove"], "toImage"]}
_LONGEST_NAME = 48


def show_figure(
    figure: go.Figure, alt: str, *, table: Callable[[], pd.DataFrame] | None = None, **options: Any
) -> Any:
    """`alt` is what a screen reader says in its place. `options` go to `st.plotly_chart`.

    `table` gives the chart's CSV, where that should hold more than the figure's own points.
    """
    key = options.get("key") or digest([alt, figure.to_json()])
    words = re.findall(r"[^\W_]+", str(options.get("key") or alt).removeprefix("figure-").lower())
    name = "-".join(words)[:_LONGEST_NAME].rstrip("-") or "chart"
    width = options.get("width", "stretch")
    with st.container(gap=None, width=width):
        chosen = st.plotly_chart(figure, alt=alt, config=_CONFIG, **options)
        settings = {"name": name, "template": TEMPLATE, "keepsShape": width != "stretch"}
        _save_row()(key=f"save-{digest(key)}", data=settings)
        st.download_button(  # hidden, and pressed by the row
            "CSV of the chart",
            lambda: to_csv(table() if table else figure_table(figure)),
            f"{name}.csv",
            "text/csv",
            key=f"chart-csv-{digest(key)}",
            on_click="ignore",
        )
    return chosen


def _save_row() -> Any:
    # Registered at each use: the registry belongs to a runtime, and tests start many.
    return st.components.v2.component(
        "save_chart", css=_source("charts.css"), js=_source("charts.js"), isolate_styles=False
    )


@cache
def _source(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
