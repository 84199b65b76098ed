"""The gate that every request passes: it lets in those with the key, and says who they are.

A shared server has the class's key, and all who hold it are visitors. A private server lets
everyone on its machine in, as a visitor. Its host is known by their account or by the host's key.
"""

import json
import secrets
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote, unquote_plus

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from probing.hosting import Permissions, came_by_proxy
from probing.keys import class_key, new_key
from probing.server.accounts import is_own_connection
from probing.server.health import health_path
from probing.storage import digest

# The gate tells the pages who is calling in this header, and drops any that a caller sent.
CALLER_HEADER = "parsescope-caller"
_KEY_FIELD = "key"
_VISITOR_COOKIE = "parsescope_visitor"
_COOKIE_SECONDS = 180 * 24 * 3600
_ASK_THE_HOST = """\
This Parsescope opens only through its full link, which has a key in it.

Ask your teacher, or whoever runs this server, for that link. Open it once in this browser, with
cookies allowed. After that, this address works too.

If you started the server yourself, the link is in its terminal or its log.
"""


class Caller(NamedTuple):
    is_host: bool
    ids: list[str]  # The marks of the visitor's studies. New studies get the first.


@dataclass(frozen=True)
class Lock:
    server: Permissions
    key: str | None  # None on a server that is open to all.
    base_path: str = ""

    @classmethod
    def of(cls, server: Permissions, base_path: str = "") -> "Lock":
        """Return the server's lock, with the class's key or with a new key for the host.

        The host's key is never stored, so it is worth nothing once the server has stopped.
        """
        return cls(server, class_key() if server.shared else new_key(), base_path)

    @property
    def cookie(self) -> str:
        """The name of the key's cookie.

        It differs with the key, since all servers on one machine share their cookies.
        """
        return f"parsescope_key_{digest(self.key)[:8]}"

    def link(self, address: str) -> str:
        if self.key is None:
            return address
        return f"{address}/?{_KEY_FIELD}={quote(self.key, safe='')}"

    def fits(self, quoted_key: str) -> bool:
        if self.key is None:
            return False
        return secrets.compare_digest(unquote_plus(quoted_key).encode(), self.key.encode())

    def is_health_check(self, path: str) -> bool:
        return path.strip("/") == health_path(self.base_path).strip("/")


class Gate:
    def __init__(self) -> None:
        # Set as the server starts. It stays None where pages run without one, as in their tests.
        self.lock: Lock | None = None

    def guarding(self, app: ASGIApp) -> ASGIApp:
        async def answer(scope: Scope, receive: Receive, send: Send) -> None:
            if scope["type"] == "lifespan":
                await app(scope, receive, send)
                return
            assert self.lock, "The server started without its lock."
            respond = await _responder(self.lock, HTTPConnection(scope), app)
            await respond(scope, receive, send)

        return answer


GATE = Gate()


async def _responder(lock: Lock, request: HTTPConnection, app: ASGIApp) -> ASGIApp:
    """Return what answers this request: the dashboard, a redirect or a refusal."""
    is_socket = request.scope["type"] == "websocket"
    if not is_socket and lock.is_health_check(request.scope["path"]):
        return app
    has_key = lock.fits(request.cookies.get(lock.cookie, ""))
    is_let_in = has_key or lock.key is None or not lock.server.shared
    if request.scope.get("method") in ("GET", "HEAD") and _KEY_FIELD in request.query_params:
        given = request.query_params.getlist(_KEY_FIELD)
        brings_key = any(lock.fits(quote(key)) for key in given)
        if brings_key or is_let_in:
            return _redirect_without_key(lock, request, brings_key)
    if not is_let_in:
        if is_socket:
            return WebSocketClose(code=1008)
        return PlainTextResponse(_ASK_THE_HOST, 403, {"cache-control": "no-store"})
    if not is_socket and "text/html" not in request.headers.get("accept", ""):
        return app

    cookies = _visitor_cookies(request)
    if is_socket:
        is_host = not lock.server.shared and (has_key or await _comes_from_the_host(request))
        _name_caller(request.scope, Caller(is_host, [digest(each) for each in cookies.values()]))
    if "studies" in lock.server.allowed:
        return _setting_cookies(app, lock, request, cookies)
    return app


def _redirect_without_key(lock: Lock, request: HTTPConnection, brings_key: bool) -> Response:
    """The key moves into a cookie, so it is in no link that is copied from the address bar."""
    fields = request.scope["query_string"].decode("latin-1").split("&")
    rest = "&".join(
        field for field in fields if unquote_plus(field.partition("=")[0]) != _KEY_FIELD
    )
    # A relative address holds behind any proxy, and cannot lead to another site.
    page = "./" + quote(request.scope["path"].rpartition("/")[2])
    address = f"{page}?{rest}" if rest else page
    response = RedirectResponse(address, 303, {"cache-control": "no-store"})
    if brings_key and lock.key:
        seconds = _COOKIE_SECONDS if lock.server.shared else None
        _set_cookie(response, lock, request, lock.cookie, quote(lock.key, safe=""), seconds)
    return response


async def _comes_from_the_host(request: HTTPConnection) -> bool:
    client, server = request.scope.get("client"), request.scope.get("server")
    if not client or not server or came_by_proxy(request.headers, server[1]):
        return False
    return await run_in_threadpool(is_own_connection, client, server)


def _visitor_cookies(request: HTTPConnection) -> dict[str, str]:
    """Return the visitor's cookies, the oldest first as browsers send them, or else a new one.

    Each new cookie has a name of its own. Two tabs that arrive at once then leave two cookies,
    where one would have replaced the other, and the visitor owns the studies of both.
    """
    cookies = {
        name: secret
        for name, secret in request.cookies.items()
        if name.startswith(_VISITOR_COOKIE) and name.isascii() and name.isidentifier() and secret
    }
    return cookies or {f"{_VISITOR_COOKIE}_{secrets.token_hex(4)}": new_key()}


def _name_caller(scope: Scope, caller: Caller) -> None:
    name = CALLER_HEADER.encode()
    headers = [header for header in scope["headers"] if header[0].lower() != name]
    scope["headers"] = [*headers, (name, json.dumps(caller).encode())]


def _setting_cookies(
    app: ASGIApp, lock: Lock, request: HTTPConnection, cookies: dict[str, str]
) -> ASGIApp:
    """The cookies are set again at every visit, so they do not expire while they are in use."""
    carrier = Response()
    for name, secret in cookies.items():
        _set_cookie(carrier, lock, request, name, secret, _COOKIE_SECONDS)
    headers = [header for header in carrier.raw_headers if header[0] == b"set-cookie"]

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookies(message: Message) -> None:
            if message["type"] in ("http.response.start", "websocket.accept"):
                message = {**message, "headers": [*(message.get("headers") or ()), *headers]}
            await send(message)

        await app(scope, receive, send_with_cookies)

    return answer


def _set_cookie(
    response: Response,
    lock: Lock,
    request: HTTPConnection,
    name: str,
    value: str,
    seconds: int | None,
) -> None:
    is_encrypted = request.scope["scheme"] in ("https", "wss")
    # Under a sub-path, the other sites of the same host must not be sent the key.
    path = "/" + lock.base_path.strip("/")
    response.set_cookie(
        name, value, seconds, path=path, secure=is_encrypted, httponly=True, samesite="lax"
    )
