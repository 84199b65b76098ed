"""The key, and the gate that every request passes, with a stand-in for the dashboard behind it."""

import asyncio
import json
import socket
from typing import NamedTuple

import psutil
import pytest

from pages.widgets import gate
from pages.widgets.gate import CALLER_HEADER, Caller, Gate, Lock
from probing.errors import ProbingError
from probing.hosting import Permissions, permissions_at
from probing.keys import class_key
from probing.server.accounts import is_own_connection
from probing.storage import digest
from tests.study.support import home

__all__ = ["home"]

KEY = "owls & bakers+100%"
QUOTED = "owls%20%26%20bakers%2B100%25"
SHARED = Lock(Permissions(shared=True, allowed=frozenset({"studies"})), KEY)
PRIVATE = Lock(Permissions(), KEY)


class Answer(NamedTuple):
    status: int  # 101 for a WebSocket that opened, and 403 for one that did not.
    location: str
    cookies: list[str]
    caller: Caller | None


def ask(lock, address, method="GET", **headers):
    """The method WS opens a WebSocket."""
    path, _, query = address.partition("?")
    headers = {"host": "localhost:8501"} | {n.replace("_", "-"): v for n, v in headers.items()}
    scope = {
        "path": path, "query_string": query.encode(), "scheme": "http",
        "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
        "client": ("127.0.0.1", 50000), "server": ("127.0.0.1", 8501),
    }  # fmt: skip
    scope |= {"type": "websocket"} if method == "WS" else {"type": "http", "method": method}
    sent, callers = [], []

    async def dashboard(scope, receive, send):
        callers.extend(value for name, value in scope["headers"] if name == CALLER_HEADER.encode())
        if method == "WS":
            await send({"type": "websocket.accept", "status": 101})
        else:
            await send({"type": "http.response.start", "status": 200})

    async def send(message):
        sent.append(message)

    door = Gate()
    door.lock = lock
    asyncio.run(door.guarding(dashboard)(scope, None, send))
    given = [(name.decode(), value.decode()) for name, value in sent[0].get("headers", ())]
    return Answer(
        sent[0].get("status", 403),
        dict(given).get("location", ""),
        [value.partition(";")[0] for name, value in given if name == "set-cookie"],
        Caller(*json.loads(callers[0])) if callers else None,
    )


@pytest.fixture
def own_account(monkeypatch):
    monkeypatch.setattr(gate, "is_own_connection", lambda client, server: True)


@pytest.mark.parametrize(
    ("method", "address"),
    [
        ("GET", "/"),
        ("GET", "/?key=wrong"),
        ("GET", "/?key="),
        ("GET", "/?key=%FF%C3%A9"),
        ("WS", "/_stcore/stream"),
        ("PUT", "/_stcore/upload_file/a/b"),
        ("GET", "/media/a.zip"),
        ("GET", "/media/_stcore/health"),
        ("GET", "/_stcore/metrics"),
    ],
)
def test_without_the_key_nothing_opens_even_for_the_hosts_account(own_account, method, address):
    assert ask(SHARED, address, method) == (403, "", [], None)
    assert ask(SHARED, address, method, cookie=f"{SHARED.cookie}=wrong").status == 403
    assert ask(SHARED, address, method, cookie=f"{SHARED.cookie}={QUOTED}").status != 403
    assert ask(Lock(SHARED.server, None), address, method).status != 403


def test_the_health_check_needs_no_key():
    assert ask(SHARED, "/_stcore/health").status == 200
    assert ask(Lock(SHARED.server, KEY, "trees"), "/trees/_stcore/health").status == 200


@pytest.mark.parametrize(
    ("address", "bare"),
    [
        ("/?key={}", "./"),
        ("/rewire?text=A%26B+c&key={}&tag=1&tag=2", "./rewire?text=A%26B+c&tag=1&tag=2"),
        ("//elsewhere.example?key=old&key={}", "./elsewhere.example"),
    ],
)
def test_the_key_moves_from_the_address_into_a_cookie(address, bare):
    assert SHARED.link("http://a") == f"http://a/?key={QUOTED}"
    assert ask(SHARED, address.format(QUOTED)) == (303, bare, [f"{SHARED.cookie}={QUOTED}"], None)


def test_neither_the_classes_key_nor_a_header_makes_a_host(own_account):
    claim = {"parsescope_caller": json.dumps(Caller(True, ["ann"]))}
    caller = ask(SHARED, "/", "WS", cookie=f"{SHARED.cookie}={QUOTED}", **claim).caller
    assert (caller.is_host, "ann" in caller.ids) == (False, False)
    assert Lock.of(Permissions()).key != Lock.of(Permissions(shared=True)).key == class_key()


@pytest.mark.parametrize(
    "sign",
    [{"x_forwarded_for": "192.0.2.7"}, {"origin": "http://localhost:9"}, {"host": "localhost:9"}],
)
def test_behind_the_hosts_own_proxy_only_the_hosts_key_makes_a_host(own_account, sign):
    assert ask(PRIVATE, "/", "WS", origin="http://localhost:8501").caller.is_host
    assert not ask(PRIVATE, "/", "WS", **sign).caller.is_host
    assert ask(PRIVATE, "/", "WS", cookie=f"{PRIVATE.cookie}={QUOTED}", **sign).caller.is_host


def test_a_connection_is_the_hosts_unless_its_program_is_a_relay(monkeypatch):
    # Other tests may have left this process listening, so only these sockets are shown.
    real = psutil.Process.net_connections
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = listener.getsockname()
        monkeypatch.setattr(
            psutil.Process,
            "net_connections",
            lambda process, kind: [s for s in real(process, kind) if server in (s.laddr, s.raddr)],
        )
        with socket.create_connection(server) as client, listener.accept()[0]:
            assert not is_own_connection(client.getsockname(), server)
            listener.close()
            assert is_own_connection(client.getsockname(), server)
            assert not is_own_connection(("127.0.0.1", 1), server)


def test_a_new_visitors_cookie_replaces_none_and_one_of_the_release_still_counts():
    key = f"{SHARED.cookie}={QUOTED}"
    tabs = [ask(SHARED, "/", "WS", cookie=key) for _ in range(2)]
    cookies = [tab.cookies[0] for tab in tabs]
    assert len({cookie.partition("=")[0] for cookie in cookies}) == 2
    later = ask(SHARED, "/", "WS", cookie="; ".join([key, "parsescope_visitor=abc", *cookies]))
    assert later.caller.ids == [digest("abc"), *tabs[0].caller.ids, *tabs[1].caller.ids]
    assert later.cookies == ["parsescope_visitor=abc", *cookies]


def test_the_key_is_kept_where_only_its_owner_reads_it(home):
    key, file = class_key(), home / ".class-key"
    assert (len(key), class_key(), file.stat().st_mode & 0o777) == (32, key, 0o600)
    file.write_text("")
    with pytest.raises(ProbingError, match="damaged"):
        class_key()
    file.chmod(0o644)
    with pytest.raises(ProbingError, match="Other accounts can read"):
        class_key()
    file.unlink()
    assert class_key() != key


def test_a_variable_sets_the_key_or_opens_the_server(home, monkeypatch):
    monkeypatch.setenv("PROBING_KEY", KEY)
    assert (class_key(), home.exists()) == (KEY, False)
    monkeypatch.setenv("PROBING_KEY", "owl")
    with pytest.raises(ProbingError, match="at least 12"):
        class_key()
    monkeypatch.setenv("PROBING_OPEN_TO_ALL", "1")
    with pytest.raises(ProbingError, match="cannot have a key and be open"):
        class_key()
    monkeypatch.setenv("PROBING_KEY", "")
    assert class_key() is None


@pytest.mark.parametrize(
    ("variable", "is_on"),
    [
        ("PROBING_SHARED", lambda: permissions_at("127.0.0.1").shared),
        ("PROBING_OPEN_TO_ALL", lambda: class_key() is None),
    ],
)
def test_a_switch_is_on_or_off_or_refused(variable, is_on, monkeypatch):
    for values, expected in ((["1", "on", "True", "yes"], True), (["", "0", " OFF", "no"], False)):
        for value in values:
            monkeypatch.setenv(variable, value)
            assert is_on() == expected
    monkeypatch.setenv(variable, "maybe")
    with pytest.raises(ProbingError, match=f"{variable} is 'maybe'"):
        is_on()
