"""What a cross-validation stores in a study: its rows, and its files of scores.

Its rows have a setting that begins with `folds=`, and their `sentences` is the size of the largest
training sample of a fold. The fitted probes are not kept.

folds=5                  every sentence's score, by layer, and that of the next-word chain
folds=5;split=dev        each fold's score on its own dev sentences, with a group such as `fold=1`
folds=5;layer=chosen     every sentence's score at the layer that its fold chose
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from probing.encoders.names import LINEAR
from probing.structural.reader import Reader
from probing.structural.readers import DEPTH, PAPER
from probing.study.scores_file import read_scores
from probing.study.table import select

# Beside its scores, the file of the chosen layers has these arrays over the sentences.
FOLD = "fold"  # the fold that tested the sentence, from 0
LAYER = "layer"  # the layer that this fold chose
STANDS_IN = "stands_in"  # 1 if the fold's dev sentences could not choose, and else 0


class Folding(NamedTuple):
    """Which of a study's cross-validations is meant."""

    folds: int
    sentences: int  # that a fold trains on, at most

    @property
    def setting(self) -> str:
        return f"folds={self.folds}"

    @property
    def dev_setting(self) -> str:
        return f"{self.setting};split=dev"

    @property
    def chosen_setting(self) -> str:
        return f"{self.setting};layer=chosen"

    def file(self, reader_name: str, layer: int | None) -> str:
        """Return the file of a reader's scores at a layer, or for None at the chosen layers."""
        where = "chosen" if layer is None else layer
        return f"scores/folds/{self.folds}-{self.sentences}-{reader_name}-{where}.safetensors"


def foldings_in(rows: pd.DataFrame) -> list[Folding]:
    """Return the cross-validations that have rows, with the most training sentences first."""
    own = rows[rows["setting"].str.fullmatch("folds=[0-9]+")]
    found = {
        Folding(int(setting.removeprefix("folds=")), int(size))
        for setting, size in zip(own["setting"], own["sentences"], strict=True)
    }
    return sorted(found, key=lambda each: (each.sentences, each.folds), reverse=True)


def damaged_fold_files(
    folder: Path, rows: pd.DataFrame, readers: Mapping[str, Reader]
) -> Iterator[str]:
    """Yield the files behind the rows of cross-validations that are missing or damaged."""
    for folding in foldings_in(rows):
        own = rows[rows["sentences"] == folding.sentences]
        if not select(own, "test_sentences", setting=folding.setting).empty:
            yield from _unless_scored(folder, folding.file(LINEAR, 0), [PAPER, DEPTH])
        for name, reader in readers.items():
            scored = select(own, reader.chooser.name, setting=None, variant=reader.variant)
            for layer in scored["layer"][scored["setting"] == folding.setting].dropna():
                yield from _unless_scored(folder, folding.file(name, layer), [reader])
            if (scored["setting"] == folding.chosen_setting).any():
                file = folding.file(name, None)
                yield from _unless_scored(folder, file, [reader], (FOLD, LAYER, STANDS_IN))


def _unless_scored(
    folder: Path, file: str, readers: list[Reader], arrays: tuple[str, ...] = ()
) -> Iterator[str]:
    scores = read_scores(folder / file) or {}
    try:
        for reader in readers:
            for measure in reader.measures:
                measure.of(scores)
    except KeyError:
        yield file
        return
    if not set(arrays) <= set(scores):
        yield file
