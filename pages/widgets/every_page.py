"""What every page needs: the shared styles, and the keyboard's way through menus."""

from pages.widgets.components import add_style, component


def prepare_every_page() -> None:
    """It takes no room."""
    add_style("every_page.css")
    component("menu_focus.js")(key="menu_focus")
