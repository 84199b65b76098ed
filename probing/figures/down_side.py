"""One tree's arcs, to the left or the right of words that run down the page.

An arc's label stands level with its dependent, between the arrowhead and the word:

    ╭─▶ nsubj  Owls ◀─╮
    ╰──  root  hunt ──╯
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from probing.figures import arc_layout
from probing.figures.arc_side import arc_group, look_of, root_group, root_text, side_name
from probing.figures.arcs import ARROW, CROSS, LABEL_SIZE, Arc, ArcLook, Status, Tree, cross
from probing.figures.plate_told import arc_told
from probing.figures.svg import Markup, element, in_pieces, number, spaced, text_width

LABEL_LINE = 14
_STEP, _LEAST_STEP, _FIRST_STEP, _SHOULDER, _ROOT_WIDTH = 22, 6, 7, 9, 22


def labels_width(tree: Tree) -> float:
    """Return the width of the column that holds a tree's labels."""
    if not tree.is_labelled:
        return 0
    texts = [root_text(tree.root_status), *(arc.text for arc in tree.arcs)]
    return max(text_width(text, LABEL_SIZE) for text in texts) + 3


class DownSide:
    """`sign` is -1 at the left and 1 at the right. `labels` is the width of the labels' column.

    A tree that would be wider than `most` has its arcs closer together, as far as they stay clear.
    `is_second` is for the tree that would stand below the words if they ran across.
    """

    def __init__(self, tree: Tree, sign: int, labels: float, most: float, is_second: bool) -> None:
        self._tree, self._sign, self._labels, self._is_second = tree, sign, labels, is_second
        self._spans = [arc.span for arc in tree.arcs]
        self._levels = arc_layout.levels(self._spans)
        fixed = labels + _FIRST_STEP + (ARROW if labels or tree.root is None else _ROOT_WIDTH)
        deepest = max(self._levels, default=1)
        self._step = max(_LEAST_STEP, min(_STEP, (most - fixed) / deepest))
        self.height = fixed + deepest * self._step  # measured away from the words

    def pieces(
        self, words: Sequence[str], ys: Sequence[float], heights: Sequence[float], edge: float
    ) -> list[Markup]:
        """Draw the arcs from the words' `edge`. `ys` and `heights` are those of the words' rows."""
        tree, sign = self._tree, self._sign
        room = [height - 12 for height in heights]
        ports, root_port = arc_layout.ports(self._spans, self._levels, room, tree.root)
        ends = [
            (ys[a] + upper, ys[b] + lower)
            for (a, b), (upper, lower) in zip(self._spans, ports, strict=True)
        ]
        x = edge + sign * self._labels
        reaches = [_FIRST_STEP + self._step * level for level in self._levels]
        label_ys = self._label_ys(ends, ys)
        arcs = []
        for arc, pair, reach, label_y in zip(tree.arcs, ends, reaches, label_ys, strict=True):
            look, told = look_of(arc.status, self._is_second), arc_told(arc, tree, words)
            arcs.append(_arc(arc, look, told, pair, x, sign * reach, (edge, label_y)))
        if tree.root is not None:
            spans = zip(self._spans, reaches, strict=True)
            near = (reach for (first, last), reach in spans if first <= tree.root <= last)
            reach = max(near, default=_FIRST_STEP + self._step) + 6
            label_at = (edge, ys[tree.root]) if self._labels else None
            y = ys[tree.root] + root_port
            look = look_of(tree.root_status, self._is_second)
            arcs.append(_root(tree.root, tree.root_status, look, x, y, sign * reach, label_at))
        return in_pieces("g", arcs, class_=side_name(self._is_second))

    def _label_ys(self, ends: list[tuple[float, float]], ys: Sequence[float]) -> list[float]:
        """Return where each label stands. A word with several heads has a line for each."""
        tips = defaultdict(list)
        for index, (arc, (upper, lower)) in enumerate(zip(self._tree.arcs, ends, strict=True)):
            if arc.label:
                tips[arc.dependent].append((lower if arc.dependent > arc.head else upper, index))
        label_ys = [0.0] * len(ends)
        for word, arriving in tips.items():
            first = ys[word] - LABEL_LINE * (len(arriving) - 1) / 2
            if word == self._tree.root:
                first = ys[word] + LABEL_LINE  # The word "root" has the middle of the row.
            for line, (_, index) in enumerate(sorted(arriving)):
                label_ys[index] = first + LABEL_LINE * line
        return label_ys


@lru_cache(maxsize=1024)  # Most arcs are the same at many layers, and are drawn once.
def _arc(
    arc: Arc,
    look: ArcLook,
    told: str,
    ends: tuple[float, float],
    x: float,
    reach: float,
    label_at: tuple[float, float],
) -> Markup:
    upper, lower = ends
    sign = 1 if reach > 0 else -1
    crest, middle = x + reach, (upper + lower) / 2
    is_crossed = arc.status == "wrong" and not arc.label
    gap = min(2 * CROSS + 7, lower - upper) if is_crossed else 0
    tip = lower if arc.dependent > arc.head else upper
    bend = min(_SHOULDER, (lower - upper - gap) / 2)
    shoulder = crest - sign * min(_SHOULDER, abs(reach) - ARROW)
    steps: list[str | float] = []
    for end, inward in ((upper, 1), (lower, -1)):
        steps += ["M", x + sign * ARROW if arc.directed and end == tip else x, end]
        steps += ["H", shoulder, "Q", crest, end, crest, end + inward * bend]
        steps += ["V", middle - inward * gap / 2]
    mark = None
    if arc.label:
        mark = look.label(arc.text, *label_at, text_anchor=_anchor(sign))
    elif is_crossed:
        mark = cross(crest, middle)
    return arc_group(arc, look, told, steps, _arrowhead(x, tip, sign), mark)


@lru_cache(maxsize=128)
def _root(
    word: int,
    status: Status,
    look: ArcLook,
    x: float,
    y: float,
    reach: float,
    label_at: tuple[float, float] | None,
) -> Markup:
    """Draw the root's arrow. With no column of labels, its own stands upright at the far end."""
    sign = 1 if reach > 0 else -1
    if label_at:
        label = look.label(root_text(status), *label_at, text_anchor=_anchor(sign))
    else:
        end = x + reach + sign * 8
        turn = f"rotate(-90 {number(end)} {number(y)})"
        label = look.label(root_text(status), end, y, transform=turn)
    line = look.line("M", x + sign * ARROW, y, "H", x + reach)
    return root_group(word, status, look, [line, _arrowhead(x, y, sign), label])


def _anchor(sign: int) -> str:
    return "start" if sign > 0 else "end"


def _arrowhead(x: float, y: float, sign: int) -> Markup:
    base = x + sign * ARROW
    return element(
        "polygon", points=spaced([x, y, base, y - 3.4, base, y + 3.4]), fill="currentColor"
    )
