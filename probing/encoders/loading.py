"""From a model's name to its encoder."""

from probing.encoders.checkpoint import find_checkpoint
from probing.encoders.protocol import Encoder


def load_encoder(model: str, revision: str | None = None, device: str = "cpu") -> Encoder:
    """`model` is a name on the Hugging Face hub, or a folder."""
    checkpoint = find_checkpoint(model, revision)
    from probing.encoders.transformer import TransformerEncoder

    return TransformerEncoder(checkpoint, device)
