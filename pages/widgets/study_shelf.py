"""Finished studies: a summary, links to the other pages, archives, and deleting."""

import math
from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from pages.widgets.messages import literal
from pages.widgets.study_corpus import show_skipped
from pages.widgets.study_tabs import RESULTS, show_next
from probing.folders import APP_ROOT
from probing.limits import MAX_UPLOAD_BYTES
from probing.study.archive import pack, unpack
from probing.study.catalog import origin, remove_study
from probing.study.store import Study
from probing.study.summary import Headline, headlines, summarise
from probing.study.table import to_csv

# File, title, icon, and the measure without which the page would have nothing to show.
_PAGES = (
    ("birds_eye", "Bird's Eye", "show_chart", "mig"),
    ("worms_eye", "Worm's Eye", "candlestick_chart", "mil"),
    ("structural_probe", "Structural probe", "table_chart", "uuas"),
    ("sentence", "Try a sentence", "account_tree", "uuas"),
)
_HELP = {
    "UUAS": "The share of gold edges in the tree that the distance probe decodes.",
    "UUAS near": "The same, from a probe whose loss favours nearby words.",
    "Root": "How often the depth probe finds the root.",
    "MIG": "The share of the graph's information that the layer holds.",
}
_TABLE_CAPTIONS = {
    "layer": "Higher is better. The rows under the layers, and `wrong-graph`, are the baselines.",
    "group": "The share of information lost when a group is perturbed. Compare with random words.",
}
_ARCHIVES_OPENED = "your_study_archives_opened"


def show_shelf(studies: Sequence[Study]) -> None:
    if not studies:
        st.info("No study has finished yet. Start one, or open an archive.")
        return
    by_name = {s.name: s for s in sorted(studies, key=lambda s: origin(s) == "shipped")}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        study = by_name[st.selectbox("Study", list(by_name), key="study", bind="query-params")]
        _offer_downloads(study)
        if origin(study) != "shipped":
            offer_delete(study)
    corpus = study.corpus
    kind = "AMR graphs" if corpus.graph == "amr" else "dependency trees"
    aligned = f", {corpus.coverage:.0%} of nodes aligned" * (corpus.graph == "amr")
    about = f"{study.model.name} on {corpus.name}: {corpus.sentences:,} {kind}{aligned}"
    st.caption(literal(f"{about}, seed {study.seed}."))
    _show_headlines(headlines(study))
    _show_links(study)
    _show_summary(study)


def _show_headlines(found: Sequence[Headline]) -> None:
    if not found:
        return
    for column, each in zip(st.columns(len(found)), found, strict=True):
        chosen = "best on dev" if each.chosen_on_dev else "the highest"
        column.metric(
            f"{each.title}, layer {each.layer}",
            _share(each.value),
            f"{each.baseline} baseline: {_share(each.baseline_value)}",
            delta_color="off",
            delta_arrow="off",
            help=f"{_HELP.get(each.title, _HELP['MIG'])} This layer is {chosen}.",
            border=True,
        )


def _share(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value:z.3f}"


def _show_links(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        for file, title, icon, measure in _PAGES:
            st.page_link(
                APP_ROOT / "pages" / f"{file}.py",
                label=title,
                icon=f":material/{icon}:",
                query_params={"study": study.name},
                disabled=study.select(measure, group=None, setting=None).empty,
            )


def _show_summary(study: Study) -> None:
    summary = summarise(study)
    for table in summary.tables:
        by = str(table.index.name)
        st.subheader(f"By {by}", anchor=False)
        st.dataframe(
            table,
            height="content",
            placeholder="",
            column_config={name: st.column_config.NumberColumn(format="%.3f") for name in table},
            alt=f"The study's results by {by}",
        )
        st.caption(_TABLE_CAPTIONS[by])
    st.caption(literal("\n".join(summary.notes)))
    if skipped := study.manifest.get("skipped"):
        show_skipped(pd.DataFrame(skipped))
    with st.expander("The commands that repeat it", icon=":material/terminal:"):
        commands = [f"{run['command']} --out DIR" for run in study.manifest.get("runs", ())]
        st.code("\n".join(dict.fromkeys(commands)), language=None, wrap_lines=True)
        st.caption("Put your corpus's path in place of its name, unless it is a public one.")


def _offer_downloads(study: Study) -> None:
    st.download_button(
        "Archive",
        partial(pack, study),
        f"{study.name}.zip",
        "application/zip",
        icon=":material/download:",
        help="Results and probes, to open in another Parsescope. It holds no corpus.",
        on_click="ignore",
    )
    st.download_button(
        "CSV",
        lambda: to_csv(study.results),
        f"{study.name}.csv",
        "text/csv",
        icon=":material/download:",
        help="Every value, one a row.",
        on_click="ignore",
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
    with st.expander("Open an archive from another Parsescope", icon=":material/unarchive:"):
        file = st.file_uploader(
            "A study's .zip file", max_upload_size=MAX_UPLOAD_BYTES >> 20, key=f"archive_{opened}"
        )
    if file:
        study = unpack(file.getvalue())
        st.session_state[_ARCHIVES_OPENED] = opened + 1
        show_next(f"Opened {study.name}.", view=RESULTS, study=study.name)
        st.rerun()
