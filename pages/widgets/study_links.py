"""The links from a finished study to the pages that show it."""

import streamlit as st

from pages.widgets.sentence.choices import remembered_choices
from probing.errors import ProbingError
from probing.folders import APP_ROOT
from probing.sentence.examples import examples
from probing.sentence.openings import kind_of, opening_for
from probing.structural.readers import tree_readers
from probing.study.choosing import has_probe
from probing.study.store import Study

# File, title, icon, and the measure without which the page would have nothing to show.
_RESULT_PAGES = (
    ("birds_eye", "Bird's Eye", "show_chart", "mig"),
    ("worms_eye", "Worm's Eye", "candlestick_chart", "mil"),
    ("structural_probe", "Structural probe", "table_chart", "dspr"),
    ("word_labels", "Word labels", "label", "word_accuracy"),
    ("attention", "Attention", "grid_on", "head_accuracy"),
)
# The Sentence page's fields that hold the input and its corrections. Some end in a number.
_ABOUT_INPUT = (
    "text",
    "held",
    "sentence",
    "language",
    "reference",
    "heads",
    "tags",
    "align",
    "snt",
)


def show_links(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Open it in", width="content")
        for file, title, icon, measure in _RESULT_PAGES:
            has_results = not study.select(measure, group=None, setting=None).empty
            _show_link(file, title, icon, {"study": study.name}, has_results)
        has_probes = any(has_probe(study, reader) for reader in tree_readers())
        draws_trees = has_probes and not study.corpus.parsed
        _show_link("sentence", "Sentence", "account_tree", _link_to_sentence(study), draws_trees)


def _show_link(file: str, title: str, icon: str, link: dict[str, str], enabled: bool) -> None:
    st.page_link(
        APP_ROOT / "pages" / f"{file}.py",
        label=title,
        icon=f":material/{icon}:",
        query_params=link,
        disabled=not enabled,
    )


def _link_to_sentence(study: Study) -> dict[str, str]:
    """The link keeps the visitor's own input if the study can read it, and else has an example."""
    choices = remembered_choices()
    source = choices.source
    given = source.upload.content if source.upload else source.text
    link = {"study": study.name}
    own = {name: text for name, text in choices.link.items() if name.split("_")[0] in _ABOUT_INPUT}
    if own and not isinstance(given, ProbingError) and kind_of(given) == study.corpus.graph:
        return own | link
    text, structure = opening_for(study.corpus)
    if structure:
        link["structure"] = structure
    # The page leaves its first example out of the address.
    return link if text == examples()[0].text else {"text": text} | link
