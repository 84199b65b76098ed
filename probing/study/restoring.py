"""Restoring a damaged study: its manifest, and the tasks whose rows or files are lost.

A lost manifest is rebuilt from the user's command, which the study's other files must bear out.
A lost task may be any earlier command's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from probing.encoders.names import LINEAR
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.structural import scores
from probing.structural.gold import Gold
from probing.structural.probe import Probe
from probing.structural.structures import chain
from probing.structural.words import WORDS
from probing.study.manifest import Splits
from probing.study.plan import Planner
from probing.study.scores_file import read_scores
from probing.study.source import Corpus
from probing.study.splitting import SplitUnit
from probing.study.store import MANIFEST, RESULTS, SPLITS_FILE, Study, intact_manifest
from probing.study.tasks.task import Task
from probing.study.writer import StudyWriter, new_manifest, write_manifest
from probing.validation import read_json


def has_lost_its_manifest(folder: Path) -> bool:
    holds_results = (folder / RESULTS).is_file() and (folder / SPLITS_FILE).is_file()
    return holds_results and not intact_manifest(folder)


def rebuild_manifest(folder: Path, model: ModelCard, corpus: Corpus, seed: int, rank: int) -> None:
    remains = b"".join(path.read_bytes() for path in folder.glob("manifest*.json"))
    order = read_json(folder / SPLITS_FILE, Splits)
    splits = (corpus.split(seed, together) for together in SplitUnit)
    split = next((each for each in splits if each.order == order), None)
    if not split:
        raise _not_borne_out(folder, "corpus and seed")
    if corpus.fingerprint.encode() not in remains and not _scores_alike(folder, corpus):
        raise _not_borne_out(folder, "corpus")
    # A probe of word labels has no rank to check, so any other comes before it.
    probes = sorted(
        folder.glob("probes/*/*.safetensors"), key=lambda path: (_reads_words(path), path)
    )
    if probes:
        # Loading refuses another model by name. A labelled probe has one more row, for the root.
        probe = Probe.load(probes[0], model)
        if not _reads_words(probes[0]) and len(probe.matrix) - bool(probe.labels) != rank:
            raise _not_borne_out(folder, "rank")
    elif model.revision.encode() not in remains:
        raise _not_borne_out(folder, "model")
    manifest = new_manifest(model, corpus.card(), seed, rank)
    write_manifest(folder, manifest | {"together": split.together})


def _reads_words(path: Path) -> bool:
    return path.name.startswith(f"{WORDS.name}-")


def _scores_alike(folder: Path, corpus: Corpus) -> bool:
    """Say whether the chain of words scores on each test sentence as it did in the study.

    A study of word labels alone has no chain, and is known by its test sentences' lengths.
    """
    for path in folder.glob(f"scores/*/{LINEAR}-0.safetensors"):
        stored = read_scores(path)
        if stored:
            gold = Gold([corpus.graphs[int(place)] for place in stored["sentence"]])
            again = scores.score(gold, lambda group: chain(group.kept))
            return all(
                np.allclose(again[name], stored[name], atol=1e-3, equal_nan=True) for name in again
            )
    for path in filter(_reads_words, folder.glob("scores/*/*.safetensors")):
        stored = read_scores(path) or {}
        if "length" in stored:
            lengths = [len(corpus.graphs[int(place)].words) for place in stored["sentence"]]
            return np.array_equal(lengths, stored["length"])
    return False


def _not_borne_out(folder: Path, what: str) -> ProbingError:
    return ProbingError(
        f"{MANIFEST} in {folder} is damaged or missing, and the study's other files do not show "
        f"that it was run with this {what}. Give the command that made it, or choose a new folder."
    )


def damage_notice(writer: StudyWriter) -> str:
    """Return a notice of what is being restored, which is empty for a study that is whole."""
    files = sorted(writer.damaged_files)
    if writer.lost_rows:
        files.insert(0, RESULTS)
    if not files:
        return ""
    more = f" and {len(files) - 1:,} more" if len(files) > 1 else ""
    return f"Restoring what is missing or damaged: {files[0]}{more}."


def tasks_and_restorations(
    planner: Planner, earlier: Sequence[Planner], writer: StudyWriter
) -> tuple[list[Task], list[Task]]:
    """Return the planner's tasks, and those that the `earlier` planners had done, or may have."""

    def restorations(stored: Study | None) -> Iterator[Task]:
        for each in earlier:
            tasks = each.tasks(stored, writer.is_done)
            yield from (task for task in tasks if writer.lost_rows or writer.has_rows(task))

    # The best layer is chosen among all the study's probes, so it waits until all are back.
    lost = tuple(
        task
        for task in restorations(None)
        if task.files() and not task.after and not writer.is_done(task)
    )
    stored = None if lost else writer.stored()

    def waiting(task: Task) -> Task:
        return replace(task, after=task.after + lost) if task.after and lost else task

    own = planner.tasks(stored, writer.is_done)
    return list(map(waiting, own)), list(map(waiting, restorations(stored)))
