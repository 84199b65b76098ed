import re

import pytest

from probing.encoders.checkpoint import Checkpoint
from probing.encoders.pool import MULTILINGUAL_CARD

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

TYPED = [
    ("German", "Der Hund schläft im Garten.", "Der Hund schläft in dem Garten .", False),
    ("Chinese", "我们喜欢这个国家。", "我们 喜欢 这 个 国家 。", False),
    ("Arabic", "وذهب الولد بالسيارة إلى المدرسة.", "و ذهب الولد ب السيارة إلى المدرسة .", True),
]


def test_typing_german_chinese_and_arabic_draws_both_trees(server, open_page):
    Checkpoint(MULTILINGUAL_CARD.name, MULTILINGUAL_CARD.revision).fetch()  # or the page would ask
    page = open_page(server.url)
    box = page.get_by_role("textbox", name="A sentence, CoNLL-U or PENMAN")
    forms = page.locator(".arcs .word .form")
    for language, text, split, backwards in TYPED:
        box.fill(text)
        box.press("Enter")
        words = split.split()
        expect(forms).to_have_text(words)
        expect(page.locator(".above .arc:not(.root)")).to_have_count(len(words) - 1)
        expect(page.locator(".below .arc:not(.root)")).to_have_count(len(words) - 2)
        expect(page.get_by_text(f"on raw {language} news")).to_be_attached()
        expect(page.get_by_role("button", name=language).first).to_be_visible()
        lefts = forms.evaluate_all("all => all.map(form => form.getBoundingClientRect().left)")
        assert lefts == sorted(lefts, reverse=backwards)

    page.get_by_role("button", name="Arabic").first.click()
    page.get_by_role("menuitem", name="Persian").click()
    expect(forms).to_have_text(["وذهب", "الولد", "بالسيارة", "إلى", "المدرسة", "."])
    expect(page.get_by_role("alert").filter(has_text="unmeasured")).to_be_visible()
    expect(page).to_have_url(re.compile("language=fa$"))
