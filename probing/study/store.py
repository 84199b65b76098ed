"""Reading a study's folder.

manifest.json                         format version, model, corpus, seed, libraries, commands
manifest.copy.json                    a spare, which stands in for a damaged manifest
results.csv                           one value a row, with the key of the task that made it
splits.json                           which sentences are train, dev and test
probes/<n>/<reader_name>-<layer>.safetensors     fitted on n sentences
scores/<n>/<reader_name>-<layer>.safetensors     each test sentence's scores
scores/<n>/<reader_name>-refit<repeat>-<layer>.safetensors     those of a further seed
scores/pairs/<task>.safetensors                  the outcome of each minimal pair of a suite
scores/folds/<folds>-<n>-<reader_name>-<layer>.safetensors     see fold_results.py
training/<n>.safetensors                         a hash of each training sentence

For word labels, the reader's name also holds the property: see `word_files.py`.
"""

from collections.abc import Collection, Iterator
from dataclasses import fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from probing.encoders.names import LINEAR
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError, shorten
from probing.folders import ASSETS
from probing.formalisms import FORMALISMS
from probing.storage import absolute
from probing.structural.phrases import BRANCHINGS
from probing.structural.probe import Probe
from probing.structural.reader import Reader
from probing.structural.readers import DEPTH, PAPER, readers_of
from probing.study.best_layer import best_layer
from probing.study.derive import with_ratios
from probing.study.fold_results import damaged_fold_files
from probing.study.manifest import CorpusCard, Header, Manifest, Overlap, Splits
from probing.study.migrations.outdated import with_outdated_flagged
from probing.study.migrations.overlap import with_overlap_flagged
from probing.study.pair_results import judged_rows, suite_rows, with_pooled_pairs
from probing.study.refits import stored_refits
from probing.study.scores_file import read_scores
from probing.study.table import COLUMNS, select
from probing.study.table_file import no_rows, whole_tasks
from probing.study.word_files import stored_word_files
from probing.study.wrong_values import without_wrong_values
from probing.validation import has_shape, read_json, record

FORMAT = "parsescope-study"
FORMAT_VERSION = 1
MANIFEST = "manifest.json"
RESULTS = "results.csv"
SPLITS_FILE = "splits.json"
MANIFEST_COPY = "manifest.copy.json"


def probe_file(sentences: int, reader_name: str, layer: int) -> str:
    return f"probes/{sentences}/{reader_name}-{layer}.safetensors"


def scores_file(sentences: int, reader_name: str, layer: int) -> str:
    return f"scores/{sentences}/{reader_name}-{layer}.safetensors"


def pairs_file(task_key: str) -> str:
    """A suite's name is the user's text, so the file takes the key of the task that wrote it."""
    return f"scores/pairs/{task_key}.safetensors"


def _cell(name: str) -> str:
    """A file's name need not be Unicode, and a table's text must be."""
    return name.encode(errors="backslashreplace").decode()


def as_results(
    rows: pd.DataFrame, study: str, corpus: CorpusCard, model: ModelCard
) -> pd.DataFrame:
    """Return stored rows with the columns that they all share added."""
    names = {"study": study, "corpus": corpus.name, "graph": corpus.graph}
    models = rows["baseline"].where(rows["baseline"] != "", _cell(model.name))
    shared = {column: _cell(name) for column, name in names.items()}
    return rows.assign(model=models, **shared)[list(COLUMNS)]


def holds_study(folder: Path) -> bool:
    return any((folder / name).is_file() for name in (MANIFEST, MANIFEST_COPY))


def intact_manifest(folder: Path, names: tuple[str, ...] = (MANIFEST, MANIFEST_COPY)) -> Any:
    """Return the content of the first of these files that is intact, or None."""
    for name in names:
        manifest = read_json(folder / name, Header)
        if manifest and manifest["version"] > FORMAT_VERSION:
            raise ProbingError(
                f"The study {folder.name} has format version {manifest['version']}, and this "
                f"Parsescope reads up to {FORMAT_VERSION}. Upgrade Parsescope."
            )
        if has_shape(manifest, Manifest):
            return manifest
    return None


class DamagedFile(ProbingError):
    """A file of a study is missing or damaged. `file` is its path inside the study."""

    def __init__(self, message: str, file: str = "") -> None:
        super().__init__(message)
        self.file = file


class Study:
    """One model on one corpus, as stored when this object was made."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = absolute(folder)
        self.name = self.folder.name
        if not holds_study(self.folder):
            raise ProbingError(
                f"{self.folder} is not a study: it has no {MANIFEST}. Give a folder that "
                "`probing study --out` wrote."
            )
        self.manifest = self._read_manifest()
        self.model = record(ModelCard, self.manifest["model"])
        self.corpus = record(CorpusCard, self.manifest["corpus"])
        self.seed: int = self.manifest["seed"]
        self.step: int | None = self.manifest.get("step")  # of training, for a checkpoint
        self.finished: bool = self.manifest["finished"]
        # The sizes of the samples whose probes were deleted to save room.
        self.scores_only: list[int] = self.manifest.get("scores_only", [])
        if self.corpus.graph not in FORMALISMS:
            raise ProbingError(
                f"The study {self.name} is of {shorten(str(self.corpus.graph))} graphs, which this "
                "Parsescope does not know. Upgrade Parsescope."
            )
        self.readers = readers_of(self.corpus.formalism)

    def __repr__(self) -> str:
        return f"Study({str(self.folder)!r})"

    @cached_property
    def stored_rows(self) -> pd.DataFrame:
        rows, is_whole = self.surviving_rows()
        if not is_whole:
            raise self._damaged(RESULTS)
        return rows

    def surviving_rows(self) -> tuple[pd.DataFrame, bool]:
        """Return the rows that can be trusted, and whether none is lost."""
        manifest = self._read_manifest()  # anew, since a run may have changed both files
        try:
            data = (self.folder / RESULTS).read_bytes()
        except OSError as error:
            return no_rows(), isinstance(error, FileNotFoundError) and not manifest["finished"]
        rows, is_whole = whole_tasks(data, manifest.get("rows", 0))
        return rows, is_whole and not manifest.get("restoring")

    def damaged_files(self) -> Iterator[str]:
        """Yield the files of probes and scores behind the table that are missing or damaged."""
        rows = self.stored_rows
        for size in select(rows, "test_sentences")["sentences"]:
            yield from self._unless_scored(scores_file(size, LINEAR, 0), PAPER, DEPTH)
        for size, name in rows[["sentences", "baseline"]][rows["baseline"].isin(BRANCHINGS)].values:
            if not read_scores(self.folder / scores_file(size, name, 0)):
                yield scores_file(size, name, 0)
        for reader_name, reader in self.readers.items():
            fits = select(rows, reader.chooser.name, setting="split=dev", variant=reader.variant)
            for size, layer in zip(fits["sentences"], fits["layer"], strict=True):
                yield from self._unless_scored(scores_file(size, reader_name, layer), reader)
                try:
                    self.probe(reader_name, layer, size)
                except ProbingError:
                    yield probe_file(size, reader_name, layer)
            for refit in stored_refits(rows, reader):
                yield from self._unless_scored(scores_file(*refit), reader)
        yield from damaged_fold_files(self.folder, rows, self.readers)
        for file in map(pairs_file, judged_rows(rows)["task"]):
            if "right" not in (read_scores(self.folder / file) or {}):
                yield file
        yield from self._damaged_word_files()

    @cached_property
    def results(self) -> pd.DataFrame:
        """Return one value a row, in the columns that `probing results --csv` prints."""
        overlaps = [record(Overlap, each) for each in self.manifest.get("overlap", ())]
        table = with_ratios(with_overlap_flagged(with_outdated_flagged(self.stored_rows), overlaps))
        table = with_pooled_pairs(table)
        return as_results(without_wrong_values(table), self.name, self.corpus, self.model)

    def select(self, measure: str, **columns: object) -> pd.DataFrame:
        """Return the model's rows of a measure, on the largest sample or on that of `sentences`.

        `setting`, `control` and `group` must be empty unless given; None lets a column be anything.
        """
        rows = select(self.results, measure, **{"model": _cell(self.model.name)} | columns)
        if "sentences" in columns or rows.empty:
            return rows
        return rows[rows["sentences"] == rows["sentences"].max()]

    def probe_sentences(self, reader_name: str) -> int | None:
        """Return the size of this reader's largest sample, preferring one whose probes are kept."""
        rows = self._dev_rows(reader_name)
        return None if rows.empty else int(rows["sentences"].iloc[0])

    def probe_layers(self, reader_name: str, sentences: int | None = None) -> list[int]:
        return sorted(map(int, self._dev_rows(reader_name, sentences)["layer"]))

    def best_layer(
        self, reader_name: str, sentences: int | None = None, among: Collection[int] = ()
    ) -> int:
        """Return the best layer on dev, by the reader's own measure.

        It is refused where dev has too little to score.
        """
        return best_layer(self, reader_name, sentences, among)

    def probe(
        self, reader_name: str, layer: int, sentences: int, model: ModelCard | None = None
    ) -> Probe:
        """Load a fitted probe for the vectors of `model`. Another model's probe is refused."""
        path = self.folder / probe_file(sentences, reader_name, layer)
        if sentences in self.scores_only and not path.exists():
            raise ProbingError(
                f"The study {self.name} keeps only the scores of its probes on {sentences:,} "
                f"sentences, and not the probes. {self.way_to(reader_name)}"
            )
        return Probe.load(path, model or self.model)

    def is_left_out(self, file: str) -> bool:
        """Say whether the file is a probe that the study does not keep, so that it is no damage."""
        return any(file.startswith(f"probes/{size}/") for size in self.scores_only)

    def probes(self, reader_name: str, model: ModelCard | None = None) -> dict[int, Probe]:
        """Return the probes of this reader by layer, from the largest sample."""
        size = int(self.dev_scores(reader_name)["sentences"].iloc[0])
        return {
            layer: self.probe(reader_name, layer, size, model)
            for layer in self.probe_layers(reader_name)
        }

    def sentence_scores(
        self, reader_name: str, layer: int, sentences: int
    ) -> dict[str, np.ndarray]:
        """Return arrays over the test sentences. `sentence` gives their places in the corpus."""
        return self.scores_in(scores_file(sentences, reader_name, layer))

    def scores_in(self, name: str) -> dict[str, np.ndarray]:
        """Return the arrays of one of the study's files of scores, and refuse a damaged one."""
        scores = read_scores(self.folder / name)
        if not scores:
            raise self._damaged(name)
        return scores

    def pair_outcomes(self) -> dict[str, dict[str, np.ndarray]]:
        """Return arrays over the minimal pairs of each suite, of which `right` is 1 or 0."""
        rows = suite_rows(self.stored_rows)
        outcomes = {}
        for suite, file in zip(rows["group"], map(pairs_file, rows["task"]), strict=True):
            outcomes[suite] = read_scores(self.folder / file) or {}
            if "right" not in outcomes[suite]:
                raise self._damaged(file)
        return outcomes

    def splits(self) -> dict[str, list[int]]:
        """Return each split's places in the corpus, in the order that samples are taken in."""
        stored = read_json(self.folder / SPLITS_FILE, Splits) or {}
        splits = {each.name: stored.get(each.name, []) for each in fields(Splits)}
        places = sorted(place for members in splits.values() for place in members)
        if len(places) != self.corpus.sentences or places != list(range(len(places))):
            raise self._damaged(SPLITS_FILE)
        return splits

    def way_to(self, probes: str) -> str:
        """Say what to do about missing probes. A shipped study is not the user's to run again."""
        if self.folder.parent == ASSETS / "studies":
            return "Choose a study that has it, such as the default one."
        return f"Add it: run the study's command again with --probes {probes}."

    def _dev_rows(self, reader_name: str, sentences: int | None = None) -> pd.DataFrame:
        reader = self.readers.get(reader_name)
        if not reader:
            raise ProbingError(
                f"There is no probe {shorten(reader_name)}. Choose from: {', '.join(self.readers)}."
            )
        rows = self.select(
            reader.chooser.name, setting="split=dev", variant=reader.variant, sentences=sentences
        )
        kept = rows[~rows["sentences"].isin(self.scores_only)]
        if not kept.empty:
            rows = kept
        return rows[rows["sentences"] == rows["sentences"].max()]

    def dev_scores(self, reader_name: str, sentences: int | None = None) -> pd.DataFrame:
        """Return a row for each layer, of the measure by which this probe's layer is chosen."""
        rows = self._dev_rows(reader_name, sentences)
        if rows.empty:
            raise ProbingError(
                f"The study {self.name} has no `{reader_name}` probe. {self.way_to(reader_name)}"
            )
        return rows

    def _damaged_word_files(self) -> Iterator[str]:
        for size, stem, layer, arrays, has_probe in stored_word_files(self.stored_rows):
            scores = read_scores(self.folder / scores_file(size, stem, layer)) or {}
            if not scores.keys() >= arrays:
                yield scores_file(size, stem, layer)
            try:
                if has_probe:
                    self.probe(stem, layer, size)
            except ProbingError:
                yield probe_file(size, stem, layer)

    def _unless_scored(self, name: str, *readers: Reader) -> Iterator[str]:
        """Yield the file's name, unless the readers' measures can all be taken from it."""
        scores = read_scores(self.folder / name) or {}
        try:
            for measure in (measure for reader in readers for measure in reader.measures):
                measure.of(scores)
        except KeyError:
            yield name

    def _read_manifest(self) -> dict[str, Any]:
        manifest = intact_manifest(self.folder)
        if not manifest:
            raise self._damaged(MANIFEST)
        return manifest

    def _damaged(self, file: str) -> DamagedFile:
        if self.folder.parent == ASSETS / "studies":
            way_out = "Install Parsescope again."
        else:
            way_out = "Run the study's command again, which restores it."
        fault = "is not Parsescope's" if file == MANIFEST else "missing"
        return DamagedFile(
            f"{file} of the study {self.name} is damaged, or {fault}. {way_out}", file
        )
