"""Which of several studies are seeds of one measurement, and which are checkpoints of one run."""

import os
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from probing.encoders.names import describe
from probing.encoders.reading import ReadingOptions
from probing.errors import ProbingError, shorten
from probing.findings.peers import graphs_of
from probing.storage import absolute
from probing.structural.probe import RANK
from probing.study.catalog import find_study
from probing.study.seeds import Side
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
    def side(self) -> Side:
        """Return the pool as one side of a comparison. A single study goes by its own name."""
        if len(self.studies) == 1:
            return Side.of(self.studies[0])
        return Side(self.label, self.studies)

    @property
    def seeds(self) -> list[int]:
        """List the studies' seeds, or number the studies from 0 if two have the same seed.

        Models that were trained from different seeds may share a study's seed.
        """
        seeds = [study.seed for study in self.studies]
        return seeds if len(set(seeds)) == len(seeds) else list(range(len(seeds)))


def pools_of(given: Studies | Mapping[str, Studies]) -> list[Pool]:
    """Pool the studies. Runs stand in the order given, and each run's pools in order of step.

    A dict names each run and lists its studies, which are then pooled by step.
    """
    if isinstance(given, Mapping):
        runs = {str(name): _opened(studies) for name, studies in given.items()}
    else:
        runs = _named_runs(_opened(given))
    if not runs:
        raise ProbingError("There is no study to report. Give a study's folder or name.")
    return [pool for name, studies in runs.items() for pool in _by_step(name, studies)]


def side_of(given: Studies) -> Side:
    """Open one side of a comparison: a study, or several that differ only by a seed."""
    studies = _opened(given)
    if not studies:
        raise ProbingError("There is no study to compare. Give a study's folder or name.")
    if len(studies) == 1:
        return Side.of(studies[0])
    if isinstance(given, str | Path):
        name = absolute(given).name
    else:
        name = f"{studies[0].name} and {len(studies) - 1} more"
    pools = _by_step(name, studies, "Give each side studies that differ only by a seed.")
    if len(pools) > 1:
        raise ProbingError(f"{shorten(name, 100)} mixes training steps. Give each side one step.")
    return pools[0].side


def family_of(study: Study) -> str:
    """Return the name of the study's model. Checkpoints go by the folder that holds them."""
    name = study.model.name
    if study.step is None:
        return name
    return os.path.dirname(name) if Path(name).is_absolute() else _CHECKPOINT.sub("", name)  # noqa: PTH120


def rank_note(study: Study) -> str:
    """Name the study's unusual rank, pooling and precision. Each makes it a series of its own."""
    rank = study.manifest.get("rank", RANK)
    reading = study.model.reading
    notes = [ReadingOptions(reading.pooling, reading.precision).describe()]
    if rank != RANK:
        notes.append(f"rank {rank}")
    return "".join(f", {note}" for note in notes if note)


def _opened(given: Studies) -> list[Study]:
    """Open each study once. A folder of studies stands for all that are in it."""
    single = isinstance(given, StudyLike) or not isinstance(given, Iterable)
    studies: list[Study] = []
    for each in [given] if single else given:  # type: ignore[union-attr]
        if isinstance(each, Study):
            studies.append(each)
        elif not isinstance(each, str | Path):
            raise ProbingError(
                f"A study cannot be of type {type(each).__name__}. Give a study, its folder or its "
                "name."
            )
        else:
            is_study = os.path.exists(absolute(each) / MANIFEST)  # noqa: PTH110
            inside = [] if is_study else _inside(each)
            if inside:
                studies += map(Study, inside)
            else:
                studies.append(find_study(each))
    return list({study.folder: study for study in studies}.values())


def _inside(folder: str | Path) -> list[Path]:
    place = absolute(folder)
    if not os.path.isdir(place):  # noqa: PTH112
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
        seed = (run, study.step, study.seed)
        uses[seed] += 1  # The same seed again is no new evidence, so it starts another run.
        runs.setdefault((run, uses[seed]), []).append(study)
    firsts = [members[0] for members in runs.values()]
    corpora_differ = len({study.corpus.fingerprint for study in firsts}) > 1
    names = []
    for study in firsts:
        name = describe(family_of(study))
        if corpora_differ:
            name += f" on {study.corpus.name}, {graphs_of(study)}"
        names.append(name + rank_note(study))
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


def _by_step(name: str, studies: Sequence[Study], way_out: str = _NAME_THEM) -> list[Pool]:
    steps = {study.step for study in studies}
    sizes = {(study.model.layers, study.model.width) for study in studies}
    measurements = {(study.model.revision, study.seed, study.step) for study in studies}
    faults = {
        "has no study": not studies,
        "mixes corpora": len({study.corpus.fingerprint for study in studies}) > 1,
        "mixes ranks, poolings or precisions": len(set(map(rank_note, studies))) > 1,
        "mixes models of different sizes": len(sizes) > 1,
        "mixes studies with and without a training step": None in steps and len(steps) > 1,
        "has the same weights and seed twice": len(studies) > len(measurements),
    }
    fault = next((text for text, holds in faults.items() if holds), None)
    if fault:
        raise ProbingError(
            f"{shorten(name, 100)} {fault}, so it cannot be pooled into one series. {way_out}"
        )
    pools = []
    for step in sorted(steps, key=lambda step: step or 0):
        at_step = [study for study in studies if study.step == step]
        at_step.sort(key=lambda study: study.seed)
        pools.append(Pool(name, step, tuple(at_step)))
    return pools
