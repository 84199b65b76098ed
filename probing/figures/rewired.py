"""A rewired sentence: its tree above the one that the probe now reads, and the blank's chances."""

import math

from probing.figures.arcs import Arc, Diagram, Tree
from probing.figures.palette import GREY, PROBE
from probing.figures.svg import Markup, document, element, text_width
from probing.sentence.rewired import Rewired, Shift, chance_text

_WIDTH, _ROW, _SIZE, _KEY_SIZE = 440, 27, 16, 13


def rewired_diagram(
    result: Rewired, title: str, other: Rewired | None = None, with_probe: bool = True
) -> Diagram:
    """Return the edit's tree, above the one that the probe reads if `with_probe` is set.

    Arcs that the `other` reading lacks are marked. No arc has a label, since an edit uses none.
    """
    edit, tree = result.edit, result.edit.tree
    others = (other or result).edit.heads
    arcs = [
        Arc(head, word, "plain", changed=others[word] != head + 1) for head, word, _ in tree.edges
    ]
    wanted = {arc.span for arc in arcs}
    read = [
        Arc(*edge, "right" if edge in wanted else "wrong", directed=False)
        for edge in result.probe_edges
    ]
    below = Tree("The probe now reads", read, None, agreement_only=True) if with_probe else None
    return Diagram(edit.words, Tree(title, arcs, None), below, marked=frozenset({edit.blank}))


def chances_svg(result: Rewired) -> Markup:
    """Draw each candidate's chance among all words: a bar after the edit, and a tick before it.

    A candidate also has the controls' range. If the model prefers another word, that has a row too.
    """
    before, after = result.top_before | result.before, dict(result.after)
    if result.favourite:
        after[result.favourite] = result.top_after[result.favourite]
    left = min(max(text_width(word, _SIZE) for word in after), 150) + 10

    def at(chance: float) -> float:
        return left + chance * (_WIDTH - left - 58)

    parts, told = [], []
    for row, (word, chance) in enumerate(after.items()):
        y = _ROW * row + 14
        is_candidate = word in result.after
        parts += [
            _text(word, left - 8, y, _SIZE, text_anchor="end"),
            _box(at(0), at(1), y, 22, fill=GREY, opacity=0.1),
        ]
        if is_candidate:
            controls = [each[word] for each in result.controls]
            low, high = min(controls), max(controls)
            parts.append(_range(at(low), at(high), y))
            told.append(
                f"{word}: {chance_text(chance)} after the edit, {chance_text(before[word])} before "
                f"it, and {chance_text(low)} to {chance_text(high)} after random edits."
            )
        else:
            told.append(f"The model prefers {word}: {chance_text(chance)} after the edit.")
        parts.append(
            _box(at(0), at(chance), y, 10, fill=PROBE, opacity=1 if is_candidate else 0.45)
        )
        if word in before:
            parts.append(_tick(at(before[word]), y))
        parts.append(_text(chance_text(chance), at(1) + 8, y, _SIZE, font_weight=600))
    left, y = min(left, 80), _ROW * len(after) + 12
    parts += [
        _box(left, left + 20, y, 10, fill=PROBE),
        _text("after the edit", left + 26, y, _KEY_SIZE),
        _tick(left + 128, y, 14),
        _text("before", left + 136, y, _KEY_SIZE),
        _range(left + 196, left + 216, y, 14),
        _text(f"{len(result.controls)} random edits", left + 222, y, _KEY_SIZE),
    ]
    return document(*parts, width=_WIDTH, height=y + 10, description=" ".join(told), class_="odds")


def shift_svg(shift: Shift) -> Markup:
    """Draw the edit's shift and each control's as dots on one axis."""
    own = shift.end - shift.start
    left, right = 16, _WIDTH - 16
    reach = math.ceil(10 * max(0.05, abs(own), *map(abs, shift.controls))) / 10

    def at(move: float) -> float:
        return left + (move + reach) / (2 * reach) * (right - left)

    def note(text: str, x: float, y: float, **look: str | float) -> Markup:
        half = text_width(text, _KEY_SIZE) / 2
        x = min(max(x, half), _WIDTH - half)
        return _text(text, x, y, _KEY_SIZE, text_anchor="middle", **look)

    parts = [_box(left, right, 26, 1, fill=GREY), _tick(at(0), 26, 16)]
    parts += [
        element("circle", cx=at(move), cy=26, r=5, fill=GREY, opacity=0.6)
        for move in shift.controls
    ]
    parts += [
        element("circle", cx=at(own), cy=26, r=7, fill=PROBE),
        note("the edit", at(own), 9, font_weight=600),
        note(f"−{100 * reach:.0f}", left, 44),
        note("0", at(0), 44),
        note(f"+{100 * reach:.0f} points", right, 44),
        element("circle", cx=left + 62, cy=44, r=5, fill=GREY, opacity=0.6),
        _text("a random edit", left + 72, 44, _KEY_SIZE),
    ]
    return document(*parts, width=_WIDTH, height=52, description=shift.told("The edit"))


def _text(text: str, x: float, y: float, size: int, **look: str | float) -> Markup:
    return element(
        "text",
        text,
        x=x,
        y=y,
        font_size=size,
        fill="currentColor",
        dominant_baseline="central",
        **look,
    )


def _box(left: float, right: float, y: float, height: float, **look: str | float) -> Markup:
    return element("rect", x=left, y=y - height / 2, width=right - left, height=height, **look)


def _range(left: float, right: float, y: float, height: float = 22) -> Markup:
    return _box(left, max(right, left + 1), y, height, fill=GREY, opacity=0.5)


def _tick(x: float, y: float, height: float = 24) -> Markup:
    return _box(x - 1, x + 1, y, height, fill="currentColor")
