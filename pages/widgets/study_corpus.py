"""Choosing a study's corpus, and seeing what was read of it."""

from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from pages.widgets.messages import errors_shown, for_visitor, literal
from pages.widgets.uploads import upload_megabytes
from probing.command_hints import without_hints
from probing.corpus.formats import notation_titles
from probing.corpus.named import LISTED_CORPORA
from probing.findings.wording import counted
from probing.server.uploads import CorpusReport, Upload, inspect_uploads

_UPLOAD, _NAMED = "Upload files", "A public corpus"
_READ = "your_study_read"


class ChosenCorpus(NamedTuple):
    name: str
    source: str | list[Upload]
    language: str  # an ISO 639 code


def ask_corpus() -> ChosenCorpus | None:
    """Ask for a corpus, and return None until there is one that a study can start from."""
    way = st.segmented_control(
        "Where the corpus comes from",
        (_UPLOAD, _NAMED),
        default=_UPLOAD,
        required=True,
        key="corpus_way",
        label_visibility="collapsed",
    )
    with errors_shown():
        return ask_uploads() if way == _UPLOAD else ask_named_corpus()
    return None


def widgets_choosing(corpus: str) -> dict[str, Any]:
    """Return the values, by widget, that choose a job's corpus. No upload can be put back."""
    if corpus in LISTED_CORPORA:
        return {"corpus_way": _NAMED, "named_corpus": corpus}
    return {"corpus_way": _UPLOAD}


def ask_named_corpus() -> ChosenCorpus:
    name = st.radio(
        "Corpus",
        list(LISTED_CORPORA),
        captions=[corpus.description for corpus in LISTED_CORPORA.values()],
        key="named_corpus",
        label_visibility="collapsed",
    )
    st.caption("It is downloaded on first use, and checked.")
    return ChosenCorpus(name, name, LISTED_CORPORA[name].language)


def ask_uploads() -> ChosenCorpus | None:
    files = st.file_uploader(
        f"{notation_titles()}: one file, or files with train, dev and test in their names",
        accept_multiple_files=True,
        max_upload_size=upload_megabytes(),
        key="corpus_files",
    )
    if not files:
        st.session_state.pop(_READ, None)
        st.caption("Only plain text? `probing parse` adds dependency trees, in twelve languages.")
        return None
    uploads = [Upload(file.name, file.getvalue()) for file in files]
    # Kept with this visitor and read once, since every control on the page reruns this.
    identity = [file.file_id for file in files]
    if st.session_state.get(_READ, (None,))[0] != identity:
        with st.spinner("Reading"):
            st.session_state[_READ] = identity, inspect_uploads(uploads)
    report: CorpusReport = st.session_state[_READ][1]
    _show_report(report)
    if report.refusal:
        return None
    largest = max(report.files, key=lambda file: file.sentences)
    return ChosenCorpus(report.name, uploads, largest.language)


def _show_report(report: CorpusReport) -> None:
    skipped = [(file.name, *entry) for file in report.files for entry in file.skipped]
    sentences = sum(file.sentences for file in report.files)
    words = sum(file.words for file in report.files)
    with st.container(horizontal=True, gap="large"):
        st.metric("Sentences read", f"{sentences:,}", width="content")
        st.metric("Words", f"{words:,}", width="content")
        st.metric("Skipped", f"{len(skipped):,}", width="content")
    if report.refusal:
        st.error(literal(for_visitor(report.refusal)), icon=":material/error:")
    files = [
        (file.name, file.format, file.split, file.sentences, file.example) for file in report.files
    ]
    st.dataframe(
        pd.DataFrame(files, columns=["File", "Format", "Split", "Sentences", "First sentence"]),
        hide_index=True,
        alt="The files that were read",
    )
    if skipped:
        show_skipped(pd.DataFrame(skipped, columns=["file", "line", "reason"]), expanded=True)
    if not report.refusal:
        st.caption(literal(" ".join(report.notes)))


def show_skipped(skipped: pd.DataFrame, expanded: bool = False) -> None:
    """List the skipped sentences. `skipped` has the columns file, line and reason."""
    label = counted(len(skipped), "skipped sentence")
    skipped = skipped.assign(reason=skipped["reason"].map(without_hints))
    with st.expander(label, expanded, icon=":material/report:"):
        # A reason is a whole sentence, which a grid's cell would cut.
        for file, line, reason in skipped.head(5)[["file", "line", "reason"]].to_numpy():
            st.text(f"{file}, line {line}: {reason}")
        if len(skipped) > 5:
            st.dataframe(skipped.rename(columns=str.title), hide_index=True, height=220, alt=label)
