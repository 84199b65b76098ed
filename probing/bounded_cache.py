"""A bounded cache that threads can share."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class BoundedCache(Generic[T]):
    """Keeps the values last used, while their sizes sum to no more than `room`."""

    def __init__(self, room: int, size: Callable[[T], int] | None = None) -> None:
        self._room = room
        self._size = size or (lambda _: 1)
        self._least_size = 1 if size is None else 0
        self._values: OrderedDict[Hashable, T] = OrderedDict()
        self._filled = 0
        self._being_made: set[Hashable] = set()
        self._changed = threading.Condition()

    def find(self, key: Hashable) -> T | None:
        """Return the value under `key`, or None. It neither makes one nor waits for one."""
        with self._changed:
            if key in self._values:
                self._values.move_to_end(key)
            return self._values.get(key)

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """Return the value under `key`, and call `make` if there is none.

        Threads that ask for the same key wait for the one that is making it, so a class that opens
        one link makes its value once. A slow value holds up no other key.
        """
        with self._changed:
            self._changed.wait_for(lambda: key not in self._being_made)
            if key in self._values:
                self._values.move_to_end(key)
                return self._values[key]
            self._being_made.add(key)
            self._shrink_to(self._room - self._least_size)  # first, since a value may be huge
        try:
            value = make()
            with self._changed:
                self._keep(key, value)
            return value
        finally:
            with self._changed:
                self._being_made.remove(key)
                self._changed.notify_all()

    def clear(self) -> None:
        with self._changed:
            self._values.clear()
            self._filled = 0

    def _keep(self, key: Hashable, value: T) -> None:
        size = self._size(value)
        if size > self._room:
            return  # it would push out all the others, and then itself
        self._values[key] = value
        self._filled += size
        self._shrink_to(self._room)

    def _shrink_to(self, room: int) -> None:
        while self._values and self._filled > room:
            self._filled -= self._size(self._values.popitem(last=False)[1])
