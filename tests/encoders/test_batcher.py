import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from probing.encoders.batcher import Batcher
from probing.errors import ProbingError
from tests.study.support import wait_for


class Gated:
    """Its first pass waits, so that a line forms behind it."""

    def __init__(self, encoder):
        self.encoder, self.sizes, self.gate = encoder, [], threading.Event()

    def encode(self, sentences):
        self.sizes.append(len(sentences))
        self.gate.wait()
        if ("bad",) in sentences:
            raise ProbingError("bad")
        return self.encoder.encode(sentences)


def ask_together(encoder, sentences):
    batcher, gated, futures = Batcher(), Gated(encoder), []
    with ThreadPoolExecutor(len(sentences)) as threads:
        for words in sentences:
            futures.append(threads.submit(batcher.encode, gated, words))
            wait_for(lambda: gated.sizes and batcher.waiting == len(futures))
        gated.gate.set()
    assert batcher.waiting == 0
    return futures, gated.sizes


def test_those_who_wait_share_a_pass_and_each_gets_their_own(tiny_encoder):
    sentences = [("The", *["very"] * count, "old", "owl") for count in range(11)]
    futures, sizes = ask_together(tiny_encoder, sentences)
    assert sizes == [1, 8, 2]
    for words, future in zip(sentences, futures, strict=True):
        np.testing.assert_allclose(future.result(), tiny_encoder.encode([words])[0], atol=1e-2)


def test_one_visitors_fault_is_theirs_alone(tiny_encoder):
    futures, _ = ask_together(tiny_encoder, [("a",), ("b", "c"), ("bad",), ("d", "e", "f")])
    with pytest.raises(ProbingError, match="bad"):
        futures.pop(2).result()
    assert [future.result().shape[1] for future in futures] == [1, 2, 3]
