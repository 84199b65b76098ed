"""Surprise: what does the model expect, word by word?"""

import streamlit as st

from pages.widgets.components import add_style
from pages.widgets.exhibits import show_title
from pages.widgets.sentence.waiting import load_default_model
from pages.widgets.surprise.garden_paths import show_garden_paths
from pages.widgets.surprise.live import show_live
from pages.widgets.surprise.pairs import show_pair_results
from pages.widgets.surprise.stimuli import show_stimuli

TERMS = (
    "tree",
    "head",
    "root",
    "relation",
    "garden path",
    "minimal pair",
    "vector",
    "language model",
    "BERT",
    "GPT-2",
    "decoder",
    "masked model",
    "layer",
    "probe",
    "labelled probe",
    "bit",
    "surprisal",
    "pseudo-surprisal",
)

with show_title("Surprise", "What does the model expect, word by word?", *TERMS):
    model_status = st.container()
    add_style("surprise/page.css")
show_live()
show_garden_paths()
show_pair_results()
show_stimuli()
with model_status:
    load_default_model()
