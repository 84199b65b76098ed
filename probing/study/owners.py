"""Whose a study or a job is, on a shared server. One that is nobody's is the host's."""

from pathlib import Path

from probing.encoders.names import DEFAULT_MODEL, names_a_path
from probing.errors import ProbingError
from probing.hosting import current_permissions
from probing.storage import write_whole

JOBS = ".jobs"
_OWNER = ".owner"


def claim(folder: Path) -> None:
    """Mark a new study's or job's folder as this visitor's."""
    if visitor := current_permissions().visitor:
        write_whole(folder / _OWNER, visitor)


def pass_on(job_folder: Path, study_folder: Path) -> None:
    if owner := _owner(job_folder):
        write_whole(study_folder / _OWNER, owner)


def _is_visitors(folder: Path) -> bool:
    # A study has its job's owner for as long as the job is there.
    owner = _owner(folder) or _owner(folder.parent / JOBS / folder.name)
    return bool(owner) and owner == current_permissions().visitor


def may_see(folder: Path, model: str = DEFAULT_MODEL) -> bool:
    asker = current_permissions()
    # A model's path is in every row of its results, so they are hidden with it.
    if not asker.may("paths") and names_a_path(model):
        return False
    return asker.may("uploads") or _is_visitors(folder)


def may_change(folder: Path) -> bool:
    asker = current_permissions()
    return not asker.shared or (asker.may("studies") and _is_visitors(folder))


def check_may_change(folder: Path) -> None:
    current_permissions().require("studies")
    if not may_change(folder):
        raise ProbingError(
            "On this shared server, only whoever made a study can change it. Its host can, in "
            "`probing app` without --shared."
        )


def _owner(folder: Path) -> str:
    try:
        return (folder / _OWNER).read_text(errors="replace")
    except OSError:
        return ""
