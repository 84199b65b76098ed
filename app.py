"""The dashboard: `streamlit run app.py`."""

import sys
from pathlib import Path

import streamlit as st

ROOT = Path(__file__).resolve().parent
if str(ROOT) not in sys.path:
    sys.path.insert(0, str(ROOT))  # pages import their widgets from `pages.widgets`

from pages.widgets.links import check_rest_of_link  # noqa: E402
from pages.widgets.messages import errors_shown  # noqa: E402
from pages.widgets.warm_up import wait_until_warm, warming_up  # noqa: E402

# File, title and icon. The file's name is the page's URL.
PAGES = (
    ("sentence", "Sentence", "account_tree"),
    ("lessons", "Lessons", "school"),
    ("treebank", "Treebank", "library_books"),
    ("birds_eye", "Bird's Eye", "show_chart"),
    ("worms_eye", "Worm's Eye", "candlestick_chart"),
    ("structural_probe", "Structural probe", "table_chart"),
    ("languages", "Languages", "translate"),
    ("reliability", "Reliability", "fact_check"),
    ("your_study", "Your study", "science"),
)


def main() -> None:
    wait_until_warm()
    st.set_page_config(page_title="Parsescope", page_icon="🔭", layout="wide")
    # The usual space above a page's title would push its main figure off a laptop's screen.
    st.html("<style>.stMainBlockContainer { padding-top: 4.25rem }</style>")
    pages = [
        st.Page(
            ROOT / "pages" / f"{name}.py",
            title=title,
            icon=f":material/{icon}:",
            default=name == "sentence",
        )
        for name, title, icon in PAGES
    ]
    with errors_shown():
        st.navigation(pages, position="top").run()
        check_rest_of_link()


# As a plain script, a link to any page but the first would bypass this file on a fresh server.
app = st.App(main, lifespan=warming_up)
