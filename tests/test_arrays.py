"""The arrays of a result and a study's matrix give the product's own numbers in plain NumPy."""

import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree

import probing
from probing.corpus.conll import write_conllu
from tests.sentence_support import AMR
from tests.support import TINY_BERT, toy_graphs

GRAPHS = toy_graphs(40)
UNSEEN = write_conllu(toy_graphs(1, seed=5)[0])


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    probes = ["paper", "labelled", "depth"]
    folder = tmp_path_factory.mktemp("arrays")
    options = {"model": TINY_BERT, "workers": 1, "progress": False}
    return probing.run_study(GRAPHS, folder, probes=probes, layers=[1, 2], **options)


def squared_distances(points):
    return np.square(points[:, None] - points).sum(axis=-1)


@pytest.mark.parametrize("layer", [1, 2])
def test_the_matrix_and_the_vectors_give_the_tree_and_its_root(study, tiny_encoder, layer):
    result = probing.probe_sentence(UNSEEN, study=study, layer=layer)
    np.testing.assert_allclose(
        result.vectors, tiny_encoder.encode([result.words])[0][layer], atol=1e-5
    )
    points = result.vectors @ study.matrix("paper", layer).T
    np.testing.assert_array_equal(points, result.points)
    distances = squared_distances(points)
    np.testing.assert_allclose(distances, result.distances, atol=1e-4)
    depths = np.square(result.vectors @ study.matrix("depth", layer).T).sum(axis=1)
    np.testing.assert_allclose(depths, result.depths, atol=1e-4)

    words = np.flatnonzero(result.scored)
    tree = minimum_spanning_tree(distances[np.ix_(words, words)])
    edges = sorted(sorted(words[[a, b]].tolist()) for a, b in zip(*tree.nonzero(), strict=True))
    assert edges == result.to_dict()["probe_edges"]
    assert words[depths[words].argmin()] == result.to_dict()["probe_root"]


def test_the_labelled_probes_points_give_its_distances(study):
    [result] = probing.probe_sentences([UNSEEN], study=study, variant="labelled")
    assert result.points.shape == (len(result.words), 64)
    np.testing.assert_array_equal(result.vectors @ study.matrix("labelled").T, result.points)
    np.testing.assert_allclose(squared_distances(result.points), result.distances, atol=1e-3)


def test_changing_an_array_changes_no_result(study):
    result = probing.probe_sentence(UNSEEN, study=study)
    names = "vectors", "points", "distances", "depths", "scored"
    before = {name: getattr(result, name).copy() for name in names}
    for name in names:
        getattr(result, name)[:] = 0
    for name in names:
        np.testing.assert_array_equal(getattr(result, name), before[name])


@pytest.mark.slow
def test_an_amr_has_a_row_for_each_aligned_node():
    result = probing.probe_sentence(AMR)
    assert [result.words[word] for word in result.anchors] == ["boy", "wants", "sleep"]
    np.testing.assert_allclose(squared_distances(result.points), result.distances, atol=1e-4)


def test_a_matrix_that_the_study_lacks_is_refused_with_those_that_it_has(study):
    with pytest.raises(probing.ProbingError, match=r"at layer 0\. Choose from: 1, 2"):
        study.matrix("paper", 0)
    with pytest.raises(probing.ProbingError, match="no `near` probe"):
        study.matrix("near")
    with pytest.raises(probing.ProbingError, match="`attention` is no matrix"):
        probing.open_study("ewt-bert-base").matrix("attention")
