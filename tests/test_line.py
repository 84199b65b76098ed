"""The line for the model. Its clock is the test's own, so nothing here is timed."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from probing.server.line import Line, ServerFull


@contextmanager
def waiting_in(line, count):
    """Put visitors in the line one by one, whose work ends with the block.

    It yields the order in which their turns came, and how many each was first told were ahead.
    """
    served, told, may_end = [], {}, threading.Event()

    def visit(name, has_joined):
        def wait(ahead):
            told.setdefault(name, ahead)
            has_joined.set()

        with line.turn(wait):
            served.append(name)
            has_joined.set()
            may_end.wait()

    with ThreadPoolExecutor(count) as threads:
        try:
            for name in range(count):
                has_joined = threading.Event()
                threads.submit(visit, name, has_joined)
                assert has_joined.wait(60)
            yield served, told
        finally:
            may_end.set()


def leave(ahead):
    raise InterruptedError(ahead)


def test_turns_come_in_order_and_those_who_wait_are_told_their_place():
    with waiting_in(Line(at_once=1), 4) as (served, told):
        assert (served, told) == ([0], {1: 1, 2: 2, 3: 3})
    assert served == [0, 1, 2, 3]


def test_the_line_is_closed_only_while_its_first_member_has_waited_too_long():
    now = [0]
    line = Line(at_once=2, clock=lambda: now[0])
    with waiting_in(line, 2):
        now[0] = 100  # Long work closes nothing while nobody waits.
        with pytest.raises(InterruptedError, match="2"), line.turn(leave):
            pass
    with waiting_in(line, 3):
        now[0] = 110
        for _ in range(2):  # One who leaves the line is not counted again.
            with pytest.raises(InterruptedError, match="3"), line.turn(leave):
                pass
        now[0] = 111
        with pytest.raises(ServerFull, match="Try again"), line.turn(leave):
            pass
    with waiting_in(line, 2) as (served, told):
        assert (served, told) == ([0, 1], {})


def test_work_that_fails_gives_up_its_turn():
    line = Line(at_once=1)
    with pytest.raises(KeyError), line.turn(leave):
        raise KeyError
    with waiting_in(line, 1) as (served, _):
        assert served == [0]
