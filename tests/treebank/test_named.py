"""The shipped sentence hashes and studies, against the corpora themselves."""

from dataclasses import replace

import numpy as np
import pytest

from probing.bounded_cache import BoundedCache
from probing.corpus.graph import Graph
from probing.corpus.named import LISTED_CORPORA, NAMED_CORPORA
from probing.errors import ProbingError
from probing.hosting import Permissions
from probing.sentence.probes import load_probes
from probing.sentence.sentences import Sentence
from probing.sentence.training_note import training_note
from probing.study.catalog import find_study
from probing.study.trained_on import Part, shipped_hashes
from probing.treebank import named
from probing.treebank.named import named_bank
from probing.treebank.scores import scorebook
from probing.treebank.uploads import uploaded_bank
from probing.treebank.usage import usage_in
from probing.treebank.wording import split_name
from tests.treebank.support import bank_of


@pytest.mark.parametrize("name", LISTED_CORPORA)
def test_what_ships_about_a_corpus_is_true_of_it(corpora, name):
    bank, listing = named_bank(name), NAMED_CORPORA[name]
    assert named_bank(name) is bank
    sizes = [(corpora / name / file.name).stat().st_size for file in NAMED_CORPORA[name].files]
    assert (listing.size, listing.kind) == (sum(sizes), bank.kind)
    shipped = shipped_hashes(bank.fingerprint)
    assert shipped, "run python -m tools.sentence_hashes"
    assert all(map(np.array_equal, shipped, bank.hashes))

    study = bank.studies()[0]
    probes = load_probes(study)
    kind = probes.choose(None, None)[1]
    book, stack = scorebook(bank, study, probes), probes.stacks[kind]
    parts, scores = book.usage[kind].parts, book.at(kind, stack.best_layer)
    assert (parts == Part.TRAINING).sum() == stack.sentences
    tested = book.usage[kind].parts_for_scores() == Part.TEST
    assert ((scores.edges >= 0) == tested).all()
    uuas = scores.found[tested].sum() / scores.edges[tested].sum()
    assert uuas == pytest.approx(stack.test_uuas[stack.best_layer], abs=1e-5)


def test_a_language_has_its_share_of_the_parallel_hashes(corpora):
    bank = named_bank("pud-ko")
    assert all(map(np.array_equal, shipped_hashes(bank.fingerprint), bank.hashes))


def test_a_shared_server_has_another_process_read_a_corpus(corpora, monkeypatch):
    own = named_bank("little-prince")
    monkeypatch.setattr(named, "current_permissions", lambda: Permissions(shared=True))
    monkeypatch.setattr(named, "_banks", BoundedCache(room=1))
    monkeypatch.setattr(named, "load_corpus", None)
    sent = named_bank("little-prince")
    assert sent is not own and sent.formalism is own.formalism
    assert (sent.texts, sent.fingerprint) == (own.texts, own.fingerprint)
    assert sent.sentence(7) == own.sentence(7)
    assert sent.scorebooks.get("key", lambda: 1) == 1


def test_a_corpus_that_is_not_here_is_not_fetched(tmp_path, monkeypatch):
    monkeypatch.setenv("PROBING_DATA", str(tmp_path))
    with pytest.raises(ProbingError, match="not on this machine"):
        named_bank("bio-amr")


def test_sentences_are_recognised_with_no_corpus_on_disk(corpora, tmp_path, monkeypatch):
    ewt, whole, sampled = named_bank("ud-ewt"), find_study("ewt-bert-base"), find_study("ewt-gpt2")
    splits = sampled.splits()
    orders = (splits["train"], splits["train"][4000:], splits["dev"], splits["test"])
    graphs = [ewt.graph(next(p for p in order if ewt.lengths[p] > 20)) for order in orders]
    graphs[0] = replace(graphs[0], words=tuple(word.upper() for word in graphs[0].words))
    graphs.append(Graph.from_heads(["Owls", "hunt"], [2, 0]))
    monkeypatch.setenv("PROBING_DATA", str(tmp_path))

    usage = usage_in(bank_of(graphs), sampled, 4000)
    names = [split_name(usage, place) for place in range(5)]
    assert names == ["Training", "Unused", "Dev", "Test", "New"]
    notes = [training_note(Sentence.of(graph), load_probes(sampled)) for graph in graphs]
    starts = ["a training sentence", "in the train split", "a dev sentence", "a test sentence"]
    assert all(note.startswith(f"This is {s}") for note, s in zip(notes, starts, strict=False))
    assert notes[4] == ""
    assert "flattering" in training_note(Sentence.of(graphs[1]), load_probes(whole))
    assert not list(tmp_path.iterdir())


def test_an_uploaded_split_has_its_stored_scores_and_its_copies_marked(corpora):
    content = (corpora / "ud-ewt" / "en_ewt-ud-test.conllu").read_bytes()
    bank, study = uploaded_bank("x", content), find_study("ewt-bert-base")
    books = [scorebook(one, study, load_probes(study)) for one in (bank, named_bank("ud-ewt"))]
    ours, theirs = (book.at("near", 3).found for book in books)
    assert ours.tolist() == theirs[-len(bank) :].tolist()
    assert split_name(books[0].usage["near"], bank.texts.index(" thanks ")) == "Test, seen"
