"""The lessons in order, and the way from one step to the next."""

from functools import lru_cache
from typing import NamedTuple

from probing.lessons import ambiguity, fooled, information, layers, trees, use
from probing.lessons.slide import Asked, Lesson, Slide, Step

LESSONS = {
    each.LESSON.name: each.LESSON for each in (trees, layers, ambiguity, information, fooled, use)
}


class Place(NamedTuple):
    name: str
    number: int  # of the step, from 1

    @property
    def lesson(self) -> Lesson:
        return LESSONS[self.name]

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    def moved(self, by: int) -> "Place | None":
        """On into the neighbouring lesson; None past either end of the course."""
        index = PLACES.index(self) + by
        return PLACES[index] if 0 <= index < len(PLACES) else None


PLACES = [
    Place(name, number)
    for name, lesson in LESSONS.items()
    for number in range(1, len(lesson.steps) + 1)
]


def slide_at(place: Place, asked: Asked) -> Slide:
    """Built once for all visitors, so do not change it. What is not on offer is not heeded."""
    slide = _slide(place)
    if (choice := slide.choice) and asked.get(choice.name) in choice.options[1:]:
        return _slide(place, (choice.name, asked[choice.name]))
    return slide


@lru_cache(maxsize=128)
def _slide(place: Place, *asked: tuple[str, str]) -> Slide:
    return place.step.slide(dict(asked))
