"""Finding and loading a Hugging Face checkpoint, on the hub or in a folder. Its code never runs."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from probing.encoders.names import DEFAULT_MODEL, full_name
from probing.errors import ProbingError, shorten
from probing.storage import digest, file_sha256

DEFAULT_REVISION = "86b5e0934494bd15c9632b12f734a8a67f723594"

_WEIGHT_FILES = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
_VOCABULARY_FILES = ("tokenizer.json", "vocab.txt", "vocab.json", "tokenizer.model", "spiece.model",
                     "spm.model", "sentencepiece.bpe.model", "sentencepiece.model")  # fmt: skip
_MODEL_FILE_PATTERNS = ("*.safetensors", "pytorch_model*.bin", "config.json", "*token*", "*vocab*",
                        "merges.txt", "*.model")  # fmt: skip


@dataclass(frozen=True)
class Checkpoint:
    name: str  # the full hub name, or an absolute path
    revision: str  # the hub's commit, or a digest of the folder's files

    @property
    def is_folder(self) -> bool:
        return Path(self.name).is_absolute()

    def is_downloaded(self) -> bool:
        """Whole, so that loading it fetches nothing."""
        if self.is_folder:
            return Path(self.name).is_dir()
        parts = (("config.json",), _VOCABULARY_FILES, _WEIGHT_FILES)
        return all(any(map(self._has, files)) for files in parts)

    def load_config(self) -> Any:
        from transformers import AutoConfig

        return self._load(AutoConfig, "configuration")

    def load_tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        tokenizer = self._load(AutoTokenizer, "tokenizer")
        # With no vocabulary file, transformers makes a tokenizer of special tokens alone.
        if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_tokens) + 1:
            raise ProbingError(
                f"{self.name} has no usable tokenizer: save one that gives character offsets "
                "beside the weights (tokenizer.save_pretrained), or choose another model."
            )
        return tokenizer

    def load_model(self) -> Any:
        import torch
        from transformers import AutoModel

        model, report = self._load(
            AutoModel, "weights", dtype=torch.float32, output_loading_info=True
        )
        missing = sorted(
            k for k in report["missing_keys"] if not k.startswith(("pooler", "decoder"))
        )
        if missing:
            raise ProbingError(
                f"{self.name} lacks {len(missing)} weights, such as {missing[0]}, which would be "
                "left random: save the whole model with save_pretrained."
            )
        return (model.get_encoder() if model.config.is_encoder_decoder else model).eval()

    def _has(self, file: str) -> bool:
        path = _cached_file(self.name, file, self.revision)
        if not path or not file.endswith(".index.json"):
            return bool(path)
        try:
            shards = set(json.loads(Path(path).read_bytes())["weight_map"].values())
        except (OSError, ValueError, KeyError):
            return False
        return all(_cached_file(self.name, shard, self.revision) for shard in shards)

    def _load(self, auto_class: Any, part: str, **options: Any) -> Any:
        options["trust_remote_code"] = False
        if not self.is_folder:
            options["revision"] = self.revision
        with _explained(self.name, part):
            if not self.is_folder and self.is_downloaded():
                try:
                    return auto_class.from_pretrained(self.name, local_files_only=True, **options)
                except OSError:
                    pass  # an interrupted download: fetch the rest
            return auto_class.from_pretrained(self.name, **options)


def find_checkpoint(model: str, revision: str | None = None) -> Checkpoint:
    """Pin a name to a revision. A hub model that is already on disk needs no network."""
    name = full_name(model)
    if Path(name).is_absolute() or name.startswith((".", "~")):
        return _folder_checkpoint(Path(name), revision)
    revision = revision or usual_revision(name)
    with _explained(name, "configuration"):
        config = _cached_file(name, "config.json", revision) or _download_config(name, revision)
    return Checkpoint(name, Path(config).parent.name)


def _download_config(name: str, revision: str) -> str:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    # The hub's client tries for half a minute even where there is plainly no network.
    for is_last_try in (False, True):
        try:
            get_hf_file_metadata(hf_hub_url(name, "config.json", revision=revision))
            break
        except Exception as error:
            if type(error).__name__ != "ConnectError":
                break  # the download may yet succeed, or will say why not
            if is_last_try:
                raise
            time.sleep(1)
    return hf_hub_download(name, "config.json", revision=revision)


def usual_revision(name: str) -> str:
    return DEFAULT_REVISION if name == DEFAULT_MODEL else "main"


def _folder_checkpoint(folder: Path, revision: str | None) -> Checkpoint:
    if not (folder / "config.json").is_file():
        raise ProbingError(
            f"There is no model in {folder}: give a folder written by save_pretrained, "
            "with a config.json, or a name on the Hugging Face hub."
        )
    files = sorted({file for pattern in _MODEL_FILE_PATTERNS for file in folder.glob(pattern)})
    found = digest({file.name: file_sha256(file) for file in files if file.is_file()})
    if revision and found != revision:
        raise ProbingError(
            f"The model in {folder} has changed since it was studied: "
            "restore it, or run a new study."
        )
    return Checkpoint(str(folder), found)


def _cached_file(name: str, file: str, revision: str) -> str | None:
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(name, file, revision=revision)
    return path if isinstance(path, str) else None


@contextmanager
def _explained(name: str, part: str) -> Iterator[None]:
    """Turn the many failures of the hub and of transformers into one sentence each."""
    # Otherwise a model with only .bin weights makes transformers ask the hub to convert it.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    try:
        yield
    except ProbingError:
        raise
    except Exception as error:
        raise ProbingError(_explanation(name, part, error)) from error


def _explanation(name: str, part: str, error: BaseException) -> str:
    causes: set[str] = set()
    cause: BaseException | None = error
    while cause is not None:
        causes.update(kind.__name__ for kind in type(cause).__mro__)
        cause = cause.__cause__
    if "trust_remote_code" in str(error):
        return (
            f"{name} needs code of its own, which Parsescope never runs: choose another model, "
            "or compute its vectors yourself and pass them to probing.run_study."
        )
    if causes & {"HfHubHTTPError", "HFValidationError"}:
        return (
            f"The Hugging Face hub did not give the model {shorten(name, 100)}: check the name, "
            "log in with `hf auth login` if it is private, or give a local folder."
        )
    if causes & {"LocalEntryNotFoundError", "OfflineModeIsEnabled", "TransportError"}:
        return (
            f"{name} is not on this machine and the Hugging Face hub cannot be reached: "
            "connect to the network once to download it, or give a local folder."
        )
    detail = (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
    return f"Cannot load the {part} of {name} ({detail[:200]}): mend it or choose another model."
