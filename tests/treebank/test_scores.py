"""Marks and scores, against what a real study did."""

import threading

import numpy as np
import pytest

from probing.encoders.loading import load_encoder
from probing.sentence.probes import load_probes
from probing.sentence.run import analyse
from probing.server import pacing
from probing.study.samples import Sampler
from probing.study.source import load_corpus
from probing.study.store import Study
from probing.study.trained_on import Part
from probing.treebank.scores import UNSCORED, score, scorebook
from probing.treebank.usage import usage_in
from probing.treebank.wording import cautions, split_name
from tests.sentence_support import own_studies  # noqa: F401
from tests.support import TINY_BERT, toy_conllu
from tests.treebank.support import SAMPLE, TEST, TRAIN, bank_of, conllu, sampled  # noqa: F401

pytestmark = pytest.mark.slow


def book_of(bank, study):
    return scorebook(bank, study, load_probes(study))


def test_training_is_the_sample_that_the_study_really_fitted(sampled, tmp_path):  # noqa: F811
    for name, graphs in (("train", TRAIN), ("test", TEST)):
        (tmp_path / f"{name}.conllu").write_text(conllu(graphs))
    corpus = load_corpus(tmp_path)
    sampler = Sampler(corpus, sampled.seed, load_encoder(TINY_BERT).refusal)
    fitted = {corpus.graphs[place].line for place in sampler.structural(SAMPLE)[0].members}
    assert len(fitted) < SAMPLE  # the model refused some

    bank = bank_of(TRAIN, "renamed.conllu")
    assert bank.studies()[0].name == "sampled"
    parts = book_of(bank, sampled).usage["paper"].parts
    assert set(bank.hashes.lines[parts == Part.TRAINING]) == fitted
    assert (parts == Part.DEV).sum() == 5
    assert (parts == Part.UNUSED).sum() == len(TRAIN) - 5 - len(fitted)


def test_stored_scores_sum_to_the_studys_result_and_match_the_live_ones(sampled):  # noqa: F811
    bank, probes = bank_of(TEST), load_probes(sampled)
    book = book_of(bank, sampled)
    assert (book.usage["paper"].parts == Part.TEST).all()
    seen = book.usage["paper"].seen
    unseen = np.flatnonzero(~seen)
    for layer, uuas in probes.stacks["paper"].test_uuas.items():
        scores = book.at("paper", layer)
        pooled = scores.found[unseen].sum() / scores.edges[unseen].sum()
        assert pooled == pytest.approx(uuas, abs=1e-5)
    live = [analyse(bank.sentence(place), probes).view(layer).found for place in unseen]
    assert scores.found[unseen].tolist() == live
    assert book.waiting(np.arange(len(bank)), "paper").tolist() == np.flatnonzero(seen).tolist()


def test_scoring_fills_every_layer_and_names_what_it_cannot_score(sampled):  # noqa: F811
    bank, probes = bank_of(TRAIN), load_probes(sampled)
    book, asked = book_of(bank, sampled), [7, *range(8, 30)]
    done = next(score(bank, book, asked, shared=True))  # and stopped there
    assert book.waiting(np.array(asked), "paper").tolist() == asked[done:]
    progress = list(score(bank, book, asked, shared=True))
    assert len(progress) > 1
    assert progress[-1] == len(asked)
    assert list(book.refused) == [7]
    assert "word pieces" in book.refused[7]
    assert book.waiting(np.array([31, 7, 8, 30]), "paper").tolist() == [31, 30]
    analysis = analyse(bank.sentence(9), probes)
    for layer in probes.stacks["paper"].layers:
        scores = book_of(bank, sampled).at("paper", layer)
        assert scores.shares()[9] == analysis.view(layer).uuas
        assert scores.linear[9] / scores.edges[9] == analysis.baseline_counts.share
        assert scores.found[30] == UNSCORED


def test_it_says_when_training_sentences_cannot_be_known(sampled):  # noqa: F811
    bank = bank_of(TRAIN[10:])
    usage = usage_in(bank, sampled, SAMPLE)
    assert split_name(usage, 0) == "Unknown"
    assert "cannot be marked" in " ".join(cautions(bank, sampled.corpus, usage))


def test_a_corpus_of_one_file_is_known_however_it_is_saved(own_studies):  # noqa: F811
    study = Study(own_studies / "tiny")
    bank = bank_of("\n\n" + toy_conllu(40).replace("\n", "\r\n"))
    book = book_of(bank, study)
    training = np.flatnonzero(book.usage["near"].parts == Part.TRAINING)
    assert training.tolist() == sorted(study.splits()["train"])
    assert np.flatnonzero(book.at("near", 1).edges > 0).tolist() == sorted(study.splits()["test"])


def test_on_a_shared_server_turns_exclude_each_other_and_end_in_a_rest(monkeypatch):
    rests, entered = [], threading.Event()
    monkeypatch.setattr(pacing.time, "sleep", rests.append)

    def other():
        with pacing.paced(shared=True):
            entered.set()

    with pacing.paced(shared=True):
        (thread := threading.Thread(target=other)).start()
        with pacing.paced(shared=False):
            assert not entered.wait(0.05)
    thread.join()
    assert entered.is_set()
    assert len(rests) == 2
