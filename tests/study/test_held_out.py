"""No score counts a sentence that its probe has seen, and no sample holds one twice."""

import json
import random
import warnings
from dataclasses import replace

import numpy as np
import pytest

import probing
from probing.corpus.conll import write_conllu
from probing.corpus.graph import Graph
from probing.errors import ProbingError
from probing.findings.summary import summarise
from probing.study.samples import Sampler
from probing.study.source import load_corpus
from probing.study.splitting import SplitUnit
from probing.study.store import Study
from tests.support import exact_embedding, toy_conllu, toy_graphs

GRAPHS = toy_graphs(40)


@pytest.fixture(autouse=True)
def short_fits(monkeypatch):
    monkeypatch.setattr("probing.structural.fit._LEAST_STEPS", 1)


def run(corpus, folder, **options):
    """The study, and its notices."""
    vectors = [exact_embedding(graph, 20) + 0.1 for graph in load_corpus(corpus).graphs]
    options = {"probes": ["paper", "depth"], "workers": 1, "device": "cpu"} | options
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        study = probing.run_study(corpus, folder, vectors=vectors, progress=False, **options)
    return study, " ".join(str(notice.message) for notice in notices)


def bank(folder, **splits):
    folder.mkdir()
    for name, graphs in splits.items():
        (folder / f"{name}.conllu").write_text("".join(map(write_conllu, graphs)))
    return folder


def values(study):
    rows = study.results.fillna({"layer": -1})
    columns = ["sentences", "measure", "variant", "setting", "control", "group", "layer"]
    return rows.set_index([*columns, rows["model"] == "linear"])["value"].to_dict()


def numbered(count):
    return [Graph.from_heads(["Owl", str(number), "hunts"], [3, 1, 0]) for number in range(count)]


def sides(corpus, label, seed=0):
    """For each label of a sentence, the splits that it stands in."""
    found = {}
    for name, places in corpus.split(seed).order.items():
        for place in places:
            found.setdefault(label(corpus.graphs[place]), set()).add(name)
    return found


def test_seen_sentences_are_left_out_and_counted(tmp_path):
    dev, test = toy_graphs(5, seed=1), toy_graphs(6, seed=2)
    clean = bank(tmp_path / "clean", train=GRAPHS, dev=dev, test=test)
    leaky = bank(tmp_path / "leaky", train=GRAPHS, dev=dev + GRAPHS[:2], test=test + GRAPHS[2:6])
    study, notices = run(leaky, tmp_path / "study")
    places = study.sentence_scores("paper", 0, 40)["sentence"].astype(int)
    graphs = probing.read_corpus(leaky)

    assert {graphs[place].words for place in places} == {graph.words for graph in test}
    assert "Test sentences left out, since they are among the 40 training sentences: 4." in notices
    assert "Dev sentences left out, since they are among the 40 training sentences: 2." in notices
    assert "training sentences: 4." in " ".join(summarise(study).notes)
    chain = [each.select("uuas", model="linear") for each in (study, run(clean, tmp_path / "c")[0])]
    assert chain[0]["value"].item() == chain[1]["value"].item()


def test_a_test_split_that_is_all_seen_is_refused(tmp_path):
    corpus = bank(tmp_path / "bank", train=GRAPHS, dev=toy_graphs(5, seed=1), test=GRAPHS[:5])
    with pytest.raises(ProbingError, match="Every test sentence of bank is also a training"):
        run(corpus, tmp_path / "study")
    assert not (tmp_path / "study").exists()


def test_case_quotes_and_tokenisation_hide_no_copy():
    spellings = (["It", "'s", "Zoë"], ["it’s", "ZOË"], ["It's", "Zoe\u0308"])
    copies = [Graph.from_heads(words, range(len(words))) for words in spellings]
    assert len(set(load_corpus([*copies, GRAPHS[0]]).keys)) == 2


@pytest.mark.parametrize("seed", range(5))
def test_copies_stay_on_one_side(seed):
    rng = random.Random(seed)
    graphs = [graph for graph in numbered(300) for _ in range(rng.choice([1, 2, 2, 3]))]
    rng.shuffle(graphs)
    corpus = load_corpus(graphs)
    assert set(map(len, sides(corpus, lambda graph: graph.words, seed).values())) == {1}
    sizes = [len(places) / len(graphs) for places in corpus.split(seed).order.values()]
    assert sizes == pytest.approx([0.8, 0.1, 0.1], abs=0.01)


@pytest.mark.parametrize("mark", ["# newdoc id = text-{}\n", "# newdoc\n", "# newdoc_id = {}\n"])
def test_documents_stay_on_one_side(tmp_path, mark):
    graphs = numbered(200)
    graphs[195] = graphs[0]  # which ties the first document to the last
    starts = {place: mark.format(place) for place in range(0, 200, 10)}
    text = "".join(starts.get(place, "") + write_conllu(g) for place, g in enumerate(graphs))
    (tmp_path / "bank.conllu").write_text(text)
    corpus = load_corpus(tmp_path / "bank.conllu")
    for seed in range(5):
        by_document = sides(corpus, lambda graph: graph.document, seed)
        assert [len(each) for each in by_document.values()] == [1] * 20
        assert set(map(len, sides(corpus, lambda graph: graph.words, seed).values())) == {1}
    unmarked = [replace(graph, document="") for graph in corpus.graphs]
    assert corpus.fingerprint == load_corpus(unmarked).fingerprint


@pytest.mark.parametrize("sizes", [[50] * 4, [189, *[1] * 11]])
def test_documents_that_give_no_tenth_are_divided(sizes):
    documents = [str(number) for number, size in enumerate(sizes) for _ in range(size)]
    graphs = [replace(g, document=name) for g, name in zip(numbered(200), documents, strict=True)]
    split = load_corpus(graphs).split(0)
    assert split == load_corpus(numbered(200)).split(0)
    assert split.together is SplitUnit.COPIES


def test_a_sample_for_mutual_information_is_filled_with_different_sentences():
    corpus = load_corpus(toy_graphs(100) * 3)
    sampler = Sampler(corpus, 0, lambda words: None)
    assert len({corpus.keys[place] for place in sampler.information(50).members}) == 50
    suited = {graph.words for graph in corpus.graphs if len(graph.words) >= 5}
    assert len(sampler.information(1000)) == len(suited)
    copies = sum(len(graph.words) >= 5 for graph in corpus.graphs) - len(suited)
    assert sampler.left_out()[-1].sentences == copies


def stored_with_everything_in(corpus, folder, monkeypatch, **options):
    """A study as it was stored before anything was left out."""
    with monkeypatch.context() as patch:
        unlike = property(lambda corpus: tuple(range(1, len(corpus.graphs) + 1)))
        patch.setattr("probing.study.source.Corpus.keys", unlike)
        study, _ = run(corpus, folder, **options)
    manifest = {k: v for k, v in study.manifest.items() if k not in ("left_out", "together")}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    (folder / "manifest.copy.json").unlink()
    return Study(folder)


def probe_bytes(study):
    return {path.name: path.read_bytes() for path in study.folder.glob("probes/*/*")}


def test_stored_test_scores_are_pooled_again_with_no_fit(tmp_path, monkeypatch):
    test = toy_graphs(6, seed=2) + GRAPHS[:4]
    corpus = bank(tmp_path / "bank", train=GRAPHS, dev=toy_graphs(5, seed=1), test=test)
    right, _ = run(corpus, tmp_path / "right")
    old = stored_with_everything_in(corpus, tmp_path / "old", monkeypatch)
    assert values(old) != pytest.approx(values(right), abs=1e-3)

    monkeypatch.setattr("probing.study.tasks.structural.FitProbe.run", lambda *_: 1 / 0)
    for _ in range(2):
        renewed, _ = run(corpus, old.folder, probes="depth")
        assert values(renewed) == pytest.approx(values(right), abs=1e-3)
        assert renewed.manifest["left_out"] == [{"sample": 40, "part": "test", "sentences": 4}]
    for name, scores in right.sentence_scores("paper", 0, 40).items():
        np.testing.assert_array_equal(renewed.sentence_scores("paper", 0, 40)[name], scores)


def test_a_stored_study_of_a_doubled_file_keeps_its_split_and_is_corrected(tmp_path, monkeypatch):
    (corpus := tmp_path / "twice.conllu").write_text(toy_conllu(100) + toy_conllu(50))
    asked = {"probes": ["paper", "mig"], "mi_sentences": 140}
    old = stored_with_everything_in(corpus, tmp_path / "old", monkeypatch, **asked)
    splits, probes, graphs = old.splits(), probe_bytes(old), probing.read_corpus(corpus)
    assert splits != load_corpus(corpus).split(0).order

    renewed, _ = run(corpus, old.folder, probes="depth")

    assert renewed.splits() == splits
    assert probe_bytes(renewed).items() > probes.items()
    trained = {graphs[place].words for place in splits["train"]}
    unseen = [place for place in splits["test"] if graphs[place].words not in trained]
    assert renewed.sentence_scores("paper", 0, 120)["sentence"].tolist() == unseen
    different = len({graph.words for graph in graphs if len(graph.words) >= 5})
    assert set(renewed.select("mig", sentences=None)["sentences"]) == {different}
    assert renewed.manifest["overlap"] == []

    (old.folder / "splits.json").unlink()
    assert run(corpus, old.folder, probes="depth")[0].splits() == splits


def test_a_stored_sample_with_a_few_repeats_is_kept_and_grows(tmp_path, monkeypatch):
    corpus = [*toy_graphs(60), GRAPHS[0]]
    old = stored_with_everything_in(corpus, tmp_path / "old", monkeypatch, probes="mig")
    monkeypatch.setattr("probing.study.tasks.information.estimate", lambda *_: 1 / 0)
    renewed, _ = run(corpus, old.folder, probes="mig")
    assert renewed.stored_rows.equals(old.stored_rows)
    assert [each["sentences"] for each in renewed.manifest["overlap"]] == [1]
    assert run(corpus, old.folder, probes="mig")[0].stored_rows.equals(old.stored_rows)


def test_a_study_stores_and_shows_where_its_trees_came_from(tmp_path):
    (corpus := tmp_path / "parsed.conllu").write_text(
        toy_conllu(10, seed=1) + "# generator = UDPipe 2\n" + toy_conllu(30)
    )
    study, notices = run(corpus, tmp_path / "study", probes="paper")
    assert study.corpus.origins == {"gold": 10, "parser": 30}
    assert "A parser predicted 30 of the 40 trees" in notices
    assert "A parser predicted 30 of the 40 trees" in " ".join(summarise(study).notes)


def test_trees_that_a_probe_wrote_are_refused(tmp_path):
    graphs = [*GRAPHS, replace(GRAPHS[0], origin="probe")]
    (corpus := tmp_path / "mixed.conllu").write_text("".join(map(write_conllu, graphs)))
    with pytest.raises(ProbingError, match=r"A probe wrote 1 of the 41 .*mixed\.conllu, line"):
        run(corpus, tmp_path / "study")
    with pytest.raises(ProbingError, match="A probe wrote 1 of the 41"):
        probing.evaluate(run(GRAPHS, tmp_path / "clean")[0], corpus)
