"""A model and a tokenizer that are already loaded, in the place of a checkpoint."""

import copy
import hashlib
import json
from typing import Any

import torch

from probing.encoders.architecture import text_body
from probing.encoders.checkpoint import is_usable
from probing.encoders.names import GIVEN, describe
from probing.errors import ProbingError

# These change as a model is saved, trained or called, and leave its vectors as they are.
_INCIDENTAL = {"_name_or_path", "architectures", "dtype", "transformers_version", "use_cache"}
_INCIDENTAL |= {"problem_type", "padding", "truncation"}


class InMemory:
    """A loaded model and its tokenizer, which stand in for a checkpoint.

    Both are left as they were found: an encoder works on copies, which share the weights.
    """

    def __init__(self, model: Any, tokenizer: Any) -> None:
        from transformers import PreTrainedModel

        if not isinstance(model, PreTrainedModel):
            raise ProbingError(
                f"The model cannot be of type {type(model).__name__}. Give a name, a folder, or a "
                "transformers model with no wrapper (for PEFT, after merge_and_unload()). For any "
                "other model, give its vectors."
            )
        if tokenizer is None:
            raise ProbingError("A loaded model needs its tokenizer. Add tokenizer=.")
        if any(each.is_meta or not each.is_floating_point() for each in model.parameters()):
            raise ProbingError(
                "The model's weights are quantised, or not in memory. Load them whole, or give "
                "its vectors."
            )
        self._model = model
        self._tokenizer = tokenizer
        self.device = str(model.device)
        self.name = f"{GIVEN}:{describe(model.name_or_path) or type(model).__name__}"
        self.revision = _digest(text_body(model), tokenizer)

    def fetch(self) -> None:
        pass

    def count_weights(self, config: Any) -> int:
        return 0  # The weights are shared with the caller's model.

    def load_config(self) -> Any:
        return self._model.config

    def load_tokenizer(self) -> Any:
        return copy.deepcopy(self._tokenizer)

    def load_model(self, precision: str = "float32") -> Any:
        return _sharing_weights(text_body(self._model), precision)

    def load_with_head(self, auto_class: Any, precision: str = "float32") -> Any | None:
        """Return the model with its head for words, or None if it was loaded without one."""
        if self._model.get_output_embeddings() is None:
            return None
        return _sharing_weights(self._model, precision)


def _sharing_weights(model: Any, precision: str) -> Any:
    dtype = getattr(torch, precision)
    shared = {
        id(weights): torch.nn.Parameter(weights.detach().to(dtype), requires_grad=False)
        for weights in model.parameters()
    }
    return copy.deepcopy(model, shared).eval()


def checked_tokenizer(tokenizer: Any) -> Any:
    if not hasattr(tokenizer, "backend_tokenizer") or not is_usable(tokenizer):
        raise ProbingError(
            f"The tokenizer cannot be of type {type(tokenizer).__name__}. Give a name, a folder, "
            "or one from AutoTokenizer that gives character offsets."
        )
    return tokenizer


def _digest(body: Any, tokenizer: Any) -> str:
    content = hashlib.sha256()
    for settings in (body.config.to_dict(), json.loads(tokenizer.backend_tokenizer.to_str())):
        lasting = {key: settings[key] for key in sorted(settings.keys() - _INCIDENTAL)}
        content.update(json.dumps(lasting, default=str).encode())
    for name, weights in body.state_dict().items():
        content.update(f"{name} {weights.dtype}".encode())
        content.update(weights.cpu().contiguous().flatten().view(torch.uint8).numpy())
    return content.hexdigest()[:20]
