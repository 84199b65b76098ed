"""What all Plotly figures share: the layout, the toolbar, and the escaping of text.

>>> plain("<s> costs $2 & more")
'&lt;s&gt; costs &#36;2 &amp; more'
"""

import html
from typing import Any

import plotly.graph_objects as go

from probing.figures.palette import GREY, faint
from probing.figures.svg import FONT, INK

# Pass this as the `config` of `st.plotly_chart`, `Figure.show` or `Figure.to_html`.
CONFIG: dict[str, Any] = {
    "displaylogo": False,
    "showSendToCloud": False,
    "typesetMath": False,
    "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d", "zoomIn2d", "zoomOut2d"],
    "toImageButtonOptions": {"format": "svg", "filename": "parsescope"},
}

LARGE_TYPE = 16  # pixels, for a projector

_AXIS = {"gridcolor": faint(GREY, 0.2), "zerolinecolor": faint(GREY, 0.5), "automargin": True}
# Streamlit overrides a template's colours with its theme's. Elsewhere the figure brings its own
# white ground, and so stays legible in a dark notebook.
TEMPLATE = {
    "layout": {
        "font": {"family": FONT, "color": INK},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "xaxis": _AXIS | {"showgrid": False, "zeroline": False},
        "yaxis": _AXIS,
    }
}
_READABLE_AXIS = {"tickfont": {"size": 13}, "title": {"font": {"size": 14}}}


def plain(text: object) -> str:
    """Escape `text` so that Plotly shows it as it is. In a hover template, use `customdata`."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def new_figure(height: int = 380, **layout: Any) -> go.Figure:
    """Return an empty figure. The keywords go to `update_layout`, as `xaxis_title_text` does."""
    figure = go.Figure(
        layout={
            "template": TEMPLATE,
            "height": height,
            "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
            "font": {"size": 14},
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font_size": 13},
            "dragmode": False,  # so a finger scrolls the page; the toolbar still zooms
            "hoverlabel": {"font_size": 13, "namelength": -1},
            "xaxis": _READABLE_AXIS,
            "yaxis": _READABLE_AXIS,
        }
    )
    return figure.update_layout(**layout) if layout else figure
