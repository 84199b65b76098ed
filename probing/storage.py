"""Writing files so that a reader never meets half of one, and naming things by their content."""

import errno
import hashlib
import json
import os
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from probing.errors import ProbingError

PARTIAL_SUFFIX = ".partial"
ON_WINDOWS = os.name == "nt"
_PATIENCE_SECONDS = 5
T = TypeVar("T")


def when_free(use_file: Callable[[], T]) -> T:
    """Call `use_file`, and on Windows try again for a few seconds while it is refused.

    Windows refuses to replace a file that is being read, and to read one that is being replaced.
    """
    if not ON_WINDOWS:
        return use_file()
    import tenacity

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(PermissionError),
        wait=tenacity.wait_random(0.005, 0.05),
        stop=tenacity.stop_after_delay(_PATIENCE_SECONDS),
        reraise=True,
    )(use_file)


def write_whole(path: Path, content: bytes | str) -> None:
    """Write beside `path`, then rename. After any failure the old file, or none, is there."""
    partial = path.with_name(f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.write(as_bytes(content))
                file.flush()
                os.fsync(file.fileno())
            when_free(lambda: partial.replace(path))
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(path, error) from error


def as_bytes(content: bytes | str) -> bytes:
    """Return the content as bytes, with text in UTF-8.

    A file's name need not be Unicode. Its stray bytes become escapes that JSON reads back.
    """
    return content.encode(errors="backslashreplace") if isinstance(content, str) else content


def cannot_write(path: Path, error: OSError) -> ProbingError:
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    way_out = "Free some disk space" if full else "Choose a folder that you can write to"
    return ProbingError(
        f"Cannot write {path}: {error.strerror}. {way_out} and run the same command again; "
        "finished work is kept."
    )


def absolute(path: Path | str) -> Path:
    """Return the real path, with `~` expanded. `Path.expanduser` would raise on `~draft`."""
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111


def digest(value: object) -> str:
    """A short name for any JSON value, the same in every process."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def derive_seed(*parts: object) -> int:
    """A seed for one purpose, independent of the seeds for every other."""
    return int(digest(parts)[:15], 16)


def size_text(size: int) -> str:
    if 0 < size < 1e5:
        return f"{max(1, round(size / 1e3))} kB"
    if size >= 1e9:
        return f"{size / 1e9:.1f} GB"
    decimals = 1 if size < 1e7 else 0
    return f"{size / 1e6:.{decimals}f} MB"
