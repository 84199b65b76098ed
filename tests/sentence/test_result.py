import json
import random

import numpy as np
import pytest

from probing.bounded_cache import BoundedCache
from probing.corpus.graph import Graph
from probing.errors import ProbingError
from probing.sentence.sentences import read_sentences
from tests.sentence_support import AMR, exact_analysis
from tests.support import random_tree

WORDS = ["The", "owl", "saw", "mice", "."]
GOLD = Graph.from_heads(
    WORDS, [2, 3, 0, 3, 3], ["det", "nsubj", "root", "obj", "punct"],
    ["DET", "NOUN", "VERB", "NOUN", "PUNCT"],
)  # fmt: skip
OTHER = Graph.from_heads(WORDS, [2, 0, 2, 2, 2])


@pytest.mark.parametrize("seed", range(5))
def test_an_exactly_embedded_tree_comes_back_with_its_directions(seed):
    tree = random_tree(random.Random(seed), 12)
    view = exact_analysis(tree).view()
    assert (view.uuas, view.root, view.root_is_right) == (1, tree.root, True)
    assert set(view.arcs) == {(edge.head, edge.dependent) for edge in tree.edges}
    assert np.allclose(view.depths, tree.depths())


@pytest.mark.parametrize("seed", range(5))
def test_the_strip_agrees_with_each_view_and_the_chain_with_the_linear_baseline(seed):
    rng = random.Random(seed)
    analysis = exact_analysis(random_tree(rng, 9), random_tree(rng, 9))
    assert analysis.scores_by_layer("paper") == {n: analysis.view(n).uuas for n in (0, 1)}
    assert analysis.view(0).uuas == analysis.baseline_counts.share


def test_a_wrong_tree_is_scored_without_punctuation():
    view = exact_analysis(GOLD, OTHER).view()
    record = view.as_dict()
    assert record["reference_edges"] == [[0, 1], [1, 2], [2, 3]]
    assert record["probe_edges"] == [[0, 1], [1, 2], [1, 3]]
    assert (record["uuas"], record["probe_root"], view.root_is_right) == (2 / 3, 1, False)
    assert record["reference_depths"] == [2, 1, 0, 1, 1]


def test_an_amr_is_reported_by_word_and_counts_the_edge_that_no_tree_holds():
    graph = read_sentences(AMR).sentences[0].aligned().graph
    analysis = exact_analysis(graph, Graph.from_heads(graph.words, [2, 3, 0, 5, 3, 3]))
    record = json.loads(json.dumps(analysis.view().as_dict(), allow_nan=False))
    assert record["reference_edges"] == [[1, 2], [1, 4], [2, 4]]
    assert record["probe_edges"] == [[1, 2], [2, 4]]
    assert record["reference_depths"] == [None, 1, 0, None, 1, None]
    assert (analysis.unrecoverable, analysis.unscored, record["uuas"]) == (1, 0, 2 / 3)


def test_a_tree_of_another_scheme_gets_a_note():
    stanford = Graph.from_heads(["Go", "to", "bed"], [0, 1, 2], ["root", "prep", "pobj"])
    assert "choose different heads" in exact_analysis(stanford).notes[0]
    assert exact_analysis(GOLD).notes == ()


@pytest.mark.parametrize(("layer", "variant", "offered"), [(7, None, "0, 1"), (0, "near", "paper")])
def test_a_missing_layer_or_variant_lists_the_choices(layer, variant, offered):
    with pytest.raises(ProbingError, match=f"Choose from: {offered}"):
        exact_analysis(GOLD).view(layer, variant)


def test_the_cache_drops_what_was_used_longest_ago():
    cache = BoundedCache(room=4, size=len)
    for key in ("aa", "bb", "aa", "c"):
        cache.get(key, key.upper)
    assert [cache.find(key) for key in ("aa", "bb", "c")] == ["AA", None, "C"]
    assert cache.get("large", "large".upper) == "LARGE"
    assert cache.find("large") is None
