"""The lessons in Chromium."""

import re

from probing.lessons.course import PLACES

OVERFLOW = "main => [main.scrollWidth - main.clientWidth, main.scrollHeight - main.clientHeight]"


def test_a_lesson_from_its_toy_to_the_real_page(server, open_page):
    from playwright.sync_api import expect

    page = open_page(f"{server.url}/lessons?lesson=trees&step=3")
    slider, reading = page.get_by_role("slider", name="Angle"), page.locator(".reading")
    expect(reading).to_have_text("Squared distance 1.00: too near.")
    answer = page.get_by_text("It is a right angle")
    expect(answer).to_be_hidden()
    page.get_by_text("Show the answer").click()
    expect(answer).to_be_visible()
    for _ in range(6):
        slider.press("ArrowRight")
    expect(slider).to_have_attribute("aria-valuetext", "90°")
    expect(reading).to_have_text("Squared distance 2.00: exactly the tree's.")
    expect(page.get_by_role("img", name="Four points")).to_have_accessible_name(re.compile("1.41"))

    # A clicker's key turns the page even from the slider, and the browser's Back returns.
    slider.press("PageDown")
    expect(page).to_have_url(re.compile("lesson=trees&step=4"))
    expect(page.locator(".plane")).to_have_count(2)
    page.go_back()
    expect(page.get_by_role("heading", name="Can squared distance?")).to_be_visible()

    page.get_by_role("radio", name="5", exact=True).click()
    expect(reading).to_contain_text("No edge yet")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(reading).to_contain_text("5 of 5 edges")
    expect(page.locator(".shown .arc")).to_have_count(5)

    # On a phone, Next is in view at a step's end, and the new step opens at its start.
    page.set_viewport_size({"width": 390, "height": 560})
    main = page.get_by_test_id("stMain")
    assert main.evaluate("main => { main.scrollTo(0, main.scrollHeight); return main.scrollTop }")
    expect(page.get_by_role("button", name="Next")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("heading", name="Your turn")).to_be_in_viewport()
    expect(main).to_have_js_property("scrollTop", 0)
    page.set_viewport_size({"width": 1280, "height": 720})
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Compare with a nonsense twin").click()
    expect(opened.value.locator(".arcs")).to_have_count(2)
    expect(opened.value.locator(".arcs .word", has_text="glorpy")).to_be_visible()


def test_every_step_fits_a_projector(server, open_page):
    from playwright.sync_api import expect

    page = open_page(f"{server.url}/lessons")
    for place in PLACES:
        expect(page.get_by_role("heading", name=place.step.title)).to_be_visible()
        stage = page.locator(f".st-key-lessons_stage_{place.name}_{place.number}")
        expect(stage.locator(".shown svg, .plane, .main-svg, a").first).to_be_visible()
        expect(page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )
        assert page.get_by_test_id("stMain").evaluate(OVERFLOW) == [0, 0], place
        assert not page.get_by_text("BidiComponent Error").count(), place
        page.keyboard.press("PageDown")
