import random
from dataclasses import replace
from itertools import combinations, pairwise
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

from probing.corpus.graph import Graph
from probing.figures.label_places import label_places
from probing.figures.sentence_geometry import geometry_figure
from probing.sentence.examples import examples
from probing.sentence.geometry import Plane, flatten, geometry_of, steadied
from probing.sentence.probes import choose_probes
from probing.sentence.service import read_typed, ready_analysis
from probing.structural.probe import squared_distances
from tests.sentence_support import exact_analysis
from tests.support import random_tree


def turned(points, degrees, mirrored=False):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points @ np.array([[cos, sin], [-sin, cos]]) * [1, -1 if mirrored else 1]


def test_the_plane_is_that_of_the_first_two_principal_components():
    points = np.random.default_rng(0).normal(size=(9, 5)) + 100
    left, spread, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    plane = flatten(squared_distances(points))
    assert np.allclose(np.abs(plane.points), np.abs(left[:, :2] * spread[:2]))
    assert plane.kept == pytest.approx((spread[:2] ** 2).sum() / (spread**2).sum())


@pytest.mark.parametrize(
    ("graph", "exact"),
    [
        (nx.balanced_tree(2, 3), True),
        (nx.cycle_graph(5), True),
        (nx.complete_bipartite_graph(2, 3), False),
    ],
)
def test_only_some_graphs_with_cycles_have_no_exact_embedding(graph, exact):
    plane = flatten(nx.floyd_warshall_numpy(graph))
    assert (plane.exact, 0 < plane.kept < 1) == (exact, True)


def test_turned_and_mirrored_frames_are_brought_back_onto_each_other():
    shape = flatten(squared_distances(np.random.default_rng(1).normal(size=(7, 2)))).points
    frames = [turned(shape, 170), turned(shape, 40, True), 3 * turned(shape, -95, True)]
    steady = steadied([Plane(each, 1, True) for each in frames], 1, Plane(shape, 1, True))
    assert np.allclose([plane.points for plane in steady], [shape, shape, 3 * shape])


def test_no_turn_or_flip_would_bring_a_stored_examples_layers_closer():
    sentence = read_typed(examples()[0].text).sentences[0]
    analysis = ready_analysis(sentence, choose_probes("dependency", None, None))
    geometry = geometry_of(analysis, "paper")
    assert (len(geometry.raw), len(geometry.labels), len(geometry.edges)) == (13, 10, 9)
    for before, after in (*pairwise(geometry.probe), *pairwise(geometry.raw)):
        moves = {
            (degrees, flip): np.linalg.norm(turned(after.points, degrees, flip) - before.points)
            for degrees in range(0, 360, 10)
            for flip in (False, True)
        }
        assert min(moves, key=moves.get) == (0, False)


def test_a_perfect_probe_draws_the_exact_embedding_and_raw_vectors_ignore_the_probe():
    analysis = exact_analysis(random_tree(random.Random(2), 12))
    geometry = geometry_of(analysis, "paper")
    assert np.allclose(geometry.probe[1].points, geometry.reference.points, atol=1e-4)
    assert not np.allclose(geometry.probe[0].points, geometry.reference.points, atol=0.1)
    swapped = geometry_of(replace(analysis, readings={"paper": analysis.raw[::-1]}), "paper")
    assert swapped.raw[1].kept == swapped.probe[0].kept == pytest.approx(geometry.reference.kept)


@pytest.mark.parametrize(
    ("words", "note"), [(["<b>&"], "One point"), (["<b>&", "hunt"], "keeps 100% of the variance")]
)
def test_one_and_two_words_are_drawn_as_text(words, note):
    analysis = exact_analysis(Graph.from_heads(words, range(len(words))))
    for panel in geometry_figure(analysis, "paper").panels:
        svg, frames = panel.svg, panel.frames
        assert [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")] == words
        assert all(note in frame.note and np.isfinite(frame.places).all() for frame in frames)


def test_with_no_reference_there_are_two_panels_and_no_edges():
    analysis = replace(exact_analysis(random_tree(random.Random(0), 5)), reference=None)
    panels = geometry_figure(analysis, "paper").panels
    assert ['class="link"' in panel.svg for panel in panels] == [False, False]


def test_labels_of_one_crowded_corner_neither_overlap_nor_leave_the_picture():
    points, sizes = np.full((6, 2), 40.0), np.tile([50.0, 16.0], (6, 1))
    (middles,) = label_places([points], sizes, [], np.array([340, 300]))
    assert all((np.abs(a - b) >= sizes[0]).any() for a, b in combinations(middles, 2))
    assert (middles >= sizes / 2).all()
