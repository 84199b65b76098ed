"""The probe that scores the bank, and the search and order of its sentences."""

from functools import partial
from typing import NamedTuple

import streamlit as st

from pages.widgets.links import offered
from pages.widgets.messages import literal
from pages.widgets.state import key_in_popover, wired, wired_in_popover
from pages.widgets.studies import about_measures
from pages.widgets.treebank.browsing import (
    LONGEST_SEARCH,
    MOST_LABELS,
    Browsing,
)
from probing.findings.names import corpus_title, model_title, probe_title
from probing.sentence.menus import probe_menu
from probing.sentence.notes import margins_of
from probing.sentence.probes import ProbeSet, load_probes
from probing.structural.readers import tree_measure
from probing.study.store import Study
from probing.study.trained_on import Part
from probing.treebank.bank import Bank
from probing.treebank.search import FEWEST_RANKED_EDGES, Order
from probing.treebank.usage import PART_NAMES, Usage

_ORDERS: dict[Order, str] = {
    "highest": "Highest score",
    "lowest": "Lowest score",
    "corpus": "Corpus order",
    "shortest": "Shortest",
    "longest": "Longest",
}
_ANY = "All"
_MOST_LISTED_LABELS = 300
_SEARCH_HELP = (
    'Whole words, in any case. Quotes keep a phrase together: `"in front of"`. A star stands for '
    "the rest of a word: `un*`, `*ing`."
)
_SPLIT_HELP = """
| Split | The probe was |
| --- | --- |
| Training | fitted on it, so its score is flattering |
| Dev | not fitted on it, but its best layer was chosen on dev |
| Test | not fitted on it |
| Unused | fitted on a sample of the train split, without it |
| New | fitted on another corpus |

*Seen* marks a held-out sentence whose words are a training sentence's too.
"""
_ORDER_HELP = (
    f"Sentences with fewer than {FEWEST_RANKED_EDGES} edges or phrases often get 0% or 100% by "
    "chance, so they follow the others. Those with no score come last."
)


class ChosenProbe(NamedTuple):
    study: Study
    probes: ProbeSet
    variant: str
    layer: int


def choose_probe(browsing: Browsing, studies: list[Study]) -> ChosenProbe:
    """Show the probe's popover, and return the chosen probe. The first study is the default."""
    by_name = {study.name: study for study in studies}
    browsing.study = offered("study", browsing.study, by_name)
    study = by_name[browsing.study or studies[0].name]
    probes = load_probes(study)
    browsing.variant = offered(
        "variant", browsing.variant, probes.layer_variants, key_in_popover("treebank_variant")
    )
    best, variant = probes.choose(None, browsing.variant)
    layers = probes.stacks[variant].layers
    browsing.layer = offered("layer", browsing.layer, layers, key_in_popover("treebank_layer"))
    layer = best if browsing.layer is None else browsing.layer

    labels = probe_menu(studies)
    title = literal(f"{model_title(study.model.name)[:24]}, layer {layer}")
    with st.popover(title, icon=":material/tune:", key="treebank_probe"):
        st.selectbox(
            "Study",
            list(labels),
            format_func=labels.__getitem__,
            **wired_in_popover("treebank_study", study.name, browsing.use),
        )
        st.segmented_control(
            "Probe",
            probes.layer_variants,
            format_func=probe_title,
            required=True,
            **wired_in_popover("treebank_variant", variant, partial(setattr, browsing, "variant")),
        )
        if len(layers) > 1:
            slid = wired_in_popover("treebank_layer", layer, partial(setattr, browsing, "layer"))
            st.select_slider("Layer", layers, **slid)
        st.caption(
            f"Fitted on {probes.stacks[variant].sentences:,} sentences of "
            f"{literal(corpus_title(study.corpus))}. "
            + literal(probes.stacks[variant].no_best or f"Layer {best} is the best on dev.")
            + " "
            + literal(margins_of(probes, variant))
        )
    return ChosenProbe(study, probes, variant, layer)


def choose_search(browsing: Browsing, bank: Bank, usage: Usage) -> None:
    query = browsing.query
    st.text_input(
        "Words",
        query.words,
        type="search",
        max_chars=LONGEST_SEARCH,
        help=_SEARCH_HELP,
        placeholder="Type, then press Enter",
        **wired("treebank_words", query.words, lambda text: browsing.search(words=text)),
    )
    parts = {PART_NAMES[part]: part for part in Part if part == query.part or part in usage.parts}
    split = _ANY if query.part is None else PART_NAMES[query.part]
    splits = [_ANY, *parts]
    st.selectbox(
        "Split",
        splits,
        splits.index(split),
        width=120,
        help=_SPLIT_HELP,
        **wired("treebank_split", split, lambda name: browsing.search(part=parts.get(name))),
    )

    def sort(order: Order) -> None:
        browsing.order, browsing.row = order, None

    st.selectbox(
        "Sort",
        list(_ORDERS),
        list(_ORDERS).index(browsing.order),
        _ORDERS.__getitem__,
        width=150,
        help=f"{about_measures([tree_measure(bank.formalism)])} {_ORDER_HELP}",
        **wired("treebank_sort", browsing.order, sort),
    )
    in_use = len(query.labels)
    if query.id:
        in_use += 1
    if query.shortest is not None or query.longest is not None:
        in_use += 1
    title = f"Filters ({in_use})" if in_use else "Filters"
    with st.popover(title, icon=":material/filter_list:", key="treebank_filters"):
        _filters(browsing, bank)


def _filters(browsing: Browsing, bank: Bank) -> None:
    query = browsing.query
    common = [label for label, _ in bank.label_counts.most_common(_MOST_LISTED_LABELS)]

    def choose_labels(chosen: list[str]) -> None:
        browsing.search(labels=tuple(dict.fromkeys(" ".join(chosen).split()))[:MOST_LABELS])

    st.multiselect(
        "Relations or concepts" if bank.formalism.aligner else "Relations or tags",
        list(dict.fromkeys([*common, *query.labels])),
        accept_new_options=True,
        max_selections=MOST_LABELS,
        placeholder="Choose or type",
        select_all=False,  # or Enter would take every label that resembles the one typed
        help="A sentence must have all of them. The commonest are listed first.",
        **wired_in_popover("treebank_labels", list(query.labels), choose_labels),
    )
    st.text_input(
        "Id contains",
        max_chars=LONGEST_SEARCH,
        **wired_in_popover("treebank_id", query.id, lambda text: browsing.search(id=text)),
    )

    def ask_length(label: str, bound: str) -> None:
        def change(words: int | None) -> None:
            browsing.search(**{bound: words})

        wiring = wired_in_popover(f"treebank_{bound}", getattr(query, bound), change)
        st.number_input(label, 0, value=None, step=1, width=140, **wiring)

    with st.container(horizontal=True):
        ask_length("Fewest words", "shortest")
        ask_length("Most words", "longest")
