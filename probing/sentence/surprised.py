"""Surprisal for the command and the API: from what the user gave to a result for each sentence."""

from collections.abc import Iterator, Sequence
from typing import Any

from probing.behaviour.surprisal import Surprisal, surprisals, why_no_model_scores, why_unscorable
from probing.behaviour.typed import TypedText, typed_sentences, typed_text
from probing.corpus.formats import is_prose
from probing.corpus.language import Language
from probing.corpus.reading import Skipped
from probing.encoders.loading import language_model_of
from probing.errors import ProbingError
from probing.sentence.models import using_model

# Enough to fill the model's passes, and few enough that a long file's results come as it is read.
_SENTENCES_AT_A_TIME = 512


def sentences_of_text(text: str, language: Language | None = None) -> list[TypedText]:
    if not is_prose(text):
        raise ProbingError(
            "Surprisal is of text as people type it, and this is a table or a notation for trees. "
            "Give the plain sentences. A table of items and conditions is for `probing stimuli`."
        )
    sentences = list(typed_sentences(text, language))
    if not sentences:
        raise ProbingError("There is no word in the text. Give a sentence.")
    return sentences


def sentences_of_list(items: Sequence[object], language: Language | None = None) -> list[TypedText]:
    """Take each string whole, so that the results line up with the list."""
    sentences = []
    for index, item in enumerate(items):
        if not isinstance(item, str):
            raise ProbingError(
                f"The item at index {index} is of type {type(item).__name__}. Give a string."
            )
        sentences.append(typed_text(item, language))
    return sentences


def score_sentences(
    sentences: Sequence[TypedText], model: Any, tokenizer: Any = None, device: str = "auto"
) -> Iterator[Surprisal | Skipped]:
    """Yield each sentence's surprisal in order, or why it has none."""
    early_reasons = list(map(why_no_model_scores, sentences))
    if all(early_reasons):  # No model need load.
        for typed, reason in zip(sentences, early_reasons, strict=True):
            yield Skipped(typed.line, str(reason))
        return
    with using_model(model, tokenizer, device) as encoder:
        language_model = language_model_of(encoder)
        for start in range(0, len(sentences), _SENTENCES_AT_A_TIME):
            batch = sentences[start : start + _SENTENCES_AT_A_TIME]
            reasons = [why_unscorable(language_model, typed) for typed in batch]
            accepted = [typed for typed, reason in zip(batch, reasons, strict=True) if not reason]
            results = iter(surprisals(language_model, accepted))
            for typed, reason in zip(batch, reasons, strict=True):
                yield Skipped(typed.line, reason) if reason else next(results)
