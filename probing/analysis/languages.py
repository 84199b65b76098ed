"""Which parser judges a sentence in its language, and what is known of how well."""

from collections.abc import Iterator

from probing.analysis.probes import ProbeSet
from probing.analysis.sentences import Sentence
from probing.annotate.parser.shipped import (
    ENGLISH_ONLY,
    MULTILINGUAL,
    ShippedParser,
    cautions,
    measured_languages,
)
from probing.corpus.language import ENGLISH, Language


def parser_of(sentence: Sentence, probes: ProbeSet) -> ShippedParser | None:
    """None if the sentence has a reference of its own, or if no parser of ours is a fair judge.

    The multilingual one serves the probes of its own model, and so costs no second download.
    """
    if sentence.graph or sentence.pipeline or probes.corpus.scheme != "ud":
        return None
    if Language.of(probes.corpus.language) == ENGLISH == sentence.language_under(ENGLISH):
        return ENGLISH_ONLY
    return MULTILINGUAL if probes.model == MULTILINGUAL.card else None


def multilingual_notes(sentence: Sentence, probes: ProbeSet) -> Iterator[str]:
    """For a sentence that the multilingual parser judges."""
    found, learned = sentence.language_under(ENGLISH), Language.of(probes.corpus.language)
    if found.differs_from(learned):
        yield (
            f"These probes learned {learned.name} alone, and this sentence is taken to be in "
            f"{found.name}. The score shows how far they carry over."
        )
    if found not in measured_languages():
        yield from cautions(found)


def splitting_note(sentence: Sentence, probes: ProbeSet) -> str | None:
    """For a language whose words are often split wrongly. Every sentence in it has this."""
    found = sentence.language_under(ENGLISH)
    if parser_of(sentence, probes) != MULTILINGUAL or found not in measured_languages():
        return None
    return next(cautions(found), None)


def multilingual_accuracy(sentence: Sentence, probes: ProbeSet) -> str | None:
    """To follow "the reference is our parser's, and can be wrong:"."""
    if parser_of(sentence, probes) != MULTILINGUAL:
        return None
    found = sentence.language_under(ENGLISH)
    measure = "we have not measured how often in this language."
    if accuracy := measured_languages().get(found):
        measure = (
            f"on raw {found.name} news and Wikipedia text (Parallel UD) it gives "
            f"{accuracy.uas:.1%} of words the right head."
        )
    shared = "It reads the same model as the probe, and may share its errors."
    return " ".join(filter(None, [measure, shared, splitting_note(sentence, probes)]))
