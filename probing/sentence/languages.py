"""Which parser judges a sentence in its language, and what is known of how well."""

from collections.abc import Iterator

from probing.annotate.parser.shipped import (
    ENGLISH_ONLY,
    MULTILINGUAL,
    ShippedParser,
    cautions,
    measured_languages,
)
from probing.command_hints import without_hints
from probing.corpus.language import ENGLISH, Language
from probing.corpus.named import PUD, parts_of
from probing.encoders.protocol import ModelCard
from probing.sentence.notes import language_of, notes_on
from probing.sentence.parser_bias import bias_record
from probing.sentence.probes import ProbeSet
from probing.sentence.sentences import Sentence


def parser_of(sentence: Sentence, probes: ProbeSet) -> ShippedParser | None:
    """Choose the parser, or None if the sentence has its own reference or none is a fair judge.

    The multilingual one serves the probes of its own model, and so costs no second download.
    """
    if sentence.graph or sentence.pipeline or probes.corpus.scheme != "ud":
        return None
    if Language.of(probes.corpus.language) == ENGLISH == sentence.language_under(ENGLISH):
        return ENGLISH_ONLY
    return MULTILINGUAL if probes.model == MULTILINGUAL.card else None


def notes_under(sentence: Sentence, probes: ProbeSet) -> Iterator[str]:
    """What a reader should know before trusting this sentence's picture."""
    learned = Language.of(probes.corpus.language)
    if learned == ENGLISH == language_of(sentence, probes.corpus):
        rival = sentence.rival_of_english()
        if rival:
            yield (
                "This sentence is too short to be sure of its language. It is read as English, but "
                f"may be {rival.name}. If it is, set the language (--language {rival.code} in a "
                "command)."
            )
    if parser_of(sentence, probes) != MULTILINGUAL:
        yield from notes_on(sentence, probes.corpus)
        found = sentence.language_under(ENGLISH) if probes.corpus.name == PUD else ENGLISH
        if found not in parts_of(PUD):
            yield (
                f"This sentence is taken to be in {found.name}, which these probes did not "
                "learn. Their accuracy there is unmeasured."
            )
        return
    found = sentence.language_under(ENGLISH)
    if found.differs_from(learned):
        yield (
            f"These probes learned {learned.name} alone, and this sentence is taken to be in "
            f"{found.name}. The score shows how far they carry over."
        )
    if found not in measured_languages():
        yield from cautions(found)


def why_multilingual(sentence: Sentence, card: ModelCard) -> str:
    """Tell a visitor who only typed a sentence why it needs this model, or else return ""."""
    if card != MULTILINGUAL.card:
        return ""
    found = sentence.language_under(ENGLISH)
    if found == ENGLISH:
        return ""
    return f"This text is taken to be in {found.name}, which needs the multilingual model."


def splitting_note(sentence: Sentence, probes: ProbeSet) -> str | None:
    """Return the caution for a language whose words are often split wrongly, or else None."""
    found = sentence.language_under(ENGLISH)
    if parser_of(sentence, probes) != MULTILINGUAL or found not in measured_languages():
        return None
    return next(cautions(found), None)


def multilingual_accuracy(sentence: Sentence, probes: ProbeSet, variant: str) -> str | None:
    """Return the words that follow "the reference is our parser's, and can be wrong:"."""
    if parser_of(sentence, probes) != MULTILINGUAL:
        return None
    found = sentence.language_under(ENGLISH)
    measure = "we have not measured how often in this language."
    accuracy = measured_languages().get(found)
    if accuracy:
        measure = (
            f"on raw {found.name} news and Wikipedia text (Parallel UD) it gives "
            f"{accuracy.uas:.1%} of words the right head."
        )
    shared = _shared_errors(found, probes, variant)
    splitting = without_hints(splitting_note(sentence, probes) or "")
    return " ".join(filter(None, [measure, shared, splitting]))


def _shared_errors(language: Language, probes: ProbeSet, variant: str) -> str:
    """Say how far the multilingual parser flatters this kind of probe, where that was measured."""
    caution = "It reads the same model as the probe, and may share its errors"
    record = bias_record(MULTILINGUAL)
    if language in record.by_language:
        bias = record.by_language[language].get(variant)
        where = f"on the {language.name} test sentences"
    else:
        bias = record.pooled.get(variant)
        where = f"over the {len(record.by_language)} languages that it learned"
    if not bias:
        return f"{caution}."
    return f"{caution}: {where}, {bias.in_words(probes.study == record.study)}."
