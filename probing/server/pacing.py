"""Sharing a server: long work goes in short turns, and leaves time for other visitors."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_ONE_AT_A_TIME = threading.Lock()


@contextmanager
def paced(shared: bool) -> Iterator[None]:
    """On a shared server, run one block at a time and follow each with as long a rest.

    Together the blocks then take half of the server's time.
    """
    if not shared:
        yield
        return
    with _ONE_AT_A_TIME:
        start = time.thread_time()
        try:
            yield
        finally:  # work that ends in a refusal took its time too
            time.sleep(time.thread_time() - start)
