"""The dashboard's charts, in type that reads from the back of a room."""

import plotly.graph_objects as go

_LINE = 3
_AXIS = {"tickfont_size": 17, "title_font_size": 18}


def enlarged(figure: go.Figure) -> go.Figure:
    """Enlarge the figure's type and lines, and drop its height so that it fills its container."""
    figure.layout.height = None
    figure.update_layout(font_size=18, legend_font_size=18)
    figure.update_traces(
        line_width=_LINE, selector=lambda trace: trace.legendgroup and not trace.fill
    )
    return figure.update_xaxes(**_AXIS).update_yaxes(**_AXIS)
