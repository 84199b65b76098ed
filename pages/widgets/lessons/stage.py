"""A step's figure, with what it reads under it."""

from functools import partial

import streamlit as st

from pages.widgets.charts import show_figure
from pages.widgets.components import add_style, component
from pages.widgets.every_page import prepare_every_page
from pages.widgets.messages import literal
from pages.widgets.players import show_player
from pages.widgets.sentence.geometry import show_planes
from probing.exports.files import File
from probing.exports.frames import frame_files
from probing.exports.provenance import Provenance
from probing.exports.tables import chart_table
from probing.findings.exhibit import Exhibit
from probing.lessons.slide import Exercise, Film, Planes, Plot


def prepare_page() -> None:
    """Add the page's styles, and the keys that turn its pages."""
    prepare_every_page()
    add_style("lessons/page.css")
    component("lessons/keys.js")(key="lessons_keys")


def show_stage(figure: Film | Plot | Planes | list[Exercise], step: str) -> None:
    """Show a step's figure. `step` names the step, so that each has widgets of its own."""
    with st.container(key=f"lessons_stage_{step}", gap="xsmall"):
        match figure:
            case Film():
                _show_film(figure, step)
            case Plot():
                alt = f"{figure.alt} {figure.reading}"
                table = partial(chart_table, figure.chart)
                source = Provenance.of_chart(figure.chart, figure.corpus, figure.method)
                show_figure(
                    figure.figure,
                    alt,
                    table,
                    source,
                    Exhibit(figure.chart),
                    key=f"lesson-{step}",
                    height="stretch",
                )
                _show_reading(figure.reading)
            case Planes():
                show_planes(figure.figure, figure.layer, figure.readings)
            case _:
                _show_tasks(figure)


def _show_film(film: Film, step: str) -> None:
    """Show a film whose slider lives in the browser. Streamlit's reports only when let go."""

    def files(frame: int) -> list[File]:
        name = f"lesson-{step.replace('_', '-')}-frame-{frame + 1}"
        return frame_files(name, film.frames[frame].pictures, film.stacked)

    show_player(
        "lessons/film.js", "lessons/film.css", f"lessons_film_{step}", film.as_data(), files
    )


def _show_reading(reading: str) -> None:
    with st.container(key="lessons_reading"):
        st.markdown(literal(reading))


def _show_tasks(tasks: list[Exercise]) -> None:
    with st.container(key="lessons_tasks"):
        for task in tasks:
            with st.container(border=True):
                st.markdown(literal(task.text))
                st.link_button(
                    literal(task.button),
                    task.url,
                    icon=":material/open_in_new:",
                    icon_position="right",
                )
