"""A task is one seeded fit. Its result depends only on its fields, the model and the corpus."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, ClassVar

from probing.encoders.protocol import Words
from probing.storage import digest
from probing.study.samples import Sample
from probing.study.table import Row
from probing.study.tasks.workbench import Embedded, Workbench


@dataclass
class Outcome:
    rows: list[Row] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)  # by path inside the study


@dataclass(frozen=True)
class Task:
    STAGE: ClassVar[str] = ""
    STORED_AS: ClassVar[str] = "Task"
    RUNS_MODEL: ClassVar[bool] = False  # the language model, which may be on a GPU
    # The tasks that must be done first. Like any field that is not compared, it is not in the key.
    after: tuple["Task", ...] = field(default=(), kw_only=True, compare=False, repr=False)

    def __init_subclass__(cls, stored_as: str = "") -> None:
        """Stored studies know a task by this name and its fields' names, so those must stay."""
        cls.STORED_AS = stored_as or cls.__name__

    @property
    def version(self) -> int:
        """Return the version of the task's method.

        Raise it when the same task would give another result: studies then redo those tasks.
        """
        return 1

    @cached_property
    def key(self) -> str:
        """Return the digest by which a study knows this task.

        It shows a version above 1, so that a reader can tell the rows of a method that has changed.
        """
        key = digest([self.STORED_AS, self.version, self.settings()])[:12]
        return key if self.version == 1 else f"{key}v{self.version}"

    def settings(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self) if each.compare}
        return {
            name: value.stored_key if isinstance(value, Sample) else value
            for name, value in values.items()
        }

    def describe(self) -> str:
        """Return the line of the plan that counts this task, which is empty for a slight one."""
        return ""

    def files(self) -> Sequence[str]:
        """Return the files that the task writes inside the study, beside its rows."""
        return ()

    def replaces(self) -> dict[str, object]:
        """Return the column values of earlier rows to drop, even if none takes their place."""
        return {}

    def needs_vectors(self) -> Sequence[Sample]:
        return ()

    def sentences_to_encode(self, bench: Workbench, sample: Sample) -> list[Words]:
        """Return the words that the model is to read for one of the samples of `needs_vectors`."""
        return [graph.words for graph in bench.sample_graphs(sample)]

    def needs_walks(self) -> Sequence[Embedded]:
        return ()

    def seconds(self, bench: Workbench) -> float:
        """Return a rough cost on one core. Only the ratios between tasks matter."""
        return 0.1

    def batch(self, bench: Workbench) -> tuple[Hashable, int]:
        """Return a key and a size. Tasks with equal keys run together, that many at a time."""
        return self.key, 1

    def run(self, bench: Workbench) -> Outcome:
        raise NotImplementedError

    @classmethod
    def run_together(cls, tasks: Sequence[Any], bench: Workbench) -> list[Outcome]:
        return [task.run(bench) for task in tasks]


def anchors_in(sample: Sample, bench: Workbench) -> int:
    def count() -> int:
        return sum(len(graph.anchors) for graph in bench.sample_graphs(sample))

    return bench.keep("anchors", sample.key, count, room=16)
