"""Importing what the first page needs while the first visitor's browser is still loading."""

import importlib
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_FIRST_NEEDED = ("probing.analysis.service", "probing.figures.sentence_tree")
_importing = threading.Thread(
    target=lambda: [importlib.import_module(name) for name in _FIRST_NEEDED], daemon=True
)


@asynccontextmanager
async def warming_up(_: object) -> AsyncIterator[None]:
    _importing.start()
    yield


def wait_until_warm() -> None:
    """Two threads that import one package may each see half of it."""
    if _importing.is_alive():
        _importing.join()
