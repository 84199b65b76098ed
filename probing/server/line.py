"""The line in which visitors wait for the model, and the point at which the server is full.

Python runs one thread at a time. If every visitor's work began at once, all of it would end late,
and the pages that need no model would crawl too. So a few work, and the rest sleep in line.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from probing.errors import ProbingError

_AT_ONCE = 8  # as many sentences as go through the model together
_LONGEST_WAIT_SECONDS = 10
_GLANCE_SECONDS = 1


class ServerFull(ProbingError):
    """Work comes faster than the server can do it."""


@dataclass(eq=False)
class _Place:
    since: float
    called: threading.Event = field(default_factory=threading.Event)


class Line:
    """First come, first served.

    The line closes while its first member has waited too long. That needs no guess at the machine's
    speed, and it lets in a whole class that presses Enter in the same instant.
    """

    def __init__(
        self, at_once: int = _AT_ONCE, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._at_once = at_once
        self._clock = clock
        self._places: list[_Place] = []  # The first `at_once` are at work.
        self._lock = threading.Lock()

    @contextmanager
    def turn(self, on_wait: Callable[[int], object]) -> Iterator[None]:
        """Wait for a turn, which lasts for the block, or raise `ServerFull` at once.

        While it waits, `on_wait` is told every second how many are ahead. If it raises, as it does
        for a visitor who has moved on, the place is given up.
        """
        place = self._join()
        try:
            while not place.called.is_set():
                with self._lock:
                    ahead = self._places.index(place)
                on_wait(ahead)
                place.called.wait(_GLANCE_SECONDS)
            yield
        finally:
            with self._lock:
                self._places.remove(place)
                self._call_first()

    def _join(self) -> _Place:
        place = _Place(self._clock())
        with self._lock:
            waiting = self._places[self._at_once :]
            if waiting and place.since - waiting[0].since > _LONGEST_WAIT_SECONDS:
                raise ServerFull(
                    "The server is full: new sentences are coming faster than it can read them. "
                    "Try again in a few seconds. The examples and the lessons still open."
                )
            self._places.append(place)
            self._call_first()
        return place

    def _call_first(self) -> None:
        for place in self._places[: self._at_once]:
            place.called.set()


LINE = Line()
