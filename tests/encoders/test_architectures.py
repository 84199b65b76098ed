"""Today's kinds of model, as tiny random checkpoints, against plain transformers."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
import torch
import transformers

from probing.encoders.downloads import memory_needed
from probing.encoders.loading import encode_up_to, load_encoder
from probing.encoders.memory import check_memory, weight_bytes
from probing.encoders.reading import ReadingOptions
from probing.errors import ProbingError
from tests.support import TINY_BERT

PIECES = ["<|endoftext|>", "a", "b", "c", "Ġ", "Ġb", "Ġc"]
WORDS, IDS = ["a", "b", "c"], [1, 5, 6]
SMALL = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
DECODER = SMALL | {"vocab_size": 7, "num_hidden_layers": 2, "num_key_value_heads": 1, "head_dim": 8}
T5 = {"vocab_size": 7, "d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 2, "num_heads": 2}
XLNET = {"vocab_size": 7, "d_model": 16, "n_layer": 2, "n_head": 2, "d_inner": 16}


def gemma():
    vision = SMALL | {"num_hidden_layers": 1, "image_size": 8, "patch_size": 4}
    config = transformers.Gemma3Config(
        text_config=DECODER, vision_config=vision, mm_tokens_per_image=4
    )
    model = transformers.Gemma3ForConditionalGeneration(config)
    return model, model.model.language_model


def qwen_nested():
    text = DECODER | {"layer_types": ["full_attention"] * 2}
    vision = {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2}
    config = transformers.Qwen3_5Config(
        text_config=text, vision_config=vision | {"out_hidden_size": 16}
    )
    model = transformers.Qwen3_5ForConditionalGeneration(config)
    return model, model.model.language_model


def qwen():
    model = transformers.Qwen3ForCausalLM(transformers.Qwen3Config(**DECODER))
    return model, model.model


def t5_half():
    model = transformers.T5EncoderModel(transformers.T5Config(**T5))
    return model, model.encoder


def xlnet():
    model = transformers.XLNetModel(transformers.XLNetConfig(**XLNET))
    return model, model


def saved(make, folder):
    torch.manual_seed(0)
    model, body = make()
    model.eval().save_pretrained(folder)
    vocabulary = {piece: number for number, piece in enumerate(PIECES)}
    merges = [("Ġ", "b"), ("Ġ", "c")]
    transformers.Qwen2Tokenizer(vocabulary, merges).save_pretrained(folder)
    return str(folder), body


def plainly(body, ids):
    with torch.no_grad():
        states = body(input_ids=torch.tensor([ids]), output_hidden_states=True).hidden_states
    return torch.cat(states)[:, -len(WORDS) :].numpy()


@pytest.mark.parametrize(
    ("make", "start"), [(gemma, [0]), (qwen_nested, [0]), (qwen, [0]), (t5_half, []), (xlnet, [0])]
)
def test_the_text_part_is_read_and_a_decoder_gets_a_start(make, start, tmp_path):
    folder, body = saved(make, tmp_path)
    encoder = load_encoder(folder)
    whole = encoder.encode([WORDS])[0]

    np.testing.assert_allclose(whole, plainly(body, start + IDS), atol=1e-5)
    assert np.array_equal(encode_up_to(encoder, [WORDS], 1)[0][:2], whole[:2])
    assert load_encoder(folder, encoder.card.revision).card == encoder.card


def test_a_study_from_before_the_lent_start_is_read_as_it_was_fitted(tmp_path):
    folder, body = saved(qwen, tmp_path)
    revision, _, mark = load_encoder(folder).card.revision.partition("+")
    encoder = load_encoder(folder, revision)

    assert (mark, encoder.card.revision) == ("start", revision)
    np.testing.assert_allclose(encoder.encode([WORDS])[0], plainly(body, IDS), atol=1e-5)


def test_the_layers_above_are_not_run(tiny_encoder):
    encode_up_to(tiny_encoder, [WORDS], 1)
    ran = []
    with tiny_encoder.model.encoder.layer[1].register_forward_hook(lambda *_: ran.append(1)):
        assert (len(encode_up_to(tiny_encoder, [WORDS], 1)[0]), ran) == (2, [])


@pytest.mark.parametrize(("pooling", "place"), [("first", 1), ("last", -2)])
def test_pooling_takes_one_piece(tiny_encoder, pooling, place):
    ids = tiny_encoder.tokenizer("unflappability")["input_ids"]
    encoder = load_encoder(TINY_BERT, reading=ReadingOptions(pooling))
    with torch.no_grad():
        plain = transformers.AutoModel.from_pretrained(TINY_BERT)(torch.tensor([ids]))[0][0, place]

    assert len(ids) > 3 and encoder.card.revision != tiny_encoder.card.revision
    np.testing.assert_allclose(encoder.encode([["unflappability"]])[0][-1, 0], plain, atol=1e-4)


def test_bfloat16_is_near_float32_and_another_model(tiny_encoder):
    encoder = load_encoder(TINY_BERT, reading=ReadingOptions(precision="bfloat16"))
    half, whole = (each.encode([WORDS])[0] for each in (encoder, tiny_encoder))

    assert 0 < np.linalg.norm(half - whole) < 0.03 * np.linalg.norm(whole)
    assert encoder.card.revision == f"{tiny_encoder.card.revision}+bfloat16"
    assert 2 * weight_bytes(encoder) == weight_bytes(tiny_encoder)


def test_memory_is_counted_and_refused_without_the_weights(tmp_path, monkeypatch):
    """The shape of Qwen2.5-1.5B, whose publishers count 1.54 billion weights."""
    folder, _ = saved(qwen, tmp_path)
    assert memory_needed(load_encoder(folder).card) == 4 * qwen()[0].num_parameters()
    shape = {"hidden_size": 1536, "intermediate_size": 8960, "num_hidden_layers": 28}
    shape |= {"num_attention_heads": 12, "num_key_value_heads": 2, "vocab_size": 151_936}
    (tmp_path / "config.json").write_text(json.dumps(shape | {"model_type": "qwen2"}))
    (tmp_path / "model.safetensors").unlink()
    encoder = load_encoder(folder)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=4e9))
    monkeypatch.setattr("psutil.swap_memory", lambda: SimpleNamespace(free=0))

    assert weight_bytes(encoder) == pytest.approx(4 * 1.54e9, rel=0.005)
    with pytest.raises(ProbingError, match=r"needs 6\.2 GB .* bfloat16"):
        check_memory(encoder)


def test_an_adapter_and_a_foreign_tokenizer_are_named(tmp_path):
    folder, _ = saved(qwen, tmp_path / "model")
    with pytest.raises(ProbingError, match="has 30,522 pieces"):
        load_encoder(folder, reading=ReadingOptions(tokenizer=TINY_BERT))
    (tmp_path / "adapter_config.json").write_text("{}")
    with pytest.raises(ProbingError, match="LoRA"):
        load_encoder(str(tmp_path))
