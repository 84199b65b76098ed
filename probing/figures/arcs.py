"""What an arc diagram shows, and how each kind of arc looks.

`across.py` draws it with the reference above the words and the probe's tree below them, and
`down.py` with the words running down the page.

Each `.word` and `.arc` has `data-words`. A page links them on hover by adding the class `lit` to
them and `pointing` to the picture, or the gentler `stressing`. Text takes the page's colour, so one
picture serves both themes. `data-meaning` says what a label stands for.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple
from xml.etree.ElementTree import fromstring, tostring

from probing.corpus.contractions import Contraction
from probing.figures import arc_layout
from probing.figures.palette import HALO, PROBE, VERMILION
from probing.figures.svg import Markup, centred_text, element, line_path, text_width

Status = Literal[
    "found", "missed", "right", "mislabelled", "wrong", "unscored", "plain", "marked", "former"
]

LABEL_SIZE, ARROW, CROSS = 13, 6.5, 3.5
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
_LIT_WORD, _UNSTRESSED, _STRESSED_WIDTH, _LIT_HALO_WIDTH = "0.4", "0.55", "3", "10"
# A page's inline SVG shares its style sheet, so every rule is confined to this picture's class.
HOVER_STYLE = f"""
.arcs .word.lit rect {{ fill-opacity: {_LIT_WORD} }}
.arcs .tick.lit rect {{ fill-opacity: .25 }}
.arcs .word.near rect {{ fill-opacity: .14 }}
.arcs.pointing .arc {{ opacity: .14 }}
.arcs.phrases.pointing .arc:not(.lit) {{ opacity: .35 }}
.arcs.pointing .arc.lit {{ opacity: 1 }}
.arcs .arc.lit path {{ stroke-width: 2.6 }}
.arcs.stressing .arc:not(.lit) {{ opacity: {_UNSTRESSED} }}
.arcs.stressing .arc.lit path:not(.halo) {{ stroke-width: {_STRESSED_WIDTH} }}
.arcs .arc.lit path.halo {{ stroke-width: {_LIT_HALO_WIDTH} }}
"""
STYLE = element("style", HOVER_STYLE)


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

    def label(self, text: str, x: float, y: float, **attributes: str | float | None) -> Markup:
        return centred_text(
            text,
            x,
            y,
            font_size=LABEL_SIZE,
            font_weight=self.label_weight,
            text_decoration=self.label_decoration,
            **attributes,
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


def halo(*steps: str | float) -> Markup:
    """Draw the glow behind something that has changed."""
    return line_path(
        steps, stroke=HALO, stroke_width=9, stroke_linecap="round", opacity=0.33, class_="halo"
    )


def cross(x: float, y: float) -> Markup:
    size = 2 * CROSS
    steps = ("M", x - CROSS, y - CROSS, "l", size, size, "m", 0, -size, "l", -size, size)
    return line_path(steps, stroke_width=2.2, stroke_linecap="round", class_="cross")
