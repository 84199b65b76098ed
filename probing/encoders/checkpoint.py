"""Finding and loading a Hugging Face checkpoint, on the hub or in a folder. Its code never runs.

Only one format of the weights is downloaded: safetensors, or else PyTorch's `.bin`.
"""

import math
import threading
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from safetensors import SafetensorError, safe_open

from probing.encoders.architecture import text_body
from probing.encoders.hub_errors import explained, only_an_adapter
from probing.encoders.names import DEFAULT_MODEL, MULTILINGUAL_MODEL, full_name, source_of
from probing.errors import ProbingError
from probing.storage import digest, file_sha256

DEFAULT_REVISION = "86b5e0934494bd15c9632b12f734a8a67f723594"
MULTILINGUAL_REVISION = "3f076fdb1ab68d5b2880cb87a0886f315b8146f8"
# The parsers and the shipped probes were fitted to these commits.
_PINNED = {DEFAULT_MODEL: DEFAULT_REVISION, MULTILINGUAL_MODEL: MULTILINGUAL_REVISION}

# A repository often holds the same weights in several formats. The preferred one comes first.
_WEIGHT_FORMATS = (
    ["model.safetensors*", "model*-of-*.safetensors"],
    ["pytorch_model.bin*", "pytorch_model*-of-*.bin"],
)
_ADAPTER_FILE = "adapter_config.json"
_TOKENIZER_FILES = ("*token*", "*vocab*", "merges.txt", "*.model")
_MODEL_FILES = ("*.safetensors", "pytorch_model*.bin", "config.json", *_TOKENIZER_FILES)
# While it builds a model, transformers changes settings that all threads share.
_ONE_BUILD_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Checkpoint:
    name: str  # the full hub name, or an absolute path
    revision: str  # the hub's commit, or a digest of the folder's files

    @property
    def is_folder(self) -> bool:
        return Path(self.name).is_absolute()

    @property
    def source(self) -> str:
        return self.name if self.is_folder else _as_cached(self.name, self.revision)

    def weights(self) -> int:
        """Count the weights in the files on this machine by their headers, or 0 if unknown."""
        count = 0
        with suppress(OSError, SafetensorError, ValueError):
            config = None if self.is_folder else _cached(self.source, "config.json", self.revision)
            folder = config.parent if config else Path(self.name)
            for path in folder.glob("model*.safetensors"):
                with safe_open(path, framework="np") as file:
                    shapes = [file.get_slice(key).get_shape() for key in file.keys()]  # noqa: SIM118
                    count += sum(math.prod(shape) for shape in shapes)
        return count

    def is_downloaded(self) -> bool:
        """Whether all its weights are here. It asks no server."""
        with suppress(OSError):
            return self._snapshot(local_files_only=True)
        return False

    def fetch(self, tqdm_class: type | None = None) -> None:
        """Download the weights. The few small files come when transformers first reads them."""
        if not self.is_downloaded():
            with explained(self.name, "weights", self.revision):
                _check_hub(self.source, self.revision)
                self._snapshot(tqdm_class=tqdm_class)

    def load_config(self) -> Any:
        from transformers import AutoConfig

        return self._load(AutoConfig, "configuration")

    def load_tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        tokenizer = self._load(AutoTokenizer, "tokenizer", is_usable)
        if not is_usable(tokenizer):
            raise ProbingError(
                f"{self.name} has no usable tokenizer: save the one that the model was trained "
                "with beside the weights (--tokenizer NAME names one in a command). It must give "
                "character offsets."
            )
        return tokenizer

    def load_model(self, precision: str = "float32") -> Any:
        """Load the part of the model that reads text."""
        from transformers import AutoModel

        model, report = self._load_weights(AutoModel, precision)
        body = text_body(model)
        body_name = next(name for name, module in model.named_modules() if module is body)
        prefix = f"{body_name}.".lstrip(".")
        missing = sorted(
            key
            for key in report["missing_keys"]
            if key.startswith(prefix) and not key.startswith("pooler")
        )
        if missing:
            raise ProbingError(
                f"{self.name} lacks {len(missing)} weights, such as {missing[0]}, which would be "
                "left random: save the whole model with save_pretrained."
            )
        return body.eval()

    def load_with_head(self, auto_class: Any, precision: str = "float32") -> Any | None:
        """Load the model with its head for words, or return None if weights for it are missing."""
        model, report = self._load_weights(auto_class, precision)
        return None if report["missing_keys"] else model.eval()

    def count_weights(self, config: Any) -> int:
        """Count the weights that loading the model would take, from its configuration alone."""
        import torch
        from transformers import AutoModel

        with _ONE_BUILD_AT_A_TIME, explained(self.name, "architecture"), torch.device("meta"):
            return AutoModel.from_config(deepcopy(config), trust_remote_code=False).num_parameters()

    def _load_weights(self, auto_class: Any, precision: str) -> Any:
        with _ONE_BUILD_AT_A_TIME:
            return self._load(auto_class, "weights", dtype=precision, output_loading_info=True)

    def _snapshot(self, **options: Any) -> bool:
        """Whether there are weights. The hub's client raises if some of them are missing."""
        if self.is_folder:
            return Path(self.name).is_dir()
        for weights in _WEIGHT_FORMATS:
            wanted = ["config.json", *weights]
            folder = hub.snapshot_download(
                self.source, revision=self.revision, allow_patterns=wanted, **options
            )
            if any(any(Path(folder).glob(pattern)) for pattern in weights):
                return True
        return False

    def _load(
        self, auto_class: Any, part: str, is_whole: Callable[[Any], bool] = bool, **options: Any
    ) -> Any:
        load = partial(auto_class.from_pretrained, self.source, trust_remote_code=False, **options)
        with explained(self.name, part, self.revision):
            if self.is_folder:
                return load()
            if self.is_downloaded():
                with suppress(OSError):
                    loaded = load(revision=self.revision, local_files_only=True)
                    if is_whole(loaded):
                        return loaded
            return load(revision=self.revision)  # This fetches the files that are missing.


def find_checkpoint(model: str, revision: str | None = None) -> Checkpoint:
    """Pin a name to a revision. A hub model that is already on disk needs no network."""
    name = full_name(model)
    if Path(name).is_absolute() or name.startswith((".", "~")):
        return _folder_checkpoint(Path(name), revision)
    revision = revision or usual_revision(name)
    with explained(name, "configuration", revision):
        return Checkpoint(name, _cached_commit(name, revision) or _hub_commit(name, revision))


def find_tokenizer(name: str, revision: str | None = None) -> Checkpoint:
    """Pin a tokenizer to a revision as `find_checkpoint` does, but a folder need hold no model."""
    folder = Path(full_name(name))
    if not folder.is_absolute() and not name.startswith((".", "~")):
        return find_checkpoint(name, revision)
    if not holds_tokenizer(folder):
        raise ProbingError(
            f"There is no tokenizer in {folder}: give a folder written by "
            "tokenizer.save_pretrained, or a name on the Hugging Face hub."
        )
    return _pinned(folder, "tokenizer", _TOKENIZER_FILES, revision)


def update_from_hub(model: str, revision: str | None = None) -> str | None:
    """Let `find_checkpoint` see where a branch or tag points now. Return a notice if that fails."""
    prefix, name = source_of(full_name(model))
    revision = revision or usual_revision(name)
    commit = None
    with suppress(ValueError):  # a folder, or another name that the hub would not take
        commit = None if prefix else _cached_commit(name, revision)
    if not commit or commit == revision:
        return None
    try:
        _hub_commit(name, revision)
    except Exception:  # the hub and its HTTP client fail in many ways
        return (
            f"The Hugging Face hub did not say whether {name} has changed, so this study uses the "
            f"copy on this machine, revision {commit[:8]}. For newer weights, start another study "
            "when the hub can be reached."
        )
    return None


def usual_revision(name: str) -> str:
    return _PINNED.get(name, "main")


def holds_tokenizer(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in _TOKENIZER_FILES)


def weight_files(folder: Path) -> list[Path]:
    """The files that hold a saved model's weights, in any format."""
    patterns = [pattern for patterns in _WEIGHT_FORMATS for pattern in patterns]
    return sorted({file for pattern in patterns for file in folder.glob(pattern)})


def _holds_weights(folder: Path) -> bool:
    return any(any(folder.glob(patterns[0])) for patterns in _WEIGHT_FORMATS)


def _cached(repository: str, file: str, revision: str) -> Path | None:
    path = hub.try_to_load_from_cache(repository, file, revision=revision)
    return Path(path) if isinstance(path, str) else None


def _as_cached(name: str, revision: str) -> str:
    """Return the name under which the hub's cache holds this model.

    The cache goes by the name that a download was given, so `gpt2`, with no owner, will do.
    """
    without_owner = name.rpartition("/")[2]
    if full_name(without_owner) != name or without_owner == name:
        return name
    for repository in (name, without_owner):
        config = _cached(repository, "config.json", revision)
        if config and _holds_weights(config.parent):
            return repository
    return name


def _cached_commit(name: str, revision: str) -> str | None:
    config = _cached(_as_cached(name, revision), "config.json", revision)
    return config.parent.name if config else None


def _hub_commit(name: str, revision: str) -> str:
    """Ask the hub for the commit of `revision`. From then on, the cache gives that commit too."""
    source = _as_cached(name, revision)
    try:
        _check_hub(source, revision)
    except hub.errors.RemoteEntryNotFoundError as error:
        if hub.file_exists(source, _ADAPTER_FILE, revision=revision):
            raise only_an_adapter(name) from error
        raise
    return Path(hub.hf_hub_download(source, "config.json", revision=revision)).parent.name


def _check_hub(name: str, revision: str) -> None:
    """Fail at once. A download would try for half a minute where there is plainly no network."""
    hub.get_hf_file_metadata(hub.hf_hub_url(name, "config.json", revision=revision))


def is_usable(tokenizer: Any) -> bool:
    """Whether the tokenizer gives character offsets and has a real vocabulary."""
    # With no vocabulary file, transformers makes a tokenizer of special tokens alone.
    return tokenizer.is_fast and len(tokenizer) > len(tokenizer.all_special_tokens) + 1


def _folder_checkpoint(folder: Path, revision: str | None) -> Checkpoint:
    if (folder / _ADAPTER_FILE).is_file() and not _holds_weights(folder):
        raise only_an_adapter(str(folder))
    if not (folder / "config.json").is_file():
        raise ProbingError(
            f"There is no model in {folder}: give a folder written by save_pretrained, "
            "with a config.json, or a name on the Hugging Face hub."
        )
    return _pinned(folder, "model", _MODEL_FILES, revision)


def _pinned(folder: Path, what: str, patterns: tuple[str, ...], revision: str | None) -> Checkpoint:
    files = sorted({file for pattern in patterns for file in folder.glob(pattern)})
    found = digest({file.name: file_sha256(file) for file in files if file.is_file()})
    if revision and found != revision:
        raise ProbingError(
            f"The {what} in {folder} has changed since it was studied: "
            "restore it, or run a new study."
        )
    return Checkpoint(str(folder), found)
