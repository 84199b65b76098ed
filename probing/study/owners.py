"""Whose a study or a job is, on a shared server. One that is nobody's is the host's.

This is not in `server/`, because the list of studies must ask it.
"""

from pathlib import Path

from probing.encoders.names import DEFAULT_MODEL, names_a_path
from probing.errors import ProbingError
from probing.folders import studies_folder
from probing.hosting import current_permissions
from probing.storage import write_whole
from probing.study.quota import check_quota

JOBS = ".jobs"
_OWNER = ".owner"


def claim(folder: Path, more_bytes: int = 0) -> None:
    """Mark a new study's or job's folder as this visitor's.

    The visitors' quota must have room for what the folder holds, and for the `more_bytes` that it
    is about to get.
    """
    visitor = current_permissions().visitor
    if visitor:
        check_quota({folder, *visitors_folders()}, more_bytes)
        write_whole(folder / _OWNER, visitor)


def has_owner(folder: Path) -> bool:
    """Say whether a visitor made this study or job."""
    return bool(_owner_of_study_or_job(folder))


def visitors_folders() -> list[Path]:
    """Return the folders of all visitors' studies and jobs."""
    home = studies_folder()
    return list(filter(has_owner, [*home.glob("[!.]*"), *home.glob(f"{JOBS}/*")]))


def pass_on(job_folder: Path, study_folder: Path) -> None:
    """Give a study the owner of its job, if the job has one."""
    owner = _owner(job_folder)
    if owner:
        write_whole(study_folder / _OWNER, owner)


def _owner_of_study_or_job(folder: Path) -> str:
    """A study has its job's owner for as long as the job is there."""
    return _owner(folder) or _owner(folder.parent / JOBS / folder.name)


def _is_visitors(folder: Path) -> bool:
    owner = _owner_of_study_or_job(folder)
    asker = current_permissions()
    return bool(owner) and owner in (asker.visitor, *asker.aliases)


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
