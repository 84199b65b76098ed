"""Links that cannot be restored, and the browser's Back."""

import re

import pytest

from tests.browser.test_sentence import words
from tests.sentence_support import CONLLU

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


def notices(page):
    return page.get_by_test_id("stToast")


def test_a_lost_study_and_recipe_are_named_until_the_notice_is_closed(server, open_page):
    page = open_page(f"{server.url}/birds_eye?study=gone&recipe=soup&show=nats")
    expect(page).to_have_url(f"{server.url}/birds_eye?show=nats")
    page.get_by_text("More options").click()
    expect(page.get_by_role("radio", name="nats")).to_be_checked()
    page.get_by_role("radio", name="MIG").press("Space")  # The notices lie over it.
    expect(page).to_have_url(f"{server.url}/birds_eye")
    for lost in ("study=gone", "recipe=soup"):
        notice = notices(page).filter(has_text=lost)
        notice.get_by_role("button", name="Close").click()
        expect(notice).to_have_count(0)


def test_a_reload_says_that_an_upload_is_gone(server, open_page):
    page = open_page(server.url)
    page.get_by_role("button", name="File").click()
    file = {"name": "mine.conllu", "mimeType": "text/plain", "buffer": CONLLU.encode()}
    page.locator("input[type=file]").set_input_files(file)
    expect(words(page)).to_have_text(["Owls", "hunt", "mice", "."])
    expect(page).to_have_url(re.compile("held="))
    page.reload()
    expect(notices(page)).to_contain_text("uploaded file")


def test_back_returns_to_the_view_that_was_left(server, open_page):
    page = open_page(f"{server.url}/your_study?name=ewt-gpt2&view=Results")
    study = page.get_by_role("combobox", name="Study", exact=True)
    page.locator("[data-testid=stPageLink-NavLink]:visible", has_text="Bird's Eye").click()
    page.get_by_text("More options").click()
    page.get_by_role("radio", name="nats").click()
    expect(page).to_have_url(f"{server.url}/birds_eye?study=ewt-gpt2&show=nats")
    page.go_back()
    expect(page.get_by_role("radio", name="MIG")).to_be_checked()
    page.go_back()
    expect(page.get_by_role("tab", name="Results")).to_have_attribute("aria-selected", "true")
    expect(study).to_have_value("GPT-2, English web text")
    page.get_by_role("tab", name="Open an archive").click()
    expect(page).to_have_url(f"{server.url}/your_study?view=Open+an+archive")
    page.go_back()
    expect(study).to_have_value("GPT-2, English web text")
    expect(notices(page)).to_have_count(0)
