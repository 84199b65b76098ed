"""Each sentence gets its own vectors from HDF5 files, even where all are of one length."""

import json

import h5py
import numpy as np
import pytest

import probing
from probing.encoders.arrays import ArrayEncoder
from probing.encoders.hdf5_order import Origin
from probing.errors import ProbingError

# As a folder is read: in the order of its files' names.
SPLITS = {"dev": [0, 1], "test": [2, 3], "train": [4, 5]}
WORDS = [("owl", str(number), "hunts") for number in range(6)]
ORIGINS = [Origin(f"x-{split}.conllu", split) for split in SPLITS for _ in range(2)]
SMALL = {"probes": ["depth"], "rank": 2, "workers": 1, "progress": False}
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def write(path, numbers, indexed=False):
    """A sentence's vectors all hold its number."""
    path.parent.mkdir(exist_ok=True)
    with h5py.File(path, "w") as file:
        for place, number in enumerate(numbers):
            file[str(place)] = np.full((1, 3, 2), number)
        if indexed:
            index = {" ".join(WORDS[number]): str(place) for place, number in enumerate(numbers)}
            file["sentence_to_index"] = [json.dumps(index)]
    return path


def numbers_read(vectors, origins=ORIGINS, words=WORDS):
    encoder = ArrayEncoder("", words, vectors, origins=origins)
    return [int(array.max()) for array in encoder.encode(words)]


@pytest.mark.parametrize("name", ["x-{}.hdf5", "raw.{}.bert-layers.h5", "{}/vectors.h5"])
@pytest.mark.parametrize("order", [("train", "dev", "test"), ("test", "train", "dev")])
def test_files_are_matched_by_their_names(tmp_path, name, order):
    paths = [write(tmp_path / name.format(split), SPLITS[split]) for split in order]
    assert numbers_read(paths) == list(range(6))


def test_files_that_name_no_split_are_train_dev_and_test(tmp_path):
    order = zip("abc", ("train", "dev", "test"), strict=True)
    paths = [write(tmp_path / f"{name}.h5", SPLITS[split]) for name, split in order]
    assert numbers_read(paths) == list(range(6))


def test_an_index_outranks_order_and_names(tmp_path):
    whole = write(tmp_path / "all.h5", [5, 3, 4, 0, 2, 1], indexed=True)
    parts = {"train": [1, 0], "dev": [5, 2], "test": [4, 3]}
    paths = [write(tmp_path / f"{name}.h5", parts[name], indexed=True) for name in parts]

    assert numbers_read(whole) == numbers_read(paths) == list(range(6))
    assert numbers_read(whole, (), [WORDS[2], WORDS[0], WORDS[2]]) == [2, 0, 2]
    with pytest.raises(ProbingError, match="lists sentence 2"):
        numbers_read(paths[0])


def test_what_is_ambiguous_is_refused(tmp_path):
    paths = [write(tmp_path / f"{name}.h5", SPLITS[name]) for name in ("train", "dev", "test")]
    with pytest.raises(ProbingError, match="more than one order"):
        numbers_read(write(tmp_path / "all.h5", range(6)))
    with pytest.raises(ProbingError, match="more than one order"):
        numbers_read(paths, origins=())
    with pytest.raises(ProbingError, match="do not match"):
        numbers_read([*paths[:2], write(tmp_path / "rest.h5", SPLITS["test"])])


def test_a_folder_of_splits_scores_as_its_arrays_with_berts_layers_from_1(tmp_path):
    corpus, paths, arrays = tmp_path / "corpus", [], {}
    corpus.mkdir()
    random = np.random.default_rng(0)
    for split in ("train", "dev", "test"):
        row = "{}\t{}\t_\tNOUN\t_\t_\t{}\tdep\t_\t_\n"
        trees = [[row.format(i + 1, f"{split}{n}", i) for i in range(6)] for n in range(12)]
        (corpus / f"{split}.conllu").write_text("\n".join(map("".join, trees)) + "\n")
        paths.append(tmp_path / f"{split}.bert-layers.hdf5")
        with h5py.File(paths[-1], "w") as file:
            for n in range(12):
                file[str(n)] = arrays[f"{split}{n}"] = random.normal(size=(12, 6, 4))
    graphs = probing.read_corpus(corpus)
    in_order = [arrays[graph.words[0]] for graph in graphs]

    study = probing.run_study(corpus, tmp_path / "files", vectors=paths, **SMALL)
    plain = probing.run_study(corpus, tmp_path / "arrays", vectors=in_order, layers=[0], **SMALL)
    assert study.probe_layers("depth") == list(range(1, 13))
    assert study.model.revision == f"{plain.model.revision}+from-layer-1"
    encoder = ArrayEncoder("", [graphs[0].words], in_order[:1], first_layer=1)
    np.testing.assert_allclose(encoder.encode([graphs[0].words])[0][1:], in_order[0], rtol=1e-6)
    # A study that numbered these vectors from 0 goes on so.
    resumed = probing.run_study(corpus, plain.folder, vectors=paths, layers=[0], **SMALL)
    assert resumed.model == plain.model
    with pytest.raises(ProbingError, match="no layer 0"):
        probing.run_study(corpus, study.folder, vectors=paths, layers=[0], **SMALL)

    probing.run_study(
        corpus, study.folder, vectors=paths, layers=[12], **SMALL | {"probes": ["paper"]}
    )
    assert probing.probe_sentence(graphs[0], study=study.folder, vectors=in_order[0]).layer == 12


def test_a_file_with_a_layer_for_each_block_of_the_tokenizers_model_begins_at_1(
    tmp_path, tiny_encoder
):
    for layers, first in ((2, 1), (3, 0)):
        with h5py.File(tmp_path / f"{layers}.h5", "w") as file:
            file["0"] = np.ones((layers, 3, 128))
        card = ArrayEncoder("", [["owl"]], tmp_path / f"{layers}.h5", tiny_encoder.tokenizer).card
        assert (card.first_layer, card.layers) == (first, 3)
