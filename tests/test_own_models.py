"""A researcher's own model: in memory, as vectors, or as a Trainer's checkpoints."""

import json

import h5py
import numpy as np
import pytest
import torch
from safetensors import safe_open
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import probing
from probing.encoders.arrays import ArrayEncoder
from probing.encoders.cache import VectorCache
from probing.errors import ProbingError
from tests.release.support import command
from tests.support import TINY_BERT, toy_conllu, toy_graphs

GRAPHS = toy_graphs(40)
WORDS = [graph.words for graph in GRAPHS]
SMALL = {"probes": ["paper"], "workers": 1, "progress": False, "device": "cpu"}
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]


@pytest.fixture
def model():
    return AutoModelForSequenceClassification.from_pretrained(TINY_BERT).train()


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained(TINY_BERT)


@pytest.fixture(scope="module")
def by_name(tmp_path_factory):
    """Another file may have cached these sentences in other batches, which round otherwise."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROBING_CACHE", str(tmp_path_factory.mktemp("cache")))
        return probing.run_study(GRAPHS, tmp_path_factory.mktemp("named"), model=TINY_BERT, **SMALL)


def values(study):
    return study.results["value"].tolist()


def test_a_loaded_model_scores_as_its_checkpoint_and_is_left_alone(
    model, tokenizer, by_name, tmp_path
):
    def state():
        parts = [(type(part), part.training) for part in model.modules()]
        weights = [(each.requires_grad, each.sum().item()) for each in model.parameters()]
        return parts, weights, model.config.to_dict(), tokenizer.backend_tokenizer.to_str()

    before, own = state(), {"model": model, "tokenizer": tokenizer}
    study = probing.run_study(GRAPHS, tmp_path, step=np.int64(7), **own, **SMALL)
    here, there = (
        [one.uuas_by_layer for one in probing.probe_sentences(GRAPHS[:3], **options)]
        for options in (own | {"study": study}, {"study": by_name})
    )

    assert values(study) == pytest.approx(values(by_name), abs=1e-3)
    assert (here, state(), study.manifest["step"]) == (there, before, 7)
    assert len(probing.evaluate(study, GRAPHS[:5], progress=False, **own))


def test_a_loaded_model_is_keyed_by_its_weights(model, tokenizer, tmp_path):
    options = {"model": model, "tokenizer": tokenizer, "layers": [0], **SMALL}
    study = probing.run_study(GRAPHS, tmp_path / "study", **options)
    tokenizer(["a", "b c"], padding=True, truncation=True, max_length=3)
    model.save_pretrained(tmp_path / "saved")
    assert probing.run_study(GRAPHS, study.folder, **options).model == study.model

    model.bert.encoder.layer[1].output.dense.bias.data[0] += 1e-3
    with pytest.raises(ProbingError, match="holds a study of"):
        probing.run_study(GRAPHS, study.folder, **options)
    with pytest.raises(ProbingError, match="not fitted to these weights"):
        probing.probe_sentence(GRAPHS[0], study=study, model=model, tokenizer=tokenizer)


def write_hdf5(path, arrays):
    with h5py.File(path, "w") as file:
        for number, array in enumerate(arrays):
            file[str(number)] = array
    return path


def test_every_form_of_the_same_vectors_is_one_model(tiny_encoder, tmp_path):
    tensors = [torch.from_numpy(rows).bfloat16() for rows in tiny_encoder.encode(WORDS)]
    arrays = [tensor.float().numpy() for tensor in tensors]
    forms = (
        tensors,
        (tensor.double().requires_grad_() for tensor in tensors),
        [tuple(tensor) for tensor in tensors],
        write_hdf5(tmp_path / "all.hdf5", arrays),
        [
            write_hdf5(tmp_path / f"{n}.hdf5", part)
            for n, part in enumerate((arrays[:30], arrays[30:]))
        ],
    )
    study = probing.run_study(GRAPHS, tmp_path / "study", vectors=iter(arrays), layers=[1], **SMALL)

    assert {ArrayEncoder("", WORDS, form).card.revision for form in forms} == {study.model.revision}
    many = probing.probe_sentences(GRAPHS, study=study, vectors=tmp_path / "all.hdf5")
    one = probing.probe_sentence(GRAPHS[-1], study=study, vectors=tensors[-1])
    assert list(many)[-1].to_dict() == one.to_dict()


@pytest.mark.parametrize(
    ("pieces", "pooled"),
    [
        ("[CLS] [UNK] can ##' ##t snow ##board [SEP]", [1, 3, 5.5]),  # as their script cuts
        ("[CLS] maria ##s can ' t snow ##board [SEP]", [1.5, 4, 6.5]),  # as the tokenizer does
    ],
)
def test_the_pieces_in_an_hdf5_file_are_pooled(tokenizer, tmp_path, pieces, pooled):
    words, rows = ["Marias", "can't", "snowboard"], np.arange(len(pieces.split()))
    path = write_hdf5(tmp_path / "pieces.hdf5", [rows.reshape(1, -1, 1)])

    assert ArrayEncoder("", [words], path, tokenizer).encode([words])[0].ravel().tolist() == pooled
    with pytest.raises(ProbingError, match=r"3 words.*give the tokenizer"):
        ArrayEncoder("", [words], path)


@pytest.mark.parametrize(
    "wrong",
    [
        *({"model": each} for each in (3, torch.nn.Linear(2, 2), [TINY_BERT])),
        *(
            {"vectors": each}
            for each in (3, {"a": 1}, [None] * 40, __file__, "none.hdf5", iter(int, 1))
        ),
        *(
            {name: 1.5}
            for name in ("tokenizer", "pooling", "precision", "revision", "step", "device")
        ),
        {"out": None},
        {"corpus": 3},
        {"model": "linear", "pooling": "last"},
    ],
)
def test_any_other_argument_is_a_probing_error(wrong, tmp_path):
    with pytest.raises(ProbingError):
        probing.run_study(**{"corpus": GRAPHS, "out": tmp_path, "model": TINY_BERT} | SMALL | wrong)
    assert not any(tmp_path.iterdir())


def test_layers_asked_for_later_give_the_same_numbers(by_name, tmp_path, monkeypatch):
    monkeypatch.setenv("PROBING_CACHE", str(tmp_path / "cache"))

    def cached_after(layers):
        study = probing.run_study(
            GRAPHS, tmp_path / "study", model=TINY_BERT, layers=layers, **SMALL
        )
        shards = VectorCache(study.model).folder.glob("*.safetensors")
        return sorted("".join(safe_open(shard, "np").keys()) for shard in shards)

    assert cached_after([1]) == ["1lengths"]
    assert cached_after([0, 1, 2]) == ["02lengths", "1lengths"]
    assert values(probing.open_study(tmp_path / "study")) == values(by_name)


def test_one_command_studies_a_trainers_checkpoints(model, tmp_path):
    (tmp_path / "trees.conllu").write_text(toy_conllu(40))
    for step in (20, 100):
        model.bert.embeddings.LayerNorm.bias.data += 0.01
        model.save_pretrained(folder := tmp_path / "run" / f"checkpoint-{step}")
        (folder / "trainer_state.json").write_text(json.dumps({"global_step": step}))
    options = f"--probes paper --layers 1 --rank 8 --pooling first --tokenizer {TINY_BERT}".split()
    each = ",".join(map(str, (tmp_path / "run").iterdir()))
    for models in (("--model", tmp_path / "run"), ("--models", each)):  # the second resumes
        command("study", tmp_path / "trees.conllu", *models, "--out", tmp_path / "out", *options)
    assert len(list((tmp_path / "out").iterdir())) == 2

    studies = [probing.open_study(tmp_path / "out" / f"checkpoint-{step}") for step in (20, 100)]
    assert [study.manifest["step"] for study in studies] == [20, 100]
    assert studies[0].probes("paper")[1].matrix.shape == (8, 128)
    assert f"--pooling first --tokenizer {TINY_BERT}" in studies[0].manifest["runs"][0]["command"]
    assert probing.probe_sentence(GRAPHS[0], study=studies[1]).layer == 1
