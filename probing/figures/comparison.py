"""Two studies by layer: their scores side by side, and the difference with its interval.

Both take the rows of one measure and variant from `probing.study.compare.compare_studies`.
"""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from probing.figures.palette import BLUE, GREY, VERMILION, model_colour
from probing.figures.plotly_base import new_figure, plain
from probing.structural.readers import PAPER, all_measures
from probing.study.compare import whole_curves
from probing.study.store import Study

_HEIGHT = 300
_LAYER = "Layer (0 is the embeddings)"
_LEAST_REACH = 0.01
# Name, colour and symbol: the three cases differ by more than colour.
_LOWER = "lower", VERMILION, "triangle-down"
_HIGHER = "higher", BLUE, "triangle-up"
_UNCLEAR = "interval holds 0", GREY, "circle"
_NO_INTERVAL = "no interval", GREY, "circle-open"


def measure_title(measure: str, variant: str) -> str:
    structural = all_measures().get(measure)
    if not structural:
        return f"MIG {variant}"
    return structural.title if variant == PAPER.variant else f"{structural.title} {variant}"


def scores_figure(
    rows: pd.DataFrame, first: Study, second: Study, baseline: tuple[str, float] | None = None
) -> go.Figure:
    """Plot both studies' scores by layer. `baseline` is the name and score of a flat line."""
    curves = whole_curves(first, second, rows["measure"].iloc[0], rows["variant"].iloc[0])
    layers = sorted({int(layer) for curve in curves for layer in curve.index})
    figure = _by_layer(rows, layers, _title(rows))
    for curve, study, dash, symbol in (
        (curves[0], first, "dash", "square-open"),
        (curves[1], second, "solid", "circle"),
    ):
        figure.add_scatter(
            x=curve.index.tolist(),
            y=curve.tolist(),
            name=plain(study.name),
            mode="lines+markers",
            line={"color": model_colour(study.model.name), "dash": dash, "width": 2.5},
            marker={"symbol": symbol, "size": 9},
            hovertemplate=f"%{{y:{_format(rows)}}}",
        )
    if baseline:
        name, value = baseline
        figure.add_scatter(
            x=layers,
            y=[value] * len(layers),
            name=name,
            mode="lines",
            line={"color": model_colour(name.lower()), "dash": "dot", "width": 2},
            hovertemplate=f"%{{y:{_format(rows)}}}",
        )
    return figure.update_layout(hovermode="x unified")


def scores_table(
    rows: pd.DataFrame, first: Study, second: Study, baseline: tuple[str, float] | None = None
) -> pd.DataFrame:
    curves = whole_curves(first, second, rows["measure"].iloc[0], rows["variant"].iloc[0])
    names = [first.name, second.name]
    if baseline:
        names.append(baseline[0])
        curves.append(pd.Series(baseline[1], curves[0].index.union(curves[1].index)))
    return pd.concat(curves, keys=names, names=["series", _LAYER]).reset_index(name=_title(rows))


def difference_table(rows: pd.DataFrame) -> pd.DataFrame:
    table = pd.concat(part.assign(series=name) for (name, *_), part in _cases(rows).items())
    titles = {"layer": _LAYER, "difference": _difference_title(rows)}
    return table[["series", *titles, "low", "high"]].rename(columns=titles)


def difference_figure(rows: pd.DataFrame) -> go.Figure:
    """Plot the second study minus the first at each layer, with the interval."""
    figure = _by_layer(rows, rows["layer"].tolist(), _difference_title(rows))
    signed = f"+{_format(rows)}"
    for (name, colour, symbol), part in _cases(rows).items():
        interval = ""
        if part["low"].notna().all():
            interval = f" (%{{customdata[0]:{signed}}} to %{{customdata[1]:{signed}}})"
        figure.add_scatter(
            x=part["layer"].tolist(),
            y=part["difference"].tolist(),
            name=name,
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": 12},
            error_y=_error_bars(part, colour),
            customdata=part[["low", "high"]].to_numpy().tolist(),
            hovertemplate=f"Layer %{{x}}: %{{y:{signed}}}{interval}<extra></extra>",
        )
    figure.add_hline(0, line={"color": GREY, "width": 1.5}, layer="below")
    # Zero stays in view, and a difference of a hair does not fill the figure.
    ends = [-_LEAST_REACH, _LEAST_REACH, *rows[["difference", "low", "high"]].stack().dropna()]
    margin = 0.08 * (max(ends) - min(ends))
    return figure.update_yaxes(range=[min(ends) - margin, max(ends) + margin])


def _cases(rows: pd.DataFrame) -> dict[tuple[str, str, str], pd.DataFrame]:
    """Group the rows by where their interval lies against zero. Empty groups are left out."""
    lower, higher, known = rows["high"] < 0, rows["low"] > 0, rows["low"].notna()
    cases = {
        _LOWER: lower,
        _HIGHER: higher,
        _UNCLEAR: known & ~lower & ~higher,
        _NO_INTERVAL: ~known,
    }
    return {case: rows[chosen] for case, chosen in cases.items() if chosen.any()}


def _difference_title(rows: pd.DataFrame) -> str:
    return f"{_title(rows)}, second − first"


def _error_bars(rows: pd.DataFrame, colour: str) -> dict[str, Any]:
    return {
        "array": (rows["high"] - rows["difference"]).tolist(),
        "arrayminus": (rows["difference"] - rows["low"]).tolist(),
        "color": colour,
        "thickness": 2,
        "width": 5,
    }


def _is_share(rows: pd.DataFrame) -> bool:
    measure = all_measures().get(rows["measure"].iloc[0])
    return bool(measure and measure.is_share)


def _format(rows: pd.DataFrame) -> str:
    return ".1%" if _is_share(rows) else ".3f"


def _title(rows: pd.DataFrame) -> str:
    return measure_title(rows["measure"].iloc[0], rows["variant"].iloc[0])


def _by_layer(rows: pd.DataFrame, layers: list[int], title: str) -> go.Figure:
    least, most = min(layers), max(layers)
    return new_figure(
        _HEIGHT,
        showlegend=True,
        yaxis_title_text=title,
        yaxis_tickformat="~%" if _is_share(rows) else None,
        xaxis_title_text=_LAYER,
        xaxis_dtick=1 + (most - least) // 16,
        xaxis_range=[least - 0.4, most + 0.4],
    )
