"""Word vectors from a transformer: at each layer, a word's pieces pooled."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any
from unicodedata import category

import numpy as np
import torch
from loky import cpu_count

from probing.encoders.architecture import is_decoder, states_up_to, text_config
from probing.encoders.attention import between_words, eager_attention
from probing.encoders.checkpoint import Checkpoint, find_tokenizer
from probing.encoders.in_memory import InMemory
from probing.encoders.language_model import LanguageModel, no_head
from probing.encoders.memory import check_memory
from probing.encoders.onednn import pack_weights, use_onednn
from probing.encoders.pieces import Pieces, cut_into_pieces, start_to_lend
from probing.encoders.predictor import Predictor
from probing.encoders.protocol import ModelCard, Words
from probing.encoders.quirks import USUAL_ARCHITECTURES, Quirks, check_layers, try_model
from probing.encoders.reading import PRECISIONS, ReadingOptions
from probing.errors import ProbingError
from probing.limits import MAX_WORDS

_PIECES_PER_BATCH = 512
_MOST_PADDING = 0.06
# These reserve the first two positions, and say so nowhere in their configuration.
_OFFSET_POSITIONS = frozenset({"roberta", "xlm-roberta", "camembert", "mpnet", "longformer"})


class TransformerEncoder:
    """Encodes sentences with a transformer, and is safe to share between threads.

    The weights load at the first `encode`, or on `load`.

    An unusual architecture is also loaded for a moment at the start, since its card depends on how
    it behaves.
    """

    runs_blocks = True

    def __init__(
        self,
        checkpoint: Checkpoint | InMemory,
        device: str = "cpu",
        reading: ReadingOptions | None = None,
    ) -> None:
        import transformers

        # Its load report lists the unused pre-training head, which alarms and does not matter.
        transformers.logging.set_verbosity_error()
        self.checkpoint = checkpoint
        self.device = device
        reading = reading or ReadingOptions()
        self.config = checkpoint.load_config()
        config = text_config(self.config, checkpoint.name)
        source = checkpoint
        if reading.tokenizer:
            source = find_tokenizer(reading.tokenizer, reading.tokenizer_revision)
            reading = replace(reading, tokenizer=source.name, tokenizer_revision=source.revision)
        self.tokenizer = source.load_tokenizer()
        _check_vocabulary(self.tokenizer, config, checkpoint.name, reading.tokenizer)
        start = None if reading.lends_start is False else start_to_lend(self.tokenizer, config)
        self._start = start if start is not None and is_decoder(self.config) else None
        self.reading = replace(reading, lends_start=self._start is not None)
        self._tokenizer_lock = threading.Lock()
        self._model_lock = threading.Lock()
        self._language_model: LanguageModel | None = None
        self._predictor: Predictor | None = None
        revision = self.reading.after(checkpoint.revision)
        layers = config.num_hidden_layers + 1
        self.card = ModelCard(checkpoint.name, revision, layers, config.hidden_size)
        positions = getattr(config, "max_position_embeddings", None) or 0
        if config.model_type in _OFFSET_POSITIONS:
            positions -= 2
        self.max_pieces = int(min(self.tokenizer.model_max_length, max(positions, 0) or np.inf))
        if self.runs_blocks and config.model_type not in USUAL_ARCHITECTURES:
            self.card = replace(self.card, revision="+".join([revision, *self.quirks.marks()]))
            del self.model  # a study's workers load their own, and need the memory

    @cached_property
    def model(self) -> Any:
        check_memory(self)
        return self._build().to(self.device)

    @cached_property
    def quirks(self) -> Quirks:
        """Ask for it only with the model's lock, or before the encoder is shared."""
        if not self.runs_blocks:
            return Quirks()
        ids = self.pieces(["a", "b", "a"]).ids
        return try_model(self.model, self.card, ids, self._pad, self.max_pieces)

    @property
    def _pad(self) -> int:
        """Padding goes on the right and is masked, so any id serves: GPT-2 has no pad token."""
        return self.tokenizer.pad_token_id or 0

    @cached_property
    def weight_bytes(self) -> int:
        return self.checkpoint.count_weights(self.config) * PRECISIONS[self.reading.precision]

    def _build(self) -> Any:
        return self._ready(self.checkpoint.load_model(self.reading.precision))

    def _ready(self, model: Any) -> Any:
        model.config.use_cache = False
        if self.device == "cpu":
            use_onednn(model)
        return model

    def _states(self, ids: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor, ...]:
        run = partial(self.model, input_ids=ids, attention_mask=mask, output_hidden_states=True)
        return self.quirks.layers(self.model, self.card.layers - 1, lambda: run().hidden_states)

    @cached_property
    def _can_stop(self) -> bool:
        """Whether what each block reads is its layer. Some models turn or pad it on the way."""
        ids = torch.tensor([self.pieces(["a", "a"]).ids], device=self.device)
        run = partial(self._states, ids, torch.ones_like(ids))
        read = states_up_to(self.card.layers - 2, self.model, self.card.layers - 1, run)
        return len(read) == self.card.layers - 1 and all(map(torch.equal, read, run()))

    def fetch(self) -> None:
        self.checkpoint.fetch()

    def load(self) -> None:
        with self._model_lock:
            _ = self.model, self.quirks

    def ready_for_a_class(self) -> None:
        """Prepare for short sentences that come one at a time, and leave the pages a core."""
        torch.set_num_threads(max(1, min(torch.get_num_threads(), cpu_count() - 1)))
        with self._model_lock:
            pack_weights(self.model)

    def language_model(self) -> LanguageModel:
        """Return the model with its own head for words, on the body that `encode` runs."""
        if self.card.name != self.checkpoint.name:  # a baseline that is made from it
            raise no_head(self.card.name)
        with self._model_lock:
            if not self._language_model:
                self._language_model = LanguageModel(self, self._model_lock, self._tokenizer_lock)
        return self._language_model

    def predictor(self) -> Predictor:
        model = self.language_model()
        with self._model_lock:
            if not self._predictor:
                self._predictor = Predictor(self, model)
        return self._predictor

    def pieces(self, words: Words) -> Pieces:
        with self._tokenizer_lock:
            return cut_into_pieces(self.tokenizer, words, self._start)

    def readable(self, words: Words) -> list[bool]:
        """For each word, whether its letters can be cut without the unknown piece.

        Only letters count, since a model that lacks curly quotes or emoji still reads the text.
        """
        cut = self.pieces([_letters_of(word) or word for word in words])
        unknown = self.tokenizer.unk_token_id
        return [all(cut.ids[place] != unknown for place in word) for word in cut.of_word]

    def refusal(self, words: Words) -> str | None:
        if len(words) > MAX_WORDS:
            return f"the sentence has {len(words)} words, over the limit of {MAX_WORDS}. Split it."
        return self._too_many(self.pieces(words))

    def encode(self, sentences: Sequence[Words]) -> list[np.ndarray]:
        return self.encode_up_to(sentences, self.card.layers - 1)

    def encode_up_to(self, sentences: Sequence[Words], layer: int) -> list[np.ndarray]:
        vectors: dict[int, np.ndarray] = {}
        for places, batch in self._in_batches(sentences):
            vectors.update(zip(places, self._encode_batch(batch, layer), strict=True))
        return [vectors[place] for place in range(len(sentences))]

    @cached_property
    def has_attention(self) -> bool:
        """Whether every block has heads, as many each, that attend from piece to piece.

        An unusual architecture is run on one short sentence to find out.
        """
        config = text_config(self.config, self.card.name)
        if not self.runs_blocks or not getattr(config, "num_attention_heads", None):
            return False
        if config.model_type in USUAL_ARCHITECTURES:
            return True
        cut = self.pieces(["a", "b", "a"])
        shapes = [getattr(layer, "shape", None) for layer in self._piece_attention([cut])]
        expected = (1, config.num_attention_heads, len(cut.ids), len(cut.ids))
        return shapes == [expected] * (self.card.layers - 1)

    def attend(self, sentences: Sequence[Words]) -> Iterator[tuple[int, np.ndarray]]:
        """Yield what `attention.attention_of` does. The model is free between batches."""
        for places, batch in self._in_batches(sentences):
            layers = torch.stack(self._piece_attention(batch), dim=1).float().cpu().numpy()
            for place, cut, between_pieces in zip(places, batch, layers, strict=True):
                yield place, between_words(between_pieces, cut)

    def _piece_attention(self, batch: list[Pieces]) -> tuple[torch.Tensor, ...]:
        """Return each layer's attention, as (sentence, head, piece, piece)."""
        ids, mask = self._padded(batch)
        with self._model_lock, eager_attention(self.model), torch.inference_mode():
            output = self.model(input_ids=ids, attention_mask=mask, output_attentions=True)
        return tuple(getattr(output, "attentions", None) or ())

    def _in_batches(self, sentences: Sequence[Words]) -> Iterator[tuple[list[int], list[Pieces]]]:
        """Yield each batch's places among the sentences, and its pieces."""
        pieces = [self.pieces(words) for words in sentences]
        for number, cut in enumerate(pieces, start=1):
            reason = self._too_many(cut)
            if reason:
                raise ProbingError(f"Sentence {number}: {reason}")
        if not pieces:
            return
        with self._model_lock:
            most_padding = _MOST_PADDING if self.quirks.ignores_padding else 0
        for places in _batches([len(cut.ids) for cut in pieces], most_padding):
            yield places, [pieces[place] for place in places]

    def _too_many(self, pieces: Pieces) -> str | None:
        if len(pieces.ids) <= self.max_pieces:
            return None
        return (
            f"the sentence has {len(pieces.ids)} word pieces, and {self.card.name} takes at most "
            f"{self.max_pieces}. Split it."
        )

    def _padded(self, batch: list[Pieces]) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the batch's ids and its mask, both as (sentence, piece)."""
        longest = max(len(cut.ids) for cut in batch)
        ids = np.full((len(batch), longest), self._pad, dtype=np.int64)
        mask = np.zeros_like(ids)
        for row, cut in enumerate(batch):
            ids[row, : len(cut.ids)] = cut.ids
            mask[row, : len(cut.ids)] = 1
        return torch.from_numpy(ids).to(self.device), torch.from_numpy(mask).to(self.device)

    def _encode_batch(self, batch: list[Pieces], top: int) -> list[np.ndarray]:
        ids, mask = self._padded(batch)
        longest = ids.shape[1]
        most_words = max(len(cut.of_word) for cut in batch)
        means = np.zeros((len(batch), most_words, longest), np.float32)
        for row, cut in enumerate(batch):
            for word, positions in enumerate(map(self.reading.pooled, cut.of_word)):
                means[row, word, positions] = 1 / len(positions)
        with self._model_lock, torch.inference_mode():
            run = partial(self._states, ids, mask)
            blocks = self.card.layers - 1
            stops = top < blocks and self._can_stop
            states = states_up_to(top, self.model, blocks, run) if stops else run()
            check_layers(states, self.card, top + 1 if stops else self.card.layers, longest)
            pooling = torch.from_numpy(means).to(self.device)
            pooled = torch.stack([pooling @ state.float() for state in states]).cpu().numpy()
        return [pooled[:, row, : len(cut.of_word)] for row, cut in enumerate(batch)]


def _letters_of(word: str) -> str:
    """Return the word's letters and combining marks, without its other characters."""
    return "".join(character for character in word if category(character)[0] in "LM")


def _check_vocabulary(tokenizer: Any, config: Any, model: str, named: str) -> None:
    """Refuse a tokenizer whose size does not fit the model's vocabulary.

    Another model's tokenizer would give vectors, and scores, of words that were never said.
    """
    pieces = tokenizer.vocab_size
    rows = getattr(config, "vocab_size", None)
    if not rows:
        return
    # A table is often padded to a round size.
    if pieces > rows or (named and rows - len(tokenizer) > max(128, 0.03 * rows)):
        message = (
            f"The tokenizer of {named or model} has {pieces:,} pieces, and the model {model} has "
            f"{rows:,}. Give the tokenizer that it was trained with."
        )
        if pieces < rows:
            message += " If this is it, save it beside the weights instead."
        raise ProbingError(message)


def _batches(lengths: list[int], most_padding: float = _MOST_PADDING) -> Iterator[list[int]]:
    """Yield batches of indices grouped by length, so that little is computed for padding."""
    batch: list[int] = []
    filled = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        padded = (len(batch) + 1) * lengths[index]
        padding = padded - filled - lengths[index]
        if batch and (padded > _PIECES_PER_BATCH or padding > most_padding * _PIECES_PER_BATCH):
            yield batch
            batch, filled = [], 0
        batch.append(index)
        filled += lengths[index]
    if batch:
        yield batch
