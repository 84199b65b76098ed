"""Which tasks a run takes on for a damaged study. What is lost may be any earlier command's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from probing.study.plan import Planner
from probing.study.store import RESULTS, Study
from probing.study.tasks.task import Task
from probing.study.writer import StudyWriter


def damage_notice(writer: StudyWriter) -> str:
    """Return a notice of what is being restored, which is empty for a study that is whole."""
    files = sorted(writer.damaged_files)
    if writer.lost_rows:
        files.insert(0, RESULTS)
    if not files:
        return ""
    more = f" and {len(files) - 1:,} more" if len(files) > 1 else ""
    return f"Restoring what is missing or damaged: {files[0]}{more}."


def tasks_and_restorations(
    planner: Planner, earlier: Sequence[Planner], writer: StudyWriter
) -> tuple[list[Task], list[Task]]:
    """Return the planner's tasks, and those that the `earlier` planners had done, or may have."""

    def restorations(stored: Study | None) -> Iterator[Task]:
        for each in earlier:
            tasks = each.tasks(stored, writer.is_done)
            yield from (task for task in tasks if writer.lost_rows or writer.has_rows(task))

    # The best layer is chosen among all the study's probes, so it waits until all are back.
    lost = tuple(
        task
        for task in restorations(None)
        if task.files() and not task.after and not writer.is_done(task)
    )
    stored = None if lost else writer.stored()

    def waiting(task: Task) -> Task:
        return replace(task, after=task.after + lost) if task.after and lost else task

    own = planner.tasks(stored, writer.is_done)
    return list(map(waiting, own)), list(map(waiting, restorations(stored)))
