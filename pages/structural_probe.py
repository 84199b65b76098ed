"""Structural probe: how well do trees decode over a corpus, against the baselines?"""

import streamlit as st

from pages.widgets import exhibits as show
from pages.widgets.probe_checks import show_checks
from pages.widgets.studies import (
    about_measures,
    about_probes,
    choose,
    choose_depth_axis,
    choose_sample,
    choose_study,
    open_studies,
    remembered,
    show_origin,
)
from probing.encoders.names import LINEAR, describe
from probing.findings import published, structural
from probing.findings.names import CHAIN, probe_in_prose, probe_title
from probing.structural.readers import PAPER, all_measures

TERMS = (
    "edge", "tree", "head", "root", "depth", "relation", "gold", "vector", "BERT", "layer", "LSTM",
    "embedding", "probe", "rank", "development sentences", "test sentences", "UUAS", "UAS", "LAS",
    "DSpr", "NSpr", "bracket F1", "baseline", CHAIN, "control task", "interval",
)  # fmt: skip
PLACED = "control-task", "nonsense", "recall", "confusions", "rank", "paper-against-near"
FORMULAS = rf"""
The distance probe fits a matrix $B$ so that $\lVert B(h_i - h_j)\rVert^2$ matches the number of
edges between words $i$ and $j$. Its tree is the minimum spanning tree of those distances. The
depth probe fits $\lVert B h_i\rVert^2$ to each word's depth.

The control task ranks every word type at random, and builds each sentence's tree from those ranks.
A probe can learn such trees only by heart. Read as phrases, each word makes one with all below it.

The {probe_in_prose("paper")} weighs all pairs alike. The {probe_in_prose("near")} divides a pair's
loss by its gold distance. The {probe_in_prose("labelled")} adds
one direction in the probe's space for each relation. An edge is likely if
it is short and points along one of them, and the tree is the likeliest with one root. Its control
task gives each word type an arbitrary label too.

A phrase tree is read from both probes. Two words' smallest shared phrase lies at half of their two
depths less their distance, and the neighbours that share the deepest phrase are joined first.

UUAS, UAS, LAS, Bracket F1 and Root leave out punctuation. DSpr and NSpr are Spearman correlations,
averaged within each sentence length and then over lengths 5 to 50.

| Baseline | What it is |
| --- | --- |
| {describe(LINEAR)} | Each word is joined to the next. It needs no model. |
| Right-, Left-branching | Each word makes a phrase with all that follow it, or all before it. |
| {describe("embeddings")}, spaCy's vectors | One vector for each word, whatever its sentence. |
| {describe("decay0")} | The embeddings averaged, with weight $2^{{-d}}$ at distance $d$. |
| {describe("proj0")} | The embeddings through a random, frozen BiLSTM. |
| Untrained | The model's architecture with random weights. |

Intervals come from resampling the test sentences, and do not cover a probe's random start. Those
behind a comparison are paired, and widened for the number of comparisons (Bonferroni). A model is
called the best only if they put it above every other model.
"""


show.show_title("Structural probe", "How well can trees be read from each layer?", *TERMS)
studies = open_studies()
controls, options = show.control_rows()
with controls:
    study = choose_study(studies, "dspr")
show_origin(study)
sizes = remembered(structural.structural_samples, study, studies)
if not sizes:
    show.show_missing(
        study,
        studies,
        "structural probes",
        "paper,near,depth",
        lambda other: structural.structural_samples(other, ()),
    )
    st.stop()

formalism = study.corpus.formalism
with options:
    size = choose_sample("Training sentences", sizes, "Models are compared only on equal samples.")
    variants = remembered(structural.distance_variants, study, size) or [PAPER.name]
    alone = "This study fitted no other probe on this sample."
    probes = structural.Probes(
        size,
        choose(
            "Probe", variants, "variant", about_probes(variants), alone, format_func=probe_title
        ),
        formalism,
    )
    offered = [all_measures()[name] for name in remembered(structural.measures_of, study, probes)]
    measures = {each.title: each for each in offered}
    chosen = measures[choose("Score", list(measures), "score", about_measures(offered))]
    measure = chosen.name
    reader = study.readers[probes.variant]
    in_depths = choose_depth_axis()

main = show.listed("scores", study, studies, probes, measure, in_depths)
show.show_main(
    main,
    "layers",
    f"{about_measures([chosen])} A baseline is a simple method to compare with, and reads no "
    "trained layer. The band is a 95% interval.",
    study,
)

st.header("Every score")
with st.container(key="scores"):
    show.show_table(main.table, "Test scores of every model and baseline")
st.caption(
    f"On the test sentences, with 95% intervals, sorted by {chosen.title}. "
    "*Layers* are the best for this probe / for the "
    "probe of depths; *no best* marks a middle layer that stands in. *Formulas and baselines*, "
    "below, explains the baselines.",
    help=about_measures(offered),
)
with st.expander("Published scores, for the Penn Treebank's dependency trees"):
    theirs = published.structural().sort_values("UUAS", ascending=False)
    show.show_table(theirs, "Published scores on the Penn Treebank")
    st.caption(
        "Hewitt and Manning (2019): another corpus and scheme, and cased models. Their layer "
        "numbers may be one lower than ours."
    )

distance = study.readers[PAPER.name]
of_distance = measure if chosen in distance.measures else distance.chooser.name
of_tree = measure if chosen in reader.measures else reader.chooser.name
checks = show_checks(study, studies, probes, of_tree, of_distance)

others = show.show_other_charts("structural_probe", study, studies, PLACED)

with st.expander("Formulas and baselines"):
    st.markdown(FORMULAS)
show.show_data([main, *checks, *others], "structural-probe.csv")
