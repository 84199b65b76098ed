"""The words on a slide, and their meanings from the glossary."""

from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from probing.glossary import TOPICS, explained, glosses, terms_in
from probing.lessons.slide import Film, Planes, Plot, Slide

_TEXT = "{http://www.w3.org/2000/svg}text"


def new_words(slide: Slide) -> str:
    """Return the meanings of the slide's new words, as Markdown."""
    return explained(*slide.words)


def all_words(title: str, slides: Sequence[Slide]) -> str:
    """Return the meanings of all the terms and labels on these slides, as Markdown.

    They are for a student who joins in the middle, or who cannot point at a label.
    """
    terms = terms_in("\n".join([title, *(text for each in slides for text in shown_text(each))]))
    drawn = (pair for each in slides for pair in _drawn_text(each))
    labels = (text for text, is_word in drawn if not is_word and text not in terms)
    return "\n\n".join(filter(None, [explained(*terms), glosses(dict.fromkeys(labels))]))


def whole_glossary() -> str:
    """Return every term of the glossary under its topic, as Markdown."""
    parts = []
    for topic, terms in TOPICS.items():
        parts += [f"#### {topic}", explained(*(term.name for term in terms))]
    return "\n\n".join(parts)


def shown_text(slide: Slide) -> Iterator[str]:
    """Yield all the text that the slide shows, at every position of its slider."""
    yield from (*slide.text, slide.answer, slide.note, new_words(slide))
    choice = slide.choice
    if choice:
        yield from (choice.label, *map(choice.title, choice.options))
    yield from (text for text, _ in _drawn_text(slide))
    figure = slide.figure
    match figure:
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
    """Yield each text in a film's pictures, and whether it is a word of the example sentence."""
    if not isinstance(slide.figure, Film):
        return
    for frame in slide.figure.frames:
        for picture in frame.pictures:
            drawing = ElementTree.fromstring(picture.svg)
            is_sketch = drawing.get("class") == "sketch"
            for text in drawing.iter(_TEXT):
                said = (text.text or "").removeprefix("× ")  # a wrong arc's mark
                yield said, is_sketch or text.get("class") == "form"
