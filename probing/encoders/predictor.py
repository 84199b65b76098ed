"""Word probabilities from a model's own head, from hidden states that may have been edited.

A masked model fills a blank. A decoder sees only the words before it, and predicts the next.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch

from probing.encoders.architecture import blocks_of
from probing.encoders.language_model import Body, LanguageModel
from probing.encoders.pieces import Pieces
from probing.encoders.protocol import Words
from probing.errors import ProbingError, shorten

_PIECES_PER_BATCH = 768
_STAND_IN = "a"  # holds a blank's place while the text is cut into pieces


class Prompt(NamedTuple):
    ids: tuple[int, ...]
    of_word: tuple[tuple[int, ...], ...]  # of each word that the model sees, the positions pooled
    asked: int  # the position whose state gives the prediction


class Predictor:
    """Predicts words with a model's own head.

    It is safe to share between threads: its hooks exist only while it holds the body's lock.
    """

    def __init__(self, encoder: Body, model: LanguageModel) -> None:
        self.card = encoder.card
        self.is_masked = model.is_masked
        self.spelling = model.spelling
        self._lock = model.lock
        self._max_pieces = encoder.max_pieces
        self._tokenizer = encoder.tokenizer
        self._cut = encoder.pieces
        self._reading = encoder.reading
        self._quirks = encoder.quirks
        self._whole = model.whole
        self._body = model.body
        self._device = model.device
        self._dtype = model.dtype
        self._blocks = blocks_of(encoder.model, self.card.layers - 1)
        if not self._blocks:
            raise _cannot_edit(self.card.name)

    def prompt(self, words: Words, blank: int) -> Prompt:
        """Return the prompt that asks for the word at the index `blank`."""
        cut = self._cut([*words[:blank], _STAND_IN, *words[blank + 1 :]])
        first, last = cut.of_word[blank][0], cut.of_word[blank][-1]
        # A tokenizer may give the space before the stand-in a piece of its own.
        ids = [*cut.ids[: first + 1], *cut.ids[last + 1 :]]
        removed = last - first
        of_word = []
        for word, places in enumerate(cut.of_word):
            if word == blank:
                of_word.append([first])
            else:
                of_word.append([place - removed if place > last else place for place in places])
        return self._asking(Pieces(ids, of_word), first)

    def contrast(self, first: Words, second: Words) -> tuple[Prompt, int, int] | None:
        """Return the prompt for the one piece in which two sentences differ, and both pieces.

        Return None if they differ in any other way, or if the model cannot be asked for that piece.
        """
        one, other = self._cut(first), self._cut(second)
        pairs = zip(one.ids, other.ids, strict=False)
        places = [place for place, (one_id, other_id) in enumerate(pairs) if one_id != other_id]
        if len(one.ids) != len(other.ids) or len(places) != 1 or len(one.ids) > self._max_pieces:
            return None
        pieces = one.ids[places[0]], other.ids[places[0]]
        if self._tokenizer.unk_token_id in pieces or not (self.is_masked or places[0]):
            return None
        return self._asking(one, places[0]), *pieces

    def piece(self, words: Words, blank: int, candidate: str) -> int:
        """Return the id of the candidate's one piece, as it would stand in the blank."""
        cut = self._cut([*words[:blank], candidate])
        ids = [cut.ids[position] for position in cut.of_word[-1]]
        if len(ids) > 1 or ids[0] == self._tokenizer.unk_token_id:
            fault = f"cuts it into {len(ids)} pieces" if len(ids) > 1 else "does not know it"
            raise ProbingError(
                f"{shorten(candidate)} cannot fill the blank: the model {fault}, and a blank holds "
                "one. Choose a commoner word."
            )
        return ids[0]

    def states(self, prompts: Sequence[Prompt]) -> np.ndarray:
        """Return the hidden states of prompts of one length, as (layer, prompt, piece, hidden)."""
        ids = torch.tensor([prompt.ids for prompt in prompts], device=self._device)
        with self._lock, torch.inference_mode():
            run = partial(self._body, input_ids=ids, output_hidden_states=True)
            blocks = len(self._blocks)
            states = self._quirks.layers(self._body, blocks, lambda: run().hidden_states)
            return torch.stack(states).float().cpu().numpy()

    def predict(
        self, prompts: Sequence[Prompt], layer: int, states: np.ndarray, pieces: Any = None
    ) -> np.ndarray:
        """Return the log-probabilities, (prompt, vocabulary), had the layer held these states.

        `states` is (prompt, piece, hidden). The layers below are not run again for each prompt.
        `pieces` keeps only some of the vocabulary: the same for all, or a row for each prompt.
        """
        step = max(1, _PIECES_PER_BATCH // states.shape[1])
        parts = []
        for start in range(0, len(prompts), step):
            batch = slice(start, start + step)
            part = self._predict(prompts[batch], layer, states[batch])
            if pieces is not None:
                wanted = np.broadcast_to(pieces, (len(prompts), np.shape(pieces)[-1]))
                part = np.take_along_axis(part, wanted[batch], axis=1)
            parts.append(part)
        return np.concatenate(parts)

    def _predict(self, prompts: Sequence[Prompt], layer: int, states: np.ndarray) -> np.ndarray:
        # One prompt leads the way up to the layer: its positions and masks suit every row.
        ids = torch.tensor([prompts[0].ids], device=self._device)
        edited = torch.from_numpy(states).to(self._device, self._dtype)
        with self._lock, torch.inference_mode(), self._hooks(layer, edited, prompts):
            try:
                logits = self._whole(input_ids=ids, use_cache=False).logits
            except (RuntimeError, ValueError) as error:
                if "memory" in str(error):
                    raise
                raise _cannot_edit(self.card.name) from error
            return logits[:, 0].float().log_softmax(dim=-1).cpu().numpy()

    @contextmanager
    def _hooks(self, layer: int, states: torch.Tensor, prompts: Sequence[Prompt]) -> Iterator[None]:
        def substitute(block: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
            if args:
                return (states, *args[1:]), options
            return args, options | {"hidden_states": states}

        def keep_what_is_asked(body: Any, args: Any, output: Any) -> None:
            last = states if layer == len(self._blocks) else output.last_hidden_state
            asked = [prompt.asked for prompt in prompts]
            output.last_hidden_state = last[range(len(prompts)), asked, None]

        with ExitStack() as hooks:
            for block in self._blocks[layer : layer + 1]:
                hooks.enter_context(block.register_forward_pre_hook(substitute, with_kwargs=True))
            hooks.enter_context(self._body.register_forward_hook(keep_what_is_asked))
            yield

    def _asking(self, cut: Pieces, position: int) -> Prompt:
        if len(cut.ids) > self._max_pieces:
            raise ProbingError(
                f"The sentence has {len(cut.ids)} word pieces, and {self.card.name} takes at most "
                f"{self._max_pieces}. Shorten it."
            )
        if self.is_masked:
            ids = *cut.ids[:position], self._tokenizer.mask_token_id, *cut.ids[position + 1 :]
            return Prompt(ids, self._pooled(cut.of_word), position)
        if not position:
            raise ProbingError(
                f"{self.card.name} reads from the left: put a word before the blank."
            )
        seen = (tuple(place for place in places if place < position) for places in cut.of_word)
        return Prompt(tuple(cut.ids[:position]), self._pooled(filter(None, seen)), position - 1)

    def _pooled(self, of_word: Iterable[Sequence[int]]) -> tuple[tuple[int, ...], ...]:
        return tuple(tuple(self._reading.pooled(places)) for places in of_word)


def _cannot_edit(name: str) -> ProbingError:
    return ProbingError(
        f"The layers of {name} cannot be edited one at a time. Choose a model that is built like "
        "BERT, RoBERTa, GPT-2 or Llama."
    )
