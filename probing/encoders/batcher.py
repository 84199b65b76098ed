"""Sentences that threads ask for one by one, run through a model together."""

import threading
from dataclasses import dataclass

import numpy as np

from probing.encoders.protocol import Encoder, Words

# A pass reads all the weights, however few its words. More at once would save little more.
_MOST_AT_ONCE = 8


@dataclass(eq=False)
class _Request:
    words: Words
    vectors: np.ndarray | None = None


class Batcher:
    """First come, first served. The first in line runs the model, for those behind it too.

    Nobody waits for a batch to fill: it holds whoever came during the last pass.
    """

    def __init__(self) -> None:
        self._line: list[_Request] = []
        self._changed = threading.Condition()

    @property
    def waiting(self) -> int:
        return len(self._line)

    def encode(self, encoder: Encoder, words: Words) -> np.ndarray:
        mine = _Request(words)
        with self._changed:
            self._line.append(mine)
        try:
            with self._changed:
                self._changed.wait_for(lambda: mine not in self._line[1:])
                batch = self._line[:_MOST_AT_ONCE]
            if mine.vectors is None:
                _run(encoder, batch)
            assert mine.vectors is not None
            return mine.vectors
        finally:
            with self._changed:
                self._line = [
                    request
                    for request in self._line
                    if request.vectors is None and request is not mine
                ]
                self._changed.notify_all()


def _run(encoder: Encoder, batch: list[_Request]) -> None:
    try:
        encoded = encoder.encode([request.words for request in batch])
    except Exception:
        if len(batch) == 1:
            raise
        _run(encoder, batch[:1])  # the fault may be another's, who will meet it in their own turn
    else:
        for request, vectors in zip(batch, encoded, strict=True):
            request.vectors = vectors.copy()  # a view would keep the whole batch in memory
