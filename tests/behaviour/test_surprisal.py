"""Surprisal against plain transformers, one sentence and one mask at a time."""

import json
import math
import random

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from typer.testing import CliRunner

import probing
from probing.behaviour.prefixes import expected_next, prefix_vectors
from probing.behaviour.scoring import total_bits
from probing.behaviour.typed import typed_sentences, typed_text
from probing.cli import commands
from probing.encoders.loading import language_model_of, load_encoder
from probing.errors import ProbingError
from probing.sentence.models import using_model
from tests.encoders.test_predictor import SIZES, WIDE, saved
from tests.support import TINY_BERT

SENTENCES = [
    "The owls hunt, unbelievably.",
    "The owls hunts, unbelievably.",
    "The owls",
    "The owls hunt, unbelievably.",
    "Zoë can't pay $2 <|endoftext|> [MASK]",
    "A",
]
GROUPED = WIDE | {"num_key_value_heads": 1}
DECODERS = {
    "GPT2LMHeadModel": (SIZES | {"initializer_range": 0.3, "n_positions": 32}, True),
    "GPTNeoXForCausalLM": (WIDE, True),
    "LlamaForCausalLM": (WIDE, True),
    "Qwen2ForCausalLM": (GROUPED, True),
    "Qwen3ForCausalLM": (GROUPED, True),
    "MistralForCausalLM": (GROUPED | {"sliding_window": 3}, False),
    "OPTForCausalLM": (SIZES | {"ffn_dim": 16, "word_embed_proj_dim": 16, "init_std": 0.3}, False),
    "BloomForCausalLM": (SIZES | {"initializer_range": 0.3}, False),
}


def plain_decoder_bits(model, tokenizer, text):
    own = tokenizer(text, add_special_tokens=False, split_special_tokens=True)["input_ids"]
    ids = torch.tensor([[tokenizer.bos_token_id, *own]])
    with torch.no_grad():
        logs = model(ids).logits[0, :-1].log_softmax(-1)
    return -logs[range(len(own)), own].numpy() / math.log(2)


def plain_masked_bits(model, tokenizer, text):
    encoding = tokenizer(text, split_special_tokens=True)
    ids, words = encoding["input_ids"], encoding.word_ids()
    bits = []
    for place in range(1, len(ids) - 1):
        hidden = [later >= place and words[later] == words[place] for later in range(len(ids))]
        copy = np.where(hidden, tokenizer.mask_token_id, ids)
        with torch.no_grad():
            logs = model(torch.from_numpy(copy[None])).logits[0, place].log_softmax(-1)
        bits.append(-logs[ids[place]].item() / math.log(2))
    return np.array(bits)


@pytest.fixture(scope="module")
def byte_tokenizer():
    return transformers.AutoTokenizer.from_pretrained("gpt2")


def tiny_decoder(name, tokenizer):
    kind = getattr(transformers, name)
    torch.manual_seed(0)
    return kind(kind.config_class(vocab_size=len(tokenizer), **DECODERS[name][0])).eval()


@pytest.fixture(scope="module")
def decoder(tmp_path_factory):
    """A tiny decoder's folder, and the model as transformers has it."""
    folder = tmp_path_factory.mktemp("decoder")
    return folder, saved(folder, "GPT2LMHeadModel", "gpt2", SIZES | {"initializer_range": 0.3})


@pytest.mark.parametrize("name", DECODERS)
def test_a_decoders_sentences_score_together_as_they_do_alone(name, byte_tokenizer):
    model = tiny_decoder(name, byte_tokenizer)
    expected = [plain_decoder_bits(model, byte_tokenizer, text).sum() for text in SENTENCES]
    with using_model(model, byte_tokenizer) as encoder:
        ours = language_model_of(encoder)
        assert ours.takes_any_mask == DECODERS[name][1]
        np.testing.assert_allclose(total_bits(ours, SENTENCES), expected, atol=1e-3)


def test_many_sentences_with_shared_beginnings_span_several_passes(decoder, byte_tokenizer):
    folder, model = decoder
    rng = random.Random(0)
    texts = [" ".join(rng.choices(["owls", "see", "us"], k=rng.randint(1, 14))) for _ in range(70)]
    expected = [plain_decoder_bits(model, byte_tokenizer, text).sum() for text in texts]
    totals = [result.total for result in probing.surprisal(texts, model=folder)]
    np.testing.assert_allclose(totals, expected, atol=1e-3)


def test_a_masked_model_hides_each_piece_with_the_rest_of_its_word(tiny_encoder):
    model = transformers.AutoModelForMaskedLM.from_pretrained(TINY_BERT)
    expected = [plain_masked_bits(model, tiny_encoder.tokenizer, text) for text in SENTENCES]
    results = probing.surprisal(SENTENCES, model=TINY_BERT)
    np.testing.assert_allclose([r.total for r in results], [e.sum() for e in expected], atol=1e-3)
    first = results[0]
    assert first.is_pseudo
    assert first.words == ("The", "owls", "hunt", ",", "unbelievably", ".")
    assert first.bits[4] == pytest.approx(expected[0][4:-1].sum(), abs=1e-3)


def test_the_text_is_read_as_typed_and_words_that_share_a_piece_are_one(decoder, byte_tokenizer):
    folder, model = decoder
    text = " Owls  can't hunt, see?"
    [result] = probing.surprisal(text, model=folder)
    assert result.text == text
    assert result.words == ("Owls", "can't", "hunt", ",", "see", "?")
    bits = plain_decoder_bits(model, byte_tokenizer, text)
    assert byte_tokenizer.tokenize(text)[:5] == ["ĠOw", "ls", "Ġ", "Ġcan", "'t"]
    np.testing.assert_allclose(result.bits, [bits[:2].sum(), bits[2:5].sum(), *bits[5:]], atol=1e-3)


def test_a_file_as_it_is_saved_gives_its_sentences_as_typed():
    text = "\ufeffOwls hunt.  Zoe\u0308 sees the\r\nowls, too.\r\n\r\n```\r\n Why not?  \r\n"
    sentences = list(typed_sentences(text))
    assert [each.text for each in sentences] == [
        "Owls hunt.",
        "Zoë sees the owls, too.",
        " Why not?",
    ]
    assert [each.line for each in sentences] == [1, 1, 5]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Wir gehen heute zum Markt.", ["Wir", "gehen", "heute", "zum", "Markt", "."]),
        ("Owls \u200b hunt\u00ad mice", ["Owls", "hunt", "mice"]),
        ("He lives in the U.S.", ["He", "lives", "in", "the", "U.S", "."]),
    ],
)
def test_each_word_is_found_where_it_was_typed(text, shown):
    typed = typed_text(text)
    assert [typed.text[start:end] for start, end in sorted(set(typed.spans))] == shown


@pytest.mark.parametrize("language", ["ar", "de", "es", "fi", "fr", "hi", "ko", "pt", "tr", "zh"])
def test_no_letter_of_a_real_sentence_is_outside_a_word(corpora, language):
    [file] = (corpora / "pud").glob(f"{language}_*.conllu")
    lines = file.read_text(encoding="utf-8").splitlines()
    texts = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    for typed in map(typed_text, texts[:40]):
        spelled = "".join(typed.text[start:end] for start, end in sorted(set(typed.spans)))
        assert list(filter(str.isalnum, spelled)) == list(filter(str.isalnum, typed.text))


def test_a_word_that_the_model_cannot_spell_is_named():
    with pytest.warns(UserWarning, match="cannot spell .*🦉"):
        [result] = probing.surprisal("The 🦉 hunts.", model=TINY_BERT)
    assert result.unknown == (1,)


def test_a_notebook_draws_each_word_with_its_bits_as_text():
    results = probing.surprisal(["<b>Owls</b> hunt.", "Mice hide."], model=TINY_BERT)
    drawn = results._repr_html_()
    assert drawn.count("<svg") == 2
    assert "<b>" not in drawn
    assert f"hide: {results[1].bits[1]:.2f} bits" in drawn


def test_what_cannot_be_scored_is_refused_with_its_place():
    with pytest.raises(ProbingError, match=r"index 1 .* no word"):
        probing.surprisal(["Owls hunt.", " "], model=TINY_BERT)
    with pytest.raises(ProbingError, match="201 words"):
        probing.surprisal("owl " * 201, model="no/such-model")
    with pytest.raises(ProbingError, match="word pieces"):
        probing.surprisal("xqzjkvw " * 150, model=TINY_BERT)
    with pytest.raises(ProbingError, match="notation for trees"):
        probing.surprisal("(S (NP (NNS Owls)) (VP (VBP hunt)))", model=TINY_BERT)
    with pytest.raises(ProbingError, match="no trained head"):
        probing.surprisal("Owls hunt.", model=f"untrained:{TINY_BERT}")


def test_the_command_prints_what_python_returns(decoder, tmp_path):
    folder, _ = decoder
    text = "Owls hunt. =Mice hide."
    (tmp_path / "text.txt").write_text(text, encoding="utf-16")
    results = probing.surprisal(text, model=folder)
    command = ["surprisal", "--file", str(tmp_path / "text.txt"), "--model", str(folder)]
    printed = CliRunner().invoke(commands, [*command, "--json"]).stdout
    assert list(map(json.loads, printed.splitlines())) == [each.to_dict() for each in results]
    rows = CliRunner().invoke(commands, [*command, "--csv"]).stdout.splitlines()
    assert rows[0] == "sentence,position,word,bits"
    assert rows[4].startswith("1,0,'=,")


def test_the_words_expected_next_are_the_decoders_likeliest(decoder, byte_tokenizer):
    folder, model = decoder
    ours = language_model_of(load_encoder(str(folder)))
    after_two = expected_next(ours, typed_text("The owls hunt."), count=3)[1]
    with torch.no_grad():
        ids = torch.tensor([byte_tokenizer.encode("<|endoftext|>The owls")])
        best = model(ids).logits[0, -1].softmax(-1).topk(3)
    np.testing.assert_allclose([each.probability for each in after_two], best.values, rtol=1e-3)
    spelled = [byte_tokenizer.decode([piece]).strip() for piece in best.indices.tolist()]
    assert [each.word.removeprefix("…") for each in after_two] == spelled


def test_a_prefix_has_the_vectors_that_it_would_have_alone(decoder, tiny_encoder):
    words = ("The", "owls", "hunt", ".")
    for encoder in (load_encoder(str(decoder[0])), tiny_encoder):
        alone = encoder.encode([words[:2]])[0][1]
        np.testing.assert_allclose(prefix_vectors(encoder, words, 1)[1], alone, atol=1e-4)


@pytest.mark.slow
def test_gpt2_agrees_with_the_sap_benchmark_when_given_its_leading_space(checks):
    theirs = pd.read_csv(checks / "surprisal" / "items_ClassicGP.gpt2.csv")
    by_sentence = theirs.groupby(["item", "condition"], sort=False)
    results = probing.surprisal([" " + rows["Sentence"].iloc[0] for _, rows in by_sentence])
    ours = []
    for result in results:
        for (start, _), bits in zip(result.spans, result.bits, strict=True):
            if result.text[start - 1] == " ":
                ours.append(0.0)  # Their words are what stands between spaces.
            ours[-1] += bits
    expected = pd.concat(rows["sum_surprisal_base2"] for _, rows in by_sentence)
    np.testing.assert_allclose(ours, expected, atol=0.01, rtol=0)
