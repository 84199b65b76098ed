"""A model and a tokenizer that are already loaded, in the place of a checkpoint."""

import copy
from dataclasses import dataclass
from typing import Any

import torch

from probing.encoders.architecture import text_body
from probing.encoders.checkpoint import is_usable
from probing.errors import ProbingError


@dataclass(frozen=True)
class InMemory:
    """Both are left as they were found: an encoder works on copies, which share the weights."""

    name: str
    revision: str  # it must change whenever the weights or the tokenizer do, and hold no "+"
    model: Any
    tokenizer: Any

    def fetch(self) -> None:
        pass

    def load_config(self) -> Any:
        return self.model.config

    def load_tokenizer(self) -> Any:
        if not is_usable(self.tokenizer):
            raise ProbingError(
                "The tokenizer must give character offsets: load it with AutoTokenizer."
            )
        return copy.deepcopy(self.tokenizer)

    def load_model(self, precision: str = "float32") -> Any:
        return _sharing_weights(text_body(self.model), precision)

    def load_with_head(self, auto_class: Any, precision: str = "float32") -> Any | None:
        predicts_words = self.model.get_output_embeddings() is not None
        return _sharing_weights(self.model, precision) if predicts_words else None


def _sharing_weights(model: Any, precision: str) -> Any:
    dtype = getattr(torch, precision)
    stand_ins = {
        id(weights): torch.nn.Parameter(weights.detach().to(dtype), requires_grad=False)
        for weights in model.parameters()
    }
    return copy.deepcopy(model, stand_ins).eval()
