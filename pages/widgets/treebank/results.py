"""The sentences that match: their count, their list, the chosen one, and scoring more of them."""

import math

import numpy as np
import streamlit as st

from pages.widgets.access import permissions
from pages.widgets.answers import show_answer
from pages.widgets.links import offered
from pages.widgets.messages import errors_shown, for_visitor, literal
from pages.widgets.state import wired
from pages.widgets.treebank import preview
from pages.widgets.treebank.browsing import Browsing, write_link
from pages.widgets.treebank.controls import ChosenProbe
from pages.widgets.treebank.rows import show_rows
from probing.findings.wording import counted
from probing.treebank.bank import Bank
from probing.treebank.scores import Scorebook, portion, score
from probing.treebank.search import Query, find, in_order
from probing.treebank.wording import bank_answer, rows_of, why_no_match

_PAGE = 50


def show_results(browsing: Browsing, bank: Bank, book: Scorebook, probe: ChosenProbe) -> None:
    usage = book.usage[probe.variant]
    scores = book.at(probe.variant, probe.layer)
    places = in_order(bank, find(bank, browsing.query, usage), browsing.order, scores)
    position = _position(browsing, places)
    start = position - position % _PAGE
    # Scoring starts at the page in view, since that is where the visitor sees scores missing.
    waiting = book.waiting(np.roll(places, -start), probe.variant)
    write_link(browsing)

    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(key="treebank_tally"):
            show_answer(bank_answer(bank, places, usage, scores))
        _offer_scoring(browsing, len(waiting), len(places))
    progress = st.container()
    if not len(places):
        st.info(literal(why_no_match(bank, browsing.query)), icon=":material/search_off:")
        st.button("Clear the search", on_click=lambda: setattr(browsing, "query", Query()))
        return

    def choose(number: int) -> None:
        browsing.row = number

    place = int(places[position])
    end = start + _PAGE
    rows = rows_of(bank, places[start:end], browsing.query, book, usage, scores)
    beyond = [int(places[at]) + 1 if 0 <= at < len(places) else None for at in (start - 1, end)]
    opened = show_rows(rows, book.measure.title, place + 1, beyond, choose)
    with st.container(horizontal=True, vertical_alignment="center"):
        preview.show_about(bank, place, usage)
        pages = math.ceil(len(places) / _PAGE)
        if pages > 1:
            firsts = (places[::_PAGE] + 1).tolist()
            shown = start // _PAGE + 1
            turned = wired("treebank_pages", shown, lambda page: choose(firsts[page - 1]))
            st.pagination(pages, default=shown, max_visible_pages=5, **turned)
        opened |= st.button(
            "Open",
            "treebank_open",
            type="primary",
            icon=":material/account_tree:",
            help="On the Sentence page, with its layers, depths and distances",
        )
    if opened:
        preview.open_on_sentence_page(bank, place, probe)
        return
    model_status = st.container()
    lacks_model = preview.show_preview(bank, place, probe)
    _show_refused(bank, book)

    # Loading the model and scoring come last, since they may take long.
    if lacks_model or browsing.scoring:
        with model_status, errors_shown():
            if preview.wait_for_model(probe.probes.model):
                if browsing.scoring:
                    with progress:
                        _score(browsing, bank, book, waiting)
                st.rerun()


def _position(browsing: Browsing, places: np.ndarray) -> int:
    """Return the chosen sentence's position among the matches, or 0 if it is not there."""
    browsing.row = offered("row", browsing.row, places + 1)
    found = np.flatnonzero(places + 1 == (browsing.row or 0))
    return int(found[0]) if len(found) else 0


def _offer_scoring(browsing: Browsing, waiting: int, matches: int) -> None:
    if not waiting:
        browsing.scoring = False
        return
    count = min(waiting, portion(permissions().shared))
    st.button(
        f"Score {count:,} more" if waiting < matches else f"Score {count:,}",
        "treebank_score",
        icon=":material/calculate:",
        on_click=lambda: setattr(browsing, "scoring", True),
        help=f"{waiting:,} of these have no score yet: a study stores only those of its own test "
        "sentences. This runs the model, and scores every layer at once.",
    )


def _score(browsing: Browsing, bank: Bank, book: Scorebook, waiting: np.ndarray) -> None:
    """Score a portion of the waiting sentences. Any click ends it, and its scores are kept."""
    browsing.scoring = False
    shared = permissions().shared
    places = waiting[: portion(shared)].tolist()
    with st.container(horizontal=True, vertical_alignment="center"):
        bar = st.progress(0.0, f"Scoring {len(places):,} sentences")
        st.button("Stop", "treebank_stop", icon=":material/stop:")
    for done in score(bank, book, places, shared):
        bar.progress(done / len(places), f"Scored {done:,} of {len(places):,}")


def _show_refused(bank: Bank, book: Scorebook) -> None:
    refused = sorted(book.refused.items())
    if refused:
        label = f"{counted(len(refused), 'sentence')} could not be scored"
        with st.expander(label, icon=":material/report:"):
            lines = [f"{bank.source(place)}: {reason}" for place, reason in refused]
            st.text(for_visitor("\n".join(lines)))
