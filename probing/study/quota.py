"""The disk space that the visitors of a shared server may fill between them."""

import math
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from probing.errors import ProbingError, shorten
from probing.storage import size_text

QUOTA_VARIABLE = "PROBING_QUOTA"
USUAL_GIGABYTES = 10
_BLOCK_BYTES = 4096  # Even an empty file takes a place on the disk.


def quota_bytes() -> int:
    text = os.environ.get(QUOTA_VARIABLE, "").strip() or str(USUAL_GIGABYTES)
    with suppress(ValueError):
        size = float(text) * 1e9
        if 1 <= size < math.inf:
            return round(size)
    raise ProbingError(
        f"{shorten(text)} is no quota. In --quota and {QUOTA_VARIABLE}, give a number of gigabytes "
        "above 0, such as 20 or 0.5."
    )


def check_quota(folders: Iterable[Path], more_bytes: int = 0) -> None:
    """Refuse if these folders, and what is about to be written, would not fit in the quota."""
    total = sum(map(_size, folders)) + more_bytes
    quota = quota_bytes()
    if total > quota:
        raise ProbingError(
            f"With this one, visitors' studies would take {size_text(total)} of this server's "
            f"disk, and they may take {size_text(quota)}. Delete a study of yours, or study fewer "
            "sentences or layers. The host can give more room (--quota GIGABYTES in a command)."
        )


def _size(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # A running study has just renamed it.
                total += max(Path(parent, name).lstat().st_size, _BLOCK_BYTES)
    return total
