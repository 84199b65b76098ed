"""The lessons' own small pictures. Ink takes the page's colour, and a mark is also set in bold."""

import math
from collections.abc import Collection, Sequence
from itertools import accumulate, combinations, pairwise

import numpy as np

from probing.figures.palette import GREY, PROBE, VERMILION
from probing.figures.svg import Markup, centred_text, document, element, number, text_width

_WORD, _VALUE, _TITLE = 18, 16, 15
_CELL_WIDTH, _CELL_HEIGHT = 50, 36
_TAG_WIDTH = 76
_ROD, _HUB = 175, np.array([225, 105])


def table_svg(
    title: str,
    words: Sequence[str],
    cells: dict[tuple[int, int], str],
    marked: Collection[tuple[int, int]],
) -> Markup:
    """Draw a cell for each pair (left, right) of words. A pair that `cells` lacks is blank."""
    left = max(text_width(word, _VALUE) for word in words[1:]) + 10
    parts = [centred_text(title, x=4, y=14, font_weight=600, text_anchor="start")]
    top, foot = 34, 34 + _CELL_HEIGHT * (len(words) - 1)
    for place, (column, row) in enumerate(pairwise(words)):
        x, y = left + _CELL_WIDTH * (place + 0.5), top + _CELL_HEIGHT * (place + 0.5)
        parts.append(centred_text(column, x=x, y=foot + 14))
        parts.append(centred_text(row, x=left - 8, y=y, text_anchor="end"))
    for pair in combinations(range(len(words)), 2):
        x, y = left + _CELL_WIDTH * pair[0], top + _CELL_HEIGHT * (pair[1] - 1)
        is_marked = pair in marked
        parts += [
            element(
                "rect",
                x=x + 2,
                y=y + 2,
                width=_CELL_WIDTH - 4,
                height=_CELL_HEIGHT - 4,
                rx=5,
                fill=PROBE if is_marked else GREY,
                fill_opacity=0.3 if is_marked else 0.13,
                stroke=PROBE if is_marked else None,
                stroke_width=2,
            ),
            centred_text(
                cells.get(pair, ""),
                x=x + _CELL_WIDTH / 2,
                y=y + _CELL_HEIGHT / 2,
                font_weight=700 if is_marked else None,
            ),
        ]
    told = "; ".join(f"{words[a]} and {words[b]}, {cell}" for (a, b), cell in cells.items())
    width = left + _CELL_WIDTH * (len(words) - 1) + 4
    return _picture(parts, width, foot + 28, f"Table. {title}: {told}.", _VALUE)


def bars_svg(
    title: str,
    labels: Sequence[str],
    values: Sequence[float],
    ceiling: float,
    marked: Collection[int] = (),
    rivals: Collection[int] = (),
    height: float = 220,
    digits: int = 2,
) -> Markup:
    """Draw a bar over each label. `ceiling` fills `height`, so a film's frames share a scale."""
    widths = [max(text_width(label, _WORD) + 8, 50) for label in labels]
    rights = list(accumulate(widths))
    width = max(rights[-1], text_width(title, _TITLE)) + 8
    floor = height + 52
    parts = [centred_text(title, x=4, y=14, font_size=_TITLE, font_weight=600, text_anchor="start")]
    for place, (label, value) in enumerate(zip(labels, values, strict=True)):
        x = (width - rights[-1]) / 2 + rights[place] - widths[place] / 2
        rise = max(height * value / ceiling, 1)
        if place in marked:
            colour = PROBE
        elif place in rivals:
            colour = VERMILION
        else:
            colour = GREY
        parts.append(
            element(
                "g",
                element(
                    "rect",
                    x=x - 17,
                    y=floor - rise,
                    width=34,
                    height=rise,
                    rx=3,
                    fill=colour,
                    fill_opacity=1 if place in marked else 0.35,
                    stroke=VERMILION if place in rivals else None,
                    stroke_width=2,
                    stroke_dasharray="5 3",
                ),
                centred_text(f"{value:.{digits}f}", x=x, y=floor - rise - 12, font_size=_VALUE),
                centred_text(label, x=x, y=floor + 16),
                font_weight=700 if place in marked else None,
            )
        )
    told = ", ".join(f"{label} {v:.{digits}f}" for label, v in zip(labels, values, strict=True))
    return _picture(parts, width, floor + 32, f"Bars. {title}: {told}.", _WORD)


def tags_svg(title: str, words: Sequence[str], tags: Sequence[str], marked: int) -> Markup:
    """Draw each word over its tag. The columns are of one width, so no word moves in a film."""
    parts = [centred_text(title, x=4, y=14, font_size=_TITLE, font_weight=600, text_anchor="start")]
    for place, (word, tag) in enumerate(zip(words, tags, strict=True)):
        x = _TAG_WIDTH * (place + 0.5)
        is_marked = place == marked
        box = element(
            "rect",
            x=x - _TAG_WIDTH / 2 + 4,
            y=80,
            width=_TAG_WIDTH - 8,
            height=_CELL_HEIGHT,
            rx=5,
            fill=PROBE if is_marked else GREY,
            fill_opacity=0.3 if is_marked else 0.13,
        )
        label = centred_text(tag, x=x, y=80 + _CELL_HEIGHT / 2, font_size=_VALUE)
        word_above = centred_text(word, x=x, y=60)
        parts.append(element("g", box, word_above, label, font_weight=700 if is_marked else None))
    told = ", ".join(f"{word} {tag}" for word, tag in zip(words, tags, strict=True))
    return _picture(parts, _TAG_WIDTH * len(words), 130, f"{title}: {told}.", _WORD)


def umbrella_svg(head: str, dependents: Sequence[str], tips: np.ndarray) -> Markup:
    """Draw three rods from one head, seen from a little above. A tip is (right, nearer, down)."""
    tilt = math.radians(30)
    ends = tips @ np.array([[1, 0], [0, math.sin(tilt)], [0, math.cos(tilt)]]) * _ROD + _HUB
    parts = [
        element(
            "polygon",
            points=" ".join(map(number, ends.flat)),
            fill=PROBE,
            fill_opacity=0.1,
            stroke=PROBE,
            stroke_width=2.5,
            stroke_dasharray="7 5",
            stroke_linejoin="round",
        )
    ]
    for word, end in zip(dependents, ends, strict=True):
        outwards = (end - ends.mean(axis=0)) / np.linalg.norm(end - ends.mean(axis=0))
        label, middle = end + outwards * (36, 22), (end + _HUB) / 2
        parts += [
            element(
                "line",
                x1=_HUB[0],
                y1=_HUB[1],
                x2=end[0],
                y2=end[1],
                stroke="currentColor",
                stroke_width=3,
            ),
            element("circle", cx=end[0], cy=end[1], r=7, fill=PROBE),
            centred_text(word, x=label[0], y=label[1]),
            element("circle", cx=middle[0], cy=middle[1], r=10, fill="#5F6570"),
            centred_text("1", x=middle[0], y=middle[1], fill="white", font_size=14),
        ]
    parts.append(element("circle", cx=_HUB[0], cy=_HUB[1], r=8))
    parts.append(centred_text(head, x=_HUB[0] - 14, y=_HUB[1] - 24, font_weight=700))
    apart = np.linalg.norm(tips[0] - tips[1])
    told = f"{', '.join(dependents)} are each 1 from {head}, and {apart:.2f} from one another."
    return _picture(parts, 410, 315, f"Four points in space. {told}", 20)


def _picture(
    parts: Sequence[Markup], width: float, height: float, description: str, size: float
) -> Markup:
    return document(
        *parts,
        width=width,
        height=height,
        description=description,
        fill="currentColor",
        font_size=size,
        class_="sketch",
    )
