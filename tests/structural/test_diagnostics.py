import random
from dataclasses import replace

import numpy as np
import pytest

from probing.corpus.graph import Graph
from probing.corpus.nested import phrase_fault
from probing.corpus.twin import twin_words
from probing.encoders.arrays import ArrayEncoder
from probing.encoders.loading import load_encoder
from probing.structural.control import arbitrary_phrases, arbitrary_tree
from probing.structural.decode import reference_edges, reference_phrases
from probing.structural.distance import NEAR
from probing.structural.gold import Gold
from probing.structural.recall import (
    OF_EDGES,
    OF_PHRASES,
    Target,
    expected_by_label,
    found_by_slice,
    targets_in,
)
from probing.structural.scores import UUAS, score
from probing.structural.structures import Links, Phrases, chain
from probing.study.progress import Reporter
from probing.study.request import StudyRequest
from probing.study.run import Hardware
from probing.study.settings import Settings
from tests.support import TINY_BERT, exact_embedding, random_tree, toy_graphs


def test_recall_of_the_chain():
    words, labels = ["The", "old", "owl", "sleeps"], ["det", "amod", "nsubj:pass", "root"]
    gold = Gold([Graph.from_heads(words, [3, 3, 4, 0], labels)])

    assert found_by_slice(targets_in(gold, lambda group: chain(group.kept)), OF_EDGES) == {
        "relation=det": [False],
        "relation=amod": [True],
        "relation=nsubj": [True],
        "arc_length=1": [True, True],
        "arc_length=2": [False],
        "sentence_length=1-10": [False, True, True],
    }


BRACKETS = (
    "(S (NP (DT The) (JJ old) (NNS owls)) (S (VP (VBD caught) (NP (DT a) (NN mouse)))) (. .))"
)


def test_recall_of_phrases_goes_by_the_innermost_label_and_leaves_out_punctuation():
    gold = Gold([Graph.from_brackets(BRACKETS)])
    targets = targets_in(gold, lambda _: Phrases([[(0, 1), (3, 4, 5), (4, 5)]]))

    assert found_by_slice(targets, OF_PHRASES) == {
        "phrase_label=NP": [False, True],
        "phrase_label=VP": [True],
        "phrase_length=3": [False, True],
        "phrase_length=2": [True],
        "sentence_length=1-10": [False, True, True],
    }


def test_a_relation_is_expected_to_fare_as_all_arcs_of_its_lengths():
    arcs = [("det", 1, True), ("det", 1, True), ("conj", 1, True), ("case", 1, False)]
    arcs += [("conj", 12, False), ("obl", 12, True), ("obl", 30, False)]
    targets = [Target(label, length, 40, found) for label, length, found in arcs]

    assert expected_by_label(targets, OF_EDGES) == {
        "relation=det": 3 / 4,
        "relation=case": 3 / 4,
        "relation=conj": (3 / 4 + 1 / 2) / 2,
        "relation=obl": (1 / 2 + 0) / 2,
    }


def test_arbitrary_phrases_are_the_subtrees_of_the_arbitrary_tree():
    graph = Graph.from_brackets(BRACKETS)
    for seed in range(10):
        phrases = arbitrary_phrases(graph, seed)
        subtrees = reference_phrases(arbitrary_tree(graph, seed))
        assert reference_phrases(phrases) == subtrees != []
        assert phrase_fault(phrases) == ""
        assert phrases.punctuation().tolist() == [False] * 6 + [True]


@pytest.mark.parametrize(
    ("graph", "twin"),
    [
        (Graph.from_brackets(BRACKETS), "The glorpy wugs gorped a blick ."),
        (
            Graph.from_heads(
                ["An", "owl", "slowly", "watched", "Ann", "'s", "2", "cats"],
                [0, 1, 2, 3, 4, 5, 6, 7],
            ),
            "A wug blorply gorped Zemba 's 2 blicks",
        ),
    ],
)
def test_a_twin_is_made_from_penn_tags_or_from_spelling(graph, twin):
    assert twin_words(graph) == tuple(twin.split())


def test_an_arbitrary_tree_follows_the_words_and_the_seed_and_not_the_parse():
    first, second = (random_tree(random.Random(seed), 30) for seed in (1, 2))
    tree = arbitrary_tree(first, seed=0)
    assert tree == arbitrary_tree(second, seed=0) != arbitrary_tree(first, seed=1)
    assert len(reference_edges(tree)) == 29
    assert tree.depths().min() == 0


def test_punctuation_heads_no_word_of_an_arbitrary_tree():
    for graph in toy_graphs(20):
        assert all(edge.head != len(graph.words) - 1 for edge in arbitrary_tree(graph, 0).edges)


def run(graphs, model, folder, *probes, layers=()):
    settings = Settings(probes=probes, layers=layers)
    return StudyRequest(graphs, model, folder, settings, Hardware("cpu", 1)).run(Reporter())


def test_diagnostics_run_at_the_best_layer_and_agree_with_its_probe(tmp_path):
    graphs = list({graph.words: graph for graph in toy_graphs(300)}.values())
    noise = np.random.default_rng(0)
    vectors = [[noise.normal(size=(len(g.words), 16)), exact_embedding(g, 16)] for g in graphs]
    encoder = ArrayEncoder("exact", [graph.words for graph in graphs], vectors)
    study = run(graphs, encoder, tmp_path / "study", "diagnostics")

    uuas = study.select("uuas", layer=1)["value"].item()
    by_rank = study.select("uuas", setting=None, layer=1).set_index("setting")["value"]
    assert by_rank["rank=1"] < by_rank["rank=64"] == uuas > 0.95
    assert study.select("uuas", control="arbitrary-trees", layer=1)["value"].item() < 0.8
    recall, edges = (
        study.select(measure, group=None, layer=1).set_index("group")["value"]
        for measure in ("recall", "edges")
    )
    for reader in ("relation", "arc_length", "sentence_length"):
        counts = edges.filter(like=f"{reader}=")
        assert np.average(recall[counts.index], weights=counts) == pytest.approx(uuas, abs=1e-4)
    expected = study.select("expected_recall", group=None, layer=1).set_index("group")["value"]
    assert np.average(expected, weights=edges[expected.index]) == pytest.approx(uuas, abs=1e-4)
    # Vectors that were given for the corpus's sentences say nothing of their twins.
    assert study.select("uuas", control="nonsense-words").empty


def test_nonsense_is_scored_as_a_corpus_of_twins_would_be(tmp_path):
    graphs = list({graph.words: graph for graph in toy_graphs(120)}.values())
    study = run(graphs, TINY_BERT, tmp_path / "study", "near", "diagnostics", layers=(1,))
    tested = [
        graphs[int(place)]
        for place in study.sentence_scores("near", 1, len(study.splits()["train"]))["sentence"]
    ]
    twins = [replace(graph, words=twin_words(graph)) for graph in tested]
    vectors = [each[1] for each in load_encoder(TINY_BERT).encode([twin.words for twin in twins])]
    probe = study.probes("near")[1]
    scored = score(
        Gold(tested), lambda group: Links(NEAR.apply(probe, group.stack(vectors)), group.kept)
    )

    nonsense = study.select("uuas", variant="near", control="nonsense-words")["value"].item()
    assert nonsense == pytest.approx(UUAS.of(scored), abs=0.01)
    assert nonsense < study.select("uuas", variant="near")["value"].item() - 0.02
    assert len(study.select("uuas", variant="near", control="arbitrary-trees")) == 1


def test_a_study_of_static_vectors_reports_its_unknown_words(tmp_path):
    graphs = [*toy_graphs(20), Graph.from_heads(["🦉", "hunts"], [2, 0])]
    study = run(graphs, f"decay0:embeddings:{TINY_BERT}", tmp_path / "study", "paper")
    share = 1 / sum(len(graph.words) for graph in graphs)
    assert study.select("unknown_words")["value"].item() == pytest.approx(share, abs=1e-5)
    assert study.probe_layers("paper") == [0]


def test_a_study_of_the_chain_fits_no_probe(tmp_path):
    study = run(toy_graphs(20), "linear", tmp_path / "study", "paper", "diagnostics")
    assert (len(study.select("uuas")), study.probe_layers("paper")) == (1, [])
