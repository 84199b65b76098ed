"""`probing app`."""

import os
import subprocess
import sys
from collections.abc import Sequence
from typing import Annotated

from typer import Context, Option

from probing.cli.network import EVERYWHERE, own_addresses, sharing_settings
from probing.cli.output import notice
from probing.errors import ProbingError
from probing.folders import APP_ROOT
from probing.hosting import (
    ALLOW_VARIABLE,
    OFFER_VARIABLE,
    RIGHTS,
    SHARED_VARIABLE,
    is_loopback,
    permissions_at,
)
from probing.keys import OPEN_VARIABLE, class_key
from probing.study.quota import QUOTA_VARIABLE, USUAL_GIGABYTES, quota_bytes


def app(
    context: Context,
    shared: Annotated[
        bool, Option("--shared", help="Serve a class: listen on the network, and print the link.")
    ] = False,
    allow: Annotated[
        list[str] | None,
        Option(metavar="LIST", help=f"What visitors may do too. Any of {','.join(RIGHTS)}."),
    ] = None,
    offer: Annotated[
        list[str] | None,
        Option(metavar="STUDIES", help="Show these to everyone, and keep their models loaded."),
    ] = None,
    open_to_all: Annotated[
        bool, Option("--open-to-all", help="Let visitors in without the key in the link.")
    ] = False,
    quota: Annotated[
        str | None,
        Option(
            metavar="GB",
            help=f"The disk space for all visitors' studies. Usually {USUAL_GIGABYTES}.",
        ),
    ] = None,
    # These two options are Streamlit's own. They are read here because sharing depends on them.
    address: Annotated[
        str | None, Option("--server.address", envvar="STREAMLIT_SERVER_ADDRESS", hidden=True)
    ] = None,
    public: Annotated[
        str | None,
        Option("--browser.serverAddress", envvar="STREAMLIT_BROWSER_SERVER_ADDRESS", hidden=True),
    ] = None,
) -> None:
    """Start the dashboard. Other options, such as --server.port, pass to Streamlit."""
    if shared:
        os.environ[SHARED_VARIABLE] = "1"
    if open_to_all:
        os.environ[OPEN_VARIABLE] = "1"
    if quota is not None:
        os.environ[QUOTA_VARIABLE] = quota
    quota_bytes()  # A bad value is refused here, before the server starts.
    for variable, values in ((ALLOW_VARIABLE, allow), (OFFER_VARIABLE, offer)):
        if values:
            os.environ[variable] = ",".join(values)
    server = permissions_at("127.0.0.1" if address is None else address)
    if server.offered:
        _check_offer(server.offered)
    if server.shared:
        address = address or EVERYWHERE
        _share(address, public)
    elif public and not is_loopback(public):  # for a proxy, so shared, though --shared is forgotten
        _share(address or "127.0.0.1", public)
    elif open_to_all:
        raise ProbingError("--open-to-all is for a shared server. Add --shared, or leave it out.")
    elif server.allowed:
        notice("Without --shared, --allow is for this machine's other accounts and for a proxy.")
    command = [sys.executable, "-m", "streamlit", "run", str(APP_ROOT / "app.py"), *context.args]
    for option, value in (("--server.address", address), ("--browser.serverAddress", public)):
        if value:
            command += [option, value]
    if os.name == "nt":
        raise SystemExit(subprocess.call(command))
    # The server takes this process's place, so that a signal to the process stops the server.
    os.execv(sys.executable, command)


def _share(address: str, public: str | None) -> None:
    from loky import cpu_count

    class_key()  # A bad key is refused here, before the server starts.
    own = own_addresses()
    if address == EVERYWHERE and not public and not own:
        notice("This machine is on no network, so there is no link to hand out.")
    elif address == EVERYWHERE and not public and len(own) > 1:
        notice(f"If the link below does not open for others, try it with {' or '.join(own[1:])}.")
    # Defaults only: the host's own variables stay, and flags outrank both.
    # One core is left for drawing pages: torch's threads would stall, waiting for one another.
    threads = {"OMP_NUM_THREADS": str(max(cpu_count() - 1, 1))}
    # Streamlit would open a browser at the address without the key, which is refused.
    no_browser = {"STREAMLIT_SERVER_HEADLESS": "true"}
    for variable, value in (sharing_settings(address, public, own) | threads | no_browser).items():
        os.environ.setdefault(variable, value)


def _check_offer(names: Sequence[str]) -> None:
    from probing.study.catalog import offered_studies

    offered_studies(names)
