"""The Lessons page, without a browser."""

import os
import subprocess
import sys

import pytest
from streamlit.testing.v1 import AppTest

from pages.widgets.messages import literal
from probing.folders import APP_ROOT

WHOLE_COURSE = """
import socket, sys
from pages.widgets.sentence import waiting
from probing.folders import APP_ROOT
from probing.lessons.course import PLACES, slide_at
from streamlit.testing.v1 import AppTest
from tests.pages.test_lessons import visit

def refuse(*_):
    raise AssertionError("a lesson reached for the network")

socket.socket.connect = refuse
page, tasks = visit(), []
for place in PLACES:
    assert page.title[0].value == place.step.title
    assert not page.exception and not page.error
    figure = slide_at(place, {}).figure
    tasks += figure if isinstance(figure, list) else []
    if place.moved(1):
        page.button("lessons_next").click().run()
assert page.button("lessons_next").disabled

waiting.load_default_model = lambda: None
for task in [task for task in tasks if task.page == "surprise"]:
    page = AppTest.from_file(str(APP_ROOT / "pages" / "surprise.py"), default_timeout=120)
    page.query_params.update(task.query)
    assert [box.value for box in page.run().text_input[:2]] == list(task.query.values()), task
    assert not (page.exception or page.error or page.toast), task
for task in [task for task in tasks if not task.page]:
    page = AppTest.from_string("from app import main\\nmain()", default_timeout=120)
    page.query_params.update({name: str(value) for name, value in task.query.items()})
    assert any("svg" in each.proto.json for each in page.run().get("bidi_component")), task
    assert not (page.exception or page.error or page.toast), task
    assert page.text_area[0].value == task.query["text"], task
    assert set(task.query) <= {"text", *page.query_params}, task  # The opening example is left out.
assert not {"torch", "transformers", "spacy"} & set(sys.modules)
"""


def visit(**query):
    page = AppTest.from_file(str(APP_ROOT / "pages" / "lessons.py"), default_timeout=120)
    page.query_params.update(query)
    assert not page.run().exception
    return page


def test_the_course_and_the_sentences_that_it_opens_need_no_model_and_no_network(tmp_path):
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", WHOLE_COURSE], cwd=APP_ROOT, env=environment, check=True)


def test_a_link_restores_the_lesson_the_step_and_the_choice():
    link = {"lesson": "layers", "step": "3", "score": "Root"}
    page = visit(**link)
    assert page.title[0].value == "Syntax rises and falls"
    assert any("how often the root is found" in each.value for each in page.markdown)
    assert page.query_params == link


def test_the_controls_write_the_link_and_a_choice_stays_with_its_step():
    page = visit()
    assert page.button("lessons_back").disabled
    page.selectbox("lessons_lesson").set_value("information").run()
    page.segmented_control("lessons_step").set_value(4).run()
    page.segmented_control("lessons_choice_information_4").set_value("relations").run()
    assert page.query_params == {"lesson": "information", "step": "4", "groups": "relations"}
    page.button("lessons_next").click().run()
    assert page.query_params == {"lesson": "information", "step": "5"}


def test_the_short_path_skips_steps_and_stays_in_the_link():
    page = visit(lesson="layers", step="1", path="short")
    page.button("lessons_next").click().run()
    assert page.query_params == {"lesson": "layers", "step": "3", "path": "short"}
    page.toggle("lessons_short").set_value(False).run()
    assert not page.toast
    page.button("lessons_next").click().run()
    assert page.query_params == {"lesson": "layers", "step": "4"}


def test_a_changed_url_moves_the_page_but_a_click_outranks_it():
    page = visit(lesson="layers", step="2")
    page.query_params["step"] = "1"
    assert page.run().title[0].value == "One sentence, layer by layer"
    page.query_params["step"] = "4"
    page.button("lessons_back").click().run()
    assert page.query_params == {"lesson": "trees", "step": "6"}


@pytest.mark.parametrize(
    ("link", "lesson", "named"),
    [
        ({"lesson": "![x](y)", "step": "2"}, "trees", "![x](y)"),
        ({"lesson": "layers", "step": "99"}, "layers", "99"),
        ({"lesson": "layers", "step": "²"}, "layers", "²"),
        ({"lesson": "layers", "step": "0"}, "layers", "0"),
    ],
)
def test_a_bad_link_says_so_and_opens_a_first_step(link, lesson, named):
    page = visit(**link)
    assert page.query_params == {"lesson": lesson, "step": "1"}
    assert literal(named) in page.toast[0].value
