"""Getting an analysis, and saying what it waits for."""

import streamlit as st

from pages.widgets.messages import literal
from probing.analysis.downloads import (
    built_on_default,
    check_loadable,
    download_notice,
    needs_download,
)
from probing.analysis.models import DEFAULT_CARD, MODELS, Loading
from probing.analysis.probes import ProbeSet
from probing.analysis.result import Analysis
from probing.analysis.run import check, models_for
from probing.analysis.sentences import Sentence
from probing.analysis.service import ready_analysis, remembered_analysis
from probing.encoders.names import describe
from probing.encoders.protocol import ModelCard
from probing.study.report import size_text

_GLANCE_SECONDS = 0.25


def analysis_of(sentence: Sentence, probes: ProbeSet, purpose: str = "") -> Analysis | None:
    """None while a download awaits consent. `purpose` tells apart two requests on one page."""
    check(sentence, probes)
    if analysis := ready_analysis(sentence, probes):
        return analysis
    for card in models_for(sentence, probes):
        check_loadable(card)
        if not _may_load(card, f"sentence_download_{purpose}_{probes.study}"):
            return None
        _wait_for(MODELS.start(card))
    return remembered_analysis(sentence, probes)


def load_default_model() -> None:
    """In the background, once. Call it last, so that it does not slow the first picture."""
    loading = MODELS.held(DEFAULT_CARD) or MODELS.start(DEFAULT_CARD)
    if not loading.ended.is_set():
        st.fragment(_watch, run_every=1)(loading)
    elif loading.error:
        st.caption(
            ":material/cloud_off: Only the examples open for now",
            help=literal(loading.error),
            text_alignment="right",
        )


def _watch(loading: Loading) -> None:
    if loading.ended.is_set():
        st.rerun()  # which stops the timer
    st.caption(literal(_progress(loading)[1]), text_alignment="right")


def _may_load(card: ModelCard, key: str) -> bool:
    """A link alone downloads nothing but the default model."""
    held = MODELS.held(card)
    if built_on_default(card) or (held and not held.error) or not needs_download(card):
        return True
    offer = st.empty()
    with offer.container():
        st.info(literal(download_notice(card)))
        agreed = st.button("Download and load it", key, icon=":material/download:", type="primary")
    if agreed:
        offer.empty()
    return agreed


def _wait_for(loading: Loading) -> None:
    bar = st.empty()
    while not loading.ended.wait(_GLANCE_SECONDS):
        share, text = _progress(loading)
        bar.progress(share, literal(text))
    bar.empty()
    loading.encoder()  # raises, if it failed


def _progress(loading: Loading) -> tuple[float, str]:
    name = describe(loading.card.name)
    done, total = loading.downloaded or (0, 0)
    if not total:
        return 0.0, f"Loading {name}…"
    return min(done / total, 1.0), f"Downloading {name}: {size_text(done)} of {size_text(total)}"
