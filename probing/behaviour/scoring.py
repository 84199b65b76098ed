"""The bits of each word piece, in as few passes through the model as will do.

A decoder gives the probability of a piece after those before it. Sentences that begin alike share
that beginning, which is computed once. A masked model has no such probability. Its pseudo-surprisal
hides a piece together with the later pieces of its word (Kauf and Ivanova 2023, "word-l2r").
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from probing.encoders.pieces import TextPieces
from probing.errors import ProbingError

if TYPE_CHECKING:  # Pages read stored results through this package, and must not wait for torch.
    import torch

    from probing.encoders.language_model import LanguageModel

# A decoder's head reads every piece of a pass, and its output is as wide as the vocabulary.
_DECODER_PIECES_PER_PASS = 256
_MASKED_PIECES_PER_PASS = 768
_NATS_PER_BIT = math.log(2)

Ids = tuple[int, ...]


class _Target(NamedTuple):
    """A piece whose probability is wanted."""

    text: int  # the place of its text among those that are scored
    order: int  # its place among that text's own pieces
    piece: int


class _Pass(NamedTuple):
    inputs: dict[str, "torch.Tensor"]
    targets: dict[tuple[int, int], list[_Target]]  # by the row and place that predicts them


def why_too_long(model: "LanguageModel", pieces: TextPieces) -> str | None:
    """Say why the model cannot read a text of these pieces, or return None."""
    if len(pieces.ids) <= model.max_pieces:
        return None
    return (
        f"the sentence has {len(pieces.ids):,} word pieces, and {model.card.name} takes at most "
        f"{model.max_pieces:,}. Split it."
    )


def piece_bits(model: "LanguageModel", texts: Sequence[TextPieces]) -> list[np.ndarray]:
    """Return, for each text, the bits of the pieces at its `own_places`."""
    for number, pieces in enumerate(texts, start=1):
        reason = why_too_long(model, pieces)
        if reason:
            raise ProbingError(f"Sentence {number:,}: {reason}")
    if model.is_masked:
        passes = _masked_passes(texts, model.tokenizer.mask_token_id)
    elif model.takes_any_mask:
        passes = _branching_passes(texts, model)
    else:
        passes = _decoder_passes(texts)
    bits = [np.zeros(len(pieces.own_places)) for pieces in texts]
    for inputs, targets in passes:
        rows, places = zip(*targets, strict=True)
        log_probabilities = model.log_probabilities(inputs, rows, places)
        asked = [number for number, own in enumerate(targets.values()) for _ in own]
        wanted = [target for own in targets.values() for target in own]
        nats = -log_probabilities[asked, [target.piece for target in wanted]]
        for target, value in zip(wanted, nats.tolist(), strict=True):
            bits[target.text][target.order] = value / _NATS_PER_BIT
    if not all(np.isfinite(values).all() for values in bits):
        raise ProbingError(f"{model.card.name} gave NaN or infinite values. Check its weights.")
    return bits


def total_bits(model: "LanguageModel", texts: Sequence[str]) -> np.ndarray:
    """Return the bits of each whole text. Of a minimal pair, the model prefers the lower."""
    return np.array([bits.sum() for bits in piece_bits(model, list(map(model.cut, texts)))])


def _masked_passes(texts: Sequence[TextPieces], mask: int) -> Iterator[_Pass]:
    """Yield passes over masked copies. Two sentences that differ in one word share that copy."""
    for numbers in _by_length(texts):
        rows: dict[Ids, dict[int, list[_Target]]] = {}
        for number in numbers:
            pieces = texts[number]
            for order, place in enumerate(pieces.own_places):
                copy = _with_rest_of_word_masked(pieces, place, mask)
                target = _Target(number, order, pieces.ids[place])
                rows.setdefault(copy, {}).setdefault(place, []).append(target)
            # The copies grow with the square of the length, so few of them wait at a time.
            if len(rows) * len(pieces.ids) > 16 * _MASKED_PIECES_PER_PASS:
                yield from _passes_of_rows(rows, _MASKED_PIECES_PER_PASS)
                rows = {}
        yield from _passes_of_rows(rows, _MASKED_PIECES_PER_PASS)


def _with_rest_of_word_masked(pieces: TextPieces, place: int, mask: int) -> Ids:
    end = place + 1
    while end < len(pieces.ids) and pieces.word_ids[end] == pieces.word_ids[place]:
        end += 1
    return (*pieces.ids[:place], *[mask] * (end - place), *pieces.ids[end:])


def _decoder_passes(texts: Sequence[TextPieces]) -> Iterator[_Pass]:
    """Yield passes with a row for each sentence, which any decoder can read."""
    for numbers in _by_length(texts):
        rows: dict[Ids, dict[int, list[_Target]]] = {}
        for number in numbers:
            pieces = texts[number]
            for order, place in enumerate(pieces.own_places):
                # Nothing is asked after the last piece, so the model need not read it.
                row = rows.setdefault(tuple(pieces.ids[:-1]), {})
                row.setdefault(place - 1, []).append(_Target(number, order, pieces.ids[place]))
        yield from _passes_of_rows(rows, _DECODER_PIECES_PER_PASS)


def _by_length(texts: Sequence[TextPieces]) -> list[list[int]]:
    """Group the texts' places by their length, so that no row needs padding."""
    groups = defaultdict(list)
    for number, pieces in enumerate(texts):
        groups[len(pieces.ids)].append(number)
    return list(groups.values())


def _passes_of_rows(rows: dict[Ids, dict[int, list[_Target]]], room: int) -> Iterator[_Pass]:
    import torch

    all_ids = list(rows)
    if not all_ids:
        return
    step = max(1, room // len(all_ids[0]))
    for start in range(0, len(all_ids), step):
        batch = all_ids[start : start + step]
        targets = {
            (row, place): own for row, ids in enumerate(batch) for place, own in rows[ids].items()
        }
        yield _Pass({"input_ids": torch.tensor(batch)}, targets)


class _Branches:
    """Sentences as one row, in which each distinct beginning stands once.

    A piece keeps its position in its own sentence, and attends only to the pieces before it there.
    """

    def __init__(self) -> None:
        self._place_of: dict[tuple[int, int], int] = {}  # by the place before it, and the piece
        self._paths: list[list[int]] = []  # for each place, those of its sentence up to itself
        self._targets: dict[tuple[int, int], list[_Target]] = defaultdict(list)

    def __len__(self) -> int:
        return len(self._paths)

    def add(self, number: int, pieces: TextPieces) -> None:
        own_places = pieces.own_places
        path: list[int] = []
        for piece in pieces.ids[: own_places[-1]]:
            step = (path[-1] if path else -1, piece)
            if step not in self._place_of:
                self._place_of[step] = len(self._paths)
                self._paths.append([*path, len(self._paths)])
            path = self._paths[self._place_of[step]]
        for order, place in enumerate(own_places):
            self._targets[0, path[place - 1]].append(_Target(number, order, pieces.ids[place]))

    def as_pass(self, dtype: "torch.dtype") -> _Pass:
        import torch

        is_hidden = np.ones((len(self), len(self)), dtype=bool)
        for place, path in enumerate(self._paths):
            is_hidden[place, path] = False
        mask = torch.zeros(is_hidden.shape, dtype=dtype)
        mask.masked_fill_(torch.from_numpy(is_hidden), torch.finfo(dtype).min)
        inputs = {
            "input_ids": torch.tensor([[piece for _, piece in self._place_of]]),
            "position_ids": torch.tensor([[len(path) - 1 for path in self._paths]]),
            "attention_mask": mask[None, None],
        }
        return _Pass(inputs, self._targets)


def _branching_passes(texts: Sequence[TextPieces], model: "LanguageModel") -> Iterator[_Pass]:
    """Yield passes of one branching row each. Sorting brings equal beginnings together."""
    room = min(_DECODER_PIECES_PER_PASS, model.max_pieces)
    branches = _Branches()
    for number in sorted(range(len(texts)), key=lambda number: texts[number].ids):
        pieces = texts[number]
        if not pieces.own_places:
            continue
        if branches and len(branches) + len(pieces.ids) > room:
            yield branches.as_pass(model.dtype)
            branches = _Branches()
        branches.add(number, pieces)
    if branches:
        yield branches.as_pass(model.dtype)
