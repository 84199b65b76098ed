"""The numbers of one chart, as a table for `probing.study.table.to_csv`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from probing.exports.provenance import band_of
from probing.figures.sentence_charts import depth_series, distance_maps
from probing.figures.series_style import shown
from probing.findings.exhibit import Chart
from probing.sentence.baselines import DepthCurve
from probing.sentence.result import LayerView


def chart_table(chart: Chart) -> pd.DataFrame:
    """Return a row for each point, in the chart's units, with its band, flag and repeats."""
    ticks: dict[float | str, str] = dict(chart.ticks)
    x = chart.x_title or "x"
    y = "value" if chart.kind == "grid" or chart.y_title in ("", x) else chart.y_title
    rows = []
    for series in chart.series:
        for point in series.points:
            low, high = series.band_at(point)
            row: dict[str, object] = {
                "series": series.name,
                x: "" if series.flat else ticks.get(point.x, _whole(point.x)),
                y: shown(point.value, chart),
                "low": shown(low, chart),
                "high": shown(high, chart),
                "band": band_of(series, point),
                "flag": point.flag,
            }
            if len(point.fits) > 1:
                unit = "seed" if series.band == "seeds" else "repeat"
                row |= {f"{unit} {fit.repeat}": shown(fit.value, chart) for fit in point.fits}
            rows.append(row)
    return pd.DataFrame(rows, dtype=object)


def depth_table(view: LayerView, overlays: Sequence[DepthCurve] = ()) -> pd.DataFrame:
    """Return a row for each point of the depth plot. Positions count words from 0."""
    words = view.analysis.labels
    rows = [
        (series.name, place, words[place], depth)
        for series in depth_series(view, overlays)
        for place, depth in series.depths.items()
    ]
    return pd.DataFrame(rows, columns=["series", "position", "word", "depth"], dtype=object)


def distance_table(view: LayerView, name: str) -> pd.DataFrame:
    """Return a row for each cell of the heatmap `reference` or `probe`."""
    words = view.analysis.labels
    cells = np.ndenumerate(distance_maps(view)[0][name])
    rows = [(row, words[row], column, words[column], value) for (row, column), value in cells]
    return pd.DataFrame(rows, columns=["row", "row_word", "column", "column_word", "distance"])


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value
