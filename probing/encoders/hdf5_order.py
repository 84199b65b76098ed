"""Which sentence each dataset of some HDF5 files belongs to."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from probing.corpus.reading import normalised
from probing.corpus.split_names import SPLITS, split_named_in
from probing.encoders.protocol import Words
from probing.errors import ProbingError, shorten

_REPEAT = re.compile(r" \(Occurrence [0-9]+\)$")  # how NeuroX lists a sentence again
WAY_OUT = (
    "Give a file for each file or split of the corpus, named as that is, or add a "
    "sentence_to_index to each."
)


class VectorFile(NamedTuple):
    path: Path
    datasets: list[Any]
    texts: dict[int, str]  # by a dataset's number, from `sentence_to_index`; else empty


class Origin(NamedTuple):
    """Where in a corpus a sentence comes from."""

    file: str = ""
    split: str = "all"


def possible_orders(
    files: Sequence[VectorFile], sentences: Sequence[Words], origins: Sequence[Origin]
) -> list[list[Any]]:
    """List the ways to give each sentence a dataset that the files' names and indexes allow."""
    texts = [_plain(" ".join(words)) for words in sentences]
    listed = {
        file.datasets[number]: _plain(text) for file in files for number, text in file.texts.items()
    }
    orders: list[list[Any]] = []
    for groups in _pairings(files, origins):
        order = _in_order(groups)
        # An index lists a repeated sentence only once, so some datasets are known by place alone.
        agrees = order and all(
            listed.get(dataset, text) == text for dataset, text in zip(order, texts, strict=True)
        )
        if agrees and order not in orders:
            orders.append(order)
    if all(file.texts for file in files):
        by_text = _by_text(listed, texts)
        return orders[:1] or [by_text]
    if not orders:
        held = ", ".join(f"{len(file.datasets):,} in {file.path.name}" for file in files)
        raise ProbingError(
            f"The sentences of the HDF5 files ({held}) do not match the corpus's "
            f"{len(sentences):,}. {WAY_OUT}"
        )
    return orders


def _plain(text: str) -> str:
    return _REPEAT.sub("", " ".join(normalised(text).split()))


def _by_text(listed: dict[Any, str], texts: Sequence[str]) -> list[Any]:
    dataset_of = {text: dataset for dataset, text in listed.items()}
    for number, text in enumerate(texts):
        if text not in dataset_of:
            raise ProbingError(
                f"No sentence_to_index of the HDF5 files lists sentence {number}, {shorten(text)}. "
                "Each key must be a sentence's words, with spaces between them."
            )
    return [dataset_of[text] for text in texts]


# Files, and the numbers of the sentences that they hold one after another.
_Group = tuple[Sequence[VectorFile], list[int]]


def _in_order(groups: Sequence[_Group]) -> list[Any]:
    """Return each sentence's dataset, or an empty list if some group has too many or too few."""
    placed: dict[int, Any] = {}
    for files, numbers in groups:
        datasets = [dataset for file in files for dataset in file.datasets]
        if len(datasets) != len(numbers):
            return []
        placed.update(zip(numbers, datasets, strict=True))
    return [placed[number] for number in sorted(placed)]


def _pairings(files: Sequence[VectorFile], origins: Sequence[Origin]) -> list[list[_Group]]:
    """The ways in which the files may share out the sentences. Names decide where they can."""
    of_file: dict[str, list[int]] = {}
    of_split: dict[str, list[int]] = {}
    for number, origin in enumerate(origins):
        of_file.setdefault(origin.file, []).append(number)
        of_split.setdefault(origin.split, []).append(number)
    as_read = list(range(len(origins)))
    train_first = [number for split in (*SPLITS, "all") for number in of_split.get(split, ())]
    if len(files) == 1:
        if len(of_file) == 1:
            return [[(files, as_read)]]
        return [[(files, as_read)], [(files, train_first)]]

    namesakes = {
        name: [file for file in files if _is_named_after(file.path, name)] for name in of_file
    }
    claimed = sorted(file.path for each in namesakes.values() for file in each)
    if len(of_file) == len(files) and claimed == sorted(file.path for file in files):
        return [[(namesakes[name], numbers) for name, numbers in of_file.items()]]

    top = os.path.commonpath([file.path.parent for file in files])
    splits = {file.path: split_named_in(file.path.relative_to(top)) for file in files}
    named = set(splits.values())
    if len(named) == 1:  # the names do not tell the files apart, so they come as train, dev, test
        return [[(files, train_first)]]
    if "all" in of_split:
        # Graphs that were read from a folder come in the order of their files' names.
        by_name = sorted(files, key=lambda file: file.path)
        return [[(files, as_read)], [(by_name, as_read)]]
    if named != set(of_split):
        return []
    return [
        [
            ([file for file in files if splits[file.path] == split], numbers)
            for split, numbers in of_split.items()
        ]
    ]


def _is_named_after(path: Path, corpus_file: str) -> bool:
    return path.name.startswith(f"{Path(corpus_file).stem}.")
