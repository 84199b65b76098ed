"""Attention between words, against plain transformers."""

import numpy as np
import pytest
import torch
import transformers

from probing.encoders.attention import (
    attention_of,
    between_words,
    share_to_special_tokens,
    why_no_attention,
)
from probing.encoders.loading import load_encoder
from probing.encoders.pieces import Pieces
from probing.errors import ProbingError
from tests.encoders import test_architectures as architectures
from tests.encoders import test_quirks as quirks
from tests.support import TINY_BERT

SENTENCES = [["Unflappable", "owls", "hunt", "voles", "."], ["Yes"], ["Owls", "hunt", "mice", "."]]


def plainly(model, ids):
    with torch.no_grad():
        output = model(input_ids=torch.tensor([ids]), output_attentions=True)
    return torch.cat(output.attentions).numpy()


def test_a_word_attends_as_its_pieces_do_on_average_and_receives_their_sum(tiny_encoder):
    model = transformers.AutoModel.from_pretrained(TINY_BERT, attn_implementation="eager")
    tokenizer = transformers.AutoTokenizer.from_pretrained(TINY_BERT)
    found = dict(attention_of(tiny_encoder, SENTENCES))

    assert sorted(found) == [0, 1, 2]
    for place, words in enumerate(SENTENCES):
        tokens = tokenizer(words, is_split_into_words=True)
        owners = np.array(tokens.word_ids())
        pieces = plainly(model, tokens["input_ids"])
        assert found[place].shape == (2, 2, len(words), len(words))
        assert found[place].dtype == np.float32
        for source in range(len(words)):
            row = pieces[:, :, owners == source].mean(axis=2)
            special = share_to_special_tokens(found[place])[:, :, source]
            np.testing.assert_allclose(special, row[..., 0] + row[..., -1], atol=1e-5)
            for target in range(len(words)):
                expected = row[..., owners == target].sum(axis=-1)
                np.testing.assert_allclose(found[place][..., source, target], expected, atol=1e-5)


@pytest.mark.parametrize("make", [architectures.qwen, architectures.gemma])
def test_a_decoder_attends_only_leftward(make, tmp_path):
    folder, body = architectures.saved(make, tmp_path)
    body.set_attn_implementation("eager")
    found = dict(attention_of(load_encoder(folder), [architectures.WORDS, ["a"]]))

    expected = plainly(body, [0, *architectures.IDS])[:, :, 1:, 1:]
    np.testing.assert_allclose(found[0], expected, atol=1e-5)
    assert not np.triu(found[0], 1).any()


def test_two_words_share_a_piece_that_covers_both():
    between_pieces = np.array([[1, 0], [0.2, 0.8]], np.float32)
    found = between_words(between_pieces, Pieces([0, 7], [[1], [1]]))

    np.testing.assert_allclose(found, [[0.4, 0.4], [0.4, 0.4]])


def test_vectors_are_the_same_while_attention_is_read_and_after(tiny_encoder):
    before = tiny_encoder.encode(SENTENCES)
    implementation = tiny_encoder.model.config._attn_implementation
    for _ in attention_of(tiny_encoder, SENTENCES):
        assert all(map(np.array_equal, tiny_encoder.encode(SENTENCES), before))

    assert tiny_encoder.model.config._attn_implementation == implementation != "eager"


def test_an_untrained_model_has_attention():
    encoder = load_encoder(f"untrained:{TINY_BERT}")

    assert why_no_attention(encoder) is None
    assert dict(attention_of(encoder, SENTENCES))[0].shape == (2, 2, 5, 5)


@pytest.mark.parametrize(
    "name", ["linear", f"embeddings:{TINY_BERT}", f"proj0:embeddings:{TINY_BERT}"]
)
def test_a_baseline_without_attention_is_refused(name):
    with pytest.raises(ProbingError, match="no attention to read in"):
        attention_of(load_encoder(name), SENTENCES)


@pytest.mark.parametrize("kind", ["mamba", "fnet", "convbert"])
def test_a_model_without_its_heads_is_refused(kind, tmp_path):
    quirks.saved(kind, tmp_path)

    assert "no attention to read in" in why_no_attention(load_encoder(str(tmp_path)))
