"""What only a browser shows of users' input."""

from urllib.parse import quote_plus

import pytest

from tests.browser.conftest import PATIENCE_MS
from tests.browser.test_sentence import box, words

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

# Each is short enough to be quoted whole in a message.
MARKDOWN = [
    "a -- b -> c <- d <-> e >= f <= g ~= h",
    ":smile: :+1: :streamlit: :material_home:",
    ":material/home: :red[x] :small[] :help[]",
    "www.a.invalid http://b.invalid c@d.test",
    "![x](y) <b>a</b> $2 and $4 *a* `b` &lt;",
]


def test_a_message_quotes_markdown_as_typed(server, open_page):
    page = open_page(server.url)
    message = page.get_by_test_id("stAlertContentError").get_by_test_id("stMarkdownContainer")
    for text in MARKDOWN:
        box(page).fill(f"# text = a\n1\ta\t_\tX\t_\t_\t{text}\tdep\t_\t_")
        box(page).press("Control+Enter")
        expect(message).to_contain_text(f"has the head '{text}', out of range")
        expect(message.locator("a, img, em, code, .katex, [role=img]")).to_have_count(0)


def test_two_tabs_that_submit_at_once_each_get_their_own_tree(server, open_page):
    first = open_page(server.url)
    second = first.context.new_page()
    second.set_default_timeout(PATIENCE_MS)
    second.goto(server.url)
    tabs = {first: "Herons fish", second: "Three grey badgers dig"}
    for tab, text in tabs.items():
        expect(words(tab).first).to_be_visible()
        box(tab).fill(text)
    for tab in tabs:
        box(tab).press("Enter")
    for tab, text in tabs.items():
        expect(words(tab)).to_have_text(text.split())
        expect(tab.locator(".below .arc:not(.root)")).to_have_count(text.count(" "))
        expect(tab).to_have_url(f"{server.url}/?text={quote_plus(text)}")
