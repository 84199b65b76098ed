"""The studies on this machine: the shipped ones, and the user's."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from probing.corpus.graph import GraphKind
from probing.encoders.checkpoint import DEFAULT_MODEL, full_name
from probing.errors import ProbingError, shorten
from probing.folders import ASSETS, studies_folder
from probing.storage import digest, write_whole
from probing.study.store import MANIFEST, Study

SHIPPED = ASSETS / "studies"
_FIRST = {"dependency": "ewt-bert-base", "amr": "little-prince-bert-base"}
_LINKS = ".links"


class Catalog(NamedTuple):
    studies: list[Study]
    problems: list[str]  # one message for each study that does not open


def shipped_studies() -> list[Study]:
    """The default study first."""
    order = list(_FIRST.values())
    folders = sorted(path.parent for path in SHIPPED.glob(f"*/{MANIFEST}"))
    folders.sort(
        key=lambda folder: order.index(folder.name) if folder.name in order else len(order)
    )
    return [Study(folder) for folder in folders]


def all_studies() -> Catalog:
    """The shipped studies, then the user's finished ones. No two have one name."""
    catalog = Catalog(shipped_studies(), [])
    seen = {study.folder for study in catalog.studies}
    for folder in _own_folders():
        if folder in seen:
            continue
        seen.add(folder)
        try:
            study = Study(folder)
        except ProbingError as error:
            catalog.problems.append(str(error))
            continue
        if study.finished:
            if any(other.name == study.name for other in catalog.studies):
                study.name += f"-{digest(str(folder))[:4]}"
            catalog.studies.append(study)
    return catalog


def remember(folder: Path) -> None:
    """List a study that lives outside the studies folder in the dashboard too."""
    if folder.parent not in (studies_folder(), SHIPPED):
        link = json.dumps({"version": 1, "folder": str(folder)})
        write_whole(studies_folder() / _LINKS / f"{digest(str(folder))}.json", link)


def check_name(name: str) -> str:
    """A name that is safe as a folder's, on any system."""
    if not re.fullmatch(r"\w([\w .-]{0,62}\w)?", name.strip()):
        raise ProbingError(
            f"{shorten(name)} cannot name a study. Use up to 64 letters, digits, spaces, dots and "
            "hyphens, starting and ending with a letter or digit."
        )
    return name.strip()


def taken_names() -> set[str]:
    """In lower case, since some file systems ignore case."""
    folders = (*SHIPPED.glob("*"), *studies_folder().glob("*"), *_own_folders())
    return {folder.name.lower() for folder in folders}


def find_study(name_or_folder: str | Path) -> Study:
    if (Path(name_or_folder).expanduser() / MANIFEST).exists():
        return Study(name_or_folder)
    studies = all_studies().studies
    for study in studies:
        if study.name == str(name_or_folder):
            return study
    raise ProbingError(
        f"There is no study {shorten(str(name_or_folder), 200)}. Give a folder that `probing study` "
        f"wrote, or one of: {', '.join(study.name for study in studies)}."
    )


def study_for(model: str | None, graph: GraphKind) -> Study:
    """The first study with probes for this model and kind of graph."""
    name = full_name(model or DEFAULT_MODEL)
    for study in all_studies().studies:
        fits = (study.model.name, study.corpus.graph) == (name, graph)
        if fits and (study.probe_layers("paper") or study.probe_layers("near")):
            return study
    corpus = "little-prince" if graph == "amr" else "ud-ewt"
    raise ProbingError(
        f"No study has {graph} probes for the model {shorten(name, 100)}. Check the name, or fit "
        f"some with `probing study {corpus} --model MODEL --out DIR`."
    )


def _own_folders() -> list[Path]:
    folders = sorted(path.parent for path in studies_folder().glob(f"[!.]*/{MANIFEST}"))
    for link in sorted((studies_folder() / _LINKS).glob("*.json")):
        try:
            folders.append(Path(json.loads(link.read_bytes())["folder"]))
        except (OSError, ValueError, KeyError, TypeError):
            continue
    # A link outlives a study that was deleted or whose disk is not mounted.
    return [folder for folder in folders if (folder / MANIFEST).exists()]
