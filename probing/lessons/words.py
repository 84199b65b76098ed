"""The words on a slide, and their meanings from the glossary."""

from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from probing.glossary import explained, glosses, terms_in
from probing.lessons.slide import Film, Planes, Plot, Slide

_TEXT = "{http://www.w3.org/2000/svg}text"


def new_words(slide: Slide) -> str:
    """As Markdown."""
    return explained(*slide.words)


def all_words(title: str, slides: Sequence[Slide]) -> str:
    """As Markdown, for one who joins in the middle, or cannot point at a label."""
    terms = terms_in("\n".join([title, *(text for each in slides for text in shown_text(each))]))
    drawn = (pair for each in slides for pair in _drawn_text(each))
    labels = (text for text, is_word in drawn if not is_word and text not in terms)
    return "\n\n".join(filter(None, [explained(*terms), glosses(dict.fromkeys(labels))]))


def shown_text(slide: Slide) -> Iterator[str]:
    """At every position of its slider."""
    yield from (*slide.text, slide.note, new_words(slide))
    if choice := slide.choice:
        yield from (choice.label, *map(choice.title, choice.options))
    yield from (text for text, _ in _drawn_text(slide))
    match figure := slide.figure:
        case Film():
            yield figure.slider
            yield from (text for frame in figure.frames for text in (frame.label, frame.reading))
        case Plot():
            yield from (figure.alt, figure.reading, figure.chart.x_title)
        case Planes():
            yield from figure.readings
            yield from (frame.title for panel in figure.figure.panels for frame in panel.frames)
        case _:
            yield from (text for task in figure for text in (task.text, task.button))


def _drawn_text(slide: Slide) -> Iterator[tuple[str, bool]]:
    """Each with whether it is a word of the example sentence."""
    for frame in slide.figure.frames if isinstance(slide.figure, Film) else ():
        for picture in frame.pictures:
            drawing = ElementTree.fromstring(picture.svg)
            is_sketch = drawing.get("class") == "sketch"
            for text in drawing.iter(_TEXT):
                said = (text.text or "").removeprefix("× ")  # a wrong arc's mark
                yield said, is_sketch or text.get("class") == "form"
