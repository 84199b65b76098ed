"""Finished studies: a summary, links to the other pages, archives, and deleting."""

import math
from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from pages.widgets.access import permissions
from pages.widgets.downloads import download_button
from pages.widgets.exhibits import show_table
from pages.widgets.links import linked_menu
from pages.widgets.messages import literal
from pages.widgets.studies import remembered
from pages.widgets.study_corpus import show_skipped
from pages.widgets.study_links import show_links
from pages.widgets.study_tabs import RESULTS, show_next
from pages.widgets.uploads import release_upload, upload_megabytes
from probing.birdseye.doubts import join_doubts
from probing.figures.palette import BLUE, faint
from probing.findings.folds import BY_LAYER, CHOSEN
from probing.findings.mig import failed_controls
from probing.findings.names import corpus_title, study_menu
from probing.findings.pairs import has_pairs, pair_notes, pair_table
from probing.findings.summary import Headline, headline_notes, headlines, summarise
from probing.findings.word_tables import layer_tables
from probing.glossary import explained
from probing.limits import MAX_UPLOAD_BYTES
from probing.server.archive import pack, unpack
from probing.server.pacing import paced
from probing.study.catalog import all_studies, origin, own_first, remove_study
from probing.study.owners import may_change
from probing.study.public import manifest_for_visitor, public_rows
from probing.study.store import Study
from probing.study.table import WRONG_GRAPH, control_title, to_csv

_TABLE_CAPTIONS = {
    "kind of pair": "Accuracy is the share of minimal pairs in which the model prefers the "
    "grammatical sentence. Guessing gives 0.5. Low and High are the ends of its 95% interval.",
    "layer": (
        f"Scores are out of 1. The last rows, and *{control_title(WRONG_GRAPH)}*, are baselines "
        "and controls."
    ),
    BY_LAYER: f"Every sentence is tested once. *{CHOSEN}* is the score to report: each fold chose "
    "its layer without seeing the sentences that it tests.",
    "relation": "The share of arcs found by the best attention head, and by a fixed offset.",
    "group": "The share of information lost when a group is perturbed. Compare with random words.",
}
_ARCHIVES_OPENED = "your_study_archives_opened"


def show_study_list(studies: Sequence[Study]) -> None:
    if not studies:
        st.info("No study has finished yet. Start one, or open an archive.")
        return
    by_name = {study.name: study for study in own_first(studies)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = study_menu(studies).__getitem__
        study = by_name[linked_menu("Study", "name", list(by_name), format_func=titles)]
        _offer_downloads(study)
        if origin(study) != "shipped" and may_change(study.folder):
            offer_delete(study)
    corpus = study.corpus
    kind = corpus.formalism.title
    aligned = f", {corpus.coverage:.0%} of nodes aligned" if corpus.formalism.aligner else ""
    model = manifest_for_visitor(study)["model"]["name"]
    about = f"{model} on {corpus_title(corpus)}: {corpus.sentences:,} {kind}{aligned}"
    st.caption(literal(f"{about}, seed {study.seed}. In a command, its name is {study.name}."))
    _show_headlines(headlines(study))
    show_links(study)
    _show_summary(study)


def _show_headlines(found: Sequence[Headline]) -> None:
    with st.grid(max(len(found), 4), min_column_width=170):
        for each in found:
            chosen = "This layer is best on dev." if each.meaning else "This layer is the highest."
            st.metric(
                f"{each.title}, layer {each.layer}",
                _headline_text(each, each.value),
                f"{each.baseline}: {_headline_text(each, each.baseline_value)}",
                delta_color="off",
                delta_arrow="off",
                help=f"{each.meaning or explained('MIG')} {each.no_best or chosen}",
                border=True,
            )
    for note in headline_notes(found):
        st.caption(literal(note))
    for note in dict.fromkeys(each.no_best for each in found if each.no_best):
        st.caption(literal(note))
    doubts = join_doubts(*(each.flag for each in found))
    if doubts:
        st.warning(literal(f"Some of these fits are flagged: {doubts}."), icon=":material/flag:")


def _headline_text(headline: Headline, value: float) -> str:
    """Write a value as the result pages do: MIG as a ratio, and a probe's score in percent."""
    if math.isnan(value):
        return "undefined"
    return f"{value:z.3f}" if not headline.meaning else f"{value:.1%}"


def _show_summary(study: Study) -> None:
    summary = summarise(study, all_studies().studies)
    tables = summary.tables
    for warning in failed_controls(study):
        st.warning(literal(warning), icon=":material/warning:")
    # Side by side, unless either has too many columns for that.
    narrow = len(tables) == 2 and tables[0].shape[1] <= 7 and tables[1].shape[1] == 1
    places = st.columns((13, 7)) if narrow else [st.container() for _ in tables]
    for place, table in zip(places, tables, strict=True):
        with place:
            _show_table(table)
    if has_pairs(study):
        _show_table(pair_table(study))
    for title, (table, sample) in remembered(layer_tables, study).items():
        with st.expander(literal(f"Word labels: {title}"), expanded=not tables):
            show_table(table, f"Scores of word labels by layer: {title}")
            st.caption(
                f"{literal(sample)}\n\n{explained('hard word', 'selectivity', 'compression')}"
            )
    st.caption(literal("\n".join([*summary.notes, *pair_notes(study)])))
    manifest = manifest_for_visitor(study)
    if manifest["skipped"]:
        show_skipped(pd.DataFrame(manifest["skipped"]))
    with st.expander("The commands that repeat it", icon=":material/terminal:"):
        commands = [f"{run['command']} --out DIR" for run in manifest["runs"]]
        st.code("\n".join(dict.fromkeys(commands)), language=None, wrap_lines=True)
        st.caption("Put your corpus's path in place of its name, unless it is a public one.")


def _show_table(table: pd.DataFrame) -> None:
    by = str(table.index.name)
    st.subheader(f"By {by}", anchor=False)
    width = max(110, 24 + 7 * max(map(len, table.index)))
    rounded = table.round(3) + 0.0  # no negative zero
    st.dataframe(
        rounded.reset_index().style.map(_shade, subset=list(table)),
        height="content",
        hide_index=True,
        placeholder="",
        column_config={by: st.column_config.Column(width=width, pinned=by == "layer")}
        | {name: st.column_config.NumberColumn(format="%.3f") for name in table},
        alt=f"The study's results by {by}",
    )
    st.caption(_TABLE_CAPTIONS[by])


def _shade(share: float) -> str:
    """Return a cell's style, which is stronger for a larger share.

    It stays faint enough for text to be read on it in either theme.
    """
    opacity = 0 if math.isnan(share) else round(0.4 * min(max(share, 0), 1), 2)
    return f"background-color: {faint(BLUE, opacity)}"


def _offer_downloads(study: Study) -> None:
    about = "Results and probes, to open in another Parsescope. It holds no corpus."
    with st.container(width="content"):  # a fragment alone would stretch
        download_button("Archive", f"{study.name}.zip", partial(pack, study), about)
    with st.container(width="content"):
        download_button(
            "CSV",
            f"{study.name}.csv",
            lambda: to_csv(public_rows(study.results)),
            "Every value, one a row.",
        )


def offer_delete(study: Study) -> None:
    own = origin(study) == "own"
    with st.popover(
        "Delete" if own else "Remove", icon=":material/delete:", key=f"rm {study.name}"
    ):
        if own:
            st.markdown(f"Delete **{literal(study.name)}**, with its results and probes?")
        else:
            st.markdown(f"Take it off the list? Its files stay in {literal(study.folder)}.")
        label = "Delete for good" if own else "Take it off"
        confirmed = st.button(label, key=f"confirm {study.name}", type="primary")
    if confirmed:
        remove_study(study)
        show_next(f"{'Deleted' if own else 'Removed'} {study.name}.")
        st.rerun()


def show_archive_opener() -> None:
    # A new key empties the uploader, so that an archive is opened only once.
    opened = st.session_state.get(_ARCHIVES_OPENED, 0)
    file = st.file_uploader(
        "A study's .zip file, from the Results tab of any Parsescope",
        max_upload_size=upload_megabytes(MAX_UPLOAD_BYTES),  # probes outweigh a corpus
        key=f"archive_{opened}",
    )
    st.caption("It is checked whole, and then joins your studies. Nothing in it is run.")
    if file:
        with paced(permissions().shared):
            study = unpack(file.getvalue())
        release_upload(file)
        st.session_state[_ARCHIVES_OPENED] = opened + 1
        show_next(f"Opened {study.name}.", {"view": RESULTS, "name": study.name})
        st.rerun()
