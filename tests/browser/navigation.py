"""Moving between pages as a visitor does."""

from app import PAGES


def link_to(page, title):
    """It opens the page's menu first, if it has one. A part of the title will do."""
    if menu := next(menu for _, name, _, menu in PAGES if title in name):
        page.get_by_text(menu).first.click()
    return page.get_by_role("menuitem" if menu else "link", name=title).first
