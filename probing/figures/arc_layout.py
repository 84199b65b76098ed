"""Where the arcs of a diagram go. Longer arcs pass over the shorter ones that they overlap.

╭───────── level 2 ─────────╮
│ ╭─ level 1 ─╮ ╭─ level 1 ─╮ │      Ends that meet at a word stand side by side,
Owls         hunt          mice      the highest in the middle, so nested arcs never cross.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise

Span = tuple[int, int]  # two different words, the left one first

_PORT_STEP = 7.0
_WORD_GAP = 16.0


def levels(spans: Sequence[Span]) -> list[int]:
    """Return each span's level, from 1. A span lies above the shorter ones that it overlaps."""
    highest: dict[int, int] = defaultdict(int)  # over the gap that follows each word
    found = [0] * len(spans)
    for index in sorted(range(len(spans)), key=lambda i: spans[i][1] - spans[i][0]):
        gaps = range(*spans[index])
        found[index] = 1 + max(highest[gap] for gap in gaps)
        highest.update(dict.fromkeys(gaps, found[index]))
    return found


def ports(
    spans: Sequence[Span], heights: Sequence[int], widths: Sequence[float], root: int | None
) -> tuple[list[tuple[float, float]], float]:
    """Return the offsets of each span's two ends, and that of the root's arrow.

    An offset is measured from the middle of the word at which the line ends.
    """
    meeting: dict[int, list[tuple[float, int, int]]] = defaultdict(list)
    for index, ((left, right), height) in enumerate(zip(spans, heights, strict=True)):
        meeting[left].append((1 / height, index, 0))
        meeting[right].append((-1 / height, index, 1))
    if root is not None:
        meeting[root].append((0, -1, 0))
    offsets = {}
    for word, ends in meeting.items():
        step = min(_PORT_STEP, (widths[word] + _WORD_GAP / 2) / len(ends))
        for place, (_, index, side) in enumerate(sorted(ends)):
            offsets[index, side] = step * (place - (len(ends) - 1) / 2)
    return [(offsets[i, 0], offsets[i, 1]) for i in range(len(spans))], offsets.get((-1, 0), 0)


def centres(widths: Sequence[float], spans: Sequence[Span], room: Sequence[float]) -> list[float]:
    """Return the middle of each word, with the words spread until every span has its `room`."""
    steps = [(left + right) / 2 + _WORD_GAP for left, right in pairwise(widths)]
    for (left, right), needed in sorted(
        zip(spans, room, strict=True), key=lambda s: s[0][1] - s[0][0]
    ):
        lack = needed - sum(steps[left:right])
        if lack > 0:
            steps[left:right] = [step + lack / (right - left) for step in steps[left:right]]
    return list(accumulate(steps, initial=widths[0] / 2))


def label_place(left: float, right: float, width: float, crossing: Sequence[float]) -> float:
    """Return the x of an arc's label.

    That is the arc's middle. If another line crosses there, it is the middle of the longest free
    stretch, provided that the label fits in it.
    """
    middle = (left + right) / 2
    if all(abs(x - middle) > width / 2 for x in crossing):
        return middle
    start, stop = max(
        pairwise(sorted([left, *crossing, right])), key=lambda ends: ends[1] - ends[0]
    )
    return (start + stop) / 2 if stop - start >= width else middle
