"""What a running study tells whoever started it."""

from typing import NamedTuple

from probing.storage import size_text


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
