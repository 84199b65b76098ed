"""The dashboard: `streamlit run app.py`."""

import sys
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware

ROOT = Path(__file__).resolve().parent
if str(ROOT) not in sys.path:
    sys.path.insert(0, str(ROOT))  # pages import their widgets from `pages.widgets`

from pages.widgets.gate import GATE  # noqa: E402
from pages.widgets.links import check_rest_of_link  # noqa: E402
from pages.widgets.messages import errors_shown  # noqa: E402
from pages.widgets.refusals import explaining_refusals  # noqa: E402
from pages.widgets.warm_up import wait_until_warm, warming_up  # noqa: E402

# File, title, icon and menu. The file's name is the page's URL.
PAGES = (
    ("sentence", "Sentence", "account_tree", ""),
    ("rewire", "Rewire", "cable", ""),
    ("lessons", "Lessons", "school", ""),
    ("treebank", "Treebank", "library_books", ""),
    ("your_study", "Your study", "science", ""),
    ("structural_probe", "Structural probe", "table_chart", "Corpus results"),
    ("birds_eye", "Bird's Eye", "show_chart", "Corpus results"),
    ("worms_eye", "Worm's Eye", "candlestick_chart", "Corpus results"),
    ("languages", "Languages", "translate", "Corpus results"),
    ("reliability", "Reliability", "fact_check", "Corpus results"),
)


def main() -> None:
    wait_until_warm()
    st.set_page_config(page_title="Parsescope", page_icon="🔭", layout="wide")
    # The usual space above a page's title would push its main figure off a laptop's screen.
    st.html("<style>.stMainBlockContainer { padding-top: 4.25rem }</style>")
    pages: dict[str, list[Any]] = {}
    for name, title, icon, menu in PAGES:
        file = ROOT / "pages" / f"{name}.py"
        is_first = name == "sentence"
        page = st.Page(file, title=title, icon=f":material/{icon}:", default=is_first)
        pages.setdefault(menu, []).append(page)
    with errors_shown():
        st.navigation(pages, position="top").run()
        check_rest_of_link()


# As a plain script, a link to any page but the first would bypass this file on a fresh server.
app = st.App(
    main,
    lifespan=warming_up,
    middleware=[Middleware(explaining_refusals), Middleware(GATE.guarding)],
)
