"""The lessons in order, and the way from one step to the next."""

from functools import lru_cache
from typing import NamedTuple

from probing.lessons import (
    ambiguity,
    beyond,
    fooled,
    information,
    layers,
    surprise,
    tags_and_attention,
    trees,
    use,
)
from probing.lessons.slide import Asked, Lesson, Slide, Step

LESSONS = {
    each.LESSON.name: each.LESSON
    for each in (
        trees,
        layers,
        ambiguity,
        information,
        fooled,
        use,
        beyond,
        tags_and_attention,
        surprise,
    )
}
TITLES = {
    name: f"{number} · {lesson.title}" for number, (name, lesson) in enumerate(LESSONS.items(), 1)
}
SHORT_PATH = "An hour's lecture, and then Surprise. Next and Back skip the steps in brackets."


class Place(NamedTuple):
    """One step of the course, by its lesson's name and its number in that lesson."""

    name: str
    number: int  # of the step, from 1

    @property
    def lesson(self) -> Lesson:
        return LESSONS[self.name]

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    @property
    def mark(self) -> str:
        return str(self.number) if self.step.short else f"({self.number})"

    def moved(self, by: int, short: bool = False) -> "Place | None":
        """Return the next place (`by` 1) or the one before (-1), or None past the course's ends.

        It may be in the neighbouring lesson. With `short`, only the short path's steps count.
        """
        ahead = PLACES[PLACES.index(self) :: by][1:]
        return next((place for place in ahead if place.step.short or not short), None)


PLACES = [
    Place(name, number)
    for name, lesson in LESSONS.items()
    for number in range(1, len(lesson.steps) + 1)
]


def slides_at(place: Place) -> list[Slide]:
    """Return the step's slide, or one for each option if it offers a choice."""
    choice = _slide(place).choice
    if not choice:
        return [_slide(place)]
    return [slide_at(place, {choice.name: option}) for option in choice.options]


def slide_at(place: Place, asked: Asked) -> Slide:
    """Return the step's slide for what was asked. An option that is not on offer is ignored.

    The slide is built once for all visitors, so do not change it.
    """
    slide = _slide(place)
    choice = slide.choice
    if choice and asked.get(choice.name) in choice.options[1:]:
        return _slide(place, (choice.name, asked[choice.name]))
    return slide


@lru_cache(maxsize=128)
def _slide(place: Place, *asked: tuple[str, str]) -> Slide:
    return place.step.slide(dict(asked))
