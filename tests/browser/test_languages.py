"""The transfer matrix under a mouse."""

import re


def test_a_cell_chooses_its_pair_and_the_address_keeps_it(server, open_page):
    from playwright.sync_api import expect

    from probing.findings.languages import shipped_results

    results, page = shipped_results(), open_page(f"{server.url}/languages")
    names = list(results.languages)
    cells = page.locator(".st-key-figure-transfer .textpoint")
    for source, scored in (("pud-ru", "pud-ko"), ("others", "pud-es")):
        place = list(results.sources).index(source) * len(names) + names.index(scored)
        cells.nth(place).click(force=True)
        said = page.get_by_text(results.pair(source, scored).findings[0].text)
        expect(said).to_be_visible()
    expect(page).to_have_url(re.compile(r"\?(&?trained=others|&?tested=pud-es){2}$"))
    page.reload()
    expect(said).to_be_visible()
    expect(page.get_by_text("Probe on Spanish")).to_be_visible()
