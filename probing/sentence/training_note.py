"""A note on whether the probes that read a sentence were fitted on it."""

import numpy as np

from probing.bounded_cache import BoundedCache
from probing.corpus.copies import sentence_key
from probing.errors import ProbingError
from probing.findings.names import corpus_title, probe_in_prose
from probing.sentence.probes import ProbeSet
from probing.sentence.sentences import Sentence
from probing.study.catalog import all_studies
from probing.study.trained_on import Part, SentenceHashes, parts_of_corpus, shipped_hashes

_HELD_OUT = {
    Part.DEV: "a dev sentence of {}: the probes were not fitted on it, though dev chose the layer",
    Part.TEST: "a test sentence of {}: the probes were not fitted on it",
    Part.UNUSED: "in the train split of {}, but not in the sample that the probes were fitted on",
}

_parts: BoundedCache[dict[str, np.ndarray]] = BoundedCache(room=32)


def training_note(sentence: Sentence, probes: ProbeSet) -> str:
    """Plain text on whether the probes have seen these words, or "" if that is not known."""
    hashes = shipped_hashes(probes.corpus.fingerprint)
    if not hashes or not sentence.words:
        return ""
    places = hashes.keys == np.uint64(sentence_key(sentence.words))
    if not places.any():
        return ""
    by_probe = _parts.get((probes.study, probes.key), lambda: _parts_by_probe(probes, hashes))
    parts = {reader_name: Part(parts[places].min()) for reader_name, parts in by_probe.items()}
    if not parts:
        return ""
    fitted = [reader_name for reader_name, part in parts.items() if part == Part.TRAINING]
    corpus = corpus_title(probes.corpus)
    if not fitted:
        return f"This is {_HELD_OUT[min(parts.values())].format(corpus)}."
    who = "the probes were"
    if len(fitted) < len(parts):
        named = " and the ".join(map(probe_in_prose, fitted))
        who = f"the {named} {'were' if fitted[1:] else 'was'}"
    return (
        f"This is a training sentence of {corpus}: {who} fitted on it, so its score is flattering."
    )


def _parts_by_probe(probes: ProbeSet, hashes: SentenceHashes) -> dict[str, np.ndarray]:
    for study in all_studies().studies:
        if (study.name, study.corpus) == (probes.study, probes.corpus):
            try:
                return {
                    reader_name: parts_of_corpus(study, hashes, stack.sentences)
                    for reader_name, stack in probes.stacks.items()
                }
            except ProbingError:  # damaged splits, which the probes themselves do not need
                break
    return {}
