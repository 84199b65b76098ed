"""The files of a figure that plays: the frame on show as a picture, and a plane's numbers."""

from collections.abc import Sequence

import pandas as pd

from probing.exports.files import File, pictured
from probing.exports.standalone import standalone_svg
from probing.figures.arcs import stressed
from probing.figures.sentence_geometry import GeometryFigure
from probing.figures.svg import Markup
from probing.study.table import to_csv


def geometry_files(figure: GeometryFigure, frame: int) -> list[File]:
    def draw() -> Markup:
        return standalone_svg(*(panel.titled(frame) for panel in figure.panels), across=True)

    table = File("geometry", "csv", lambda: to_csv(geometry_table(figure)))
    return [*pictured(f"geometry-layer-{figure.layers[frame]}", draw), table]


def geometry_table(figure: GeometryFigure) -> pd.DataFrame:
    """Tabulate every layer in the plane's own units. Here y points up, unlike in an SVG."""
    rows = [
        {"panel": frame.title, "word": word, "x": x, "y": -y, "variance kept": plane.kept}
        for panel in figure.panels
        for frame, plane in zip(panel.frames, panel.planes, strict=True)
        for word, (x, y) in zip(figure.words, plane.points.tolist(), strict=True)
    ]
    return pd.DataFrame(rows, dtype=object)


def frame_files(
    stem: str, pictures: Sequence[tuple[Markup, Sequence[Sequence[int]]]], stacked: bool
) -> list[File]:
    """Return the SVG and PNG files of a frame. Each picture comes with the parts to stress."""
    drawn = [stressed(*picture) for picture in pictures]
    return pictured(stem, lambda: standalone_svg(*drawn, across=not stacked))
