"""Lays a graph out in layers, root on top (Sugiyama's method).

Every edge is a chain of boxes, one in each row that it passes, and one of them holds its label.
Boxes in a row never overlap, so neither do nodes, labels and the lines that run past them.

    row 0        want-01
    row 1     ARG0     ARG1
    row 2       |     go-02
    row 3       |     ARG0
    row 4         boy
"""

from bisect import bisect, insort
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from random import Random
from statistics import fmean, median

from probing.corpus.amr.nesting import spanning_links

_GAP = 12.0
_STARTS = 12
_ORDER_SWEEPS = 6
_PLACE_SWEEPS = 24


@dataclass(eq=False)
class Box:
    row: int
    width: float
    x: float = 0.0  # of the centre
    above: list["Box"] = field(default_factory=list, repr=False)
    below: list["Box"] = field(default_factory=list, repr=False)


@dataclass
class GraphLayout:
    nodes: list[Box]
    chains: list[list[Box]]  # for each link, from its upper node to its lower one
    labels: list[Box]
    width: float
    rows: int


def lay_out(
    node_widths: Sequence[float],
    links: Sequence[tuple[int, int]],
    label_widths: Sequence[float],
    root: int,
) -> GraphLayout:
    """Place the nodes and labels. Each link joins two different nodes, and cycles are allowed."""
    downward, levels = _levels(len(node_widths), links, root)
    nodes = [Box(2 * level, width) for level, width in zip(levels, node_widths, strict=True)]
    chains, labels = [], []
    for (upper, lower), width in zip(downward, label_widths, strict=True):
        between = [Box(row, 0.0) for row in range(nodes[upper].row + 1, nodes[lower].row)]
        labels.append(between[len(between) // 4 * 2])  # the middle one of those in a label row
        labels[-1].width = width
        chains.append([nodes[upper], *between, nodes[lower]])
        for top, bottom in pairwise(chains[-1]):
            top.below.append(bottom)
            bottom.above.append(top)
    rows = _untangle(nodes)
    return GraphLayout(nodes, chains, labels, _place(rows), len(rows))


def boxes_needed(count: int, links: Sequence[tuple[int, int]], root: int) -> int:
    """Count a layout's boxes, which measure its work: a long link needs many of them."""
    downward, levels = _levels(count, links, root)
    return count + sum(2 * (levels[lower] - levels[upper]) - 1 for upper, lower in downward)


def _levels(
    count: int, links: Sequence[tuple[int, int]], root: int
) -> tuple[list[tuple[int, int]], list[int]]:
    """Return each link as (upper node, lower node), and each node's level."""
    rank = _walk_order(count, links, root)
    downward = [(a, b) if rank[a] < rank[b] else (b, a) for a, b in links]
    levels = [0] * count
    for upper, lower in sorted(downward, key=lambda link: rank[link[0]]):
        levels[lower] = max(levels[lower], levels[upper] + 1)
    return downward, levels


def _walk_order(count: int, links: Sequence[tuple[int, int]], root: int) -> list[int]:
    """Rank the nodes so that links mostly run downward, and every node hangs from one.

    The first links that join all the nodes are the graph's nesting, and always run downward. A
    later link does too, unless that would close a cycle.
    """
    touching: list[list[int]] = [[] for _ in range(count)]
    for index, link in enumerate(links):
        for node in link:
            touching[node].append(index)
    below: list[list[int]] = [[] for _ in range(count)]
    nesting = set(spanning_links(count, links))
    queue, seen = [root], {root}
    for node in queue:
        for index in touching[node]:
            other = sum(links[index]) - node
            if index in nesting and other not in seen:
                seen.add(other)
                queue.append(other)
                below[node].append(other)
    for index, (head, dependent) in enumerate(links):
        if index not in nesting and head not in _reach(below, dependent):
            below[head].append(dependent)
    waiting = [0] * count
    for lowers in below:
        for lower in lowers:
            waiting[lower] += 1
    order = [node for node in range(count) if not waiting[node]]
    for node in order:
        for lower in below[node]:
            waiting[lower] -= 1
            if not waiting[lower]:
                order.append(lower)
    return sorted(range(count), key=order.__getitem__)


def _reach(below: list[list[int]], start: int) -> set[int]:
    queue, seen = [start], {start}
    for node in queue:
        fresh = set(below[node]) - seen
        seen |= fresh
        queue += fresh
    return seen


def _untangle(nodes: list[Box]) -> list[list[Box]]:
    """Return the rows, with siblings in the text's order unless another has fewer crossings."""
    best = _order(_first_order(nodes, None))
    rng = Random(0)
    for _ in range(_STARTS):
        if _crossings(best):
            best = min(best, _order(_first_order(nodes, rng)), key=_crossings)
    return best


def _first_order(nodes: list[Box], rng: Random | None) -> list[list[Box]]:
    """Fill the rows depth first, which draws a tree with no crossing."""
    rows: list[list[Box]] = [[] for _ in range(max(node.row for node in nodes) + 1)]
    tangled = _above_joins(nodes) if rng else set()
    stack, seen = [node for node in nodes if not node.above], set()
    while stack:
        box = stack.pop()
        if box not in seen:
            seen.add(box)
            rows[box.row].append(box)
            below = box.below[::-1]
            if rng and box in tangled:
                rng.shuffle(below)
            stack += below
    return rows


def _above_joins(nodes: list[Box]) -> set[Box]:
    """Return the boxes above nodes with several parents. Only their order can undo a crossing."""
    queue, found = [node for node in nodes if len(node.above) > 1], set[Box]()
    for box in queue:
        queue += [upper for upper in box.above if upper not in found]
        found.update(box.above)
    return found


def _order(rows: list[list[Box]]) -> list[list[Box]]:
    """Sort each row by the places of its neighbours, down and up, and return the best result."""
    best, fewest = list(rows), _crossings(rows)
    for sweep in range(_ORDER_SWEEPS):
        if not fewest:
            break
        is_down = sweep % 2 == 0
        for index in range(1, len(rows)) if is_down else range(len(rows) - 2, -1, -1):
            rows[index] = _sorted_by(rows[index], rows[index + (-1 if is_down else 1)], is_down)
        count = _crossings(rows)
        if count < fewest:
            best, fewest = list(rows), count
    return best


def _sorted_by(row: list[Box], fixed: list[Box], is_down: bool) -> list[Box]:
    """Sort a row by its neighbours in the fixed row. A box with none there keeps its place."""
    place = {box: index for index, box in enumerate(fixed)}
    keys: dict[Box, float] = {}
    for box in row:
        neighbours = box.above if is_down else box.below
        if neighbours:
            keys[box] = fmean(place[other] for other in neighbours)
    moved = iter(sorted(keys, key=keys.__getitem__))
    return [next(moved) if box in keys else box for box in row]


def _crossings(rows: list[list[Box]]) -> int:
    count = 0
    for upper, lower in pairwise(rows):
        place = {box: index for index, box in enumerate(lower)}
        ends: list[int] = []
        for box in upper:
            for end in sorted(place[other] for other in box.below):
                count += len(ends) - bisect(ends, end)
                insort(ends, end)
    return count


def _place(rows: list[list[Box]]) -> float:
    """Move each box toward its neighbours, and return the width of the whole layout."""
    for row in rows:
        _settle(row, [0.0] * len(row))
    for sweep in range(_PLACE_SWEEPS):
        for row in rows if sweep % 2 else reversed(rows):
            _settle(row, [_wish(box, from_above=bool(sweep % 2)) for box in row])
    for row in (*reversed(rows), *rows):
        _settle(row, [fmean(b.x for b in (*box.above, *box.below) or [box]) for box in row])
    left = min(row[0].x - row[0].width / 2 for row in rows)
    for row in rows:
        for box in row:
            box.x -= left
    return max(row[-1].x + row[-1].width / 2 for row in rows)


def _wish(box: Box, from_above: bool) -> float:
    """Return the x at which a box would best stand: the median of its neighbours on one side."""
    others = (box.above if from_above else box.below) or box.above or [box]
    return median(other.x for other in others)


def _settle(row: list[Box], wishes: list[float]) -> None:
    """Move a row's boxes as near to their wishes as their order and the gaps allow.

    The places are the least-squares ones, found by pooling adjacent violators.
    """
    offsets = [0.0, *accumulate((a.width + b.width) / 2 + _GAP for a, b in pairwise(row))]
    pools: list[tuple[float, int]] = []
    for wish, offset in zip(wishes, offsets, strict=True):
        total, size = wish - offset, 1
        while pools and pools[-1][0] / pools[-1][1] > total / size:
            last_total, last_size = pools.pop()
            total, size = total + last_total, size + last_size
        pools.append((total, size))
    starts = (total / size for total, size in pools for _ in range(size))
    for box, start, offset in zip(row, starts, offsets, strict=True):
        box.x = start + offset
