"""Reading a study's folder.

manifest.json                         format version, model, corpus, seed, libraries, commands
results.csv                           one value a row, with the key of the task that made it
splits.json                           which sentences are train, dev and test
probes/<n>/<kind>-<layer>.safetensors     fitted on n sentences
scores/<n>/<kind>-<layer>.safetensors     each test sentence's scores
"""

import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from safetensors import SafetensorError
from safetensors.numpy import load_file

from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError, shorten
from probing.folders import ASSETS
from probing.formalisms import FORMALISMS, Formalism, formalism_named
from probing.storage import absolute
from probing.structural.families import FAMILIES
from probing.structural.probe import Probe
from probing.study.derive import with_ratios
from probing.study.outdated import with_outdated_flagged
from probing.study.table import COLUMNS, STORED_TYPES, select

FORMAT, FORMAT_VERSION = "parsescope-study", 1
MANIFEST, RESULTS, SPLITS_FILE = "manifest.json", "results.csv", "splits.json"


def probe_file(sentences: int, kind: str, layer: int) -> str:
    return f"probes/{sentences}/{kind}-{layer}.safetensors"


def scores_file(sentences: int, kind: str, layer: int) -> str:
    return f"scores/{sentences}/{kind}-{layer}.safetensors"


def _cell(name: str) -> str:
    """A file's name need not be Unicode, and a table's text must be."""
    return name.encode(errors="backslashreplace").decode()


@dataclass(frozen=True)
class CorpusCard:
    name: str
    graph: str
    language: str  # an ISO 639 code, or `und`
    scheme: str
    fingerprint: str
    checksums: dict[str, str]
    sentences: int
    coverage: float  # the share of nodes that are aligned to a word
    aligned_here: int  # how many graphs came without alignments
    parsed: bool = False  # the trees are the reference parser's, over an AMR bank's anchors

    @property
    def formalism(self) -> Formalism:
        return formalism_named(self.graph)


class Study:
    """One model on one corpus, as stored when this object was made."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = absolute(folder)
        self.name = self.folder.name
        if not (self.folder / MANIFEST).is_file():
            raise ProbingError(
                f"{self.folder} is not a study: it has no {MANIFEST}. Give a folder that "
                "`probing study --out` wrote."
            )
        try:
            self.manifest: dict[str, Any] = json.loads((self.folder / MANIFEST).read_bytes())
            self._check_version()
            self.model = ModelCard(**self.manifest["model"])
            self.corpus = CorpusCard(**self.manifest["corpus"])
            self.seed = int(self.manifest["seed"])
            self.finished = bool(self.manifest["finished"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise self._damaged(MANIFEST) from error
        if self.corpus.graph not in FORMALISMS:
            raise ProbingError(
                f"The study {self.name} is of {shorten(str(self.corpus.graph))} graphs, which this "
                "Parsescope does not know. Upgrade Parsescope."
            )

    def __repr__(self) -> str:
        return f"Study({str(self.folder)!r})"

    @cached_property
    def stored_rows(self) -> pd.DataFrame:
        if not (self.folder / RESULTS).exists() and not self.finished:
            return pd.DataFrame(columns=list(STORED_TYPES)).astype(STORED_TYPES)
        try:
            return pd.read_csv(
                self.folder / RESULTS,
                dtype=STORED_TYPES,
                keep_default_na=False,  # a tag may be called NA
                na_values={"value": [""], "layer": [""]},
            )[list(STORED_TYPES)]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise self._damaged(RESULTS) from error

    @cached_property
    def results(self) -> pd.DataFrame:
        """One value a row, in the columns that `probing results --csv` prints."""
        table = with_ratios(with_outdated_flagged(self.stored_rows))
        table["model"] = table["baseline"].where(table["baseline"] != "", _cell(self.model.name))
        names = {"study": self.name, "corpus": self.corpus.name, "graph": self.corpus.graph}
        table = table.assign(**{column: _cell(name) for column, name in names.items()})
        return table[list(COLUMNS)]

    def select(self, measure: str, **columns: object) -> pd.DataFrame:
        """The model's rows of a measure, from the largest sample unless `sentences` is given.

        `setting`, `control` and `group` must be empty unless given; None lets a column be anything.
        """
        rows = select(self.results, measure, **{"model": _cell(self.model.name)} | columns)
        if "sentences" in columns or rows.empty:
            return rows
        return rows[rows["sentences"] == rows["sentences"].max()]

    def probe_sentences(self, kind: str) -> int | None:
        """The size of the largest sample that a probe of this kind was fitted on."""
        rows = self._dev_rows(kind)
        return None if rows.empty else int(rows["sentences"].iloc[0])

    def probe_layers(self, kind: str, sentences: int | None = None) -> list[int]:
        return sorted(map(int, self._dev_rows(kind, sentences)["layer"]))

    def best_layer(
        self, kind: str, sentences: int | None = None, among: Collection[int] = ()
    ) -> int:
        """On dev, by the family's own measure. The sample is the largest, unless given."""
        rows = self._fitted(kind, sentences).sort_values("layer")
        rows = rows[rows["layer"].isin(among)] if among else rows
        return int(rows["layer"].iloc[rows["value"].fillna(-1).argmax()])

    def probe(self, kind: str, layer: int, sentences: int, model: ModelCard | None = None) -> Probe:
        """`model` is the one whose vectors it is to read; another is refused."""
        return Probe.load(self.folder / probe_file(sentences, kind, layer), model or self.model)

    def probes(self, kind: str, model: ModelCard | None = None) -> dict[int, Probe]:
        """By layer, from the largest sample."""
        size = int(self._fitted(kind)["sentences"].iloc[0])
        return {layer: self.probe(kind, layer, size, model) for layer in self.probe_layers(kind)}

    def sentence_scores(self, kind: str, layer: int, sentences: int) -> dict[str, np.ndarray]:
        """Arrays over the test sentences; `sentence` gives their places in the corpus."""
        name = scores_file(sentences, kind, layer)
        try:
            return {k: v.astype(np.float64) for k, v in load_file(self.folder / name).items()}
        except (OSError, SafetensorError) as error:
            raise self._damaged(name) from error

    def splits(self) -> dict[str, list[int]]:
        """Places in the corpus, in the order that samples are taken in."""
        try:
            return json.loads((self.folder / SPLITS_FILE).read_bytes())
        except (OSError, ValueError) as error:
            raise self._damaged(SPLITS_FILE) from error

    def way_to(self, probes: str) -> str:
        """What to do about missing probes. A shipped study is not the user's to run again."""
        if self.folder.parent == ASSETS / "studies":
            return "Choose a study that has it, such as the default one."
        return f"Add it: run the study's command again with --probes {probes}."

    def _dev_rows(self, kind: str, sentences: int | None = None) -> pd.DataFrame:
        if not (family := FAMILIES.get(kind)):
            raise ProbingError(
                f"There is no probe {shorten(kind)}. Choose from: {', '.join(FAMILIES)}."
            )
        sample = {"sentences": sentences} if sentences else {}
        return self.select(
            family.chooser.name, setting="split=dev", variant=family.variant, **sample
        )

    def _fitted(self, kind: str, sentences: int | None = None) -> pd.DataFrame:
        if (rows := self._dev_rows(kind, sentences)).empty:
            raise ProbingError(f"The study {self.name} has no `{kind}` probe. {self.way_to(kind)}")
        return rows

    def _check_version(self) -> None:
        if self.manifest["format"] != FORMAT:
            raise ValueError(self.manifest["format"])
        if self.manifest["version"] > FORMAT_VERSION:
            raise ProbingError(
                f"The study {self.name} has format version {self.manifest['version']}, and this "
                f"Parsescope reads up to {FORMAT_VERSION}. Upgrade Parsescope."
            )

    def _damaged(self, file: str) -> ProbingError:
        return ProbingError(
            f"{file} of the study {self.name} is damaged, or is not Parsescope's. Restore it "
            "from a copy, or run the study again into a new folder."
        )
