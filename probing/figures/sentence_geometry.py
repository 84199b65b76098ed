"""A sentence's words in a plane. Each panel is an SVG, with the numbers that move it by layer."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from probing.figures.label_places import label_places
from probing.figures.palette import REFERENCE, model_colour
from probing.figures.svg import Markup, document, element, text_width
from probing.sentence.geometry import Geometry, Plane, geometry_of
from probing.sentence.result import Analysis

_FONT_SIZE, _LINE, _LONGEST_LABEL = 14, 16, 16
_LEAST_WIDTH, _WIDTH_PER_ROOT_OF_WORDS, _ASPECT, _MARGIN = 340, 64, 0.9, 38
_NEEDS_A_LEADER, _HEADING = 10, 44


class GeometryFrame(NamedTuple):
    title: str
    note: str
    # For each word, x and y of its point, of its label, and of the end of the line between them.
    places: list[list[float]]


class GeometryPanel(NamedTuple):
    svg: Markup  # of the first frame
    frames: list[GeometryFrame]  # one for each layer, or one for all
    planes: Sequence[Plane]  # what each frame draws
    draw: Callable[..., Markup]

    def titled(self, frame: int) -> Markup:
        """Draw one frame with its title and note. A panel with a single frame always draws that."""
        return self.draw(self.frames[min(frame, len(self.frames) - 1)], titled=True)


class GeometryFigure(NamedTuple):
    words: list[str]
    layers: tuple[int, ...]
    panels: list[GeometryPanel]
    exact: bool  # false if no points have the reference's distances

    def as_data(self, layer: int, readings: Sequence[str]) -> dict[str, object]:
        """Return the figure as the plain data that planes.js reads."""
        panels = [
            {"svg": str(panel.svg), "frames": [frame._asdict() for frame in panel.frames]}
            for panel in self.panels
        ]
        return {"layers": self.layers, "layer": layer, "panels": panels, "readings": readings}


# A figure holds every layer, so the slider finds it here for as long as its analysis is kept.
_kept: WeakKeyDictionary[Analysis, dict[str, GeometryFigure]] = WeakKeyDictionary()


def geometry_figure(analysis: Analysis, variant: str) -> GeometryFigure:
    by_variant = _kept.setdefault(analysis, {})
    if variant not in by_variant:
        by_variant[variant] = _figure(analysis, variant)
    return by_variant[variant]


def _figure(analysis: Analysis, variant: str) -> GeometryFigure:
    geometry = geometry_of(analysis, variant)
    colour = model_colour(analysis.probes.model.name)
    panels = [
        _panel(geometry, planes, [f"{name}, layer {layer}" for layer in geometry.layers], colour)
        for name, planes in (("Raw vectors", geometry.raw), ("The probe's space", geometry.probe))
    ]
    reference = geometry.reference
    if not reference:
        return GeometryFigure(geometry.labels, geometry.layers, panels, exact=True)
    shape = (
        "tree" if analysis.sentence.formalism.is_tree or analysis.formalism.has_phrases else "graph"
    )
    title = f"{'An exact' if reference.exact else 'The nearest'} embedding of the {shape}"
    panels.append(_panel(geometry, [reference], [title], REFERENCE))
    return GeometryFigure(geometry.labels, geometry.layers, panels, reference.exact)


def _panel(
    geometry: Geometry, planes: Sequence[Plane], titles: list[str], colour: str
) -> GeometryPanel:
    labels = [
        word if len(word) <= _LONGEST_LABEL else word[: _LONGEST_LABEL - 1] + "…"
        for word in geometry.labels
    ]
    width = max(_LEAST_WIDTH, round(_WIDTH_PER_ROOT_OF_WORDS * len(labels) ** 0.5))
    room = np.array([width, width * _ASPECT])
    sizes = np.array([(text_width(label, _FONT_SIZE) + 2, _LINE) for label in labels])
    fitted = [_fitted(plane.points, room) for plane in planes]
    placed = label_places(fitted, sizes, geometry.edges, room)
    frames = []
    for title, plane, points, middles in zip(titles, planes, fitted, placed, strict=True):
        ends = np.clip(points, middles - sizes / 2, middles + sizes / 2)
        far = np.linalg.norm(ends - points, axis=1, keepdims=True) > _NEEDS_A_LEADER
        places = np.hstack([points, middles, np.where(far, ends, points)]).round(1)
        frames.append(GeometryFrame(title, _note(plane), places.tolist()))
    draw = partial(_drawn, geometry, labels, room, colour)
    return GeometryPanel(draw(frames[0], titled=False), frames, planes, draw)


def _note(plane: Plane) -> str:
    if plane.kept is None:
        return "One point, so no variance to keep"
    return f"The plane keeps {plane.kept:.0%} of the variance"


def _fitted(points: np.ndarray, room: np.ndarray) -> np.ndarray:
    """Return the points centred in the room, and scaled alike along both axes to fill it."""
    low, high = points.min(axis=0), points.max(axis=0)
    spread = ((high - low) / (room - 2 * _MARGIN)).max()
    return (points - (low + high) / 2) / (spread or 1) + room / 2


def _drawn(
    geometry: Geometry,
    labels: list[str],
    room: np.ndarray,
    colour: str,
    frame: GeometryFrame,
    titled: bool,
) -> Markup:
    places = frame.places
    parts = [
        element(
            "line",
            x1=places[a][0],
            y1=places[a][1],
            x2=places[b][0],
            y2=places[b][1],
            stroke=REFERENCE,
            stroke_width=1.6,
            class_="link",
            data_words=f"{a} {b}",
        )
        for a, b in geometry.edges
    ]
    for index, (x, y, label_x, label_y, end_x, end_y) in enumerate(places):
        is_root = index == geometry.root
        parts.append(
            element(
                "g",
                element("title", geometry.labels[index]),
                element(
                    "line",
                    x1=x,
                    y1=y,
                    x2=end_x,
                    y2=end_y,
                    stroke="currentColor",
                    stroke_dasharray="2 2",
                    opacity=0.8,
                ),
                element("circle", cx=x, cy=y, r=6.5 if is_root else 4, fill=colour),
                element(
                    "text",
                    labels[index],
                    x=label_x,
                    y=label_y,
                    fill="currentColor",
                    font_weight=700 if is_root else None,
                    dominant_baseline="central",
                ),
                class_="point",
                data_words=index,
            )
        )
    if titled:
        line = partial(element, "text", x=room[0] / 2, fill="currentColor")
        parts = [
            line(frame.title, y=_LINE, font_size=16, font_weight=600),
            line(frame.note, y=_LINE + 20),
            element("g", *parts, transform=f"translate(0 {_HEADING})"),
        ]
    words = geometry.labels
    joined = "; ".join(f"{words[a]} with {words[b]}" for a, b in geometry.edges) or "no words"
    return document(
        *parts,
        width=float(room[0]),
        height=float(room[1]) + (_HEADING if titled else 0),
        description=f"The words “{' '.join(words)}” as points in a plane. Lines join {joined}.",
        font_size=_FONT_SIZE,
        text_anchor="middle",
        class_="plane",
    )
