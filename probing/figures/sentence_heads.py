"""A sentence under single attention heads: the grid of all heads, and one head's arcs.

Text and lines take the page's colour, so each picture serves both themes. The arcs have the classes
and `data-words` of an arc diagram, by which a page lights them.
"""

from math import sqrt

from probing.corpus.language import runs_right_to_left
from probing.figures import arc_layout
from probing.figures.arcs import AGREEMENTS, MEANINGS, ArcLook, Status
from probing.figures.palette import GREY, ORANGE, PROBE, SKY, VERMILION
from probing.figures.svg import (
    FONT,
    Markup,
    centred_text,
    document,
    element,
    line_path,
    number,
    spaced,
    text_width,
)
from probing.sentence.heads import HeadView, Look, heads_of
from probing.structural.heads import Head

_WORD_SIZE, _SMALL_SIZE, _KEY_SIZE = 18, 11, 13
_CELL, _AXIS, _GRID_KEY = 20, 36, 44
_MARGIN, _KEY_HEIGHT, _SAMPLE = 8, 26, 24
_BAR_HEIGHT, _BAR_WIDTH, _NARROWEST_WORD = 30, 16, 26
_ARROW, _PORT, _DEEPEST = 7, 8, 150
_LOOKS: dict[Status, ArcLook] = {
    "right": ArcLook(PROBE),
    "wrong": ArcLook(VERMILION, dashes="6 4"),
    "unscored": ArcLook(opacity=0.45),
}
_HOVER_STYLE = """
.head-arcs .word.lit rect { fill-opacity: .4 }
.head-arcs .word.near rect { fill-opacity: .14 }
.head-arcs.pointing .arc { opacity: .14 }
.head-arcs.pointing .arc.lit { opacity: 1 }
"""


def head_grid(view: HeadView) -> Markup:
    """Draw a cell for each head, with a row for each layer, coloured by this sentence's score."""
    layers, per_layer = view.found.shape
    heads = heads_of(view.studied)
    rows = [
        element("g", *(_cell(view, head) for head in heads if head.layer == layer), role="row")
        for layer in range(1, layers + 1)
    ]
    width = max(_AXIS + per_layer * _CELL + 2, 270)
    foot = _AXIS + layers * _CELL
    labels = element(
        "g",
        *_axes(layers, per_layer),
        *_grid_key(view, foot),
        fill="currentColor",
        font_size=_SMALL_SIZE,
        aria_hidden="true",
    )
    return element(
        "svg",
        labels,
        *rows,
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=foot + _GRID_KEY,
        viewBox=f"0 0 {width} {foot + _GRID_KEY}",
        role="grid",
        aria_label="Attention heads, with a row for each layer. Arrow keys move, and Enter picks.",
        font_family=FONT,
        class_="head-grid",
    )


def _cell(view: HeadView, head: Head) -> Markup:
    x, y = _AXIS + (head.number - 1) * _CELL, _AXIS + (head.layer - 1) * _CELL
    box = {"x": x + 1, "y": y + 1, "width": _CELL - 2, "height": _CELL - 2, "rx": 3}
    told = f"Layer {head.layer}, head {head.number}"
    score = 0.0
    if view.arcs:
        found = int(head.of(view.found))
        told += f": {found} of {len(view.arcs)}"
        score = found / len(view.arcs)
    is_chosen = head == view.head
    parts = [
        element("rect", **box, fill=GREY, fill_opacity=0.15),
        element(
            "rect",
            **box,
            fill=PROBE,
            fill_opacity=score,
            stroke="currentColor" if is_chosen else None,
            stroke_width=2.5,
            class_="score",
        ),
    ]
    if head == view.studied.best:
        told += ", the best over many sentences"
        parts.append(_best_mark(x + _CELL / 2, y + _CELL / 2))
    return element(
        "g",
        element("title", told),
        *parts,
        role="gridcell",
        aria_selected="true" if is_chosen else "false",
        tabindex=0 if is_chosen else -1,
        class_="cell",
        data_head=str(head),
    )


def _best_mark(x: float, y: float) -> Markup:
    return element("circle", cx=x, cy=y, r=3.5, fill="white", stroke="black", stroke_width=1.2)


def _axes(layers: int, per_layer: int) -> list[Markup]:
    middle = _AXIS + layers * _CELL / 2
    labels = [
        centred_text("Attention head", _AXIS + max(per_layer * _CELL / 2, 20), 9),
        centred_text("Layer", 8, middle, transform=f"rotate(-90 8 {number(middle)})"),
    ]
    for place in range(per_layer):
        labels.append(centred_text(str(place + 1), _AXIS + (place + 0.5) * _CELL, _AXIS - 9))
    for place in range(layers):
        labels.append(centred_text(str(place + 1), _AXIS - 10, _AXIS + (place + 0.5) * _CELL))
    return labels


def _grid_key(view: HeadView, foot: float) -> list[Markup]:
    key = [
        _best_mark(_AXIS + 6, foot + 33),
        element("text", "The best over many sentences", x=_AXIS + 16, y=foot + 37),
    ]
    if not view.arcs:
        return [*key, element("text", "This sentence gives no score.", x=_AXIS, y=foot + 19)]
    key.append(element("text", "This sentence: 0%", x=_AXIS + 100, y=foot + 19, text_anchor="end"))
    for step in range(5):
        box = {"x": _AXIS + 105 + 14 * step, "y": foot + 9, "width": 13, "height": 12, "rx": 2}
        key.append(element("rect", **box, fill=GREY, fill_opacity=0.15))
        key.append(element("rect", **box, fill=PROBE, fill_opacity=step / 4))
    return [*key, element("text", "100%", x=_AXIS + 179, y=foot + 19)]


def head_arcs(view: HeadView) -> Markup:
    """Draw one head's attention as arcs under the words, and over each its share to no word."""
    widths = [max(text_width(word, _WORD_SIZE), _NARROWEST_WORD) for word in view.words]
    xs = arc_layout.centres(widths, [], [])
    sentence_width = xs[-1] + widths[-1] / 2
    bars_key, bars_key_width = _bars_key()
    width = max(sentence_width + 16, bars_key_width, _arcs_key(view, 0)[1]) + 2 * _MARGIN
    xs = [x + (width - sentence_width) / 2 for x in xs]
    if runs_right_to_left(view.words):
        xs = [width - x for x in xs]
    over_words = _KEY_HEIGHT + 16 + _BAR_HEIGHT
    under_words = over_words + 32
    deepest = max((_depth(xs[look.source], xs[look.target]) for look in view.looks), default=0)
    height = under_words + _ARROW + deepest + 10 + _KEY_HEIGHT
    # The scored arcs come last, and so lie on top.
    looks = sorted(view.looks, key=lambda look: look.verdict != "unscored")
    told = [_word_told(view, place) for place in range(len(view.words))]
    return document(
        element("style", _HOVER_STYLE),
        bars_key,
        *(_arc(view, look, xs, under_words) for look in looks),
        *(
            _word(view, place, told[place], xs[place], over_words, widths[place])
            for place in range(len(view.words))
        ),
        _arcs_key(view, height - _KEY_HEIGHT / 2)[0],
        width=width,
        height=height,
        description=f"Where each word looks under attention head {view.head}. {' '.join(told)}",
        class_="arcs head-arcs",
    )


def _word(view: HeadView, place: int, told: str, x: float, y: float, width: float) -> Markup:
    """Draw a word below `y`, and above it the bar of its attention to special tokens."""
    special = float(view.to_special_tokens[place])
    bar = special * _BAR_HEIGHT
    box = {"x": x - width / 2 - 6, "y": y + 2, "width": width + 12, "height": 28, "rx": 6}
    return element(
        "g",
        element("title", told),
        element("rect", **box, fill=SKY, fill_opacity=0),
        centred_text(view.words[place], x, y + 16, font_size=_WORD_SIZE, class_="form"),
        _bar(x, y, bar),
        centred_text(f"{special:.0%}", x, y - bar - 8, font_size=_SMALL_SIZE, class_="special"),
        class_="word",
        data_words=place,
    )


def _bar(x: float, foot: float, height: float) -> Markup:
    """Draw a bar. It is a line, since a page outlines every rectangle of a word that has focus."""
    ends = {"x1": x, "x2": x, "y1": foot, "y2": foot - max(height, 0.5)}
    return element("line", **ends, stroke=ORANGE, stroke_width=_BAR_WIDTH)


def _depth(start: float, end: float) -> float:
    """Return how far an arc dips. A leftward one dips further, to clear its opposite."""
    depth = min(3.2 * sqrt(abs(end - start)), _DEEPEST)
    return depth + 9 if end < start else depth


def _arc(view: HeadView, look: Look, xs: list[float], y: float) -> Markup:
    start, end = xs[look.source], xs[look.target]
    # A cubic curve reaches three quarters of the way to its control points.
    control = y + _ARROW + _depth(start, end) / 0.75
    start += _PORT if end > start else -_PORT
    thickness = 0.8 + 4.5 * look.share
    half, base = 2.6 + thickness / 2, y + _ARROW
    curve = "M", start, y, "C", start, control, end, control, end, base
    arrowhead = spaced((end, y, end - half, base, end + half, base))
    style = _LOOKS[look.verdict]
    return style.group(
        element("title", f"“{view.words[look.source]}” gives {_look_told(view, look)}."),
        line_path(curve, stroke_width=thickness, stroke_dasharray=style.dashes),
        element("polygon", points=arrowhead, fill="currentColor"),
        class_=f"arc {look.verdict}",
        data_words=f"{look.source} {look.target}",
    )


def _bars_key() -> tuple[Markup, float]:
    """Return the legend of the bars, and its width."""
    text = "Share of the word's attention that goes to special tokens"
    x, y = _MARGIN + _BAR_WIDTH + 6, _KEY_HEIGHT / 2
    key = _bar(_MARGIN + _BAR_WIDTH / 2, y + 6, 12), centred_text(text, x, y, text_anchor="start")
    return element("g", *key, class_="key", font_size=_KEY_SIZE), x + text_width(text, _KEY_SIZE)


def _arcs_key(view: HeadView, y: float) -> tuple[Markup, float]:
    """Return the title and the legend of the arcs, and their width."""
    title = f"Attention head {view.head}"
    parts = [centred_text(title, _MARGIN, y, text_anchor="start", font_weight=600)]
    x = _MARGIN + text_width(title, _KEY_SIZE) + _KEY_SIZE
    meanings = AGREEMENTS if view.unverified_reference else MEANINGS
    for verdict, style in _LOOKS.items() if view.arcs else ():
        sample = line_path(
            ("M", x, y, "h", _SAMPLE), stroke_width=2.5, stroke_dasharray=style.dashes
        )
        parts.append(style.group(sample))
        parts.append(centred_text(meanings[verdict], x + _SAMPLE + 6, y, text_anchor="start"))
        x += _SAMPLE + 16 + text_width(meanings[verdict], _KEY_SIZE)
    return element("g", *parts, class_="key", font_size=_KEY_SIZE), x


def _word_told(view: HeadView, place: int) -> str:
    """Say where a word's attention goes, for its tooltip and for a screen reader."""
    looks = [look for look in view.looks if look.source == place]
    looks.sort(key=lambda look: -look.share)
    shares = [_look_told(view, look) for look in looks]
    shares.append(f"{view.to_itself[place]:.0%} to itself")
    special = f"{view.to_special_tokens[place]:.0%} to special tokens"
    return f"“{view.words[place]}” gives {', '.join(shares)} and {special}."


def _look_told(view: HeadView, look: Look) -> str:
    told = f"{look.share:.0%} to “{view.words[look.target]}”"
    if look.verdict == "unscored":
        return told
    meanings = AGREEMENTS if view.unverified_reference else MEANINGS
    return f"{told} ({meanings[look.verdict]})"
