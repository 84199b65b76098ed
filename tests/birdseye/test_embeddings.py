import random

import numpy as np
import pytest

from probing.birdseye.layout import lay_out
from probing.birdseye.offsets import offset_embedding, steps_from_offsets
from probing.corpus.graph import Graph
from tests.support import random_tree


def test_offsets_of_two_words():
    expected = np.zeros((2, 128))
    expected[0, [0, 1]] = expected[1, [0, 127]] = np.sqrt(0.5)
    np.testing.assert_allclose(
        offset_embedding(Graph.from_heads("ab", [0, 1])), expected, atol=1e-7
    )


@pytest.mark.parametrize("length", [5, 40, 128])
def test_offsets_give_the_graph_back(length):
    tree = random_tree(random.Random(length), length)
    steps = steps_from_offsets(offset_embedding(tree))
    assert np.array_equal(steps > 1e-3, tree.distances() <= 1)


def test_a_wrong_graph_is_another_sentences_of_the_same_length_and_split():
    lengths = [5, 6, 7] * 40 + [30]
    layout = lay_out(lengths, seed=0, held_out=True)
    assert layout.left_out == 1
    assert [layout.sentences(split) for split in range(3)] == pytest.approx([73, 18, 30], abs=1)
    for peers in (peers for split in layout.splits for peers in split):
        wrong = layout.wrong_rows[peers]
        assert (wrong != peers).all()
        assert sorted(wrong.tolist()) == sorted(peers.tolist())
    assert max(len(batch) for batch in layout.batches(0)) <= 16
