"""Keeping Python's garbage collector out of the way."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the collector, which would walk a corpus's million small objects again and again."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def collect_seldom() -> None:
    """Make the collector run seldom, and spare it the last walk at exit.

    This is for a short command, where walking torch's objects takes a fifth of the time.
    """
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
