from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
import transformers

from probing.encoders.loading import load_encoder, predictor_of
from probing.errors import ProbingError
from tests.support import TINY_BERT

WORDS, BLANK = ("The", "unbelievable", "owls", "___", "here", "."), 3
SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
WIDE = SIZES | {"intermediate_size": 16, "initializer_range": 0.3, "pad_token_id": 0}
MODELS = {
    "RobertaForMaskedLM": (TINY_BERT, WIDE),
    "ModernBertForMaskedLM": (TINY_BERT, WIDE | {"local_attention": 4}),
    "GPT2LMHeadModel": ("gpt2", SIZES | {"initializer_range": 0.3}),
    "LlamaForCausalLM": ("gpt2", WIDE),
}


def saved(folder, name, tokenizer_name, sizes):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tokenizer_name)
    kind = getattr(transformers, name)
    torch.manual_seed(0)
    model = kind(kind.config_class(vocab_size=len(tokenizer), **sizes)).eval()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model


@pytest.fixture(scope="module", params=["tiny", *MODELS])
def both(request, tmp_path_factory, tiny_encoder):
    """Our predictor, and the same model as transformers loads it."""
    if request.param == "tiny":
        plain = transformers.AutoModelForMaskedLM.from_pretrained(TINY_BERT)
        return predictor_of(tiny_encoder), plain
    folder = tmp_path_factory.mktemp("model")
    plain = saved(folder, request.param, *MODELS[request.param])
    return predictor_of(load_encoder(str(folder))), plain


def plain_chances(model, prompt):
    with torch.no_grad():
        return model(torch.tensor([prompt.ids])).logits[0, prompt.asked].softmax(-1).numpy()


def test_an_empty_edit_changes_nothing_and_another_sentences_states_give_its_words(both):
    predictor, plain = both
    prompts = [predictor.prompt((first, *WORDS[1:]), BLANK) for first in ("The", "Some")]
    expected = np.stack([plain_chances(plain, prompt) for prompt in prompts])
    assert np.abs(expected[0] - expected[1]).max() > 2e-5
    for layer, states in enumerate(predictor.states(prompts)):
        chances = np.exp(predictor.predict(prompts, layer, states))
        np.testing.assert_allclose(chances, expected, atol=1e-5, rtol=0)
        swapped = np.exp(predictor.predict(prompts, layer, states[::-1].copy()))
        np.testing.assert_allclose(swapped, expected[::-1], atol=1e-5, rtol=0)


def test_a_masked_model_sees_every_word_and_a_decoder_those_before_the_blank(both):
    predictor, _ = both
    prompt = predictor.prompt(WORDS, BLANK)
    seen = ["".join(predictor.spelling(prompt.ids[p]) for p in word) for word in prompt.of_word]
    if predictor.is_masked:
        assert seen == ["the", "unbelievable", "owls", "[MASK]", "here", "."]
        assert prompt.of_word[BLANK] == (prompt.asked,)
    else:
        assert (seen, prompt.asked) == (list(WORDS[:BLANK]), len(prompt.ids) - 1)
    asked, good, bad = predictor.contrast(
        *((*WORDS[:BLANK], verb, *WORDS[BLANK + 1 :]) for verb in ("are", "is"))
    )
    assert asked == prompt
    assert [good, bad] == [predictor.piece(WORDS, BLANK, verb) for verb in ("are", "is")]
    assert predictor.contrast(["Owls", "are", "here"], ["Owls", "is", "there"]) is None
    with pytest.raises(ProbingError, match=r"cuts it into \d pieces"):
        predictor.piece(WORDS, BLANK, "snorbled")


def test_the_body_is_held_once(tiny_encoder):
    whole = predictor_of(tiny_encoder)._whole
    assert whole.base_model is tiny_encoder.model
    table = tiny_encoder.model.get_input_embeddings().weight
    assert whole.get_output_embeddings().weight.data_ptr() == table.data_ptr()


def test_one_threads_edit_never_reaches_another(tiny_encoder):
    predictor = predictor_of(tiny_encoder)
    prompt = predictor.prompt(WORDS, BLANK)
    states = predictor.states([prompt])[1]
    work = [
        lambda: tiny_encoder.encode([WORDS])[0],
        lambda: predictor.predict([prompt], 1, states),
        lambda: predictor.predict([prompt], 1, -states),
    ]
    alone = [each() for each in work]
    assert not np.allclose(alone[1], alone[2], atol=0.1)
    with ThreadPoolExecutor(6) as pool:
        for place, result in enumerate(pool.map(lambda each: each(), work * 20)):
            np.testing.assert_allclose(result, alone[place % 3], atol=1e-4)


def test_a_model_with_no_trained_head_is_refused(tmp_path):
    saved(tmp_path, "BertModel", TINY_BERT, WIDE)
    for name in (str(tmp_path), f"untrained:{TINY_BERT}", f"embeddings:{TINY_BERT}", "linear"):
        with pytest.raises(ProbingError, match="has no trained head"):
            predictor_of(load_encoder(name))
