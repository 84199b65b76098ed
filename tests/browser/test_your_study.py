"""A study from the form to the other pages, in Chromium."""

import re

import pytest

from probing.server.jobs import list_jobs
from probing.study.catalog import all_studies, remove_study
from tests.support import toy_conllu

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

NAME = "owls_and_bakers"
FILE = "<b>toy<b> ![x](y).conllu"
BAD_HEAD = "1\tx\t_\tX\t_\t_\t9\tdep\t_\t_\n\n"


@pytest.fixture
def leaving_nothing():
    """The server is shared, and a job would outlive it.

    One that another test left would have a Resume button too, and start that test's study.
    """
    for job in list_jobs():
        job.discard()
    yield
    for job in list_jobs():
        job.discard()
    for study in all_studies().studies:
        if study.name.startswith(NAME):
            remove_study(study)


def button(page, name):
    return page.get_by_role("button", name=name)


def fill(page, label, text):
    page.get_by_role("textbox", name=label).fill(text)
    page.keyboard.press("Enter")


def test_a_study_outlives_a_reload_and_opens_on_another_page(server, open_page, leaving_nothing):
    page = open_page(f"{server.url}/your_study")
    page.get_by_role("textbox", name="Name").fill(NAME)  # It outlasts every change that follows.
    corpus = (BAD_HEAD + toy_conllu(60)).encode()
    page.locator("input[type=file]").set_input_files(
        {"name": FILE, "mimeType": "text/plain", "buffer": corpus}
    )
    expect(page.get_by_text(f"{FILE}, line 1: ")).to_be_visible()
    page.get_by_role("combobox", name="Model").click()
    page.get_by_role("option", name="BERT-tiny").click()
    expect(page.get_by_text("Tiny: for a trial run")).to_be_visible()
    page.get_by_text("Options", exact=True).click()
    fill(page, "Layers", "1-2")
    button(page, "Start the study").click()

    button(page, "Cancel").click()
    button(page, "Resume").click()
    expect(button(page, "Cancel")).to_be_visible()
    page.reload()
    expect(button(page, "Cancel")).to_be_visible()
    button(page, "See the results").click()
    expect(page.get_by_text(re.compile(r"^UUAS, layer [12]$"))).to_be_visible()
    expect(page.get_by_text("The commands that repeat it")).to_be_visible()
    expect(page).to_have_url(re.compile("view=Results"))

    with page.expect_download() as download:
        page.get_by_test_id("stButton").filter(has_text="Archive").locator("button:visible").click()
    page.get_by_role("tab", name="Open an archive").click()
    page.locator(".st-key-archive_0 input[type=file]").set_input_files(download.value.path())
    expect(page.get_by_role("combobox", name="Study")).to_have_value(f"{NAME}-2")
    expect(page).to_have_url(re.compile(f"name={NAME}-2"))
    page.reload()
    expect(page.get_by_role("combobox", name="Study")).to_have_value(f"{NAME}-2")

    page.locator("[data-testid=stPageLink-NavLink]:visible", has_text="Bird's Eye").click()
    expect(page.get_by_role("heading", name="Bird's Eye")).to_be_visible()
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
    study = page.get_by_role("combobox", name="Study", exact=True)
    expect(study).to_have_value(f"{NAME}-2")
    expect(page).to_have_url(re.compile(f"/birds_eye.*study={NAME}-2"))
    study.click()
    study.fill(NAME)  # a long menu draws only the options in view
    expect(page.get_by_role("option", name=NAME, exact=True)).to_be_visible()
