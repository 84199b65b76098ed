"""The labelled probe, against brute force and its plain formulas."""

import itertools
import random
from dataclasses import replace

import numpy as np
import pytest
import torch

import probing
from probing.corpus.formats import read_graphs
from probing.corpus.graph import Graph
from probing.encoders.protocol import ModelCard
from probing.figures.relations import edge_points, relations_figure
from probing.figures.sentence_tree import tree_diagram
from probing.findings import diagnostics
from probing.findings.over_baselines import over_baselines
from probing.findings.structural import Probes
from probing.structural import labelled
from probing.structural.arborescence import best_heads
from probing.structural.fit import Batch, TrainingSet
from probing.structural.gold import Gold
from probing.structural.labelled import LABELLED, LAS, UAS
from probing.structural.probe import Probe
from probing.structural.scores import UUAS, score
from probing.structural.structures import LabelledTree, Parse
from tests.release.make_fixtures import toy_amrs
from tests.support import TINY_BERT, toy_graphs

TREE = Graph.from_heads(
    ["Her", "owl", ",", "sleeps", "here"],
    [2, 4, 4, 0, 4],
    ["nmod:poss", "nsubj", "punct", "root", "advmod"],
)


def is_tree(heads):
    def reaches_root(word):
        for _ in heads:
            word = word if word < 0 else heads[word]
        return word < 0

    return list(heads).count(-1) == 1 and all(map(reaches_root, range(len(heads))))


@pytest.mark.parametrize("length", range(1, 6))
def test_the_decoder_finds_the_best_tree_with_one_root(length):
    trees = [t for t in itertools.product(range(-1, length), repeat=length) if is_tree(t)]
    columns = np.where(np.array(trees) < 0, np.arange(length), trees)
    for seed in range(150):
        rng = np.random.default_rng(seed)
        scores = rng.normal(size=(length, length)) + np.eye(length) * rng.choice([-3, 0, 3])
        scores += scores.T * (seed % 2)  # which makes cycles likely
        best = scores[np.arange(length), columns].sum(axis=1).argmax()
        assert tuple(best_heads(scores)) == trees[best]


def test_the_longest_sentence_decodes_even_when_all_is_one_nest_of_cycles():
    places = np.arange(200)
    scores = -np.abs(places[:, None] - places) - 1e-3 * places - 1e3 * np.eye(200)
    assert is_tree(best_heads(scores).tolist())


def test_the_loss_is_the_plain_one():
    (group,), labels = Gold([TREE]).groups, ("advmod", "nmod", "nsubj")
    torch.manual_seed(0)
    vectors, matrix, directions = torch.randn(5, 8), torch.randn(5, 8) / 3, torch.randn(3, 4)
    points, as_root = vectors @ matrix[:4].T, vectors @ matrix[4] - 2

    def steps(head, word):
        return directions @ (points[head] - points[word])

    def apart(a, b):
        return (points[a] - points[b]).square().sum()

    expected, kept = 0, [0, 1, 3, 4]
    for word, head, label in ((0, 1, 1), (1, 3, 2), (3, 3, None), (4, 3, 0)):
        arcs = [steps(h, word).logsumexp(0) - 0.5 * apart(h, word) for h in kept]
        arcs[kept.index(word)] = as_root[word]
        expected -= torch.stack(arcs).log_softmax(0)[kept.index(head)] / 20
        expected -= 0 if label is None else steps(head, word).log_softmax(0)[label] / 20
    gold = torch.from_numpy(group.distances).float()
    for a, b in itertools.permutations(range(5), 2):
        expected += (apart(a, b) - gold[0, a, b]).abs() / gold[0, a, b] / 25
    targets = labelled._targets(group, np.array([0]), labels, "cpu")
    batch, constants = Batch(vectors[None], gold, None), torch.tensor([0.5, -2])
    found = labelled.loss(matrix, directions, constants, batch, *targets)
    assert found.item() == pytest.approx(expected.item(), abs=1e-4)


def test_scores_leave_out_punctuation_and_subtypes_and_mind_direction():
    # `Her` is right, `owl` mislabelled, and the last edge is turned round.
    parse = Parse(np.array([[1, 3, -1, 4, -1]]), np.array([["nmod", "obj", "", "advmod", "root"]]))
    scored = score(Gold([TREE]), lambda group: LabelledTree(np.eye(5)[None], group.kept, parse))
    assert [measure.of(scored) for measure in (UUAS, UAS, LAS)] == [1, 0.5, 0.25]


def hidden_parses(count, seed):
    """Each relation is a step along an axis of its own, and no head has two of one relation."""
    rng, graphs, vectors = random.Random(seed), [], []
    for _ in range(count):
        heads, labels = [0], ["root"]
        rows = np.zeros((rng.randint(4, 7), 9), np.float32)
        rows[0, 8] = 1
        for word, axis in enumerate(rng.sample(range(8), len(rows) - 1), start=1):
            heads.append(rng.randrange(word) + 1)
            labels.append(f"r{axis}")
            rows[word, :8] = rows[heads[-1] - 1, :8] + np.eye(8)[axis]
        graphs.append(Graph.from_heads(["w"] * len(rows), heads, labels))
        vectors.append(rows)
    return Gold(graphs), vectors


def test_it_finds_labelled_trees_hidden_in_the_vectors_and_is_stored_whole(tmp_path):
    fitted, card = LABELLED.fit(TrainingSet(*hidden_parses(400, 1)), 0), ModelCard("m", "r", 1, 9)
    (tmp_path / "probe").write_bytes(fitted.to_bytes(card))
    probe, (gold, vectors) = Probe.load(tmp_path / "probe", card), hidden_parses(60, 2)
    scored = score(
        gold,
        lambda group: LABELLED.read(probe, LABELLED.apply(probe, group.stack(vectors)), group.kept),
    )
    assert LAS.of(scored) > 0.97
    assert (probe.labels, probe.content_key()) == (fitted.labels, fitted.content_key())


@pytest.fixture(scope="module")
def studies(tmp_path_factory):
    def run(name, model, **settings):
        options = {"probes": "labelled", "workers": 1, "progress": False} | settings
        return probing.run_study(toy_graphs(150), folder / name, model=model, **options)

    folder = tmp_path_factory.mktemp("labelled")
    return run("own", TINY_BERT, layers=(0, 2)), run("raw", f"untrained:{TINY_BERT}", layers=2)


def test_a_study_counts_what_it_confuses_and_gives_its_margins(studies):
    own, untrained = studies
    layer = own.best_layer("labelled")
    scores = own.sentence_scores("labelled", layer, 120)
    cells = diagnostics.confusions(own, Probes(120, "labelled")).rows
    right = cells[cells["setting"] == "read_as=" + cells["group"]]["value"].sum()
    assert (cells["value"].sum(), right) == (scores["headed"].sum(), scores["named"].sum())
    best, first = (own.select("las", layer=each)["value"].item() for each in (layer, 0))
    gaps = 100 * (best - first), 100 * (best - untrained.select("las")["value"].item())
    said = over_baselines(own, studies, "labelled").replace("−", "-")
    assert "{:+.1f} over its own layer 0 and {:+.1f} over the untrained".format(*gaps) in said
    assert (
        over_baselines(own, studies, "paper")
        == over_baselines(untrained, studies, "labelled")
        == ""
    )


def test_a_sentence_has_labels_in_its_record_picture_and_exports(studies, tmp_path):
    tree = toy_graphs(1, seed=5)[0]
    result = probing.probe_sentence(tree, study=studies[0], variant="labelled")
    record, heads = result.to_dict(), {word: head + 1 for head, word, _ in tree.edges}
    assert record["probe_heads"] == [heads.get(w, 0) for w in range(len(tree.words) - 1)] + [None]
    assert (record["probe_labels"][tree.root], record["probe_labels"][-1]) == ("root", None)
    assert (record["las"], result.uuas_by_layer[result.layer]) == (1, 1)
    result.save(tmp_path, "conllu,tex")
    assert read_graphs((tmp_path / "probe.conllu").read_text()).graphs[0].edges == tree.edges
    lower = [line for line in (tmp_path / "tree.tex").read_text().split("\n") if "below" in line]
    assert any(line.endswith("{nsubj}") for line in lower)
    assert len(relations_figure(edge_points(result._view)).data[-1].x) == len(tree.words) - 2


def test_a_wrong_label_is_marked_apart_from_a_wrong_head(studies):
    tree = toy_graphs(1, seed=5)[0]
    subject, obj = (next(e for e in tree.edges if e.label == name) for name in ("nsubj", "obj"))
    changed = {subject: subject._replace(label="iobj"), obj: obj._replace(head=subject.dependent)}
    given = replace(tree, edges=tuple(changed.get(edge, edge) for edge in tree.edges))
    view = probing.probe_sentence(given, study=studies[0], variant="labelled")._view
    faults = {(a.text, a.status) for a in tree_diagram(view).below.arcs if a.status != "right"}
    assert faults == {("nsubj", "mislabelled"), ("× obj", "wrong")}
    words = len(tree.words) - 1
    assert view.attachment == pytest.approx((1 - 1 / words, 1 - 2 / words))


def test_it_is_refused_for_graphs_that_are_not_trees(tmp_path):
    (tmp_path / "bank.amr").write_text(toy_amrs(12))
    with pytest.raises(probing.ProbingError, match="labelled probe is left out"):
        probing.run_study(tmp_path / "bank.amr", tmp_path / "s", model=TINY_BERT, probes="labelled")
