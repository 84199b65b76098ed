"""What every page needs: the shared styles, and the keyboard's way through menus."""

from pages.widgets.components import add_style, component


def prepare_every_page() -> None:
    """Add the shared styles and the menus' script, which take no room on the page."""
    add_style("every_page.css")
    component("menu_focus.js")(key="menu_focus")
