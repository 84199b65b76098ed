"""A decoder's verdict on a user's own pairs, against one plain forward pass for each sentence."""

import json

import numpy as np
import pytest
import torch

from probing.encoders.loading import load_encoder, predictor_of
from probing.interventions.pairs import Pair
from probing.study.settings import Settings
from probing.study.tasks.use import _asked
from tests.encoders.test_predictor import MODELS, saved
from tests.study.support import run
from tests.support import toy_conllu

# The words before the difference are the same in all of them, and so cannot decide.
PAIRS = [
    (f"The {good} {rest}", f"The {bad} {rest}")
    for rest in ("bark.", "were near the river.", "have left.")
    for good, bad in (("dogs", "dog"), ("boys", "boy"), ("girls", "girl"))
]


@pytest.fixture(scope="module")
def decoder(tmp_path_factory):
    """Its folder, its predictor, and the plain log-probabilities of a sentence's pieces."""
    folder = tmp_path_factory.mktemp("decoder")
    model = saved(folder, "GPT2LMHeadModel", *MODELS["GPT2LMHeadModel"])
    encoder = load_encoder(str(folder))

    def plain(sentence):
        ids = list(encoder.pieces(sentence.split()).ids)
        with torch.no_grad():
            chances = model(torch.tensor([ids])).logits[0].log_softmax(-1)
        return chances[range(len(ids) - 1), ids[1:]].numpy()

    changes = [plain(good) - plain(bad) for good, bad in PAIRS]
    return folder, predictor_of(encoder), changes


@pytest.mark.parametrize("by_prefix", [False, True])
def test_the_odds_are_the_whole_sentences_unless_the_prefix_decides(decoder, by_prefix):
    _, predictor, changes = decoder
    pairs = [Pair(good, bad, by_prefix) for good, bad in PAIRS]
    wanted = [change[1] if by_prefix else change.sum() for change in changes]
    for layer in (0, -1):
        odds = sum(asked.odds(predictor, layer) for asked in _asked(predictor, pairs))
        np.testing.assert_allclose(odds[0], wanted, atol=1e-3)


def test_a_study_weighs_whole_sentences_where_the_file_does_not_say(decoder, tmp_path, monkeypatch):
    monkeypatch.setattr("probing.study.plan_use.CONSTRUCTIONS", ())
    folder, _, changes = decoder
    # Turned so that the whole sentence always favours the good one, and the prefix does not.
    turns = [1 if change.sum() > 0 else -1 for change in changes]
    assert any(turn * change[1] < 0 for turn, change in zip(turns, changes, strict=True))
    lines = [
        json.dumps(dict(zip(("sentence_good", "sentence_bad"), pair[::turn], strict=True)))
        for pair, turn in zip(PAIRS, turns, strict=True)
    ]
    (tmp_path / "mine.jsonl").write_text("\n".join(lines))
    (tmp_path / "toy.conllu").write_text(toy_conllu(40))
    settings = Settings(probes=("use",), layers=(1,), pairs=(str(tmp_path / "mine.jsonl"),))
    study = run(tmp_path / "toy.conllu", tmp_path / "study", settings, model=folder)
    assert study.select("pairs", group="mine")["value"].item() == len(PAIRS)
    assert study.select("pair_accuracy", group="mine")["value"].item() == 1
