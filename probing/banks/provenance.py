"""What a study did with a sentence: fitted its probes on it, held it out, or never met it."""

from enum import IntEnum

import numpy as np

from probing.analysis.probes import ProbeSet
from probing.analysis.sentences import Sentence
from probing.banks.sentence_hashes import SentenceHashes, shipped_hashes
from probing.bounded_cache import BoundedCache
from probing.corpus.copies import sentence_key
from probing.errors import ProbingError
from probing.findings.names import corpus_title
from probing.study.catalog import all_studies
from probing.study.source import Corpus
from probing.study.store import Study
from probing.study.trained_on import stored_training_keys


class Part(IntEnum):
    """A sentence that a corpus repeats counts as the first of these that it is."""

    TRAINING = 0
    DEV = 1
    TEST = 2
    UNUSED = 3  # in the train split, and not in the probe's sample
    OUTSIDE = 4  # not in the study's corpus
    UNKNOWN = 5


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
    parts = {kind: Part(parts[places].min()) for kind, parts in by_probe.items()}
    if not parts:
        return ""
    fitted = [kind for kind, part in parts.items() if part == Part.TRAINING]
    corpus = corpus_title(probes.corpus)
    if not fitted:
        return f"This is {_HELD_OUT[min(parts.values())].format(corpus)}."
    who = "the probes were"
    if len(fitted) < len(parts):
        who = f"the {' and '.join(fitted)} {'probes were' if fitted[1:] else 'probe was'}"
    return (
        f"This is a training sentence of {corpus}: {who} fitted on it, so its score is flattering."
    )


def parts_of_corpus(study: Study, hashes: SentenceHashes, sample: int) -> np.ndarray:
    """Each place's `Part`, for a probe that was fitted on `sample` sentences.

    Those are the front of the train order, less the ones that the study had to skip.
    """
    splits, usable = study.splits(), hashes.usable.copy()
    for skipped in study.manifest.get("skipped", ()):
        if skipped["file"] in hashes.file_names:
            in_file = hashes.files == hashes.file_names.index(skipped["file"])
            usable[in_file & (hashes.lines == skipped["line"])] = False
    parts = np.full(len(usable), Part.UNUSED, np.int8)
    parts[splits["dev"]], parts[splits["test"]] = Part.DEV, Part.TEST
    train = np.array(splits["train"])
    parts[train[usable[train]][:sample]] = Part.TRAINING
    return parts


def training_keys(study: Study, sample: int, at_hand: Corpus) -> np.ndarray | None:
    """Those of the `sample` sentences that a probe was fitted on; None if nothing tells."""
    hashes = shipped_hashes(study.corpus.fingerprint)
    if not hashes and at_hand.fingerprint == study.corpus.fingerprint:
        hashes = SentenceHashes.of(at_hand)
    if (stored := stored_training_keys(study.folder, sample)) is not None or not hashes:
        return stored
    return hashes.keys[parts_of_corpus(study, hashes, sample) == Part.TRAINING]


def _parts_by_probe(probes: ProbeSet, hashes: SentenceHashes) -> dict[str, np.ndarray]:
    for study in all_studies().studies:
        if (study.name, study.corpus) == (probes.study, probes.corpus):
            try:
                return {
                    kind: parts_of_corpus(study, hashes, stack.sentences)
                    for kind, stack in probes.stacks.items()
                }
            except ProbingError:  # damaged splits, which the probes themselves do not need
                break
    return {}
