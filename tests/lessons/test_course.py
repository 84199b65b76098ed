import re
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree

import pytest

from app import PAGES
from probing.errors import ProbingError
from probing.folders import APP_ROOT
from probing.lessons import material
from probing.lessons.course import LESSONS, PLACES, Place, slide_at
from probing.lessons.slide import Film, Planes, Plot
from probing.sentence.probes import load_probes
from probing.sentence.rewire_examples import EXAMPLES
from probing.sentence.service import read_typed, ready_analysis
from probing.sentence.surprise_examples import example_of
from probing.study.choosing import studies_of

ENDS = [Place(name, len(lesson.steps)) for name, lesson in LESSONS.items()]
TASKS = [task for place in ENDS for task in slide_at(place, {}).figure]


def drawn(slide):
    figure = slide.figure
    return figure.figure.to_json() if isinstance(figure, Plot) else figure


@pytest.mark.parametrize(
    "place", [p for p in PLACES if p not in ENDS], ids=lambda p: f"{p[0]}-{p[1]}"
)
def test_every_step_has_something_to_move_and_each_move_shows(place):
    slide = slide_at(place, {})
    assert slide.choice or isinstance(slide.figure, Film | Planes)
    for option in slide.choice.options[1:] if slide.choice else ():
        other = slide_at(place, {slide.choice.name: option})
        assert other.choice.value == option
        assert drawn(other) != drawn(slide)
    if isinstance(film := slide.figure, Film):
        assert 0 <= film.start < len(film.frames) > 1
        assert len({str(frame.pictures) for frame in film.frames}) == len(film.frames)
        for picture in (picture for frame in film.frames for picture in frame.pictures):
            assert ElementTree.fromstring(picture.svg).get("aria-label")


def test_next_walks_every_step_and_back_returns():
    walked = [Place("trees", 1)]
    while following := walked[-1].moved(1):
        assert following.moved(-1) == walked[-1]
        walked.append(following)
    assert walked[0].moved(-1) is None
    assert [place.step for place in walked] == [s for each in LESSONS.values() for s in each.steps]


def test_the_short_path_visits_every_lesson_and_any_step_rejoins_it():
    walked = [PLACES[0]]
    while following := walked[-1].moved(1, short=True):
        assert following.moved(-1, short=True) == walked[-1]
        walked.append(following)
    assert {place.name for place in walked} == set(LESSONS)
    assert walked[-1] == PLACES[-1]  # The static site gives each Next a target on both paths.
    assert walked == [place for place in PLACES if place.mark == str(place.number)]
    assert Place("layers", 4).moved(1, short=True) == Place("ambiguity", 1)

    guide = (APP_ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    plan = re.findall(r"^\| (\+?\d+) \| \[.*?lesson=(\w+)\) \| ([\d, ]+) \|", guide, re.MULTILINE)
    assert walked == [Place(name, int(n)) for _, name, steps in plan for n in steps.split(",")]
    assert sum(int(minutes) for minutes, *_ in plan if not minutes.startswith("+")) <= 60


def test_a_released_address_still_leads_to_its_step():
    released = {
        "trees": 6, "layers": 5, "ambiguity": 6, "information": 6, "controls": 5, "use": 5,
        "beyond": 5,
    }  # fmt: skip
    assert list(LESSONS)[: len(released)] == list(released)
    for name, last in released.items():
        assert Place(name, last).step.title == "Your turn"


def test_a_step_that_asks_for_a_guess_keeps_its_answer_apart():
    asking = []
    for place in PLACES:
        slide = slide_at(place, {})
        if "**Guess" in " ".join(slide.text) or place.step.title.startswith("Can "):
            asking.append(place)
            assert slide.answer, place
    assert asking
    for place, secret in {
        Place("trees", 2): "cannot",
        Place("trees", 3): "right angle",
        Place("controls", 4): "beat",
        Place("tags", 1): "is a verb",
        Place("surprise", 2): "its subject",
    }.items():
        slide = slide_at(place, {})
        assert secret in slide.answer
        assert secret not in " ".join([place.step.title, *slide.text, slide.note])


def test_what_is_not_on_offer_gives_the_usual_slide():
    place = Place("layers", 3)
    assert slide_at(place, {"score": "<b>", "other": "1"}) is slide_at(place, {})


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.button)
def test_a_task_opens_a_real_page_on_stored_sentences(task):
    assert (task.page or "sentence") in [name for name, *_ in PAGES]
    query = dict(parse_qsl(urlsplit(task.url).query))
    if task.page == "rewire":
        assert query.get("text", EXAMPLES[0].text) in [example.text for example in EXAMPLES]
        return
    if task.page == "surprise":
        assert example_of([query["a"], query["b"]])
        return
    assert ("text" in query) == (not task.page)
    for text in filter(None, map(query.get, ("text", "compare"))):
        sentence = read_typed(text).sentences[0].aligned()
        assert ready_analysis(sentence, load_probes(studies_of(sentence.kind)[0]))


def test_a_task_quotes_only_headings_that_the_pages_have():
    quoted = [said for task in TASKS for said in re.findall("“(.*?)”", task.text)]
    pages = "".join(each.read_text(encoding="utf-8") for each in APP_ROOT.glob("pages/**/*.py"))
    assert quoted and not [said for said in quoted if f'"{said}"' not in pages]


def test_refitted_probes_give_the_way_out_and_no_stale_figure(monkeypatch):
    probes = replace(load_probes(material.bert()), key="refitted")
    monkeypatch.setattr(material, "load_probes", lambda _: probes)
    with pytest.raises(ProbingError, match=r"python -m tools\.examples"):
        material.analysis_of.__wrapped__("owls")
