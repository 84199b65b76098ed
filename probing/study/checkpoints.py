"""The checkpoints of a training run, and how far each had been trained.

A Trainer's final model takes its step from the folder's `trainer_state.json`. It has no step if
that file is missing, or if the weights may be those of another step, as they may be under
`load_best_model_at_end`.
"""

import filecmp
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from probing.corpus.language import ENGLISH
from probing.encoders.checkpoint import holds_tokenizer, weight_files
from probing.encoders.choosing import model_for
from probing.encoders.names import full_name
from probing.errors import ProbingError
from probing.study.progress import Reporter
from probing.study.store import holds_study
from probing.validation import read_json

_FINAL = "final"  # the name of the study of a run's final model
_FOLDER = re.compile(r"checkpoint-([0-9]+)")
_REVISION = re.compile(r"(?:^|[-_])step[-_]?([0-9]+)(?:$|[-_])")  # as Pythia and OLMo name them


@dataclass
class _TrainerState:
    global_step: int
    best_model_checkpoint: str | None = None


class AskedModel(NamedTuple):
    name: str | None  # None: the stored study's, or the default for the corpus's language
    revision: str | None
    tokenizer: str = ""  # the folder of its run, for a checkpoint that was saved without one


def training_step(model: str, revision: str | None = None) -> int | None:
    """Return the step that a Trainer's folder or a hub revision's name gives, or None.

    >>> training_step("EleutherAI/pythia-70m", "step3000")
    3000
    """
    folder = Path(model)
    if not folder.is_absolute():
        named = _REVISION.search(revision or "")
        return int(named[1]) if named else None
    state = read_json(folder / "trainer_state.json", _TrainerState)
    named = _FOLDER.fullmatch(folder.name)
    if named:
        return state["global_step"] if state else int(named[1])
    twin = _checkpoint_with_weights_of(model)
    if twin:
        return training_step(twin)
    if not state:
        return None
    # Under `load_best_model_at_end`, the final weights are the best step's, and the state does not
    # say whether that was set. So the last step counts only where nothing speaks against it.
    last = state["global_step"]
    steps_with_other_weights = set(map(training_step, checkpoints_in(model)))
    best = _FOLDER.fullmatch(PureWindowsPath(state.get("best_model_checkpoint") or "").name)
    may_be_best = best and int(best[1]) not in {last, *steps_with_other_weights}
    return None if may_be_best or last in steps_with_other_weights else last


def checkpoints_in(model: str) -> list[str]:
    """Return the checkpoints in a Trainer's output folder, in the order of training."""
    folder = Path(model)
    if not folder.is_absolute():
        return []
    found = [str(each) for each in folder.glob("*/") if _FOLDER.fullmatch(each.name)]
    return sorted(found, key=lambda each: training_step(each) or 0)


def study_folders(
    models: Sequence[str],
    revisions: Sequence[str],
    out: Path,
    language: str,
    reporter: Reporter,
    final_only: bool = False,
) -> dict[Path, AskedModel]:
    """Return the model of each study by its folder: `out` for one, folders in it for several.

    A Trainer's folder stands for its checkpoints and its final model, unless `final_only`.
    """
    versions: list[str | None] = list(dict.fromkeys(revisions)) or [None]
    given: dict[str, str | None] = {}  # by full name
    named: Sequence[str | None] = models or (None,)
    for asked in named:
        given.setdefault(full_name(model_for(language, asked)), asked)
    is_single = len(given) == 1 and len(versions) == 1
    if is_single and holds_study(out):
        final_only = True  # the study that is stored there goes on
    members = {name: [name] if final_only else _members(name, reporter) for name in given}
    if is_single and all(each == [name] for name, each in members.items()):
        return {out: AskedModel(next(iter(given.values())), versions[0])}

    labels = {member: member for each in members.values() for member in each}
    first = next(iter(given))
    if len(given) == 1 and first in labels and len(labels) > 1:  # a run and its final model
        labels[first] = str(Path(first, _FINAL))
    folders = _folders(labels, versions, out) | _begun_in_english(given, labels, versions, out)
    studies = {}
    for (name, revision), folder in folders.items():
        twin = _checkpoint_with_weights_of(name)
        if twin in labels and not holds_study(folder):
            reporter.notice(
                f"The final model in {name} has the weights of {Path(str(twin)).name}, so the "
                "study of that checkpoint is also the final model's."
            )
        elif name in given:
            studies[folder] = AskedModel(given[name], revision)
        else:
            studies[folder] = AskedModel(name, revision, _tokenizer_of_run(Path(name)))
    return studies


def _begun_in_english(
    given: dict[str, str | None], labels: dict[str, str], revisions: Sequence[str | None], out: Path
) -> dict[tuple[str, str | None], Path]:
    """Find stored studies whose folders are named after English BERT, if no model was named."""
    in_english = {name: full_name(model_for(ENGLISH.code, asked)) for name, asked in given.items()}
    renamed = {name: english for name, english in in_english.items() if english not in given}
    folders = _folders(labels | renamed, revisions, out)
    return {key: folder for key, folder in folders.items() if holds_study(folder)}


def _folders(
    labels: dict[str, str], revisions: Sequence[str | None], out: Path
) -> dict[tuple[str, str | None], Path]:
    """Return a folder for each model and revision, named by what tells the labels apart."""
    shared = os.path.commonprefix([Path(label).parent.parts for label in labels.values()])  # noqa: RUF071
    folders = {}
    for name, revision in product(labels, revisions):
        parts = (*Path(labels[name]).parts[len(shared) :], revision or "")
        folders[name, revision] = out / re.sub(r"[^\w.]+", "-", "-".join(parts)).strip("-.")
    if len(set(folders.values())) < len(folders):
        raise ProbingError("Two of the models have nearly the same name. Study them one at a time.")
    return folders


def _members(model: str, reporter: Reporter) -> list[str]:
    """Return a Trainer's checkpoints and then its final model. Any other model is alone."""
    checkpoints = checkpoints_in(model)
    if not _holds_model(model):
        return checkpoints or [model]
    for each in checkpoints:
        if not _holds_model(each):
            reporter.notice(f"{each} holds no whole model, so it is not studied.")
    return [*filter(_holds_model, checkpoints), model]


def _holds_model(folder: str) -> bool:
    return Path(folder, "config.json").exists()


def _tokenizer_of_run(checkpoint: Path) -> str:
    """Return the run's folder if it has a tokenizer and the checkpoint has none, or else "".

    A script often saves the tokenizer only once, beside the final model.
    """
    is_lent = holds_tokenizer(checkpoint.parent) and not holds_tokenizer(checkpoint)
    return str(checkpoint.parent) if is_lent else ""


def _checkpoint_with_weights_of(run: str) -> str | None:
    """Return a run's latest checkpoint whose weights are, byte for byte, its final model's."""
    checkpoints = checkpoints_in(run)
    names = [file.name for file in weight_files(Path(run))] if checkpoints else []
    for checkpoint in reversed(checkpoints):
        equal, _, _ = filecmp.cmpfiles(run, checkpoint, names, shallow=False)
        if names and equal == names:
            return checkpoint
    return None
