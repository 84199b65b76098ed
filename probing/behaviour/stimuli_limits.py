"""How large an experiment a shared server runs. On one's own machine there is no such limit."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from probing.corpus.reading import split_lines
from probing.errors import ProbingError

if TYPE_CHECKING:
    from probing.encoders.language_model import LanguageModel

SHARED_BYTES = 2**20
SHARED_ROWS = 400
SHARED_CHARACTERS = 40_000  # of all sentences together
# A masked model reads a sentence once for each of its pieces, so its work grows with the square.
SHARED_MASKED_PIECES_READ = 50_000
SHARED_MASKED_LENGTH = 64  # pieces of one sentence
SHARED_DECODER_PIECES_READ = 15_000
SHARED_LIMIT = (
    f"This shared server runs up to {SHARED_ROWS} sentences, with {SHARED_CHARACTERS:,} characters "
    "in all. A model that fills in blanks, such as BERT, takes about 200 sentences of 12 words, "
    "or 50 of 25."
)
_WAY_OUT = "Upload fewer items, or use the `probing stimuli` command on your own machine."


def check_shared_lines(text: str) -> None:
    """Refuse a file that is far too long, before its cells are read."""
    filled = sum(1 for line in split_lines(text) if line.strip(' \t,;|"'))
    if filled > 2 * SHARED_ROWS:
        raise ProbingError(
            f"The file has {filled:,} lines, and this server runs up to {SHARED_ROWS} sentences. "
            + _WAY_OUT
        )


def check_shared_size(sentences: Sequence[str]) -> None:
    """Refuse a table that is too large for any model, before its sentences are split."""
    characters = sum(map(len, sentences))
    if len(sentences) > SHARED_ROWS or characters > SHARED_CHARACTERS:
        raise ProbingError(
            f"The table has {len(sentences):,} sentences with {characters:,} characters, and this "
            f"server's limits are {SHARED_ROWS} and {SHARED_CHARACTERS:,}. {_WAY_OUT}"
        )


def pieces_read(model: "LanguageModel", text: str) -> int:
    """Return how many word pieces go through the model when it scores this text."""
    pieces = model.cut(text)
    return len(pieces.ids) * len(pieces.own_places) if model.is_masked else len(pieces.ids)


def why_too_long_to_share(model: "LanguageModel", text: str) -> str | None:
    length = len(model.cut(text).own_places)
    if not model.is_masked or length <= SHARED_MASKED_LENGTH:
        return None
    return (
        f"the sentence has {length:,} word pieces, and on this server a model that fills in blanks "
        f"takes {SHARED_MASKED_LENGTH}. Shorten it, or choose a model that reads from the left."
    )


def check_shared_work(model: "LanguageModel", sentences: Sequence[str]) -> None:
    limit = SHARED_MASKED_PIECES_READ if model.is_masked else SHARED_DECODER_PIECES_READ
    work = sum(pieces_read(model, text) for text in sentences)
    if work > limit:
        raise ProbingError(
            f"With this model, the server runs about {len(sentences) * limit // work:,} sentences "
            f"of this length, and the table has {len(sentences):,}. {_WAY_OUT}"
        )
