"""Sentences word by word for the Surprise page: stored, remembered, or else computed."""

import json
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from probing.behaviour.typed import TypedText, typed_text
from probing.bounded_cache import BoundedCache
from probing.corpus.language import ENGLISH, Language
from probing.encoders.names import DEFAULT_DECODER, DEFAULT_MODEL, MULTILINGUAL_MODEL, split_name
from probing.encoders.protocol import ModelCard, source_revision
from probing.errors import ProbingError, shorten
from probing.formalisms import DEPENDENCY
from probing.limits import MAX_STEPPED_CHARACTERS, MAX_STEPPED_WORDS
from probing.sentence.models import MODELS
from probing.sentence.probes import ProbeSet
from probing.sentence.surprise_examples import EXAMPLES, result_key, stored_word_by_word
from probing.sentence.word_by_word import WordByWord, check_readable, read_word_by_word
from probing.structural.labelled import LABELLED
from probing.study.choosing import has_probe, studies_of
from probing.study.store import Study

_HEADLESS = re.compile(r"(Classification|QuestionAnswering|MultipleChoice|(?<!Head)Model)$")

_results: BoundedCache[WordByWord] = BoundedCache(room=512)
_typed: BoundedCache[TypedText] = BoundedCache(room=512)


def surprise_studies() -> list[Study]:
    """Return a study of each language model, with a labelled probe if any of its studies has one.

    Tables of word vectors, untrained models and the like predict no words, and are left out.
    """
    by_model: dict[str, list[Study]] = {}
    for study in studies_of(DEPENDENCY.name):
        prefix, _ = split_name(study.model.name)
        if not prefix and not _is_saved_without_head(study.model):
            by_model.setdefault(study.model.name, []).append(study)
    first = [model for model in (DEFAULT_MODEL, DEFAULT_DECODER) if model in by_model]
    return [
        max(by_model[model], key=lambda study: has_probe(study, LABELLED.name))
        for model in dict.fromkeys([*first, *by_model])
    ]


def study_for(language: Language, studies: Sequence[Study]) -> Study:
    """Return the first of `studies` for English, and multilingual BERT's for any other language."""
    if language == ENGLISH:
        return studies[0]
    return next((study for study in studies if study.model.name == MULTILINGUAL_MODEL), studies[0])


def checked_text(text: str) -> TypedText:
    """Split a text into words, and refuse what is too long before any model loads."""
    if len(text) > MAX_STEPPED_CHARACTERS:
        raise _too_long(text, f"{len(text):,} characters", MAX_STEPPED_CHARACTERS)
    typed = _typed.get(text, lambda: typed_text(text))
    if not typed.words:
        raise ProbingError("There is no word in the text. Type a sentence.")
    if len(typed.words) > MAX_STEPPED_WORDS:
        raise _too_long(text, f"{len(typed.words)} words and punctuation marks", MAX_STEPPED_WORDS)
    return typed


def language_of_texts(texts: Sequence[str]) -> Language:
    """Return the first language that is not English, or else English.

    An example's is known, since splitting it would import spaCy.
    """
    for text in texts:
        if any(text in example.texts for example in EXAMPLES):
            continue
        language = checked_text(text).language
        if language != ENGLISH:
            return language
    return ENGLISH


def ready_word_by_word(texts: Sequence[str], probes: ProbeSet) -> list[WordByWord] | None:
    """Return the results if all are stored or remembered, and so need no model."""
    found = [_ready(text, probes) for text in texts]
    results = [result for result in found if result]
    return results if len(results) == len(texts) else None


def remembered_word_by_word(texts: Sequence[str], probes: ProbeSet) -> list[WordByWord]:
    """Compute each result once. If one text is refused, the model runs on none."""
    sentences = [checked_text(text) for text in texts]
    results = []
    with MODELS.using(probes.model) as loading:
        encoder = loading.encoder()
        for typed in sentences:
            check_readable(encoder, typed)
        for text, typed in zip(texts, sentences, strict=True):
            read = partial(read_word_by_word, encoder, probes, typed)
            results.append(_ready(text, probes) or _results.get(result_key(text, probes), read))
    return results


def _is_saved_without_head(card: ModelCard) -> bool:
    """Tell from the model's configuration, if that is on this machine. No server is asked."""
    from huggingface_hub import try_to_load_from_cache

    try:
        path = Path(card.name) / "config.json"
        if not path.is_absolute():
            revision = source_revision(card.revision)
            cached = try_to_load_from_cache(card.name, "config.json", revision=revision)
            if not isinstance(cached, str):
                return False
            path = Path(cached)
        config = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return False
    classes = config.get("architectures") or []
    return bool(config.get("is_encoder_decoder")) or any(map(_HEADLESS.search, classes))


def _ready(text: str, probes: ProbeSet) -> WordByWord | None:
    return stored_word_by_word(text, probes) or _results.find(result_key(text, probes))


def _too_long(text: str, size: str, limit: int) -> ProbingError:
    return ProbingError(
        f"“{shorten(text)}” has {size}, over this page's limit of {limit}. The model reads a "
        "sentence again for each word, so please shorten it."
    )
