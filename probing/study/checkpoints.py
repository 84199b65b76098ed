"""The checkpoints of a training run, and how far each had been trained."""

import re
from dataclasses import dataclass
from pathlib import Path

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
