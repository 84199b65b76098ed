"""Adding to a study's folder, so that it is whole at every moment.

A task's files are written first and its rows last. It is done while all of them are intact.
"""

import json
import math
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock, Timeout

from probing.encoders.protocol import ModelCard, spell_out
from probing.errors import ProbingError
from probing.public_names import same_vectors
from probing.storage import PARTIAL_SUFFIX, cannot_write, write_whole
from probing.structural.probe import RANK
from probing.study import store
from probing.study.manifest import CorpusCard
from probing.study.migrations.outdated import is_outdated
from probing.study.store import Study
from probing.study.table import IDENTITY, STORED_TYPES
from probing.study.table_file import lacks_counts, no_rows, table_text
from probing.study.tasks.task import Outcome, Task
from probing.validation import read_json

LOCK_FILE = ".lock"
_MANIFESTS = (store.MANIFEST_COPY, store.MANIFEST)
_LIBRARIES = ("parsescope", "torch", "transformers", "tokenizers", "numpy", "scipy", "gensim")


def check_folder(
    folder: Path, model: ModelCard, corpus: CorpusCard, seed: int, rank: int
) -> Study | None:
    """Return the study that is already in the folder, if any. Refuse anything else in the way."""
    if folder.exists() and not folder.is_dir():
        raise ProbingError(f"{folder} is a file. Give a folder for the study.")
    if not store.holds_study(folder):
        if folder.exists() and any(not entry.name.startswith(".") for entry in folder.iterdir()):
            raise ProbingError(
                f"{folder} holds other files and no study. Choose a new or empty folder."
            )
        return None
    study = Study(folder)
    studied_rank = study.manifest.get("rank", RANK)
    if not same_vectors(study.model.revision, model.revision):
        there = spell_out(study.model.name, study.model.revision)
        asked = spell_out(model.name, model.revision)
    elif study.corpus.fingerprint != corpus.fingerprint:
        if _is_read_otherwise(study.corpus, corpus):
            raise ProbingError(
                f"{folder} holds a study of the same files, which an earlier Parsescope read "
                "otherwise. Its results still open. Run the study into a new folder."
            )
        there = f"{study.corpus.name} (content {study.corpus.fingerprint[:8]})"
        asked = f"{corpus.name} (content {corpus.fingerprint[:8]})"
    elif study.seed != seed:
        there, asked = f"seed {study.seed}", f"seed {seed}"
    elif studied_rank != rank:
        there, asked = f"rank {studied_rank}", f"rank {rank}"
    else:
        return study
    raise ProbingError(f"{folder} holds a study of {there}, not of {asked}. Choose another folder.")


def _is_read_otherwise(studied: CorpusCard, given: CorpusCard) -> bool:
    is_same_kind = (studied.graph, studied.parsed) == (given.graph, given.parsed)
    return is_same_kind and bool(studied.checksums) and studied.checksums == given.checksums


def new_manifest(model: ModelCard, corpus: CorpusCard, seed: int, rank: int) -> dict[str, Any]:
    manifest = {
        "format": store.FORMAT,
        "version": store.FORMAT_VERSION,
        "model": asdict(model),
        "corpus": asdict(corpus),
        "seed": seed,
        "finished": False,
        "skipped": [],
        "runs": [],
    }
    if rank != RANK:
        manifest["rank"] = rank
    return manifest


def write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    """Write the manifest and a spare copy, since nothing else says whose results these are."""
    text = json.dumps(manifest, indent=1, ensure_ascii=False)
    for name in _MANIFESTS:
        write_whole(folder / name, text + "\n")


class StudyWriter:
    def __init__(
        self, folder: Path, model: ModelCard, corpus: CorpusCard, seed: int, rank: int
    ) -> None:
        self.folder = folder
        existing = check_folder(folder, model, corpus, seed, rank)
        self.manifest = new_manifest(model, corpus, seed, rank)
        self._rows, is_whole = existing.surviving_rows() if existing else (no_rows(), True)
        self.lost_rows = not is_whole
        self.damaged_files: set[str] = set()
        # These probes are absent on purpose. Only a command that asks for them fits them again.
        self._left_out_files: set[str] = set()
        if existing:
            self.manifest = existing.manifest
            existing.stored_rows = self._rows
            unreadable = set(existing.damaged_files())
            self._left_out_files = set(filter(existing.is_left_out, unreadable))
            self.damaged_files = unreadable - self._left_out_files
            if not store.intact_manifest(folder, (store.MANIFEST,)):
                self.damaged_files.add(store.MANIFEST)
        self._changed = self.lost_rows
        self._counted = not lacks_counts(folder / store.RESULTS)
        self._keys = set(self._rows["task"])
        # The same model may have moved, and the same corpus may have a new name or language.
        self.manifest |= {"model": asdict(model), "corpus": asdict(corpus)}

    def has_rows(self, task: Task) -> bool:
        return task.key in self._keys

    def is_done(self, task: Task) -> bool:
        absent = self.damaged_files, self._left_out_files
        return self.has_rows(task) and all(each.isdisjoint(task.files()) for each in absent)

    def stored(self) -> Study | None:
        """Return the study so far, even while lost rows are being restored."""
        if not (self.folder / store.MANIFEST).exists():
            return None
        study = Study(self.folder)
        study.stored_rows = self._rows
        return study

    def outdated_rows(self) -> int:
        return int(is_outdated(self._rows).sum())

    def commands(self) -> list[str]:
        return [run["command"] for run in self.manifest["runs"]]

    def record(self, key: str, entries: Iterable[object]) -> None:
        """Add to a list in the manifest, which the run's end will write."""
        known = {json.dumps(entry) for entry in self.manifest.get(key, ())}
        new = [entry for entry in entries if json.dumps(entry) not in known]
        if new:
            self.manifest[key] = [*self.manifest.get(key, ()), *new]

    def begin(self, command: str, splits: dict[str, list[int]], skipped: Sequence[object]) -> None:
        self.record("runs", [{"command": command, "libraries": _library_versions()}])
        self.record("skipped", skipped)
        self.manifest["splits"] = {name: len(members) for name, members in splits.items()}
        self.manifest.pop("rows", None)  # a redone task may have fewer
        if self.lost_rows:
            self.manifest["restoring"] = True
        self._changed = True
        self._write_manifest()
        self.keep_splits(splits)

    def keep_splits(self, splits: dict[str, list[int]]) -> None:
        path = self.folder / store.SPLITS_FILE
        if read_json(path, dict) != splits:
            write_whole(path, json.dumps(splits, separators=(",", ":")))

    def revise(self, rows: pd.DataFrame, files: dict[str, bytes]) -> None:
        """Put corrected rows and files in place of the stored ones. Dropped rows count as lost."""
        for name, content in files.items():
            write_whole(self.folder / name, content)
        if len(rows) < len(self._rows):
            self.lost_rows = True
            self.manifest["restoring"] = True
            self.manifest.pop("rows", None)
            self._write_manifest()
        self._rows = rows
        self._keys = set(rows["task"])
        self._changed = True
        self._write_rows()

    def forget(self, variant: str, group: str) -> None:
        """Drop these rows, which then count as lost."""
        is_dropped = (self._rows["variant"] == variant) & (self._rows["group"] == group)
        self.revise(self._rows[~is_dropped], {})

    def add(self, tasks: Sequence[Task], outcomes: Sequence[Outcome]) -> None:
        records = []
        for task, outcome in zip(tasks, outcomes, strict=True):
            self._keys.add(task.key)  # with no rows too, or it would come round again
            for name, content in outcome.files.items():
                write_whole(self.folder / name, content)
                self.damaged_files.discard(name)
                self._left_out_files.discard(name)
            replaced = task.replaces()
            if replaced:
                is_old = [self._rows[name] == value for name, value in replaced.items()]
                self._rows = self._rows[~pd.concat(is_old, axis=1).all(axis=1)]
            for row in outcome.rows:
                value = round(float(row.value), 5) if math.isfinite(row.value) else math.nan
                records.append((*row._replace(value=value), task.key))
        if records:
            new = pd.DataFrame(records, columns=list(STORED_TYPES)).astype(STORED_TYPES)
            # A redone task replaces its rows. Sorting hides the order in which tasks finished.
            rows = pd.concat([self._rows, new]).drop_duplicates(IDENTITY, keep="last")
            self._rows = rows.sort_values(IDENTITY, ignore_index=True)
            self._write_rows()

    def finish(self) -> None:
        # Every run renews them, so any that are left, such as an old budget's, have no successor.
        outdated = is_outdated(self._rows)
        if self._changed or outdated.any():
            self._rows = self._rows[~outdated]
            self._write_rows()
            self.manifest["rows"] = len(self._rows)
        self.manifest.pop("restoring", None)
        self._note_kept_probes()
        self.manifest["finished"] = True
        self._write_manifest()

    def _note_kept_probes(self) -> None:
        """A sample whose probes have all been fitted again is no longer one of scores only."""
        lacking = {int(Path(file).parent.name) for file in self._left_out_files}
        self.manifest.pop("scores_only", None)
        if lacking:
            self.manifest["scores_only"] = sorted(lacking)

    def _write_rows(self) -> None:
        write_whole(self.folder / store.RESULTS, table_text(self._rows, self._counted))

    def _write_manifest(self) -> None:
        write_manifest(self.folder, self.manifest)


@contextmanager
def writing(
    folder: Path, model: ModelCard, corpus: CorpusCard, seed: int, rank: int = RANK
) -> Iterator[StudyWriter]:
    """Lock the folder, remove its half-written files, and yield a writer for it."""
    check_folder(folder, model, corpus, seed, rank)
    with _locked(folder):
        for leftover in folder.rglob(f".*{PARTIAL_SUFFIX}"):
            leftover.unlink()
        yield StudyWriter(folder, model, corpus, seed, rank)


def delete_folder(folder: Path) -> None:
    """Delete a study's folder, unless a run is writing to it.

    The manifest goes first, so that no half study is listed.
    """
    with _locked(folder):
        for name in _MANIFESTS:
            (folder / name).unlink(missing_ok=True)
    shutil.rmtree(folder)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Let in one writer at a time. The system frees the lock of a process that is killed."""
    lock = FileLock(folder / LOCK_FILE)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=1)
    except Timeout as error:
        raise ProbingError(
            f"Another run is writing to {folder}. Wait for it, or stop it."
        ) from error
    except OSError as error:
        raise cannot_write(folder, error) from error
    try:
        yield
    finally:
        lock.release()


def _library_versions() -> dict[str, str]:
    versions = {}
    for name in _LIBRARIES:
        try:
            versions[name] = version(name)
        except PackageNotFoundError:
            continue  # Parsescope itself, when it runs from a checkout
    return versions
