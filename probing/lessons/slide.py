"""What a lesson is made of.

Titles, `text`, `note` and `answer` are Markdown, and all else is plain text.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

import plotly.graph_objects as go

from probing.figures.sentence_geometry import GeometryFigure
from probing.figures.svg import Markup
from probing.findings.exhibit import Chart

Asked = Mapping[str, str]  # what the visitor chose, by the name of each choice


class Choice(NamedTuple):
    name: str  # in the URL
    label: str
    options: tuple[str, ...]
    value: str
    titles: Mapping[str, str] = {}  # plainer words for an option than those in the URL

    def title(self, option: str) -> str:
        return self.titles.get(option, option)

    @classmethod
    def of(cls, asked: Asked, name: str, label: str, options: Sequence[str]) -> "Choice":
        """Make a choice whose value is the first option, unless another is asked for."""
        value = asked[name] if asked.get(name) in options else options[0]
        return cls(name, label, tuple(options), value)


class Picture(NamedTuple):
    svg: Markup
    lit: Sequence[Sequence[int]] = ()  # in an arc diagram: words (i,) and edges (i, j) to stress


class Frame(NamedTuple):
    label: str
    pictures: Sequence[Picture]
    reading: str
    strip: Markup | None = None  # stands on the slider


class Film(NamedTuple):
    """Every position of a slider, so that the browser can follow a drag on its own."""

    slider: str
    frames: Sequence[Frame]
    start: int = 0
    stacked: bool = False  # a frame's pictures stand one above the other

    def as_data(self) -> dict[str, object]:
        """Return the film as the plain data that film.js plays."""
        frames = [
            frame._asdict() | {"pictures": [picture._asdict() for picture in frame.pictures]}
            for frame in self.frames
        ]
        return self._asdict() | {"frames": frames}


class Plot(NamedTuple):
    figure: go.Figure
    alt: str
    reading: str
    chart: Chart  # what the figure draws
    corpus: str
    method: str  # such as `probe paper`


class Planes(NamedTuple):
    figure: GeometryFigure
    layer: int
    readings: Sequence[str]  # one for each layer


class Exercise(NamedTuple):
    """Something to try on another page."""

    text: str
    button: str
    page: str  # as in its URL; empty for the Sentence page
    query: Mapping[str, str | int]

    @property
    def url(self) -> str:
        """Return the task's link, which is relative so that it holds behind a proxy."""
        return self.url_at("./")

    def url_at(self, server: str) -> str:
        url = server + self.page
        return f"{url}?{urlencode(self.query)}" if self.query else url


class Slide(NamedTuple):
    text: Sequence[str]
    figure: Film | Plot | Planes | list[Exercise]
    note: str = ""
    choice: Choice | None = None
    # The glossary's terms that are new here, on either path. Their meanings stand on the slide.
    words: Sequence[str] = ()
    answer: str = ""  # to the question in `text`. It stays hidden until it is asked for.


class Step(NamedTuple):
    title: str
    slide: Callable[[Asked], Slide]
    short: bool = False  # it is on the short path


class Lesson(NamedTuple):
    name: str  # in the URL
    title: str
    steps: Sequence[Step]
