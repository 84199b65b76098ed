"""Where the visitor is, kept in step with the URL, and the controls that move them."""

from dataclasses import dataclass, field

import streamlit as st

from pages.widgets.links import check_link
from pages.widgets.messages import literal
from pages.widgets.state import write_url
from probing.lessons.course import PLACES, SHORT_PATH, TITLES, Place, slides_at
from probing.lessons.slide import Choice
from probing.lessons.words import all_words, whole_glossary


@dataclass
class Visit:
    place: Place = PLACES[0]
    asked: dict[str, str] = field(default_factory=dict)
    link: dict[str, str] = field(default_factory=dict)  # what the URL last held
    short: bool = False  # Next and Back keep to the short path
    clicked: bool = False

    def go(self, place: Place | None, **asked: str) -> None:
        self.place = place or self.place
        self.asked = asked
        self.clicked = True

    def neighbour(self, by: int) -> Place | None:
        return self.place.moved(by, self.short)

    def change_path(self, short: bool) -> None:
        self.short, self.clicked = short, True
        self.asked = {name: value for name, value in self.asked.items() if name != "path"}


def current_visit() -> Visit:
    """Return the visit, moved to where a link or the browser's Back button leads.

    A click outranks the URL, which may lag behind.
    """
    visit: Visit = st.session_state.setdefault("lessons_visit", Visit())
    link = st.query_params.to_dict()
    # With no link, as from the menu after a look at another page, the lesson goes on.
    if link and link != visit.link and not visit.clicked:
        visit.place, visit.asked = _linked_place(link), link
        visit.short = link.get("path") == "short"
    visit.clicked = False
    return visit


def write_link(visit: Visit, choice: Choice | None) -> None:
    visit.link = {"lesson": visit.place.name, "step": str(visit.place.number)}
    if visit.short:
        visit.link["path"] = "short"
    check_link(visit.asked, visit.link | ({choice.name: choice.value} if choice else {}))
    if choice and choice.value != choice.options[0]:
        visit.link[choice.name] = choice.value
    visit.asked = visit.link
    write_url(visit.link)


def show_navigation(visit: Visit) -> None:
    place, state = visit.place, st.session_state
    state["lessons_lesson"], state["lessons_step"] = place
    state["lessons_short"] = visit.short
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", key="lessons_bar"
    ):
        st.selectbox(
            "Lesson",
            list(TITLES),
            format_func=TITLES.__getitem__,
            filter_mode=None,
            width=250,
            key="lessons_lesson",
            label_visibility="collapsed",
            on_change=lambda: visit.go(Place(state["lessons_lesson"], 1)),
        )
        with st.popover("Words"):
            st.markdown(all_words(place.step.title, slides_at(place)))
            st.expander("The whole glossary").markdown(whole_glossary())
        st.toggle(
            "Short path",
            key="lessons_short",
            help=SHORT_PATH,
            width="stretch",
            on_change=lambda: visit.change_path(state["lessons_short"]),
        )
        with st.container(
            horizontal=True,
            width="content",
            gap="xsmall",
            vertical_alignment="center",
            key="lessons_turn",
        ):
            st.button(
                "Back",
                "lessons_back",
                disabled=not visit.neighbour(-1),
                on_click=lambda: visit.go(visit.neighbour(-1)),
            )
            st.segmented_control(
                "Step",
                range(1, len(place.lesson.steps) + 1),
                required=True,
                key="lessons_step",
                format_func=lambda number: Place(place.name, number).mark,
                label_visibility="collapsed",
                on_change=lambda: visit.go(_known(visit.place.name, state["lessons_step"])),
            )
            st.button(
                "Next",
                "lessons_next",
                type="primary",
                disabled=not visit.neighbour(1),
                on_click=lambda: visit.go(visit.neighbour(1)),
            )


def show_choice(visit: Visit, choice: Choice) -> None:
    key = f"lessons_choice_{visit.place.name}_{visit.place.number}"
    st.session_state[key] = choice.value
    with st.container(horizontal=True, vertical_alignment="center", key="lessons_choice"):
        st.markdown(literal(choice.label), width="content")
        st.segmented_control(
            choice.label,
            choice.options,
            format_func=choice.title,
            required=True,
            key=key,
            label_visibility="collapsed",
            wrap=True,
            on_change=lambda: visit.go(None, **{choice.name: st.session_state[key]}),
        )


def _known(name: str, number: object) -> Place | None:
    for place in PLACES:
        if place.name == name and str(place.number) == str(number):
            return place
    return None


def _linked_place(link: dict[str, str]) -> Place:
    name, step = link.get("lesson", PLACES[0].name), link.get("step", "1")
    return _known(name, step) or _known(name, 1) or PLACES[0]
