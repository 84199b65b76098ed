"""A bounded cache that threads can share."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    """Keeps the values last used, while their sizes sum to no more than `room`."""

    def __init__(self, room: int, size: Callable[[T], int] = lambda _: 1) -> None:
        self._room, self._size = room, size
        self._values: OrderedDict[Hashable, T] = OrderedDict()
        self._filled = 0
        self._lock = threading.Lock()

    def find(self, key: Hashable) -> T | None:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
            return self._values.get(key)

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """`make` runs outside the lock, so a slow value holds up no other."""
        if (found := self.find(key)) is not None:
            return found
        value = make()
        with self._lock:
            if key not in self._values:
                self._values[key] = value
                self._filled += self._size(value)
            while self._filled > self._room:
                self._filled -= self._size(self._values.popitem(last=False)[1])
        return value
