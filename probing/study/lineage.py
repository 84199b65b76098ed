"""Whether one model may be another after more training, so that it could have lost something."""

from pathlib import Path
from typing import Any

from probing.encoders.names import is_baseline, split_name
from probing.encoders.protocol import ModelCard
from probing.study.store import Study
from probing.validation import read_json

_KEPT_IN_TRAINING = ("model_type", "vocab_size")


def may_descend(first: Study, second: Study) -> bool:
    """Say whether the second study's model is plausibly the first one's after more training.

    Training keeps the architecture and the vocabulary. Where a model's configuration is not on this
    machine, the names have to tell.
    """
    base, tuned = first.model, second.model
    if is_baseline(base.name) or is_baseline(tuned.name):
        return False
    if (base.layers, base.width) != (tuned.layers, tuned.width):
        return False
    if first.step is not None and second.step is not None and second.step < first.step:
        return False
    if _is_on_hub(tuned) and tuned.name != base.name and _is_named_after(base, tuned):
        return False  # The two were given the other way round.
    configs = _config(base), _config(tuned)
    if all(configs):
        return all(configs[0].get(key) == configs[1].get(key) for key in _KEPT_IN_TRAINING)
    return not _is_on_hub(tuned) or _is_named_after(tuned, base)


def _is_on_hub(model: ModelCard) -> bool:
    is_transformer = not split_name(model.name)[0]
    return is_transformer and "/" in model.name and not Path(model.name).is_absolute()


def _is_named_after(model: ModelCard, other: ModelCard) -> bool:
    return Path(other.name).name.lower() in Path(model.name).name.lower()


def _config(model: ModelCard) -> dict[str, Any]:
    """Return the model's config.json, which is empty unless the file is on this machine."""
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    path: object = None
    if Path(model.name).is_absolute():
        path = str(Path(model.name, "config.json"))
    elif _is_on_hub(model):
        commit = model.revision.partition("+")[0]
        try:
            path = try_to_load_from_cache(model.name, "config.json", revision=commit)
        except HFValidationError:  # The name in a stored study may be any text.
            return {}
    return (read_json(Path(path), dict) or {}) if isinstance(path, str) else {}
