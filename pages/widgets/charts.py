"""Showing a Plotly figure."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from probing.figures.plotly_base import CONFIG


def show_figure(figure: go.Figure, alt: str, **options: Any) -> Any:
    """`alt` is what a screen reader says in its place. `options` go to `st.plotly_chart`."""
    return st.plotly_chart(figure, alt=alt, config=CONFIG, **options)
