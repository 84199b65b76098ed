"""The arc diagram: the reference above the words, and the probe's tree below.

Each `.word` and `.arc` has `data-words`. A page links them on hover by adding the class `lit` to
them and `pointing` to the picture, or the gentler `stressing`. Text takes the page's colour, so one
picture serves both themes. `data-meaning` says what a label stands for.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple
from xml.etree.ElementTree import fromstring, tostring

from probing.corpus.contractions import Contraction
from probing.corpus.language import runs_right_to_left
from probing.figures import arc_layout
from probing.figures.palette import HALO, PROBE, SKY, VERMILION
from probing.figures.svg import (
    Markup,
    centred_text,
    document,
    element,
    line_path,
    spaced,
    text_width,
)
from probing.glossary import glosses

Status = Literal[
    "found", "missed", "right", "mislabelled", "wrong", "unscored", "plain", "marked", "former"
]

WORD_SIZE, _TAG_SIZE, _LABEL_SIZE, _KEY_SIZE = 18, 12, 13, 13
_MARGIN, _KEY_HEIGHT, _SAMPLE = 8, 28, 26
_STEP_ABOVE, _STEP_BELOW, _FIRST_STEP = 20, 15, 8
_SHOULDER, _ARROW, _CROSS = 13, 6.5, 3.5
_TYPED_SIZE, _TYPED_HEIGHT, _TYPED_PADDING = 14, 18, 4
_GUESS_HEIGHT, _GUESS_KEY_HEIGHT, _ROW_NAME_GAP = 16, 22, 14
_END_OF_LATIN = "\u0250"
MEANINGS: dict[Status, str] = {
    "found": "found",
    "missed": "missed",
    "right": "right",
    "mislabelled": "right head, wrong label",
    "wrong": "wrong",
    "unscored": "not scored",
}
# These words are used against a tree that is not gold, and so may itself be wrong.
AGREEMENTS: dict[Status, str] = MEANINGS | {
    "found": "agrees",
    "missed": "differs",
    "right": "agrees",
    "mislabelled": "same head, other label",
    "wrong": "differs",
}
_Attributes = dict[str, str | float]
_BOX_LOOK: _Attributes = {"fill": SKY, "fill_opacity": 0}  # It shows when the word is lit.
_MARKED_BOX_LOOK: _Attributes = {
    "fill": VERMILION,
    "fill_opacity": 0.25,
    "stroke": VERMILION,
    "stroke_width": 2,
}
_LIT_WORD, _UNSTRESSED, _STRESSED_WIDTH, _LIT_HALO_WIDTH = "0.4", "0.55", "3", "10"
# A page's inline SVG shares its style sheet, so every rule is confined to this picture's class.
HOVER_STYLE = f"""
.arcs .word.lit rect {{ fill-opacity: {_LIT_WORD} }}
.arcs .word.near rect {{ fill-opacity: .14 }}
.arcs.pointing .arc {{ opacity: .14 }}
.arcs.pointing .arc.lit {{ opacity: 1 }}
.arcs .arc.lit path {{ stroke-width: 2.6 }}
.arcs.stressing .arc:not(.lit) {{ opacity: {_UNSTRESSED} }}
.arcs.stressing .arc.lit path:not(.halo) {{ stroke-width: {_STRESSED_WIDTH} }}
.arcs .arc.lit path.halo {{ stroke-width: {_LIT_HALO_WIDTH} }}
"""


class ArcLook(NamedTuple):
    """How the arcs of one status are drawn. None leaves an attribute out."""

    colour: str | None = None  # None is the page's colour
    width: float = 1.4
    dashes: str | None = None
    line_opacity: float | None = None
    opacity: float | None = None  # of the line, its arrowhead and its label together
    label_weight: int | None = None
    label_decoration: str | None = None

    def line(self, *steps: str | float) -> Markup:
        return line_path(
            steps,
            stroke_width=self.width,
            stroke_dasharray=self.dashes,
            stroke_linecap="round",
            opacity=self.line_opacity,
        )

    def label(self, text: str, x: float, y: float) -> Markup:
        return centred_text(
            text,
            x,
            y,
            font_size=_LABEL_SIZE,
            font_weight=self.label_weight,
            text_decoration=self.label_decoration,
        )

    def group(self, *parts: Markup, **attributes: str | float | None) -> Markup:
        return element("g", *parts, color=self.colour, opacity=self.opacity, **attributes)


LOOKS: dict[Status, ArcLook] = {
    "plain": ArcLook(),
    "found": ArcLook(line_opacity=0.75),
    "missed": ArcLook(VERMILION, width=1.8, dashes="4 4.5", label_weight=600),
    "right": ArcLook(PROBE, width=2),
    "mislabelled": ArcLook("#B5608F", width=2, dashes="9 3 1 3", label_decoration="line-through"),
    "wrong": ArcLook(VERMILION, width=1.8, dashes="4 4.5"),
    "unscored": ArcLook(dashes=".1 4", opacity=0.55),
    "marked": ArcLook(VERMILION, width=2.6, label_weight=600),
    "former": ArcLook(VERMILION, dashes="3 4", label_decoration="line-through"),
}


class Arc(NamedTuple):
    head: int
    dependent: int
    status: Status
    label: str = ""
    directed: bool = True
    changed: bool = False  # corrected, or not in the picture that this one is compared with

    @property
    def text(self) -> str:
        return f"× {self.label}" if self.label and self.status == "wrong" else self.label

    @property
    def span(self) -> arc_layout.Span:
        return min(self.head, self.dependent), max(self.head, self.dependent)


class Tree(NamedTuple):
    title: str
    arcs: Sequence[Arc]
    root: int | None
    root_status: Status = "plain"
    agreement_only: bool = False  # neither of the two trees is known to be right

    @property
    def meanings(self) -> dict[Status, str]:
        return AGREEMENTS if self.agreement_only else MEANINGS

    @property
    def is_labelled(self) -> bool:
        return any(arc.label for arc in self.arcs)


class Guess(NamedTuple):
    """The label that a probe gives one word."""

    label: str = ""  # empty for a word that gets none
    differs: bool = False  # from the reference's label
    is_doubtful: bool = False  # The word may have no such label at all.

    @property
    def bracketed(self) -> str:
        return f"({self.label})" if self.is_doubtful else self.label

    @property
    def text(self) -> str:
        return f"× {self.label}" if self.differs else self.bracketed


class Guesses(NamedTuple):
    """A probe's labels, as a row under the tags."""

    title: str
    by_word: Sequence[Guess]
    tally: str = ""  # how many match the reference's
    agreement_only: bool = False
    # Each word's longest text at any layer. With room for it, the words stay where they are.
    longest: Sequence[str] = ()

    @property
    def legend(self) -> list[tuple[Guess, str]]:
        """A sample of each mark that may appear, with its meaning."""
        legend = []
        if self.tally:
            meanings = AGREEMENTS if self.agreement_only else MEANINGS
            legend.append((Guess(differs=True), meanings["wrong"]))
        if any(guess.is_doubtful for guess in self.by_word):
            legend.append((Guess(" ", is_doubtful=True), "only if the word has one"))
        return legend


class Diagram(NamedTuple):
    """What an arc diagram shows, in any format."""

    words: Sequence[str]
    above: Tree | None
    below: Tree | None
    tags: Sequence[str] = ()
    idle: frozenset[int] = frozenset()  # words that take no part, and are dimmed
    changed_words: frozenset[int] = frozenset()
    marked: frozenset[int] = frozenset()  # words in a box
    contractions: Sequence[Contraction] = ()
    changed_tags: frozenset[int] = frozenset()
    guesses: Guesses | None = None

    @property
    def row_names(self) -> tuple[str, str]:
        """What to write beside the tags and beside the guesses, to tell the two rows apart."""
        if not self.guesses:
            return "", ""
        return "reference" if any(self.tags) else "", "probe"

    @property
    def shown_contractions(self) -> list[Contraction]:
        """Return the contractions that a reader could not tell from the words alone."""
        return [each for each in self.contractions if not each.is_evident(self.words)]

    def widened(self, widths: Sequence[float], typed_size: float) -> list[float]:
        """Return the words' widths, widened so that each typed contraction fits under them."""
        widened = list(widths)
        for contraction in self.shown_contractions:
            share = text_width(contraction.typed, typed_size) / len(contraction.places)
            for place in contraction.places:
                widened[place] = max(widened[place], share)
        return widened

    def svg(self) -> Markup:
        return _drawn(self)


def stressed(picture: Markup, parts: Sequence[Sequence[int]]) -> Markup:
    """Light these words (i,) and edges (i, j) of an arc diagram, as a lesson's player does."""
    root = fromstring(picture)
    wanted = {frozenset(part) for part in parts}
    lit_arcs, other_arcs = [], []
    for part in root.iterfind(".//*[@data-words]"):
        is_lit = frozenset(map(int, part.attrib["data-words"].split())) in wanted
        is_arc = "arc" in part.get("class", "").split()
        if is_lit:
            part.set("class", f"{part.get('class', '')} lit")
        if is_arc and is_lit:
            lit_arcs.append(part)
        elif is_arc:
            other_arcs.append(part)
        elif is_lit:
            for box in part.iterfind("{*}rect"):
                box.set("fill-opacity", _LIT_WORD)
    for arc in lit_arcs:
        for path in arc.iterfind("{*}path"):
            is_halo = path.get("class") == "halo"
            path.set("stroke-width", _LIT_HALO_WIDTH if is_halo else _STRESSED_WIDTH)
    if lit_arcs:
        for arc in other_arcs:
            arc.set("opacity", _UNSTRESSED)
    return Markup(tostring(root, encoding="unicode"))


class Side:
    """One tree's place in the picture. `sign` is -1 above the words and 1 below."""

    def __init__(self, tree: Tree, widths: list[float], sign: int) -> None:
        self.tree, self.sign = tree, sign
        self.spans = [arc.span for arc in tree.arcs]
        levels = arc_layout.levels(self.spans)
        self.ports, self.root_port = arc_layout.ports(self.spans, levels, widths, tree.root)
        step = _STEP_ABOVE if sign < 0 or tree.is_labelled else _STEP_BELOW
        self.rises = [_FIRST_STEP + step * level for level in levels]
        # The root's label must clear the arcs that end at its word or pass over it.
        near = (
            rise
            for (left, right), rise in zip(self.spans, self.rises, strict=True)
            if left <= (tree.root or 0) <= right
        )
        self.root_rise = max(near, default=_FIRST_STEP + step) + 8
        root_height = 0 if tree.root is None else self.root_rise + 10
        self.height = max([8, *self.rises, root_height]) + 10

    def room(self) -> list[float]:
        """Return how far apart the middles of each arc's words must be for it to hold its label."""
        return [
            _gap(arc) + 2 * _ARROW + 4 + left - right
            for arc, (left, right) in zip(self.tree.arcs, self.ports, strict=True)
        ]

    def look(self, status: Status) -> ArcLook:
        """Below the words, even an arc that is not scored against anything is the probe's."""
        return LOOKS["right" if status == "plain" and self.sign > 0 else status]

    def draw(
        self, words: Sequence[str], xs: list[float], y: float, at: Callable[[float], float]
    ) -> Markup:
        root = self.tree.root
        ends = [
            (xs[a] + left, xs[b] + right)
            for (a, b), (left, right) in zip(self.spans, self.ports, strict=True)
        ]
        uprights = [(x, rise) for pair, rise in zip(ends, self.rises, strict=True) for x in pair]
        if root is not None:
            uprights.append((xs[root] + self.root_port, self.root_rise))
        arcs = []
        for arc, (left, right), rise in zip(self.tree.arcs, ends, self.rises, strict=True):
            crossing = [x for x, height in uprights if left < x < right and height > rise]
            middle = arc_layout.label_place(left, right, _gap(arc) + _ARROW, crossing)
            told = _arc_told(arc, self.tree, words)
            places = at(left), at(middle), at(right)
            arcs.append(_arc(arc, self.look(arc.status), told, places, y, self.sign * rise))
        if root is not None:
            x, end = at(xs[root] + self.root_port), y + self.sign * self.root_rise
            label = "root ×" if self.tree.root_status == "wrong" else "root"
            look = self.look(self.tree.root_status)
            arcs.append(
                look.group(
                    element("title", glosses(["root"])),
                    look.line("M", x, y + self.sign * _ARROW, "V", end),
                    _arrowhead(x, y, self.sign),
                    look.label(label, x, end + self.sign * 9),
                    class_=f"arc root {self.tree.root_status}",
                    data_words=root,
                    data_meaning=glosses(["root"]),
                )
            )
        return element("g", *arcs, class_="below" if self.sign > 0 else "above")


def _drawn(diagram: Diagram) -> Markup:
    """Draw the diagram. The lower tree affects the words' spacing only if it has labels."""
    words, above, below, guesses = diagram.words, diagram.above, diagram.below, diagram.guesses
    tags = diagram.tags or [""] * len(words)
    widths = [
        max(word_width(word), text_width(tag, _TAG_SIZE), 12)
        for word, tag in zip(words, tags, strict=True)
    ]
    if guesses:
        longest = guesses.longest or [guess.text for guess in guesses.by_word]
        pairs = zip(widths, longest, strict=True)
        widths = [max(width, text_width(text, _TAG_SIZE)) for width, text in pairs]
    widths = diagram.widened(widths, _TYPED_SIZE)
    contractions = diagram.shown_contractions
    upper = Side(above, widths, -1) if above else None
    labelled = [Side(tree, widths, 1) for tree in (above, below) if tree and tree.is_labelled]
    spans = [span for side in labelled for span in side.spans]
    xs = arc_layout.centres(widths, spans, [room for side in labelled for room in side.room()])
    names_width = max(text_width(name, _TAG_SIZE) for name in diagram.row_names)
    gutter = names_width + _ROW_NAME_GAP if guesses else 0
    xs = [x + gutter for x in xs]
    sentence_width = xs[-1] + widths[-1] / 2
    trees = [tree for tree in (above, below) if tree]
    is_retagged = bool(diagram.changed_tags)
    key_widths = [_key(tree, 0, is_retagged and tree is above)[1] for tree in trees]
    if guesses:
        key_widths.append(_guess_key(guesses, 0)[1])
    width = max(sentence_width + 16, *key_widths) + 2 * _MARGIN
    start = (width - sentence_width) / 2
    xs = [x + start for x in xs]
    direction = "rtl" if runs_right_to_left(words) else None
    at = (lambda x: width - x) if direction else float  # where an x is drawn
    top = _KEY_HEIGHT + upper.height if upper else _MARGIN
    under_words = top + (44 if any(tags) else 30)
    if guesses:
        under_words += _GUESS_HEIGHT
    tag_y, guess_y = top + 33, under_words - 11
    bottom = under_words + _TYPED_HEIGHT if contractions else under_words
    drawing: list[Markup] = []
    if above and upper:
        drawing += [_key(above, _KEY_HEIGHT / 2, is_retagged)[0], upper.draw(words, xs, top, at)]
    height = bottom + _MARGIN
    if below:
        lower = Side(below, widths, 1)
        height = bottom + lower.height + _KEY_HEIGHT
        drawing += [lower.draw(words, xs, bottom, at), _key(below, height - _KEY_HEIGHT / 2)[0]]
    if guesses:
        drawing.append(_guess_key(guesses, height + _GUESS_KEY_HEIGHT - _KEY_HEIGHT / 2)[0])
        height += _GUESS_KEY_HEIGHT
        names_x = at(start + names_width / 2)
        for name, y in zip(diagram.row_names, (tag_y, guess_y), strict=True):
            drawing.append(
                centred_text(
                    name, names_x, y, font_size=_TAG_SIZE, font_style="italic", opacity=0.75
                )
            )
    xs = list(map(at, xs))
    for index, (word, tag, x, room) in enumerate(zip(words, tags, xs, widths, strict=True)):
        halos = []
        if index in diagram.changed_words:
            halos.append(_halo("M", x - room / 2 + 3, top + 22, "h", room - 6))
        if index in diagram.changed_tags:
            tag_width = text_width(tag, _TAG_SIZE)
            halos.append(_halo("M", x - tag_width / 2, tag_y, "h", tag_width))
        guessed = [_guess(guesses.by_word[index], x, guess_y)] if guesses else []
        is_idle = index in diagram.idle
        classes = "word idle" if is_idle else "word"
        box_look, weight = _BOX_LOOK, None
        if index in diagram.marked:
            classes += " marked"
            box_look, weight = _MARKED_BOX_LOOK, 600
        drawing.append(
            element(
                "g",
                element(
                    "rect",
                    x=x - room / 2 - 6,
                    y=top + 2,
                    width=room + 12,
                    height=under_words - top - 4,
                    rx=6,
                    **box_look,
                ),
                *halos,
                centred_text(
                    word,
                    x=x,
                    y=top + 15,
                    font_size=WORD_SIZE,
                    font_weight=weight,
                    class_="form",
                    direction=word_direction(word, direction),
                ),
                centred_text(
                    tag,
                    x=x,
                    y=tag_y,
                    font_size=_TAG_SIZE,
                    font_weight=weight,
                    opacity=0.75,
                    class_="tag",
                    data_meaning=glosses([tag]) or None,
                ),
                *guessed,
                class_=classes,
                data_words=index,
                opacity=0.55 if is_idle else None,
            )
        )
    drawing += [_typed(each, words, xs, widths, under_words + 6) for each in contractions]
    return document(
        element("style", HOVER_STYLE),
        *drawing,
        width=width,
        height=height,
        description=" ".join(
            [
                f"Arc diagram of “{' '.join(words)}”.",
                *(_contraction_told(each, words) for each in contractions),
                *(tree_told(tree, words) for tree in trees),
                *_tags_told(diagram),
            ]
        ),
        class_="arcs",
    )


def _guess(guess: Guess, x: float, y: float) -> Markup:
    return centred_text(
        guess.text,
        x,
        y,
        font_size=_TAG_SIZE,
        font_weight=700 if guess.differs else None,
        fill=VERMILION if guess.differs else PROBE,
        class_="guess differs" if guess.differs else "guess",
        data_meaning=glosses([guess.label]) or None,
    )


def _guess_key(guesses: Guesses, y: float) -> tuple[Markup, float]:
    """Return the drawing of the guesses' title, count and legend, and its width."""
    parts = [centred_text(guesses.title, _MARGIN, y, text_anchor="start", font_weight=600)]
    x = _MARGIN + text_width(guesses.title, _KEY_SIZE) + _KEY_SIZE
    if guesses.tally:
        parts.append(centred_text(guesses.tally, x, y, text_anchor="start", class_="tally"))
        x += text_width(guesses.tally, _KEY_SIZE) + _KEY_SIZE
    for sample, meaning in guesses.legend:
        colour = VERMILION if sample.differs else PROBE
        parts.append(centred_text(sample.text, x + 6, y, fill=colour, font_weight=700))
        parts.append(centred_text(meaning, x + 17, y, text_anchor="start"))
        x += 17 + text_width(meaning, _KEY_SIZE) + _KEY_SIZE
    return element("g", *parts, class_="key", font_size=_KEY_SIZE), x - _MARGIN


def _tags_told(diagram: Diagram) -> Iterator[str]:
    """Yield the corrected tags and the probe's labels in words, for a screen reader."""
    words, guesses = diagram.words, diagram.guesses
    for place in sorted(diagram.changed_tags):
        yield f"The tag of {words[place]} is changed to {diagram.tags[place]}."
    if not guesses:
        return
    told = []
    for place, guess in enumerate(guesses.by_word):
        if guess.differs:
            told.append(f"{words[place]} {guess.label} (the reference has {diagram.tags[place]})")
        elif guess.is_doubtful:
            told.append(f"{words[place]} {guess.label} (if it has one)")
        elif guess.label:
            told.append(f"{words[place]} {guess.label}")
    yield f"{guesses.title}: {'; '.join(told) or 'no labels'}."


def _typed(
    contraction: Contraction, words: Sequence[str], xs: list[float], widths: list[float], y: float
) -> Markup:
    """Draw a contraction as it was typed, in a bracket under the words that it became."""
    left = min(xs[place] - widths[place] / 2 for place in contraction.places) - _TYPED_PADDING
    right = max(xs[place] + widths[place] / 2 for place in contraction.places) + _TYPED_PADDING
    middle, half = (left + right) / 2, text_width(contraction.typed, _TYPED_SIZE) / 2
    left_arm = ("M", left, y - 5, "V", y, "H", middle - half - _TYPED_PADDING)
    right_arm = ("M", right, y - 5, "V", y, "H", middle + half + _TYPED_PADDING)
    return element(
        "g",
        element("title", _contraction_told(contraction, words)),
        ArcLook(width=1, line_opacity=0.6).line(*left_arm, *right_arm),
        centred_text(contraction.typed, x=middle, y=y, font_size=_TYPED_SIZE),
        class_="typed",
    )


def _contraction_told(contraction: Contraction, words: Sequence[str]) -> str:
    parts = " + ".join(words[place] for place in contraction.places)
    return f"“{contraction.typed}” is read as {parts}."


def word_width(word: str) -> float:
    """Return a word's width. The page's Latin face is narrower than those of other scripts."""
    return text_width(word, WORD_SIZE) * (0.95 if max(word, default="") < _END_OF_LATIN else 1)


def word_direction(word: str, of_sentence: str | None) -> str | None:
    """Return the direction in which to write a word, or None to leave it as typed.

    A bracket follows its sentence, and so faces the right way. `C++` and `-5` stay as typed.
    """
    return None if any(each.isascii() and each.isalnum() for each in word[:2]) else of_sentence


def _gap(arc: Arc) -> float:
    """Return the width of the break in an arc's line that holds its label or its cross."""
    if arc.label:
        return text_width(arc.text, _LABEL_SIZE) + 6
    return 2 * _CROSS + 9 if arc.status == "wrong" else 0


def _arc(
    arc: Arc, look: ArcLook, told: str, xs: tuple[float, float, float], y: float, rise: float
) -> Markup:
    """Draw one arc. `xs` places its end at the earlier word, its label and its other end."""
    left, middle, right = xs
    sign = 1 if rise > 0 else -1
    crest = y + rise
    gap = min(_gap(arc), abs(right - left))
    tip = right if arc.dependent > arc.head else left
    steps: list[str | float] = []
    way = 1 if left < right else -1
    for end, inward in ((left, way), (right, -way)):
        bend = min(_SHOULDER, abs(middle - end) - gap / 2)
        has_arrowhead = arc.directed and end == tip
        steps += ["M", end, y + sign * _ARROW if has_arrowhead else y]
        steps += ["V", crest - sign * _SHOULDER, "Q", end, crest, end + inward * bend, crest]
        steps += ["H", middle - inward * gap / 2]
    meaning = glosses([arc.label])
    title = "\n".join(filter(None, (told, meaning)))
    parts = [element("title", title)]
    if arc.changed:
        parts.append(_halo(*steps))
    parts.append(look.line(*steps))
    if arc.directed:
        parts.append(_arrowhead(tip, y, sign))
    if arc.label:
        parts.append(look.label(arc.text, middle, crest))
    elif arc.status == "wrong":
        parts.append(_cross(middle, crest))
    classes = f"arc {arc.status}"
    if arc.changed:
        classes += " changed"
    return look.group(
        *parts,
        class_=classes,
        data_words=f"{arc.head} {arc.dependent}",
        data_meaning=meaning or None,
    )


def _halo(*steps: str | float) -> Markup:
    return line_path(
        steps, stroke=HALO, stroke_width=9, stroke_linecap="round", opacity=0.33, class_="halo"
    )


def _arrowhead(x: float, y: float, sign: int) -> Markup:
    base = y + sign * _ARROW
    return element(
        "polygon", points=spaced([x, y, x - 3.4, base, x + 3.4, base]), fill="currentColor"
    )


def _cross(x: float, y: float) -> Markup:
    size = 2 * _CROSS
    steps = ("M", x - _CROSS, y - _CROSS, "l", size, size, "m", 0, -size, "l", -size, size)
    return line_path(steps, stroke_width=2.2, stroke_linecap="round", class_="cross")


def _key(tree: Tree, y: float, is_retagged: bool = False) -> tuple[Markup, float]:
    """Return the drawing of a tree's title and legend, and its width."""
    statuses = {arc.status for arc in tree.arcs}
    for pair in ({"found", "missed"}, {"right", "wrong"}):
        if statuses & pair:
            statuses |= {status for status in MEANINGS if status in pair}
    parts = [
        centred_text(
            tree.title, x=_MARGIN, y=y, text_anchor="start", font_weight=600, class_="title"
        )
    ]
    x = _MARGIN + max(9.0 * _KEY_SIZE, text_width(tree.title, _KEY_SIZE) + _KEY_SIZE)
    for status in MEANINGS:
        if status not in statuses:
            continue
        look = LOOKS[status]
        sample = [look.line("M", x, y, "h", _SAMPLE)]
        if status == "wrong":
            sample = [look.line("M", x, y, "h", 4, "m", 18, 0, "h", 4)]
            sample.append(_cross(x + _SAMPLE / 2, y))
        parts.append(look.group(*sample, class_=status))
        parts.append(
            centred_text(tree.meanings[status], x=x + _SAMPLE + 6, y=y, text_anchor="start")
        )
        x += _SAMPLE + 16 + text_width(tree.meanings[status], _KEY_SIZE)
    if is_retagged or any(arc.changed for arc in tree.arcs):
        parts.append(_halo("M", x + 4, y, "h", _SAMPLE - 8))
        parts.append(centred_text("changed", x=x + _SAMPLE + 6, y=y, text_anchor="start"))
        x += _SAMPLE + 16 + text_width("changed", _KEY_SIZE)
    return element("g", *parts, class_="key", font_size=_KEY_SIZE), x - _MARGIN


def tree_told(tree: Tree, words: Sequence[str]) -> str:
    """Return a tree in words, for a screen reader."""
    root = "" if tree.root is None else f", with the root {words[tree.root]}"
    arcs = "; ".join(_arc_told(arc, tree, words) for arc in tree.arcs)
    return f"{tree.title}{root}: {arcs or 'no edges'}."


def _arc_told(arc: Arc, tree: Tree, words: Sequence[str]) -> str:
    meaning = "taken back" if arc.status == "former" else tree.meanings.get(arc.status)
    details = ", ".join(filter(None, [arc.label, meaning, "changed" if arc.changed else ""]))
    link = "to" if arc.directed else "with"
    told = f"{words[arc.head]} {link} {words[arc.dependent]}"
    return f"{told} ({details})" if details else told
