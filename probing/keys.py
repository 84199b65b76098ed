"""The key in a shared server's link, without which nobody is let in."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from probing.errors import ProbingError
from probing.folders import studies_folder
from probing.hosting import is_switched_on
from probing.storage import ON_WINDOWS

KEY_VARIABLE = "PROBING_KEY"
OPEN_VARIABLE = "PROBING_OPEN_TO_ALL"
_KEY_FILE = ".class-key"
_SHORTEST_KEY = 12  # Nothing limits how often a stranger may guess.
_WAY_OUT = f"Delete it to get a new key, or give a key of your own in {KEY_VARIABLE}."


def new_key() -> str:
    """Hexadecimal digits, since mail and chat programs cut punctuation from the end of a link."""
    return secrets.token_hex(16)


def class_key() -> str | None:
    """The key that the host set, or else the stored one. None if the server is open to all."""
    chosen = os.environ.get(KEY_VARIABLE, "").strip()
    if is_switched_on(OPEN_VARIABLE):
        if chosen:
            raise ProbingError(
                f"A server cannot have a key and be open to all. Unset {KEY_VARIABLE}, or leave "
                f"out --open-to-all and {OPEN_VARIABLE}."
            )
        return None
    if not chosen:
        return _stored_key(studies_folder() / _KEY_FILE)
    if len(chosen) < _SHORTEST_KEY or not chosen.isprintable():
        raise ProbingError(
            f"{KEY_VARIABLE} needs at least {_SHORTEST_KEY} printable characters, or it could be "
            "guessed. `openssl rand -hex 16` makes a good key."
        )
    return chosen


def _stored_key(path: Path) -> str:
    """The key in this file, which is written on first use so that links outlive a restart."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            private = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
            with os.fdopen(private, "w") as file:
                file.write(new_key())
        key, status = path.read_text(errors="replace").strip(), path.stat()
    except OSError as error:
        raise ProbingError(
            f"Cannot keep the link's key in {path}: {error.strerror}. Point PROBING_STUDIES at a "
            f"folder of your own, or give a key in {KEY_VARIABLE}."
        ) from error
    # Windows has no such modes. There, the user's data folder is closed to other accounts.
    if not ON_WINDOWS and (status.st_uid != os.geteuid() or status.st_mode & 0o077):
        raise ProbingError(f"Other accounts can read or change the key in {path}. {_WAY_OUT}")
    if len(key) < _SHORTEST_KEY or not key.isalnum():
        raise ProbingError(f"The key in {path} is damaged. {_WAY_OUT}")
    return key
