"""What the server does before its first visitor, or while their browser is still loading."""

import gc
import importlib
import os
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

import streamlit as st
from streamlit import net_util
from streamlit.web.server.server_util import get_url

from pages.widgets.access import server_permissions
from pages.widgets.gate import GATE, Lock
from probing.errors import ProbingError
from probing.hosting import RIGHTS, WHAT_IT_ALLOWS, Permissions, is_loopback
from probing.study.quota import quota_bytes

_FIRST_NEEDED = ("probing.sentence.service", "probing.figures.sentence_tree")
# One visitor gets the main picture sooner without these. Thirty would import them all at once.
_NEEDED_BY_A_CLASS = (
    "probing.figures.sentence_charts",
    "probing.figures.results",
    "probing.exports.frames",
)
_imported = threading.Event()
_imported.set()


@asynccontextmanager
async def warming_up(_: object) -> AsyncIterator[None]:
    stop_address_look_ups()
    try:
        server = server_permissions()
        quota_bytes()
        GATE.lock = Lock.of(server, st.get_option("server.baseUrlPath"))
    except ProbingError as error:
        _say(f"Error: {error}")
        os._exit(1)  # An exception, even SystemExit, would bury the message under a traceback.
    _say(announcement(GATE.lock))
    _imported.clear()
    threading.Thread(target=_warm_up, args=[server], daemon=True).start()
    yield


def wait_until_warm() -> None:
    """Wait for the warm-up's imports: two threads that import a package may see half of it."""
    _imported.wait()


@cache
def settle_memory() -> None:
    """Keep the garbage collector off the objects that exist once the libraries are loaded.

    A collection that went over them would stop every visitor's thread for longer than a page takes.
    """
    gc.collect()
    gc.freeze()


def stop_address_look_ups() -> None:
    """Streamlit would ask an outside service for our address whenever another site's page tried
    to connect, and has no setting against that."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def announcement(lock: Lock) -> str:
    """Return what the server prints as it starts: its link, and what visitors cannot do."""
    server, address = lock.server, st.get_option("server.address")
    name = st.get_option("browser.serverAddress")
    lines = []
    if not server.shared:
        link = lock.link(get_url(f"[{address}]" if ":" in address else address))
        return f"If a page takes you for a visitor, open the host's link. Keep it private: {link}"
    behind_proxy = is_loopback(address)
    if behind_proxy:
        lines.append("Shared, but listening on this machine alone, as for a proxy.")
    if behind_proxy and not is_loopback(name):
        base_path = st.get_option("server.baseUrlPath").strip("/")
        link = lock.link(f"https://{name}/{base_path}".rstrip("/"))
        lines.append(f"Hand out this link, with the proxy's own port if it has one: {link}")
    else:
        lines.append(f"Hand out this link: {lock.link(get_url(name))}")
    if lock.key is None:
        lines.append("It has no key: anyone who can reach the server can use it.")
    else:
        lines.append("An address without the key opens only after that link has been opened.")
    off = [right for right in RIGHTS if not server.may(right)]
    lines += [f"Visitors cannot {WHAT_IT_ALLOWS[right]} (--allow {right})." for right in off]
    return "\n".join(lines)


def _warm_up(server: Permissions) -> None:
    modules = list(_FIRST_NEEDED)
    if server.shared:
        modules.extend(_NEEDED_BY_A_CLASS)
    try:
        for name in modules:
            importlib.import_module(name)
    finally:
        _imported.set()
    if server.shared or server.offered:
        try:
            _load_models(server)
        except ProbingError as error:
            _say(f"Error: {error}")


def _load_models(server: Permissions) -> None:
    from probing.encoders.names import describe
    from probing.encoders.pool import DEFAULT_CARD
    from probing.encoders.transformer import TransformerEncoder
    from probing.sentence.models import MODELS
    from probing.study.catalog import offered_studies

    offered = [study.model for study in offered_studies(server.offered)]
    for card in dict.fromkeys([DEFAULT_CARD, *offered]):
        name = describe(card.name)
        _say(f"Loading {name}…")
        try:
            encoder = MODELS.keep(card).encoder()
            if server.shared and isinstance(encoder, TransformerEncoder):
                encoder.ready_for_a_class()
            _say(f"{name} is ready.")
        except ProbingError as error:
            _say(f"{name} is not ready: {error}")
    settle_memory()
    if server.shared:
        _read_first_corpus()


def _read_first_corpus() -> None:
    """Have the corpus ready on which Treebank opens. The others are read when they are chosen."""
    from probing.corpus.named import LISTED_CORPORA, is_on_disk
    from probing.treebank.named import named_bank

    name = next(filter(is_on_disk, LISTED_CORPORA), None)
    if name:
        named_bank(name)


def _say(text: str) -> None:
    print("\n".join(f"  {line}" for line in text.splitlines()), flush=True)
