"""The one way in which an uploaded file is read: within the server's limits, and in its turn."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager

from probing.corpus.reading import Reading, decode
from probing.errors import ProbingError, shorten
from probing.formalisms import read_as
from probing.hosting import current_permissions
from probing.limits import (
    MAX_UPLOAD_BYTES,
    SHARED_ROOM_BYTES,
    SHARED_UPLOAD_BYTES,
    SHARED_UPLOAD_SENTENCES,
)
from probing.server.pacing import paced

_WAY_OUT = "Upload a part of it, or use the `probing` command on your own machine."
_held: weakref.WeakKeyDictionary[object, int] = weakref.WeakKeyDictionary()


def largest_upload() -> int:
    return SHARED_UPLOAD_BYTES if current_permissions().shared else MAX_UPLOAD_BYTES


def check_size(size: int) -> None:
    limit = largest_upload()
    if size > limit:
        raise ProbingError(
            f"The upload is {size / 2**20:.1f} MB, over this server's limit of {limit >> 20} MB. "
            + _WAY_OUT
        )


@contextmanager
def read_upload(name: str, data: bytes) -> Iterator[tuple[str, Reading]]:
    """Yield an upload's text and its graphs.

    The `with` block is part of the upload's turn, so do the rest of the work in it.
    """
    check_size(len(data))
    shared = current_permissions().shared
    with paced(shared):  # one at a time: while it is read, a file takes ten times its size
        text = decode(data, shorten(name, 80))
        reading = read_as(text)
        count = len(reading.graphs) + len(reading.skipped)
        if shared and count > SHARED_UPLOAD_SENTENCES:
            raise ProbingError(
                f"{shorten(name, 80)} has {count:,} sentences, over this server's limit of "
                f"{SHARED_UPLOAD_SENTENCES:,}. {_WAY_OUT}"
            )
        yield text, reading


def take_room(kept: object, nbytes: int) -> None:
    """Reserve room for what a visitor keeps of an upload, for as long as `kept` lives.

    Call it within the upload's turn. A shared server that has no room refuses.
    """
    if current_permissions().shared and nbytes + sum(_held.values()) > SHARED_ROOM_BYTES:
        raise ProbingError(
            "This shared server has no room for the file beside its other visitors' uploads. "
            "Try again later, or upload a part of it."
        )
    _held[kept] = nbytes
