"""Who may do what on a dashboard that other people can reach.

Whatever lists, starts, deletes or downloads asks `current_permissions`, so no page can forget to.
The command line and the Python API may do everything.
"""

import ipaddress
import os
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from probing.errors import ProbingError, shorten
from probing.folders import APP_ROOT, cache_folder, corpora_folder, studies_folder

SHARED_VARIABLE = "PROBING_SHARED"
ALLOW_VARIABLE = "PROBING_ALLOW"
OFFER_VARIABLE = "PROBING_OFFER"
_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via")
_ON, _OFF = ("1", "on", "true", "yes"), ("0", "off", "false", "no")

Right = Literal["studies", "uploads", "downloads", "paths"]
RIGHTS: tuple[Right, ...] = get_args(Right)
WHAT_IT_ALLOWS: dict[Right, str] = {
    "studies": "start, stop, add or delete studies",
    "uploads": "see studies that others made",
    "downloads": "download other models or corpora",
    "paths": "name or see folders on the server",
}


@dataclass(frozen=True)
class Permissions:
    shared: bool = False
    allowed: frozenset[Right] = frozenset()  # what the host of a shared server has turned on
    offered: tuple[str, ...] = ()  # the studies that the host has ready for everyone
    dashboard: bool = False  # where a link can ask for things, so that a download needs consent
    visitor: str = ""  # tells the visitors of a shared server apart
    aliases: tuple[str, ...] = ()  # other marks under which the same visitor has made studies

    def may(self, right: Right) -> bool:
        return not self.shared or right in self.allowed

    def require(self, right: Right) -> None:
        if not self.may(right):
            raise ProbingError(refusal(right))

    def redact(self, message: object) -> str:
        """Return the message, without the server's folders unless they may be seen."""
        if self.may("paths"):
            return str(message)
        folders = (studies_folder(), cache_folder(), corpora_folder(), APP_ROOT, Path.home())
        roots = {*map(str, folders), sys.prefix, os.environ.get("HF_HOME", "")}
        longest_first = sorted((root for root in roots if len(root) > 1), key=len, reverse=True)
        return re.sub(rf"(?:{'|'.join(map(re.escape, longest_first))})(?!\w)", "…", str(message))


_ask: Callable[[], Permissions] = Permissions


def current_permissions() -> Permissions:
    """Return the permissions of whoever this thread works for."""
    return _ask()


def take_permissions_from(ask: Callable[[], Permissions]) -> None:
    global _ask
    _ask = ask


def refusal(right: Right) -> str:
    return (
        f"On this shared server, visitors cannot {WHAT_IT_ALLOWS[right]}. Its host can turn that "
        f"on by starting it with --allow {right}."
    )


def permissions_at(address: str | None, *others: str | None) -> Permissions:
    """Return the permissions on a dashboard at `address`, under this process's environment.

    `others` are the names that it answers to. A proxy hides that it is shared, but any of these
    that is not this machine's shows it.
    """
    asked = is_switched_on(SHARED_VARIABLE)
    offered = map(str.strip, os.environ.get(OFFER_VARIABLE, "").split(","))
    return Permissions(
        shared=asked or not all(map(is_loopback, (address, *others))),
        allowed=parse_rights(os.environ.get(ALLOW_VARIABLE, "")),
        offered=tuple(filter(None, offered)),
        dashboard=True,
    )


def is_switched_on(variable: str) -> bool:
    """The value of an on/off variable. It is off if it is unset or empty."""
    value = os.environ.get(variable, "").strip()
    if value and value.lower() not in _ON + _OFF:
        raise ProbingError(
            f"{variable} is {shorten(value)}, which means neither on nor off. Give one of "
            f"{', '.join(_ON)}, or one of {', '.join(_OFF)}."
        )
    return value.lower() in _ON


def came_by_proxy(headers: Mapping[str, str], port: int) -> bool:
    """Whether a request to the server on `port` shows that it was passed on.

    A proxy says so, or passes on a Host with its own port, or leaves a browser's Origin at odds
    with the Host that it put in.
    """
    sent = {name.lower(): value for name, value in headers.items()}
    origin, host = sent.get("origin"), sent.get("host", "")
    if origin is not None and origin.partition("://")[2] != host:
        return True
    named_port = re.search(r":([0-9]{1,5})$", host)
    if port not in ([int(named_port[1])] if named_port else [80, 443]):
        return True
    return any(name.startswith(_PROXY_HEADERS) for name in sent)


def is_loopback(address: str | None) -> bool:
    """No address means every interface. No name is looked up, so only `localhost` counts.

    >>> [is_loopback(address) for address in ("127.0.0.1", "::1", "0.0.0.0", "")]
    [True, True, False, False]
    """
    try:
        parsed = ipaddress.ip_address(address or "")
    except ValueError:
        return address == "localhost"
    return (getattr(parsed, "ipv4_mapped", None) or parsed).is_loopback


def parse_rights(text: str) -> frozenset[Right]:
    names = set(text.replace(",", " ").split())
    unknown = names.difference(RIGHTS)
    if unknown:
        raise ProbingError(
            f"{shorten(min(unknown))} cannot be allowed. In --allow and {ALLOW_VARIABLE}, list "
            f"any of: {', '.join(RIGHTS)}."
        )
    return frozenset(right for right in RIGHTS if right in names)
