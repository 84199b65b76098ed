"""What a run corrects in a study that an earlier release stored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace

from probing.encoders.protocol import Words
from probing.errors import ProbingError
from probing.study.manifest import LeftOut, Overlap, SamplePart
from probing.study.migrations.repooling import Repooling
from probing.study.plan import Planner
from probing.study.samples import Sampler
from probing.study.source import Corpus
from probing.study.splitting import Order
from probing.study.store import Study
from probing.study.tasks.structural import FitProbe
from probing.study.tasks.task import Task
from probing.study.writer import StudyWriter
from probing.validation import record


class Migration:
    """Making a migration writes nothing. That of a new or up-to-date study changes nothing."""

    def __init__(
        self,
        stored: Study | None,
        corpus: Corpus,
        seed: int,
        refusal: Callable[[Words], str | None],
        order: Order,
    ) -> None:
        self._stored = stored
        self._repooling: Repooling | None = None
        self._kept: list[Overlap] = []
        if stored and "left_out" in stored.manifest:
            self._kept = [record(Overlap, each) for each in stored.manifest.get("overlap", ())]
        elif stored:
            # A study without that key was stored with its seen and repeated sentences in.
            repooling = Repooling(stored, Sampler(corpus, seed, refusal, order))
            self._kept = repooling.kept
            if repooling.is_needed:
                self._repooling = repooling

    def unchanged_samples(self) -> set[tuple[int, SamplePart]]:
        """Return the samples that keep their overlap, so that new rows match the stored ones."""
        return {(each.sample, each.part) for each in self._kept if each.part != "test"}

    @property
    def drops_rows(self) -> bool:
        return bool(self._repooling and self._repooling.dropped_tasks)

    @property
    def left_out(self) -> list[LeftOut]:
        return self._repooling.left_out if self._repooling else []

    def notices(self) -> list[str]:
        if not self._repooling:
            return []
        return ["The stored scores include sentences that were not held out, and are corrected."]

    def correct_scores(self, writer: StudyWriter) -> None:
        if self._repooling:
            writer.revise(self._repooling.rows, self._repooling.files)
            writer.manifest["overlap"] = list(map(asdict, self._repooling.kept))

    def without_refitting(self, task: Task) -> Task:
        """Give a task its stored probe, if it is pending only because its scores were dropped."""
        is_dropped = self._repooling and task.key in self._repooling.dropped_tasks
        if not (self._stored and is_dropped and isinstance(task, FitProbe) and task.files()):
            return task
        try:
            return replace(task, fitted=self._stored.probe(task.kind, task.layer, len(task.train)))
        except ProbingError:  # A damaged probe is fitted again.
            return task


def renewals(earlier: Sequence[Planner]) -> Iterator[Task]:
    """Yield the tasks that earlier runs asked of a method that has since been corrected."""
    for planner in earlier:
        unasked = {task.key for task, _ in planner.by_products()}
        for task in planner.information_tasks:
            if task.version > 1 and task.key not in unasked:
                yield task
