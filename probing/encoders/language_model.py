"""A model with its own head for words, on the same body that gives the probes their vectors."""

import threading
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Protocol

import torch

from probing.encoders.architecture import text_body
from probing.encoders.onednn import use_onednn
from probing.encoders.pieces import Pieces, TextPieces, cut_text, start_to_lend
from probing.encoders.protocol import ModelCard, Words
from probing.encoders.quirks import Quirks
from probing.encoders.reading import ReadingOptions
from probing.errors import ProbingError

# These decoders take each piece's position and what it may attend to from their caller.
_TAKE_ANY_MASK = frozenset({"gpt2", "gpt_neox", "llama", "mistral", "qwen2", "qwen3"})


class Body(Protocol):
    """What a language model uses of the encoder whose model it puts a head on."""

    card: ModelCard
    checkpoint: Any
    config: Any
    tokenizer: Any
    reading: ReadingOptions
    max_pieces: int

    @property
    def model(self) -> Any: ...

    @property
    def quirks(self) -> Quirks: ...

    def pieces(self, words: Words) -> Pieces: ...


def no_head(name: str) -> ProbingError:
    return ProbingError(
        f"{name} has no trained head that predicts words, so choose a masked language model or a "
        "decoder that was saved with its head."
    )


class LanguageModel:
    """Gives the probabilities of word pieces. A masked model fills blanks, and a decoder goes on.

    It is safe to share between threads: its hooks exist only while it holds the body's lock.
    """

    def __init__(self, encoder: Body, lock: threading.Lock, tokenizer_lock: threading.Lock) -> None:
        import transformers

        self.card = encoder.card
        self.max_pieces = encoder.max_pieces
        self.tokenizer = encoder.tokenizer
        self.lock = lock
        self._tokenizer_lock = tokenizer_lock
        config = self._config = encoder.config
        self.is_masked = (
            type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
            and self.tokenizer.mask_token_id is not None
            and not getattr(config, "is_decoder", False)
        )
        is_decoder = type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
        if config.is_encoder_decoder or not (self.is_masked or is_decoder):
            raise no_head(self.card.name)
        body = encoder.model
        class_name = "AutoModelForMaskedLM" if self.is_masked else "AutoModelForCausalLM"
        auto_class = getattr(transformers, class_name)
        whole = encoder.checkpoint.load_with_head(auto_class, encoder.reading.precision)
        if not whole:
            raise no_head(self.card.name)
        self.whole = _with_body(whole, body)
        self.body = getattr(body, "decoder", body)  # OPT's head calls that part directly.
        self.device = body.device
        self.dtype = getattr(torch, encoder.reading.precision)

    @property
    def takes_any_mask(self) -> bool:
        """Whether it is a decoder that can read several sentences as one branching row."""
        has_window = getattr(self._config, "sliding_window", None)  # A mask would override it.
        attention = self.body.config._attn_implementation
        is_known = self._config.model_type in _TAKE_ANY_MASK and attention in ("sdpa", "eager")
        return is_known and not has_window

    def cut(self, text: str) -> TextPieces:
        """Cut the text as it stands. A decoder gets a start token, to predict the first word."""
        with self._tokenizer_lock:
            pieces = cut_text(self.tokenizer, text)
            if self.is_masked or pieces.special[:1] == [1]:
                return pieces
            return pieces.opened_by(self._start)

    @cached_property
    def _start(self) -> int:
        start = self.tokenizer.bos_token_id
        if start is None:
            start = start_to_lend(self.tokenizer, self._config)
        if start is None:
            raise ProbingError(
                f"The tokenizer of {self.card.name} has no token that starts or ends a text, so "
                "the first word would have no probability. Set its bos_token and save it again."
            )
        return start

    def log_probabilities(
        self, inputs: Mapping[str, torch.Tensor], rows: Sequence[int], places: Sequence[int]
    ) -> torch.Tensor:
        """Run the model, and return (asked, vocabulary) natural logarithms.

        The head is as costly as several layers, so it reads only the places that are asked for.
        """

        def keep_what_is_asked(body: Any, args: Any, output: Any) -> None:
            output.last_hidden_state = output.last_hidden_state[list(rows), list(places)][None]

        on_device = {name: values.to(self.device) for name, values in inputs.items()}
        with self.lock, torch.inference_mode():
            with self.body.register_forward_hook(keep_what_is_asked):
                logits = self.whole(**on_device, use_cache=False).logits
            return logits[0].float().log_softmax(dim=-1)

    def decode(self, pieces: Sequence[int]) -> str:
        with self._tokenizer_lock:
            return self.tokenizer.decode(list(pieces), clean_up_tokenization_spaces=False)

    def spelling(self, piece: int) -> str:
        with self._tokenizer_lock:
            text = self.tokenizer.decode([piece]).strip()
            return text or self.tokenizer.convert_ids_to_tokens(piece)


def _with_body(whole: Any, body: Any) -> Any:
    """Put the head on the encoder's own body, and let go of the body that was loaded with it."""
    output = whole.get_output_embeddings()
    if output is not None and output.weight is whole.get_input_embeddings().weight:
        output.weight = body.get_input_embeddings().weight
    own = text_body(whole)
    whole.set_submodule(next(name for name, part in whole.named_modules() if part is own), body)
    if body.device.type == "cpu":
        use_onednn(whole)
    return whole.to(body.device)
