import json
import shutil

import h5py
import numpy as np
import pytest

from probing.encoders.loading import load_encoder
from probing.errors import ProbingError


def stored(file, name):
    with h5py.File(file) as opened:
        return opened[name][...]


def test_the_character_layer_matches_the_original(checks):
    words = (checks / "elmo/vocab_test.txt").read_text(encoding="utf-8").split()
    expected = stored(checks / "elmo/elmo_token_embeddings.hdf5", "embedding")
    # The original reads these two spellings as the sentence's marks. Ours are text.
    plain = [place for place, word in enumerate(words) if word not in ("<S>", "</S>")]
    (vectors,) = load_encoder(f"elmo0:{checks}/elmo").encode([words])[0]
    np.testing.assert_allclose(vectors[plain], expected[plain], atol=1e-5)


def test_the_top_layer_matches_the_original(checks):
    firsts = [each[0].split() for each in json.loads((checks / "elmo/sentences.json").read_bytes())]
    encoder = load_encoder(f"elmo:{checks}/elmo/lm_weights.hdf5")
    characters = load_encoder(f"elmo0:{checks}/elmo").encode(firsts)
    assert (encoder.card.layers, encoder.card.width, len(firsts)) == (3, 32, 3)
    for number, vectors in enumerate(encoder.encode(firsts)):
        expected = stored(checks / f"elmo/lm_embeddings_{number}.hdf5", "0")
        np.testing.assert_allclose(vectors[2], np.hstack(expected), atol=1e-5)
        np.testing.assert_allclose(vectors[0], np.tile(characters[number][0], 2), atol=1e-6)


def test_missing_and_damaged_files_are_named(checks, tmp_path):
    with pytest.raises(ProbingError, match="not ELMo's weights"):
        load_encoder(f"elmo:{tmp_path}")
    (tmp_path / "elmo_x_weights.hdf5").write_bytes(b"cut short")
    with pytest.raises(ProbingError, match="options"):
        load_encoder(f"elmo:{tmp_path}")
    shutil.copy(checks / "elmo/options.json", tmp_path / "elmo_x_options.json")
    with pytest.raises(ProbingError, match="damaged"):
        load_encoder(f"elmo:{tmp_path}").fetch()
