"""No word before its meaning: the lessons, held to the glossary."""

import re
from xml.etree import ElementTree

import pytest

from probing.glossary import TERMS, label_meaning, meaning, terms_in
from probing.lessons.course import PLACES, Place, slides_at
from probing.lessons.slide import Film
from probing.lessons.words import all_words, shown_text, whole_glossary


def text_on(place, slide):
    return "\n".join([place.lesson.title, place.step.title, *shown_text(slide)])


@pytest.mark.parametrize("short", [False, True], ids=["whole", "short path"])
def test_no_term_comes_before_its_meaning(short):
    known = set()
    for place in (each for each in PLACES if each.step.short or not short):
        slides = slides_at(place)
        for slide in slides:
            assert not set(terms_in(text_on(place, slide))) - known - set(slide.words), place
        # A student may never press the other buttons.
        known |= set(slides[0].words)


def test_a_step_explains_only_terms_that_it_uses():
    for place in PLACES:
        for slide in slides_at(place):
            used = terms_in(text_on(place, slide._replace(words=())))
            assert set(slide.words) <= set(used), place


def test_every_abbreviation_is_in_the_glossary():
    for place in PLACES:
        for slide in slides_at(place):
            for word in re.findall(r"\b[A-Z]{2}[\w-]*", text_on(place, slide)):
                assert terms_in(word) or label_meaning(word), (place, word)


def test_every_label_that_is_drawn_is_explained_under_words():
    seen = set()
    for place in PLACES:
        slides = slides_at(place)
        films = (slide.figure for slide in slides if isinstance(slide.figure, Film))
        labels = {
            text.text.strip("× ")
            for film in films
            for frame in film.frames
            for picture in frame.pictures
            for part in ElementTree.fromstring(picture.svg).findall(".//*[@class]")
            if part.get("class").split()[0] in ("arc", "edge", "tag")
            for text in part.iter("{http://www.w3.org/2000/svg}text")
            if re.search(r"\w", text.text or "")
        }
        words = all_words(place.step.title, slides).lower().replace("*", "")
        assert not {label for label in labels if f"{label.lower()}: " not in words}, place
        seen |= labels
    assert {"nsubj", "NNP", "VP", "ARG0"} <= seen


def test_words_recalls_the_terms_of_earlier_steps():
    place = Place("controls", 4)
    assert meaning("MIG") in all_words(place.step.title, slides_at(place))


def test_a_meaning_uses_only_the_terms_above_it():
    known = set()
    for name in TERMS:
        known.add(name)
        assert set(terms_in(meaning(name))) <= known, name


def test_the_whole_glossary_has_every_term():
    glossary = whole_glossary()
    assert not [name for name in TERMS if meaning(name) not in glossary]
