"""Telling whether a connection on this machine comes from the account that runs the server."""

from collections.abc import Iterator
from contextlib import suppress

import psutil

Address = tuple[str, int]


def is_own_connection(client: Address, server: Address) -> bool:
    """Whether one of this account's programs, and not a relay, holds the client's end.

    A program that also listens on a port, as a proxy or a tunnel does, may speak for anyone.
    """
    ends = _plain(client), _plain(server)
    for process in _own_processes():
        with suppress(psutil.Error, OSError):  # It has ended, or the system hides its sockets.
            sockets = process.net_connections("tcp")
            connected = (each for each in sockets if each.raddr)
            if any((_plain(each.laddr), _plain(each.raddr)) == ends for each in connected):
                return all(each.status != psutil.CONN_LISTEN for each in sockets)
    return False


def _own_processes() -> Iterator[psutil.Process]:
    """Processes are asked one by one, since macOS shows the list of all sockets to root alone."""
    account = psutil.Process().username()
    for pid in reversed(psutil.pids()):  # A browser is more often among the newer ones.
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if process.username() == account:
                yield process


def _plain(address: tuple[str, int] | tuple[()]) -> tuple[object, ...]:
    """An IPv6 socket writes the IPv4 address 127.0.0.1 as ::ffff:127.0.0.1."""
    return (address[0].removeprefix("::ffff:"), address[1]) if address else ()
