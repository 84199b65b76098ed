"""The Languages page's pair of languages, which lives in the URL, and what is shown of it."""

import streamlit as st

from pages.widgets.charts import show_figure
from pages.widgets.exhibits import show_drawn
from pages.widgets.links import linked
from pages.widgets.sentence.pictures import show_pictures
from pages.widgets.studies import remembered
from probing.corpus.language import ENGLISH, Language
from probing.exports.provenance import Provenance
from probing.figures.projector import in_large_type
from probing.figures.transfer import (
    pair_edges,
    pair_edges_figure,
    transfer_figure,
    translation_picture,
)
from probing.findings.exhibit import Exhibit
from probing.findings.languages import LanguageResults
from probing.sentence.translations import translated_views

_SOURCE = "trained"
_SCORED = "tested"
_MATRIX = "transfer"
_FIRST_SCORED = Language("de")


def choose_pair(results: LanguageResults) -> tuple[str, str]:
    """Show two menus, and return what the probe was trained on and what it is tested on."""
    with st.container(horizontal=True):
        return (
            _menu("Trained on", _SOURCE, results.sources, results.name_of(ENGLISH)),
            _menu(
                "Tested on",
                _SCORED,
                {name: results.sources[name] for name in results.languages},
                results.name_of(_FIRST_SCORED),
            ),
        )


def show_matrix(results: LanguageResults, matrix: Exhibit, source: str, scored: str) -> None:
    sources, languages = list(results.sources), list(results.languages)
    chosen = sources.index(source), languages.index(scored)

    def clicked() -> None:
        for point in st.session_state[f"figure-{_MATRIX}"]["selection"]["points"][:1]:
            st.query_params[_SCORED] = languages[point["x"]]
            if point["y"] < len(sources):  # The chain is in every pair's chart
                st.query_params[_SOURCE] = sources[point["y"]]

    figure = transfer_figure(matrix.chart, chosen)
    to_save = figure.to_json()
    show_drawn(
        in_large_type(figure),
        matrix,
        _MATRIX,
        to_save=to_save,
        on_select=clicked,
        selection_mode="points",
    )


def show_translations(languages: tuple[Language, Language]) -> None:
    views = remembered(translated_views, languages)
    first = next(iter(views.values()))
    st.caption(
        f"One sentence in {' and '.join(language.name for language in views)}. Each has a parser's "
        "tree, and across from it what one probe, trained on all the languages, reads from "
        f"layer {first.layer}: each link, and the name of its relation, such as *nsubj* for "
        "subject. A model wrote the translations, and the parser can be wrong too."
    )
    with st.grid(2, min_column_width=540, gap="small"):
        for place, (language, view) in enumerate(views.items()):
            show_pictures(translation_picture(view, language), key=f"translation_{place}")
    st.caption(
        "Each point below is a link: the step from a word to its head in the probe's space, "
        "coloured by its relation. Large points are this sentence's, and small ones are training "
        "links from all the languages. If the languages share the space, a relation keeps its "
        "place in both. The plane was chosen to part the commonest relations. Point at a large "
        "one for its words."
    )
    edges = pair_edges(views)
    alt = "The links of both sentences as points, by relation"
    show_figure(
        pair_edges_figure(edges),
        alt,
        lambda: edges,
        Provenance.of_view(first),
        key="figure-shared-space",
    )


def _menu(label: str, name: str, titles: dict[str, str], default: str) -> str:
    value, wiring = linked(name, list(titles), default)
    st.selectbox(label, list(titles), list(titles).index(value), titles.__getitem__, **wiring)
    return value
