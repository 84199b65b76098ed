"""Using a study's probes with its model in another folder, as an opened archive must."""

from pathlib import Path

from probing.encoders.loading import load_encoder
from probing.encoders.names import full_name, source_of
from probing.encoders.protocol import ModelCard
from probing.public_names import is_withheld, same_vectors
from probing.study.store import Study


def studied_model_at(study: Study, model: str) -> ModelCard | None:
    """Return the card of `model` if it is the study's model. A folder is known by its weights."""
    name = full_name(model)
    studied = study.model
    if name == studied.name:
        return studied
    studied_source = source_of(studied.name)[1]
    was_a_folder = is_withheld(studied_source) or Path(studied_source).is_absolute()
    if not was_a_folder or not Path(source_of(name)[1]).is_absolute():
        return None
    card = load_encoder(name, reading=studied.reading).card
    return card if same_vectors(card.revision, studied.revision) else None
