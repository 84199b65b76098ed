"""Keeping the host's private models from visitors.

The hub's cache does not record which models took a token to download, and a visitor's study runs
with the host's token. So a visitor gets only those models that are known to be public.
"""

from functools import lru_cache

from huggingface_hub import get_hf_file_metadata, hf_hub_url

from probing.encoders.names import DEFAULT_MODEL, LINEAR, full_name, names_a_path, source_of
from probing.errors import ProbingError, shorten
from probing.hosting import current_permissions

# The models of the shipped studies and of the study form, which must work with no network.
KNOWN_PUBLIC = (
    DEFAULT_MODEL,
    "google-bert/bert-base-cased",
    "google-bert/bert-base-multilingual-cased",
    "google-bert/bert-large-uncased",
    "FacebookAI/roberta-base",
    "answerdotai/ModernBERT-base",
    "openai-community/gpt2",
    "HuggingFaceTB/SmolLM2-135M",
    "google/bert_uncased_L-2_H-128_A-2",
    "spacy:en_core_web_lg",
    LINEAR,
)
_PATIENCE_SECONDS = 5


def check_public(*names: str) -> None:
    """Refuse a visitor these models or tokenizers unless anyone could download them.

    One who may name folders could name the cache's too, so nothing is kept from them.
    """
    asker = current_permissions()
    if asker.may("paths"):
        return
    for name in filter(None, names):
        prefix, source = source_of(full_name(name))
        if (f"{prefix}:{source}" if prefix else source) in KNOWN_PUBLIC:
            continue
        if names_a_path(name):
            asker.require("paths")
        # What has a prefix and is no path is one of gensim's public tables, or holds no weights.
        if not prefix and not is_public_on_hub(source):
            raise not_for_visitors(name)


def not_for_visitors(name: str) -> ProbingError:
    """The same words serve for a private model and an absent one, so they give neither away."""
    return ProbingError(
        f"Visitors cannot use {shorten(name, 100)} on this shared server. A model must be public "
        "on the Hugging Face hub, which the server must be able to reach, and already here unless "
        "the host allows downloads (--allow downloads in a command). Check the name, or ask the "
        "host to offer a study of it (--offer STUDY in a command)."
    )


def is_public_on_hub(name: str) -> bool:
    """Whether the hub gives its files to someone with no token. No answer counts as no."""
    try:
        _ask_without_token(name)
    except Exception:  # The hub and its HTTP client fail in many ways.
        return False
    return True


@lru_cache(maxsize=256)  # Only a yes is remembered, since a no is an exception.
def _ask_without_token(name: str) -> None:
    get_hf_file_metadata(hf_hub_url(name, "config.json"), token=False, timeout=_PATIENCE_SECONDS)
