"""The layer control over the Sentence page's picture."""

import re

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


def test_the_layers_change_with_no_server_and_the_address_catches_up(server, browser):
    held, is_holding = [], False

    def relay(socket):
        """Stand between the page and its server, and keep back what the page sends."""
        onward = socket.connect_to_server()
        socket.on_message(
            lambda sent: held.append((onward, sent)) if is_holding else onward.send(sent)
        )

    with browser.new_context(viewport={"width": 1280, "height": 720}) as visitor:
        page = visitor.new_page()
        page.route_web_socket(re.compile("/_stcore/stream"), relay)
        page.goto(server.url)
        slider = page.get_by_role("slider", name="Layer", exact=True)
        picture, answer = page.locator(".arcs"), page.locator("#head .answer")
        expect(answer).to_contain_text("At layer 6")
        word = picture.locator(".word").last
        depths = picture.locator(".depths .read path").first
        place, line = word.bounding_box(), depths.get_attribute("d")

        is_holding = True
        slider.press("Home")
        page.keyboard.press("ArrowRight")
        expect(answer).to_contain_text("At layer 1 ")
        expect(picture).to_contain_text("Probe, layer 1")
        page.locator('.bars [data-layer="3"] rect').last.click()
        expect(answer).to_contain_text("At layer 3 ")
        expect(picture).to_contain_text("Probe, layer 3")
        expect(depths).not_to_have_attribute("d", line)
        assert word.bounding_box() == place and "layer" not in page.url

        is_holding = False
        for onward, sent in held:
            onward.send(sent)
        expect(page).to_have_url(f"{server.url}/?layer=3")
        expect(slider).to_have_value("3")
        expect(slider).to_be_focused()
