"""The two parsers that ship, and how well each language fares. Nothing here imports spaCy."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from probing.corpus.language import ENGLISH, MANY, UNKNOWN, Language
from probing.encoders.pool import DEFAULT_CARD, MULTILINGUAL_CARD
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.folders import ASSETS

LANGUAGES_FILE = "languages.json"
_POOR_SPLITTING = 0.99
_STRAY_SHARE = 0.1


@dataclass(frozen=True)
class ShippedParser:
    folder: Path
    card: ModelCard  # the model whose vectors it reads
    language: Language
    command: str  # that trains it


ENGLISH_ONLY = ShippedParser(
    ASSETS / "parser",
    DEFAULT_CARD,
    ENGLISH,
    "python -m tools.parser.train --out assets/parser",
)
MULTILINGUAL = ShippedParser(
    ASSETS / "parser" / "multilingual",
    MULTILINGUAL_CARD,
    MANY,
    "python -m tools.parser.train_multilingual --out assets/parser/multilingual",
)
PARSERS = ENGLISH_ONLY, MULTILINGUAL


class Accuracy(NamedTuple):
    """The multilingual parser's scores on the raw text of one language's test sentences."""

    uas: float
    words: float


def parser_for(languages: Sequence[Language]) -> ShippedParser:
    """Choose by the sentences' languages. A few that look foreign cost English no download."""
    foreign = sum(language != ENGLISH for language in languages)
    return MULTILINGUAL if foreign > _STRAY_SHARE * len(languages) else ENGLISH_ONLY


@cache
def measured_languages() -> dict[Language, Accuracy]:
    file = MULTILINGUAL.folder / LANGUAGES_FILE
    try:
        raw = {code: row["test"]["raw_text"] for code, row in json.loads(file.read_bytes()).items()}
        return {Language(code): Accuracy(row["uas"], row["words"]) for code, row in raw.items()}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ProbingError(f"Cannot read {file} ({error}). Install Parsescope again.") from error


def cautions(language: Language) -> Iterator[str]:
    """What to know before trusting the multilingual parser in this language."""
    accuracy = measured_languages().get(language)
    if not accuracy:
        yield (
            f"This text is taken to be in {language.name}, which is not one of the "
            f"{len(measured_languages())} languages that the parser learned. The multilingual "
            "model reads it all the same, but its accuracy there is unmeasured. Only spaces and "
            "punctuation part its words."
        )
    elif accuracy.words < _POOR_SPLITTING:
        yield (
            f"About {1 - accuracy.words:.0%} of {language.name} words are split wrongly. A space "
            "always parts two words. To let spaces alone decide, set the language to Other "
            f"(--language {UNKNOWN.code} in a command)."
        )
