"""An AMR as a picture: the graph in layers, and its sentence beneath.

Each `.node` and `.word` has `data-words`, its word indices. A page links them on hover by adding
the class `lit`. Lines and text take the page's colour, so that one picture serves both themes.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from math import ceil

from probing.corpus.amr.nesting import reentrant_edges
from probing.corpus.graph import Edge, Graph
from probing.errors import ProbingError
from probing.figures.graph_layout import Box, GraphLayout, boxes_needed, lay_out
from probing.figures.palette import BLUE, PURPLE, SKY
from probing.figures.svg import (
    Markup,
    centred_text,
    document,
    element,
    line_path,
    number,
    text_width,
)
from probing.glossary import glosses
from probing.limits import MAX_DRAWN_BOXES, MAX_DRAWN_EDGES, MAX_DRAWN_NODES, MAX_WORDS

_NODE_SIZE, _ROLE_SIZE, _WORD_SIZE, _INDEX_SIZE = 14, 12, 15, 10
_NODE_HEIGHT, _ROLE_HEIGHT, _WORD_HEIGHT = 26, 16, 26
_ROW, _WORD_ROW, _MARGIN = 42, 46, 12
_PADDING, _WORD_GAP, _LOOP = 10, 4, 22
_NARROWEST_SENTENCE = 640  # a sentence wraps at the graph's width, but not below this
_ARROW = 7
_TINT = 0.14  # the opacity of the box of an aligned node or word

# A page's inline SVG shares its style sheet, so every rule is confined to this picture's class.
_HOVER_STYLE = f"""
.amr .node.lit {{ opacity: 1 }}
.amr .node.lit rect, .amr .word.lit rect {{
  fill-opacity: .55; stroke: {BLUE}; stroke-width: 2.5
}}
"""

Point = tuple[float, float]


def why_not_drawn(graph: Graph) -> str:
    """Return why the graph is too large or dense to draw, or an empty string if it is not."""
    nodes, edges, words = len(graph.nodes), len(graph.edges), len(graph.words)
    links = [(edge.head, edge.dependent) for edge in graph.edges if edge.head != edge.dependent]
    if nodes > MAX_DRAWN_NODES or words > MAX_WORDS:
        fault = "large"
    elif edges > MAX_DRAWN_EDGES or boxes_needed(nodes, links, graph.root) > MAX_DRAWN_BOXES:
        fault = "dense"
    else:
        return ""
    return (
        f"With {nodes:,} nodes, {edges:,} edges and {words:,} words, the graph is too {fault} to "
        "draw. To see a part of it, give that part alone."
    )


def amr_svg(graph: Graph) -> Markup:
    """Draw the graph above its sentence. A graph that is too large or dense is refused."""
    reason = why_not_drawn(graph)
    if reason:
        raise ProbingError(reason)
    loops: dict[int, list[str]] = defaultdict(list)
    for edge in graph.edges:
        if edge.head == edge.dependent:
            loops[edge.head].append(edge.label)
    links = [(i, edge) for i, edge in enumerate(graph.edges) if edge.head != edge.dependent]
    widths = [
        max(text_width(n.label, _NODE_SIZE), _PADDING * 2) + 2 * _PADDING for n in graph.nodes
    ]
    layout = lay_out(
        # A loop hangs on the right. Room on both sides keeps the node in the middle of its box.
        [width + 2 * _loop_width(loops[node]) for node, width in enumerate(widths)],
        [(edge.head, edge.dependent) for _, edge in links],
        [text_width(edge.label, _ROLE_SIZE) for _, edge in links],
        graph.root,
    )
    lines = _wrap(graph.words, max(layout.width, _NARROWEST_SENTENCE))
    width = max([layout.width, *(_line_width(graph, line) for line in lines)]) + 2 * _MARGIN
    bottom = _y(layout.rows - 1) + _NODE_HEIGHT / 2
    reentrant = reentrant_edges(graph)
    ports = _ports(layout, widths)
    drawing = [
        _edge(edge, index in reentrant, layout, link, ports)
        for link, (index, edge) in enumerate(links)
    ]
    for node, box in enumerate(layout.nodes):
        if loops[node]:
            drawing.append(_loop(box, widths[node], loops[node]))
        drawing.append(_node(graph, node, box, widths[node]))
    return document(
        element("style", _HOVER_STYLE),
        element("g", *drawing, transform=f"translate({number((width - layout.width) / 2)} 0)"),
        *_sentence(graph, lines, width, top=bottom + _ROW),
        width=width,
        height=bottom + _MARGIN + (_ROW / 2 + len(lines) * _WORD_ROW if lines else 0),
        description=describe(graph),
        class_="amr",
    )


def describe(graph: Graph) -> str:
    """Return the picture in words, for a screen reader."""
    labels = [node.label for node in graph.nodes]
    sentence = f" of “{' '.join(graph.words)}”" if graph.words else ""
    edges = "".join(
        f" {labels[head]} has {role} {labels[dependent]}." for head, dependent, role in graph.edges
    )
    return f"AMR graph{sentence}, with the root {labels[graph.root]}.{edges}"


def _y(row: int) -> float:
    return _MARGIN + _NODE_HEIGHT / 2 + row * _ROW


def _node(graph: Graph, index: int, box: Box, width: float) -> Markup:
    node, y = graph.nodes[index], _y(box.row)
    words = [word for word in node.words if word < len(graph.words)]
    name = f"{node.variable} / {node.label}" if node.variable else node.label
    said = " ".join(graph.words[word] for word in words) or "no word"
    classes = "node root" if index == graph.root else "node"
    if not words:
        classes += " unaligned"
    box_shape = _rect(
        box.x,
        y,
        width,
        _NODE_HEIGHT,
        rx=_NODE_HEIGHT / 2 if node.variable else 2,
        fill_opacity=_TINT if words else 0,
        stroke=BLUE if words else "currentColor",
        stroke_width=3 if index == graph.root else 1.5,
        stroke_dasharray=None if words else "2 3",
    )
    return element(
        "g",
        element("title", f"{name}: {said}"),
        box_shape,
        centred_text(node.label, x=box.x, y=y, font_size=_NODE_SIZE),
        class_=classes,
        opacity=None if words else 0.55,
        data_node=index,
        data_words=" ".join(map(str, words)),
    )


def _rect(x: float, y: float, width: float, height: float, **look: str | float | None) -> Markup:
    return element(
        "rect", x=x - width / 2, y=y - height / 2, width=width, height=height, fill=SKY, **look
    )


def _ports(layout: GraphLayout, widths: list[float]) -> dict[tuple[Box, Box], float]:
    """Return the x at which each line meets its node, spread so that arrowheads stay apart."""
    ports = {}
    for box, width in zip(layout.nodes, widths, strict=True):
        for side in (box.above, box.below):
            step = min(14, (width - _NODE_HEIGHT / 2) / max(len(side), 1))
            for place, other in enumerate(sorted(side, key=lambda other: other.x)):
                ports[box, other] = box.x + step * (place - (len(side) - 1) / 2)
    return ports


def _edge(
    edge: Edge,
    is_reentrant: bool,
    layout: GraphLayout,
    link: int,
    ports: dict[tuple[Box, Box], float],
) -> Markup:
    chain, label = layout.chains[link], layout.labels[link]
    if chain[0] is not layout.nodes[edge.head]:
        chain = chain[::-1]
    sign = 1 if chain[0].row < chain[-1].row else -1

    def rim(box: Box, other: Box) -> Point:
        """Return the point where the line toward `other` leaves the row of `box`."""
        half = (_ROLE_HEIGHT if box.row % 2 else _NODE_HEIGHT) / 2
        return ports.get((box, other), box.x), _y(box.row) + half * (other.row - box.row)

    # Lines bend only between rows, and break off around their own label.
    steps: list[str | float] = []
    for box, following in pairwise(chain):
        (x1, y1), (x2, y2) = rim(box, following), rim(following, box)
        steps += ["M" if box in (chain[0], label) else "L", x1, y1]
        if following is chain[-1]:
            y2 -= sign * _ARROW
        steps += ["C", x1, (y1 + y2) / 2, x2, (y1 + y2) / 2, x2, y2]
    return element(
        "g",
        _line(steps, is_reentrant),
        _arrowhead(rim(chain[-1], chain[-2]), 90 * sign, is_reentrant),
        _role(edge.label, label.x, _y(label.row), is_reentrant),
        class_="edge reentrant" if is_reentrant else "edge",
        data_meaning=glosses([edge.label]) or None,
    )


def _loop_width(roles: list[str]) -> float:
    return _LOOP + text_width(", ".join(roles), _ROLE_SIZE) if roles else 0


def _loop(box: Box, width: float, roles: list[str]) -> Markup:
    x, y = box.x + width / 2, _y(box.row)
    steps = "M", x - 3, y - 8, "C", x + _LOOP, y - 16, x + _LOOP, y + 8, x + 4, y + 7
    middle = x + (_LOOP + _loop_width(roles)) / 2
    return element(
        "g",
        _line(steps, is_reentrant=True),
        _arrowhead((x - 2, y + 7), angle=180, is_reentrant=True),
        _role(", ".join(roles), middle, y, is_reentrant=True),
        class_="edge reentrant",
    )


def _line(steps: Sequence[str | float], is_reentrant: bool) -> Markup:
    if is_reentrant:
        return line_path(steps, stroke=PURPLE, stroke_width=2, stroke_dasharray="6 3")
    return line_path(steps, stroke_width=1.2, opacity=0.7)


def _role(text: str, x: float, y: float, is_reentrant: bool) -> Markup:
    style = "italic" if is_reentrant else None
    return centred_text(text, x, y, font_size=_ROLE_SIZE, font_style=style)


def _arrowhead(tip: Point, angle: float, is_reentrant: bool) -> Markup:
    return element(
        "polygon",
        fill=PURPLE if is_reentrant else "currentColor",
        points=f"0,0 -{_ARROW},-3.5 -{_ARROW},3.5",
        transform=f"translate({number(tip[0])} {number(tip[1])}) rotate({angle})",
    )


def _word_width(word: str) -> float:
    return max(text_width(word, _WORD_SIZE) + _PADDING, 2 * _PADDING)


def _line_width(graph: Graph, line: list[int]) -> float:
    return sum(_word_width(graph.words[word]) + _WORD_GAP for word in line) - _WORD_GAP


def _wrap(words: tuple[str, ...], width: float) -> list[list[int]]:
    """Split the words into lines of about equal length, so that no full stop stands alone."""
    ends = list(accumulate(_word_width(word) + _WORD_GAP for word in words))
    lines = defaultdict(list)
    for index, end in enumerate(ends):
        middle = end - _word_width(words[index]) / 2
        lines[int(middle / ends[-1] * ceil(ends[-1] / width))].append(index)
    return list(lines.values())


def _sentence(graph: Graph, lines: list[list[int]], width: float, top: float) -> Iterator[Markup]:
    aligned = {word for node in graph.nodes for word in node.words}
    for row, line in enumerate(lines):
        left, y = (width - _line_width(graph, line)) / 2, top + row * _WORD_ROW
        for index in line:
            room = _word_width(graph.words[index])
            x = left + room / 2
            left = left + room + _WORD_GAP
            yield element(
                "g",
                _rect(
                    x, y, room, _WORD_HEIGHT, rx=4, fill_opacity=_TINT if index in aligned else 0
                ),
                centred_text(graph.words[index], x=x, y=y, font_size=_WORD_SIZE),
                centred_text(
                    str(index), x=x, y=y + 21, font_size=_INDEX_SIZE, opacity=0.7, class_="index"
                ),
                class_="word" if index in aligned else "word unaligned",
                data_words=index,
            )
