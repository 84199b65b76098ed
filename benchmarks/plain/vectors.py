"""Word vectors, one sentence at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch


def encode(model: Any, tokenizer: Any, words: Sequence[str]) -> np.ndarray:
    """Return the vectors as (layer, word, hidden). The tokenizer must know each piece's word."""
    inputs = tokenizer(list(words), is_split_into_words=True, return_tensors="pt")
    with torch.inference_mode():
        states = torch.cat(model(**inputs, output_hidden_states=True).hidden_states)
    owners = np.array([-1 if word is None else word for word in inputs.word_ids()])
    means = [states[:, owners == word].mean(dim=1) for word in range(len(words))]
    return torch.stack(means, dim=1).numpy()
