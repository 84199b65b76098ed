"""The studies on this machine: the shipped ones, and the user's."""

import json
import os
import re
import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

from probing.bounded_cache import BoundedCache
from probing.errors import ProbingError, shorten
from probing.folders import ASSETS, studies_folder
from probing.hosting import current_permissions
from probing.storage import absolute, cannot_write, digest, write_whole
from probing.study.owners import JOBS, check_may_change, may_see
from probing.study.store import MANIFEST, Study
from probing.study.writer import delete_folder
from probing.validation import read_json

SHIPPED = ASSETS / "studies"
_FIRST = ("ewt-bert-base", "little-prince-bert-base")  # the default for each kind of graph
_LINKS = ".links"

_shipped: BoundedCache[Study] = BoundedCache(room=128)


@dataclass
class _Link:
    folder: str


class Catalog(NamedTuple):
    studies: list[Study]
    problems: list[str]  # one message for each study that does not open


def shipped_studies() -> list[Study]:
    """Return the studies that ship with Parsescope, with the default study first."""
    folders = sorted(path.parent for path in SHIPPED.glob(f"*/{MANIFEST}"))
    folders.sort(key=lambda folder: (*_FIRST, folder.name).index(folder.name))
    return list(map(_open_shipped, folders))


def _open_shipped(folder: Path) -> Study:
    """Return a new object for a shipped study. Its manifest is read again only if it has changed.

    Every run of a page lists these studies, which would be a tenth of a new sentence's cost.
    """
    stat = (folder / MANIFEST).stat()
    key = folder, stat.st_ino, stat.st_mtime_ns, stat.st_size
    return copy(_shipped.get(key, lambda: Study(folder)))


def all_studies() -> Catalog:
    """Return the shipped studies, then the user's finished ones. No two have one name.

    A visitor to a shared server gets only those that they may see.
    """
    asker = current_permissions()
    catalog = Catalog(shipped_studies(), [])
    for link, target in _links().items():
        if not target and not asker.shared:
            catalog.problems.append(
                f"{link} is damaged, so the study that it points to is not listed. Run that "
                "study's command again, or delete this file."
            )
    for folder, name in _own_names().items():
        try:
            study = Study(folder)
        except ProbingError as error:
            if may_see(folder):
                catalog.problems.append(asker.redact(error))
            continue
        if study.finished:
            study.name = name
            if study.name in asker.offered or may_see(folder, study.model.name):
                catalog.studies.append(study)
    return catalog


def offered_studies(names: Sequence[str]) -> list[Study]:
    """Return the studies that a host names, to have them ready for a class."""
    studies = {study.name: study for study in all_studies().studies}
    unknown = [name for name in names if name not in studies]
    if unknown:
        raise ProbingError(
            f"There is no finished study {shorten(unknown[0], 100)} to offer. Choose from: "
            f"{', '.join(studies)}."
        )
    return [studies[name] for name in names]


def remember(folder: Path) -> None:
    """List a study that lives outside the studies folder in the dashboard too."""
    if folder.parent not in (studies_folder(), SHIPPED):
        link = json.dumps({"version": 1, "folder": str(folder)})
        write_whole(studies_folder() / _LINKS / f"{digest(str(folder))}.json", link)


def check_name(name: str) -> str:
    """Return the name without outer spaces, and refuse one that is unsafe as a folder's."""
    if not re.fullmatch(r"\w([\w .-]{0,62}\w)?", name.strip()):
        raise ProbingError(
            f"{shorten(name)} cannot name a study. Use up to 64 letters, digits, spaces, dots and "
            "hyphens, starting and ending with a letter or digit."
        )
    return name.strip()


def taken_names() -> set[str]:
    """Return the names in use, in lower case, since some file systems ignore case."""
    home = studies_folder()
    jobs = (path.parent for path in home.glob(f"{JOBS}/*/job.json"))
    return {
        each.name.lower() for each in (*SHIPPED.glob("*"), *home.glob("*"), *jobs, *_own_folders())
    }


def free_name(wish: str) -> str:
    """Return a valid name that no study has, as close to `wish` as can be."""
    stem = re.sub(r"^\W+|\W+$", "", re.sub(r"[^\w .-]+", "-", wish)[:58]) or "study"
    taken = taken_names()
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name.lower() not in taken)


def origin(study: Study) -> Literal["shipped", "own", "linked"]:
    """Say where a study lives.

    An `own` study is in the studies folder. A `linked` one is wherever `probing study --out` put
    it.
    """
    if study.folder.parent == SHIPPED:
        return "shipped"
    return "own" if study.folder.parent == studies_folder() else "linked"


def own_first(studies: Iterable[Study]) -> list[Study]:
    """Return the studies with the user's own before the shipped ones."""
    return sorted(studies, key=lambda study: origin(study) == "shipped")


def remove_study(study: Study) -> None:
    """Delete a study from the studies folder. One that lives elsewhere only leaves the list."""
    if origin(study) == "shipped":
        raise ProbingError(f"{study.name} ships with Parsescope, and cannot be deleted.")
    check_may_change(study.folder)
    home = studies_folder()
    try:
        if origin(study) == "linked":
            (home / _LINKS / f"{digest(str(study.folder))}.json").unlink(missing_ok=True)
            for entry in home.glob("*"):
                if entry.is_symlink() and absolute(entry) == study.folder:
                    entry.unlink()
        else:
            delete_folder(study.folder)
            shutil.rmtree(home / JOBS / study.folder.name, ignore_errors=True)
    except OSError as error:
        raise cannot_write(study.folder, error) from error


def find_study(name_or_folder: str | Path) -> Study:
    """Return the study of this name or in this folder, if the asker may see it."""
    asker = current_permissions()
    if asker.may("paths"):
        folder = absolute(name_or_folder)
        if _holds_study(folder) and may_see(folder):
            return Study(folder)
    asked = str(name_or_folder)
    studies = all_studies().studies
    for study in studies:
        if study.name == asked:
            return study
    listed = {study.folder: study for study in studies}
    # A study that is not listed is unfinished or damaged, which is better said than hidden.
    own = {
        folder: name
        for folder, name in _own_names().items()
        if folder in listed or not asker.shared
    }
    for folder, name in own.items():
        if asked in (name, _long_name(folder)):
            return listed.get(folder) or Study(folder)
    namesakes = [folder for folder in own if folder.name == asked]
    if namesakes:
        if asker.may("paths"):
            choices = [f"{own[folder]} ({folder})" for folder in namesakes]
        else:
            choices = [own[folder] for folder in namesakes]
        raise ProbingError(
            f"The name {shorten(asked, 100)} is ambiguous: several studies have a folder of that "
            f"name. Give one of: {', '.join(choices)}."
        )
    names = f", or one of: {', '.join(study.name for study in studies)}" if studies else ""
    raise ProbingError(
        f"There is no study {shorten(str(name_or_folder), 200)}. Give a folder that "
        f"`probing study` wrote{names}."
    )


def _own_names() -> dict[Path, str]:
    """Return the name of each of the user's studies, by its folder.

    Where folders share a name none keeps it, so that it never passes from one to another.
    """
    folders = dict.fromkeys(_own_folders())
    if not folders:
        return {}
    shipped = [path.parent for path in SHIPPED.glob(f"*/{MANIFEST}")]
    known = set(map(absolute, shipped))
    own = [folder for folder in folders if folder not in known]
    uses = Counter(folder.name for folder in (*shipped, *own))
    return {folder: _long_name(folder) if uses[folder.name] > 1 else folder.name for folder in own}


def _long_name(folder: Path) -> str:
    return f"{folder.name}-{digest(str(folder))[:4]}"


def _links() -> dict[Path, Path | None]:
    """Return the folder that each link file points to, or None for a damaged link."""
    paths = sorted((studies_folder() / _LINKS).glob("*.json"))
    stored = {path: read_json(path, _Link) for path in paths}
    return {path: link and Path(link["folder"]) for path, link in stored.items()}


def _own_folders() -> list[Path]:
    folders = sorted(path.parent for path in studies_folder().glob(f"[!.]*/{MANIFEST}"))
    folders += filter(None, _links().values())
    # A link outlives a study that was deleted or whose disk is not mounted.
    return [absolute(folder) for folder in folders if _holds_study(folder)]


def _holds_study(folder: Path) -> bool:
    # Unlike Path.exists, this raises for no name and no lack of permission.
    return os.path.exists(folder / MANIFEST)  # noqa: PTH110
