"""Phrase trees as a textbook draws them: the given tree, and the probe's beside or below it.

This is how they are saved. On a page they share one row of words, as in `phrase_side.py`.
Words and phrases have the classes and `data-words` of the arc diagram, so a page links them alike.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from probing.corpus.nested import Branch, Phrase
from probing.figures.arcs import AGREEMENTS, LOOKS, MEANINGS, Status
from probing.figures.palette import HALO, SKY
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

_WORD_SIZE, _LABEL_SIZE, _KEY_SIZE = 17, 14, 13
_STEP, _GAP, _MARGIN, _KEY_HEIGHT, _BETWEEN = 38, 10, 8, 44, 36
_WIDEST_ROW = 1500  # past this, one tree stands below the other
SIGNS: dict[Status, str] = {"found": "", "missed": "× ", "right": "•", "wrong": "×", "plain": "•"}
_HOVER_STYLE = """
.phrases .word.lit rect { fill-opacity: .4 }
.phrases.pointing .arc:not(.lit) { opacity: .35 }
"""


class PhraseTree(NamedTuple):
    title: str
    top: Branch
    statuses: Mapping[Phrase, Status] = {}  # by a phrase's words, without punctuation
    changed: Collection[Phrase] = ()  # not in the picture that this one is compared with
    agreement_only: bool = False  # neither of the two trees is known to be right

    @property
    def meanings(self) -> dict[Status, str]:
        return AGREEMENTS if self.agreement_only else MEANINGS


class PhraseDiagram(NamedTuple):
    """What the picture shows, in any format."""

    words: Sequence[str]
    trees: Sequence[PhraseTree]
    idle: frozenset[int] = frozenset()  # punctuation, which is dimmed and counts in no phrase

    def phrase_of(self, branch: Branch) -> Phrase:
        return tuple(sorted(set(branch.words) - self.idle))

    def svg(self) -> Markup:
        drawings = [_Drawing(self, tree) for tree in self.trees]
        in_a_row = sum(each.width + _BETWEEN for each in drawings) <= _WIDEST_ROW
        x = y = width = height = 0.0
        groups = []
        for each in drawings:
            place = f"translate({number(x)} {number(y)})"
            groups.append(element("g", *each.parts, transform=place, class_="tree"))
            width, height = max(width, x + each.width), max(height, y + each.height)
            if in_a_row:
                x = width + _BETWEEN
            else:
                y = height + _GAP
        return document(
            element("style", _HOVER_STYLE),
            *groups,
            width=width,
            height=height,
            description=self.told(),
            class_="arcs phrases",
        )

    def told(self) -> str:
        """Return the trees in words, for a screen reader."""
        return " ".join(f"{tree.title}: {self._told(tree, tree.top)}." for tree in self.trees)

    def _told(self, tree: PhraseTree, part: Branch | int) -> str:
        if isinstance(part, int):
            return self.words[part]
        status = tree.statuses.get(self.phrase_of(part), "plain")
        said = (part.label, tree.meanings.get(status, ""))
        inside = (self._told(tree, child) for child in part.children)
        return f"[{' '.join(filter(None, (*said, *inside)))}]"


@dataclass
class _Drawing:
    """One tree. Each word has a column of its own, so no two lines cross."""

    diagram: PhraseDiagram
    tree: PhraseTree
    parts: list[Markup] = field(default_factory=list)
    width: float = _MARGIN
    height: float = 0

    def __post_init__(self) -> None:
        self._add(self.tree.top, _KEY_HEIGHT + _STEP / 4, 0)
        self.width += _MARGIN
        self.parts.append(element("g", *self._key(), class_="key", font_size=_KEY_SIZE))

    def _add(self, part: Branch | int, y: float, least_width: float) -> float:
        """Draw a phrase with all that it holds, or a word, and return the x at which it stands."""
        if isinstance(part, int):
            return self._add_word(part, y, least_width)
        phrase = self.diagram.phrase_of(part)
        is_chain = len(part.children) == 1
        status = self.tree.statuses.get(phrase, "plain")
        text = phrase_text(part.label, status)
        is_tag = is_chain and isinstance(part.children[0], int)
        least_width = max(least_width, text_width(text, _LABEL_SIZE)) / len(part.children)
        below = y + _STEP * (0.8 if is_chain else 1)
        xs = [self._add(child, below, least_width) for child in part.children]
        x = (xs[0] + xs[-1]) / 2
        lines: list[str | float] = []
        for child_x in xs:
            lines += ["M", x, y + 9, "L", child_x, below - 10]
        halos = [round_halo(x, y)] if phrase in self.tree.changed else []
        look = LOOKS["plain" if status == "found" else status]
        font_size = _LABEL_SIZE - 2 if is_tag else _LABEL_SIZE
        if not part.label:
            font_size += 8
        self.parts.append(
            look.group(
                *halos,
                look.line(*lines),
                centred_text(
                    text,
                    x=x,
                    y=y,
                    class_="tag" if is_tag else "label",
                    font_size=font_size,
                    font_weight=None if is_tag else 600,
                    opacity=0.7 if is_tag else None,
                ),
                class_=f"arc {status}",
                data_words=" ".join(map(str, part.words)),
                data_meaning=glosses([part.label]) or None,
            )
        )
        return x

    def _add_word(self, place: int, y: float, least_width: float) -> float:
        word = self.diagram.words[place]
        room = max(text_width(word, _WORD_SIZE) * 0.95, least_width, 12) + _GAP
        x = self.width + room / 2
        self.width += room
        self.height = max(self.height, y + 18)
        self.parts.append(
            element(
                "g",
                element(
                    "rect",
                    x=x - room / 2,
                    y=y - 11,
                    width=room,
                    height=24,
                    rx=6,
                    fill=SKY,
                    fill_opacity=0,
                ),
                centred_text(word, x=x, y=y + 1, font_size=_WORD_SIZE, class_="form"),
                class_="word idle" if place in self.diagram.idle else "word",
                data_words=place,
                opacity=0.55 if place in self.diagram.idle else None,
            )
        )
        return x

    def _key(self) -> Iterator[Markup]:
        title = self.tree.title
        yield centred_text(title, _MARGIN, 14, text_anchor="start", font_weight=600, class_="title")
        x = _MARGIN + text_width(title, _KEY_SIZE) + 16
        shown = set(self.tree.statuses.values())
        for status, meaning in self.tree.meanings.items():
            if status in shown and status != "found":
                text = f"{SIGNS[status].strip()} {meaning}"
                colour = LOOKS[status].colour
                yield centred_text(text, x, 14, text_anchor="start", color=colour, class_=status)
                x += text_width(text, _KEY_SIZE) + 16
        self.width = max(self.width, x)


def phrase_text(label: str, status: Status) -> str:
    """Return what is written where a phrase's lines meet. A phrase with no label gets a sign."""
    prefix = SIGNS[status] if status == "missed" else ""
    return (prefix + label) or SIGNS[status] or "•"


def round_halo(x: float, y: float) -> Markup:
    dot = "M", x, y, "h", 0.1
    return line_path(
        dot, stroke=HALO, stroke_width=22, stroke_linecap="round", opacity=0.4, class_="halo"
    )
