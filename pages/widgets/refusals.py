"""Saying why a visitor cannot connect. Streamlit would refuse, and leave them a grey page."""

import re
import sys
from functools import lru_cache

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed, is_host_allowed

_UNKNOWN_NAME = (
    "This Parsescope server does not answer to the name {0}. If that is its name, its host must "
    "start `probing app` with --browser.serverAddress {0}, or in a container set "
    "STREAMLIT_BROWSER_SERVER_ADDRESS={0}."
)
_NO_WEBSOCKETS = (
    "A visitor's page cannot load, since the proxy does not pass WebSockets on. In nginx, add: "
    "proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; "
    "proxy_set_header Connection upgrade;"
)


def explaining_refusals(app: ASGIApp) -> ASGIApp:
    """Wrap `app` so that it says why a visitor cannot connect.

    The host is told in the terminal. The visitor is told too if the page's own request shows why.
    """

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        respond = app
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            host, origin = headers.get("host"), headers.get("origin")
            if scope["type"] == "websocket":
                if not _is_origin_allowed(origin, host):
                    _tell_host(_unknown(origin if is_host_allowed(host) else host))
            elif scope["path"].endswith("/_stcore/stream"):
                _tell_host(_NO_WEBSOCKETS)
            # Only pages are refused, since a health check may come under any name.
            elif "text/html" in headers.get("accept", "") and not is_host_allowed(host):
                why = _unknown(host)
                _tell_host(why)
                respond = PlainTextResponse(why, status_code=403)
        await respond(scope, receive, send)

    return answer


def _unknown(address: str | None) -> str:
    """A stranger chose the name, so it is repeated only if it is safe to paste into a shell."""
    name = re.fullmatch(r"(?:https?://)?([A-Za-z0-9][A-Za-z0-9._-]{0,252})(?::\d+)?", address or "")
    return _UNKNOWN_NAME.format(name[1] if name else "NAME")


@lru_cache(maxsize=64)  # once each, since a browser tries again every second
def _tell_host(message: str) -> None:
    print(f"  {message}", file=sys.stderr, flush=True)
