"""Whether a study's model is on this machine, and what fetching it would take."""

import os
import sys
from functools import lru_cache
from importlib.metadata import entry_points
from pathlib import Path

import huggingface_hub as hub

from probing.encoders.checkpoint import DEFAULT_REVISION, Checkpoint, usual_revision
from probing.encoders.names import (
    DEFAULT_MODEL,
    GIVEN,
    LINEAR,
    describe,
    full_name,
    source_of,
    split_name,
)
from probing.encoders.protocol import ModelCard, source_revision
from probing.encoders.reading import PRECISIONS
from probing.errors import ProbingError
from probing.hosting import current_permissions
from probing.public_names import check_not_withheld
from probing.storage import size_text

# The sizes of the shipped models' weights are listed so that they are known with no network.
_SHIPPED_BYTES = {
    "google-bert/bert-base-uncased": 440_449_768,
    "google-bert/bert-base-multilingual-cased": 714_290_682,
    "google-bert/bert-large-uncased": 1_344_951_957,
    "openai-community/gpt2": 548_105_171,
    "answerdotai/ModernBERT-base": 598_635_032,
    "HuggingFaceTB/SmolLM2-135M": 269_060_552,
}
_PATIENCE_SECONDS = 3
_USUAL_VOCABULARY = 30_000
_USUAL_TABLE_BYTES = 1_000_000_000


def installed_pipelines() -> list[str]:
    """The names of the installed spaCy pipelines, found without importing spaCy."""
    # The search opens a file of every package, so it is repeated only after an install.
    folders = filter(os.path.isdir, sys.path)
    return list(_installed(tuple((each, Path(each).stat().st_mtime_ns) for each in folders)))


@lru_cache(maxsize=1)
def _installed(folders: tuple[tuple[str, int], ...]) -> list[str]:
    return sorted({point.name for point in entry_points(group="spacy_models")})


def check_loadable(card: ModelCard) -> None:
    """Refuse an encoder that is not here and that no download would bring."""
    prefix, source = source_of(card.name)
    if prefix == GIVEN:
        raise ProbingError(
            f"This study was run on your own vectors or a model in memory ({describe(card.name)}), "
            "so there is no model to read a sentence with. Choose another study, or give the model "
            "or the sentence's vectors to probing.probe_sentence in Python."
        )
    check_not_withheld(source)
    if Path(source).is_absolute():
        if not os.path.exists(source):  # noqa: PTH110 (Path's can raise)
            raise ProbingError(
                f"This study reads {source}, which is not on this machine: put it back there, or "
                "choose another study."
            )
    elif prefix == "spacy" and source not in installed_pipelines():
        raise ProbingError(
            f"This study reads the vectors of spaCy's {source}, which is not installed: run "
            f"`python -m spacy download {source}`, or choose another study."
        )


def built_on_default(card: ModelCard) -> bool:
    """Whether this is the default model itself, or a baseline that needs only its files."""
    source = source_of(card.name), source_revision(card.revision)
    return source == (("", DEFAULT_MODEL), DEFAULT_REVISION)


def needs_download(model: str, revision: str | None = None) -> bool:
    """Whether loading the model may fetch something. This asks no server."""
    prefix, source = source_of(full_name(model))
    if source == LINEAR or prefix in (GIVEN, "spacy") or Path(source).is_absolute():
        return False
    revision = source_revision(revision or usual_revision(source))
    try:
        return bool(prefix) or not Checkpoint(source, revision).is_downloaded()
    except ValueError:  # not a name that the hub would take
        return True


def needs_consent(card: ModelCard) -> bool:
    """Whether a visitor must agree to a download first. It refuses one who may not agree."""
    asker = current_permissions()
    if (
        not asker.dashboard
        or built_on_default(card)
        or not needs_download(card.name, card.revision)
    ):
        return False
    if not asker.may("downloads"):
        raise ProbingError(
            f"{describe(card.name)} is not on this shared server, and visitors cannot download "
            "models. Choose another study. The host can have it ready (--offer STUDY in a "
            "command), or turn downloads on (--allow downloads in a command)."
        )
    return True


def memory_needed(card: ModelCard) -> int:
    """Estimate how many bytes the model's weights take, before it loads."""
    prefix, source = source_of(card.name)
    if prefix:
        return _USUAL_TABLE_BYTES
    if card.layers == 1:
        return _size_by_shape(card)
    weights = Checkpoint(source, source_revision(card.revision)).weights()
    return PRECISIONS[card.reading.precision] * (weights or _size_by_shape(card) // 4)


def download_notice(card: ModelCard) -> str:
    """Say what would be downloaded, and how large it is. Only a size is asked of the hub."""
    prefix, source = source_of(card.name)
    if prefix:
        return (
            f"{source} may have to be downloaded first, through gensim-data. Its size is not known "
            "here: such tables take from under 100 MB to about 2 GB."
        )
    start = f"{source} has to be downloaded first"
    if split_name(card.name)[0] == "untrained":
        return f"{start}, but only its tokenizer and configuration: a few MB."
    size = _SHIPPED_BYTES.get(source) or _size_on_hub(source, source_revision(card.revision))
    if size:
        return f"{start}: {size_text(size)}."
    return (
        f"{start}. The hub gave no size, or cannot be reached: by the shape of its vectors, expect "
        f"roughly {size_text(_size_by_shape(card))}, or more if its vocabulary is large."
    )


def _size_by_shape(card: ModelCard) -> int:
    # A block has about 12 width^2 weights, of 4 bytes each.
    return 4 * card.width * (12 * card.width * (card.layers - 1) + _USUAL_VOCABULARY)


@lru_cache(maxsize=32)  # Failures are cached too, or every click would wait for the hub.
def _size_on_hub(name: str, revision: str) -> int | None:
    try:
        url = hub.hf_hub_url(name, "model.safetensors", revision=revision)
        return hub.get_hf_file_metadata(url, timeout=_PATIENCE_SECONDS).size
    except Exception:  # the hub and its HTTP client fail in many ways
        return None
