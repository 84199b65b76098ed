"""Getting an analysis, and saying what it waits for."""

from functools import partial

import streamlit as st

from pages.widgets.access import permissions
from pages.widgets.messages import literal
from pages.widgets.turns import in_turn
from pages.widgets.warm_up import settle_memory
from probing.encoders.downloads import check_loadable, download_notice, needs_consent
from probing.encoders.pool import DEFAULT_CARD, Loading
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.findings.names import model_title
from probing.sentence.languages import why_multilingual
from probing.sentence.models import MODELS
from probing.sentence.probes import ProbeSet
from probing.sentence.result import Analysis
from probing.sentence.run import check, models_for
from probing.sentence.sentences import Sentence
from probing.sentence.service import ready_analysis, remembered_analysis
from probing.storage import size_text
from probing.structural.readers import READERS

_GLANCE_SECONDS = 0.25


def analysis_of(
    sentence: Sentence, probes: ProbeSet, purpose: str = "", variant: str | None = None
) -> Analysis | None:
    """Return the sentence's analysis, or None if the page has said what it waits for.

    That is consent to a download, or room on a busy server.
    `purpose` tells apart two requests on one page. A `variant` that reads more than vectors runs
    the model when it is viewed, so the model is loaded for it even if the analysis is at hand.
    """
    check(sentence, probes)
    analysis = ready_analysis(sentence, probes)
    if analysis and (variant is None or READERS[variant].by_layer):
        return analysis
    for card in [probes.model] if analysis else models_for(sentence, probes):
        key = f"sentence_download_{purpose}_{probes.study}"
        if not model_is_ready(card, key, why_multilingual(sentence, card)):
            return None
    if analysis:
        return analysis
    return in_turn(partial(remembered_analysis, sentence, probes), f"{purpose}_{probes.study}")


def model_is_ready(card: ModelCard, key: str, reason: str = "") -> bool:
    """Wait for the model to load, and return True.

    Return False while a download awaits consent, which a button with this `key` asks for.
    """
    held = MODELS.held(card)
    agreed = False
    if not held or held.error:
        check_loadable(card)
        if needs_consent(card):
            agreed = _agrees_to_download(card, key, reason)
            if not agreed:
                return False
    _wait_for(MODELS.start(card, agreed=agreed))
    return True


def load_default_model() -> None:
    """Load the default model once, in the background, and show its progress.

    Call this last, so that it does not slow the first picture.
    """
    loading = MODELS.held(DEFAULT_CARD) or MODELS.start(DEFAULT_CARD)
    if not loading.ended.is_set():
        st.fragment(_watch, run_every=1)(loading)
    elif loading.error:
        st.caption(
            ":material/cloud_off: Only the examples open for now",
            help=literal(permissions().redact(loading.error)),
            text_alignment="right",
        )
    else:
        settle_memory()


def _watch(loading: Loading) -> None:
    if loading.ended.is_set():
        st.rerun()  # which stops the timer
    st.caption(literal(_progress(loading)[1]), text_alignment="right")


def _agrees_to_download(card: ModelCard, key: str, reason: str) -> bool:
    offer = st.empty()
    with offer.container():
        st.info(literal(f"{reason} {download_notice(card)}".strip()))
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
    if loading.error:
        raise ProbingError(loading.error)


def _progress(loading: Loading) -> tuple[float, str]:
    name = model_title(loading.card.name)
    done, total = loading.downloaded or (0, 0)
    if not total:
        return 0.0, f"Loading {name}…"
    return min(done / total, 1.0), f"Downloading {name}: {size_text(done)} of {size_text(total)}"
