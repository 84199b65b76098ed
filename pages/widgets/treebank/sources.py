"""Where the bank comes from: the disk, a download that the visitor asks for, or their file."""

import streamlit as st

from pages.widgets.access import permissions
from pages.widgets.links import offered
from pages.widgets.messages import literal
from pages.widgets.state import wired
from pages.widgets.treebank.browsing import UPLOAD, Browsing
from pages.widgets.uploads import release_upload, upload_megabytes
from probing.corpus.formats import notation_titles
from probing.corpus.named import LISTED_CORPORA, fetch_files, is_on_disk
from probing.errors import ProbingError
from probing.storage import size_text
from probing.treebank.bank import Bank
from probing.treebank.named import named_bank
from probing.treebank.uploads import uploaded_bank

_TITLES = {name: each.title for name, each in LISTED_CORPORA.items()} | {UPLOAD: "Your own file"}


def choose_bank(browsing: Browsing) -> str:
    """Show the Bank menu and return the choice. It opens on the first corpus that is on disk."""
    browsing.bank = offered("bank", browsing.bank, _TITLES)
    name = browsing.bank or next(filter(is_on_disk, LISTED_CORPORA), next(iter(LISTED_CORPORA)))
    st.selectbox(
        "Bank",
        list(_TITLES),
        list(_TITLES).index(name),
        _TITLES.__getitem__,
        width=165,
        **wired("treebank_bank", name, browsing.open),
    )
    return name


def open_named(name: str) -> Bank:
    with st.spinner(f"Reading {_TITLES[name]}"):
        return named_bank(name)


def offer_download(name: str) -> None:
    listing = LISTED_CORPORA[name]
    st.info(
        literal(
            f"{listing.description} Its text does not ship with Parsescope, so "
            f"browsing it needs a download of {size_text(listing.size)}. {listing.terms}"
        ),
        icon=":material/cloud_download:",
    )
    if not permissions().may("downloads"):
        st.caption(
            "Visitors cannot download it on this shared server. Its host can, on this page of a "
            "plain `probing app`. You can still choose **Your own file** as the bank."
        )
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        label = f"Download {listing.title} ({size_text(listing.size)})"
        agreed = st.button(label, "treebank_download", type="primary", icon=":material/download:")
        st.caption("Or choose **Your own file** as the bank.")
    if agreed:
        _download(name)
        st.rerun()


def ask_for_file(browsing: Browsing) -> Bank | None:
    bank = browsing.upload
    if not bank:
        _uploader(browsing)
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            aligned = int(bank.aligned_here.sum())
            note = f"From {literal(bank.name)}: {len(bank):,} read, {len(bank.skipped):,} skipped."
            if aligned:
                note += (
                    f" {aligned:,} came unaligned, and our aligner matched their nodes to words."
                )
            st.caption(note, width="content")
            st.button(
                "Close the file",
                "treebank_close",
                type="tertiary",
                icon=":material/close:",
                on_click=lambda: setattr(browsing, "upload", None),
            )
    if bank and bank.skipped:
        import pandas as pd

        from pages.widgets.study_corpus import show_skipped

        show_skipped(pd.DataFrame(bank.skipped), expanded=len(bank.skipped) == 1)
    return bank


def _uploader(browsing: Browsing) -> None:
    file = st.file_uploader(
        f"A corpus in {notation_titles()}",
        key=f"treebank_file_{browsing.uploads}",
        max_upload_size=upload_megabytes(),
    )
    st.caption(
        "The file is held in memory for this tab alone: it is not saved, and nobody else sees it. "
        "A link to this page does not carry it."
    )
    if file:
        with st.spinner(literal(f"Reading {file.name}")):
            try:
                browsing.upload = uploaded_bank(file.name, file.getvalue())
                browsing.upload_fault = ""
            except ProbingError as error:
                browsing.upload_fault = str(error)
            browsing.uploads += 1
            if browsing.uploads > 1:  # a first file may be the one that a link's search is about
                browsing.open(UPLOAD)
            release_upload(file)
        st.rerun()
    if browsing.upload_fault:
        raise ProbingError(browsing.upload_fault)


def _download(name: str) -> None:
    bar = st.progress(0.0, "Connecting…")

    def show(file: str, done: int, total: int) -> None:
        bar.progress(done / total if total else 0.0, literal(f"{file}: {size_text(done)}"))

    try:
        fetch_files(name, show)
    finally:
        bar.empty()
