"""The split and the samples of a run. A stored study keeps those that it began with."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, replace

from probing.encoders.protocol import Words
from probing.errors import ProbingError
from probing.study.manifest import INFORMATION, LeftOut, Overlap
from probing.study.migrations.repooling import Repooling
from probing.study.samples import Sampler
from probing.study.source import Corpus
from probing.study.splitting import Split, SplitUnit
from probing.study.store import SPLITS_FILE, DamagedFile, Study
from probing.study.tasks.structural import FitProbe
from probing.study.tasks.task import Task
from probing.study.writer import StudyWriter
from probing.validation import record


class HeldOut:
    def __init__(
        self,
        stored: Study | None,
        corpus: Corpus,
        seed: int,
        refusal: Callable[[Words], str | None],
    ) -> None:
        self.split = _stored_split(stored, corpus) if stored else corpus.split(seed)
        self._stored = stored
        self.repooling: Repooling | None = None
        kept: list[Overlap] = []
        if stored and "left_out" in stored.manifest:
            kept = [record(Overlap, each) for each in stored.manifest.get("overlap", ())]
        elif stored:
            # A study without that key was stored with its seen and repeated sentences in.
            repooling = Repooling(stored, Sampler(corpus, seed, refusal, self.split.order))
            self.repooling = repooling if repooling.is_needed else None
            kept = repooling.kept
        # Whatever a study adds to a sample must be measured on the same sentences as the rest.
        unchanged = {(each.sample, each.part) for each in kept if each.part != "test"}
        self.sampler = Sampler(corpus, seed, refusal, self.split.order, unchanged)

    @property
    def drops_rows(self) -> bool:
        return bool(self.repooling and self.repooling.dropped_tasks)

    def without_refitting(self, task: Task) -> Task:
        """Give a task its stored probe, if it is pending only because its scores were dropped."""
        is_dropped = self.repooling and task.key in self.repooling.dropped_tasks
        if not (self._stored and is_dropped and isinstance(task, FitProbe) and task.files()):
            return task
        try:
            return replace(task, fitted=self._stored.probe(task.kind, task.layer, len(task.train)))
        except ProbingError:  # A damaged probe is fitted again.
            return task

    def notices(self) -> list[str]:
        notices = left_out_notes(self.sampler.left_out())
        if self.repooling:
            notices.append(
                "The stored scores include sentences that were not held out, and are corrected."
            )
        return notices

    def store(self, writer: StudyWriter) -> None:
        """Correct the stored scores if need be, and record what the samples leave out."""
        if self.split.together is not SplitUnit.NOTHING:
            writer.manifest["together"] = self.split.together
        left_out = self.sampler.left_out()
        if self.repooling:
            writer.revise(self.repooling.rows, self.repooling.files)
            writer.manifest["overlap"] = list(map(asdict, self.repooling.kept))
            left_out += self.repooling.left_out
        writer.manifest.setdefault("left_out", [])
        writer.record("left_out", map(asdict, dict.fromkeys(left_out)))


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


def _stored_split(study: Study, corpus: Corpus) -> Split:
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
