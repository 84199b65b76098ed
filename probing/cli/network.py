"""The names under which others can reach this machine, found without asking anyone."""

import ipaddress
import socket
from collections.abc import Sequence

from probing.hosting import is_loopback

EVERYWHERE = "0.0.0.0"
# Containers, virtual machines and VPNs: a class is seldom at the other end of these.
_VIRTUAL = (
    "docker",
    "br-",
    "bridge",
    "veth",
    "virbr",
    "vbox",
    "vmnet",
    "tun",
    "utun",
    "wg",
    "tail",
)


def own_addresses() -> list[str]:
    """The IPv4 addresses of the interfaces that are up, the likeliest for a class first."""
    import psutil

    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(_VIRTUAL), ipaddress.ip_address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    found.sort(key=lambda pair: (pair[1].is_link_local, pair[0]))
    return [str(address) for _, address in found if not address.is_loopback]


def sharing_settings(address: str, public: str | None, own: Sequence[str]) -> dict[str, str]:
    """Return Streamlit's variables for a server at `address` that visitors call `public`.

    With a name to print, Streamlit does not ask an outside service for one.
    """
    everywhere = address in ("", EVERYWHERE, "::")
    public = public or (next(iter(own), "localhost") if everywhere else address)
    machine = socket.gethostname()
    hosts = [public, "localhost", "127.0.0.1"]
    if not is_loopback(address):
        hosts += [*(own if everywhere else [address]), machine, f"{machine.split('.')[0]}.local"]
    return {
        "STREAMLIT_BROWSER_SERVER_ADDRESS": f"[{public}]" if ":" in public else public,
        "STREAMLIT_SERVER_ALLOWED_HOSTS": " ".join(dict.fromkeys(hosts)),
    }
