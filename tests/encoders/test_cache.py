"""The vectors on disk."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from probing.encoders.cache import VectorCache, cached_models
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError

CARD = ModelCard("owner/model", "abc", layers=2, width=4)
SENTENCES = [("Owls", "hunt"), ("New York",), ("a", "b", "c")]


def vectors_of(sentences, scale=1.0):
    rng = np.random.default_rng(0)
    return [scale * rng.normal(size=(2, len(words), 4)).astype(np.float32) for words in sentences]


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("PROBING_CACHE", str(tmp_path))
    return tmp_path


@pytest.fixture
def filled():
    cache = VectorCache(CARD)
    cache.store(SENTENCES, vectors_of(SENTENCES))
    return cache


def test_a_layer_is_read_back_in_the_order_asked(filled):
    order, vectors = [2, 0, 0], vectors_of(SENTENCES)
    read = VectorCache(CARD).layer(1, [list(SENTENCES[index]) for index in order])
    for index, rows in zip(order, read, strict=True):
        np.testing.assert_array_equal(rows, vectors[index][1].astype(np.float16), strict=True)


def test_the_key_is_model_revision_and_words(filled):
    assert filled.missing_shards(SENTENCES) == []
    others = [("owls", "hunt"), ("New", "York")]
    assert filled.missing_shards(SENTENCES + others) == [sorted(others)]
    for card in (replace(CARD, name="owner/other"), replace(CARD, revision="abd")):
        assert len(VectorCache(card).missing_shards(SENTENCES)[0]) == 3


@pytest.mark.parametrize("scale", [1e6, 1e-6])
def test_a_layer_beyond_float16_is_kept_in_float32(scale):
    vectors = vectors_of(SENTENCES)
    for each in vectors:
        each[1] *= scale
    (cache := VectorCache(CARD)).store(SENTENCES, vectors)
    assert cache.layer(0, SENTENCES)[0].dtype == np.float16
    np.testing.assert_array_equal(cache.layer(1, SENTENCES)[0], vectors[0][1], strict=True)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_values_that_are_not_finite_are_refused(root, value):
    vectors = vectors_of(SENTENCES)
    vectors[2][1, 0, 0] = value
    with pytest.raises(ProbingError, match="owner/model gave NaN or infinite values at layer 1"):
        VectorCache(CARD).store(SENTENCES, vectors)
    assert not list(root.iterdir())


def test_an_interrupted_run_goes_on_with_the_same_shards():
    sentences = [(str(number),) * (1 + number % 40) for number in range(500)]
    shards = (cache := VectorCache(CARD)).missing_shards(sentences)
    assert len(shards) > 3
    cache.store(shards[1], vectors_of(shards[1]))
    assert VectorCache(CARD).missing_shards(sentences[::-1]) == [shards[0], *shards[2:]]


def test_writers_at_the_same_time_all_succeed():
    def store(number):
        sentences = [*SENTENCES, (str(number % 4),)]
        (cache := VectorCache(CARD)).store(sentences, vectors_of(sentences))
        cached_models()
        return cache.layer(0, sentences)[0].tobytes()

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(store, range(32)))) == 1


def test_a_damaged_shard_counts_as_missing_and_is_replaced(filled):
    [shard] = filled.folder.glob("*.safetensors")
    shard.write_bytes(shard.read_bytes()[:-5])
    cache = VectorCache(CARD)
    assert len(cache.missing_shards(SENTENCES)[0]) == 3
    cache.store(SENTENCES, vectors_of(SENTENCES))
    assert cache.missing_shards(SENTENCES) == []


def test_a_cache_cleared_while_in_use_says_so_and_fills_again(filled):
    filled.layer(0, SENTENCES)
    cached_models()[0].clear()
    with pytest.raises(ProbingError, match="If the cache was cleared"):
        filled.layer(0, SENTENCES)
    [shard] = filled.missing_shards(SENTENCES)
    filled.store(shard, vectors_of(shard))
    assert len(filled.layer(0, SENTENCES)) == 3


def test_only_our_own_folders_are_listed(filled, root):
    (foreign := root / "project").mkdir()
    (foreign / "model.json").write_text(json.dumps({"format": 1, "name": "x", "revision": "y"}))
    [model] = cached_models()
    assert (model.name, model.revision) == ("owner/model", "abc")
    assert model.bytes == sum(file.stat().st_size for file in filled.folder.iterdir())
    model.clear()
    assert list(root.iterdir()) == [foreign]
