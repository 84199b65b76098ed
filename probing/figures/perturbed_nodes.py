"""A small picture of the nodes that a Worm's Eye group perturbs. Ink takes the page's colour."""

from itertools import accumulate

from probing.corpus.graph import Edge
from probing.figures import arc_layout
from probing.figures.palette import VERMILION
from probing.figures.svg import Markup, document, element, number, text_width
from probing.findings.example import Example

_WORD, _LABEL, _BOX, _LEVEL, _GAP, _MARGIN = 16, 12, 28, 26, 10, 4


def perturbed_svg(example: Example) -> str:
    widths = [
        max(text_width(word, _WORD) + 14, text_width(label, _LABEL), 70)
        for word, label in zip(example.words, example.labels, strict=True)
    ]
    rights = list(accumulate(width + _GAP for width in widths))
    centres = [right - (width + _GAP) / 2 for right, width in zip(rights, widths, strict=True)]
    spans = [(min(arc[:2]), max(arc[:2])) for arc in example.arcs]
    levels = dict(zip(example.arcs, arc_layout.levels(spans), strict=True))
    floor = _LEVEL * max(levels.values(), default=0) + _LABEL + 2 * _MARGIN
    arcs = [
        _arc(arc, centres, floor, level, arc in example.chosen_arcs)
        for arc, level in levels.items()
    ]
    words = [_word(example, i, centres[i], widths[i], floor) for i in range(len(example.words))]
    return document(
        *arcs,
        *words,
        width=rights[-1],
        height=floor + _BOX + _LABEL + 4 * _MARGIN,
        description=f"{' '.join(example.words)}. {example.description}",
        fill="currentColor",
        text_anchor="middle",
        style="max-width: 100%; height: auto",
    )


def _arc(arc: Edge, centres: list[float], floor: float, level: int, chosen: bool) -> Markup:
    side = 1 if arc.dependent > arc.head else -1
    start, end = centres[arc.head] + side * max(26 - 4 * level, 4), centres[arc.dependent]
    top, bend = floor - level * _LEVEL + 6, side * 8
    corners = (
        f"M{number(start)} {number(floor)}V{number(top + 8)}q0 -8 {bend} -8"
        f"H{number(end - bend)}q{bend} 0 {bend} 8V{number(floor - 6)}"
    )
    return element(
        "g",
        element(
            "path", d=corners, fill="none", stroke="currentColor", stroke_width=1.2 + 1.3 * chosen
        ),
        element("path", d=f"M{number(end)} {number(floor)}l-4 -7h8z"),
        element(
            "text",
            arc.label,
            x=(start + end) / 2 + 6 * side * (level == 1),
            y=top - 5,
            font_size=_LABEL,
        ),
        color=VERMILION if chosen else None,
        fill="currentColor",
        opacity=1 if chosen else 0.65,
        font_weight="bold" if chosen else None,
    )


def _word(example: Example, index: int, x: float, width: float, top: float) -> Markup:
    hit, is_node = index in example.perturbed, bool(example.labels[index])
    box = element(
        "rect", x=x - width / 2, y=top + 1, width=width, height=_BOX, rx=6,
        fill=VERMILION if hit else "none", fill_opacity=0.25, stroke_width=2.5 if hit else 1,
        stroke=VERMILION if hit else "currentColor", stroke_opacity=1 if hit else 0.35 * is_node,
    )  # fmt: skip
    return element(
        "g",
        box,
        element("text", example.words[index], x=x, y=top + _BOX - 7, font_size=_WORD),
        element("text", example.labels[index], x=x, y=top + _BOX + _LABEL + 6, font_size=_LABEL),
        class_="perturbed" if hit else None,
        font_weight="bold" if hit else None,
    )
