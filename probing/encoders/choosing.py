"""Which model suits a corpus: the default for its language, and whether a model can read it."""

from collections.abc import Sequence

from probing.corpus.language import ENGLISH, Language
from probing.encoders.names import DEFAULT_MODEL, MULTILINGUAL_MODEL, built_on, source_of
from probing.encoders.protocol import Encoder, Words
from probing.errors import ProbingError

# A tokenizer can spell any word of a language that it knows. A table always lacks the rare ones.
_MOST_UNKNOWN_TO_A_TOKENIZER = 0.05
_MOST_UNKNOWN_TO_A_TABLE = 0.3
_TABLES = ("static", "spacy")
_SENTENCES_SAMPLED = 2000


def default_model(language: str) -> str:
    """The model for a corpus in this language, which is given by its ISO 639 code.

    >>> default_model("en"), default_model("zh")
    ('google-bert/bert-base-uncased', 'google-bert/bert-base-multilingual-cased')
    """
    return DEFAULT_MODEL if Language.of(language) == ENGLISH else MULTILINGUAL_MODEL


def model_for(language: str, asked: str | None) -> str:
    """The model that was asked for, with the language's default wherever none is named."""
    default = default_model(language)
    return default if asked is None else built_on(asked, default)


def unreadable_share(encoder: Encoder, sentences: Sequence[Words]) -> float:
    """The share of words that hold the unknown piece, or that have no vector in a table.

    Words with no letter are not counted.
    """
    readable = getattr(getattr(encoder, "static", encoder), "readable", None)
    if readable is None:
        return 0.0
    stride = len(sentences) // _SENTENCES_SAMPLED + 1
    verdicts = [
        is_readable
        for words in sentences[::stride]
        for word, is_readable in zip(words, readable(words), strict=True)
        if any(map(str.isalpha, word))
    ]
    return verdicts.count(False) / max(len(verdicts), 1)


def check_can_read(
    encoder: Encoder, sentences: Sequence[Words], corpus: str, allowed: bool
) -> str | None:
    """Refuse a model that knows too few of the corpus's words. If `allowed`, return a notice."""
    share = unreadable_share(encoder, sentences)
    prefix, source = source_of(encoder.card.name)
    limit = _MOST_UNKNOWN_TO_A_TABLE if prefix in _TABLES else _MOST_UNKNOWN_TO_A_TOKENIZER
    if share <= limit:
        return None
    fault = (
        f"{encoder.card.name} cannot read {corpus}: {share:.0%} of the words are unknown to it, "
        "in whole or in part."
    )
    if allowed:
        return f"{fault} The scores say little about what the model knows."
    remedy = "Choose a model of the corpus's language"
    if source != MULTILINGUAL_MODEL:
        remedy += f", such as {MULTILINGUAL_MODEL}"
    raise ProbingError(
        f"{fault} {remedy} (--allow-unknown-words in a command, or allow_unknown_words=True in "
        "Python, goes on all the same)."
    )
