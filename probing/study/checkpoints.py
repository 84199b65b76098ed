"""The checkpoints of a training run, and how far each had been trained."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from probing.encoders.names import full_name
from probing.errors import ProbingError
from probing.shapes import read_json

_FOLDER = re.compile(r"checkpoint-([0-9]+)")
_REVISION = re.compile(r"(?:^|[-_])step[-_]?([0-9]+)(?:$|[-_])")  # as Pythia and OLMo name them


@dataclass
class _TrainerState:
    global_step: int


def training_step(model: str, revision: str | None = None) -> int | None:
    """What a Trainer's folder says, or the name of a hub revision.

    >>> training_step("EleutherAI/pythia-70m", "step3000")
    3000
    """
    if not (folder := Path(model)).is_absolute():
        named = _REVISION.search(revision or "")
    elif state := read_json(folder / "trainer_state.json", _TrainerState):
        return state["global_step"]
    else:
        named = _FOLDER.fullmatch(folder.name)
    return int(named[1]) if named else None


def study_folders(
    models: Sequence[str], revisions: Sequence[str | None], out: Path
) -> dict[Path, tuple[str, str | None]]:
    """The model and revision of each study: `out` itself for one, and folders in it for several."""
    names = list(dict.fromkeys(map(full_name, models)))
    each = [checkpoint for name in names for checkpoint in _checkpoints_in(name) or [name]]
    asked = list(product(dict.fromkeys(each), dict.fromkeys(revisions)))
    if each == names and len(asked) == 1:
        return {out: (models[0], asked[0][1])}
    # Named by what tells the models apart.
    shared = os.path.commonprefix([Path(name).parent.parts for name in each])  # noqa: RUF071
    folders = {}
    for name, revision in asked:
        parts = (*Path(name).parts[len(shared) :], revision or "")
        folders[out / re.sub(r"[^\w.]+", "-", "-".join(parts)).strip("-.")] = name, revision
    if len(folders) < len(asked):
        raise ProbingError("Two of the models have nearly the same name. Study them one at a time.")
    return folders


def _checkpoints_in(model: str) -> list[str]:
    """Those in a Trainer's output folder, unless it holds a model of its own."""
    if not (folder := Path(model)).is_absolute() or (folder / "config.json").exists():
        return []
    found = [str(each) for each in folder.glob("*/") if _FOLDER.fullmatch(each.name)]
    return sorted(found, key=lambda each: training_step(each) or 0)
