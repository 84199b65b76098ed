"""The Treebank page's pictures: one sentence, and a study's stored scores."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from probing.corpus.graph import NO_TAG, Graph
from probing.corpus.nested import branches_of
from probing.encoders.names import describe
from probing.figures.amr_graph import amr_svg, why_not_drawn
from probing.figures.arcs import Arc, Diagram, Tree
from probing.figures.palette import GREY, model_colour
from probing.figures.phrase_trees import PhraseDiagram, PhraseTree
from probing.figures.sentence_tree import ORIGIN_TITLES, tree_svg
from probing.figures.svg import Markup
from probing.formalisms import formalism_named
from probing.limits import MAX_WORDS
from probing.sentence.result import LayerView
from probing.structural.readers import baselines_of, tree_measure
from probing.study.store import Study

if TYPE_CHECKING:
    import plotly.graph_objects as go

_LENGTH_STEP, _LONGEST = 5, 40


def gold_pictures(graph: Graph) -> list[Markup]:
    """Return the pictures that need no model. There are none if the graph is too large."""
    if formalism_named(graph.kind).layout == "graph":
        return [] if why_not_drawn(graph) else [amr_svg(graph)]
    if len(graph.words) > MAX_WORDS:
        return []
    if formalism_named(graph.kind).has_phrases:
        tree = PhraseTree(ORIGIN_TITLES[graph.origin], branches_of(graph))
        return [PhraseDiagram(graph.words, [tree]).svg()]
    at = [anchor.word for anchor in graph.anchors]
    arcs = [Arc(at[a], at[b], "plain", label) for a, b, label in graph.anchor_edges()]
    top = graph.anchor_of_node.get(graph.root)
    tags = ["" if tag == NO_TAG else tag for tag in graph.upos]
    above = Tree(ORIGIN_TITLES[graph.origin], arcs, None if top is None else at[top])
    below = Tree("No probe's tree yet", [], None)
    return [Diagram(graph.words, above, below, tags, contractions=graph.contractions).svg()]


def probed_pictures(view: LayerView) -> list[Markup]:
    """Return the probed picture and, for an AMR, the whole graph, with its unaligned nodes."""
    graph = view.analysis.reference
    pictures = [tree_svg(view)]
    if graph and view.analysis.sentence.formalism.layout == "graph":
        pictures += gold_pictures(graph)
    return pictures


def uuas_by_length(study: Study, variant: str, layer: int, sample: int) -> pd.DataFrame:
    """Return the test sentences' score in bands of length, for the probe and its baseline."""
    counted = "Aligned words" if study.corpus.formalism.aligner else "Words"
    measure = tree_measure(study.corpus.formalism)
    rows = []
    baseline = baselines_of(measure.name)[0]
    for name, stored in (
        ("Probe", study.sentence_scores(variant, layer, sample)),
        (describe(baseline), study.sentence_scores(baseline, 0, sample)),
    ):
        bands = (np.clip(stored["length"], 1, _LONGEST + 1).astype(int) - 1) // _LENGTH_STEP
        found, edges = (np.bincount(bands, stored[column]) for column in ("found", "edges"))
        for band in np.flatnonzero(edges).tolist():
            rows.append((name, _band_name(band), found[band] / edges[band], (bands == band).sum()))
    return pd.DataFrame(
        rows, columns=["series", f"{counted} in the sentence", measure.title, "sentences"]
    )


def length_figure(table: pd.DataFrame, model: str) -> "go.Figure":
    """Draw the table from `uuas_by_length` as bars."""
    from probing.figures.plotly_base import new_figure

    length, measure = table.columns[1:3]
    figure = new_figure(
        300,
        xaxis_title_text=length,
        xaxis_type="category",
        yaxis_title_text=measure,
        yaxis_tickformat=".0%",
        yaxis_range=[0, 1],
    )
    for name, colour in zip(table["series"].unique(), (model_colour(model), GREY), strict=False):
        bars = table[table["series"] == name]
        figure.add_bar(
            x=bars[length].tolist(),
            y=bars[measure],
            name=name,
            marker_color=colour,
            customdata=bars["sentences"],
            hovertemplate="%{y:.1%} over %{customdata} sentences",
        )
    return figure


def _band_name(band: int) -> str:
    start = band * _LENGTH_STEP + 1
    return f"{start}+" if start > _LONGEST else f"{start}–{start + _LENGTH_STEP - 1}"
