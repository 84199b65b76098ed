"""Which of a tokenizer's pieces belong to which word.

For vectors, words are joined with spaces and tokenized as running text, since byte-level tokenizers
cut a bare word differently from the same word after a space. Character offsets then lead back to
the words. For probabilities the text is cut as it was typed, since an added space changes them.
"""

from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import Any, NamedTuple

from probing.encoders.protocol import Words


class Pieces(NamedTuple):
    ids: list[int]
    of_word: list[list[int]]  # for each word, its positions in `ids`; never empty


class TextPieces(NamedTuple):
    """A text's pieces. Each list has a value for every piece."""

    ids: list[int]
    offsets: list[tuple[int, int]]  # the characters that it covers
    special: list[int]  # 1 for a token that the tokenizer added, such as a start token
    # The pieces of one word, as the tokenizer sees words, share a number.
    word_ids: list[int | None]

    @property
    def own_places(self) -> list[int]:
        """The places of the pieces that spell the text."""
        return [place for place, is_special in enumerate(self.special) if not is_special]

    def opened_by(self, start: int) -> "TextPieces":
        """Return the pieces with a start token first, unless they have one."""
        if self.special[:1] == [1]:
            return self
        return TextPieces(
            [start, *self.ids], [(0, 0), *self.offsets], [1, *self.special], [None, *self.word_ids]
        )


def cut_into_pieces(tokenizer: Any, words: Words, lent_start: int | None = None) -> Pieces:
    """Tokenize a sentence. `lent_start` stands in for a start token that the tokenizer lacks."""
    ids, offsets, special, _ = cut_text(tokenizer, " ".join(words))
    pieces = align_pieces(words, ids, offsets, special, stand_in=tokenizer.unk_token_id or 0)
    opening = tokenizer.bos_token_id if lent_start is None else lent_start
    if opening is not None and pieces.of_word and pieces.of_word[0][0] == 0:
        # A decoder's first position takes on huge activations; let a start token hold them.
        shifted = [[position + 1 for position in positions] for positions in pieces.of_word]
        return Pieces([opening, *pieces.ids], shifted)
    return pieces


def start_to_lend(tokenizer: Any, config: Any) -> int | None:
    """Return a start token for a tokenizer that would put a word first, as Qwen's does.

    It is the token that parts the model's training texts. The result is None if none is needed, or
    if none is found.
    """
    if tokenizer.bos_token_id is not None or cut_into_pieces(tokenizer, ["a"]).of_word[0][0]:
        return None
    ids = getattr(config, "bos_token_id", None), tokenizer.eos_token_id, tokenizer.pad_token_id
    reserved = tokenizer.added_tokens_decoder
    return next((each for each in ids if isinstance(each, int) and each in reserved), None)


def cut_text(tokenizer: Any, text: str) -> TextPieces:
    encoding = tokenizer(
        text,
        return_offsets_mapping=True,
        return_special_tokens_mask=True,
        split_special_tokens=True,  # a typed "[SEP]" is text
        truncation=False,
        verbose=False,
    )
    ids, offsets = encoding["input_ids"], encoding["offset_mapping"]
    special, word_ids = encoding["special_tokens_mask"], encoding.word_ids()
    # SentencePiece has "</s>" among its ordinary pieces too, and finds it all the same. Spell it.
    reserved = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
    for place in reversed(range(len(ids))):
        if ids[place] in reserved and not special[place]:
            letters = list(tokenizer.convert_ids_to_tokens(ids[place]))
            ids[place : place + 1] = tokenizer.convert_tokens_to_ids(letters)
            offsets[place : place + 1] = [offsets[place]] * len(letters)
            special[place : place + 1] = [0] * len(letters)
            word_ids[place : place + 1] = [word_ids[place]] * len(letters)
    return TextPieces(ids, offsets, special, word_ids)


def align_pieces(
    words: Words, ids: list[int], offsets: list[tuple[int, int]], special: list[int], stand_in: int
) -> Pieces:
    """Give each piece to the words that it overlaps; a piece of space alone goes to the next word.

    A word that the tokenizer drops (a zero-width space, say) gets the piece `stand_in`.
    """
    starts = [0, *accumulate(len(word) + 1 for word in words)][:-1]
    ends = [start + len(word) for start, word in zip(starts, words, strict=True)]
    pieces = Pieces([], [[] for _ in words])
    reached = 0

    def stand_in_for_words_before(stop: int) -> None:
        nonlocal reached
        for word in range(reached, stop):
            if not pieces.of_word[word]:
                pieces.of_word[word].append(len(pieces.ids))
                pieces.ids.append(stand_in)
        reached = max(reached, stop)

    text_positions = [position for position, flag in enumerate(special) if not flag]
    after_text = text_positions[-1] + 1 if text_positions else min(1, len(ids))
    for position in range(after_text):
        if not special[position]:
            start, end = offsets[position]
            first = min(bisect_right(ends, start), len(words) - 1)
            stand_in_for_words_before(first)
            for word in range(first, max(first + 1, bisect_left(starts, end))):
                pieces.of_word[word].append(len(pieces.ids))
        pieces.ids.append(ids[position])
    stand_in_for_words_before(len(words))
    pieces.ids.extend(ids[after_text:])
    return pieces
