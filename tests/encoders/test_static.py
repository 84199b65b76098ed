import gzip

import numpy as np
import pytest
import spacy
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model
from gensim.test.utils import datapath

from probing.encoders.loading import load_encoder
from probing.encoders.protocol import unknown_share
from probing.errors import ProbingError

GLOVE = "owl 1 2.5\nParis -3 4e-1\n. . . 5 6\n"
WORDS = ["Owl", "Paris", ". . .", "paris"]
EXPECTED = [[[1, 2.5], [-3, 0.4], [5, 6], [0, 0]]]


def load(path, content=None):
    if content is not None:
        path.write_bytes(content)
    return load_encoder(f"static:{path}")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE.encode()),
        ("windows.txt", GLOVE.replace("\n", "\r\n").encode("utf-8-sig")),
        ("word2vec.vec", ("3 2\n" + GLOVE.replace("\n", " \n")).encode()),
        ("glove.txt.gz", gzip.compress(GLOVE.encode(), mtime=0)),
    ],
)
def test_text_files(tmp_path, name, content):
    encoder = load(tmp_path / name, content)
    np.testing.assert_allclose(encoder.encode([WORDS])[0], EXPECTED)
    assert unknown_share(encoder, [WORDS]) == 0.25


def test_real_glove_reads_as_gensim_reads_it_in_text_and_in_binary(tmp_path):
    table = KeyedVectors.load_word2vec_format(datapath("test_glove.txt"), no_header=True)
    table.save_word2vec_format(tmp_path / "vectors.bin", binary=True)
    for file in (datapath("test_glove.txt"), tmp_path / "vectors.bin"):
        assert np.array_equal(load(file).encode([table.index_to_key])[0][0], table.vectors)


def test_fasttext_builds_unknown_words_and_still_counts_them(tmp_path):
    model = FastText([["owl", "hunts"]] * 5, vector_size=4, bucket=50, workers=1)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    encoder = load(tmp_path / "model.bin")
    np.testing.assert_allclose(encoder.encode([["owl", "owls"]])[0][0], model.wv[["owl", "owls"]])
    assert encoder.known(["owl", "owls"]) == [True, False]


def test_a_gensim_data_name_is_read_from_its_download(tmp_path, monkeypatch):
    (tmp_path / "download.gz").write_bytes(gzip.compress(("3 2\n" + GLOVE).encode()))
    downloads = {("glove-wiki-gigaword-50", True): str(tmp_path / "download.gz")}
    monkeypatch.setattr("gensim.downloader.load", lambda n, return_path: downloads[n, return_path])
    encoder = load_encoder("static:glove-wiki-gigaword-50")
    np.testing.assert_allclose(encoder.encode([WORDS])[0], EXPECTED)
    with pytest.raises(ProbingError, match="static:FILE"):
        load_encoder("static:glove-nothing")


def test_a_spacy_pipelines_table(tmp_path):
    nlp = spacy.blank("en")
    nlp.to_disk(tmp_path / "bare")
    for word, vector in zip(["owl", *WORDS[1:3]], EXPECTED[0], strict=False):
        nlp.vocab.set_vector(word, np.array(vector, dtype=np.float32))
    nlp.to_disk(tmp_path / "table")
    np.testing.assert_allclose(load_encoder(f"spacy:{tmp_path}/table").encode([WORDS])[0], EXPECTED)
    with pytest.raises(ProbingError, match="no table"):
        load_encoder(f"spacy:{tmp_path}/bare")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"owl 1 2\ncat 3\n", "line 2"),
        (b"owl 1 2\ncat 3 x\n", "line 2"),
        (b"5 2\nowl 1 2\n", "ends after 1"),
        (b"", "ends after 0"),
        (b"\x80\x04anything", "pickle"),
        (None, "No such file"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason(tmp_path, content, reason):
    with pytest.raises(ProbingError, match=reason):
        load(tmp_path / "vectors.txt", content)


def test_a_changed_file_is_another_model(tmp_path):
    card = load(tmp_path / "glove.txt", GLOVE.encode()).card
    (tmp_path / "glove.txt").write_text(GLOVE + "cat 7 8\n")
    with pytest.raises(ProbingError, match="has changed"):
        load_encoder(card.name, card.revision)
