"""What a running study tells whoever started it, and how that is shown in a terminal."""

import sys
import time
from typing import NamedTuple

from probing.storage import size_text

_SECONDS_BETWEEN_LINES = 10


class Plan(NamedTuple):
    title: str
    steps: list[str]  # a line for each stage that has work to do
    tasks_done: int
    tasks_left: int
    cache_bytes: int
    study_bytes: int
    free_bytes: int

    def lines(self) -> list[str]:
        lines = [self.title, *(f"  {step}" for step in self.steps)]
        if self.tasks_done:
            lines.append(
                f"  {self.tasks_done:,} tasks are already done, {self.tasks_left:,} are left."
            )
        lines.append(
            f"  Disk: about {size_text(self.cache_bytes)} of cache and "
            f"{size_text(self.study_bytes)} for the study; {size_text(self.free_bytes)} is free."
        )
        return lines


class Reporter:
    """This reporter says nothing. The terminal and the dashboard each have a subclass."""

    def notice(self, text: str) -> None:
        pass

    def download(self, name: str, done: int, total: int) -> None:
        pass

    def plan(self, plan: Plan) -> None:
        pass

    def progress(self, stage: str, share: float, seconds_left: float | None) -> None:
        pass


def time_left_text(seconds: float | None) -> str:
    if seconds is None:
        return "estimating the time left"
    if seconds < 90:
        return f"about {max(5, 5 * round(seconds / 5))} s left"
    if seconds < 5400:
        return f"about {seconds / 60:.0f} min left"
    return f"about {seconds / 3600:.1f} h left"


class TerminalReporter(Reporter):
    """This writes to standard error: a bar in a terminal, and an occasional line in a log."""

    def __init__(self, shows_progress: bool = True) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn

        self._shows_progress = shows_progress
        self._bar = Progress(
            BarColumn(),
            TextColumn("{task.description}", markup=False),
            console=Console(stderr=True),
            transient=True,
        )
        self._task = self._bar.add_task("", total=1)
        self._last_stage = ""
        self._last_time = 0.0

    def notice(self, text: str) -> None:
        self._say(text)

    def plan(self, plan: Plan) -> None:
        if self._shows_progress:
            self._say("\n".join(plan.lines()))

    def download(self, name: str, done: int, total: int) -> None:
        self._show(f"Downloading {name}", done / total if total else 0, size_text(done))

    def progress(self, stage: str, share: float, seconds_left: float | None) -> None:
        self._show(stage, share, f"{share:.0%}, {time_left_text(seconds_left)}")

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()

    def _say(self, text: str) -> None:
        self.close()
        print(text, file=sys.stderr, flush=True)

    def _show(self, stage: str, share: float, detail: str) -> None:
        if not self._shows_progress:
            return
        if sys.stderr.isatty():
            self._bar.start()
            self._bar.update(self._task, completed=share, description=f"{stage}: {detail}")
        elif (
            stage != self._last_stage or time.monotonic() - self._last_time > _SECONDS_BETWEEN_LINES
        ):
            self._last_stage = stage
            self._last_time = time.monotonic()
            self._say(f"{stage}: {detail}")
