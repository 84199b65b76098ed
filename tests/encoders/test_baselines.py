import numpy as np
import pytest

from probing.encoders.loading import load_encoder
from probing.encoders.names import DEFAULT_MODEL, describe, full_name, is_baseline, source_of
from probing.encoders.protocol import unknown_share
from probing.errors import ProbingError
from probing.structural.probe import squared_distances, squared_norms
from tests.support import TINY_BERT

EMBEDDINGS, UNTRAINED = f"embeddings:{TINY_BERT}", f"untrained:{TINY_BERT}"
NAMES = ["linear", EMBEDDINGS, UNTRAINED, f"decay0:{EMBEDDINGS}", f"proj0:{EMBEDDINGS}"]
SENTENCES = [("the", "owl", "saw", "the", "unhappiest", "mouse"), ("owl", "🦉")]


@pytest.mark.parametrize("name", NAMES)
def test_a_card_leads_back_to_the_same_vectors(name):
    encoder = load_encoder(name)
    card = encoder.card
    again = load_encoder(card.name, card.revision)
    assert (card.name, again.card) == (name, card)
    for words, vectors in zip(SENTENCES, encoder.encode(SENTENCES), strict=True):
        assert (vectors.shape, vectors.dtype) == ((card.layers, len(words), card.width), "float32")
        np.testing.assert_allclose(again.encode([words])[0], vectors, atol=1e-4)


def test_no_baseline_can_pass_for_its_model_or_for_another(tiny_encoder):
    revisions = {load_encoder(name).card.revision for name in NAMES} | {tiny_encoder.card.revision}
    assert len(revisions) == len(NAMES) + 1


def test_linear_is_the_chain():
    (points,) = load_encoder("linear").encode([["a", "b", "c"]])[0]
    np.testing.assert_allclose(squared_distances(points)[0], [0, 1, 2], atol=1e-9)
    assert squared_norms(points).tolist() == [0, 1, 2]


def test_input_embeddings_are_the_tables_rows_at_any_position(tiny_encoder):
    table = tiny_encoder.checkpoint.load_model().get_input_embeddings().weight.detach().numpy()
    cut = tiny_encoder.pieces(SENTENCES[0])
    expected = [table[[cut.ids[place] for place in word]].mean(axis=0) for word in cut.of_word]
    np.testing.assert_allclose(
        load_encoder(EMBEDDINGS).encode(SENTENCES)[0][0], expected, atol=1e-6
    )


def test_unknown_words_are_counted_through_a_baseline(tiny_encoder):
    assert unknown_share(load_encoder(f"decay0:{EMBEDDINGS}"), SENTENCES) == 1 / 8
    assert unknown_share(tiny_encoder, SENTENCES) is None


def test_decay0_halves_the_weight_at_each_step():
    ((a, b, c),) = load_encoder(EMBEDDINGS).encode([["a", "b", "c"]])[0]
    (mixed,) = load_encoder(f"decay0:{EMBEDDINGS}").encode([["a", "b", "c"]])[0]
    np.testing.assert_allclose(mixed[:2], [(4 * a + 2 * b + c) / 7, (a + 2 * b + c) / 4], atol=1e-6)


def test_proj0_reads_from_both_ends():
    first, second = load_encoder(f"proj0:{EMBEDDINGS}").encode([["a", "cat"], ["a", "dog"]])
    np.testing.assert_allclose(first[0, 0, :512], second[0, 0, :512], atol=1e-6)
    assert np.abs(first[0, 0, 512:] - second[0, 0, 512:]).max() > 0.01


def test_the_untrained_model_keeps_nothing_of_the_trained_one(tiny_encoder):
    ours, theirs = (e.encode(SENTENCES)[0].ravel() for e in (load_encoder(UNTRAINED), tiny_encoder))
    assert abs(np.corrcoef(ours, theirs)[0, 1]) < 0.1


def test_a_baseline_on_a_contextual_model_is_refused():
    with pytest.raises(ProbingError, match="decay0:embeddings:MODEL"):
        load_encoder(f"decay0:{TINY_BERT}")


def test_names():
    assert full_name("proj0:embeddings:bert-base-uncased") == "proj0"
    assert full_name("untrained") == f"untrained:{DEFAULT_MODEL}"
    assert full_name("decay0:embeddings:gpt2") == "decay0:embeddings:openai-community/gpt2"
    assert source_of("proj0") == ("", DEFAULT_MODEL)
    assert source_of("decay0:static:/data/glove.txt") == ("static", "/data/glove.txt")
    assert describe("proj0") == "Random LSTM (Proj0)"
    assert describe("proj0:embeddings:gpt2") == "Proj0 of gpt2 input embeddings"
    assert [is_baseline(n) for n in ("proj0", "elmo0:x", "elmo:x", "gpt2")] == [1, 1, 0, 0]
