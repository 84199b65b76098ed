"""Asking for a study, and starting it."""

from typing import NamedTuple

import streamlit as st

from pages.widgets.access import permissions
from pages.widgets.messages import errors_shown, for_visitor, literal
from pages.widgets.state import wired
from pages.widgets.study_corpus import ChosenCorpus, ask_corpus, widgets_choosing
from pages.widgets.study_tabs import NEW, show_next
from probing.corpus.language import ENGLISH
from probing.corpus.properties import property_title
from probing.encoders.choosing import default_model
from probing.encoders.names import DEFAULT_MODEL, MULTILINGUAL_MODEL, short_name
from probing.findings.names import model_title
from probing.glossary import explained
from probing.server.jobs import Job, check_layers, may_use_model, start_job
from probing.structural.readers import ALL_HEADS, layer_readers
from probing.study.catalog import free_name
from probing.study.settings import PRESETS, Settings, parse_layers
from probing.validation import record


class _Listed(NamedTuple):
    languages: str
    last_layer: int
    remark: str = ""


_MODELS = {
    DEFAULT_MODEL: _Listed("English", 12, "The main model of the shipped studies."),
    MULTILINGUAL_MODEL: _Listed("104 languages", 12),
    "FacebookAI/roberta-base": _Listed("English", 12),
    "answerdotai/ModernBERT-base": _Listed("English", 22),
    "openai-community/gpt2": _Listed("English", 12, "It reads from left to right."),
    "HuggingFaceTB/SmolLM2-135M": _Listed("English", 30, "Newer, and reads from left to right."),
    "google/bert_uncased_L-2_H-128_A-2": _Listed("English", 2, "Tiny: for a trial run."),
}
_OTHER_MODEL = "Another model, or your own…"
_CHOSEN_MODEL = "study_model_chosen"
_LAST_FAILURE = "study_last_failure"
_PRESETS = {
    "quick": "Up to 1,000 sentences, one repeat. Minutes.",
    "full": "Every sentence, up to 20 repeats, and all the checks. Hours.",
}
_USUAL_PROPERTIES = ("upos", "deprel", "xpos", "Number", "Case", "Gender", "Person", "Tense")
_MOST_HIDDEN_UNITS = 2048
_MEASURES = {
    "Word labels": ("words",),
    "Structural probes": tuple(layer_readers()),
    ALL_HEADS.title: (ALL_HEADS.name,),
    "Probe diagnostics": ("diagnostics",),
    "MIG": ("mig",),
    "MIL": ("mil",),
    "Reliability checks": ("reliability",),
    "Minimal pairs (BLiMP)": ("pairs",),
}


def show_study_form() -> None:
    with st.container():  # It is always there, so that the uploader below keeps its place.
        failure = st.session_state.get(_LAST_FAILURE)
        if failure:
            st.warning(literal(f"The last try failed. {failure}"), icon=":material/edit:")
    left, right = st.columns(2)
    with left, st.card("1. Corpus"):
        corpus = ask_corpus()
    with right:
        with st.card("2. Model", height="content"):
            model = ask_model(corpus.language if corpus else ENGLISH.code)
        with st.card("3. Run"):
            settings = None
            with errors_shown():
                asked = ask_settings()
                if model in _MODELS:
                    check_layers(asked, model, _MODELS[model].last_layer)
                settings = asked
            with errors_shown():
                offer_start(corpus, model, settings)


def return_to_form(job: Job) -> None:
    """Fill the form as a failed job asked. A job with no work yet goes, and so frees its name."""
    asked = job.asked
    settings = record(Settings, asked["settings"])
    model = asked["model"]
    widgets = widgets_choosing(asked["corpus"]) | {
        _CHOSEN_MODEL: model if model in _MODELS else _OTHER_MODEL,
        "own_model": "" if model in _MODELS else model,
        "preset": settings.preset,
        "measures": [title for title, probes in _MEASURES.items() if probes[0] in settings.probes],
        "layers": ",".join(map(str, settings.layers)),
        "sentences": settings.sentences,
        "repeats": settings.repeats,
        "seed": settings.seed,
        "pairs_per_suite": settings.pairs_per_suite,
        "properties": list(settings.properties),
        "hidden_units": settings.hidden_units,
        "study_name": "" if job.has_begun else job.name,
    }
    widgets[_LAST_FAILURE] = for_visitor(job.status().error)
    if not job.has_begun:
        job.discard()
    show_next("", {"view": NEW}, **widgets)


def ask_model(language: str) -> str:
    """Ask for a model, and return its name, or "" until one is typed.

    The menu follows the corpus's language until the visitor chooses a model.
    """
    usual = default_model(language)
    # The usual one stays even if it may not be used: a refusal is better than the wrong model.
    models = [name for name in _MODELS if name == usual or may_use_model(name)]
    models.append(_OTHER_MODEL)
    chosen = st.session_state.get(_CHOSEN_MODEL)
    model = chosen if chosen in models else usual
    st.selectbox(
        "Model",
        models,
        models.index(model),
        format_func=model_title,
        label_visibility="collapsed",
        **wired("study_model", model, lambda name: st.session_state.update({_CHOSEN_MODEL: name})),
    )
    if model == _OTHER_MODEL:
        return ask_any_model()
    listed = _MODELS[model]
    st.caption(f"{listed.languages}, {listed.last_layer} layers. {listed.remark}".strip())
    return model


def ask_any_model() -> str:
    label = "A Hugging Face name"
    placeholder = "owner/model"
    if permissions().may("paths"):
        label += ", or a folder on this machine"
        placeholder += " or ~/checkpoints/tuned"
    return st.text_input(
        label,
        placeholder=placeholder,
        help="An encoder or a decoder, saved with its tokenizer. A model's own code is never run.",
        key="own_model",
        max_chars=500,
    ).strip()


def ask_settings() -> Settings:
    preset = st.radio(
        "Preset",
        list(_PRESETS),
        format_func=str.title,
        captions=list(_PRESETS.values()),
        key="preset",
        label_visibility="collapsed",
    )
    with st.expander("Options", icon=":material/tune:"):
        measures = st.multiselect(
            "Measure only", list(_MEASURES), placeholder="All that the preset has", key="measures"
        )
        left, right = st.columns(2)
        layers = left.text_input(
            "Layers", placeholder="All, or 0,4-8", help="Layer 0 is the embeddings.", key="layers"
        )
        sentences = right.number_input(
            "Most sentences", 10, value=None, step=100, placeholder="Preset's", key="sentences"
        )
        left, right = st.columns(2)
        repeats = left.number_input(
            "Repeats",
            1,
            100,
            None,
            placeholder="Preset's",
            key="repeats",
            help="Of MIG and MIL. An interval needs at least two.",
        )
        seed = right.number_input(
            "Seed",
            0,
            value=0,
            key="seed",
            help="It decides splits, samples and fits. Keep it the same for studies to compare.",
        )
        probes = tuple(probe for measure in measures for probe in _MEASURES[measure])
        pairs_per_suite = _ask_pairs_per_suite(preset) if "pairs" in probes else None
        properties = _ask_properties() if "words" in probes else ()
        hidden_units = _ask_hidden_units() if "words" in probes else None
    return Settings(
        preset,
        seed,
        probes,
        parse_layers(layers),
        sentences,
        repeats=repeats,
        pairs_per_suite=pairs_per_suite,
        properties=properties,
        hidden_units=hidden_units,
    )


def _ask_properties() -> tuple[str, ...]:
    chosen = st.multiselect(
        "Labels to probe",
        _USUAL_PROPERTIES,
        format_func=property_title,
        placeholder=property_title("upos"),
        accept_new_options=True,
        key="properties",
        help="Choose from the list, or type the name of any other feature or label that your "
        "corpus has. A name that it lacks is refused, with a list of those that it has.",
    )
    return tuple(chosen)


def _ask_hidden_units() -> int | None:
    return st.number_input(
        "Also try a hidden layer, with this many units",
        1,
        _MOST_HIDDEN_UNITS,
        None,
        placeholder="None",
        key="hidden_units",
        help=explained("hidden layer", "selectivity"),
    )


def _ask_pairs_per_suite(preset: str) -> int | None:
    return st.number_input(
        "Pairs from each suite",
        1,
        PRESETS["full"].blimp_pairs_per_suite,
        None,
        placeholder=f"{PRESETS[preset].blimp_pairs_per_suite:,}",
        key="pairs_per_suite",
        help="BLiMP has 67 suites of English sentence pairs, each with one grammatical sentence. "
        "The shipped studies judge 50 pairs of each.",
    )


def offer_start(corpus: ChosenCorpus | None, model: str, settings: Settings | None) -> None:
    usual = free_name(f"{corpus.name}-{short_name(model)}") if corpus and model else ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", placeholder=usual, max_chars=64, key="study_name")
        pressed = st.button(
            "Start the study",
            type="primary",
            icon=":material/play_arrow:",
            disabled=not (corpus and model and settings),
        )
    if not corpus or not model:
        st.caption("Name a model first." if corpus else "Choose a corpus first.")
        return
    st.caption("It runs in the background, and then opens on every other page.")
    if pressed and settings:
        job = start_job(name.strip() or usual, corpus.source, model, settings)
        st.session_state.pop(_LAST_FAILURE, None)
        show_next(f"Started {job.name}. Its progress is at the top of the page.", study_name="")
        st.rerun()
