"""Suites of minimal pairs, each a good sentence and a bad one, from files and folders."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from probing.corpus.reading import Skipped, normalised, read_text
from probing.corpus.table_rows import plain_name
from probing.errors import ProbingError, shorten
from probing.interventions.pair_files import (
    BY_PREFIX,
    SUITE,
    PairEntry,
    missing_side,
    read_entries,
    sides_among,
)
from probing.limits import MAX_WORDS
from probing.storage import absolute

# A folder's files are read in this order.
_SUFFIXES = (".jsonl", ".json", ".csv", ".tsv", ".txt")
_EXAMPLE = '{"sentence_good": "Owls hunt.", "sentence_bad": "Owls hunts."}'
_SKIPS_SHOWN = 10


class Pair(NamedTuple):
    good: str
    bad: str
    # Whether the words before the difference decide it, as `one_prefix_method` says. None where the
    # file does not say. Unless it is true, a decoder must weigh the whole of both sentences.
    by_prefix: bool | None = None


Suites = dict[str, list[Pair]]
Notice = Callable[[str], None]


def read_suites(places: Sequence[str | Path], notice: Notice = warnings.warn) -> Suites:
    """Read the pairs of files and folders. A pair's suite is its `UID`, or else its file's name.

    `notice` is told of each line and file that is skipped.
    """
    suites = defaultdict[str, list[Pair]](list)
    for place in map(absolute, places):
        if place.is_dir():
            found = _read_folder(place, notice)
        else:
            found = _read_file(place, place.stem, notice)
        for name, pairs in found.items():
            suites[name] += pairs
    return dict(suites)


def _read_folder(folder: Path, notice: Notice) -> Suites:
    """A benchmark may hold other files too, or one suite in two formats, which is read once."""
    suites = defaultdict[str, list[Pair]](list)
    suffix_of_suite: dict[str, str] = {}
    refusals = []
    for file in _files_in(folder):
        default_suite = file.relative_to(folder).with_suffix("").as_posix()
        try:
            found = _read_file(file, default_suite, notice)
        except ProbingError as error:
            refusals.append(str(error))
            notice(f"Skipped a file. {error}")
            continue
        for name, pairs in found.items():
            first_suffix = suffix_of_suite.setdefault(name, file.suffix)
            if first_suffix == file.suffix:
                suites[name] += pairs
            else:
                notice(
                    f"Skipped the suite {shorten(name, 60)} of {file}, since a {first_suffix} file "
                    "has it too. If they differ, give them different names."
                )
    if not suites:
        why = refusals[0] if refusals else f"Give files that end in {', '.join(_SUFFIXES)}."
        raise ProbingError(f"{folder} holds no file of pairs. {why}")
    return suites


def _files_in(folder: Path) -> list[Path]:
    """The folders within are searched too, unless this one has .jsonl files of its own."""
    paths = folder.glob("*") if any(folder.glob("*.jsonl")) else folder.rglob("*")
    files = [
        path
        for path in paths
        if path.is_file()
        and path.suffix.lower() in _SUFFIXES
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    return sorted(files, key=lambda file: (_SUFFIXES.index(file.suffix.lower()), file))


def _read_file(file: Path, default_suite: str, notice: Notice) -> Suites:
    text = read_text(file)
    try:
        entries = read_entries(text)
    except ProbingError as error:
        raise ProbingError(f"No pair could be read from {file}. {error}") from error

    suites = defaultdict[str, list[Pair]](list)
    skipped = []
    for entry in entries:
        if isinstance(entry, Skipped):
            skipped.append(entry)
            continue
        try:
            pair = _pair(entry)
        except ProbingError as error:
            reason = f"in item {entry.item}, {error}" if entry.item else str(error)
            skipped.append(Skipped(entry.line, reason))
            continue
        suite = str(entry.fields.get(SUITE) or default_suite).encode(errors="replace").decode()
        suites[" ".join(suite.split())].append(pair)

    if not suites:
        why = f"Line {skipped[0].line}: {skipped[0].reason}" if skipped else "It holds none."
        raise ProbingError(f"No pair could be read from {file}. {why}")
    for line, reason in skipped[:_SKIPS_SHOWN]:
        notice(f"Skipped {file}, line {line}: {reason}")
    if len(skipped) > _SKIPS_SHOWN:
        notice(f"Pairs skipped in {file}: {len(skipped):,} of {len(entries):,}.")
    return suites


def _pair(entry: PairEntry) -> Pair:
    if not isinstance(entry.fields, dict):
        raise ProbingError(f"this is not one JSON object, like {_EXAMPLE}.")
    values = {plain_name(key): value for key, value in entry.fields.items()}
    sides = sides_among(values)
    if not sides:
        raise ProbingError(missing_side(values, "key"))
    good, bad = (_sentence(side, values[side]) for side in sides)
    said = entry.fields.get(BY_PREFIX)
    return Pair(good, bad, said if isinstance(said, bool) else None)


def _sentence(side: str, value: object) -> str:
    if not isinstance(value, str) or not normalised(value).split():
        raise ProbingError(f"`{side}` holds no sentence. Fill it in.")
    # JSON can spell half a character, which no tokenizer takes.
    if value.encode(errors="replace").decode() != value:
        raise ProbingError(f"`{side}` holds a broken character. Type it again.")
    words = normalised(value).split()
    if len(words) > MAX_WORDS:
        raise ProbingError(f"`{side}` has {len(words):,} words, over the limit of {MAX_WORDS}.")
    return " ".join(words)
