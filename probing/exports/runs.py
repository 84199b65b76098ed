"""Which of several studies are seeds of one measurement, and which are checkpoints of one run."""

import os
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from probing.encoders.names import describe
from probing.encoders.reading import Reading
from probing.errors import ProbingError, shorten
from probing.findings.peers import graphs_of
from probing.storage import absolute
from probing.structural.probe import RANK
from probing.study.catalog import find_study
from probing.study.store import MANIFEST, Study

StudyLike = Study | str | Path
Studies = StudyLike | Iterable[StudyLike]
_CHECKPOINT = re.compile(r"[/\\]checkpoint-\d+$")
_NAME_THEM = "Say which belong together: NAME=STUDY on the command line, or a dict of names."


class Pool(NamedTuple):
    """Studies that differ only by a seed."""

    run: str  # the name that it shares with its other checkpoints
    step: int | None
    studies: tuple[Study, ...]

    @property
    def label(self) -> str:
        return self.run if self.step is None else f"{self.run}, step {self.step}"

    @property
    def seeds(self) -> list[int]:
        """Models trained from different seeds may share a study's seed, and are then numbered."""
        seeds = [study.seed for study in self.studies]
        return seeds if len(set(seeds)) == len(seeds) else list(range(len(seeds)))


def pools_of(given: Studies | Mapping[str, Studies]) -> list[Pool]:
    """In the order given, and a run's by step. A dict names each run, and pools it by step."""
    if isinstance(given, Mapping):
        runs = {str(name): _opened(studies) for name, studies in given.items()}
    else:
        runs = _named_runs(_opened(given))
    if not runs:
        raise ProbingError("There is no study to report. Give a study's folder or name.")
    return [pool for name, studies in runs.items() for pool in _by_step(name, studies)]


def family_of(study: Study) -> str:
    """The model's name. Checkpoints go by the folder that holds them."""
    name = study.model.name
    if study.step is None:
        return name
    return os.path.dirname(name) if Path(name).is_absolute() else _CHECKPOINT.sub("", name)  # noqa: PTH120


def rank_note(study: Study) -> str:
    """The study's unusual rank, pooling and precision. Each makes it a series of its own."""
    rank, reading = study.manifest.get("rank", RANK), study.model.reading
    notes = [Reading(reading.pooling, reading.precision).describe()]
    if rank != RANK:
        notes.append(f"rank {rank}")
    return "".join(f", {note}" for note in notes if note)


def _opened(given: Studies) -> list[Study]:
    """A folder of studies stands for them all."""
    single = isinstance(given, StudyLike) or not isinstance(given, Iterable)
    studies: list[Study] = []
    for each in [given] if single else given:  # type: ignore[union-attr]
        if isinstance(each, Study):
            studies.append(each)
        elif not isinstance(each, str | Path):
            raise ProbingError(
                f"A {type(each).__name__} is no study. Give a study, its folder or its name."
            )
        elif not os.path.exists(absolute(each) / MANIFEST) and (inside := _inside(each)):  # noqa: PTH110
            studies += map(Study, inside)
        else:
            studies.append(find_study(each))
    return list({study.folder: study for study in studies}.values())


def _inside(folder: str | Path) -> list[Path]:
    if not os.path.isdir(place := absolute(folder)):  # noqa: PTH112
        return []
    return sorted(path.parent for path in place.glob(f"[!.]*/{MANIFEST}"))


def _named_runs(studies: Sequence[Study]) -> dict[str, list[Study]]:
    runs: dict[Hashable, list[Study]] = {}
    weights: dict[Hashable, Study] = {}
    uses: Counter[Hashable] = Counter()
    for study in studies:
        # Without a step, only equal weights are known to be the same model.
        model = study.model.revision if study.step is None else None
        run = family_of(study), model, study.corpus.fingerprint, rank_note(study)
        other = weights.setdefault((run, study.step), study)
        if other.model.revision != study.model.revision:
            raise ProbingError(
                f"{other.folder} and {study.folder} are both step {study.step} of "
                f"{describe(run[0])}, with different weights. {_NAME_THEM}"
            )
        uses[seed := (run, study.step, study.seed)] += 1  # the same seed again is no new evidence
        runs.setdefault((run, uses[seed]), []).append(study)
    firsts = [members[0] for members in runs.values()]
    corpora_differ = len({study.corpus.fingerprint for study in firsts}) > 1
    names = [
        describe(family_of(study))
        + f" on {study.corpus.name}, {graphs_of(study)}" * corpora_differ
        + rank_note(study)
        for study in firsts
    ]
    # A base model may stand beside checkpoints of the same name.
    kinds = [study.name if study.step is None else "checkpoints" for study in firsts]
    names = _told_apart(names, kinds)
    # Studies of one name are numbered in the order given, since a report names no folder.
    names = _told_apart(names, range(1, len(names) + 1))
    return dict(zip(names, runs.values(), strict=True))


def _told_apart(names: Sequence[str], marks: Iterable[object]) -> list[str]:
    counts = Counter(names)
    return [
        name if counts[name] == 1 else f"{name} ({mark})"
        for name, mark in zip(names, marks, strict=True)
    ]


def _by_step(name: str, studies: Sequence[Study]) -> list[Pool]:
    steps = {study.step for study in studies}
    faults = {
        "has no study": not studies,
        "mixes corpora": len({study.corpus.fingerprint for study in studies}) > 1,
        "mixes ranks, poolings or precisions": len(set(map(rank_note, studies))) > 1,
        "mixes models of different sizes": len({(s.model.layers, s.model.width) for s in studies})
        > 1,
        "mixes studies with and without a training step": None in steps and len(steps) > 1,
        "has the same weights and seed twice": len(studies)
        > len({(study.model.revision, study.seed, study.step) for study in studies}),
    }
    if fault := next((text for text, holds in faults.items() if holds), None):
        raise ProbingError(
            f"{shorten(name, 100)} {fault}, so it cannot be pooled into one series. {_NAME_THEM}"
        )
    return [
        Pool(
            name, step, tuple(sorted((s for s in studies if s.step == step), key=lambda s: s.seed))
        )
        for step in sorted(steps, key=lambda step: step or 0)
    ]
