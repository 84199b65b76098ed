"""A visitor's archive can name any model, so the pool of loaded models refuses private ones."""

import pytest

from probing import hosting, private_models
from probing.encoders import pool
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.hosting import Permissions
from tests.support import TINY_BERT


@pytest.mark.parametrize(
    ("name", "revision"),
    [
        ("lab/secret", "1f2e"),
        ("embeddings:lab/secret", "1f2e+embeddings"),
        (TINY_BERT, "1f2e+tokenizer=lab/secret@3d"),
        (TINY_BERT, "1f2e+tokenizer=/models/secret@3d"),
    ],
)
def test_a_visitor_gets_a_private_model_only_if_the_host_offers_it(name, revision, monkeypatch):
    monkeypatch.setattr(private_models, "is_public_on_hub", lambda name: False)
    monkeypatch.setattr(pool.Loading, "run", lambda loading, warm_up: loading.ended.set())
    models, card = pool.Models(), ModelCard(name, revision, layers=3, width=128)
    models.start(card, background=False)  # The host has it in memory.
    monkeypatch.setattr(hosting, "_ask", lambda: Permissions(shared=True, visitor="ann"))
    for use in (lambda: models.start(card), models.using(card).__enter__):
        with pytest.raises(ProbingError, match=r"must be public|--allow paths"):
            use()
    models.keep(card)
    with models.using(card) as loading:
        assert loading.card == card
