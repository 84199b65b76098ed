"""Models that read through padding, or number their layers otherwise, on tiny random weights."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers

import probing
from probing.encoders.cache import VectorCache
from probing.encoders.loading import encode_up_to, encoder_in_memory, load_encoder
from probing.encoders.pool import Models
from probing.encoders.quirks import USUAL_ARCHITECTURES, Quirks
from probing.encoders.reading import ReadingOptions
from probing.errors import ProbingError
from tests.support import toy_graphs

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "b", "c"]
SENTENCES = [["a", "b"], ["c", "a", "b", "b", "c", "a"], ["b", "c"], ["a", "c", "c"]]
SMALL = {"vocab_size": 8, "hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2}
SMALL |= {"num_attention_heads": 2, "num_key_value_heads": 2, "embedding_size": 16}
SMALL |= {"pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3}
READ_PADDING, SHIFTED = ["convbert", "fnet", "nystromformer"], ["mamba", "rwkv"]


def tiny(kind, auto=None):
    torch.manual_seed(0)
    auto = auto or getattr(
        transformers, f"AutoModelFor{'Causal' if kind in SHIFTED else 'Masked'}LM"
    )
    model = auto.from_config(transformers.AutoConfig.for_model(kind, **SMALL))
    return model.eval(), transformers.BertTokenizer({p: n for n, p in enumerate(PIECES)})


def saved(kind, folder):
    model, tokenizer = tiny(kind)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model, tokenizer


def plainly(model, tokenizer, words):
    """One sentence alone, from its embeddings on."""
    ids = torch.tensor([tokenizer(" ".join(words))["input_ids"]])
    with torch.no_grad():
        states = model.base_model(input_ids=ids, output_hidden_states=True).hidden_states
        if model.config.model_type in SHIFTED:
            states = model.get_input_embeddings()(ids), states[0], states[2]
    return torch.cat(states)[:, 1:-1].numpy()


@pytest.mark.parametrize("kind", READ_PADDING + SHIFTED)
def test_vectors_are_those_of_the_sentence_alone_from_the_embeddings_on(kind, tmp_path):
    model, tokenizer = saved(kind, tmp_path)
    expected = [plainly(model, tokenizer, words) for words in SENTENCES]
    for encoder in (
        load_encoder(str(tmp_path)),
        encoder_in_memory(model, tokenizer, ReadingOptions()),
    ):
        assert encoder.card.revision.endswith("+realigned" if kind in SHIFTED else "+unpadded")
        for top in (0, 1, 2):
            for got, wanted in zip(encode_up_to(encoder, SENTENCES, top), expected, strict=True):
                np.testing.assert_allclose(got[: top + 1], wanted[: top + 1], atol=1e-5)


@pytest.mark.parametrize("kind", ["convbert", "fnet", "mamba"])
def test_an_unedited_layer_predicts_what_the_model_does(kind, tmp_path):
    model, _ = saved(kind, tmp_path)
    predictor = load_encoder(str(tmp_path)).predictor()
    prompt = predictor.prompt(["a", "b", "c"], 2)
    with torch.no_grad():
        expected = model(torch.tensor([prompt.ids])).logits[0, prompt.asked].log_softmax(-1)
    for layer, states in enumerate(predictor.states([prompt])):
        np.testing.assert_allclose(
            predictor.predict([prompt], layer, states)[0], expected, atol=1e-5
        )


@pytest.mark.parametrize("kind", [*sorted(USUAL_ARCHITECTURES), "albert"])
def test_a_model_that_passes_keeps_its_key(kind):
    for precision, marks in (("float32", []), ("bfloat16", ["bfloat16"])):
        model, tokenizer = tiny(kind, transformers.AutoModel)
        encoder = encoder_in_memory(model, tokenizer, ReadingOptions(precision=precision))
        assert (encoder.quirks, encoder.card.revision.split("+")[1:]) == (Quirks(), marks)


def test_what_was_stored_from_misread_vectors_is_not_used(tmp_path):
    saved("convbert", tmp_path / "model")
    graphs, folder = toy_graphs(20), tmp_path / "study"
    options = {"probes": ["depth"], "rank": 2, "layers": [1], "workers": 1, "progress": False}
    with pytest.warns(UserWarning, match="cannot read"):
        card = probing.run_study(
            graphs, folder, model=tmp_path / "model", allow_unknown_words=True, **options
        ).model
    misread = replace(card, revision=card.revision.removesuffix("+unpadded"))
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["model"]["revision"] = misread.revision
    (folder / "manifest.json").write_text(json.dumps(manifest))

    assert VectorCache(misread).folder != VectorCache(card).folder
    with pytest.raises(ProbingError, match="padding changed its vectors"):
        probing.run_study(graphs, folder, **options)
    with pytest.raises(ProbingError, match="padding changed its vectors"):
        probing.evaluate(folder, graphs, progress=False)
    assert "padding changed its vectors" in Models().start(misread, background=False).error
