"""Who may do what on a dashboard that other people can reach."""

import ipaddress
import os
from dataclasses import dataclass
from typing import Literal, get_args

from probing.errors import ProbingError, shorten

SHARED_VARIABLE, ALLOW_VARIABLE = "PROBING_SHARED", "PROBING_ALLOW"

Right = Literal["paths", "downloads", "studies", "uploads"]
RIGHTS: tuple[Right, ...] = get_args(Right)
WHAT_IT_ALLOWS: dict[Right, str] = {
    "paths": "name files and folders on the server",
    "downloads": "download other models, or corpora",
    "studies": "start, stop, add or delete studies",
    "uploads": "see the studies that other visitors made",
}


@dataclass(frozen=True)
class Permissions:
    shared: bool = False
    allowed: frozenset[Right] = frozenset()  # what the host of a shared server has turned on

    def may(self, right: Right) -> bool:
        return not self.shared or right in self.allowed

    def require(self, right: Right) -> None:
        if not self.may(right):
            raise ProbingError(refusal(right))


def refusal(right: Right) -> str:
    return (
        f"On this shared server, visitors cannot {WHAT_IT_ALLOWS[right]}. Its host can turn that "
        f"on: probing app --shared --allow {right}"
    )


def permissions_at(address: str | None) -> Permissions:
    """Those of a server that listens at `address`, under this process's environment."""
    asked = os.environ.get(SHARED_VARIABLE, "").strip().lower() not in ("", "0", "false", "no")
    return Permissions(
        asked or not is_loopback(address), parse_rights(os.environ.get(ALLOW_VARIABLE, ""))
    )


def is_loopback(address: str | None) -> bool:
    """No address means every interface. No name is looked up, so only `localhost` counts.

    >>> [is_loopback(address) for address in ("127.0.0.1", "::1", "0.0.0.0", "")]
    [True, True, False, False]
    """
    try:
        return address == "localhost" or ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return False


def parse_rights(text: str) -> frozenset[Right]:
    names = set(text.replace(",", " ").split())
    if unknown := names.difference(RIGHTS):
        raise ProbingError(
            f"{shorten(min(unknown))} cannot be allowed. In --allow and {ALLOW_VARIABLE}, list "
            f"any of: {', '.join(RIGHTS)}."
        )
    return frozenset(right for right in RIGHTS if right in names)
