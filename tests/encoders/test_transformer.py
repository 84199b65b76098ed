import json
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
import torch

from benchmarks.plain import vectors as plain
from probing.encoders.checkpoint import find_checkpoint, full_name
from probing.encoders.loading import load_encoder
from probing.errors import ProbingError
from tests.support import TINY_BERT, toy_graphs

SENTENCES = [graph.words for graph in toy_graphs(12)] + [("Zoë", "re-read", "O'Neill's", "e-mails")]


def small_model(folder, tokenizer_name, config_name, **sizes):
    """Random weights of a real architecture, behind its real tokenizer."""
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(tokenizer_name)
    config = getattr(transformers, config_name)(vocab_size=len(tokenizer), **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return load_encoder(str(folder))


@pytest.fixture(scope="module")
def gpt2(tmp_path_factory):
    sizes = {"n_embd": 16, "n_layer": 2, "n_head": 2}
    return small_model(tmp_path_factory.mktemp("gpt2"), "gpt2", "GPT2Config", **sizes)


@pytest.fixture(scope="module")
def xlm_roberta(tmp_path_factory):
    sizes = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2}
    sizes |= {"intermediate_size": 8, "max_position_embeddings": 66}
    folder = tmp_path_factory.mktemp("xlm")
    return small_model(folder, "FacebookAI/xlm-roberta-base", "XLMRobertaConfig", **sizes)


@pytest.fixture(params=["tiny_encoder", "gpt2", "xlm_roberta"])
def encoder(request):
    return request.getfixturevalue(request.param)


@cache
def tokenizer_of(encoder):
    return encoder.checkpoint.load_tokenizer()


def spelled(encoder, words):
    cut, tokenizer = encoder.pieces(words), tokenizer_of(encoder)
    return [tokenizer.convert_ids_to_tokens([cut.ids[p] for p in word]) for word in cut.of_word]


def test_vectors_equal_the_plain_ones(tiny_encoder):
    model, tokenizer = (
        tiny_encoder.checkpoint.load_model(),
        tiny_encoder.checkpoint.load_tokenizer(),
    )
    for words, vectors in zip(SENTENCES, tiny_encoder.encode(SENTENCES), strict=True):
        assert vectors.shape == (3, len(words), 128)
        np.testing.assert_allclose(vectors, plain.encode(model, tokenizer, words), atol=1e-4)


def test_padding_changes_nothing(encoder):
    for words, together in zip(SENTENCES, encoder.encode(SENTENCES), strict=True):
        np.testing.assert_allclose(encoder.encode([words])[0], together, atol=1e-4)


def test_byte_level_pieces_are_those_of_the_running_sentence(gpt2):
    assert spelled(gpt2, ["The", "chef", "ran", "."]) == [["The"], ["Ġchef"], ["Ġran"], ["Ġ."]]


def test_sentencepiece_keeps_a_bare_space_with_its_word(xlm_roberta):
    assert spelled(xlm_roberta, ["The", "chef", "."]) == [["▁The"], ["▁chef"], ["▁", "."]]


def test_words_after_invisible_ones_keep_their_own_pieces(encoder):
    words = ["the", "\u200b", "\u00ad", "\ufffd", "\u0301", "🦉", "dog", "\u200b"]
    pieces = spelled(encoder, words)
    assert all(pieces)
    assert [piece.lstrip("Ġ▁") for piece in pieces[6]] == ["dog"]
    assert np.isfinite(encoder.encode([words])[0]).all()


def test_a_typed_special_token_is_text(encoder):
    tokenizer = tokenizer_of(encoder)
    token = tokenizer.sep_token or tokenizer.eos_token
    assert token not in spelled(encoder, ["a", token, "b"])[1]


def test_a_decoder_never_reads_a_word_at_its_first_position(gpt2):
    assert gpt2.pieces(["Owls"]).of_word[0][0] == 1


def test_the_piece_limit_counts_reserved_positions(xlm_roberta):
    assert xlm_roberta.encode([["a"] * 62])[0].shape[1] == 62
    assert "65 word pieces" in xlm_roberta.refusal(["a"] * 63)
    with pytest.raises(ProbingError, match="at most 64"):
        xlm_roberta.encode([["a"] * 63])


def test_the_word_limit(tiny_encoder):
    assert tiny_encoder.refusal(["a"] * 200) is None
    assert "201 words" in tiny_encoder.refusal(["a"] * 201)


def test_threads_each_get_their_own_vectors(tiny_encoder):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda words: tiny_encoder.encode([words])[0], SENTENCES * 4))
    for result, expected in zip(results, tiny_encoder.encode(SENTENCES) * 4, strict=True):
        np.testing.assert_allclose(result, expected, atol=1e-4)


def test_old_hub_names_get_their_owner():
    assert full_name(" bert-base-uncased ") == "google-bert/bert-base-uncased"
    assert full_name(TINY_BERT) == TINY_BERT


@pytest.fixture
def saved_model(tiny_encoder, tmp_path):
    tiny_encoder.checkpoint.load_model().save_pretrained(tmp_path)
    return tmp_path


def test_a_folder_with_no_tokenizer_is_refused(saved_model):
    with pytest.raises(ProbingError, match="tokenizer"):
        load_encoder(str(saved_model))


def test_a_changed_folder_is_another_model(saved_model):
    revision = find_checkpoint(str(saved_model)).revision
    with (saved_model / "config.json").open("a") as config:
        config.write("\n")
    with pytest.raises(ProbingError, match="has changed"):
        find_checkpoint(str(saved_model), revision)


def test_a_models_own_code_is_refused_and_not_run(tmp_path):
    config = {"model_type": "custom", "auto_map": {"AutoConfig": "custom.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(ProbingError, match="never runs"):
        load_encoder(str(tmp_path))
    assert not (tmp_path / "ran").exists()


def test_with_no_network_only_downloaded_models_load(tiny_encoder, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert load_encoder(TINY_BERT).encode([["owl"]])[0].shape == (3, 1, 128)
    with pytest.raises(ProbingError, match="cannot be reached"):
        load_encoder("nobody/no-such-model")


@pytest.mark.parametrize("name", ["./no-such-folder", "not a name!", ""])
def test_what_names_no_model_is_refused(name):
    with pytest.raises(ProbingError, match="folder"):
        load_encoder(name)


def test_a_model_that_is_readied_for_a_class_gives_the_same_vectors():
    encoder, words = load_encoder(TINY_BERT), [("Owls", "hunt", "at", "night")]
    before, threads = encoder.encode(words)[0], torch.get_num_threads()
    for _ in range(2):
        encoder.ready_for_a_class()
    torch.set_num_threads(threads)
    np.testing.assert_allclose(encoder.encode(words)[0], before, atol=1e-5)
