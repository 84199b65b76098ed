"""Words as a language's treebank has them: `im` is `in dem`, and Chinese needs no spaces.

A splitter is data: weights that say at each place between two characters whether a word ends
there, and a list of contractions. A space always ends a word.
"""

import gzip
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path

from probing.annotate.parser.chinese import HAN
from probing.annotate.parser.clues import Gaps, contraction_clues, folded
from probing.annotate.parser.shipped import MULTILINGUAL
from probing.annotate.parser.words import Run, Word, split_words
from probing.corpus.language import MANY, Language
from probing.errors import ProbingError
from probing.storage import write_whole

SPLITTERS_FILE = "splitting.json.gz"
_UNSPACED = re.compile(f"{HAN.pattern}{{7}}")  # longer than a word
_SPACED = re.compile(f"{HAN.pattern} {HAN.pattern}")


@dataclass(frozen=True)
class Splitter:
    weights: Mapping[str, int] = field(default_factory=dict)  # by clue
    contractions: Mapping[str, Sequence[str]] = field(default_factory=dict)  # in lower case
    known: frozenset[str] = frozenset()  # its words, if it ever cuts between two letters
    clitics: frozenset[str] = frozenset()  # words of one letter that are never written alone

    def split(self, runs: Sequence[Run]) -> list[Word]:
        """Contractions are still whole."""
        within_words = bool(self.known) and not self._is_split_already(runs)
        words = []
        for (line, _), gaps in zip(runs, gaps_of(runs), strict=True):
            cuts = set(gaps.ruled)
            for place in gaps.open_places(within_words):
                if self._says_yes(gaps.clues(place, self.known)):
                    cuts.add(place)
                else:
                    cuts.discard(place)
            end = len(gaps.run)
            spans = pairwise([0, *sorted(cuts), end])
            words += [Word(gaps.run[start:stop], stop == end, line) for start, stop in spans]
        return words

    def expand(self, sentence: Sequence[Word]) -> list[Word]:
        """Each contraction gives way to its words."""
        tokens, words = [word.form for word in sentence], []
        for index, word in enumerate(sentence):
            parts = self.contractions.get(word.form.lower())
            # In capitals it is more often a name, as `AM` and `DOS` are.
            is_name = len(word.form) > 1 and word.form.isupper()
            if not parts or is_name or not self._says_yes(contraction_clues(tokens, index)):
                words.append(word)
                continue
            first = parts[0].capitalize() if word.form[0].isupper() else parts[0]
            words.append(Word(first, False, word.line, word.form))
            words += [Word(part, False, word.line, "") for part in parts[1:]]
            words[-1] = words[-1]._replace(space_after=word.space_after)
        return words

    def _says_yes(self, clues: Iterable[str]) -> bool:
        return sum(self.weights.get(clue, 0) for clue in clues) > 0

    def _is_split_already(self, runs: Sequence[Run]) -> bool:
        """By a writer who put spaces where the language has none. Those then decide."""
        text = " ".join(run for _, run in runs)
        if HAN.search(text):
            return bool(_SPACED.search(text)) and not _UNSPACED.search(text)
        return any(folded(run) in self.clitics for _, run in runs)


def gaps_of(runs: Sequence[Run]) -> list[Gaps]:
    pieces: list[list[str]] = [[]]
    for word in split_words(runs, MANY):
        pieces[-1].append(word.form)
        if word.space_after:
            pieces.append([])
    return [Gaps(own, "".join(following[:1])) for own, following in pairwise(pieces)]


def save_splitters(splitters: Mapping[Language, Splitter], folder: Path) -> None:
    stored = {language.code: vars(splitter) for language, splitter in splitters.items()}
    text = json.dumps(
        stored, ensure_ascii=False, sort_keys=True, separators=(",", ":"), default=sorted
    )
    write_whole(folder / SPLITTERS_FILE, gzip.compress(text.encode(), mtime=0))


def load_splitters(folder: Path) -> dict[Language, Splitter]:
    try:
        stored = json.loads(gzip.decompress((folder / SPLITTERS_FILE).read_bytes()))
        return {
            Language(code): Splitter(
                row["weights"], row["contractions"], *map(frozenset, (row["known"], row["clitics"]))
            )
            for code, row in stored.items()
        }
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        raise ProbingError(
            f"Cannot load {folder / SPLITTERS_FILE} ({error}). Install Parsescope again."
        ) from error


@cache
def shipped_splitters() -> dict[Language, Splitter]:
    return load_splitters(MULTILINGUAL.folder)
