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

# File, title, icon and menu. The file's name is the page's URL. The pages to try things on stand in
# the bar, which must fit one line at 1280 pixels. In the menu, a title says what the page shows.
RESULTS = "Corpus results"
PAGES = (
    ("sentence", "Sentence", "account_tree", ""),
    ("surprise", "Surprise", "bolt", ""),
    ("rewire", "Rewire", "cable", ""),
    ("lessons", "Lessons", "school", ""),
    ("treebank", "Treebank", "library_books", ""),
    ("your_study", "Your study", "science", ""),
    ("word_labels", "Word labels", "label", RESULTS),
    ("structural_probe", "Trees by layer (Structural probe)", "table_chart", RESULTS),
    ("attention", "Attention heads", "grid_on", RESULTS),
    ("languages", "Languages compared", "translate", RESULTS),
    ("birds_eye", "Syntax and meaning (Bird's Eye)", "show_chart", RESULTS),
    ("worms_eye", "Which words matter (Worm's Eye)", "candlestick_chart", RESULTS),
    ("reliability", "Reliability of the scores", "fact_check", RESULTS),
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
