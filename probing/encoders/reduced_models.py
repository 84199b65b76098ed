"""A transformer less something: its layers, or its training."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch

from probing.encoders.architecture import text_body
from probing.encoders.checkpoint import Checkpoint
from probing.encoders.protocol import Words, derived_card
from probing.encoders.reading import ReadingOptions
from probing.encoders.transformer import TransformerEncoder
from probing.storage import derive_seed


class InputEmbeddings(TransformerEncoder):
    """A word's rows in the embedding table, pooled. No position is added."""

    runs_blocks = False

    def __init__(
        self, checkpoint: Checkpoint, device: str = "cpu", reading: ReadingOptions | None = None
    ) -> None:
        super().__init__(checkpoint, device, reading)
        width = getattr(self.config, "embedding_size", None) or self.card.width
        self.card = replace(derived_card("embeddings", self.card), layers=1, width=width)

    def known(self, words: Words) -> list[bool]:
        cut = self.pieces(words)
        unknown = self.tokenizer.unk_token_id
        return [all(cut.ids[place] != unknown for place in word) for word in cut.of_word]

    def _build(self) -> Any:
        return self.checkpoint.load_model(self.reading.precision).get_input_embeddings()

    def _states(self, ids: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return (self.model(ids),)


class Untrained(TransformerEncoder):
    """The same architecture and tokenizer, with the random weights that training starts from."""

    def __init__(
        self, checkpoint: Checkpoint, device: str = "cpu", reading: ReadingOptions | None = None
    ) -> None:
        super().__init__(checkpoint, device, reading)
        self.card = derived_card("untrained", self.card)

    def fetch(self) -> None:
        pass

    def _build(self) -> Any:
        from transformers import AutoModel

        dtype = getattr(torch, self.reading.precision)
        model = text_body(AutoModel.from_config(self.config, dtype=dtype, trust_remote_code=False))
        deviation = getattr(model.config, "initializer_range", 0.02)
        # A stored probe must meet the same weights on every machine and in every later version.
        # NumPy promises that of RandomState; torch and transformers promise nothing.
        for name, weights in model.named_parameters():
            if weights.dim() > 1:
                stream = np.random.RandomState(derive_seed(name) % 2**32)
                weights.data.copy_(torch.from_numpy(stream.normal(0, deviation, weights.shape)))
            elif name.endswith("bias"):
                weights.data.zero_()
        return self._ready(model.eval())
