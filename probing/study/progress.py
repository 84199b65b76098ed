"""A study's progress on standard error: a bar in a terminal, an occasional line in a log."""

import sys
import time

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from probing.storage import size_text
from probing.study.report import Plan, Reporter, time_left_text

_SECONDS_BETWEEN_LINES = 10


class TerminalReporter(Reporter):
    def __init__(self, shows_progress: bool = True) -> None:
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
