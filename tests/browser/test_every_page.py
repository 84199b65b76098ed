"""By keyboard alone, and on a phone."""

PHONE = {"width": 390, "height": 720}


def test_tab_goes_through_an_open_menu_and_on(server, open_page):
    from playwright.sync_api import expect

    page = open_page(server.url)
    first_detail = page.locator(".st-key-sentence_details summary").first
    expect(first_detail).to_be_visible()
    page.get_by_role("button", name="Download").press("Enter")
    menu = page.get_by_role("dialog", name="Download")
    expect(menu.get_by_role("button", name="JSON")).to_be_visible()
    for button in menu.get_by_role("button").all():
        page.keyboard.press("Tab")
        expect(button).to_be_focused()
    page.keyboard.press("Tab")
    expect(menu).to_have_count(0)
    expect(first_detail).to_be_focused()


def test_the_focus_outlasts_an_edit_and_a_choice(server, open_page):
    from playwright.sync_api import expect

    page = open_page(server.url)
    page.get_by_label("Correct the tree").press("Space")
    words = page.locator(".edits-tree .word")
    words.first.press("Enter")
    words.nth(3).press("Enter")
    expect(page.get_by_text("The reference is as corrected")).to_be_visible()
    expect(page.locator(".edits-tree")).to_contain_text("Corrected tree")
    expect(words.nth(3)).to_be_focused()

    compare = page.get_by_role("button", name="Compare")
    compare.press("Enter")
    page.get_by_role("menuitem", name="With another layer").press("Enter")
    expect(page.get_by_role("button", name="Stop comparing")).to_be_visible()
    expect(compare).to_be_focused()


def test_a_phone_shows_every_score_and_a_chart_with_room(server, open_page):
    from playwright.sync_api import expect

    page = open_page(f"{server.url}/structural_probe")
    page.set_viewport_size(PHONE)
    last = page.locator(".st-key-scores td").last
    expect(last).to_be_visible()
    box = last.bounding_box()
    assert box["x"] + box["width"] <= PHONE["width"]
    page.wait_for_function(
        """() => {
          const plot = document.querySelector(".st-key-figure-layers .nsewdrag")?.getBBox()
          return plot?.width < 390 && plot.height > 240
        }"""
    )
