"""Keeping Python's garbage collector out of the way."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """A corpus is a million small objects, which the collector would walk again and again."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def collect_seldom() -> None:
    """For a short command. Walking torch's objects, at start and exit, is a fifth of its time."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
