"""The static lessons, opened from a folder with the network off."""

import re

import pytest

from probing.cli.lessons import lessons
from probing.lessons.course import PLACES, slides_at
from probing.lessons.slide import Film, Planes, Plot

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

SERVER = "https://example.org/parsescope"  # it is linked to, and never opened
SIDEWAYS = "root => root.scrollWidth - root.clientWidth"


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "my lessons"
    lessons(folder, SERVER)
    return folder


@pytest.fixture
def page(site, open_page):
    """Afterwards, it must have asked for nothing outside the folder, and met no error."""
    page, asked, faults = open_page("about:blank", offline=True), [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("requestfailed", lambda request: faults.append((request.url, request.failure)))
    page.on("pageerror", lambda error: faults.append(("script", error.message)))
    yield page
    assert asked and not [url for url in asked if not url.startswith(site.as_uri())]
    # Turning the page cancels a font that is still loading.
    assert not [fault for fault in faults if fault[1] != "net::ERR_ABORTED"]


def use_figure(page, figure):
    match figure:
        case Film():
            page.get_by_role("slider").press("End")
            expect(page.get_by_role("status")).to_have_text(figure.frames[-1].reading)
            expect(page.locator(".shown svg:visible")).to_have_count(
                len(figure.frames[-1].pictures)
            )
        case Planes():
            page.get_by_role("slider").press("Home")
            expect(page.get_by_role("status")).to_have_text(figure.readings[0])
        case Plot():
            expect(page.get_by_role("status")).to_have_text(figure.reading)
            expect(page.locator(".cartesianlayer :is(.trace, .hm)").first).to_be_attached()
        case _:
            for task in figure:
                link = page.get_by_role("link", name=task.button)
                expect(link).to_have_attribute("href", SERVER + task.url.removeprefix("."))


def test_every_step_and_every_button_works_on_a_phone(site, page):
    assert sum(file.stat().st_size for file in site.rglob("*")) < 15e6
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto((site / "index.html").as_uri())
    for place in PLACES:
        expect(page.get_by_role("heading")).to_have_text(place.step.title)
        page.wait_for_load_state()
        for option, slide in enumerate(slides_at(place)):
            if option:
                page.get_by_role("radio").nth(option).press("Space")
            use_figure(page, slide.figure)
        assert page.locator("html").evaluate(SIDEWAYS) == 0, place
        if slide.answer:
            answer = page.locator("section:visible .answer p").first
            expect(answer).to_be_hidden()
            page.locator("section:visible summary").press("Enter")
            expect(answer).to_be_visible()
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        expect(page.locator("#next")).to_be_in_viewport(ratio=1)
        page.keyboard.press("PageDown")


def test_a_player_plays_and_the_address_holds_the_path_and_the_choice(site, page):
    page.clock.install()
    page.goto((site / "trees-5.html").as_uri())
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(10_000)
    expect(page.get_by_role("status")).to_contain_text("5 of 5 edges")

    page.get_by_role("checkbox", name="Short path").check()
    for title in ("One sentence, layer by layer", "Syntax rises and falls"):
        page.get_by_role("link", name="Next").click()
        expect(page.get_by_role("heading")).to_have_text(title)
        page.wait_for_load_state()
    page.get_by_role("radio", name="Distances").check()
    expect(page).to_have_url(re.compile(r"layers-3\.html\?path=short&score=DSpr"))
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("DSpr")
    expect(page.locator(".new-words:visible")).to_contain_text("Spearman")
    page.get_by_role("button", name="Words").click()
    expect(page.locator("#words:visible")).to_contain_text("BERT:")
