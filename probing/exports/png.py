"""SVG to PNG, with resvg. One face comes with the package, for a machine that has no fonts.

It covers Latin, Greek and Cyrillic. Other scripts and emoji come from the machine's own fonts.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from xml.etree.ElementTree import fromstring

from probing.figures.svg import Markup, document, element

_FACE = "Source Sans Pro"
_WEIGHTS = ("SourceSansPro", "SourceSansProSemibold", "SourceSansProIt")
_SCALE = 3
# A phone's browser can draw a picture of this size.
_LONGEST_SIDE = 16_000
_MOST_PIXELS = 16_000_000
_IN_NO_FONT = "\U0010fffd"
_END_OF_LATIN = 0x180
_CELL = 32
# resvg ignores `direction`, and heeds the right-to-left marks that are put around such a text.
_BACKWARD_TEXT = re.compile(r'(<text [^>]*direction="rtl"[^>]*>)([^<]*)')


def to_png(svg: Markup) -> bytes:
    return _render(svg, png_scale(svg))


def png_scale(svg: str) -> float:
    """Return the PNG's pixels for each of the SVG's: three, or fewer for a very large picture."""
    size = fromstring(svg).attrib
    width, height = float(size["width"]), float(size["height"])
    return min(_SCALE, _LONGEST_SIDE / max(width, height), (_MOST_PIXELS / width / height) ** 0.5)


def font_note(texts: Iterable[str]) -> str:
    """Return a warning if a PNG made here cannot show all of `texts`, or else an empty string."""
    unusual = dict.fromkeys(each for text in texts for each in text if ord(each) >= _END_OF_LATIN)
    missing = _without_glyphs("".join(unusual))
    if not missing:
        return ""
    return (
        f"No font on this machine has {' '.join(missing[:5])}, so a PNG shows boxes there. "
        "Use the SVG, or install a font such as Noto."
    )


@lru_cache(maxsize=256)
def _without_glyphs(characters: str) -> str:
    """Return the characters that come out as the same box as a character that no font has."""
    if not characters:
        return ""
    from io import BytesIO

    from PIL import Image

    lines = [
        element("text", character, x=4, y=_CELL * (row + 0.7), font_size=_CELL / 2)
        for row, character in enumerate(_IN_NO_FONT + characters)
    ]
    column = document(*lines, width=_CELL, height=_CELL * len(lines), description="")
    pixels = Image.open(BytesIO(_render(column, 1))).tobytes()
    step = len(pixels) // len(lines)
    box, *cells = (pixels[start : start + step] for start in range(0, len(pixels), step))
    return "".join(each for each, cell in zip(characters, cells, strict=True) if cell == box)


def _render(svg: Markup, scale: float) -> bytes:
    import resvg_py
    from font_source_sans_pro import font_files_ttf

    return resvg_py.svg_to_bytes(
        svg_string=_BACKWARD_TEXT.sub("\\1\u200f\\2\u200f", svg),
        zoom=scale,
        dpi=96,
        font_files=[font_files_ttf[weight] for weight in _WEIGHTS],
        style_sheet=f"text {{ font-family: '{_FACE}' }}",
    )
