"""How a transformer reads words. It is written after the weights' revision, so caches, probes and
studies are keyed by it, and a worker rebuilds an encoder from a name and a revision alone.

>>> ReadingOptions(pooling="last", precision="bfloat16").after("1f2e")
'1f2e+last+bfloat16'
>>> ReadingOptions.of("1f2e+last+bfloat16").describe()
'last piece, bfloat16'
"""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote, unquote

from probing.encoders.names import describe
from probing.errors import ProbingError, shorten

# Which of a word's pieces are averaged.
POOLINGS = {"mean": slice(None), "first": slice(1), "last": slice(-1, None)}
PRECISIONS = {"float32": 4, "bfloat16": 2}  # bytes a weight
_START = "start"
_TOKENIZER = "tokenizer="


@dataclass(frozen=True)
class ReadingOptions:
    pooling: str = "mean"
    precision: str = "float32"
    tokenizer: str = ""  # a hub name or a folder; empty for the model's own
    tokenizer_revision: str = ""
    # Whether a decoder whose tokenizer has no start token is lent one. None: if it needs one.
    lends_start: bool | None = None

    def __post_init__(self) -> None:
        for what, choices in (("pooling", POOLINGS), ("precision", PRECISIONS)):
            value = getattr(self, what)
            if not isinstance(value, str) or value not in choices:
                raise ProbingError(
                    f"There is no {what} {shorten(str(value))}. Choose from: {', '.join(choices)}."
                )

    @classmethod
    def of(cls, revision: str) -> "ReadingOptions":
        """Return the reading that a model card's revision records."""
        marks = revision.split("+")[1:]
        given = [mark.removeprefix(_TOKENIZER) for mark in marks if mark.startswith(_TOKENIZER)]
        tokenizer, _, tokenizer_revision = "".join(given[:1]).partition("@")
        return cls(
            next((mark for mark in marks if mark in POOLINGS), cls.pooling),
            next((mark for mark in marks if mark in PRECISIONS), cls.precision),
            unquote(tokenizer, errors="surrogateescape"),
            tokenizer_revision,
            _START in marks,
        )

    def after(self, revision: str) -> str:
        """Return the revision with this reading's marks after it. The usual reading adds none."""
        marks = list(self._unusual().values())
        if self.lends_start:
            marks.append(_START)
        if self.tokenizer:
            name = quote(self.tokenizer, errors="surrogateescape")
            marks.append(f"{_TOKENIZER}{name}@{self.tokenizer_revision}")
        return "+".join([revision, *marks])

    def options(self) -> list[str]:
        """Return the command-line words that ask for this reading."""
        values = self._unusual()
        if self.tokenizer:
            values["tokenizer"] = self.tokenizer
        return [word for name, value in values.items() for word in (f"--{name}", value)]

    def describe(self) -> str:
        """Describe the reading for a legend or a message. The usual reading gives no text."""
        values = self._unusual().values()
        parts = [f"{value} piece" if value in POOLINGS else value for value in values]
        if self.tokenizer:
            parts.append(f"tokenizer {describe(self.tokenizer)}")
        return ", ".join(parts)

    def pooled(self, positions: Sequence[int]) -> Sequence[int]:
        """Return the positions of those pieces of a word whose mean is its vector."""
        return positions[POOLINGS[self.pooling]]

    def _unusual(self) -> dict[str, str]:
        values = {"pooling": self.pooling, "precision": self.precision}
        return {
            name: value for name, value in values.items() if value != getattr(ReadingOptions, name)
        }
