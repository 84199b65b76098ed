"""The split of a run, and what its samples leave out. A stored study keeps its first split."""

from collections.abc import Iterable

from probing.errors import ProbingError
from probing.study.manifest import INFORMATION, LeftOut
from probing.study.source import Corpus
from probing.study.splitting import Split, SplitUnit
from probing.study.store import SPLITS_FILE, DamagedFile, Study


def left_out_notes(left_out: Iterable[LeftOut]) -> list[str]:
    """Return a note for each count of sentences that were left out.

    >>> left_out_notes([LeftOut(4000, "test", 79)])
    ['Test sentences left out, since they are among the 4,000 training sentences: 79.']
    """
    notes = []
    for each in left_out:
        if each.part == INFORMATION:
            what = f"Repeats left out of the sample of {each.sample:,} for MIG and MIL"
        else:
            what = (
                f"{each.part.capitalize()} sentences left out, since they are among the "
                f"{each.sample:,} training sentences"
            )
        notes.append(f"{what}: {each.sentences:,}.")
    return notes


def stored_split(study: Study, corpus: Corpus) -> Split:
    """Return the split that the study began with, drawn again if its file is damaged."""
    together = SplitUnit(study.manifest.get("together", SplitUnit.NOTHING))
    try:
        return Split(study.splits(), together)
    except DamagedFile:
        order = corpus.split(study.seed, together).order
    # A corpus's fingerprint does not cover the lines that mark its documents.
    sizes = {name: len(places) for name, places in order.items()}
    if sizes != study.manifest.get("splits", sizes):
        raise ProbingError(
            f"{SPLITS_FILE} of the study {study.name} is damaged, and the corpus is divided into "
            "other documents than it was. Give the corpus's original files."
        )
    return Split(order, together)
