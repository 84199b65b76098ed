"""From a name to its encoder."""

from typing import TYPE_CHECKING

from probing.encoders.checkpoint import find_checkpoint
from probing.encoders.names import LINEAR, full_name, split_name
from probing.encoders.protocol import Encoder, source_revision
from probing.errors import ProbingError

if TYPE_CHECKING:
    from probing.encoders.predictor import Predictor


def load_encoder(model: str, revision: str | None = None, device: str = "cpu") -> Encoder:
    """`model` is a name on the Hugging Face hub, a folder, or a name with a prefix."""
    name = full_name(model)
    prefix, rest = split_name(name)
    revision = revision and source_revision(revision)
    if name == LINEAR or prefix in ("decay0", "proj0"):
        from probing.encoders.baselines import Decay0, Linear, Proj0

        if name == LINEAR:
            return Linear()
        return (Decay0 if prefix == "decay0" else Proj0)(load_encoder(rest, revision, device))
    if prefix in ("", "embeddings", "untrained"):
        checkpoint = find_checkpoint(rest, revision)
        from probing.encoders.stripped import InputEmbeddings, Untrained
        from probing.encoders.transformer import TransformerEncoder

        kinds = {"": TransformerEncoder, "embeddings": InputEmbeddings, "untrained": Untrained}
        return kinds[prefix](checkpoint, device)
    encoder = _from_files(prefix, rest, device)
    if revision and source_revision(encoder.card.revision) != revision:
        raise ProbingError(
            f"{rest} has changed since it was studied: restore it, or run a new study."
        )
    return encoder


def predictor_of(encoder: Encoder) -> "Predictor":
    """Refuses an encoder that predicts no words."""
    from probing.encoders.predictor import no_head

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
        f"The vectors of {rest} were given as arrays, so there is no model to load. "
        "Pass them to probing.run_study again."
    )
