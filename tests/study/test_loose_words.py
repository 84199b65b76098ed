"""Graphs that leave words unattached, from a file to a study, a sentence and a bank."""

import json
import random

import numpy as np
import pytest

import probing
from probing.figures.across import picture_svg
from probing.figures.treebank import gold_pictures
from probing.formalisms import read_as
from probing.treebank.uploads import uploaded_bank

WIDTH = 12
LOOSE = (2, 9)


def entry_and_vectors(number, rng):
    """A random tree over all but the loose words. Its vectors hold it, and theirs are noise."""
    attached = [word for word in range(10) if word not in LOOSE]
    vectors = np.random.default_rng(number).normal(0, 9, (10, WIDTH))
    vectors[0] = 0
    edges = []
    for place, word in enumerate(attached[1:], start=1):
        head = rng.choice(attached[:place])
        vectors[word] = vectors[head] + np.eye(WIDTH)[place]
        edges.append(rng.choice([[head, word], [word, head]]))
    return {"words": [f"w{number}x{word}" for word in range(10)], "edges": edges}, vectors[None]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    rng = random.Random(0)
    entries, vectors = zip(*(entry_and_vectors(number, rng) for number in range(120)), strict=True)
    path = tmp_path_factory.mktemp("loose") / "loose.jsonl"
    path.write_text("\n".join(map(json.dumps, entries)))
    return path, entries, list(vectors)


def test_a_study_and_a_sentence_probe_only_the_attached_words(corpus, tmp_path):
    path, entries, vectors = corpus
    options = {
        "probes": ["near", "mig"],
        "repeats": 1,
        "mi_sentences": 40,
        "workers": 1,
        "progress": False,
    }
    study = probing.run_study(path, tmp_path / "study", model="exact", vectors=vectors, **options)

    graph = probing.read_corpus(path)[0]
    result = probing.probe_sentence(graph, study=tmp_path / "study", vectors=vectors[0]).to_dict()

    assert study.select("uuas", variant="near")["value"].item() == 1
    assert study.select("mig")["value"].min() > 0
    assert result["probe_edges"] == sorted(map(sorted, entries[0]["edges"]))
    assert result["anchors"] == [0, 1, 3, 4, 5, 6, 7, 8]


def test_a_graph_with_no_edges_is_not_said_to_be_aligned_by_us():
    bank = uploaded_bank("mine.jsonl", b'{"words": ["Oh", "!"], "edges": []}')

    assert bank.aligned_here.tolist() == [False]
    assert len(gold_pictures(bank.graph(0))) == 1


def test_a_bank_draws_every_word_and_writes_the_graph_back(corpus):
    path, entries, _ = corpus
    bank = uploaded_bank(path.name, path.read_bytes())

    [picture] = gold_pictures(bank.graph(0))

    assert all(word in picture_svg(picture) for word in entries[0]["words"])
    assert json.loads(bank.notation(0))["edges"] == [[*edge, ""] for edge in entries[0]["edges"]]
    assert read_as(bank.notation(0)).graphs == [bank.graph(0)]
