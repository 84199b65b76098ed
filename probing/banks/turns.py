"""Sharing a server: long work goes in short turns, and leaves time for other visitors."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_ONE_AT_A_TIME = threading.Lock()


@contextmanager
def turn(shared: bool) -> Iterator[None]:
    """A turn ends in a rest as long as itself, so all turns together take half the time."""
    if not shared:
        yield
        return
    with _ONE_AT_A_TIME:
        start = time.thread_time()
        yield
        time.sleep(time.thread_time() - start)
