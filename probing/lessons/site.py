"""The lessons as a static site: a page for each step, with the dashboard's own players."""

import re
from pathlib import Path

from font_source_sans_pro import font_directory
from jinja2 import Environment, StrictUndefined
from markdown_it import MarkdownIt
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from probing.errors import ProbingError
from probing.figures.plotly_base import CONFIG
from probing.folders import APP_ROOT
from probing.lessons.course import PLACES, SHORT_PATH, TITLES, Place, slides_at
from probing.lessons.slide import Film, Planes, Plot, Slide
from probing.lessons.words import all_words, new_words, whole_glossary
from probing.output_folder import OutputFolder

INDEX = "index.html"
_WIDGETS = APP_ROOT / "pages" / "widgets"
_FONTS = ("Regular", "It", "Semibold")
# Each file of the site, and the dashboard's files that it is made of.
_PARTS = {
    "site.css": ("lessons/site.css",),
    "site.js": ("lessons/site.js",),
    "film.css": ("scrolling.css", "lessons/film.css"),
    "film.js": ("player.js", "lessons/film.js"),
    "planes.css": ("sentence/pictures.css",),
    "planes.js": ("player.js", "sentence/planes.js"),
    "plot.js": ("lessons/site_plot.js",),
}


def write_site(folder: Path, server: str = "") -> list[Path]:
    """Write the site to `folder`. `server` is a dashboard's address, for Your turn's buttons."""
    if server:
        server = _checked(server)
    files = _pages(server) | {f"parts/{name}": content for name, content in _parts().items()}
    return OutputFolder(folder).write(files)


def page_of(place: Place) -> str:
    return INDEX if place == PLACES[0] else f"{place.name}-{place.number}.html"


def _checked(server: str) -> str:
    # A name and password in the address would be published with the site.
    if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", server, re.IGNORECASE):
        raise ProbingError(
            "The server's address must be that of the dashboard's first page, such as "
            "https://example.org/parsescope, with no password and nothing after a ? or a #."
        )
    return server.rstrip("/") + "/"


def _pages(server: str) -> dict[str, str]:
    templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    templates.filters |= {"markdown": MarkdownIt("js-default").render, "page": page_of}
    templates.policies |= {"json.dumps_function": to_json_plotly, "json.dumps_kwargs": {}}
    template = templates.from_string(_source("lessons/site.html"))
    shared = {
        "places": PLACES,
        "titles": TITLES,
        "short_path": SHORT_PATH,
        "server": server,
        "new_words": new_words,
        "all_words": all_words,
        "glossary": whole_glossary(),
        "data": _data,
    }
    pages = {}
    for place in PLACES:
        slides = slides_at(place)
        kind = type(slides[0].figure).__name__.lower()
        pages[page_of(place)] = template.render(shared, here=place, slides=slides, kind=kind)
    return pages


def _data(slide: Slide) -> object:
    """Return the data that the page's script draws, or None for a slide of tasks."""
    figure = slide.figure
    match figure:
        case Film():
            return figure.as_data()
        case Planes():
            return figure.figure.as_data(figure.layer, figure.readings)
        case Plot():
            words = {"alt": f"{figure.alt} {figure.reading}", "reading": figure.reading}
            return figure.figure.to_dict() | words | {"config": CONFIG}
    return None


def _parts() -> dict[str, str | bytes]:
    # A page opened from a folder may load no modules, so each player becomes a plain script.
    parts: dict[str, str | bytes] = {
        name: "".join(map(_source, sources)).replace("export default function ", "function draw")
        for name, sources in _PARTS.items()
    }
    fonts = {f"{style}.otf": f"SourceSansPro-{style}.otf" for style in _FONTS}
    for name, file in (fonts | {"font-licence.txt": "LICENSE.txt"}).items():
        parts[name] = Path(font_directory, file).read_bytes()
    return parts | {"plotly.js": get_plotlyjs()}


def _source(path: str) -> str:
    return (_WIDGETS / path).read_text(encoding="utf-8")
