"""One phrase tree on one side of the words, whether they run across the page or down it.

A phrase stands one level further out than the furthest phrase that it holds. Its lines fan out
within that level and then run straight, so they cross nothing.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from probing.corpus.nested import Branch
from probing.figures.arc_side import side_name
from probing.figures.arcs import LOOKS, Status
from probing.figures.phrase_trees import PhraseTree, phrase_text, round_halo
from probing.figures.svg import Markup, centred_text, in_pieces, number, text_width
from probing.glossary import glosses

_LABEL_SIZE, _SIGN_SIZE = 14, 22
_HALF_LABEL = 8  # Lines stop this far from the middle of a label.
# The usual and the least distance between levels, in a tree with labels and in one without.
_LABELLED_STEPS, _BARE_STEPS = (32, 21), (22, 9)


class _Spot(NamedTuple):
    along: float  # the sentence
    level: int  # 0 for a word
    is_labelled: bool = False


class _Axes(NamedTuple):
    edge: float  # of the words, on this side
    sign: int
    step: float
    is_down: bool

    def point(self, along: float, level: int, further: float = 0) -> tuple[float, float]:
        across = self.edge + self.sign * (level * self.step + further)
        return (across, along) if self.is_down else (along, across)


class PhraseSide:
    """`sign` is -1 before the words and 1 after them. The levels close up to fit within `most`."""

    def __init__(
        self, tree: PhraseTree, idle: frozenset[int], sign: int, most: float = float("inf")
    ) -> None:
        self._tree, self._idle, self._sign = tree, idle, sign
        levels = _levels(tree.top)
        usual, least = _LABELLED_STEPS if _has_labels(tree.top) else _BARE_STEPS
        self._step = max(least, min(usual, (most - _HALF_LABEL - 2) / levels))
        self.height = levels * self._step + _HALF_LABEL + 2

    def pieces(self, places: Sequence[float], edge: float, is_down: bool) -> list[Markup]:
        """Draw the tree from the words' `edge`. `places` are where they stand along it."""
        axes = _Axes(edge, self._sign, self._step, is_down)
        drawn: list[Markup] = []

        def add(part: Branch | int) -> _Spot:
            if isinstance(part, int):
                return _Spot(places[part], 0)
            children = tuple(add(child) for child in part.children)
            along = (children[0].along + children[-1].along) / 2
            spot = _Spot(along, 1 + max(child.level for child in children), bool(part.label))
            words = tuple(part.words)
            phrase = tuple(sorted(set(words) - self._idle))
            status = self._tree.statuses.get(phrase, "plain")
            is_changed = phrase in self._tree.changed
            drawn.append(_phrase(part.label, words, status, is_changed, spot, children, axes))
            return spot

        add(self._tree.top)
        return in_pieces("g", drawn, class_=f"tree {side_name(self._sign > 0)}")


def widened_for_labels(widths: Sequence[float], part: Branch | int) -> list[float]:
    """Return the words' widths, widened so that each phrase's label fits over its words."""
    widened = list(widths)
    if isinstance(part, int):
        return widened
    words = part.words
    for word in words:
        widened[word] = max(widened[word], text_width(part.label, _LABEL_SIZE) / len(words))
    for child in part.children:
        widened = widened_for_labels(widened, child)
    return widened


def _levels(part: Branch | int) -> int:
    return 0 if isinstance(part, int) else 1 + max(map(_levels, part.children))


def _has_labels(part: Branch | int) -> bool:
    return isinstance(part, Branch) and (bool(part.label) or any(map(_has_labels, part.children)))


@lru_cache(maxsize=1024)  # Most phrases are the same at many layers, and are drawn once.
def _phrase(
    label: str,
    words: tuple[int, ...],
    status: Status,
    is_changed: bool,
    spot: _Spot,
    children: tuple[_Spot, ...],
    axes: _Axes,
) -> Markup:
    start = axes.point(spot.along, spot.level, -_HALF_LABEL if label else 0)
    lines: list[str | float] = []
    for child in children:
        clearance = _HALF_LABEL if child.is_labelled else 0
        lines += ["M", *start, "L", *axes.point(child.along, spot.level - 1, clearance)]
        if child.level < spot.level - 1:
            lines += ["L", *axes.point(child.along, child.level, clearance)]
    x, y = axes.point(spot.along, spot.level)
    look = LOOKS["plain" if status == "found" else status]
    is_turned = axes.is_down and label
    text = centred_text(
        phrase_text(label, status),
        x,
        y,
        class_="label",
        font_size=_LABEL_SIZE if label else _SIGN_SIZE,
        font_weight=600,
        transform=f"rotate(-90 {number(x)} {number(y)})" if is_turned else None,
    )
    halos = [round_halo(x, y)] if is_changed else []
    return look.group(
        *halos,
        look.line(*lines),
        text,
        class_=f"arc {status}",
        data_words=" ".join(map(str, words)),
        data_meaning=glosses([label]) or None,
    )
