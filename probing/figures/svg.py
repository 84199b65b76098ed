"""Builds SVG. All text and attribute values are escaped here, and nowhere else.

A picture's look is in its attributes, which every program reads. A style sheet is only for what
changes under the pointer, and a saved picture leaves it out.

>>> element("text", "3 < 5", x=1.5, font_size=12, class_="word")
'<text x="1.5" font-size="12" class="word">3 &lt; 5</text>'
"""

import html
import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

FONT = "'Segoe UI', Helvetica, Arial, sans-serif"
INK = "#31333F"  # for text that stands on a white ground of its own

# XML has no way to write these, not even as character references.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NEEDS_ESCAPING = re.compile(f"[&<>\"']|{_ILLEGAL.pattern}")
# In ems, where a letter is far from the usual. Beyond Latin, fitted to words set in Noto Sans.
_EMS = {
    character: ems
    for characters, ems in (
        ("ijlI.,:;!'|’‘ ", 0.32),
        ('frt()[]-/\\"', 0.42),
        ("mwMW@%—…", 0.98),
        ("жмфы", 0.78),
        ("шщюЖМШЩЫЮ", 0.95),
        ("ािीोौॉः।", 0.3),  # Devanagari's vowel signs
        ("रषदइईह", 0.5),
        ("अकखजझणफसल", 0.77),
        ("आओऔऑ", 1.05),
        ("\u094d", -0.25),  # the virama, which joins two consonants in less room
        ("اأإآءةرز،", 0.34),  # Arabic letters, as they are when joined
        ("بتثدذلنيئوؤ", 0.5),
        ("سشصض", 1.05),
    )
    for character in characters
}
_ARABIC_TAIL = 0.2  # a last letter has a longer form
_LATER_HANGUL_PARTS = range(0x1160, 0x1200)  # they join the first part's square


class Markup(str):
    """Finished SVG. Any other string given to `element` is text, and is escaped."""


def escape(text: str) -> str:
    if not _NEEDS_ESCAPING.search(text):
        return text
    return html.escape(_ILLEGAL.sub("\ufffd", text))


def element(tag: str, *children: str, **attributes: str | float | None) -> Markup:
    """Return an SVG element, without the attributes whose value is None.

    The keyword `font_size` is written as `font-size`, and `class_` as `class`.
    """
    written = _written(attributes)
    if not children:
        return Markup(f"<{tag}{written}/>")
    content = [child if isinstance(child, Markup) else escape(child) for child in children]
    return Markup(f"<{tag}{written}>{''.join(content)}</{tag}>")


def in_pieces(
    tag: str, children: Iterable[Markup], **attributes: str | float | None
) -> list[Markup]:
    """Return an element as its opening tag, its children and its closing tag.

    Pictures that have pieces in common can then be sent with each piece once.
    """
    return [Markup(f"<{tag}{_written(attributes)}>"), *children, Markup(f"</{tag}>")]


def joined(pieces: Iterable[Markup]) -> Markup:
    return Markup("".join(pieces))


def centred_text(text: str, x: float, y: float, **attributes: str | float | None) -> Markup:
    """Return text with its middle at (x, y). It takes the page's colour, so it suits any theme."""
    look = {"fill": "currentColor", "text_anchor": "middle", "dominant_baseline": "central"}
    return element("text", text, x=x, y=y, **(look | attributes))


def line_path(steps: Iterable[str | float], **attributes: str | float | None) -> Markup:
    """Return an unfilled path in the page's colour. `steps` are its commands and their numbers."""
    look = {"fill": "none", "stroke": "currentColor"}
    return element("path", d=spaced(steps), **(look | attributes))


def spaced(steps: Iterable[str | float]) -> str:
    """Write the steps of a path, or the corners of a polygon.

    >>> spaced(["M", 1.0, 2 / 3])
    'M 1 0.67'
    """
    return " ".join([step if isinstance(step, str) else number(step) for step in steps])


def document(
    *children: str, width: float, height: float, description: str, **attributes: str | float | None
) -> Markup:
    """Return a standalone picture. `description` is what a screen reader says in its place."""
    return element("svg", *children, **root_attributes(width, height, description), **attributes)


def root_attributes(width: float, height: float, description: str) -> dict[str, str | float]:
    """Return the attributes of a picture's outermost element."""
    return {
        "xmlns": "http://www.w3.org/2000/svg",
        "width": width,
        "height": height,
        "viewBox": f"0 0 {number(width)} {number(height)}",
        "role": "img",
        "aria_label": description,
        "font_family": FONT,
    }


@lru_cache(maxsize=4096)
def number(value: float) -> str:
    """Write a coordinate to a hundredth of a pixel, without trailing zeros."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


@lru_cache(maxsize=4096)
def text_width(text: str, size: float) -> float:
    """Estimate the pixels that `text` needs. The viewer picks the face, so this errs wide."""
    ends_in_arabic = bool(text) and unicodedata.bidirectional(text[-1]) == "AL"
    tail = _ARABIC_TAIL if ends_in_arabic else 0.0
    return size * max(sum(map(_ems, text)) + tail, 0)


def _written(attributes: dict[str, str | float | None]) -> str:
    written = [
        f' {_spelled(name)}="{escape(value) if isinstance(value, str) else number(value)}"'
        for name, value in attributes.items()
        if value is not None
    ]
    return "".join(written)


@cache
def _spelled(keyword: str) -> str:
    return keyword.rstrip("_").replace("_", "-")


def _ems(character: str) -> float:
    if character in _EMS:
        return _EMS[character]
    if (
        unicodedata.category(character) in ("Mn", "Me", "Cf")
        or ord(character) in _LATER_HANGUL_PARTS
    ):
        return 0.0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.25 if unicodedata.category(character) == "So" else 1.0  # emoji are wider still
    return 0.74 if character.isupper() else 0.62
