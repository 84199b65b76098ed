import re

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


def chosen(page):
    return page.locator('.head-grid [aria-selected="true"]')


def test_a_head_is_picked_by_mouse_by_keyboard_and_by_its_relation(server, open_page):
    page = open_page(f"{server.url}/?text=A+heron+caught+the+small+fish.")
    page.get_by_role("radio", name="Attention heads").click()
    expect(page.locator(".below + .key")).to_contain_text("Probe, attention")
    expect(page.get_by_role("slider")).to_have_count(0)
    expect(page.get_by_role("gridcell")).to_have_count(144)
    arcs = page.locator(".head-arcs")

    page.get_by_role("gridcell", name=re.compile("^Layer 3, head 1:")).click()
    expect(arcs).to_contain_text("Attention head 3-1")
    for key in ("ArrowLeft", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(arcs).to_contain_text("Attention head 4-2")
    expect(chosen(page)).to_be_focused()
    expect(page).to_have_url(re.compile("variant=attention&head=4-2$"))

    page.get_by_role("combobox", name="Relation").click()
    page.get_by_role("option", name="det · determiner").click()
    # Clark and others (2019) found the same head for determiners.
    expect(chosen(page)).to_have_attribute("data-head", "8-11")
    expect(arcs.locator(".arc.right")).to_have_count(2)
    expect(arcs.locator(".special")).to_have_count(7)
    expect(page).to_have_url(re.compile("variant=attention&relation=det$"))
    page.go_back()
    expect(chosen(page)).to_have_attribute("data-head", "4-2")
