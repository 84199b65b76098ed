import random

import numpy as np
import pytest

from probing.corpus.graph import Graph
from probing.encoders.arrays import ArrayEncoder
from probing.structural.control import arbitrary_tree
from probing.structural.decode import reference_edges
from probing.structural.gold import Gold
from probing.structural.recall import found_by_slice
from probing.structural.structures import chain
from probing.study.progress import Reporter
from probing.study.request import StudyRequest
from probing.study.run import Hardware
from probing.study.settings import Settings
from tests.support import TINY_BERT, exact_embedding, random_tree, toy_graphs


def test_recall_of_the_chain():
    words, labels = ["The", "old", "owl", "sleeps"], ["det", "amod", "nsubj:pass", "root"]
    gold = Gold([Graph.from_heads(words, [3, 3, 4, 0], labels)])

    assert found_by_slice(gold, lambda group: chain(group.kept)) == {
        "relation=det": [False],
        "relation=amod": [True],
        "relation=nsubj": [True],
        "arc_length=1": [True, True],
        "arc_length=2": [False],
        "sentence_length=1-10": [False, True, True],
    }


def test_an_arbitrary_tree_follows_the_words_and_the_seed_and_not_the_parse():
    first, second = (random_tree(random.Random(seed), 30) for seed in (1, 2))
    tree = arbitrary_tree(first, seed=0)
    assert tree == arbitrary_tree(second, seed=0) != arbitrary_tree(first, seed=1)
    assert len(reference_edges(tree)) == 29
    assert tree.depths().min() == 0


def test_punctuation_heads_no_word_of_an_arbitrary_tree():
    for graph in toy_graphs(20):
        assert all(edge.head != len(graph.words) - 1 for edge in arbitrary_tree(graph, 0).edges)


def run(graphs, model, folder, *probes):
    settings = Settings(probes=probes)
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


def test_a_study_of_static_vectors_reports_its_unknown_words(tmp_path):
    graphs = [*toy_graphs(20), Graph.from_heads(["🦉", "hunts"], [2, 0])]
    study = run(graphs, f"decay0:embeddings:{TINY_BERT}", tmp_path / "study", "paper")
    share = 1 / sum(len(graph.words) for graph in graphs)
    assert study.select("unknown_words")["value"].item() == pytest.approx(share, abs=1e-5)
    assert study.probe_layers("paper") == [0]


def test_a_study_of_the_chain_fits_no_probe(tmp_path):
    study = run(toy_graphs(20), "linear", tmp_path / "study", "paper", "diagnostics")
    assert (len(study.select("uuas")), study.probe_layers("paper")) == (1, [])
