"""What must be the same on every machine of a cluster for a study to have one set of numbers."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

from probing.errors import ProbingError

_LIBRARIES = ("torch", "numpy", "scipy", "transformers", "tokenizers", "gensim", "networkx")
_PACKAGE = Path(__file__).resolve().parent.parent
SAME_EVERYWHERE = (
    "Install the same versions on the scheduler and on every worker, restart them, and run the "
    "same command again; finished work is kept."
)


@cache
def own_versions() -> dict[str, str]:
    """Return this process's versions of Parsescope and of the libraries that compute.

    Parsescope is known by a digest of its code, since checkouts share a version number.
    """
    code = hashlib.sha256()
    for name in sorted(path.relative_to(_PACKAGE).as_posix() for path in _PACKAGE.rglob("*.py")):
        if not name.startswith(("_app/", ".")) and "/." not in name:  # A wheel has the pages too.
            code.update((_PACKAGE / name).read_bytes().replace(b"\r\n", b"\n"))
    # What follows the plus in 2.13.0+cpu names a build for some hardware, which may differ.
    libraries = {name: version(name).partition("+")[0] for name in _LIBRARIES}
    return {"Parsescope": f"code {code.hexdigest()[:8]}", **libraries}


def check_versions(expected: dict[str, str], found: dict[str, str], worker: str) -> None:
    """Refuse a worker whose versions, `found`, are not those of the command."""
    differences = [
        f"{name} {found.get(name, 'missing')} where this command has {wanted}"
        for name, wanted in expected.items()
        if found.get(name) != wanted
    ]
    if differences:
        raise ProbingError(
            f"The worker {worker} has {', and '.join(differences)}, so its numbers could differ. "
            + SAME_EVERYWHERE
        )
