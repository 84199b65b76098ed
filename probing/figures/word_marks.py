"""One word of a sentence's picture, with its tag and the probe's label, wherever it stands."""

from typing import NamedTuple

from probing.corpus.language import runs_right_to_left
from probing.figures.arcs import Diagram, Guess, halo
from probing.figures.palette import PROBE, SKY, VERMILION
from probing.figures.svg import Markup, centred_text, element, in_pieces, text_width
from probing.glossary import glosses

WORD_SIZE, TAG_SIZE, TYPED_SIZE = 18, 12, 14
_END_OF_LATIN = "\u0250"
_Attributes = dict[str, str | float]
_BOX_LOOK: _Attributes = {"fill": SKY, "fill_opacity": 0}  # It shows when the word is lit.
_MARKED_BOX_LOOK: _Attributes = {
    "fill": VERMILION,
    "fill_opacity": 0.25,
    "stroke": VERMILION,
    "stroke_width": 2,
}


class WordPlace(NamedTuple):
    """Where a word's box is, and the heights of the middles of what is written in it."""

    x: float
    width: float
    top: float
    bottom: float
    word_y: float
    tag_y: float
    guess_y: float


class Words:
    """The words of every layer's picture. Only the probe's labels differ between layers."""

    def __init__(self, diagram: Diagram, places: list[WordPlace]) -> None:
        self._places = places
        direction = "rtl" if runs_right_to_left(diagram.words) else None
        self._drawn = [_word(diagram, at, place, direction) for at, place in enumerate(places)]

    def pieces(self, diagram: Diagram) -> list[Markup]:
        pieces = []
        for index, (*opened, closing) in enumerate(self._drawn):
            pieces += opened
            if diagram.guesses:
                pieces.append(_guess(diagram.guesses.by_word[index], self._places[index]))
            pieces.append(closing)
        return pieces


def word_widths(diagram: Diagram) -> list[float]:
    """Return the width of each word with all that is written under it."""
    tags = diagram.tags or [""] * len(diagram.words)
    widths = [
        max(word_width(word), text_width(tag, TAG_SIZE), 12)
        for word, tag in zip(diagram.words, tags, strict=True)
    ]
    if not diagram.guesses:
        return widths
    longest = diagram.guesses.longest or [guess.text for guess in diagram.guesses.by_word]
    pairs = zip(widths, longest, strict=True)
    return [max(width, text_width(text, TAG_SIZE)) for width, text in pairs]


def word_width(word: str) -> float:
    """Return a word's width. The page's Latin face is narrower than those of other scripts."""
    return text_width(word, WORD_SIZE) * (0.95 if max(word, default="") < _END_OF_LATIN else 1)


def word_direction(word: str, of_sentence: str | None) -> str | None:
    """Return the direction in which to write a word, or None to leave it as typed.

    A bracket follows its sentence, and so faces the right way. `C++` and `-5` stay as typed.
    """
    return None if any(each.isascii() and each.isalnum() for each in word[:2]) else of_sentence


def _word(diagram: Diagram, index: int, place: WordPlace, direction: str | None) -> list[Markup]:
    word, tag = diagram.words[index], diagram.tags[index] if diagram.tags else ""
    x, width = place.x, place.width
    is_idle = index in diagram.idle
    classes = "word idle" if is_idle else "word"
    box_look, weight = _BOX_LOOK, None
    if index in diagram.marked:
        classes += " marked"
        box_look, weight = _MARKED_BOX_LOOK, 600
    left, height = x - width / 2, place.bottom - place.top
    parts = [
        element("rect", x=left - 6, y=place.top, width=width + 12, height=height, rx=6, **box_look)
    ]
    if index in diagram.changed_words:
        parts.append(halo("M", left + 3, place.word_y + 7, "h", width - 6))
    if index in diagram.changed_tags:
        tag_width = text_width(tag, TAG_SIZE)
        parts.append(halo("M", x - tag_width / 2, place.tag_y, "h", tag_width))
    parts += [
        centred_text(
            word,
            x,
            place.word_y,
            font_size=WORD_SIZE,
            font_weight=weight,
            class_="form",
            direction=word_direction(word, direction),
        ),
        centred_text(
            tag,
            x,
            place.tag_y,
            font_size=TAG_SIZE,
            font_weight=weight,
            opacity=0.75,
            class_="tag",
            data_meaning=glosses([tag]) or None,
        ),
    ]
    opacity = 0.55 if is_idle else None
    return in_pieces("g", parts, class_=classes, data_words=index, opacity=opacity)


def _guess(guess: Guess, place: WordPlace) -> Markup:
    return centred_text(
        guess.text,
        place.x,
        place.guess_y,
        font_size=TAG_SIZE,
        font_weight=700 if guess.differs else None,
        fill=VERMILION if guess.differs else PROBE,
        class_="guess differs" if guess.differs else "guess",
        data_meaning=glosses([guess.label]) or None,
    )
