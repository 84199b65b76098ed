import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from probing.bounded_cache import BoundedCache


def test_the_least_recently_used_go_and_one_too_large_pushes_out_none():
    cache = BoundedCache(room=4, size=len)
    for word in ("aa", "bb", "aa", "c", "enormous"):
        assert cache.get(word, word.upper) == word.upper()
    assert [cache.find(word) for word in ("aa", "bb", "c", "enormous")] == ["AA", None, "C", None]


def test_many_who_ask_at_once_make_it_once_and_hold_up_no_other():
    cache, made, begun, go_on = BoundedCache(room=4), [], threading.Event(), threading.Event()

    def slow():
        made.append(1)
        begun.set()
        assert go_on.wait(60)

    with ThreadPoolExecutor(8) as pool:
        answers = [pool.submit(cache.get, "link", slow) for _ in range(8)]
        assert begun.wait(60)
        assert cache.get("other", lambda: 2) == 2
        go_on.set()
        assert [answer.result() for answer in answers] == [None] * 8
    assert made == [1]


def test_a_failure_is_not_kept():
    cache = BoundedCache(room=1)
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: 1 / 0)
    assert cache.get("key", lambda: 1) == 1
