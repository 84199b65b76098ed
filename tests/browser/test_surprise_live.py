import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from probing.cli import commands
from probing.encoders.names import DEFAULT_MODEL

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

PAIR = (
    "When the army attacked the city surrendered.",
    "When the army attacked, the city surrendered.",
)


def printed(text):
    arguments = ["surprisal", text, "--model", DEFAULT_MODEL, "--json"]
    return json.loads(CliRunner().invoke(commands, arguments).stdout)


def test_stepping_through_a_new_pair_finds_the_bits_that_the_command_prints(server, open_page):
    page = open_page(f"{server.url}/surprise")
    rows, answer = page.locator(".stage .row"), page.locator(".st-key-answer").first
    expect(rows.first).to_contain_text("“song” was the object of “sang”")
    expect(rows.last).to_be_in_viewport(ratio=0.9)
    for name, text in zip("AB", PAIR, strict=True):
        page.get_by_role("textbox", name=f"Sentence {name}").fill(text)
    page.keyboard.press("Enter")
    expect(answer).to_contain_text("differ most at “surrendered”")
    expect(rows.first).to_contain_text("surrendered to city (nsubj)")

    page.context.set_offline(True)
    page.get_by_role("slider", name="Word", exact=True).press("Home")
    found = [[], []]
    for _ in range(9):
        for side, own in enumerate(found):
            words = rows.nth(side).locator(".current .form").all_text_contents()
            bits = rows.nth(side).locator(".current .bits").all_text_contents()
            own += zip(words, map(float, bits), strict=True)
        page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Previous word").click()
    page.context.set_offline(False)
    for own, text in zip(found, PAIR, strict=True):
        result = printed(text)
        assert [word for word, _ in own] == result["words"]
        assert [bits for _, bits in own] == pytest.approx(result["bits"], abs=0.051)

    page.get_by_role("button", name="Previous word").click()
    expect(page).to_have_url(re.compile(r"\?a=When.*&b=When.*#word-7$"))
    again = open_page(page.url)
    expect(again.locator(".stage .current .form")).to_have_text(["city", "city"])
    with again.expect_download() as download:
        again.get_by_role("button", name="Save the picture as SVG").first.click()
    assert "attacked to city (obj)" in Path(download.value.path()).read_text(encoding="utf-8")

    again.set_viewport_size({"width": 390, "height": 800})
    again.locator(".stMain").evaluate("main => main.scrollTo(0, 0)")
    expect(again.locator(".arcs.down .current .form")).to_have_text(["city", "city"])
    for picture in again.locator(".arcs.down").all():
        expect(picture.locator(".form").nth(1)).to_be_in_viewport(ratio=0.99)
