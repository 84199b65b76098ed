"""Analyses for the dashboard: stored, remembered, or else computed. Shared by all visitors."""

from probing.bounded_cache import BoundedCache
from probing.corpus.language import ENGLISH, Language
from probing.errors import ProbingError
from probing.limits import MAX_TYPED_CHARACTERS
from probing.sentence.examples import stored_analysis, stored_sentence
from probing.sentence.probes import ProbeSet
from probing.sentence.result import Analysis
from probing.sentence.run import analyse
from probing.sentence.sentences import Sentence, Submission, read_sentences

_ENTRY_BYTES = 50_000  # an allowance for all but the arrays, which also bounds the count


def _size(analysis: Analysis) -> int:
    arrays = analysis.raw, *analysis.readings.values()
    return _ENTRY_BYTES + sum(rows.nbytes for rows in arrays)


_submissions: BoundedCache[Submission] = BoundedCache(room=128)
# Room for a long sentence under every shipped model, or an overlay would reload them at each click.
_analyses: BoundedCache[Analysis] = BoundedCache(room=64 * 2**20, size=_size)


def read_typed(
    text: str,
    pipeline: str | None = None,
    language: Language | None = None,
    expected: Language = ENGLISH,
) -> Submission:
    if len(text) > MAX_TYPED_CHARACTERS:
        raise ProbingError(
            f"The text has {len(text):,} characters, over the limit of {MAX_TYPED_CHARACTERS:,}. "
            "Shorten it. A treebank or an AMR bank can be uploaded as a file."
        )
    sentence = None if pipeline else stored_sentence(text)
    if sentence and language in (None, sentence.language):
        return Submission([sentence], [])
    given = text, MAX_TYPED_CHARACTERS, pipeline, language, expected
    return _submissions.get(given, lambda: read_sentences(*given))


def ready_analysis(sentence: Sentence, probes: ProbeSet) -> Analysis | None:
    """Return the analysis if it needs no model. The object is reused, so figures stay cached."""
    key = _key(sentence, probes)
    stored = stored_analysis(sentence, probes)
    if stored:
        return _analyses.get(key, lambda: stored)
    return _analyses.find(key)


def remembered_analysis(sentence: Sentence, probes: ProbeSet) -> Analysis:
    return _analyses.get(_key(sentence, probes), lambda: analyse(sentence, probes))


def _key(sentence: Sentence, probes: ProbeSet) -> tuple[object, ...]:
    # The key covers only probes of vectors, and an analysis carries the study's other probes too.
    samples = tuple((kind, stack.sentences) for kind, stack in probes.stacks.items())
    asked = tuple(each.key for each in probes.asked)
    return sentence, probes.study, probes.key, samples, tuple(probes.properties), asked
