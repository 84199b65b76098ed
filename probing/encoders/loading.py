"""From a name to its encoder."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from probing.encoders.checkpoint import find_checkpoint, find_tokenizer
from probing.encoders.names import LINEAR, full_name, names_a_path, split_name
from probing.encoders.protocol import Encoder, Words, source_revision
from probing.encoders.reading import ReadingOptions
from probing.errors import ProbingError
from probing.public_names import check_not_withheld, is_withheld, tokenizer_near

if TYPE_CHECKING:
    from probing.encoders.language_model import LanguageModel
    from probing.encoders.predictor import Predictor


def load_encoder(
    model: str,
    revision: str | None = None,
    device: str = "cpu",
    reading: ReadingOptions | None = None,
) -> Encoder:
    """`model` is a name on the Hugging Face hub, a folder, or a name with a prefix.

    With no `reading`, a card's name and revision give that card's encoder again.
    """
    reading = reading or (ReadingOptions.of(revision) if revision else ReadingOptions())
    return _load(full_name(model), revision and source_revision(revision), device, reading)


def load_tokenizer(given: Any) -> Any:
    """Load a tokenizer by its name or folder, or check one that is loaded. None stays None."""
    from probing.encoders.in_memory import checked_tokenizer

    if isinstance(given, str | Path):
        return find_tokenizer(str(given)).load_tokenizer()
    return None if given is None else checked_tokenizer(given)


def encoder_in_memory(model: Any, tokenizer: Any, reading: ReadingOptions) -> Encoder:
    """Return the encoder of a loaded transformers model, which runs on the device where it is."""
    from probing.encoders.in_memory import InMemory
    from probing.encoders.transformer import TransformerEncoder

    given = InMemory(model, load_tokenizer(tokenizer))
    return TransformerEncoder(given, given.device, reading)


def _load(name: str, revision: str | None, device: str, reading: ReadingOptions) -> Encoder:
    prefix, rest = split_name(name)
    if prefix in ("decay0", "proj0"):
        from probing.encoders.baselines import Decay0, Proj0

        static = _load(rest, revision, device, reading)
        return Decay0(static) if prefix == "decay0" else Proj0(static)
    check_not_withheld(rest)
    if is_withheld(reading.tokenizer):
        reading = replace(reading, tokenizer=tokenizer_near(rest, reading.tokenizer))
    if name != LINEAR and prefix in ("", "embeddings", "untrained"):
        # A shared server tells from a study's model alone whether the study reads its folders.
        if reading.tokenizer and names_a_path(reading.tokenizer) and not names_a_path(rest):
            raise ProbingError(
                f"{rest} is on the hub, so its --tokenizer must be a name there too. To use the "
                "folder, save the model into it and give that as --model."
            )
        checkpoint = find_checkpoint(rest, revision)
        from probing.encoders.reduced_models import InputEmbeddings, Untrained
        from probing.encoders.transformer import TransformerEncoder

        kinds = {"": TransformerEncoder, "embeddings": InputEmbeddings, "untrained": Untrained}
        return kinds[prefix](checkpoint, device, reading)
    options = reading.options()
    if options:
        raise ProbingError(
            f"{options[0]} is for transformers, and {name} is not one. Leave it out."
        )
    if name == LINEAR:
        from probing.encoders.baselines import Linear

        return Linear()
    encoder = _from_files(prefix, rest, device)
    if revision and source_revision(encoder.card.revision) != revision:
        raise ProbingError(
            f"{rest} has changed since it was studied: restore it, or run a new study."
        )
    return encoder


def encode_up_to(encoder: Encoder, sentences: Sequence[Words], layer: int) -> list[np.ndarray]:
    """Encode the sentences as `encode` does, but the layers above this one may be left out."""
    shorter = getattr(encoder, "encode_up_to", None)
    return shorter(sentences, layer) if shorter else encoder.encode(sentences)


def language_model_of(encoder: Encoder) -> "LanguageModel":
    """Return the encoder's model with its head for words, and refuse an encoder that has none."""
    from probing.encoders.language_model import no_head

    if not hasattr(encoder, "language_model"):
        raise no_head(encoder.card.name)
    return encoder.language_model()


def predictor_of(encoder: Encoder) -> "Predictor":
    """Return the encoder's predictor of words, and refuse an encoder that has none."""
    from probing.encoders.language_model import no_head

    if not hasattr(encoder, "predictor"):
        raise no_head(encoder.card.name)
    return encoder.predictor()


def _from_files(prefix: str, rest: str, device: str) -> Encoder:
    if prefix in ("elmo", "elmo0"):
        from probing.encoders.elmo import Elmo

        return Elmo(rest, prefix == "elmo0", device)
    if prefix in ("static", "spacy"):
        from probing.encoders.static import gensim_vectors, spacy_vectors

        return gensim_vectors(rest) if prefix == "static" else spacy_vectors(rest)
    raise ProbingError(
        f"The vectors of {rest} came from Python, so there is no model to load. "
        "Pass them, or their model, to probing.run_study again."
    )
