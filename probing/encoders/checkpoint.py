"""Finding and loading a Hugging Face checkpoint, on the hub or in a folder. Its code never runs."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import huggingface_hub as hub

from probing.encoders.architecture import text_body
from probing.encoders.names import DEFAULT_MODEL, full_name, source_of
from probing.errors import ProbingError, shorten
from probing.storage import digest, file_sha256

DEFAULT_REVISION = "86b5e0934494bd15c9632b12f734a8a67f723594"

# In order of preference. A repository often holds the same weights in several formats.
_WEIGHT_FORMATS = (
    ["model.safetensors*", "model*-of-*.safetensors"],
    ["pytorch_model.bin*", "pytorch_model*-of-*.bin"],
)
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

    def is_downloaded(self) -> bool:
        """Whether all its weights are here. It asks no server."""
        with suppress(OSError):
            return self._snapshot(local_files_only=True)
        return False

    def fetch(self, tqdm_class: type | None = None) -> None:
        """The weights. The few small files come when transformers first reads them."""
        if not self.is_downloaded():
            with _explained(self.name, "weights"):
                _check_hub(self.name, self.revision)
                self._snapshot(tqdm_class=tqdm_class)

    def load_config(self) -> Any:
        from transformers import AutoConfig

        return self._load(AutoConfig, "configuration")

    def load_tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        tokenizer = self._load(AutoTokenizer, "tokenizer", is_usable)
        if not is_usable(tokenizer):
            raise ProbingError(
                f"{self.name} has no usable tokenizer: name the one that the model was trained "
                "with, as --tokenizer NAME, or save it beside the weights. It must give character "
                "offsets."
            )
        return tokenizer

    def load_model(self, precision: str = "float32") -> Any:
        """The part that reads text."""
        from transformers import AutoModel

        model, report = self._load_weights(AutoModel, precision)
        body = text_body(model)
        inside = next(f"{name}.".lstrip(".") for name, m in model.named_modules() if m is body)
        missing = sorted(
            k for k in report["missing_keys"] if k.startswith(inside) and not k.startswith("pooler")
        )
        if missing:
            raise ProbingError(
                f"{self.name} lacks {len(missing)} weights, such as {missing[0]}, which would be "
                "left random: save the whole model with save_pretrained."
            )
        return body.eval()

    def load_with_head(self, auto_class: Any, precision: str = "float32") -> Any | None:
        """The model with its head for words. None if the checkpoint holds no such weights."""
        model, report = self._load_weights(auto_class, precision)
        return None if report["missing_keys"] else model.eval()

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
                self.name, revision=self.revision, allow_patterns=wanted, **options
            )
            if any(any(Path(folder).glob(pattern)) for pattern in weights):
                return True
        return False

    def _load(
        self, auto_class: Any, part: str, is_whole: Callable[[Any], bool] = bool, **options: Any
    ) -> Any:
        load = partial(auto_class.from_pretrained, self.name, trust_remote_code=False, **options)
        with _explained(self.name, part):
            if self.is_folder:
                return load()
            if self.is_downloaded():
                with suppress(OSError):
                    if is_whole(loaded := load(revision=self.revision, local_files_only=True)):
                        return loaded
            return load(revision=self.revision)  # which fetches the files that are missing


def find_checkpoint(model: str, revision: str | None = None) -> Checkpoint:
    """Pin a name to a revision. A hub model that is already on disk needs no network."""
    name = full_name(model)
    if Path(name).is_absolute() or name.startswith((".", "~")):
        return _folder_checkpoint(Path(name), revision)
    revision = revision or usual_revision(name)
    with _explained(name, "configuration"):
        return Checkpoint(name, _cached_commit(name, revision) or _hub_commit(name, revision))


def find_tokenizer(name: str, revision: str | None = None) -> Checkpoint:
    """As `find_checkpoint`, but a folder need hold no model."""
    if not (folder := Path(full_name(name))).is_absolute() and not name.startswith((".", "~")):
        return find_checkpoint(name, revision)
    if not any(any(folder.glob(pattern)) for pattern in _TOKENIZER_FILES):
        raise ProbingError(
            f"There is no tokenizer in {folder}: give a folder written by "
            "tokenizer.save_pretrained, or a name on the Hugging Face hub."
        )
    return _pinned(folder, "tokenizer", _TOKENIZER_FILES, revision)


def update_from_hub(model: str, revision: str | None = None) -> str | None:
    """Let `find_checkpoint` see where a branch or tag points now. If it cannot, a notice."""
    prefix, name = source_of(full_name(model))
    revision, commit = revision or usual_revision(name), None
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
    return DEFAULT_REVISION if name == DEFAULT_MODEL else "main"


def _cached_commit(name: str, revision: str) -> str | None:
    config = hub.try_to_load_from_cache(name, "config.json", revision=revision)
    return Path(config).parent.name if isinstance(config, str) else None


def _hub_commit(name: str, revision: str) -> str:
    """From now on, the cache too gives this commit for `revision`."""
    _check_hub(name, revision)
    return Path(hub.hf_hub_download(name, "config.json", revision=revision)).parent.name


def _check_hub(name: str, revision: str) -> None:
    """Fail at once. A download would try for half a minute where there is plainly no network."""
    hub.get_hf_file_metadata(hub.hf_hub_url(name, "config.json", revision=revision))


def is_usable(tokenizer: Any) -> bool:
    # With no vocabulary file, transformers makes a tokenizer of special tokens alone.
    return tokenizer.is_fast and len(tokenizer) > len(tokenizer.all_special_tokens) + 1


def _folder_checkpoint(folder: Path, revision: str | None) -> Checkpoint:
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
