"""A treebank's sentence as it was written: its tokens, each with the words that it stands for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from probing.annotate.parser.words import Word
from probing.corpus.conll import Block


class Token(NamedTuple):
    typed: str
    words: tuple[str, ...]  # several for a contraction
    space_after: bool


def tokens_of_block(block: Block) -> list[Token]:
    """A range such as `verlo`, whose words spell it, is so many tokens with no space between."""
    forms = [row.form for row in block.word_rows]
    tokens: list[Token] = []
    reached = 0
    for row in block.rows:
        ids = [int(number) for number in row.id.split("-") if "." not in row.id]
        if not ids or ids[-1] <= reached:
            continue
        words = tuple(forms[ids[0] - 1 : ids[-1]])
        reached = ids[-1]
        spaced = "SpaceAfter=No" not in row.misc.split("|")
        if "".join(words) == row.form:
            tokens += [Token(word, (word,), False) for word in words]
            tokens[-1] = tokens[-1]._replace(space_after=spaced)
        else:
            tokens.append(Token(row.form, words, spaced))
    return tokens


def tokens_of_words(words: Sequence[Word]) -> Iterator[Token]:
    starts = [index for index, word in enumerate(words) if word.written]
    for start, stop in zip(starts, [*starts[1:], len(words)], strict=True):
        forms = tuple(word.form for word in words[start:stop])
        yield Token(words[start].written, forms, words[stop - 1].space_after)


def text_of(tokens: Sequence[Token]) -> str:
    return "".join(token.typed + " " if token.space_after else token.typed for token in tokens)
