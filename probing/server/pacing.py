"""Sharing a server: long work goes in short turns, and leaves time for other visitors."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_ONE_AT_A_TIME = threading.Lock()


@contextmanager
def paced(shared: bool) -> Iterator[None]:
    """One block at a time, each followed by as long a rest, so together they take half the time."""
    if not shared:
        yield
        return
    with _ONE_AT_A_TIME:
        start = time.thread_time()
        try:
            yield
        finally:  # work that ends in a refusal took its time too
            time.sleep(time.thread_time() - start)
