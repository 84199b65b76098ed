"""Downloads and revisions, with the hub's own client against a hub that lives in this process."""

import hashlib
import json

import httpx2
import huggingface_hub
import pytest
from huggingface_hub.utils._http import default_client_factory

import probing
from probing.encoders import pool
from probing.encoders.checkpoint import (
    DEFAULT_MODEL,
    DEFAULT_REVISION,
    Checkpoint,
    find_checkpoint,
    update_from_hub,
)
from probing.encoders.downloads import needs_download
from probing.encoders.loading import load_encoder
from probing.errors import ProbingError
from tests.support import toy_graphs

NAME, FIRST, SECOND = "ann/model", "1" * 40, "2" * 40
SHARDS = ["model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"]
OTHER_FORMATS = ["tf_model.h5", "model.fp16.safetensors", "onnx/model.safetensors"]


class Hub:
    """One repository. Every commit has the same files."""

    def __init__(self, files):
        self.files, self.main, self.is_up, self.requests, self.sent = files, FIRST, True, 0, []

    def __call__(self, request):
        self.requests += 1
        if not self.is_up:
            raise httpx2.ConnectError("No network.")
        path = request.url.path
        if "/tree/" in path:
            listing = [
                {"type": "file", "path": name, "size": len(content), "oid": sha1(content)}
                for name, content in self.files.items()
            ]
            return httpx2.Response(200, json=[] if "chat_templates" in path else listing)
        if "/resolve/" not in path:
            siblings = [{"rfilename": name} for name in self.files]
            return httpx2.Response(200, json={"id": NAME, "sha": self.main, "siblings": siblings})
        revision, name = path.partition("/resolve/")[2].split("/", 1)
        headers = {"X-Repo-Commit": self.main if revision == "main" else revision}
        if (content := self.files.get(name)) is None:
            return httpx2.Response(404, headers=headers | {"X-Error-Code": "EntryNotFound"})
        self.sent += [name] * (request.method == "GET")
        return httpx2.Response(200, headers=headers | {"ETag": sha1(content)}, content=content)


def sha1(content):
    return hashlib.sha1(content).hexdigest()


@pytest.fixture(scope="module")
def model_files(tmp_path_factory):
    from transformers import BertConfig, BertModel

    folder = tmp_path_factory.mktemp("model")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "owl", "a"]
    config = BertConfig(
        vocab_size=len(words),
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=8,
    )
    BertModel(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(words))
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def hub(model_files, tmp_path, monkeypatch):
    hub = Hub(dict(model_files))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    huggingface_hub.set_client_factory(lambda: httpx2.Client(transport=httpx2.MockTransport(hub)))
    yield hub
    huggingface_hub.set_client_factory(default_client_factory)


@pytest.fixture
def snapshot(tmp_path):
    return tmp_path / "hub" / "models--ann--model" / "snapshots" / FIRST


def offer(hub, names):
    hub.files = {"config.json": b"{}"} | {name: json.dumps(name).encode() for name in names}


@pytest.mark.parametrize(
    ("wanted", "others"),
    [
        (["model.safetensors"], ["pytorch_model.bin"]),
        (["model.safetensors.index.json", *SHARDS], ["pytorch_model.bin"]),
        (["pytorch_model.bin"], []),
    ],
)
def test_one_format_of_the_weights_is_fetched_and_not_loaded(hub, wanted, others):
    offer(hub, wanted + others + OTHER_FORMATS)
    checkpoint = find_checkpoint(NAME)
    assert needs_download(NAME)
    checkpoint.fetch()
    assert sorted(hub.sent) == sorted(["config.json", *wanted])
    assert not needs_download(NAME)


def test_a_download_that_was_cut_short_is_finished(hub, snapshot):
    offer(hub, ["model.safetensors.index.json", *SHARDS])
    Checkpoint(NAME, FIRST).fetch()
    (snapshot / SHARDS[1]).unlink()
    assert needs_download(NAME, FIRST)
    Checkpoint(NAME, FIRST).fetch()
    assert (snapshot / SHARDS[1]).exists()


def test_a_cache_with_no_listing_loads_and_asks_nobody(hub, snapshot):
    """As transformers leaves it."""
    snapshot.mkdir(parents=True)
    for name, content in hub.files.items():
        (snapshot / name).write_bytes(content)
    encoder = load_encoder(NAME, FIRST)
    encoder.fetch()
    assert (encoder.encode([["owl"]])[0].shape, hub.requests) == ((2, 1, 8), 0)


def test_weights_that_came_without_their_tokenizer_get_it(hub):
    Checkpoint(NAME, FIRST).fetch()
    assert "owl" in Checkpoint(NAME, FIRST).load_tokenizer().get_vocab()


def test_an_untrained_model_fetches_no_weights(hub):
    load_encoder(f"untrained:{NAME}").fetch()
    assert sorted(hub.sent) == ["config.json", "vocab.txt"]


@pytest.mark.parametrize("need", [lambda: find_checkpoint(NAME), Checkpoint(NAME, FIRST).fetch])
def test_with_no_network_one_try_gives_one_sentence(hub, need):
    hub.is_up = False
    with pytest.raises(ProbingError, match="cannot be reached: connect"):
        need()
    assert hub.requests == 1


def test_a_download_can_be_watched(hub):
    seen = []

    class Watching(pool.Loading):
        def __setattr__(self, name, value):
            seen.extend([value] * (name == "downloaded"))
            super().__setattr__(name, value)

    loading, size = Watching(load_encoder(NAME).card), len(hub.files["model.safetensors"])
    loading.run(lambda card: None)
    assert (loading.error, max(filter(None, seen)), seen[-1]) == (None, (size, size), None)


@pytest.mark.filterwarnings("error:The Hugging Face hub", "ignore:.*cannot read")
def test_a_new_study_takes_the_newest_revision_and_an_old_one_keeps_its_own(hub, tmp_path):
    def revision(folder, layers=(0,)):
        options = {"probes": "paper", "layers": layers, "workers": 1, "device": "cpu"}
        options |= {"allow_unknown_words": True}  # the mock's vocabulary has three words
        study = probing.run_study(toy_graphs(30), tmp_path / folder, model=NAME, **options)
        return study.model.revision

    assert revision("old") == FIRST
    hub.main = SECOND
    assert revision("new") == SECOND
    hub.is_up = False
    assert revision("old", layers=(0, 1)) == FIRST
    with pytest.warns(UserWarning, match="the copy on this machine, revision 22222222"):
        assert revision("offline") == SECOND


def test_a_baseline_follows_its_model(hub):
    find_checkpoint(NAME)
    hub.main = SECOND
    assert update_from_hub(f"proj0:embeddings:{NAME}") is None
    assert find_checkpoint(NAME).revision == SECOND


def test_the_hub_is_not_asked_about_what_cannot_move(hub, tmp_path):
    find_checkpoint(NAME)
    find_checkpoint(DEFAULT_MODEL, "main")
    assert find_checkpoint(DEFAULT_MODEL).revision == DEFAULT_REVISION
    hub.requests = 0
    update_from_hub(NAME, FIRST)
    for model in (DEFAULT_MODEL, "untrained", "linear", f"spacy:{NAME}", str(tmp_path), "a b!"):
        assert update_from_hub(model) is None
    assert hub.requests == 0


@pytest.mark.parametrize(
    ("status", "code", "message"),
    [
        (401, "GatedRepo", "is gated"),
        (404, "RevisionNotFound", "no revision 'v2'"),
        (404, "RepoNotFound", "check the name"),
        (503, "", r"down or busy \(HTTP 503\)"),
    ],
)
def test_each_refusal_of_the_hub_has_its_own_message(hub, monkeypatch, status, code, message):
    answer = httpx2.Response(status, headers={"X-Error-Code": code})
    monkeypatch.setattr(Hub, "__call__", lambda *_: answer)
    with pytest.raises(ProbingError, match=message):
        load_encoder(NAME, "v2")


def test_an_adapter_on_the_hub_is_named(hub):
    hub.files = {"adapter_config.json": b"{}"}
    with pytest.raises(ProbingError, match="LoRA"):
        load_encoder(NAME)


def test_a_model_cached_under_its_old_name_is_found_offline(hub):
    huggingface_hub.snapshot_download("gpt2")
    hub.is_up = False
    encoder = load_encoder("gpt2")

    assert (encoder.card.name, encoder.card.revision) == ("openai-community/gpt2", FIRST)
    assert encoder.encode([["owl"]])[0].shape == (2, 1, 8)
    assert not needs_download(encoder.card.name, FIRST)


@pytest.mark.filterwarnings("ignore:.*cannot read")
def test_a_model_that_cannot_fit_is_refused_before_its_download(hub, tmp_path):
    huge = json.loads(hub.files["config.json"]) | {"intermediate_size": 10**12}
    hub.files["config.json"] = json.dumps(huge).encode()
    hub.main = "3" * 40  # of which no vectors are cached
    with pytest.raises(ProbingError, match="of memory"):
        probing.run_study(
            toy_graphs(30), tmp_path / "study", model=NAME, probes="paper", allow_unknown_words=True
        )
    assert "model.safetensors" not in hub.sent
