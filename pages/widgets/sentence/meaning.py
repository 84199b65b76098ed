"""What Meaning shows for plain text: why it needs a graph, what one looks like, and examples."""

import streamlit as st

from pages.widgets.components import component
from pages.widgets.sentence.choices import Choices
from pages.widgets.sentence.pictures import show_pictures
from probing.figures.amr_graph import amr_svg
from probing.sentence.examples import meaning_examples
from probing.sentence.service import read_typed

_WHY = (
    "**To probe meaning, you must give a reference graph.** The graph is an AMR (Abstract Meaning "
    "Representation), which says who did what to whom. Parsescope cannot make one from text. Open "
    "an example, or paste an AMR into the box above."
)
_HOW_TO_READ = (
    "An AMR is written like this. The first line gives the sentence. Each bracket holds a short "
    "name and a concept, and `-01` picks one sense of a word. `:ARG0` is usually the one who acts, "
    "and `:ARG1` what is acted on. The name `g` comes twice, since the girl both tries and climbs."
)


def explain_meaning(choices: Choices) -> None:
    examples = meaning_examples()
    with st.container(key="answer"):
        st.markdown(_WHY)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown("Open an example:", width="content")
        for example in examples:
            st.button(example.short_title, on_click=choices.start, args=(example.text,))
    sample = examples[0].text
    graph = read_typed(sample).sentences[0].aligned().graph
    assert graph
    written, drawn = st.columns([3, 2])
    with written:
        st.code(sample, language=None, wrap_lines=True)
        st.markdown(_HOW_TO_READ)
    with drawn:
        show_pictures(amr_svg(graph), key="sentence_sample_amr")
    component("sentence/meaning.js")(key="sentence_to_top")
