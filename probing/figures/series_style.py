"""How a series looks. Colour says what it is; dash and marker say the same without colour."""

import math
import zlib
from typing import Any, NamedTuple

from probing.encoders.names import split_name
from probing.figures.palette import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    REFERENCE,
    VERMILION,
    lighter,
    subject_colour,
)
from probing.figures.plotly_base import plain
from probing.findings import comparison, word_order
from probing.findings.exhibit import Chart, Point, Series
from probing.findings.wording import counted, decimal
from probing.study.table import ARBITRARY_LABELS, COMMONEST_LABEL

_DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "triangle-down", "star")
_OWN_DASH = {
    "position": "dash", "tag-window": "dashdot", "wrong-graph": "dot", "arbitrary-trees": "dot",
    "upper-bound": "longdash", "lower-bound": "solid", "ceiling": "longdash", "truth": "solid",
    "published": "dot", "linear": "dash", "untrained": "solid", "embeddings": "dot",
    "decay0": "longdash", "proj0": "longdashdot", "spacy": "longdash",
}  # fmt: skip
_OWN_SYMBOL = {
    "google-bert/bert-base-uncased": 0, "google-bert/bert-large-uncased": 2,
    "openai-community/gpt2": 3, "answerdotai/ModernBERT-base": 4, "HuggingFaceTB/SmolLM2-135M": 5,
    "relative": 0, "paper": 2, "published": 1, "linear": 2,
}  # fmt: skip
# The sides of zero on which a difference can lie differ by more than colour.
_SIDES = {
    comparison.LOWER: (VERMILION, "solid", "triangle-down"),
    comparison.HIGHER: (BLUE, "solid", "triangle-up"),
    comparison.UNCLEAR: (GREY, "solid", "circle"),
    comparison.NO_INTERVAL: (GREY, "solid", "diamond"),
}
_OWN_LOOK = {
    COMMONEST_LABEL: (GREY, "dash", "square"),
    "expected_recall": (ORANGE, "dot", "square"),
    ARBITRARY_LABELS: (ORANGE, "dot", "diamond"),
    word_order.TAGS: (GREEN, "solid", "circle"),
    word_order.RELATIONS: (VERMILION, "dash", "diamond"),
    word_order.TREES: (BLUE, "dot", "square"),
}


class Style(NamedTuple):
    colour: str
    dash: str
    symbol: str
    width: float

    def marker(self, flags: list[str], size: float) -> dict[str, Any]:
        """Return Plotly's settings for the markers, which are hollow where a value is flagged."""
        symbols = [f"{self.symbol}-open" if flag else self.symbol for flag in flags]
        line = {"width": [2 if flag else 0 for flag in flags], "color": self.colour}
        sizes = [max(size, 9) if flag else size for flag in flags]
        return {"color": self.colour, "symbol": symbols, "size": sizes, "line": line, "opacity": 1}


def style_of(series: Series) -> Style:
    width = {"measured": 2.75, "reference": 1.25}.get(series.role, 1.75)
    if series.look:
        return Style(*series.look, width)
    if series.band == "difference":
        return Style(*_SIDES[series.subject], width)
    if series.subject in _OWN_LOOK:
        return Style(*_OWN_LOOK[series.subject], width)
    subject, variation = series.subject, series.variation
    colour = REFERENCE if series.role in ("reference", "published") else subject_colour(subject)
    dash = _OWN_DASH.get(split_name(subject)[0] or subject, "dash" if series.flat else "solid")
    symbol = _OWN_SYMBOL.get(subject, zlib.crc32(subject.encode(errors="replace")) % 3)
    return Style(
        lighter(colour, min(0.2 + 0.15 * variation, 0.5)) if variation else colour,
        _DASHES[(_DASHES.index(dash) + variation) % len(_DASHES)],
        _SYMBOLS[(symbol + variation) % len(_SYMBOLS)],
        width,
    )


def scale_of(chart: Chart) -> int:
    return 100 if chart.percent else 1


def shown(value: float, chart: Chart) -> float | None:
    """Return the value in the chart's unit, or None if it is not finite."""
    return value * scale_of(chart) if math.isfinite(value) else None


def hover(name: str, point: Point, chart: Chart) -> str:
    def text(value: float) -> str:
        return decimal(value * scale_of(chart), 1 if chart.percent else 3)

    lines = [f"<b>{plain(name)}</b>: {text(point.value)}"]
    if not math.isnan(point.low):
        lines.append(f"95% interval {text(point.low)} to {text(point.high)}")
    if len(point.fits) > 1:
        lines.append(counted(len(point.fits), "repeat"))
    if point.flag:
        lines.append(f"flagged: {plain(point.flag)}")
    return "<br>".join(lines)
