"""What the visitor is looking at, kept in step with the URL."""

from dataclasses import dataclass, field, replace
from typing import Any, get_args

import streamlit as st

from pages.widgets.links import check_link
from pages.widgets.sentence.link_fields import number
from pages.widgets.state import link_to_follow, write_url
from probing.treebank.bank import Bank
from probing.treebank.search import Order, Query
from probing.treebank.usage import PART_NAMES

UPLOAD = "upload"
LONGEST_SEARCH = 200
MOST_LABELS = 10
_FIRST_ORDER: Order = "highest"
_SPLITS = {name.lower(): part for part, name in PART_NAMES.items()}


@dataclass
class Browsing:
    """What the visitor is looking at on the Treebank page. None stands for the default."""

    bank: str | None = None  # a corpus's name, or UPLOAD
    study: str | None = None
    layer: int | None = None
    variant: str | None = None
    query: Query = field(default_factory=Query)
    order: Order = _FIRST_ORDER
    row: int | None = None  # the chosen sentence's number in the bank, from 1
    upload: Bank | None = None
    upload_fault: str = ""
    uploads: int = 0  # counts them, so that each gets a fresh uploader
    scoring: bool = False  # asked for, and waiting for the model
    link: dict[str, str] = field(default_factory=dict)  # what the URL last held

    def open(self, bank: str) -> None:
        """Another bank has other labels, ids and splits, so the search starts afresh."""
        self.bank = bank
        self.query = Query()
        self.row = None
        self.use(None)

    def use(self, study: str | None) -> None:
        self.study = study
        self.layer = None
        self.scoring = False

    def search(self, **changes: Any) -> None:
        self.query, self.row = replace(self.query, **changes), None


def current_browsing() -> Browsing:
    browsing = st.session_state.setdefault("treebank_browsing", Browsing())
    link = link_to_follow(browsing.link, _link_to(browsing), "treebank_bank")
    if link is not None:
        _follow(browsing, link)
    return browsing


def write_link(browsing: Browsing) -> None:
    browsing.link = write_url(_link_to(browsing))


def _follow(browsing: Browsing, link: dict[str, str]) -> None:
    browsing.bank = link.get("bank")
    browsing.study = link.get("study")
    browsing.layer = number(link.get("layer"))
    browsing.variant = link.get("variant")
    browsing.query = Query(
        words=link.get("q", "")[:LONGEST_SEARCH],
        labels=tuple(dict.fromkeys(link.get("with", "").split()))[:MOST_LABELS],
        id=link.get("id", "")[:LONGEST_SEARCH],
        shortest=number(link.get("min_words")),
        longest=number(link.get("max_words")),
        part=_SPLITS.get(link.get("split", "")),
    )
    browsing.order = next(
        (order for order in get_args(Order) if order == link.get("sort")), _FIRST_ORDER
    )
    browsing.row = number(link.get("row"))
    check_link(link, {"sort": _FIRST_ORDER} | _link_to(browsing))


def _link_to(browsing: Browsing) -> dict[str, str]:
    query = browsing.query
    fields = {
        "bank": browsing.bank,
        "study": browsing.study,
        "layer": browsing.layer,
        "variant": browsing.variant,
        "q": query.words or None,
        "with": " ".join(query.labels) or None,
        "id": query.id or None,
        "min_words": query.shortest,
        "max_words": query.longest,
        "split": None if query.part is None else PART_NAMES[query.part].lower(),
        "sort": None if browsing.order == _FIRST_ORDER else browsing.order,
        "row": browsing.row,
    }
    return {name: str(value) for name, value in fields.items() if value is not None}
