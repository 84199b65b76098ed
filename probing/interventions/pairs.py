"""Minimal pairs in BLiMP's format: a JSON object a line, with a good sentence and a bad one."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from probing.corpus.reading import is_blank, normalised, read_text, split_lines
from probing.errors import ProbingError
from probing.limits import MAX_WORDS
from probing.storage import absolute

_SIDES = ("sentence_good", "sentence_bad")
_FORMAT = 'Write one pair a line, as {"sentence_good": "Owls hunt.", "sentence_bad": "Owls hunts."}'


class Pair(NamedTuple):
    good: str
    bad: str
    # Whether the words before the difference decide it, as `one_prefix_method` says. None where the
    # file does not say. Unless it is true, a decoder must weigh the whole of both sentences.
    by_prefix: bool | None = None


def read_suites(places: Sequence[str | Path]) -> dict[str, list[Pair]]:
    """From files, and folders of .jsonl files. A pair's suite is its `UID`, or its file's name."""
    suites = defaultdict[str, list[Pair]](list)
    for place in map(absolute, places):
        files = sorted(place.glob("*.jsonl")) if place.is_dir() else [place]
        if not files:
            raise ProbingError(f"{place} holds no .jsonl file. Give a file of pairs.")
        for file in files:
            if not (pairs := list(_pairs_in(file))):
                raise ProbingError(f"{file} holds no pair. {_FORMAT}")
            for suite, pair in pairs:
                suites[suite].append(pair)
    return dict(suites)


def _pairs_in(file: Path) -> Iterator[tuple[str, Pair]]:
    for number, line in enumerate(split_lines(read_text(file)), start=1):
        if is_blank(line):
            continue
        try:
            entry = json.loads(line)
            good, bad = (_sentence(entry[side]) for side in _SIDES)
            suite = str(entry.get("UID") or file.stem).encode(errors="replace").decode()
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise ProbingError(f"{file}, line {number}: this is not a pair. {_FORMAT}") from error
        if not all(0 < len(sentence.split()) <= MAX_WORDS for sentence in (good, bad)):
            raise ProbingError(
                f"{file}, line {number}: a sentence is empty, or has over {MAX_WORDS} words. "
                "Mend or remove the line."
            )
        said = entry.get("one_prefix_method")
        yield " ".join(suite.split()), Pair(good, bad, said if isinstance(said, bool) else None)


def _sentence(text: str) -> str:
    """Encoding refuses a lone surrogate, which JSON can hold and no tokenizer takes."""
    return " ".join(normalised(text.encode().decode()).split())
