"""What the benchmarks share: a clock, a line of the report, and a real command under watch."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import psutil

T = TypeVar("T")


class Line(NamedTuple):
    work: str
    measured: str
    target: str
    met: bool


def print_line(line: Line) -> None:
    verdict = ""
    if line.target:
        verdict = "met" if line.met else "MISSED"
    print(f"{line.work:<36}{line.measured:<36}{line.target:<20}{verdict}".rstrip(), flush=True)


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """Return what `work` returns, and the seconds that it took."""
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def speed_up(work: str, plain: float, ours: float, least: float) -> Line:
    measured = f"{plain / ours:.1f}x ({plain:.1f} s against {ours:.1f} s)"
    return Line(work, measured, f"at least {least:g}x", plain / ours >= least)


@contextmanager
def one_thread() -> Iterator[None]:
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def held_bytes(pid: int) -> int:
    """Return the resident bytes of a process and its children, less mapped files if known."""
    total = 0
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            memory = process.memory_info()
            total += memory.rss - getattr(memory, "shared", 0)
    return total


def watched_study(corpus: str | Path, out: Path, *options: str) -> tuple[float, int]:
    """Run `probing study`, and return its seconds from start to exit and its peak bytes."""
    command = [sys.executable, "-m", "probing", "study", str(corpus), "--out", str(out), *options]
    log = out.with_suffix(".log")
    started = time.perf_counter()
    peak = 0
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        while process.poll() is None:
            peak = max(peak, held_bytes(process.pid))
            time.sleep(0.25)
    if process.returncode:
        raise RuntimeError(f"{command} failed:\n{log.read_text()}")
    return time.perf_counter() - started, peak
