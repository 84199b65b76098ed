from dataclasses import replace
from types import SimpleNamespace

import pytest

from probing.encoders.downloads import (
    built_on_default,
    check_loadable,
    download_notice,
    needs_download,
)
from probing.encoders.pool import DEFAULT_CARD
from probing.encoders.protocol import ModelCard, derived_card
from probing.errors import ProbingError


def card(name):
    return ModelCard(name, "0" * 40, 13, 768)


def test_what_may_download_is_known_offline(tiny_encoder, tmp_path):
    tiny_encoder.fetch()
    for name in ("nobody/nothing", "untrained:nobody/nothing", "static:glove", "not a name!"):
        assert needs_download(name)
    for here in (tiny_encoder.card, card(str(tmp_path)), card("linear"), card("vectors:mine")):
        assert not needs_download(here.name, here.revision)


def test_a_baseline_of_the_default_model_needs_only_its_files():
    embeddings = derived_card("embeddings", DEFAULT_CARD)
    for baseline in (derived_card("untrained", DEFAULT_CARD), derived_card("proj0", embeddings)):
        assert built_on_default(baseline)
        assert not built_on_default(replace(baseline, revision="1" * 40))
    assert not built_on_default(replace(DEFAULT_CARD, name="untrained:nobody/nothing"))


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("google-bert/bert-large-uncased", ": 1.3 GB."),
        ("nobody/sized", ": 250 MB."),
        ("embeddings:nobody/sized", ": 250 MB."),
        ("nobody/sizeless", "roughly 432 MB"),
        ("nobody/offline", "roughly 432 MB"),
        ("untrained:nobody/sized", "a few MB"),
        ("static:glove-twitter-25", "size is not known"),
    ],
)
def test_a_size_is_given_whatever_the_hub_says(monkeypatch, name, size):
    def hub(url, timeout):
        if "/size" not in url:
            raise OSError("No network.")
        return SimpleNamespace(size=250_000_000 if "/sized/" in url else None)

    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", hub)
    assert size in download_notice(card(name))


def test_an_encoder_that_is_not_here_gets_one_sentence(tmp_path):
    with pytest.raises(ProbingError, match="not installed: run `python -m spacy download xx_gone`"):
        check_loadable(card("spacy:xx_gone"))
    for prefix in ("", "static:", "proj0:elmo0:", "spacy:"):
        check_loadable(card(f"{prefix}{tmp_path}"))
        with pytest.raises(ProbingError, match="moved, which is not on this machine"):
            check_loadable(card(f"{prefix}{tmp_path / 'moved'}"))
